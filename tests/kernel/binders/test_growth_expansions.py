"""Expansions on [16, oo), against those derived by hand. A pair is an interval, and `...` is left unsaid."""

from math import atan, e, exp, inf, log, pi, sqrt

import pytest
from binder_tools import P, X, about, calls_to, ends, evaluator, spent, term
from flint import ctx, fmpq

from verify.kernel.evaluation import Unknown
from verify.kernel.growth import LINEAR, LOG, LOGLOG, Growth, monomial, quotient
from verify.kernel.intervals import Interval
from verify.kernel.terms import call, make
from verify.kernel.values import as_interval

L = log(16)
X_LOG_X = (fmpq(1), fmpq(1))


def scale(p, q):
    return fmpq(p), fmpq(q)


def x(power=0, logs=0, exponent=None):
    """x^power * log(x)^logs * exp(exponent)."""
    return {key: c for key, c in {**(exponent or {}), LOG: power, LOGLOG: logs}.items() if c}


def growth():
    return Growth(evaluator(p=(2, 3)), X, 16)


def falling(top, *coefficients):
    return [(c, x(top - i)) for i, c in enumerate(coefficients) if c]


ARITHMETIC = [
    ("0", []),
    ("x - x", []),
    ("1 - x", falling(1, -1, 1)),
    ("-(x + pi)", falling(1, -1, -pi)),
    ("(x + 1)*(x - 1)/2", falling(2, 1 / 2, 0, -1 / 2)),
    ("p*x - p*x", falling(1, (-1, 1))),
    ("x^p + x^p", [(1, x((2, 3))), (1, x((2, 3)))]),
    ("x^p + x^2", [(1, x((2, 3))), (1, x(2))]),
    ("x^2 + x^p", [(1, x(2)), (1, x((2, 3)))]),
    ("x^(5/2) + x^p*log(x)", [(1, x((2, 3), 1)), (1, x(2.5))]),
    ("log(x)^9 + x + x*log(x) + exp(x)", [(1, x(0, 0, {LINEAR: 1})), (1, x(1, 1)), (1, x(1)), (1, x(0, 9))]),
    ("x^5 + x^4 + x^3 + x^2 + x", falling(5, 1, 1, 1, 1, 1)),
    ("x^5 + x^4 + x^3 + x^2 + x - 8", falling(5, 1, 1, 1, 1, (1 / 2, 1))),
]
POWERS = [
    ("(x - 20)^0", falling(0, 1)),
    ("(x - 20)^1", falling(1, 1, -20)),
    ("(x - 20)^2", falling(2, 1, -40, 400)),
    ("(x - 20)^8", [*falling(8, 1, -160), ...]),
    ("(x - 20)^9", falling(9, (-(4**-9), 1))),
    ("(x*sin(x))^2", falling(2, (0, 1))),
    ("(x + 1)^9", falling(9, 1, 9, 36, 84, (126, 126 * (17 / 16) ** 5))),
    ("1/(x + 1)", falling(-1, 1, -1, 1, -1, ((16 / 17) ** 5, 1))),
    ("1/(-2*x - 2)", falling(-1, -1 / 2, 1 / 2, -1 / 2, 1 / 2, (-1 / 2, -((16 / 17) ** 5) / 2))),
    ("sqrt(4*x^2 + 4*x)", falling(1, 2, 1, -1 / 4, 1 / 8, ...)),
    ("sqrt(x*sin(x)^2)", falling(1 / 2, (0, 1))),
    ("sqrt(x - x)", []),
    ("(x + 1)^(3/2)", falling(3 / 2, 1, 3 / 2, 3 / 8, -1 / 16, ...)),
    ("(2*x)^p", [((4, 8), x((2, 3)))]),
    ("(x + 1)^p", [(1, x((2, 3))), ...]),
    ("(1 + 1/x)^pi", [*falling(0, 1, pi, pi * (pi - 1) / 2), ...]),
    ("1/(x*(3 + sin(x)))", falling(-1, (1 / 4, 1 / 2))),
    ("2^x", [(1, x(0, 0, {LINEAR: log(2)}))]),
    ("x^x", [(1, x(0, 0, {X_LOG_X: 1}))]),
    ("(1 + 1/x)^x", [*falling(0, e, -e / 2, 11 * e / 24), ...]),
    ("0^x", []),
    ("(-2)^floor(x)", [((-1, 1), x(0, 0, {LINEAR: log(2)}))]),
    ("2^floor(x)", [((1 / 2, 1), x(0, 0, {LINEAR: log(2)}))]),
]
LOGARITHMS_AND_EXPONENTIALS = [
    ("log(3*x^2)", [(2, x(0, 1)), (log(3), x())]),
    ("log(x + 1)", [(1, x(0, 1)), *falling(-1, 1, -1 / 2, 1 / 3, ...)]),
    ("log(log(x)^2)", [((0, 2 * log(L) / L), x(0, 1))]),
    ("log(exp(3*x^2*log(x)))", [(3, x(2, 1))]),
    ("exp(1/x)", falling(0, 1, 1, 1 / 2, 1 / 6, (1 / 24, exp(1 / 16) / 24))),
    ("exp(-15/x)", falling(0, 1, -15, 15**2 / 2, -(15**3) / 6, (15**4 / 24 * exp(-15 / 16), 15**4 / 24))),
    ("exp(17/x)", falling(0, (1, exp(17 / 16)))),
    ("exp(2*log(x) + 1)", falling(2, e)),
    ("exp(x^2 - 3*x)", [(1, x(0, 0, {scale(2, 0): 1, LINEAR: -3}))]),
    ("exp(-sqrt(x)/log(x))", [(1, x(0, 0, {scale("1/2", -1): -1}))]),
    ("exp(x^2/log(x)^4)", [(1, x(0, 0, {scale(2, -4): 1}))]),
    ("exp(log(x)^2)", [(1, x(0, 0, {scale(0, 2): 1}))]),
    # What is no scale is compared with x. x/log(x)^3 falls until e^3, and sqrt(log(x)) is slower than log(x).
    ("exp(x/log(x)^3)", [(1, x(0, 0, {LINEAR: (0, L**-3)}))]),
    ("exp(x^(1/4)/log(x))", [(1, x(0, 0, {LINEAR: (0, 1 / 8)}))]),
    ("exp(x + 2*sqrt(log(x)))", [(1, x(0, 0, {LINEAR: (1, 1 + 2 * sqrt(L) / 16)}))]),
    ("exp(-exp(x))", [(1, x(0, 0, {LINEAR: (-inf, -exp(16) / 16)}))]),
    ("exp(-x^p)", [(1, x(0, 0, {LINEAR: (-inf, -16)}))]),
    ("exp(-x^2*log(x)^p)", [(1, x(0, 0, {LINEAR: (-inf, -16)}))]),
]
KINKS = [
    ("floor(x)", falling(1, 1, (-1, 0))),
    ("ceil(x)", falling(1, 1, (0, 1))),
    ("abs(x - 15)", falling(1, 1, -15)),
    ("abs(15 - x)", falling(1, 1, -15)),
    ("abs(x - 48)", falling(1, (0, 2))),
    ("max(x, 15)", falling(1, 1)),
    ("max(x*sin(x)^2, 0)", falling(1, (0, 1))),
    ("min(x, 15)", falling(0, 15)),
    ("max(3, x)", falling(1, 1)),
    ("min(2*x, x)", falling(1, 1)),
    ("min(x, 20)", falling(0, (16, 20))),
    ("min(20, x)", falling(0, (16, 20))),
    ("max(sin(x), 1/2 + 1/x)", falling(0, (1 / 2, 1))),
    ("piecewise(x > 15, x, log(-1))", falling(1, 1)),
    ("piecewise(x < 15, log(-1), x)", falling(1, 1)),
    ("piecewise(p > 1, x, 2) + piecewise(p < 1, x, 2)", falling(1, 1, 2)),
    ("piecewise(pi == pi, x, 2)", falling(1, 1)),
    ("piecewise(x > 1 and x < 2, 1, 2)", falling(0, 2)),
    ("piecewise(x > 1 and x > 2, 1, 2)", falling(0, 1)),
    ("piecewise(x > 1 or x < 2, 1, 2)", falling(0, 1)),
    ("piecewise(x < 1 or x < 2, 1, 2)", falling(0, 2)),
]
FUNCTIONS = [
    ("sin(x)", falling(0, (-1, 1))),
    ("atan(x)", falling(0, (atan(16), pi / 2))),
    ("erfc(-x)", falling(0, 2)),
    ("sin(1/x)", [*falling(-1, 1, 0, -1 / 6), ...]),
    ("sinh(1/x)", [*falling(-1, 1, 0, 1 / 6), ...]),
    ("erfc(1 + 1/x)", [(..., x()), (-2 / e / sqrt(pi), x(-1)), ...]),
    ("gegenbauer(2, 3, 1/x)", falling(0, -3, 0, 24)),
    ("acos(1 - 8/x)", falling(0, (0, pi / 3))),  # no derivative at 1
    ("besselj(0, x - x)", falling(0, 1)),  # the formula for the derivative has none at 0
    ("sinh(x)", [(1 / 2, x(0, 0, {LINEAR: 1})), (-1 / 2, x(0, 0, {LINEAR: -1}))]),
    ("cosh(-x)", [(1 / 2, x(0, 0, {LINEAR: 1})), (1 / 2, x(0, 0, {LINEAR: -1}))]),
    ("asinh(x)", [(1, x(0, 1)), (log(2), x()), (1 / 4, x(-2)), ...]),
    ("erfc(x)", [((0, 1), x(0, 0, {scale(2, 0): -1}))]),
    ("loggamma(x)", [(1, x(1, 1)), (-1, x(1)), (-1 / 2, x(0, 1)), (log(2 * pi) / 2, x()), ((0, 1 / 12), x(-1))]),
    ("gamma(x)", [(sqrt(2 * pi), x(-1 / 2, 0, {X_LOG_X: 1, LINEAR: -1})), ...]),
    ("factorial(x)", [(..., x(1 / 2, 0, {X_LOG_X: 1, LINEAR: -1})), ...]),
    ("binomial(2*x, x)", [(..., x(-1 / 2, 0, {LINEAR: log(4)})), ...]),
    ("binomial(x, 3)", [(..., x(3)), ...]),
]
ROWS = ARITHMETIC + POWERS + LOGARITHMS_AND_EXPONENTIALS + KINKS + FUNCTIONS


