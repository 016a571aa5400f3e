"""Branch and bound for a least value, and for a point at which a claim fails. Both only propose."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flint import ctx, fmpq

from ...budget import Budget
from ...kernel.boxes.problems import box_and_formula
from ...kernel.boxes.tape import Tape
from ...kernel.boxes.trees import MAX_VARIABLES
from ...kernel.boxes.workspace import Box
from ...kernel.enclosures import enclose
from ...kernel.errors import Rejected
from ...kernel.intervals import Interval
from ...kernel.statements import Statement
from ...kernel.terms import Term, make, relation
from .growers import ARB_PRECISION, DOUBLES_PER_ARB, Grower, Limits, Waiting, suits_doubles
from .growth import FINISHED, MAX_DEPTH, PAUSED, REFUTED, SKIPPED
from .places import Point, exact_point, inside

_LEVEL = make("opaque", value="the level")  # a constant on the tape, whose value is changed as the search goes
_NARROWING = 32  # of the gap, from one round to the next


class Minimum(NamedTuple):
    """The term seems to stay above `lower`, with room for a proof. At `point` it is at most `upper`."""

    lower: fmpq | None = None
    upper: fmpq | None = None
    point: Point | None = None


def minimum(term: Term, statement: Statement, budget: Budget, tolerance: float = 1e-6) -> Minimum | None:
    """Encloses the infimum on the statement's domains, under its hypotheses. None if no point was found.

    Each round shows that the term stays above the best value less a gap, and the next narrows the gap. The last is
    within the relative tolerance, unless time or precision runs out first.
    """
    try:
        box, guarded = box_and_formula(statement._replace(claim=relation(term, ">=", _LEVEL)))
        with ctx.workprec(ARB_PRECISION):
            descent = _Descent(term, statement, _tape(statement, guarded, _LEVEL), budget)
            return descent.run(box, fmpq(*tolerance.as_integer_ratio()))
    except Rejected:
        return None


class _Descent:
    def __init__(self, term: Term, statement: Statement, tape: Tape, budget: Budget) -> None:
        self.term, self.statement, self.tape, self.budget = term, statement, tape, budget
        self.best, self.gap = Minimum(), fmpq(0)

    def run(self, box: Box, tolerance: fmpq) -> Minimum | None:
        scale = None
        while self.covers(box) and (upper := self.best.upper) is not None:
            self.best, scale = self.best._replace(lower=upper - 2 * self.gap), scale or self.gap
            wanted = tolerance * max(abs(upper), tolerance * scale) / 4
            if self.gap <= 2 * wanted:
                break
            self.gap = max(self.gap / _NARROWING, wanted)
        return self.best if self.best.point is not None else None

    def covers(self, box: Box) -> bool:
        grower = Grower(self.tape, [Waiting(box)], suits_doubles(self.tape))
        while self.budget.left > 0:
            level = fmpq(2**1000) if self.best.upper is None else self.best.upper - self.gap
            grower.set_constant(self.tape.watched[0], level)
            status = grower.advance()
            if status == FINISHED or (status != PAUSED and not self.improves(box, grower.point)):
                return status == FINISHED
        return False

    def improves(self, box: Box, at: Sequence[float]) -> bool:
        point = exact_point(self.statement, box, at)
        if point is None:
            return False
        value = enclose(self.term, {x: Interval.of(v) for x, v in point.items()}, 2 * ARB_PRECISION).rational_ends()[1]
        if value is None or (self.best.upper is not None and value > self.best.upper - self.gap / 2):
            return False
        self.best = self.best._replace(upper=value, point=point)
        if self.best.lower is None:
            self.gap = max(self.gap, abs(value) / 2) or fmpq(1)
        return True


def false_point(statement: Statement, budget: Budget, *, max_boxes: int = 200_000) -> Point | None:
    """A point at which the claim seems false. Boxes on which it holds are discarded, so a narrow dip is found.

    The depth doubles from round to round, lest a region where the claim is tight take all the time.
    """
    try:
        box, guarded = box_and_formula(statement)
        tape, inner, depth = _tape(statement, guarded), inside(statement, box), 6
        boxes_left = max_boxes if suits_doubles(tape) else max_boxes // DOUBLES_PER_ARB
        with ctx.workprec(ARB_PRECISION):
            while True:
                progress = Grower(tape, [Waiting(inner)], suits_doubles(tape), depth).finish(budget, Limits(boxes_left))
                if progress.status == REFUTED:
                    return exact_point(statement, box, progress.point)
                if progress.status == PAUSED or depth == MAX_DEPTH or chr(SKIPPED) not in progress.tree:
                    return None
                depth, boxes_left = min(2 * depth, MAX_DEPTH), boxes_left - len(progress.tree)
    except Rejected:
        return None


def _tape(statement: Statement, guarded: Statement, *watched: Term) -> Tape:
    if not 0 < len(statement.domains) <= MAX_VARIABLES:
        raise Rejected("there is no box to search")
    return Tape(statement.variables, (), guarded.formula, watched)
