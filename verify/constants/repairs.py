"""The nearest true statements to a false one. Each differs from it in one place, and is proved."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..budget import Budget, OutOfTime
from ..decide import Decision
from ..falsify import admissible_point, find_witness
from ..kernel.errors import InputError
from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..truth import NoTruthValue
from .edits import Edit, Original, end_searches, plain_edits
from .frontier import fails, failures
from .literals import number_searches
from .points import check_evaluable, simple_witness
from .proving import Prover, Settled


class Repair(NamedTuple):
    kind: str  # "sign", "point", "constant", "range", "hypothesis", "factor" or "offset"
    change: str
    statement: str
    settled: Settled

    @property
    def certificate(self) -> str:
        return str(self.settled.certificate(self.statement))

    def __repr__(self) -> str:
        return f"{self.statement}  ({self.change})"


@dataclass
class Repairs(NoTruthValue):
    """`verdict` and `witness` are those of the statement as it was given. `repairs` has the nearest first."""

    verdict: str
    witness: dict[str, str] = field(default_factory=dict)
    repairs: list[Repair] = field(default_factory=list)
    reason: str = ""
    vacuous: bool = False  # it is proved as given, and no point was found that meets its hypotheses

    def to_json(self) -> dict[str, Any]:
        listed = [
            {"kind": r.kind, "change": r.change, "statement": r.statement, "verdict": "proved"} for r in self.repairs
        ]
        return {**{key: value for key, value in vars(self).items() if value}, "repairs": listed}

    def __repr__(self) -> str:
        from .wording import describe_repairs

        return describe_repairs(self.to_json())


def find_repairs(text: str, digits: int, count: int, budget: Budget) -> Repairs:
    statement = parse(text)
    check_evaluable(statement, "a repair")
    decision = _decided(statement, budget)
    if decision.witness is None:
        is_vacuous = decision.verdict == "proved" and admissible_point(statement) is None
        return Repairs(decision.verdict, reason=decision.reason, vacuous=is_vacuous)
    edits = _edits(Original(text, statement, decision.witness), digits, budget.share(0.45))
    found: dict[int, Repair] = {}
    for allowance, tries in _rounds(budget, lambda: bool(found)):
        for i, edit in enumerate(edits):
            if len(found) >= count and i > sorted(found)[count - 1] or budget.left <= 0:
                break
            is_further = bool(found) and i > min(found) and tries.start
            if i not in found and not is_further and (repair := _proved(edit, allowance(), tries)):
                found[i] = repair
    repairs = list({found[i].settled.statement.formula: found[i] for i in sorted(found)}.values())[:count]
    return Repairs(decision.verdict, decision.witness.texts, repairs, "" if repairs else "no repair was proved in time")


def _decided(statement: Statement, budget: Budget) -> Decision:
    """The statement is probably false, so a witness is sought first."""
    with suppress(OutOfTime):
        if witness := find_witness(statement, budget.share(0.1), effort=1):
            return Decision(witness.verdict, witness=witness)
    landscape = failures(statement, budget.share(0.2))
    spot = landscape.summit() if statement.domains else None
    if spot and fails(spot) and (witness := simple_witness(statement, landscape.chart, spot, budget.share(0.1))):
        return Decision(witness.verdict, witness=witness)
    return Prover().decide(statement, budget.share(0.7)).decision


def _edits(original: Original, digits: int, budget: Budget) -> list[Edit]:
    """The nearest first."""
    numbers = list(number_searches(original, digits)) if original.witness.verdict == "refuted" else []
    edits, searches = plain_edits(original), [*numbers[:2], *end_searches(original, digits), *numbers[2:]]
    for done, search in enumerate(searches):
        if budget.left > 0 and (edit := search(budget.share(max(0.25, 1 / (len(searches) - done))))):
            edits.append(edit)
    return sorted(edits, key=lambda edit: edit.distance)


def _rounds(budget: Budget, has_one: Callable[[], bool]) -> Iterator[tuple[Callable[[], Budget], slice]]:
    """A short try at the sharpest form of each edit; then at looser ones; then, if all failed, a long one."""
    whole = budget.left
    yield (lambda: Budget(min(whole / (6 if has_one() else 3), budget.left))), slice(0, 1)
    yield (lambda: Budget(min(whole / 5, budget.left))), slice(1, None)
    if not has_one():
        yield (lambda: budget.share(0.6)), slice(0, 1)


def _proved(edit: Edit, budget: Budget, tries: slice) -> Repair | None:
    found = edit.prove(budget, tries)
    if found is None or admissible_point(found[2].statement) is None:
        return None
    change, text, settled = found
    spellings = (spelling for spelling in (text, str(settled.statement)) if _spells(spelling, settled.statement))
    return next((Repair(edit.kind, change, spelling, settled) for spelling in spellings), None)


def _spells(text: str, statement: Statement) -> bool:
    """A printed term that is spliced into the author's text may be read otherwise there."""
    try:
        return parse(text).formula is statement.formula
    except InputError:
        return False
