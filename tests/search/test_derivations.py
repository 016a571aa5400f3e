"""Deriving a statement from cited ones, and the rule that puts variables for its terms."""

import pytest

from verify import cases, each
from verify.budget import Budget
from verify.decide import decide
from verify.kernel.errors import InputError, Rejected
from verify.kernel.goals import Goal, Proof
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import check, check_goal
from verify.kernel.terms import INT, var
from verify.search.derivations import Derivation
from verify.search.elimination import by_elimination
from verify.search.engine import Search
from verify.search.hints import Instance, at

UNKNOWN = " where f(x) = unknown, g(x) = unknown, big(x) = gamma(1 + g(x)^2)*cos(g(2*x))"
X, Y, N = var("x"), var("y"), var("n", INT)


def term(text):
    return parse_term(text, scope_of((X, Y, N)))


def goal(claim, *facts):
    return Goal((X, Y, N), tuple(map(term, facts)), term(claim))


def generalising(facts, *terms):
    return Proof("generalise", {"facts": facts, "terms": list(map(term, terms))})


def test_a_claim_follows_with_a_variable_for_its_term():
    check_goal(goal("zeta(x) + 1 > 0", "y > 0", "zeta(x) >= 0"), generalising([1], "zeta(x)"))


@pytest.mark.parametrize(
    ("false", "proof"),
    [
        (goal("x > 0", "y > 0"), generalising([1])),
        (goal("x > 0", "y > 0"), generalising([-2])),
        (goal("x >= y"), generalising([], "x", "y")),
        (goal("defined(log(x))"), generalising([], "log(x)")),
        (goal("holds(1/x == 1/x)"), generalising([], "1/x")),
        (goal("x > 0", "(x > 0 if holds(log(x) == log(x)))"), generalising([0], "log(x)")),
        (goal("integer(n/2)"), generalising([], "n/2")),
        (goal("sum(n^2, n, 1, 2) == 2*n^2"), generalising([], "n^2")),
    ],
)
def test_generalising_proves_nothing_false(false, proof):
    with pytest.raises(Rejected):
        check_goal(false, proof)


def test_facts_are_chained_with_weights_of_evident_sign():
    chained = goal("exp(n)*x < 3*exp(n)", "abs(x - y) <= 1", "y < 2")
    check_goal(chained, by_elimination(chained))
    assert by_elimination(goal("n*x < 3*n", "abs(x - y) <= 1", "y < 2")) is None


def derived(claim, *cited, by=()):
    """The positions of the citations that the proof rests on, or None."""
    formula = parse(claim + UNKNOWN).formula
    using = [
        at(parse(text + UNKNOWN).formula, **values) if values else Instance(parse(text + UNKNOWN).formula)
        for text, values in cited
    ]
    proof = Derivation(Search(Budget(60)), Goal.of(formula), using, by, {}).run(2)
    if proof is None:
        return None
    rests_on = check(formula, proof)
    return [position for position, one in enumerate(using) if one.formula in rests_on]


def test_only_the_citations_that_are_needed_stay():
    cited = [
        ("g(x) >= 5 for x in R", {}),
        ("big(x) >= 1 for x in R", {}),
        ("f(x) >= x*big(x) for x in (0, oo) if big(x) > 0", {}),
    ]
    assert derived("f(x) >= x for x in [1, oo)", *cited) == [1, 2]
    assert derived("f(x) >= 2*x for x in [1, oo)", *cited) is None


def test_a_citation_makes_the_claim_defined():
    assert derived("log(f(2*x)) >= 0 for x in R", ("f(y) >= 1 for y in R", {"y": "2*x"})) == [0]
    assert derived("log(f(2*x))^2 >= 0 for x in R", ("f(y) >= 0 for y in R", {"y": "2*x"})) is None


def test_an_instance_is_taken_only_where_its_conditions_hold():
    cited = [("f(x) >= 1 for x in [0, oo)", {}), ("f(x) >= 2 for x in (-oo, 0)", {})]
    assert derived("f(x) >= 1 for x in R", *cited, by=[cases("x >= 0")]) == [0, 1]
    assert derived("f(x) >= 1 for x in R", cited[0], by=[cases("x >= 0")]) is None


def test_a_citation_is_used_under_a_sum_with_a_quantified_hypothesis():
    claim = "sum(f(k)*g(k), k, 1, n) <= 2*sum(f(k), k, 1, n) for n in 1..oo if (g(k) <= 2 for k in 1..n)"
    assert derived(claim, ("f(k) >= 0 for k in 1..oo", {})) == [0]
    assert derived(claim, ("f(k) >= 0 for k in 2..oo", {})) is None


def test_each_takes_the_values_one_by_one():
    statement = parse("gamma(n + k/2) <= 12 for n in 1..4, k in 0..1")
    assert decide(statement, Budget(30), by=each("n", "k")).proof is not None
    with pytest.raises(InputError, match="between two numbers"):
        decide(parse("n >= 1 for n in 1..oo"), Budget(30), by=each("n"))
