"""Ranges of the special functions. Arb is loose on wide balls, so it is called at the ends of monotone pieces.

Facts are from the NIST Digital Library of Mathematical Functions (DLMF).
"""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, ctx

from .intervals import INF, NEG_INF, NONNEGATIVE, ONE_ONLY, UNIT, WHOLE, ZERO_ONLY, Interval
from .ranges import ELEMENTARY, Range, decreasing, exp, increasing, pi, power

_ZERO, _ONE = arb(0), arb(1)
_HALF, _TWO = Interval(arb(0.5), arb(0.5)), Interval.of(2)
MAX_DEGREE = 20_000
MAX_ORDER = arb(10**6)
_LARGE = arb(5_000)


def _accurately(f: Callable[..., arb], *args: arb) -> arb:
    """Arb loses digits to cancellation in hypergeometric series, so at a point it is asked again with more."""
    wanted = ctx.prec
    value = f(*args)
    most = 20_000 if all(abs(arg) < _LARGE for arg in args) else 1_100  # large arguments make each try slow
    for factor in (2, 4, 16, 64) if all(arg.is_exact() for arg in args) else ():
        if value.is_finite() and value.rel_accuracy_bits() >= wanted - 16 or factor * wanted > most:
            break
        with ctx.workprec(factor * wanted):
            value = f(*args)
    return value


def _on_balls(f: Callable[..., arb], *args: Interval) -> Interval:
    if not all(arg.is_bounded() for arg in args):
        return WHOLE
    return Interval.around(_accurately(f, *(arg.ball() for arg in args)))


def _ends(x: Interval) -> list[Interval]:
    """The two ends of a bounded interval."""
    return [x] if x.is_point() else [Interval(x.lo, x.lo), Interval(x.hi, x.hi)]


def loggamma(x: Interval) -> Interval:
    """It falls and then rises, with its least value between 1.46 and 1.47 (DLMF 5.4(iii))."""
    left, right = arb(1.4616321), arb(1.4616322)
    if x.lo >= right:
        return increasing(arb.lgamma, x)
    if x.hi <= left:
        return decreasing(arb.lgamma, x, NONNEGATIVE)
    # Being convex, it is largest at an end, and it lies above its tangents.
    near = Interval(max(x.lo, left), min(x.hi, right))
    start = Interval(near.lo, near.lo)
    least = _on_balls(arb.lgamma, start) + _on_balls(arb.digamma, start) * (near - start)
    largest = max(decreasing(arb.lgamma, x, NONNEGATIVE).hi, increasing(arb.lgamma, x).hi)
    return Interval(least.lo, largest)


def gamma(x: Interval) -> Interval:
    if x.is_point():
        value = _on_balls(arb.gamma, x)
        return value.intersect(NONNEGATIVE) if x.lo > _ZERO else value
    if x.lo >= _ZERO:
        if x.lo >= 2:
            return increasing(arb.gamma, x, image=Interval(_ONE, INF))
        return exp(loggamma(x))
    if x.hi >= _ZERO:
        return WHOLE
    return pi() / (ELEMENTARY["sin"](pi() * x) * gamma(ONE_ONLY - x))  # DLMF 5.5.3


def factorial(x: Interval) -> Interval:
    return gamma(x + ONE_ONLY)


def digamma(x: Interval) -> Interval:
    """It increases between its poles (DLMF 5.15.1)."""
    return increasing(arb.digamma, x) if x.lo >= _ZERO or x.integers().is_empty() else WHOLE


def polygamma(n: Interval, x: Interval) -> Interval:
    """(-1)^(n+1) n! times the sum of (x + k)^-(n+1) over k >= 0 (DLMF 25.11.12)."""
    order = n.as_integer()
    if order is None or not 1 <= order <= MAX_DEGREE:
        return WHOLE
    size = factorial(n) * decreasing(lambda t: _accurately(arb.zeta, arb(order + 1), t), x, NONNEGATIVE, NONNEGATIVE)
    return size if order % 2 else -size


def binomial(n: Interval, k: Interval) -> Interval:
    count = k.as_integer()
    if count is not None and count <= 200:
        product = ZERO_ONLY if count < 0 else ONE_ONLY
        for i in range(count):
            product = product * (n - Interval.of(i))
        return product / factorial(abs(k))
    if n.lo > -1:
        return factorial(n) * _reciprocal_factorial(k) * _reciprocal_factorial(n - k)
    if count is not None and n.hi < 0:
        mirrored = binomial(k - n - ONE_ONLY, k)  # DLMF 1.2.6
        return -mirrored if count % 2 else mirrored
    return WHOLE


