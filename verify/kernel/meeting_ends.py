"""Where an integral with two varying ends is continuous.

It is so where the ends are apart. Where they meet it is 0, and it tends to 0 if the integrand is integrable near that
point. `integral(1/t, t, x, 2*x)` is not: it jumps from 0 to log(2) at x = 0.
"""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from .calculus import continuity_conditions
from .definedness import conditions
from .errors import Rejected
from .evident import is_evident
from .goals import Goal
from .limits import limit
from .terms import (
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
            if not conditions(integrand):
                return ()
            condition = disjunction([apart, defined(substitute(integrand, {t: lo}))])
            doubtful = [c for c in doubtful if not is_evident(Goal.about(defined(substitute(integrand, {t: c}))))]
    harmless = [c for c in doubtful if _is_integrable(integrand, t, c)]
    if harmless:
        elsewhere = conjunction(relation(lo, "!=", c) for c in harmless)
        condition = disjunction([apart, make("implies", elsewhere, condition)])
    return () if is_evident(Goal.about(condition, defined(lo), defined(hi))) else (condition,)


def _is_integrable(integrand: Term, t: Term, point: Term) -> bool:
    """At a small distance d from the point, the integrand is O(1/(d*log(d)^2)) wherever it is defined."""
    distance = call("abs", t - point)
    gauged = integrand * distance * call("log", distance) ** 2
    try:
        limits = [limit(Goal.about(defined(gauged)), gauged, t, point, from_above=side) for side in (True, False)]
    except Rejected:
        return False
    return not any(map(is_infinite, limits))
