"""The source of the arithmetic of doubles, run by Python and not compiled, against Arb."""

import math
import operator
import random

import pytest
from flint import arb, ctx
from test_doubles import draw_side

from verify.kernel.boxes import float_functions, floats
from verify.kernel.boxes.floats import Span

FUNCTIONS = {
    **{
        name: (getattr(float_functions, name), getattr(arb, name))
        for name in ("exp", "log", "sqrt", "sin", "cos", "atan")
    },
    **{name: (getattr(operator, name),) * 2 for name in ("neg", "abs")},
    **{f"^{n}": (lambda x, n=n: x.power(n), lambda x, n=n: x**n) for n in (0, 1, 2, 3, 6)},
}
OPERATORS = {name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv")}


def misses(span, value):
    return any(map(math.isnan, span)) or (value.is_finite() and (value < span.lo or value > span.hi))


def is_sharp(span, value):
    return span.hi - span.lo <= 1e-12 * (1 + abs(float(value)))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_holds_its_values_and_little_more(name):
    in_doubles, in_arb = FUNCTIONS[name]
    rng = random.Random(name)
    with ctx.workprec(200):
        for _ in range(150):
            ends, points = draw_side(rng)
            assert not [x for x in points if misses(in_doubles(Span(*ends)), in_arb(arb(x)))], ends
            x = rng.uniform(0 if name in ("log", "sqrt") else -9, 9)
            span, value = in_doubles(Span(x, x)), in_arb(arb(x))
            assert is_sharp(span, value) and not misses(span, value), x


@pytest.mark.parametrize("name", OPERATORS)
def test_an_operator_holds_its_values_and_little_more(name):
    apply, rng = OPERATORS[name], random.Random(name)
    with ctx.workprec(2200):
        for _ in range(200):
            (left, xs), (right, ys) = draw_side(rng), draw_side(rng)
            span = apply(Span(*left), Span(*right))
            assert not [x for x in xs for y in ys if misses(span, apply(arb(x), arb(y)))], (left, right)
            x, y = rng.uniform(-9, 9), rng.uniform(-9, 9)
            assert is_sharp(apply(Span(x, x), Span(y, y)), apply(x, y))


def test_sets_of_doubles():
    assert Span(0.0, 2.0).hull(Span(1.0, 3.0)) == (0, 3) and Span(0.0, 2.0).intersect(Span(1.0, 3.0)) == (1, 2)
    assert [Span(*ends).is_bounded() for ends in ((0, 1), (-math.inf, 1), (0, math.inf))] == [True, False, False]
    assert [floats.around(x) for x in (2.0, math.inf, math.nan)] == [(2, 2), floats.WHOLE, floats.WHOLE]
    assert floats.is_zero(-0.0) and not floats.is_zero(5e-324) and floats.exact(0.1) == 0.1


def test_allowances_for_rounding():
    assert floats.padded(0.0) > 0 and 1 + 2**-41 <= floats.padded(1.0) < 1.001 and floats.padded(math.nan) == math.inf
    assert floats.rounding(4.0, 3) == 12 * 2**-52
