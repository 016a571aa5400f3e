"""The sign test, whole and method by method: see signs.txt."""

from itertools import product

import pytest
from flint import fmpq
from written_forms import bounds, given, poly, rows, signs, term

from verify.kernel.algebra import Algebra
from verify.kernel.algebra.facts import Bounds, Facts, opposite_sign
from verify.kernel.algebra.signs import sign_of_product, sign_of_sum
from verify.kernel.clock import watched_by

SAMPLES = {"-": (-2, -1), "0": (0,), "+": (1, 2)}
SETS = ["-", "0", "+", "-0", "0+", "-+", "-0+"]


def signs_among(values):
    return signs({"-" if value < 0 else "+" if value else "0" for value in values})


def test_the_arithmetic_of_signs():
    """It is exact, except that a sum forgets that a term of unknown sign is not 0."""
    for a, b in product(SETS, repeat=2):
        pairs = list(product(*([value for sign in side for value in SAMPLES[sign]] for side in (a, b))))
        sums = signs("-0+") if "-+" in (a, b) else signs_among(x + y for x, y in pairs)
        assert sign_of_sum(signs(a), signs(b)) == sums
        assert sign_of_product(signs(a), signs(b)) == signs_among(x * y for x, y in pairs)
        assert opposite_sign(signs(a)) == signs_among(-x for x, _ in pairs)


@pytest.mark.parametrize(("answer", "text", "facts"), rows("signs.txt", "sign"))
def test_the_signs_that_a_poly_takes(answer, text, facts):
    assert given(facts).sign(poly(text)) == signs(answer)


@pytest.mark.parametrize(
    ("method", "answer", "text", "facts"),
    [
        (method, *row)
        for method in ("terms", "enclosure", "facts", "factors", "bounds")
        for row in rows("signs.txt", method)
    ],
)
def test_one_method(method, answer, text, facts):
    assert getattr(given(facts).signs, f"_by_{method}")(poly(text)) == signs(answer)


@pytest.mark.parametrize(("answer", "coefficients", "facts"), rows("signs.txt", "discriminant"))
def test_a_quadratic(answer, coefficients, facts):
    assert given(facts).signs._by_discriminant([*map(poly, coefficients.split(";"))]) == signs(answer)


@pytest.mark.parametrize(("answer", "parts", "facts"), rows("signs.txt", "squaring"))
def test_a_sum_with_a_square_root(answer, parts, facts):
    assert given(facts).signs._by_squaring(*map(poly, parts.split(";"))) == signs(answer)


@pytest.mark.parametrize(("answer", "coefficients", "lo", "hi"), rows("signs.txt", "between"))
def test_a_polynomial_on_a_range(answer, coefficients, lo, hi):
    ends = (next(iter(bounds(end)), None) for end in (lo, hi))
    assert given().signs._between([*map(poly, coefficients.split(";"))], *ends) == signs(answer)


@pytest.mark.parametrize(("atom", "lower", "upper", "facts"), rows("signs.txt", "range"))
def test_the_bounds_of_an_atom(atom, lower, upper, facts):
    assert given(facts).signs.range_of(term(atom))[0] == Bounds(tuple(bounds(lower)), tuple(bounds(upper)))


@pytest.mark.parametrize(("atom", "root", "lower", "upper", "facts"), rows("signs.txt", "root"))
def test_the_bounds_of_a_root(atom, root, lower, upper, facts):
    assert given(facts).signs._bounds_of_root(term(atom), int(root)) == (bounds(lower), bounds(upper))


@pytest.mark.parametrize(("answer", "formula", "facts"), rows("signs.txt", "shows"))
def test_a_formula(answer, formula, facts):
    assert str(given(facts).signs.shows(term(formula))) == answer


@pytest.mark.parametrize(
    ("text", "ends", "facts"),
    [
        ("1/3", ("1/3", "1/3"), ""),
        ("x", (None, None), ""),
        ("x", (1, None), "x >= 1"),
        ("x", (None, 1), "x <= 1"),
        ("y", (1, 6), "y <= 9 and 1 <= x <= 3 and x <= y <= 2*x"),
        ("y", (2, 3), "2 <= y <= 3 and 1 <= x <= 4 and y <= z <= 5 and x <= z"),
        ("z", (2, 4), "2 <= y <= 3 and 1 <= x <= 4 and y <= z <= 5 and x <= z <= y + 1"),
    ],
)
def test_numeric_bounds_are_the_best_that_the_box_gives(text, ends, facts):
    assert given(facts).signs.numeric_bounds(poly(text)) == tuple(end and fmpq(end) for end in ends)


def test_the_precision_rises_only_as_far_as_it_must():
    test = Algebra(Facts()).signs
    assert test.enclose(term("pi - 3")).certainly_positive() and test.of(poly("log(2) - 1/2")) == signs("+")
    assert set(test._enclosers) == {64}
    assert test.of(poly("pi - 3.14159265358979323846264338327950288")) == signs("+")
    assert set(test._enclosers) == {64, 256}


def test_a_fact_about_a_number_says_nothing_of_a_variable():
    facts = Facts()
    facts.signs.append((poly("1"), signs("+")))
    assert Algebra(facts).sign(poly("x + 1")) == signs("-0+")


def sums_examined(text, facts):
    """The sign test looks at the clock once for each."""
    algebra, calls = Algebra(given(facts).facts), []
    with watched_by(lambda: calls.append(1)):
        algebra.sign(poly(text))
        algebra.sign(poly(text))
    return len(calls)


@pytest.mark.parametrize(
    ("text", "facts", "count"),
    [("x^2", "", 0), ("2*x^2 + 2", "", 1), ("-2*x^2 - 2", "", 1), ("2*x - 2", "x == 1", 1), ("2*x - 2", "", 2)],
)
def test_the_test_stops_once_the_sign_is_settled(text, facts, count):
    assert sums_examined(text, facts) == count
