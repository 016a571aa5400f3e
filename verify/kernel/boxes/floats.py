"""The primitives of the box tests, in doubles: the same names as in `balls`, and `Span` for `Interval`.

They trust IEEE 754 `+ - * / sqrt`, rounded to nearest with gradual underflow, and nothing of the C library.
One such operation errs by at most 2^-53 of its result, plus 2^-1075 if a product or a quotient underflows.
"""

from __future__ import annotations

import math
import struct
import sys
from typing import NamedTuple

from .workspace import Workspace

ZERO, ONE, INF = 0.0, 1.0, math.inf
LARGEST = sys.float_info.max
ULP = 2.0**-52  # of 1, so ULP * |x| is at least one step at a normal x
PADDING = 1.0 + 2.0**-40
UNDERFLOW = 2.0**-1022
NEGLIGIBLE = 2.0**-400  # covers underflow in a model, and keeps radii clear of slow subnormal numbers


def to_bits(x: float) -> int:
    return int(struct.unpack("q", struct.pack("d", x))[0])


def from_bits(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def down(x: float) -> float:
    """At most the exact result that was rounded to x without underflow. A sum never underflows."""
    y = min(x, LARGEST)
    return y - ULP * abs(y) if y == y else -INF


def up(x: float) -> float:
    return -down(-x)


def product_down(a: float, b: float) -> float:
    """An infinite end is never reached, so zero times it is zero. A result keeps the sign that it must have."""
    if a == 0.0 or b == 0.0:
        return 0.0
    return signed_down(a * b, (a > 0.0) == (b > 0.0))


def quotient_down(a: float, b: float) -> float:
    """For b >= 0."""
    if a == 0.0:
        return 0.0
    return signed_down(a / b if b > 0.0 else a * INF, a > 0.0)


def signed_down(x: float, is_positive: bool) -> float:
    if abs(x) <= UNDERFLOW:
        return 0.0 if is_positive else -2.0 * UNDERFLOW
    return down(x)


def power_at(x: float, n: int) -> Span:
    """For n > 0. An infinite x stands for all that is beyond the doubles."""
    base, result = Span(min(x, LARGEST), max(x, -LARGEST)), ONE_ONLY
    while n > 1:
        result = result * base if n & 1 == 1 else result
        base, n = base * base, n >> 1
    return result * base


class Span(NamedTuple):
    """A closed interval. No end is NaN, `lo` is never oo and `hi` is never -oo."""

    lo: float
    hi: float

    def __neg__(self) -> Span:
        return Span(-self.hi, -self.lo)

    def __abs__(self) -> Span:
        return Span(max(0.0, max(self.lo, -self.hi)), max(-self.lo, self.hi))

    def __add__(self, other: Span) -> Span:  # type: ignore[override]
        return Span(down(self.lo + other.lo), up(self.hi + other.hi))

    def __sub__(self, other: Span) -> Span:
        return self + -other

    def __mul__(self, other: Span) -> Span:  # type: ignore[override]
        a, b, c, d = self.lo, self.hi, other.lo, other.hi
        lo, hi = min(min(a * c, a * d), min(b * c, b * d)), max(max(a * c, a * d), max(b * c, b * d))
        if min(abs(lo), abs(hi)) > UNDERFLOW and (b - a) + (d - c) < INF:
            return Span(down(lo), up(hi))
        return careful_product(self, other)

    def __truediv__(self, other: Span) -> Span:
        if other.lo < 0.0 < other.hi:
            return self if self.lo == 0.0 and self.hi == 0.0 else WHOLE
        x, y = self if other.lo >= 0.0 else -self, abs(other)
        lo = quotient_down(x.lo, y.hi if x.lo >= 0.0 else y.lo)
        return Span(lo, -quotient_down(-x.hi, y.lo if x.hi >= 0.0 else y.hi))

    def power(self, n: int) -> Span:
        """For n >= 0."""
        if n == 0:
            return ONE_ONLY
        x = abs(self) if n & 1 == 0 else self
        return x * x if n == 2 else Span(power_at(x.lo, n).lo, power_at(x.hi, n).hi)

    def hull(self, other: Span) -> Span:
        return Span(min(self.lo, other.lo), max(self.hi, other.hi))

    def intersect(self, other: Span) -> Span:
        return Span(max(self.lo, other.lo), min(self.hi, other.hi))

    def is_bounded(self) -> bool:
        return self.lo > -INF and self.hi < INF


def careful_product(x: Span, y: Span) -> Span:
    """For ends that are zero or infinite, or whose product underflows."""
    lo, hi = INF, -INF
    for corner in range(4):
        a, b = x.lo if corner < 2 else x.hi, y.lo if corner & 1 == 0 else y.hi
        lo, hi = min(lo, product_down(a, b)), max(hi, -product_down(-a, b))
    return Span(lo, hi)


WHOLE, NONNEGATIVE, UNIT = Span(-INF, INF), Span(0.0, INF), Span(-1.0, 1.0)
ZERO_ONLY, ONE_ONLY = Span(0.0, 0.0), Span(1.0, 1.0)


def around(x: float) -> Span:
    return Span(x, x) if abs(x) < INF else WHOLE


def exact(x: float) -> float:
    return x


centre = rough = exact


def is_zero(x: float) -> bool:
    return x == 0.0


def padded(size: float) -> float:
    """A sum of up to 2^11 products of nonnegative numbers errs by less than 2^-41 of itself."""
    return size * PADDING + NEGLIGIBLE if size < INF else INF


def rounding(size: float, steps: int) -> float:
    """Twice the usual bound on an inner product (Higham, Accuracy and Stability of Numerical Algorithms, 3.1)."""
    return size * (ULP * float(steps))


def foreign(w: Workspace, node: int) -> None:
    w.range[node] = WHOLE  # type: ignore[call-overload]
    w.is_defined[node] = 0
