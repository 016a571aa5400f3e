"""What moves and what breaks when a constant changes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from ..certificates.format import Certificate
from ..kernel.errors import InputError
from .named import numbers_of

if TYPE_CHECKING:
    from ..audit.paper import Paper
    from ..audit.results import Audit


class Change(NamedTuple):
    """A constant `moves`. A check `breaks`, `falls` with one that it rests on, or `mends`."""

    kind: str
    name: str
    before: str
    after: str

    def __str__(self) -> str:
        if self.kind == "moves":
            return f"{self.name} moves from {self.before} to {self.after}"
        return f"{self.name} {self.kind}: {self.after}"


def changes_since(before: Mapping[str, Certificate], paper: Paper, audit: Audit) -> list[Change]:
    """`before` holds the certificates of an earlier audit, by label."""
    from ..report.terminal import outcome

    chosen = [c for label, c in before.items() if label in audit.results]
    old = {name: text for c in chosen for name, text in c.constants.items() if name in paper.constants}
    old = {name: text for name, text in old.items() if text != paper.constants[name].value}
    if not old:
        return []
    try:
        numbers = numbers_of(paper.changed(old))
    except InputError:
        return []
    changes = []
    for name, constant in paper.constants.items():
        was, now = numbers.get(name, old.get(name)), audit.values.get(name, constant.value if name in old else None)
        if was == now and name in old:
            was, now = old[name], constant.value
        changes += [Change("moves", name, was, now)] if was and now and was != now else []
    held = {c.label for c in chosen if c.verdict == "proved"}
    lost = {label for label in held if audit[label].status != "proved"}
    for label, result in audit.results.items():
        causes = [other for other in result.assumes if other in lost]
        if label in held and causes:
            changes.append(Change("falls", label, "proved", f"it rests on {', '.join(causes)}"))
        elif label in lost:
            changes.append(Change("breaks", label, "proved", outcome(result)))
        elif label in before and label not in held and result.status == "proved":
            changes.append(Change("mends", label, before[label].verdict, "it is now proved"))
    return changes
