"""Reads a statement at a point: how far the hypotheses hold, and by what margin the claim does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from flint import arb, ctx

from ..kernel.statements import Statement
from ..kernel.terms import BINDERS, RELATIONS, Term, conjunction, conjuncts, subterms
from .space import Point, balls, height
from .tape import UNKNOWN, Meter, Tape

# What a reading suggests. CLOSE: the point may be a witness, but only exact evaluation can tell.
OUTSIDE, HOLDS, TIE, CLOSE, FAILS, BLANK = "outside", "holds", "tie", "close", "fails", "blank"
Score = tuple[int, arb]  # the less, the nearer to a witness
_VISIT = 60  # the cost of placing and reading a point, apart from the tape


class Reading(NamedTuple):
    outcome: str
    values: list[arb]
    unmet: int = 0  # the first hypothesis that fails, counted from the last
    slack: arb = UNKNOWN  # of that hypothesis, or else of the claim


class Probe:
    def __init__(self, statement: Statement, meter: Meter) -> None:
        self.variables, self.meter = statement.variables, meter
        self.tape = Tape(self.variables, meter)
        ranges = [conjunction(conditions) for domain in statement.domains if (conditions := domain.conditions)]
        self.guards = [self.tape.add(h) for h in (*ranges, *statement.hypotheses)]
        self.claim = self.tape.add(statement.claim)
        self.parts = conjuncts(statement.claim)
        self.strict = [self.tape.add(part) for part in self.parts if _is_strict(part)]
        self.summands = [[self.tape.add(t) for t in _summands(part)] for part in self.parts]
        self.is_costly = any(t.op in BINDERS for t in subterms(statement.claim, *statement.hypotheses))

    def read(self, point: Point) -> Reading:
        outer = ctx.prec
        try:
            ctx.prec = 48 if self.is_costly else 128
            reading = self._read(point)
            if reading.outcome in (TIE, CLOSE, BLANK):
                ctx.prec = 192 if self.is_costly else 256 + 3 * height(point)
                reading = self._read(point)
            return reading
        finally:
            ctx.prec = outer

    def _read(self, point: Point) -> Reading:
        self.meter.steps += _VISIT + 15 * len(point)
        known = balls(point)
        values = [known[x] for x in self.variables]
        if not all(map(arb.is_finite, values)):
            return Reading(OUTSIDE if any(map(arb.is_nan, values)) else BLANK, values)
        is_on_an_edge = False
        for count, slot in enumerate(self.guards):
            slack = self.tape.run(values, slot)
            if slack < 0:
                return Reading(OUTSIDE, values, len(self.guards) - count, slack)
            if not slack.is_finite():
                return self._without_value(values, slot, is_on_an_edge)
            is_on_an_edge |= not slack > 0
        self.tape.run(values, len(self.tape.slots) - 1)
        slack = values[self.claim]
        if not slack.is_finite():
            return self._without_value(values, self.claim, is_on_an_edge)
        if slack < 0:
            return Reading(CLOSE if is_on_an_edge else FAILS, values, 0, slack)
        outcome = HOLDS if slack > 0 else TIE if all(values[i] > 0 for i in self.strict) else CLOSE
        return Reading(outcome, values, 0, slack)

    def _without_value(self, values: list[arb], slot: int, is_on_an_edge: bool) -> Reading:
        if self.tape.seems_undefined(values, slot):
            return Reading(CLOSE if is_on_an_edge else FAILS, values)
        return Reading(BLANK, values)

    def value(self, reading: Reading, term: Term) -> arb:
        """A subterm of the statement, if the reading got as far as that."""
        slot = self.tape.slots.get(term, len(reading.values))
        return reading.values[slot] if slot < len(reading.values) else UNKNOWN

    def score(self, reading: Reading, part: int, *, is_relative: bool) -> Score:
        """The margin of one part of the claim. Relative to the summands, it compares points of different scales."""
        if not reading.slack.is_finite():
            return len(self.guards) + 2, arb(0)
        if reading.unmet:
            return reading.unmet, reading.slack.mid().neg(exact=True)
        slack = self.value(reading, self.parts[part])
        if is_relative and self.summands[part]:
            with ctx.workprec(128):
                size = sum((abs(reading.values[i]) for i in self.summands[part]), arb(0))
                opposing = size - abs(slack)
                slack = slack / opposing if opposing > 0 else (slack + 1) * 2**128
        return 0, slack.mid()


def _is_strict(formula: Term) -> bool:
    """Whether the formula may be false where its sides are equal."""
    return formula.op not in ("<=", ">=", "==")


def _summands(t: Term) -> Iterator[Term]:
    if t.op in ("add", "sub", "neg", *RELATIONS):
        for arg in t.args:
            yield from _summands(arg)
    else:
        yield t
