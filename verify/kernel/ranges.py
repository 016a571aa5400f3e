"""Ranges of the elementary functions. Arguments are clipped to the domain, so a range never shows definedness."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, ctx

from .intervals import INF, NEG_INF, NONNEGATIVE, ONE_ONLY, UNIT, WHOLE, ZERO_ONLY, Interval, above, below

Range = Callable[..., Interval]
_ZERO, _ONE, _HALF = arb(0), arb(1), arb(0.5)
_AT_LEAST_ONE = Interval(_ONE, INF)
_HUGE = arb(2**48)


def increasing(f: Callable[[arb], arb], x: Interval, domain: Interval = WHOLE, image: Interval = WHOLE) -> Interval:
    """The range of an increasing function, from its values at the ends. `image` stands in where Arb has none."""
    if domain is not WHOLE:
        x = x.intersect(domain)
    if x.lo == x.hi:
        return Interval.around(f(x.lo)).intersect(image)
    lo = below(f(x.lo)) if x.lo.is_finite() else NEG_INF
    hi = above(f(x.hi)) if x.hi.is_finite() else INF
    return Interval(max(lo, image.lo), min(hi, image.hi))


def decreasing(f: Callable[[arb], arb], x: Interval, domain: Interval = WHOLE, image: Interval = WHOLE) -> Interval:
    return -increasing(lambda t: -f(t), x, domain, -image)


def pi() -> Interval:
    return Interval.around(arb.pi())


def exp(x: Interval) -> Interval:
    result = increasing(arb.exp, x, image=NONNEGATIVE)
    # Arb gives up on huge arguments, and loses the sign.
    return Interval(max(result.lo, _HUGE), result.hi) if x.lo > _HUGE else result


def log(x: Interval) -> Interval:
    return increasing(arb.log, x, NONNEGATIVE)


def sqrt(x: Interval) -> Interval:
    return increasing(arb.sqrt, x, NONNEGATIVE)


def power(x: Interval, y: Interval) -> Interval:
    n = y.as_integer()
    if n is not None and n.bit_length() < ctx.prec - 8:
        return x.power(n)
    if x.lo >= _ZERO or y.integers().is_empty():
        return _positive_power(x.intersect(NONNEGATIVE), y)
    size = _positive_power(abs(x), y)
    if n is not None and (n % 2 == 0 or x.hi <= _ZERO):
        return size if n % 2 == 0 else -size
    return size.hull(-size)


def _positive_power(x: Interval, y: Interval) -> Interval:
    """y*log(x) is monotone in each argument, so its extremes are at the corners."""
    if x.is_empty():
        return WHOLE
    bases = (x.lo,) if x.is_point() else (x.lo, x.hi)
    exponents = (y.lo,) if y.is_point() else (y.lo, y.hi)
    corners = [_corner_power(a, b) for a in bases for b in exponents]
    lo = min(corner.lo for corner in corners)
    return Interval(lo if lo.is_finite() else _ZERO, max(corner.hi for corner in corners))


def _corner_power(a: arb, b: arb) -> Interval:
    if b.is_zero() or a == _ONE:
        return ONE_ONLY
    grows = (a > _ONE) == (b > _ZERO)
    if a.is_zero() or not (a.is_finite() and b.is_finite()):
        return Interval(INF, INF) if grows else ZERO_ONLY
    ball = a**b
    value = Interval.around(ball) if ball.is_finite() else exp(Interval(b, b) * log(Interval(a, a)))
    return value.intersect(_AT_LEAST_ONE if grows else Interval(_ZERO, _ONE))


def _wave(f: Callable[[arb], arb], x: Interval, phase: arb) -> Interval:
    """sin or cos: it is 1 where x/pi - phase is even, -1 where that is odd, and monotone in between."""
    if x.is_point():
        return Interval.around(f(x.lo)).intersect(UNIT)
    turns = _turns(x, phase)
    count = turns.as_integer()
    if count is None and not turns.is_empty():
        return UNIT
    result = Interval.around(f(x.lo)).hull(Interval.around(f(x.hi)))
    if count is not None:
        result = result.hull(-ONE_ONLY if count % 2 else ONE_ONLY)
    return result.intersect(UNIT)


def _turns(x: Interval, phase: arb) -> Interval:
    return (x / pi() - Interval(phase, phase)).integers()


def tan(x: Interval) -> Interval:
    return increasing(arb.tan, x) if _turns(x, _HALF).is_empty() else WHOLE


def atan(x: Interval) -> Interval:
    quarter_turn = (arb.pi() / 2).upper()
    return increasing(arb.atan, x, image=Interval(quarter_turn.neg(exact=True), quarter_turn))


def _odd(f: Callable[[arb], arb], x: Interval, image: Interval = WHOLE) -> Interval:
    """An increasing odd function keeps the sign of its argument, even where Arb gives up."""
    result = increasing(f, x, image=image)
    lo = max(result.lo, _ZERO) if x.lo >= _ZERO else result.lo
    return Interval(lo, min(result.hi, _ZERO) if x.hi <= _ZERO else result.hi)


ELEMENTARY: dict[str, Range] = {
    "add": Interval.__add__,
    "sub": Interval.__sub__,
    "mul": Interval.__mul__,
    "div": Interval.__truediv__,
    "neg": Interval.__neg__,
    "abs": Interval.__abs__,
    "pow": power,
    "pi": pi,
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "sin": lambda x: _wave(arb.sin, x, _HALF),
    "cos": lambda x: _wave(arb.cos, x, _ZERO),
    "tan": tan,
    "asin": lambda x: increasing(arb.asin, x, UNIT),
    "acos": lambda x: decreasing(arb.acos, x, UNIT, NONNEGATIVE),
    "atan": atan,
    "sinh": lambda x: _odd(arb.sinh, x),
    "cosh": lambda x: increasing(arb.cosh, abs(x), image=_AT_LEAST_ONE),
    "tanh": lambda x: _odd(arb.tanh, x, UNIT),
    "asinh": lambda x: _odd(arb.asinh, x),
    "acosh": lambda x: increasing(arb.acosh, x, _AT_LEAST_ONE, NONNEGATIVE),
    "atanh": lambda x: increasing(arb.atanh, x, UNIT),
    "erf": lambda x: _odd(arb.erf, x, UNIT),
    "erfc": lambda x: decreasing(arb.erfc, x, image=Interval(_ZERO, arb(2))),
    "min": lambda a, b: Interval(min(a.lo, b.lo), min(a.hi, b.hi)),
    "max": lambda a, b: Interval(max(a.lo, b.lo), max(a.hi, b.hi)),
    "floor": lambda x: increasing(arb.floor, x),
    "ceil": lambda x: increasing(arb.ceil, x),
}
