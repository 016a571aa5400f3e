"""The range of a term over a box."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache, reduce

from flint import ctx

from .errors import Rejected
from .intervals import ONE_ONLY, WHOLE, ZERO_ONLY, Interval
from .ranges import ELEMENTARY, Range
from .special_ranges import SPECIAL
from .terms import BINDERS, INT, NEG_OO, NEGATED, OO, Term, is_infinite, rational

Box = Mapping[Term, Interval]
MAX_PARTIAL_SUMS = 2_000
CLOSED_BINDER_WORK = 150_000
RANGES: dict[str, Range] = {**ELEMENTARY, **SPECIAL}


def enclose(term: Term, box: Box, prec: int = 64) -> Interval:
    """An interval that holds the term's value at each point of the box at which the term is defined.

    The box may bound any subterms. What it leaves unbounded, and any unknown operation, ranges over the whole line.
    """
    return Encloser(box).range_at(term, prec)


class Encloser:
    """Encloses many terms over one box at the working precision, each shared subterm once."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.known: dict[Term, Interval] = {}

    def range_at(self, term: Term, prec: int) -> Interval:
        outer, ctx.prec = ctx.prec, prec
        try:
            return self.range(term)
        finally:
            ctx.prec = outer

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
        result = self._binder_range(term) if op in ("sum", "prod", "integral") else WHOLE
        return result.intersect(_closed_binder(term, ctx.prec)) if op in BINDERS and not term.free else result

    def _binder_range(self, term: Term) -> Interval:
        """The length of the range times a mean of the body, or for a product that mean to this power."""
        body, bound, start, stop = term.args
        lo, hi = (WHOLE if is_infinite(end) else self.range(end) for end in (start, stop))
        box = {t: given for t, given in self.box.items() if bound not in t.free}
        is_forward = term.op != "integral" or start is NEG_OO or stop is OO
        box[bound] = Interval(lo.lo, hi.hi) if is_forward else lo.hull(hi)
        mean = Encloser(box).range(body)
        length = hi - lo if term.op == "integral" else hi - lo + ONE_ONLY
        if is_forward:
            length = RANGES["max"](length, ZERO_ONLY)
        if term.op == "sum":
            return (length * mean).intersect(_among_partial_sums(term, hi))
        if term.op != "prod":
            return length * mean
        return RANGES["pow"](mean, length) if mean.certainly_nonnegative() else WHOLE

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


def _among_partial_sums(term: Term, upper_end: Interval) -> Interval:
    """For a sum of moderate length in which only the upper end varies."""
    body, k, start, _ = term.args
    first, (shortest, longest) = rational(start), upper_end.rational_ends()
    if first is None or shortest is None or longest is None or longest - first > MAX_PARTIAL_SUMS:
        return WHOLE
    if not term.free or not body.free <= {k}:
        return WHOLE
    fewest, most = (max(int((end - first).floor()) + 1, 0) for end in (shortest, longest))
    sums = _partial_sums(body, start, ctx.prec)
    while len(sums) <= most:
        sums.append(sums[-1] + Encloser({k: Interval.of(first + len(sums) - 1)}).range(body))
    return reduce(Interval.hull, sums[fewest : most + 1])


@lru_cache(maxsize=64)
def _partial_sums(body: Term, start: Term, prec: int) -> list[Interval]:
    """By the number of terms, for a body whose only variable is the index. The list grows as it is needed."""
    return [ZERO_ONLY]


@lru_cache(maxsize=1 << 10)
def _closed_binder(term: Term, prec: int) -> Interval:
    from .evaluation import Evaluator, Undefined, Unknown, Work

    try:
        return Evaluator({}, Work(CLOSED_BINDER_WORK)).interval(term)
    except (Undefined, Unknown, Rejected):
        return WHOLE
