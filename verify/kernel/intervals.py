"""Closed intervals of real numbers, with exact ends that may be infinite.

Each operation returns an interval that contains its result wherever that is defined, rounded outward at the
working precision (`ctx.workprec`). An Arb ball would not do: it cannot hold [0, 1] or [1, oo).
"""

from __future__ import annotations

from flint import arb, fmpq, fmpz

INF, NEG_INF = arb("inf"), arb("-inf")
_ZERO, _ONE = arb(0), arb(1)
MAX_EXPONENT = 4_000  # converting an end such as exp(10^30) to a fraction aborts the interpreter

Exact = int | fmpz | fmpq


def below(ball: arb) -> arb:
    """An exact number, or -oo, that is at most every number in the ball."""
    return ball.lower() if ball.is_finite() else NEG_INF


def above(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else INF


class Interval:
    """`lo` and `hi` have radius zero, so they compare as numbers do. `lo` is never oo and `hi` is never -oo."""

    __slots__ = ("hi", "lo")

    def __init__(self, lo: arb, hi: arb) -> None:
        self.lo, self.hi = lo, hi

    @staticmethod
    def between(lo: Exact | None, hi: Exact | None) -> Interval:
        """From exact ends. None is an infinite end."""
        return Interval(NEG_INF if lo is None else Interval.of(lo).lo, INF if hi is None else Interval.of(hi).hi)

    @staticmethod
    def of(value: Exact) -> Interval:
        if not isinstance(value, Exact):
            raise TypeError(f"{value!r} is not an exact number")
        return Interval.around(arb(value))

    @staticmethod
    def around(ball: arb) -> Interval:
        """Arb's NaN, which means "undefined" or "gave up", becomes the whole line."""
        if not ball.is_finite():
            return WHOLE
        return Interval(ball, ball) if ball.is_exact() else Interval(ball.lower(), ball.upper())

    def ball(self) -> arb:
        """A ball that contains the interval. It is not finite if an end is infinite."""
        return self.lo if self.lo == self.hi else self.lo.union(self.hi)

    def rational_ends(self, max_exponent: int = MAX_EXPONENT) -> tuple[fmpq | None, fmpq | None]:
        """The ends as fractions, moved outward if their size is outside 2^±max_exponent. None is an infinite end."""
        hi = _fraction_below(self.hi.neg(exact=True), max_exponent)
        return _fraction_below(self.lo, max_exponent), None if hi is None else -hi

    def is_empty(self) -> bool:
        """Only `intersect` makes an empty interval. Arithmetic on one gives an arbitrary result."""
        return bool(self.lo > self.hi)

    def is_point(self) -> bool:
        return bool(self.lo == self.hi)

    def is_bounded(self) -> bool:
        return bool(self.lo.is_finite() and self.hi.is_finite())

    def certainly_positive(self) -> bool:
        return bool(self.lo > _ZERO)

    def certainly_nonnegative(self) -> bool:
        return bool(self.lo >= _ZERO)

    def certainly_negative(self) -> bool:
        return bool(self.hi < _ZERO)

    def certainly_nonpositive(self) -> bool:
        return bool(self.hi <= _ZERO)

    def certainly_nonzero(self) -> bool:
        return bool(self.lo > _ZERO or self.hi < _ZERO)

    def certainly_zero(self) -> bool:
        return bool(self.lo.is_zero() and self.hi.is_zero())

    def certainly(self, op: str, other: Interval | None = None) -> bool:
        """Whether `a op b` for all a in this interval and b in the other, which is {0} by default."""
        other = ZERO_ONLY if other is None else other
        if op == "==":
            return bool(self.lo == self.hi == other.lo == other.hi)
        if op == "!=":
            return bool(self.hi < other.lo or other.hi < self.lo)
        small, large = (self.hi, other.lo) if op[0] == "<" else (other.hi, self.lo)
        return bool(small <= large if op[-1] == "=" else small < large)

    def contains(self, other: Interval) -> bool:
        return bool(self.lo <= other.lo and other.hi <= self.hi)

    def intersect(self, other: Interval) -> Interval:
        return Interval(max(self.lo, other.lo), min(self.hi, other.hi))

    def hull(self, other: Interval) -> Interval:
        return Interval(min(self.lo, other.lo), max(self.hi, other.hi))

    def integers(self) -> Interval:
        """The hull of the integers in the interval. It is empty only if there are none."""
        return Interval(max(self.lo, below(self.lo.ceil())), min(self.hi, above(self.hi.floor())))

    def as_integer(self) -> int | None:
        """The only number in the interval, if that is an integer of moderate size."""
        whole = self.lo.unique_fmpz() if self.lo == self.hi and abs(self.lo) < _LARGEST_INTEGER else None
        return None if whole is None else int(whole)

    def __neg__(self) -> Interval:
        return Interval(self.hi.neg(exact=True), self.lo.neg(exact=True))

    def __abs__(self) -> Interval:
        if self.lo >= _ZERO:
            return self
        return -self if self.hi <= _ZERO else Interval(_ZERO, max(self.lo.neg(exact=True), self.hi))

    def __add__(self, other: Interval) -> Interval:
        return Interval(below(self.lo + other.lo), above(self.hi + other.hi))

    def __sub__(self, other: Interval) -> Interval:
        return Interval(below(self.lo - other.hi), above(self.hi - other.lo))

    def __mul__(self, other: Interval) -> Interval:
        a, b, c, d = self.lo, self.hi, other.lo, other.hi
        if a >= _ZERO:
            lo, hi = _times(a if c >= _ZERO else b, c), _times(b if d >= _ZERO else a, d)
        elif b <= _ZERO:
            lo, hi = _times(a if d >= _ZERO else b, d), _times(b if c >= _ZERO else a, c)
        elif c >= _ZERO or d <= _ZERO:
            return other * self
        else:
            return Interval(min(below(a * d), below(b * c)), max(above(a * c), above(b * d)))
        return Interval(below(lo), above(hi))

    def __truediv__(self, other: Interval) -> Interval:
        a, b, c, d = self.lo, self.hi, other.lo, other.hi
        if c >= _ZERO:
            return Interval(below(_over(a, d if a >= _ZERO else c)), above(_over(b, c if b >= _ZERO else d)))
        if d <= _ZERO:
            return -(self / -other)
        return self if self.certainly_zero() else WHOLE

    def power(self, n: int) -> Interval:
        """An integer power. 0^0 is 1."""
        if n <= 0:
            return ONE_ONLY if n == 0 else ONE_ONLY / self.power(-n)
        base = abs(self) if n % 2 == 0 else self
        result = Interval(below(base.lo**n), above(base.hi**n))
        return Interval(_ZERO, result.hi) if base.lo >= _ZERO and result.lo < _ZERO else result

    def __repr__(self) -> str:
        lo = self.lo.str(17, radius=False) if self.lo.is_finite() else "-oo"
        return f"[{lo}, {self.hi.str(17, radius=False) if self.hi.is_finite() else 'oo'}]"


def _times(a: arb, b: arb) -> arb:
    """An infinite end is never reached, so zero times it is zero."""
    return _ZERO if a.is_zero() or b.is_zero() else a * b


def _over(a: arb, b: arb) -> arb:
    return _ZERO if a.is_zero() else a / b


def _fraction_below(end: arb, max_exponent: int) -> fmpq | None:
    if not end.is_finite():
        return None
    mantissa, exponent = end.man_exp()
    size = exponent + mantissa.bit_length()
    if size > max_exponent:
        return fmpq(2) ** max_exponent if mantissa > 0 else None
    if size < -max_exponent:
        return fmpq(0) if mantissa > 0 else -(fmpq(2) ** -max_exponent)
    return mantissa * fmpq(2) ** int(exponent)


_LARGEST_INTEGER = arb(2**MAX_EXPONENT)
WHOLE = Interval(NEG_INF, INF)
NONNEGATIVE = Interval(_ZERO, INF)
ZERO_ONLY, ONE_ONLY = Interval(_ZERO, _ZERO), Interval(_ONE, _ONE)
UNIT = Interval(arb(-1), _ONE)