@pytest.mark.parametrize(("text", "expected"), ROWS, ids=[text for text, _ in ROWS])
def test_an_expansion_is_as_derived_by_hand_and_holds_at_the_start(text, expected):
    used = growth()
    found = used.expand(term(text))
    is_partial = expected[-1:] == [...]
    assert len(found) >= len(expected) if is_partial else len(found) == len(expected)
    for (c, m), (coefficient, powers) in zip(found, expected[:-1] if is_partial else expected, strict=False):
        assert coefficient is ... or ends(c) == about(coefficient)
        assert {key: ends(a) for key, a in m.items()} == {key: about(a) for key, a in powers.items()}
    with ctx.workprec(200):
        actual = evaluator().at(X, fmpq(16)).at(P, fmpq(2)).interval(term(text))
    assert not actual.certainly("!=", sum((as_interval(c) * at_16(m) for c, m in found), Interval.of(0)))


def at_16(m):
    result = Interval.of(1)
    for (p, q), a in m.items():
        size = "log(log(16))" if (p, q) == LOGLOG else f"16^({p})*log(16)^({q})"
        result *= evaluator().at(P, a).interval(term(f"exp(p*{size})"))
    return result


@pytest.mark.parametrize(
    "text",
    [
        *("x + log(-1)", "log(-x)", "log(x - 16)", "log(x - x)", "1/(x - 16)", "1/sin(x)", "sqrt(x - 17)", "tan(x)"),
        *("0^(-x)", "0^(x - 16)", "(-2)^x", "(-x)^p", "(x - 20)^floor(x)", "gamma(-x)", "loggamma(x - 16)"),
        *("piecewise(x > 16, 1, 2)", "piecewise(p > 5/2, x, 2)", "sum(x, k, 1, 2)", "binomial(x, 2*x)"),
        *("gegenbauer(2, x, 1)", "gegenbauer(x, 1, 1)", "legendre(x, 1/2)"),
    ],
)
def test_a_term_that_is_not_seen_to_be_defined_from_the_start_on_has_no_expansion(text):
    """Outside the binder its variable may have a value of its own, which must not be used."""
    with pytest.raises(Unknown):
        Growth(evaluator(p=(2, 3)).at(X, fmpq(2)), X, 16).expand(term(text))


