"""Where an integral with two varying ends is continuous.

It is so where the ends are apart. Where they meet it is 0, and it tends to 0 if the integrand is integrable near that
point. `integral(1/t, t, x, 2*x)` is not: it jumps from 0 to log(2) at x = 0.
"""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from .calculus import continuity_conditions
from .errors import Rejected
from .evident import is_evident
from .goals import Goal
from .limits import limit
from .terms import (
    FALSE,
    ONE,
    ZERO,
    Term,
    call,
    conjunction,
    defined,
    disjunction,
    is_infinite,
    make,
    relation,
    substitute,
)  # fmt: skip


@lru_cache(maxsize=256)
def where_ends_meet(integral: Term) -> tuple[Term, ...]:
    """No condition, or one that is `lo != hi` or has that as its first alternative."""
    integrand, t, lo, hi = integral.args
    condition = apart = relation(lo, "!=", hi)
    doubtful = [ZERO, ONE]  # where singularities usually are
    with suppress(Rejected):
        if not continuity_conditions(integrand, t):
            condition = disjunction([apart, defined(substitute(integrand, {t: lo}))])
            doubtful = [c for c in doubtful if not is_evident(Goal.about(defined(substitute(integrand, {t: c}))))]
    harmless = [c for c in doubtful if all(_is_integrable(integrand, t, c, side) for side in "<>")]
    if harmless:
        elsewhere = conjunction(relation(lo, "!=", c) for c in harmless)
        condition = disjunction([apart, make("implies", elsewhere, condition)])
    return () if is_evident(Goal.about(condition)) else (condition,)


def _is_integrable(integrand: Term, t: Term, point: Term, side: str) -> bool:
    """On this side the integrand is O(1/(d*log(d)^2)) at the distance d from the point, or it is defined nowhere."""
    if is_evident(Goal.about(FALSE, relation(t, side, point), defined(integrand))):
        return True
    distance = t - point if side == ">" else point - t
    gauged = integrand * distance * call("log", distance) ** 2
    try:
        return not is_infinite(limit(Goal.about(gauged).without(t), gauged, t, point, from_above=side == ">"))
    except Rejected:
        return False
