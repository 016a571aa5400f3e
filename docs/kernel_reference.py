"""Rewrites the end of kernel.md from the kernel's own tables: python docs/kernel_reference.py"""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from pathlib import Path

from verify.kernel.algebra.atom_bounds import ATOM_BOUNDS
from verify.kernel.axioms import AXIOMS
from verify.kernel.functions import FUNCTIONS
from verify.kernel.goals import RULES
from verify.kernel.replay import check  # noqa: F401 (enters the rules)

PAGE = Path(__file__).with_name("kernel.md")
MARK = "<!-- The rest is written by kernel_reference.py. -->\n"


def _code(text: str) -> str:
    return f"`{text}`" if text else ""


def _lines() -> Iterator[str]:
    yield "\n## Axioms\n\nDLMF is the NIST Digital Library of Mathematical Functions.\n"
    yield "| name | statement | source |\n|---|---|---|"
    for name, axiom in AXIOMS.items():
        yield f"| `{name}` | `{axiom.text}` | {axiom.source.replace('<', '&lt;')} |"
    yield "\n## Primitives\n"
    yield "The derivative is in the last argument. The sign test uses each bound on the value `y` unasked.\n"
    yield "| function | defined where | derivative | equals | bounds |\n|---|---|---|---|---|"
    for name, f in FUNCTIONS.items():
        bounds = "; ".join(f"`{bound}{f' if {guard}' * bool(guard)}`" for bound, guard in ATOM_BOUNDS.get(name, ()))
        cells = map(_code, (f"{name}({', '.join(f.parameters.split())})", f.domain, f.derivative, f.equals))
        yield f"| {' | '.join(cells)} | {bounds} |"
    yield "\n## Rules\n"
    yield "Premises are numbered from 0 in the order given. `G` stands for the facts and `C` for the claim."
    for module in sorted({inspect.getmodule(rule) for rule in RULES.values()}, key=str):
        assert module is not None
        yield f"\n### {module.__name__.rpartition('.')[2]}\n\n```text\n{inspect.getdoc(module)}"
        for name, rule in RULES.items():
            if rule.__module__ == module.__name__:
                choices = list(inspect.signature(rule).parameters.values())[1:]
                text = str(inspect.getdoc(rule)).replace("\n\n", "\n").replace("\n", "\n    ")
                yield f"\n{name}({', '.join(map(str, choices)).replace(chr(39), '')})\n    {text}"
        yield "```"


def page() -> str:
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(_lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
