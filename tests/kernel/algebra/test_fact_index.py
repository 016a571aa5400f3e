"""What is recorded of facts: signs, bounds, the order of the variables, and contradictions."""

from itertools import pairwise

import pytest
from written_forms import bounds, given, poly, signs, term

from verify.kernel.algebra import facts
from verify.kernel.algebra.facts import Bounds, Facts
from verify.kernel.evident import is_evident
from verify.kernel.goals import Goal
from verify.kernel.parser import parse


@pytest.mark.parametrize(
    ("text", "atom", "lower", "upper"),
    [
        ("1 < x <= 2", "x", "1!", "2"),
        ("3 - 2*x >= 0", "x", "", "3/2"),
        ("x == 2", "x", "2", "2"),
        ("x != 2", "x", "", ""),
        ("x >= 2 and x != 2", "x", "2!", ""),
        ("x^3 > 8 + x", "x", "", ""),
        ("y > 0 and x*y > 1", "x", "1/y!", ""),
        ("y < 0 and x*y > 1", "x", "", "1/y!"),
        ("y >= 0 and x*y >= y", "x", "", ""),
        ("y > 0 and x*y > 0", "x", "0!", ""),
        ("x > 0 and x < log(x) + y", "y", "x - log(x)!", ""),
        ("sin(x) > x", "sin(x)", "x!", ""),
        # A bound gives way to one that is at least as good.
        ("x > 1 and x >= 2 and x < 9 and x <= 8", "x", "2", "8"),
        ("y > 0 and x >= 1 and x >= y", "x", "y; 1", ""),
        ("y >= 1 and x >= 1 and x >= y", "x", "y", ""),
        ("y >= 1 and x > 1 and x >= y", "x", "y; 1!", ""),
        ("y <= 1 and x < 1 and x < y", "x", "", "y!"),
        ("y < 1 and x < 1 and x <= y", "x", "", "y"),
        # The range of x is not empty.
        ("y < 9 and 1 <= x <= y", "y", "1", "9!"),
        ("y < 9 and 1 < x <= y", "y", "1!", "9!"),
        ("y < 9 and x < y and x >= 1", "y", "1!", "9!"),
        ("y < 9 and x >= 1 and x == y", "y", "1", "9!"),
        ("y < 9 and x <= y and x == 1", "y", "1", "9!"),
        ("a < 9 and b <= a and c <= b and c >= 1", "a", "1", "9!"),
        ("a < 9 and b <= a and c <= b and d <= c and d >= 1", "a", "", "9!"),
        ("2*n > 3 and 3*n <= 17", "n", "2", "5"),
    ],
)
def test_bounds(text, atom, lower, upper):
    assert given(text).facts.bounds.get(term(atom), Bounds()) == (tuple(bounds(lower)), tuple(bounds(upper)))


@pytest.mark.parametrize(
    ("text", "order"),
    [("y > x", "xy"), ("x > y", "yx"), ("x < 1 and y < 1 and x > y", "xy"), ("x > 0 and y - y > -1", "xy")],
)
def test_variables_rank_as_they_appear(text, order):
    assert given(text).facts.order == {term(name): i for i, name in enumerate(order)}


def test_the_variables_of_a_quantified_fact_rank_first():
    order = given("x > 0 and (a <= f(t) <= b for t in R)").facts.order
    assert {order[term("a")], order[term("b")]} == {0, 1} and order[term("x")] == 2


def test_atoms_of_equal_rank_do_not_bound_each_other():
    known = given("g(x, 2) > g(x, 1/1000004)").facts
    assert known.rank(term("g(x, 2)")) == known.rank(term("g(x, 1/1000004)"))
    assert not known.bounds


def test_an_atom_ranks_by_its_last_variable_and_then_by_its_depth():
    known = given("y > 0 and x > 0").facts
    ascending = [*map(term, ["pi", "log(log(log(2)))", "y", "log(log(y))", "x", "g(y, x)", "f(f(x))", "z"])]
    assert all(known.rank(a) < known.rank(b) for a, b in pairwise(ascending))
    assert known.top_atom(poly("log(y) + x + pi")) is term("x")
    assert known.top_atom(poly("pi + 1")) is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("1 > 2", True),
        ("x > 0 and x <= 0 and y > 0", True),
        ("x >= 0 and x <= 0", False),
        ("0 < n < 1", True),
        ("0 < x < 1", False),
    ],
)
def test_contradictions(text, answer):
    assert given(text).facts.are_contradictory is answer


