"""Where a helper of the kernel cannot go on, it says so and claims nothing."""

import signal

import pytest
from flint import acb, arb, fmpq

from verify.kernel import clock, growth, integration, tails
from verify.kernel.algebra import algebra_of, binders
from verify.kernel.arrays import words
from verify.kernel.asymptotics import Asymptotic
from verify.kernel.boxes import engines
from verify.kernel.boxes.points import PointTest
from verify.kernel.boxes.problems import sides_from
from verify.kernel.continuation import Continuation
from verify.kernel.errors import InputError, Rejected, TooLarge
from verify.kernel.evaluation import Evaluator, Unknown, certain, settle
from verify.kernel.evident import opened
from verify.kernel.goals import Goal
from verify.kernel.intervals import WHOLE
from verify.kernel.limits import limit, series
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import premises_of
from verify.kernel.terms import OO, TRUE, num, var
from verify.kernel.values import apply

X = var("x")


def term(text):
    return parse_term(text, scope_of([X]))


def goal_of(text):
    return opened(Goal((), (), parse(text).formula))


@pytest.mark.parametrize(
    "call",
    [
        lambda e: growth._derivatives(growth.call("floor", growth._Y)),
        lambda e: integration._at_least(arb("inf")),
        lambda e: integration._bounded_range(e, term("integral(x, x, 0, 1)"), WHOLE),
        lambda e: tails._wave_tail(e, term("integral(sin(x), x, 1, oo)"), term("sin(x + 1/0)/x"), X, 10),
        lambda e: tails.tends_to_zero(e, term("besselj(x, x)*gegenbauer(2, x, 1)"), X, 1),
        lambda e: Continuation(e, term("sum(x, k, 1, 10^6)"), X)(acb(1)),
    ],
)
def test_evaluation_gives_up(call):
    with pytest.raises(Unknown):
        call(Evaluator({}))


@pytest.mark.parametrize(
    "text",
    [
        "norm(grad(norm(u), u)) > 0 for u in R^2",
        "det(inv([[1, 0], [0, norm(u) + (sqrt(2) + 1e-60) - sqrt(2)]])) > 0 for u in R^2",
    ],
)
def test_an_array_that_cannot_be_evaluated_is_unknown(text):
    statement = parse(text)
    point = {statement.variables[0]: parse_term("[0, 0]")}
    assert settle(lambda evaluator: certain(evaluator.truth(statement.claim)), point, precisions=[64]) is None


def test_the_typical_size_skips_terms_that_have_no_value():
    assert tails.typical_size(Evaluator({}), term("6/(x - 1)"), X, 0).is_finite()


def test_a_polynomial_of_huge_degree_is_not_computed_exactly():
    assert not isinstance(apply("chebyshevt", fmpq(10**9), fmpq(1, 3)), fmpq)


def test_an_unknown_function_has_no_limit():
    with pytest.raises(Rejected, match="no expansion"):
        limit(
            Goal((), (), TRUE), parse("f(x) > 0 for x in R where f(t) = unknown").claim.args[0], X, OO, from_above=False
        )


def test_a_long_expansion_is_refused(monkeypatch):
    monkeypatch.setattr(series, "MAX_WORK", 0)
    with pytest.raises(TooLarge):
        limit(Goal((), (), TRUE), term("(x + 17)*(1/x + 19/x^2)"), X, OO, from_above=False)


def test_a_long_normal_form_of_arrays_is_refused(monkeypatch):
    monkeypatch.setattr(words, "MAX_WORDS", 2)
    with pytest.raises(TooLarge):
        premises_of(goal_of("u + v + w == u for u in R^7, v in R^7, w in R^7"), "compare_words", {})


def test_an_array_has_no_normal_form_as_a_number():
    with pytest.raises(Rejected, match="not a number"):
        algebra_of(()).normal(parse_term("[1, 2]"))


def test_nothing_is_left_of_a_series_of_zeros():
    assert binders._without_common_factor(algebra_of(()), term("sum(0, k, 1, oo)"), {}) == {}


def test_a_side_is_never_narrowed_to_nothing():
    goal = goal_of("x > 0 for x in [0, 1] if x > 2")
    assert sides_from(goal.variables, goal.facts)[X] == (0, 1)


def test_points_of_arrays_are_left_to_arb():
    assert PointTest.of(parse("norm(u) >= 0 for u in R^2")) is None


def test_the_doubles_can_be_turned_off(monkeypatch):
    monkeypatch.setattr(engines, "_arb_alone", False)
    engines.use_arb_alone()
    assert not engines.has_doubles()


def test_start_up_is_taken_off_the_clock_where_there_is_no_interval_timer(monkeypatch):
    readings = iter([1.0, 3.0])
    with monkeypatch.context() as patch:
        patch.delattr(signal, "setitimer")
        patch.setattr(clock, "_correction", 0.0)
        patch.setattr(clock, "cpu_seconds", lambda: next(readings))
        with clock.start_up():
            pass
        assert clock._correction == -2


@pytest.mark.parametrize(
    ("domain", "end", "near"),
    [("[0, 9]", "0", "x > 0, x <= 1"), ("(0, 9]", "0", "x <= 1"), ("[0, pi]", "pi", "x < pi, x >= pi + -1")],
)
def test_an_end_of_the_domain_is_approached_from_inside(domain, end, near):
    claim = Asymptotic(parse(f"x > 0 for x in {domain}"), limits={X: term(end)})
    assert ", ".join(map(str, claim.explicit({}, {X: num(1)}).hypotheses)) == near


def test_only_relations_fail_in_the_end():
    claim = Asymptotic(parse("x > 0 for x in R"))
    assert not claim._is_eventually(parse("integer(1/2)").claim)


def test_sizes_that_are_never_closed_are_an_error():
    with pytest.raises(InputError):
        parse("opnorm(A) > 0 for A in R^(2 x (3")
