"""Leaves that a Taylor series of high order closes."""

import mpmath
import pytest
from box_arithmetics import space_of
from flint import arb, arb_poly, ctx

from verify.kernel.boxes.series import _exceeds, closes_by_series

ZERO = "(x + 9)*(x - 9) - x^2 + 81"  # which ranges cannot see


def closes(text, precision=64):
    with ctx.workprec(precision):
        cap, is_closed = ctx.cap, closes_by_series(space_of(text))
    assert ctx.cap == cap
    return is_closed


@pytest.mark.parametrize(
    ("term", "at"),
    [
        ("exp(x)", mpmath.exp),
        ("log(x)", mpmath.log),
        ("sqrt(x)", mpmath.sqrt),
        ("sin(x)", mpmath.sin),
        ("cos(x)", mpmath.cos),
        ("atan(x)", mpmath.atan),
        ("erf(x - 1)", lambda x: mpmath.erf(x - 1)),
        ("erfc(x - 1)", lambda x: mpmath.erfc(x - 1)),
        ("gamma(x)", mpmath.gamma),
        ("loggamma(x)", mpmath.loggamma),
        ("pi/(x - 2)", lambda x: mpmath.pi / (x - 2)),
        ("x^(2/3)", lambda x: x ** (2 / 3)),
        ("x^x", lambda x: x**x),
        ("3*x^7 + x^0/2", lambda x: 3 * x**7 + 0.5),
        ("abs(x)*abs(x - 1)", lambda x: x * (1 - x)),
        ("piecewise(x > 1, 5, x)", lambda x: x),
    ],
)
def test_a_series_finds_the_minimum_of_a_monotone_term(term, at):
    least = float(min(at(0.5), at(0.5625)))
    text = f"{term} + {ZERO} > {{}} for x in [1/2, 9/16]"
    assert closes(text.format(least - 1e-6)) and not closes(text.format(least + 1e-12))


@pytest.mark.parametrize(
    ("claim", "precision", "is_closed"),
    [
        ("x^12 > -0.01", 64, False),
        ("x^12 > -1.01", 64, True),
        ("x^12 > -0.01", 65, True),
        ("-x^12 > -0.99", 64, False),
        ("-x^12 > -1.01", 64, True),
        ("x^11 > -0.99", 64, False),
        ("x^11 > -1.01", 64, True),
        ("-x^13 > -0.99", 64, False),
    ],
)
def test_a_term_is_kept_for_each_five_bits_and_the_next_is_the_error(claim, precision, is_closed):
    assert closes(f"{ZERO} + {claim} for x in [-1, 1]", precision) == is_closed


@pytest.mark.parametrize(
    ("term", "domain"),
    [
        ("abs(x)^2", "[-1, 1]"), ("1/x", "[-1, 2]"), ("sqrt(x)", "[0, 1]"), ("floor(x)", "[0, 1]"),
        ("gamma(x)", "[-0.6, -0.4]"), ("piecewise(x > 0, 1, 2)", "[-1, 1]"), ("sin(exp(exp(x)))", "[999, 1000]"),
        ("x", "[0, oo)"), ("x", "(-oo, 0]"),
    ],
)  # fmt: skip
def test_no_series_is_taken_of_what_may_not_be_smooth(term, domain):
    assert not closes(f"0*{term} + {ZERO} > -1 for x in {domain}")


@pytest.mark.parametrize(
    ("text", "is_closed"),
    [
        ("x > -1 for x in [0, oo)", True),
        (f"{ZERO} > -1 and {ZERO} < 1 for x in [-1, 1]", True),
        (f"{ZERO} > -1 and {ZERO} > 1 for x in [-1, 1]", False),
        (f"floor(x) > 0 or {ZERO} < 1 for x in [-1, 1]", True),
        (f"floor(x) > -2 and {ZERO} < 1 for x in [-1, 1]", True),
        (f"x > 0 for x in [-1, 1] if {ZERO} < 1", False),
    ],
)
def test_each_claim_of_a_formula_gets_its_own_series(text, is_closed):
    assert closes(text) == is_closed


def test_the_box_in_hand_is_the_one_that_is_expanded():
    w = space_of(f"x + {ZERO} > 0 for x in [-1, 1]")
    w.top, w.boxes[4:6] = 2, [0.25, 1.0]
    assert closes_by_series(w)


@pytest.mark.parametrize(
    ("coefficients", "floor", "expected"),
    [
        ([1], 1, False),
        ([1], 0.75, True),
        ([1, 1], 0, False),
        ([1, -1], 0, False),
        ([1, 1], -0.01, True),
        ([1, 0, 0, -1], 0, False),
        ([1, -6, 9], -0.01, True),
        ([1, 6, 9], 0.01, False),
        ([1, -6, 9], -(2.0**-600), False),  # true, but it takes too many pieces
    ],
)
def test_a_polynomial_exceeds_a_floor_only_strictly(coefficients, floor, expected):
    with ctx.workprec(1024):
        assert _exceeds(arb_poly(coefficients), arb(floor)) is expected
