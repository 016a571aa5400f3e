"""Normal forms of the two primitives that stand for a series and for an integral."""

from __future__ import annotations

from math import factorial

from flint import fmpq

from ..terms import ONE, PI, Term, call
from .core import Algebra, normalises
from .gammas import MAX_STEPS
from .polys import UNIT, Poly, as_number, scale, single, subtract, term_of
from .signs import POSITIVE


@normalises("zeta")
def _zeta(algebra: Algebra, t: Term) -> Poly | None:
    """Euler's values at the even integers (DLMF 25.6.2)."""
    s = as_number(algebra.normal(t.args[0]))
    if s is None or (s / 2).q != 1 or not 0 < s <= MAX_STEPS:
        return None
    n = int(s.p)
    return scale(single(PI, n), abs(fmpq.bernoulli(n)) * 2 ** (n - 1) / factorial(n))


@normalises("uppergamma")
def _uppergamma(algebra: Algebra, t: Term) -> Poly | None:
    """G(s, 0) = gamma(s), G(s + 1, x) = s*G(s, x) + x^s*exp(-x), and G at s = 1 and 1/2 (DLMF 8.8.2, 8.4.5, 8.4.6)."""
    order, at = map(algebra.normal, t.args)
    s, x, lower = term_of(order), term_of(at), subtract(order, UNIT)
    if not at:
        return algebra.normal(call("gamma", s))
    if s is ONE:
        return algebra.normal(call("exp", -x))
    if as_number(order) == fmpq(1, 2):
        return algebra.normal(call("sqrt", PI) * call("erfc", call("sqrt", x)))
    if 1 <= order.get((), fmpq(0)) <= MAX_STEPS and algebra.sign(lower) == POSITIVE:
        s = term_of(lower)
        return algebra.normal(s * call("uppergamma", s, x) + x**s * call("exp", -x))
    return None
