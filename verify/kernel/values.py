"""Arithmetic on values: exact rationals while they stay rational and of moderate size, intervals otherwise."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable

from flint import ctx, fmpq, fmpz

from .enclosures import RANGES
from .intervals import Interval
from .terms import NEGATED

Value = fmpq | Interval
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


def as_interval(value: Value) -> Interval:
    return value if isinstance(value, Interval) else Interval.of(value)


def compare(left: Value, op: str, right: Value) -> bool | None:
    """None if the intervals do not settle it."""
    if isinstance(left, fmpq) and isinstance(right, fmpq):
        return bool(COMPARISONS[op](left, right))
    a, b = as_interval(left), as_interval(right)
    return True if a.certainly(op, b) else False if a.certainly(NEGATED[op], b) else None


def apply(op: str, *args: Value) -> Value:
    """An operation on arguments that lie in its domain."""
    if op in _EXACT and Interval not in map(type, args):
        exact = _EXACT[op](*args)
        if exact is not None:
            return exact if exact.height_bits() <= _exact_bits() else Interval.of(exact)
    return narrowed(RANGES[op](*map(as_interval, args)))


def total(parts: Iterable[Value]) -> Value:
    result: Value = fmpq(0)
    for part in parts:
        result = apply("add", result, part)
    return result


def narrowed(interval: Interval) -> Value:
    """An interval that holds one number, such as that of exp(0), as that number."""
    if interval.is_point():
        lo, hi = interval.rational_ends()
        if lo is not None and lo == hi:
            return lo
    return interval


def _exact_bits() -> int:
    return int(4096 + 64 * ctx.prec)


def _count(value: fmpq, bits_each: int) -> int | None:
    """The value as a number of factors, if it is a natural number and their product is of moderate size."""
    return int(value.p) if value.q == 1 and 0 <= value.p * bits_each <= _exact_bits() else None


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base in (0, 1):
        return fmpq(1) if exponent == 0 else base
    if base == -1:
        return base if exponent.p % 2 else fmpq(1)
    if exponent.q != 1:
        if exponent.q > base.height_bits():
            return None
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) != base:
            return None
        base = root
    return base ** int(exponent.p) if abs(exponent.p) * base.height_bits() <= _exact_bits() else None


def _factorial(x: fmpq) -> fmpq | None:
    n = _count(x, x.height_bits())
    return None if n is None else fmpq(fmpz(1).rising(n))


def _binomial(n: fmpq, k: fmpq) -> fmpq | None:
    if n.q == 1 and 0 <= n < 2 * k:
        k = n - k
    if k.q == 1 and k < 0:
        return fmpq(0)
    count = _count(k, n.height_bits() + k.height_bits())
    if count is None:
        return None
    if n.q == 1:
        return fmpq((n.p - count + 1).rising(count), fmpz(1).rising(count))
    product = fmpq(1)
    for i in range(count):
        product *= (n - i) / (i + 1)
    return product


def _recurrence(n: fmpq, bits: int, step: Callable[[int, fmpq, fmpq], fmpq]) -> fmpq | None:
    """An orthogonal polynomial from the two before it (DLMF 18.9.1)."""
    degree = _count(n, 8 * (bits + n.height_bits()))
    if degree is None:
        return None
    before, current = fmpq(0), fmpq(1)
    for k in range(1, degree + 1):
        before, current = current, step(k, current, before)
    return current


def _gegenbauer(n: fmpq, a: fmpq, x: fmpq) -> fmpq | None:
    bits = a.height_bits() + x.height_bits()
    return _recurrence(n, bits, lambda k, p, q: (2 * (a + k - 1) * x * p - (2 * a + k - 2) * q) / k)


_EXACT: dict[str, Callable[..., fmpq | None]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: fmpq(x.floor()),
    "ceil": lambda x: fmpq(x.ceil()),
    "pow": _power,
    "sqrt": lambda x: _power(x, fmpq(1, 2)),
    "factorial": _factorial,
    "gamma": lambda x: _factorial(x - 1),
    "binomial": _binomial,
    "gegenbauer": _gegenbauer,
    "legendre": lambda n, x: _gegenbauer(n, fmpq(1, 2), x),
    "chebyshevu": lambda n, x: _gegenbauer(n, fmpq(1), x),
    "chebyshevt": lambda n, x: _recurrence(n, x.height_bits(), lambda k, p, q: min(k, 2) * x * p - q),
    "hermite": lambda n, x: _recurrence(n, x.height_bits(), lambda k, p, q: 2 * x * p - 2 * (k - 1) * q),
}
