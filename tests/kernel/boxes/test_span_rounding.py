"""Spans of doubles against exact fractions: each end is rounded outward, by a few steps, and keeps its sign."""

import operator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import inf, nan, nextafter

import pytest

from verify.kernel.boxes import floats
from verify.kernel.boxes.floats import LARGEST, UNDERFLOW, WHOLE, Span, down, up

TINY = 5e-324
BEYOND = Fraction(2) ** 4000  # stands for an infinite end, and its reciprocal for a divisor's end at 0
ENDS = {
    "moderate": [-inf, -1.7, -0.3, 0.0, 0.1, 2.3, inf],
    "extreme": [-1e200, -1e-200, -TINY, 0.0, 1e-160, 1.0, LARGEST],
}


def spans(ends):
    return [Span(lo, hi) for lo, hi in combinations_with_replacement(ends, 2) if lo < inf and hi > -inf]


def exact_ends(span):
    return [Fraction(end) if abs(end) < inf else BEYOND if end > 0 else -BEYOND for end in span]


def is_rounded_down(end, exact, steps=3):
    if exact < -LARGEST * (1 - 2**-50):
        return end == -inf or end <= exact
    exact = min(exact, Fraction(LARGEST))
    if abs(exact) <= UNDERFLOW:
        return (0 if exact >= 0 else -2.001 * UNDERFLOW) <= end <= exact
    return end <= exact and float(exact) - end <= steps * 2**-52 * abs(float(exact)) + TINY


def is_rounded_out(span, values, steps=3):
    return is_rounded_down(span.lo, min(values), steps) and is_rounded_down(-span.hi, -max(values), steps)


@pytest.mark.parametrize("x", [1.0, nextafter(1.0, 0), 1.5, 0.1, UNDERFLOW, 1e-300, 1e300])
def test_down_and_up_move_one_or_two_steps(x):
    for y in (x, -x):
        assert nextafter(nextafter(y, -inf), -inf) <= down(y) < y < up(y) <= nextafter(nextafter(y, inf), inf)


def test_down_and_up_at_the_edges():
    assert [down(x) for x in (0.0, TINY, -LARGEST, -inf, nan)] == [0, TINY, -inf, -inf, -inf]
    assert 0.999 * LARGEST < down(inf) < LARGEST and up(nan) == inf


@pytest.mark.parametrize("ends", ENDS)
@pytest.mark.parametrize("apply", [operator.add, operator.sub, operator.mul])
def test_sums_and_products(apply, ends):
    all_spans = [(span, exact_ends(span)) for span in spans(ENDS[ends])]
    for (x, xs), (y, ys) in product(all_spans, all_spans[::2]):
        assert is_rounded_out(apply(x, y), [apply(a, b) for a in xs for b in ys]), (x, y)


@pytest.mark.parametrize("ends", ENDS)
def test_quotients(ends):
    all_spans = [(span, exact_ends(span)) for span in spans(ENDS[ends])]
    for (x, xs), (y, ys) in product(all_spans, repeat=2):
        if y.lo < 0 < y.hi:
            assert x / y == (x if x == (0, 0) else WHOLE)
        elif y != (0, 0):
            divisors = [b or (1 if y.hi > 0 else -1) / BEYOND for b in ys]
            assert is_rounded_out(x / y, [a / b for a in xs for b in divisors]), (x, y)


def test_a_result_that_was_rounded_up_to_the_least_normal_number_is_not_trusted():
    a, b = Span(UNDERFLOW, UNDERFLOW), Span(nextafter(1.0, 0), nextafter(1.0, 0))
    assert a.lo * b.lo == UNDERFLOW and (a * b).lo == 0 and (a * b).hi == 2 * UNDERFLOW


@pytest.mark.parametrize("n", [0, 1, 2, 3, 4, 5, 6])
def test_powers(n):
    for x in spans([-inf, -1e200, -1.7, -1e-100, 0.0, 0.3, 1e200, inf]):
        values = [a**n for a in exact_ends(x)] + [0**n] * (x.lo < 0 < x.hi)
        assert is_rounded_out(x.power(n), values, steps=3 * n), x


def test_a_square_is_rounded_once():
    assert Span(3.0, 5.0).power(2) == (down(9.0), up(25.0))


def test_the_exact_operations():
    assert [abs(Span(*x)) for x in ((-3.0, 2.0), (-3.0, -0.5), (0.5, 3.0))] == [(0, 3), (0.5, 3), (0.5, 3)]
    assert -Span(1.0, 2.0) == (-2, -1)
    assert floats.to_bits(1.5) == 0x3FF8 << 48 and floats.from_bits(-(1 << 62)) == -2.0
