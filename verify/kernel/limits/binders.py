"""Expansions of sums, products and integrals in which either the body or one end varies."""

from __future__ import annotations

from functools import reduce

from ..algebra import polys
from ..algebra.polys import UNIT, term_of
from ..calculus import value_of_diff
from ..errors import require
from ..terms import ONE, OO, ZERO, Term, between, call, fresh, is_infinite, make, num, rational, substitute
from .expansion import Expansion, expands
from .scales import Scales
from .series import Series, constant
from .special import bernoulli_tail, summed

MAX_WRITTEN_OUT = 40


@expands("diff")
def _diff(e: Expansion, t: Term) -> Series:
    return e.of(value_of_diff(t))


@expands("sum", "prod", "integral")
def _binder(e: Expansion, t: Term) -> Series:
    body, bound, lo, hi = t.args
    if bound is not e.x and e.x in body.free:
        return _termwise(e, t)
    require((e.x in lo.free) != (e.x in hi.free) and t.op != "prod", f"{t} has no expansion")
    lo_limit, hi_limit = (e.limit(end) if e.x in end.free else end for end in (lo, hi))
    if t.op == "sum":
        require(hi_limit is OO and (hi is OO) == (lo_limit is OO), f"{t} has no expansion")
        if (powers := _sum_of_powers(e, t)) is not None:
            return powers
    is_infinite_range = is_infinite(lo_limit) or is_infinite(hi_limit)
    if lo_limit is hi_limit or (not is_infinite_range and e.algebra.are_equal(lo_limit, hi_limit)):
        return e.near(ZERO)  # it is defined, so it converges at the fixed end, and this is a tail
    whole = make(t.op, body, bound, lo_limit, hi_limit)
    require(e.is_defined(whole), f"{whole} is not known to converge")
    return e.near(whole)


def _termwise(e: Expansion, t: Term) -> Series:
    """A sum or product of a fixed, finite number of terms."""
    body, bound, lo, hi = t.args
    is_fixed = all(e.x not in end.free and not is_infinite(end) for end in (lo, hi))
    require(t.op != "integral" and is_fixed, f"{t} has no expansion")
    first, last = rational(lo), rational(hi)
    if first is not None and last is not None and last - first < MAX_WRITTEN_OUT:
        parts = [e.of(substitute(body, {bound: num(k)})) for k in range(int(first.floor()), int(last.floor()) + 1)]
        return e.add(*parts) if t.op == "sum" else reduce(e.multiply, parts, constant(UNIT))
    k = fresh(bound, [*e.goal.variables, e.x, *t.free, *e.end.free, *(v for fact in e.goal.facts for v in fact.free)])
    goal = e.goal.introducing(k, between(k, lo, hi), e.goal.claim)
    inner = Expansion(goal, e.x, e.end, e.from_above, Scales.of(goal), e.order)
    value = inner.limit(substitute(body, {bound: k}))
    require(not is_infinite(value), f"the terms of {t} are unbounded")
    return e.near(make(t.op, value, k, lo, hi))


def _sum_of_powers(e: Expansion, t: Term) -> Series | None:
    """A sum of multiples of k^(-s), from a small positive integer to a varying end, or from a varying end on."""
    body, k, lo, hi = t.args
    first = rational(lo)
    if hi is not OO and (first is None or not 1 <= first <= MAX_WRITTEN_OUT):
        return None
    if any(v.value == k.value for v in (e.x, *(v for fact in e.goal.facts for v in fact.free))):
        return None
    by_power = polys.by_powers(e.algebra.normal(body), k)
    if any(k in atom.free for c in by_power.values() for atom in polys.atoms_of(c)):
        return None
    if hi is OO and any(exponent >= -1 for exponent in by_power):
        return None
    parts = []
    for exponent, c in by_power.items():
        s = num(-polys.number_of(exponent))
        if first is None:  # the lower end varies
            part = _hurwitz(e, s, lo)
        else:
            head = [num(j) ** -s for j in range(1, int(first.floor()))]
            whole = reduce(Term.__sub__, head, -call("digamma", 1) if s is ONE else call("zeta", s))
            part = e.add(e.of(whole), _hurwitz(e, s, hi + 1).scaled(-1))
        parts.append(e.multiply(e.of(term_of(c)), part))
    return e.add(*parts)


def _hurwitz(e: Expansion, s: Term, x: Term) -> Series:
    """zeta(s, x) for large x; for s = 1, -digamma(x). Either way it falls by x^(-s) from x to x + 1."""
    if s is ONE:
        return e.of(-call("digamma", x))
    return summed(e, (x**-s, [x / (s - 1), *bernoulli_tail(e.order, s, x)]))
