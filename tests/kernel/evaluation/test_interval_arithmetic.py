"""Intervals, on every pattern of signs and infinite ends, against the arithmetic of their members."""

import operator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import inf

import pytest
from flint import arb, ctx, fmpq

from verify.kernel.intervals import MAX_EXPONENT, WHOLE, Interval
from verify.kernel.values import COMPARISONS

ENDS = (-inf, -4, -1, 0, 2, 8, inf)
PAIRS = [(lo, hi) for lo, hi in combinations_with_replacement(ENDS, 2) if lo != inf and hi != -inf]
FAR = Fraction(2**40)
LONG = 2**100 + 1  # more bits than the working precision has


def interval(lo, hi):
    return Interval(arb(lo), arb(hi))


def ends(x):
    return float(x.lo), float(x.hi)


def members(lo, hi, far=FAR):
    """The finite ends, and numbers near 0 and far out."""
    return [Fraction(x) for x in (*ENDS[1:-1], -far, -1 / far, 1 / far, far) if lo <= x <= hi]


def closure(values):
    """The ends that the values tend to as `far` grows."""
    return tuple(x * inf if abs(x) > 2**20 else round(float(x), 6) for x in (min(values), max(values)))


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_gives_the_least_interval(op):
    for a, b in product(PAIRS, repeat=2):
        if values := [op(x, y) for x in members(*a) for y in members(*b) if y or op is not operator.truediv]:
            assert ends(op(interval(*a), interval(*b))) == closure(values), (a, b)


@pytest.mark.parametrize("n", range(4))
def test_a_whole_power_gives_the_least_interval(n):
    for a in PAIRS:
        assert ends(interval(*a).power(n)) == closure([x**n for x in members(*a)]), a


def test_a_power_that_arb_gives_up_on_keeps_its_sign():
    with ctx.workprec(64):
        for lo in (0, fmpq(1, 3)):
            tiny = Interval.between(lo, fmpq(1, 2)).power(10**400)
            assert tiny.lo == 0 < tiny.hi


@pytest.mark.parametrize("op", COMPARISONS)
def test_a_relation_is_certain_exactly_if_all_members_meet_it(op):
    for a, b in product(PAIRS, repeat=2):
        is_certain = all(COMPARISONS[op](x, y) for x in members(*a) for y in members(*b))
        assert interval(*a).certainly(op, interval(*b)) is is_certain, (a, b)


@pytest.mark.parametrize(
    ("sign", "op"),
    {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<=", "nonzero": "!=", "zero": "=="}.items(),
)
def test_a_sign_is_certain_exactly_if_all_members_have_it(sign, op):
    for a in PAIRS:
        assert getattr(interval(*a), f"certainly_{sign}")() is all(COMPARISONS[op](x, 0) for x in members(*a)), a


def test_an_interval_contains_those_whose_members_it_has():
    for a, b in product(PAIRS, repeat=2):
        assert interval(*a).contains(interval(*b)) is set(members(*b)).issubset(members(*a)), (a, b)


def test_a_long_end_is_not_rounded_where_no_arithmetic_is_done():
    with ctx.workprec(64):
        point, around_zero = Interval.of(LONG), Interval.between(-LONG, 1)
        assert point.as_integer() == LONG
        assert point.ball() == LONG
        assert (-point).as_integer() == -LONG
        assert abs(around_zero).hi == LONG


def test_only_an_integer_of_moderate_size_is_written_out():
    assert Interval.of(2 ** (MAX_EXPONENT - 1)).as_integer() == 2 ** (MAX_EXPONENT - 1)
    assert Interval.of(2**MAX_EXPONENT).as_integer() is None
    assert WHOLE.as_integer() is interval(0.5, 0.5).as_integer() is interval(0.5, 1.5).as_integer() is None


@pytest.mark.parametrize(
    ("x", "lo", "hi"),
    [
        (fmpq(0), 0, 0),
        (fmpq(15), 15, 15),
        (fmpq(17), 16, None),
        (fmpq(32), 16, None),
        (fmpq(1, 32), fmpq(1, 32), fmpq(1, 32)),
        (fmpq(1, 64), 0, fmpq(1, 16)),
        (fmpq(3, 256), 0, fmpq(1, 16)),
    ],
)
def test_an_end_of_extreme_size_is_moved_outward_to_become_a_fraction(x, lo, hi):
    assert Interval.of(x).rational_ends(4) == (lo, hi)
    assert Interval.of(-x).rational_ends(4) == (None if hi is None else -hi, -lo)
