"""exp, log, sqrt, sin, cos and atan in doubles, at the points where their methods change."""

import math
from fractions import Fraction
from math import inf, nextafter, pi

import pytest
from flint import arb, ctx

from verify.kernel.boxes import float_functions as functions
from verify.kernel.boxes.floats import LARGEST, UNDERFLOW, UNIT, Span


def beside(*points):
    return [y for x in points for y in (nextafter(x, -inf), x, nextafter(x, inf))]


TURNS = beside(*(k * pi / 4 for k in range(-9, 10) if k)) + [k / 10 for k in range(-30, 31)]
# The points, and the width that is allowed at x, as a share of the value and as an amount.
POINTS = {
    "exp": (
        [-708.0, 709.0, 0.0, *beside(*((k + 0.5) * math.log(2) for k in (-1000, -2, -1, 0, 1, 1000))), *TURNS],
        lambda x, value: 6e-15 * (1 + abs(x)) * value,
    ),
    "log": (
        [UNDERFLOW, LARGEST, *beside(1.0, 2.0, 1.4142, 0.7071, 1.4142 * 2**70), *(k / 10 for k in range(1, 31))],
        lambda x, value: 2e-14 * abs(value) + 2e-15,
    ),
    "sqrt": ([0.0, 5e-324, 2.0, 0.1, LARGEST], lambda x, value: 1e-15 * value),
    "atan": ([*beside(0.4142, -0.4142, 2.4142, 1.0), 1e-200, LARGEST, *TURNS], lambda x, value: 2e-14 * abs(value)),
    "sin": ([*TURNS, 1e6, 1 - 2.0**40], lambda x, value: 1e-14 * (1 + abs(x))),
    "cos": ([*TURNS, 1e6, 1 - 2.0**40], lambda x, value: 1e-14 * (1 + abs(x))),
}


@pytest.mark.parametrize("name", POINTS)
def test_a_span_at_a_point_holds_the_value_and_uses_one_kernel_within_its_reach(name, monkeypatch):
    reaches = {
        id(functions.EXP): functions.EXP_REACH,
        id(functions.SIN): functions.WAVE_REACH**2,
        id(functions.COS): functions.WAVE_REACH**2,
        id(functions.ATAN): functions.ATAN_REACH**2,
        id(functions.ATANH): functions.ATANH_REACH**2,
    }
    kernel, calls = functions.kernel, []
    monkeypatch.setattr(functions, "kernel", lambda *args: calls.append(args) or kernel(*args))
    points, width = POINTS[name]
    with ctx.workprec(1500):
        for x in points:
            calls.clear()
            span, value = getattr(functions, name)(Span(x, x)), getattr(arb(x), name)()
            assert span.lo <= value <= span.hi and span.hi - span.lo <= width(x, float(value)), x
            assert len(calls) == (name != "sqrt")
            assert all(degree == len(c) - 1 and abs(z).hi <= reaches[id(c)] for c, degree, z in calls), x


@pytest.mark.parametrize("width", [0.0, 2.0**-30])
def test_a_kernel_allows_for_its_error_and_for_a_slope_of_two(width):
    span = functions.kernel([1.0, -1.0, 0.5], 2, Span(0.25, 0.25 + width))
    allowed = Fraction(functions.KERNEL_ERROR) + 2 * Fraction(width)
    for gap in (Fraction(25, 32) - Fraction(span.lo), Fraction(span.hi) - Fraction(25, 32)):
        assert allowed <= gap <= allowed + Fraction(2) ** -51


@pytest.mark.parametrize(
    ("name", "ends", "expected"),
    [
        ("exp", (-inf, inf), (0, inf)),
        ("exp", (-708.9, -708.9), (0, 2 * UNDERFLOW)),
        ("exp", (709.5, 709.5), (LARGEST / 4, inf)),
        ("exp", (0.0, 1.0), (1, math.e)),
        ("log", (-1.0, inf), (-inf, inf)),
        ("log", (0.0, UNDERFLOW / 2), (-inf, -708)),
        ("log", (1.0, math.e), (0, 1)),
        ("sqrt", (-4.0, 9.0), (0, 3)),
        ("sqrt", (4.0, inf), (2, inf)),
        ("sqrt", (-4.0, -1.0), (0, 0)),
        ("atan", (-inf, inf), (-pi / 2, pi / 2)),
        ("atan", (0.0, 1.0), (0, pi / 4)),
        ("sin", (0.0, inf), UNIT),
        ("sin", (2.0**40, 2.0**40), UNIT),
        ("cos", (-1e11, 1e11), UNIT),
    ],
)
def test_a_span_over_a_range(name, ends, expected):
    span = getattr(functions, name)(Span(*map(float, ends)))
    assert span == pytest.approx(expected, rel=1e-13, abs=1e-14 if name == "log" else 0)


def test_the_logarithm_beyond_the_doubles():
    assert functions.log_at(inf) == (709, inf) and math.log(LARGEST) > 709


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_a_wave_takes_in_just_the_crests_and_troughs_between_its_ends(name):
    for lo in range(-8, 8):
        for hi in (lo + 0.5, lo + 2.0, lo + 4.0, lo + 5.5, lo + 7.0):
            points = [lo, hi, *(k * pi / 2 for k in range(-6, 10) if lo < k * pi / 2 < hi)]
            values = list(map(getattr(math, name), points))
            span = getattr(functions, name)(Span(float(lo), hi))
            assert -1 <= span.lo <= min(values) < span.lo + 1e-13 and span.hi - 1e-13 < max(values) <= span.hi <= 1