def test_a_condition_that_is_no_comparison_is_not_decided():
    with pytest.raises(Unknown):
        growth().expand(call("piecewise", make("integer", X), 1, 2))


def test_a_function_of_two_varying_arguments_is_enclosed_on_their_ranges():
    [(c, m)] = growth().expand(term("uppergamma(1 + 1/x^9, 2 + 1/x^9)"))
    assert ends(c) == about(exp(-2)) and m == {}


def test_a_leading_coefficient_that_may_vanish_is_not_divided_by():
    """x^(p - 2) is at least 1, but is not seen to lead."""
    assert ends(growth().range(growth().expand(term("1/(sin(x) + 3*x^(p - 2))")))) == about((0, 1 / 2))
    assert ends(growth().range(growth().expand(term("log(sin(x) + 3*x^(p - 2))")))) == about((log(2), inf))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/x", (0, 1 / 16)),
        ("2*x^2", (512, inf)),
        ("1/log(x)", (0, 1 / L)),
        ("log(x)/x", (0, L / 16)),
        ("x/log(x)", (16 / L, inf)),
        ("x^2*exp(-x)", (0, 256 * exp(-16))),
        ("log(x)*exp(-x)", (0, L * exp(-16))),
        ("x^3*exp(-sqrt(x)*log(x))", (0, 1 / 16)),
        ("3 - 1/x + 4/x^2", (3 - 1 / 16, 3 + 1 / 64)),
    ],
)
def test_the_range_of_a_monotone_term_ends_at_its_first_value(text, expected):
    assert ends(growth().range(growth().expand(term(text)))) == about(expected)


