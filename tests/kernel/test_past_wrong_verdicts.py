"""False statements that the kernel once accepted. Those that one rule blocks are rows of rule_cases.txt."""

import pytest

from verify.kernel.calculus import continuity_conditions
from verify.kernel.errors import InputError
from verify.kernel.evident import is_evident
from verify.kernel.goals import Goal, Proof
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import StepRejected, check
from verify.kernel.terms import ONE, ZERO, conjunction, defined, relation, var


def is_evidently_true(text):
    return is_evident(Goal.of(parse(text).formula))


def test_an_integer_is_not_differentiated_after_its_floor_was_dropped():
    with pytest.raises(InputError, match="n is an integer"):
        parse("diff(floor(n), n) == 1 for n in 1..5")
    assert not is_evidently_true("diff(floor(n), n, n) == 1 for n in 1..5")
    assert is_evidently_true("diff(n^2, n, n) == 2*n for n in 1..5")


def test_a_bound_on_an_unknown_function_of_numbers_says_nothing_of_vectors():
    clauses = "if (f(x) >= 0 for x in R) where f(x) = unknown"
    assert not is_evidently_true(f"f(v) >= 0 for v in R^2 {clauses}")
    assert is_evidently_true(f"f(v) >= 0 for v in R {clauses}")


@pytest.mark.parametrize("text", ["piecewise(a > 0, 0^x, log(-a)^x)", "piecewise(a <= 0, log(-a)^x, 0^x)"])
def test_a_branch_that_is_not_taken_does_not_make_continuity_vacuous(text):
    a, x = var("a"), var("x")
    goal = Goal((a, x), (relation(a, ">"),), conjunction(continuity_conditions(parse_term(text, scope_of([a, x])), x)))
    assert is_evident(goal._replace(claim=defined(goal.claim)))
    assert not is_evident(goal.asking(goal.claim))
    assert is_evident(goal.assuming(relation(x, ">")))


@pytest.mark.parametrize(
    "text",
    [
        "exp(1) == e where e = unknown",
        "π == pi where pi = unknown",
        "ln(2) == log(2) where log(x) = unknown",
        "sum(g, k, 1, 2) == 3 where k = unknown, g = k",
    ],
)
def test_a_statement_that_would_be_printed_as_a_true_one_is_refused(text):
    with pytest.raises(InputError, match="rename the unknown"):
        parse(text)


def test_a_primed_variable_that_is_renamed_reads_back():
    statement = parse("g(x') == 2*x' for x' in R where g(u) = sum(u, x', 1, 2)")
    assert parse(str(statement)).formula is statement.formula


def test_an_integral_is_not_continuous_where_its_ends_meet_at_a_pole():
    """It is 0 at x = 0 and log(2) after that, so its derivative is 0 inside the range."""
    x, empty = var("x"), parse_term("integral(1/t, t, 0, 2*0)")
    vanishes = Proof("linearity", {"old": empty, "weights": [], "parts": []})
    at_zero = Proof("eliminate", {"variable": x, "value": ZERO}, {1: vanishes})
    is_defined = Proof("split", {"condition": relation(x, ">")}, {2: at_zero})
    for _ in range(3):
        is_defined = Proof("intro", {}, {0: is_defined})
    along = {"variable": x, "lo": ZERO, "hi": ONE, "brackets": "[]", "rising": True}
    is_constant = Proof("intro", {}, {0: Proof("monotone", along, {3: vanishes})})
    statement = parse("integral(1/t, t, x, 2*x) == 0 for x in [0, 1]")
    with pytest.raises(StepRejected) as raised:
        check(statement.formula, Proof("intro", {}, {0: is_defined, 1: is_constant}))
    assert raised.value.path == (1, 0, 4)


@pytest.mark.parametrize("body", ["5", "piecewise(a > 0, u, 1)", "sum(u, k, 1, 0)"])
def test_an_inner_derivative_ends_where_its_point_does(body):
    assert not is_evidently_true(f"diff(diff({body}, u, sqrt(x)), x, 0) == 0 for a in [-1, 0]")
    assert is_evidently_true(f"diff(diff({body}, u, sqrt(x)), x, 1) == 0 for a in [-1, 0]")
