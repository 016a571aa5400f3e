"""What checks and audits found, as plain data. Reports are functions of these."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from ..kernel.parser import parse
from ..kernel.statements import Statement

if TYPE_CHECKING:
    from ..constants.changes import Change

# From worst to best. An item takes the first that one of its printed checks has.
STATUSES = ("refuted", "undefined", "open", "evidence", "assumed", "proved", "definition")
UNCOVERED = "no check covers it"


@dataclass
class Result:
    """The outcome of one statement."""

    label: str = ""
    kind: str = "claim"  # see checks.Kind
    text: str = ""  # as it was read, with its domains and definitions; empty for prose
    local: str = ""  # those of the definitions that are its own or its lemma's, and not the paper's
    status: str = "open"  # one of STATUSES. `proved` means: from what it cites
    reason: str = ""  # why it is open, or the source of an assumption
    error: str = ""  # why it could not be read
    witness: Mapping[str, str] | None = None  # the point at which it is refuted or undefined
    sides: tuple[str, ...] = ()  # both sides there
    subterm: str = ""  # the subterm that has no value there, or the relation that fails
    may_be_vacuous: bool = False  # it is proved, and no point was found that meets its hypotheses
    cites: tuple[str, ...] = ()  # the labels of the checks that its proof uses
    assumes: tuple[str, ...] = ()  # all that it rests on, directly or not, that is not proved
    unproved: tuple[str, ...] = ()  # those of them that are not named assumptions
    constants: Mapping[str, str] = field(default_factory=dict)
    asymptotic: Mapping[str, Any] = field(default_factory=dict)  # see docs/certificates.md; a sequence is its witness
    grid: Mapping[str, Any] | None = None
    fuzz: Mapping[str, Any] | None = None
    instances: tuple[Mapping[str, str], ...] = ()  # the values at which it is proved
    experiment: str = ""  # what a simulation or a computation found
    is_as_declared: bool = True  # a claim is proved, an erratum fails, an assumption or evidence does not fail
    is_printed: bool = True  # it counts toward the status of its items
    items: tuple[str, ...] = ()
    lemma: str | None = None  # the label of the lemma of which it is a step
    note: str = ""
    survives: str = ""
    repairs: tuple[str, ...] = ()  # labels
    certificate: str = ""  # its text
    path: Path | None = None  # where that is kept

    @property
    def verdict(self) -> str:
        """`proved`, `refuted`, `undefined` or `open`."""
        return self.status if self.status in ("proved", "refuted", "undefined") else "open"

    @property
    def statement(self) -> Statement | None:
        return parse(self.text) if self.text and not self.error else None

    @property
    def brief(self) -> str:
        """The text without the paper's definitions."""
        return " where ".join(filter(None, (self.text.partition(" where ")[0], self.local)))

    @property
    def is_complete(self) -> bool:
        """It is proved, and so is all that it rests on."""
        return self.status == "proved" and not self.assumes

    def __bool__(self) -> NoReturn:
        raise TypeError('a result may be open, so it is neither true nor false: write `result.verdict == "proved"`')

    def __repr__(self) -> str:
        from ..report.terminal import describe

        return describe(self)

    def _repr_latex_(self) -> str:
        from ..report.notebook import result_latex

        return result_latex(self)

    def _repr_html_(self) -> str:
        from ..report.notebook import result_html

        return result_html(self)


class Item(NamedTuple):
    """A numbered equation or a named result."""

    name: str
    status: str
    checks: tuple[str, ...]  # labels
    assumes: tuple[str, ...]
    unproved: tuple[str, ...]
    reason: str = ""


class ConstantUse(NamedTuple):
    name: str
    value: str
    note: str
    checks: tuple[str, ...]  # the labels of those that use it


@dataclass
class Audit:
    name: str
    title: str
    items: list[Item]  # in the order of the inventory
    results: dict[str, Result]  # by label, in the order of declaration
    constants: list[ConstantUse]
    definitions: list[str]  # such as "h(u) = ..."
    problems: list[str]  # about the whole: contradictory assumptions, circular citations
    replayed: int = 0  # certificates that were kept
    searched: int = 0
    is_partial: bool = False  # only some checks were run, and the assumptions were not compared
    values: dict[str, str] = field(default_factory=dict)  # the constants that are numbers, to 8 digits
    changes: list[Change] = field(default_factory=list)  # since the certificates were written, if a constant changed

    def __getitem__(self, label: str) -> Result:
        return self.results[label]

    def item(self, name: str) -> Item:
        return {item.name: item for item in self.items}[name]

    @property
    def findings(self) -> list[Result]:
        """Flaws, gaps, proofs that may be vacuous, and all that did not go as declared. The worst come first."""
        results = sorted(self.results.values(), key=lambda r: (STATUSES.index(r.verdict), r.kind != "gap"))
        return [r for r in results if r.kind in ("erratum", "gap") or r.may_be_vacuous or not r.is_as_declared]

    @property
    def uncovered(self) -> list[Item]:
        """Those that no printed check covers."""
        return [item for item in self.items if item.reason == UNCOVERED]

    @property
    def counts(self) -> dict[str, int]:
        """The number of items with each status."""
        counted = Counter(item.status for item in self.items)
        return {status: counted[status] for status in STATUSES if counted[status]}

    def __bool__(self) -> NoReturn:
        raise TypeError("an audit is neither true nor false: look at its `findings` or its `items`")

    def _repr_html_(self) -> str:
        from ..report.notebook import audit_html

        return audit_html(self)

    def __repr__(self) -> str:
        return f"{self.name}: " + ", ".join(f"{count} {status}" for status, count in self.counts.items())