@pytest.mark.parametrize(
    ("lower", "top", "bound"),
    [
        ((0, 1), (0, 3), L**-2),
        ((0, 2), (1, 0), L**2 / 16),
        ((1, 3), (3, -1), L**4 / 256),
        ((0, 3), (1, 0), 27),  # it rises until e^3, to (3/e)^3
        ((1, 1), ("3/2", -1), 16),
    ],
)
def test_the_ratio_of_two_scales_is_largest_at_the_start_only_if_it_falls_from_there(lower, top, bound):
    assert ends(growth()._scale_ratio(scale(*lower), scale(*top))) == about((0, bound))


def test_monomials_divide_by_subtracting_exponents():
    assert quotient(monomial(fmpq(2), fmpq(1)), monomial(fmpq(2), fmpq(3))) == {LOGLOG: -2}
    assert ends(growth().range(growth().expand(term("x^2 + x")), monomial(fmpq(2)))) == about((1, 17 / 16))


def test_work_is_counted_for_each_new_subterm_and_each_product_of_terms():
    used = Growth(evaluator(), X, 16)
    used.expand(term("(x + 1)*(x + 1)"))
    assert spent(used.evaluator) == 3 * 50 + 2 * 2 * 10


def test_a_power_of_a_single_term_needs_no_taylor_series(monkeypatch):
    calls = calls_to(monkeypatch, Growth, "_taylor")
    assert growth().expand(term("sqrt(4*x)")) == [(2, monomial(fmpq(1, 2)))] and not calls
