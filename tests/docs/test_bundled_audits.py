"""After a change, `verify audit NAME --report docs/NAME-report.md` brings a paper's committed files up to date."""

from pathlib import Path

import pytest

from verify import papers

DOCS = Path(__file__).parents[2] / "docs"


def texts_in(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


@pytest.mark.parametrize("name", papers.names())
def test_an_audit_repeats_the_committed_certificates_and_report(name, verify_command):
    run = verify_command("audit", name, "--report", "report.md", "--report", "report.html")
    assert run.status == 0, run.out
    written, committed = texts_in(Path("certificates", name)), texts_in(papers.CERTIFICATES / name)
    assert sorted({file for file, _ in written.items() ^ committed.items()}) == []
    assert Path("report.md").read_text(encoding="utf-8") == (DOCS / f"{name}-report.md").read_text(encoding="utf-8")
    assert Path("report.html").read_text(encoding="utf-8").count("<polyline") > 10
