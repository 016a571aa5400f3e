"""The range of a term over a box."""

from __future__ import annotations

from collections.abc import Mapping

from flint import ctx

from .intervals import WHOLE, Interval
from .ranges import ELEMENTARY, Range
from .special_ranges import SPECIAL
from .terms import INT, NEGATED, Term, rational

Box = Mapping[Term, Interval]
RANGES: dict[str, Range] = {**ELEMENTARY, **SPECIAL}


def enclose(term: Term, box: Box, prec: int = 64) -> Interval:
    """An interval that holds the term's value at each point of the box at which the term is defined.

    The box may bound any subterms. What it leaves unbounded, and any unknown operation, ranges over the whole line.
    """
    outer, ctx.prec = ctx.prec, prec
    try:
        return Encloser(box).range(term)
    finally:
        ctx.prec = outer


class Encloser:
    """Encloses many terms over one box at the working precision, each shared subterm once."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.known: dict[Term, Interval] = {}

    def range(self, term: Term) -> Interval:
        result = self.known.get(term)
        if result is None:
            result = self._natural_range(term)
            given = self.box.get(term)
            if given is not None:
                result = result.intersect(given)
                if term.sort == INT:
                    result = result.integers()
            self.known[term] = result = WHOLE if result.lo > result.hi else result
        return result

    def _natural_range(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if not term.free and (exact := rational(term)) is not None:
            return Interval.of(exact)
        if op == "mul" and args[0] is args[1]:
            return self.range(args[0]).power(2)
        if op in RANGES:
            return RANGES[op](*map(self.range, args))
        if op == "piecewise":
            truth = self.truth(args[0])
            if truth is None:
                return self.range(args[1]).hull(self.range(args[2]))
            return self.range(args[1] if truth else args[2])
        return WHOLE

    def truth(self, formula: Term) -> bool | None:
        """The truth value that a formula has throughout the box, where it is defined. None if that is not known."""
        op = formula.op
        if op in NEGATED:
            left, right = map(self.range, formula.args)
            return True if left.certainly(op, right) else False if left.certainly(NEGATED[op], right) else None
        if op in ("and", "or"):
            parts, decisive = [self.truth(part) for part in formula.args], op == "or"
            return decisive if decisive in parts else None if None in parts else not decisive
        if op == "integer":
            value = self.range(formula.args[0])
            if formula.args[0].sort == INT or value.as_integer() is not None:
                return True
            return False if value.integers().is_empty() else None
        return None
