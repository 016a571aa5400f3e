"""Rules that compare sums, products and integrals through their bodies, and that show convergence."""

from __future__ import annotations

from ..errors import require
from ..goals import Goal, rule
from ..terms import (
    OO,
    RELATIONS,
    Term,
    call,
    conjunction,
    defined,
    holds,
    is_infinite,
    make,
    relation,
    subterms,
)  # fmt: skip
from .arithmetic import margin_of
from .evaluating import combination
from .spans import Span, shifted


@rule
def termwise(goal: Goal, *, weights: list[Term], parts: list[Term]) -> list[Goal]:
    """The margin is a combination of sums, or of integrals, and that of their bodies has the claim's sign.

    Premises: all is defined, the ranges agree and run forward, and for `>` are not empty;  the identity;  the sign.
    """
    margin, op = margin_of(goal, ">", ">=", "==")
    require(parts, "there is no part")
    span, total = Span(goal, parts[0], "sum", "integral"), combination(weights, parts)
    body = combination(weights, [span.body_of(part) for part in parts])
    agree = [equation for part in parts for equation in span.has_ends(*part.args[2:])]
    return [
        span.has(defined(total), *span.is_forward(strictly=op == ">"), *agree),
        goal.asking(relation(margin, "==", total)),
        span.throughout(relation(body, op), defined(body)),
    ]


@rule
def factorwise(goal: Goal) -> list[Goal]:
    """The claim is `A <= B`, between products. Premises: the ranges agree;  0 <= a <= b, between their factors."""
    require(goal.claim.op == "<=", "the claim is not `A <= B`")
    small, large = goal.claim.args
    span = Span(goal, small, "prod")
    ordered = conjunction([relation(span.body, ">="), relation(span.body, "<=", span.body_of(large))])
    return [span.has(*span.has_ends(*large.args[2:])), span.throughout(ordered, defined(ordered))]


@rule
def blockwise(goal: Goal, *, offset: Term) -> list[Goal]:
    """The claim compares a sum with an integral, and the k-th term so compares with the part from k + offset on.

    Premises: these parts of length 1 make up the integral, and for a strict claim there is one;  the comparison.
    """
    require(goal.claim.op in RELATIONS and goal.claim.op != "!=", "the claim is not a comparison")
    span, whole = Span(goal, goal.claim.args[0], "sum"), Span(goal, goal.claim.args[1], "integral")
    agree = whole.has_ends(shifted(span.lo, offset), shifted(span.hi, offset + 1))
    block = make("integral", *whole.binder.args[:2], span.x + offset, span.x + offset + 1)
    compares = relation(span.body, goal.claim.op, block)
    is_forward = whole.is_forward(strictly=goal.claim.op in ("<", ">"))
    return [span.has(defined(offset), *agree, *is_forward), span.throughout(compares, defined(compares))]


def _asked_about(goal: Goal) -> Span:
    require(goal.claim.op == "defined", "the claim is not that a term is defined")
    return Span(goal, goal.claim.args[0], "sum", "integral")


@rule
def converges(goal: Goal, *, power: Term, limits: list[bool]) -> list[Goal]:
    """The body is O(1/(u*log(u)^power)) as u tends to oo, for u = |x| at an infinite end. At an integral's other ends
    that `limits` marks, it is O(u/log(u)^power), for u the reciprocal of the distance.

    Premises: power > 1, and an integral runs forward;  the body is defined, and an integrand is continuous, up to
    the ends that are left.
    """
    span = _asked_about(goal)
    is_regular = span.throughout(defined(span.body)) if span.is_discrete else span.is_continuous(span.body, limits)
    for side, end in enumerate(span.ends):
        if is_infinite(end):
            u = span.x if end is OO else -span.x
            gauge = u * call("log", u) ** power
        elif not span.is_discrete and limits[side]:
            distance = end - span.x if side else span.x - end
            gauge = distance * (-call("log", distance)) ** power
        else:
            continue
        require(not is_infinite(span.limit(span.body * gauge, side)), "the body is too large at an end")
    return [
        span.has(relation(power, ">", 1), *span.is_forward(strictly=not span.is_discrete and any(limits))),
        is_regular,
    ]


@rule
def dominated(goal: Goal, *, majorant: Term) -> list[Goal]:
    """The comparison test. An integrand is measurable, unless it applies an unknown function.

    Premises: the majorant is defined, over the same forward range;  -g <= f <= g, between the bodies.
    """
    span = _asked_about(goal)
    f, g = span.body, span.body_of(majorant)
    is_unknown = any(t.op == "opaque" and not t.free <= set(goal.variables) for t in subterms(f))
    require(span.is_discrete or not is_unknown, "the integrand may not be measurable")
    return [
        span.has(defined(majorant), *span.is_forward(), *span.has_ends(*majorant.args[2:])),
        span.throughout(holds(conjunction([relation(-g, "<=", f), relation(f, "<=", g)])), defined(g)),
    ]
