"""False statements that the kernel once accepted. Those that one rule blocks are rows of rule_cases.txt."""

import pytest

from verify.kernel.calculus import continuity_conditions
from verify.kernel.errors import InputError
from verify.kernel.evident import is_evident
from verify.kernel.goals import Goal
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.terms import conjunction, defined, relation, var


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
