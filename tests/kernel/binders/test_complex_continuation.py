"""A continuation agrees with the complex function, and stops exactly at each cut, kink, jump and pole."""

import mpmath
import pytest
from binder_tools import K, X, evaluator, spent, term
from flint import acb, arb, fmpq

from verify.kernel.continuation import Continuation
from verify.kernel.evaluation import Unknown
from verify.kernel.terms import call, make, num

Z = 0.5 + 0.25j


def at(text, z, p=None):
    return Continuation(evaluator(p), term(text), X)(acb(z))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x + 2*x - pi/x", Z - mpmath.pi / Z),
        ("(-x)^3 + (-x)^(-2)", -(Z**3) + Z**-2),
        ("x^(3/2) + x^pi + x^x + 2^x", Z**1.5 + Z**mpmath.pi + Z**Z + 2**Z),
        ("asin(x) + 2*acos(x)", mpmath.asin(Z) + 2 * mpmath.acos(Z)),
        ("atanh(x) + atan(x)*asinh(x)", mpmath.atanh(Z) + mpmath.atan(Z) * mpmath.asinh(Z)),
        ("acosh(x + 1)*lambertw(x)", mpmath.acosh(Z + 1) * mpmath.lambertw(Z)),
        ("factorial(x)*zeta(x) + loggamma(x)", mpmath.factorial(Z) * mpmath.zeta(Z) + mpmath.loggamma(Z)),
        ("uppergamma(1/2, x) + binomial(x, 1/4)", mpmath.gammainc(0.5, Z) + mpmath.binomial(Z, 0.25)),
        ("besseli(1/2, x) + besselj(x, 2)", mpmath.besseli(0.5, Z) + mpmath.besselj(Z, 2)),
        ("gegenbauer(0, 2, x) + hermite(0, x)", 2),
        ("gegenbauer(5, 3/2, x)", mpmath.gegenbauer(5, 1.5, Z)),
        ("gegenbauer(2, x, 3)", 18 * Z * (Z + 1) - Z),
        ("legendre(3, x) + hermite(2, x)", (5 * Z**3 - 3 * Z) / 2 + 4 * Z**2 - 2),
        ("chebyshevt(2, x)*chebyshevu(2, x)", (2 * Z**2 - 1) * (4 * Z**2 - 1)),
        ("abs(x) + 3*abs(x - 1)", Z + 3 * (1 - Z)),
        ("min(x, 1) + 3*max(x, 1)", Z + 3),
        ("floor(x + 2) + 5*ceil(x + 2)", 17),
        ("sum(x^k, k, 2, 4)", Z**2 + Z**3 + Z**4),
        ("prod(x + k, k, 1, 2)", (Z + 1) * (Z + 2)),
        ("sum(x, k, 1, 0) + 3*prod(x, k, 1, 0)", 3),
        ("piecewise(x < 1, x, log(-1))", Z),
        ("piecewise(x >= 1, log(-1), x)", Z),
        ("piecewise(x == 0, 7, x > 0, x, 9)", Z),
        ("piecewise(x > 0 and x > 1, 7, x)", Z),
        ("piecewise(x > 0 and x < 1, x, 7)", Z),
        ("piecewise(x > 0 or x > 1, x, 7)", Z),
        ("piecewise(x < 0 or x > 1, 7, x)", Z),
        ("piecewise(1 <= 1, x, 7) + piecewise(1 < 1, 7, x)", 2 * Z),
    ],
)
def test_it_is_the_complex_function(text, expected):
    found = at(text, Z)
    assert complex(found) == pytest.approx(complex(expected), rel=1e-9) and found.rad() < 1e-9


@pytest.mark.parametrize(
    ("text", "edge", "inward"),
    [
        *((text, 0, 1) for text in ("log(x)", "sqrt(x)", "x^(1/2)", "x^x", "loggamma(x)", "uppergamma(1, x)")),
        *((text, 0, 1) for text in ("besseli(1/2, x)", "besselj(1/2, x)", "binomial(x - 1, 1/2)", "acosh(x + 1)")),
        *((f"{f}(x)", edge, -edge) for f in ("asin", "acos", "atanh") for edge in (-1, 1)),
        *((f"{f}(x)", 2j * up, side) for f in ("atan", "asinh") for up in (-1, 1) for side in (-1, 1)),
        *(("asinh(x)", 1j * up, -1j * up) for up in (-1, 1)),
        *((text, 2, side) for text in ("abs(x - 2)", "min(x, 2)", "max(2, x)", "floor(x)") for side in (-1, 1)),
        *((text, 0, 1) for text in ("piecewise(x >= 0, 1, 2)", "1/x", "x^(-1)", "gamma(x)", "zeta(x + 1)")),
        ("zeta(x)", 10**6, -1),
    ],
)
def test_it_reaches_up_to_an_edge_but_not_onto_it(text, edge, inward):
    assert at(text, edge + inward / 1024).is_finite()
    with pytest.raises(Unknown):
        at(text, edge)


@pytest.mark.parametrize("text", ["1/x", "gamma(x)", "digamma(x)", "factorial(x - 1)", "zeta(x + 1)", "tan(x + pi/2)"])
def test_no_ball_around_a_pole_has_a_value(text, random):
    for _ in range(40):
        radii = [2.0 ** random.randint(-8, 6) for _ in range(2)]
        with pytest.raises(Unknown):
            at(text, acb(*(arb(random.uniform(-1, 1) * radius, radius) for radius in radii)))


@pytest.mark.parametrize(
    "text",
    [
        "x + log(-1)",
        "x + 1/p",
        "(-x)^(1/2)",
        "(-x)^pi",
        "legendre(x, 1/2)",
        "(-1)^x",
        "sum(k, k, 1, x)",
        "sum(k, k, x, 3)",
        "sum(x/k^2, k, 1, oo)",
        "integral(x*t, t, 0, 1)",
        "polygamma(1, x)",
        "piecewise(p > 0, x, 1)",
    ],
)
def test_it_gives_up(text):
    """Outside the binder its variable may have a value of its own, which must not be used."""
    with pytest.raises(Unknown):
        Continuation(evaluator(p=(-1, 1)).at(X, fmpq(2)), term(text), X)(acb(1))


def test_an_inner_sum_may_use_the_variable_as_its_index():
    assert Continuation(evaluator(), term("k*sum(k, k, 1, 3)"), K)(acb(5)) == 30


def test_a_condition_that_is_no_comparison_is_not_continued():
    with pytest.raises(Unknown):
        Continuation(evaluator(), call("piecewise", make("integer", X), num(1), X), X)(acb(0.5))


def test_each_subterm_costs_one_operation_and_a_polynomial_its_degree():
    used = evaluator()
    Continuation(used, term("legendre(50, x)*exp(legendre(50, x))"), X)(acb(0))
    assert spent(used) == 4 + 50
