"""Normal forms of the gamma function and its relatives, by gamma(z + 1) = z*gamma(z)."""

from __future__ import annotations

from math import factorial

from flint import fmpq

from ..terms import PI, Term, call
from . import polys
from .core import Algebra, normalises
from .polys import UNIT, Poly, add, as_number, constant, scale, single, subtract, term_of
from .signs import NEGATIVE, POSITIVE

MAX_STEPS = 64
MAX_FACTORIAL = 20_000


def _stepped_down(algebra: Algebra, z: Poly) -> tuple[Poly, list[Poly], list[Poly]]:
    """A base b, and factors such that gamma(z) = gamma(b) * prod(above) / prod(below).

    b differs from z by an integer. It is the first that is evidently positive, going up from a constant term in [0, 1).
    """
    steps = int(z.get((), fmpq(0)).floor())
    if abs(steps) <= MAX_STEPS:
        for down in range(steps, min(steps, 0) - 2, -1):
            if algebra.sign(base := subtract(z, constant(down))) == POSITIVE:
                above = [add(base, constant(j)) for j in range(down)]
                return base, above, [add(z, constant(j)) for j in range(-down)]
    return z, [], []


@normalises("gamma")
def _gamma(algebra: Algebra, t: Term) -> Poly:
    z = algebra.tidy(algebra.normal(t.args[0]))
    value = as_number(z)
    if value is not None and value.q == 1 and 1 <= value <= MAX_FACTORIAL:
        return constant(fmpq(factorial(int(value.p) - 1)))
    base, above, below = _stepped_down(algebra, z)
    if as_number(base) == fmpq(1, 2):
        start = single(PI, polys.exponent_of(fmpq(1, 2)))
    else:
        start = UNIT if base == UNIT else single(call("gamma", term_of(base)))
    return algebra.product(start, *above, *map(algebra.inverse, below))


@normalises("digamma", "polygamma")
def _polygamma(algebra: Algebra, t: Term) -> Poly | None:
    """The n-th derivative of log(gamma(z + 1)) - log(gamma(z)) = log(z), for n = order + 1."""
    order = as_number(algebra.normal(t.args[0])) if t.op == "polygamma" else fmpq(0)
    if order is None or order.q != 1 or not 0 <= order <= MAX_STEPS:
        return None
    n = int(order.p)
    base, above, below = _stepped_down(algebra, algebra.tidy(algebra.normal(t.args[-1])))
    step = fmpq(factorial(n)) * (-1) ** n
    steps = [scale(algebra.power(z, -n - 1), side * step) for side, zs in ((1, above), (-1, below)) for z in zs]
    return add(single(call("polygamma", n, term_of(base)) if n else call("digamma", term_of(base))), *steps)


@normalises("binomial")
def _binomial(algebra: Algebra, t: Term) -> Poly | None:
    top, bottom = t.args
    n, k = algebra.normal(top), algebra.normal(bottom)
    rest, literal = subtract(n, k), as_number(k)
    if polys.is_integer(k) and algebra.sign(k) == NEGATIVE:
        return {}
    if literal is not None and literal.q == 1 and literal <= MAX_STEPS:
        return algebra.product(*(scale(subtract(n, constant(j)), fmpq(1, j + 1)) for j in range(int(literal.p))))
    if algebra.sign(add(n, UNIT)) != POSITIVE:
        return None
    if polys.is_integer(rest) and algebra.sign(rest) == NEGATIVE:
        return {}
    if all(algebra.sign(add(z, UNIT)) == POSITIVE for z in (k, rest)):
        above, *below = (call("factorial", z) for z in (top, bottom, top - bottom))
        return algebra.normal(above / (below[0] * below[1]))
    return None