def _reciprocal_factorial(x: Interval) -> Interval:
    return ONE_ONLY / factorial(x) if x.lo >= -1 and x.hi > -1 else _on_balls(arb.rgamma, x + ONE_ONLY)


def uppergamma(s: Interval, x: Interval) -> Interval:
    """The integral of t^(s-1) exp(-t) from x on. It decreases in x, and it is convex in s."""

    def at(order: Interval, t: arb) -> Interval:
        if t.is_zero():
            return gamma(order) if order.lo > _ZERO else NONNEGATIVE
        return _on_balls(arb.gamma_upper, Interval(t, t), order).intersect(NONNEGATIVE)

    x = x.intersect(NONNEGATIVE)
    if x.is_empty() or not abs(s).hi <= MAX_ORDER:
        return NONNEGATIVE
    lowest_order = _ends(s)[0] if x.hi >= _ONE else s  # from 1 on, the integrand increases with s
    return Interval(at(lowest_order, x.hi).lo, max(at(order, x.lo).hi for order in _ends(s)))


def lambertw(x: Interval) -> Interval:
    return increasing(arb.lambertw, x, image=Interval(arb(-1), INF))


def zeta(x: Interval) -> Interval:
    """It decreases on (1, oo), and on [0, 1), where zeta(x) - 1/(x - 1) has a slope below 1 (DLMF 25.2.4)."""
    if x.lo >= _ONE:
        return decreasing(arb.zeta, x, image=Interval(_ONE, INF))
    if x.lo >= _ZERO and x.hi <= _ONE:
        return decreasing(arb.zeta, x, image=Interval(NEG_INF, arb(-0.5)))
    return _on_balls(arb.zeta, x) if x.lo >= -MAX_ORDER else WHOLE


def besseli(nu: Interval, x: Interval) -> Interval:
    """For nu, x >= 0 it is nonnegative, increases in x and decreases in nu (DLMF 10.25.2, 10.37)."""
    order = nu.as_integer()
    if order is not None and (order < 0 or x.lo < _ZERO):  # DLMF 10.27.1, 10.34.1
        size = besseli(abs(nu), abs(x))
        return size if order % 2 == 0 or x.lo >= _ZERO else -size if x.hi <= _ZERO else size.hull(-size)
    if nu.lo < _ZERO:
        return _on_balls(arb.bessel_i, x, nu) if x.lo > _ZERO and abs(nu).hi <= MAX_ORDER else WHOLE

    def at(order: arb, t: arb) -> Interval:
        if t.is_zero():
            return ONE_ONLY if order.is_zero() else ZERO_ONLY
        return _on_balls(arb.bessel_i, Interval(t, t), Interval(order, order)) if order <= MAX_ORDER else WHOLE

    size = Interval(max(_ZERO, at(nu.hi, abs(x).lo).lo), at(nu.lo if nu.lo <= MAX_ORDER else _LARGE, abs(x).hi).hi)
    return size if x.lo >= _ZERO else size.hull(-size)


def besselj(nu: Interval, x: Interval) -> Interval:
    """For an integer order, or nu, x >= 0, its size is at most 1 and |x/2|^nu / nu! (DLMF 10.14.1, 10.14.4)."""
    order = nu.as_integer()
    if not abs(nu).hi <= MAX_ORDER:
        return UNIT if order is not None or nu.lo >= _ZERO else WHOLE
    if order is None and nu.lo < _ZERO:
        return _on_balls(arb.bessel_j, x, nu) if x.lo > _ZERO else WHOLE
    result = UNIT.intersect(UNIT * (power(abs(x) * _HALF, abs(nu)) / factorial(abs(nu))))
    if order is not None or x.lo > _ZERO:
        result = result.intersect(_on_balls(arb.bessel_j, x, nu))
    if x.is_bounded() and not x.is_point() and (order is not None or (nu.lo >= _ONE and x.lo >= _ZERO)):
        start = _ends(x)[0]  # the slope is half a difference of two such functions (DLMF 10.6.1)
        result = result.intersect(besselj(nu, start) + UNIT * (x - start))
    return result


