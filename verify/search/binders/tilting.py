"""Chernoff's method: a positive body, times an exponential that is at least 1 on the range, over a wider range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce

from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import add, monomial_order, product_term, term_of
from ...kernel.errors import Rejected
from ...kernel.evident import is_evident
from ...kernel.terms import NEG_OO, ONE, OO, ZERO, Term, call, holds, is_infinite, relation, subterms
from ..holes import Hole
from ..shapes import raw_slope
from .bodies import Body
from .bounds import Bound, compare_bodies, evaluate_if_possible, simplified
from .rewriting import Rewriting

MAX_CENTRES = 3


def by_widening(body: Body, target: Term | None) -> Iterator[Bound]:
    """`target` is the bound that the claim asks for, if it is linear in the binder."""
    for side, wide in _wider_ranges(body) if body.samples.strict_sign(body.body) == POSITIVE else ():
        edge = body.ends[side]
        edge = edge.args[0] if edge.op in ("floor", "ceil") else edge
        for rate in dict.fromkeys([*_rates(body, edge, target), ZERO]):
            # A factor for each term of the rate, since one of them is to cancel the body's own exponential.
            factors = [call("exp", product_term(c, m) * (body.x - edge)) for m, c in body.outer.normal(rate).items()]
            tilt = reduce(Term.__mul__, factors or [ONE])
            if not body.samples.allows(relation(tilt, ">=", 1)):
                continue
            tilted = body.binder if rate is ZERO else body.of(body.body * tilt)
            whole = body.of(body.body_of(tilted), *wide)
            finish = partial(_widened, tilted, whole)
            yield Bound(f"tilt by {rate} and widen", tilted, whole, compare_bodies, finish, may_stay=not whole.free)


def _wider_ranges(body: Body) -> Iterator[tuple[int, tuple[Term, Term]]]:
    """The end to move, and the range, on which the body is still not negative."""
    tops = [t.args[0] for t in subterms(body.body) if t.op == "binomial" and not body.varies(t.args[0])]
    choices = ([ZERO], tops or [OO]) if body.is_discrete else ([NEG_OO, ZERO], [OO])
    for side, outward in enumerate((NEGATIVE, POSITIVE)):
        for end in () if is_infinite(body.ends[side]) else choices[side]:
            wide = (body.lo, end) if side else (end, body.hi)
            is_wider = is_infinite(end) or body.samples.strict_sign(end - body.ends[side]) == outward
            whole = Body(body.goal, body.of(body.body, *wide))
            if is_wider and is_evident(whole.throughout(holds(relation(body.body, ">=")))):
                yield side, wide
                break


def _rates(body: Body, edge: Term, target: Term | None) -> Iterator[Term]:
    """The rate at which the target falls as the edge moves, and those that move the mean of a term to the edge."""
    movers = sorted(edge.free - body.body.free, key=lambda v: v.key)
    if target is not None and movers:
        with suppress(Rejected):
            yield simplified(body, -raw_slope(call("log", target), movers[0]) / raw_slope(edge, movers[0]))
    p = body.algebra.normal(body.body)
    for h in ({m: p[m]} for m in sorted(p, key=monomial_order)[:MAX_CENTRES]):
        ratio = body.term_ratio(h) if body.is_discrete else body.fraction(body.quotient(body.slope(h), h))
        if ratio is not None:
            # Under these weights A - B has mean 0 for a sum, and A + B' for an integral. Both are linear, as a rule.
            a, b = ratio
            quotient = term_of(a if body.is_discrete else add(a, body.slope(b))) / term_of(b)
            rate = -call("log", quotient) if body.is_discrete else term_of(body.algebra.normal(-quotient))
            yield term_of(body.outer.normal(body.at(rate, edge)))


def _widened(tilted: Term, whole: Term, hole: Hole) -> None:
    rewriting = Rewriting(hole)
    wide, outside = rewriting.apply("widen", tilted, lo=whole.args[2], hi=whole.args[3]).args
    evaluate_if_possible(wide, rewriting)
    rewriting.hole.stated().apply("termwise", weights=[ONE], parts=[outside])
