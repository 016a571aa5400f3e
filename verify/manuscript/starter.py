"""Writes the audit that a user starts from. Text from the manuscript enters it only as string literals."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from pathlib import Path

from .chains import Reading, domains_in_prose
from .document import Document, Note, Place

_SHOWN_USES = 4
_TEMPLATE = '''\
"""An audit of a manuscript. Fill in the domains and definitions, then run `verify audit` on this file."""

from pathlib import Path

from verify import Manuscript, Paper

paper = Paper({name}, title={title})

# 1. Definitions. Remove the # from each equation that defines a name rather than claims something.
{definitions}

# 2. Domains, such as "x in (0, 1]" or "n in 1..oo". Remove the # and replace each "...".
#    A domain that is filled in comes from the prose: confirm it.
{domains}

# 3. Hypotheses that hold throughout, such as paper.suppose("eps < B").

manuscript = Manuscript(paper, Path(__file__).parent / {path})

# 4. Links that need more. A label is one that `verify scan` lists.
#    manuscript.restrict(LABEL, "for x in [0, 1] if x <= a")
#    paper.assume(LABEL, manuscript[LABEL], source="a book or a paper")
#    paper.erratum(LABEL, printed=manuscript[LABEL], repaired="a true statement", survives="what still holds")

manuscript.add_checks()
'''


def starter_audit(document: Document, readings: list[Reading], folder: Path) -> str:
    """The text of the audit, for a file in `folder`."""
    definitions, defined = _definitions(readings)
    return _TEMPLATE.format(
        name=_literal(re.sub(r"[^\w.-]+", "-", document.path.stem).lstrip(".-") or "paper"),
        title=_literal(document.title or document.path.name),
        definitions="\n".join(definitions) or "#    None were found.",
        domains="\n".join(_domains(document, readings, defined)) or "#    None are needed.",
        path=_literal(Path(os.path.relpath(document.path.absolute(), folder.absolute())).as_posix()),
    )


def _literal(text: str) -> str:
    """One line of printable characters, so that it stays a string in code and stays a comment in a comment."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)


def _uses(labels: list[str]) -> str:
    return ", ".join(map(_literal, labels[:_SHOWN_USES])) + ", ..." * (len(labels) > _SHOWN_USES)


def _definitions(readings: list[Reading]) -> tuple[list[str], set[str]]:
    """The lines, and the names that they define as written: those with one `:=` in the manuscript."""
    candidates = [(r.defines[0].partition("(")[0], r, r.defines) for r in readings if r.defines]
    counts = Counter(name for name, reading, _ in candidates if reading.is_definition)
    lines, defined = [], set()
    for name, reading, (head, body) in candidates:
        is_certain = reading.is_definition and counts[name] == 1
        defined |= {name} if is_certain else set()
        lines.append(
            f"{'# ' * (not is_certain)}paper.define({_literal(head)}, {_literal(body)})  # {_literal(reading.label)}"
        )
    users: dict[tuple[str, int], list[str]] = {}
    for reading in readings:
        for function in sorted(reading.functions):
            users.setdefault(function, []).append(reading.label)
    offered = {name for name, _, _ in candidates}
    for (name, arity), labels in users.items():
        if name not in offered:
            head = f"{name}({', '.join(f'x{i + 1}' for i in range(arity))})"
            lines.append(f'# paper.define({_literal(head)}, "...")  # used in {_uses(labels)}')
    return lines, defined


def _domains(document: Document, readings: list[Reading], defined: set[str]) -> list[str]:
    users: dict[str, list[Reading]] = {}
    for reading in readings:
        parameters = re.findall(r"\w+", reading.defines[0]) if reading.defines and reading.is_definition else ()
        for name in sorted(reading.variables - defined - set(parameters)):
            users.setdefault(name, []).append(reading)
    hints = domains_in_prose(document)
    lines = []
    for name, uses in users.items():
        nearest, *others = _nearest_first(hints.get(name, []), uses[0].place) or ["..."]
        remark = f"used in {_uses([use.label for use in uses])}"
        remark += f"; the prose also has {', '.join(others[:_SHOWN_USES])}" if others else ""
        lines.append(f"# paper.variables({_literal(f'{name} in {nearest}')})  # {remark}")
    return lines


def _nearest_first(hints: list[Note], use: Place) -> list[str]:
    ordered = sorted(hints, key=lambda hint: (hint.place.file != use.file, abs(hint.place.line - use.line)))
    return list(dict.fromkeys(hint.text for hint in ordered))