def _polynomial(value: Callable[[arb], arb], slope: Range, x: Interval) -> Interval:
    """The mean value form of a polynomial, narrowed to its values at the ends where it is monotone."""
    if not x.is_bounded():
        return WHOLE
    if x.is_point():
        return _on_balls(value, x)
    slopes = slope(x)
    if slopes.certainly_nonnegative() or slopes.certainly_nonpositive():
        left, right = _ends(x)
        return _on_balls(value, left).hull(_on_balls(value, right))
    middle = Interval.around(x.ball().mid()).intersect(x)
    return _on_balls(value, middle) + slopes * (x - middle) if not middle.is_empty() else WHOLE


def gegenbauer(n: Interval, a: Interval, x: Interval, depth: int = 3) -> Interval:
    """For a > 0 its size on [-1, 1] is at most its value at 1, and it increases from there (DLMF 18.14.4)."""
    degree = n.as_integer()
    if degree is None or not 0 <= degree <= MAX_DEGREE:
        if not a.certainly_positive():
            return WHOLE
        if UNIT.contains(x) and a.hi <= _HALF.hi:
            return UNIT
        return NONNEGATIVE if x.lo >= _ONE else WHOLE
    if degree == 0:
        return ONE_ONLY
    if not (a.is_point() and a.certainly_positive()):
        return _gegenbauer_by_recurrence(degree, a, x)
    peak = _on_balls(lambda t: (2 * t).rising(degree) / arb.fac_ui(degree), a)
    crude = peak * UNIT if UNIT.contains(x) else Interval(peak.lo, INF) if x.lo >= _ONE else WHOLE
    if depth == 0:
        return crude

    def slope(t: Interval) -> Interval:  # DLMF 18.9.19
        return _TWO * a * gegenbauer(n - ONE_ONLY, a + ONE_ONLY, t, depth - 1)

    return crude.intersect(_polynomial(lambda t: t.gegenbauer_c(degree, a.lo), slope, x))


def _gegenbauer_by_recurrence(degree: int, a: Interval, x: Interval) -> Interval:
    """DLMF 18.9.1. It holds for every a, while Arb's hypergeometric form has poles."""
    before, current = ZERO_ONLY, ONE_ONLY
    for k in range(1, degree + 1):
        rise, fall = _TWO * (a + Interval.of(k - 1)), _TWO * a + Interval.of(k - 2)
        before, current = current, (rise * x * current - fall * before) / Interval.of(k)
    return current


def chebyshevt(n: Interval, x: Interval) -> Interval:
    """cos(n acos x) on [-1, 1], and cosh(n acosh x) beyond (DLMF 18.5.1)."""
    degree, n = n.as_integer(), n.intersect(NONNEGATIVE)
    if degree is not None and 0 <= degree <= MAX_DEGREE and x.is_point():
        return _on_balls(lambda t: t.chebyshev_t(degree), x)
    parts = []
    if x.hi >= -1 and x.lo <= _ONE:
        parts.append(ELEMENTARY["cos"](n * ELEMENTARY["acos"](x)))
    if x.hi > _ONE:
        parts.append(ELEMENTARY["cosh"](n * ELEMENTARY["acosh"](x)))
    if x.lo < -1:
        parts.append(power(-ONE_ONLY, n) * ELEMENTARY["cosh"](n * ELEMENTARY["acosh"](-x)))
    return Interval(min(part.lo for part in parts), max(part.hi for part in parts)) if parts else WHOLE


def hermite(n: Interval, x: Interval, depth: int = 3) -> Interval:
    degree = n.as_integer()
    if degree is None or not 0 <= degree <= MAX_DEGREE:
        return WHOLE
    if degree == 0:
        return ONE_ONLY
    if depth == 0:
        return _on_balls(lambda t: t.hermite_h(degree), x)

    def slope(t: Interval) -> Interval:  # DLMF 18.9.25
        return _TWO * n * hermite(n - ONE_ONLY, t, depth - 1)

    return _polynomial(lambda t: t.hermite_h(degree), slope, x)


SPECIAL: dict[str, Range] = {
    "gamma": gamma,
    "factorial": factorial,
    "loggamma": loggamma,
    "digamma": digamma,
    "polygamma": polygamma,
    "binomial": binomial,
    "uppergamma": uppergamma,
    "lambertw": lambertw,
    "zeta": zeta,
    "besseli": besseli,
    "besselj": besselj,
    "gegenbauer": gegenbauer,
    "legendre": lambda n, x: gegenbauer(n, _HALF, x),
    "chebyshevu": lambda n, x: gegenbauer(n, ONE_ONLY, x),
    "chebyshevt": chebyshevt,
    "hermite": hermite,
}