@pytest.mark.parametrize(
    ("before", "fact"),
    [
        ("x > 0", "x > -1"),
        ("x > 0", "x > 1 or x < -1"),
        ("x > 0", "(x + y)^401 > 0"),
        ("x > 0", "(t^2 > x for t in [1, 2])"),
        ("1 > 2", "x > 0"),
    ],
)
def test_a_fact_that_is_known_or_cannot_be_read_changes_nothing(before, fact):
    algebra = given(before)
    assert algebra.facts.including(term(fact), algebra) is algebra.facts


def test_a_fact_that_contradicts_the_others_is_not_recorded():
    assert given("x > 0 and x < 0").facts.signs == given("x > 0").facts.signs


def test_a_known_fact_is_kept_if_it_may_bound_a_function():
    assert given("exp(x) > -1").facts.signs == [(poly("exp(x) + 1"), signs("+"))]


def test_the_facts_before_are_left_as_they_were():
    algebra = given()
    algebra.facts.including(term("x > 0"), algebra)
    assert vars(algebra.facts) == vars(Facts())


def test_facts_about_arrays_are_read_or_passed_over():
    claims = [
        "rows(A) == 2 for A in R^(2 x 3)",
        "dot(A*u, v) == dot(u, A*v) for A in R^(2 x 2), u, v in R^2 if A == transpose(A)",
        "x > -1 for A in R^(2 x 2), x in (0, 1) if A*A + A >= I",
    ]
    assert all(is_evident(Goal.of(parse(text).formula)) for text in claims)


@pytest.mark.parametrize(
    ("text", "sign", "known", "found"),
    [
        ("2*x - 2", "+", "", []),
        ("x^2", "+", "", ["x: -+"]),
        ("x^3", "0+", "", ["x: 0+"]),
        ("-x^3", "0+", "", ["x: -0"]),
        ("x*y", "0+", "y > 0", ["x: 0+"]),
        ("x*y", "0+", "y < 0", ["x: -0"]),
        ("x*y^2", "0+", "", []),
        ("x*y^(1/2)", "0+", "", []),
        ("x/y^2", "0+", "", ["x: 0+"]),
        ("x/y", "0+", "", ["x*y: 0+"]),
        ("x*log(y)^2", "-", "", ["x: -+", "log(y): -+", "x: -"]),
        ("x*y", "+", "x > 0 and y > 0", []),
        ("0", "0", "", []),
    ],
)
def test_factors_of_known_sign_are_divided_out(text, sign, known, found):
    expected = [(poly(factor), signs(answer)) for factor, answer in (entry.split(": ") for entry in found)]
    assert facts._without_signed_factors(poly(text), signs(sign), given(known)) == expected


@pytest.mark.parametrize(
    ("text", "sign", "rounded", "rounded_sign"),
    [
        ("2*n - 3", "+", "n - 2", "0+"),
        ("2*n - 4", "+", "n - 3", "0+"),
        ("2*n - 3", "0+", "n - 2", "0+"),
        ("2*n - 4", "0+", "n - 2", "0+"),
        ("2*n - 3", "-", "1 - n", "0+"),
        ("3 - 2*n", "+", "1 - n", "0+"),
        ("4*n*m + 6*k", "+", "2*n*m + 3*k - 1", "0+"),
        ("2*n - 3", "0", "2*n - 3", "0"),
        ("2*n - 3", "-+", "2*n - 3", "-+"),
        ("n + x", "+", "n + x", "+"),
        ("1/2", "+", "1/2", "+"),
    ],
)
def test_a_fact_about_integers_is_rounded(text, sign, rounded, rounded_sign):
    assert facts._rounded_for_integers(poly(text), signs(sign)) == (poly(rounded), signs(rounded_sign))
