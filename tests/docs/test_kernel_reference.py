import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_page_on_trust_lists_the_axioms_and_rules_as_they_are():
    page = runpy.run_path(str(DOCS / "kernel_reference.py"))["page"]()
    assert page == (DOCS / "kernel.md").read_text(encoding="utf-8"), "run python docs/kernel_reference.py"
