"""What evaluation says at a point or over an interval: a value, a truth, "undefined" or "unknown"."""

import pytest
from flint import ctx, fmpq

from verify.kernel.errors import Rejected, TooLarge
from verify.kernel.evaluation import Evaluator, Undefined, Unknown, Work, _is_identity, rising_precision
from verify.kernel.goals import Goal
from verify.kernel.intervals import UNIT, Interval
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import premises_of
from verify.kernel.terms import BOOL, INT, MAX_DEPTH, PI, ZERO, make, num, var
from verify.kernel.witness import confirm

x, n = var("x"), var("n", INT)


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(64):
        yield


def term(text):
    return parse_term(text, scope_of([x, n]))


def outcome(t, evaluator=None):
    evaluator = evaluator or Evaluator({n: num(3)}, exact=True)
    try:
        return evaluator.truth(t) if t.sort == BOOL else evaluator.value(t)
    except (Undefined, Unknown) as error:
        return type(error)


def cost(t):
    work = Work(10**6)
    outcome(t, Evaluator({}, work))
    return 10**6 - work.left


def for_all(body, lo, hi, brackets="[]"):
    return make("forall", term(body), n, term(lo), term(hi), value=brackets)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x + 1", Unknown),
        ("x + 1/0", Undefined),
        ("floor(sqrt(2)^2)", 2),
        ("ceil(sqrt(2)^2)", 2),
        ("sqrt(sqrt(2)^2 - 2)", 0),
        ("sum(floor(sqrt(k)^2), k, 1, n)", 6),
        ("sum(piecewise(sqrt(2)^2 == 2, j, 0), j, 1, 2)", 3),
        ("integer(pi)", False),
        ("integer(sqrt(2)^2)", True),
        ("defined(log(2))", True),
        ("defined(log(0))", False),
        ("defined(x)", None),
        ("holds(1 < 0)", False),
    ],
)
def test_outcomes_at_a_point(text, expected):
    assert outcome(term(text)) == expected


def test_the_normal_form_is_asked_only_on_request():
    equation = term("sqrt(x)^2 == x")
    assert Evaluator({}).at(x, fmpq(2)).truth(equation) is None
    assert Evaluator({}, exact=True).at(x, fmpq(2)).truth(equation) is True


def test_terms_too_deep_to_relate_are_not_known_to_be_equal():
    deepest = PI
    while deepest.depth < MAX_DEPTH:
        deepest = -deepest
    assert _is_identity(deepest, ZERO) is False


def test_an_answer_over_an_interval_holds_all_over_it():
    over = Evaluator({}, exact=True).at(x, UNIT)
    assert over.value(term("x*x")).rational_ends() == (0, 1)
    assert over.truth(term("integer(x)")) is None
    assert outcome(term("log(x)"), over) is Unknown
    assert outcome(term("log(x - 1)"), over) is Undefined


def test_a_term_is_closed_only_if_each_variable_has_one_value():
    assert Evaluator({n: num(3)}).at(x, fmpq(2)).closed(term("x + n")) is term("2 + 3")
    assert Evaluator({n: num(3)}).at(x, UNIT).closed(term("n")) is term("3")
    assert Evaluator({n: num(3)}).at(x, UNIT).closed(term("x + n")) is None
    assert Evaluator({n: num(3)}).closed(term("x + n")) is None


@pytest.mark.parametrize(
    ("hypothesis", "body", "expected"),
    [
        ("x < 2", "x > 2", False),
        ("x < 2", "1/0 > 0", Undefined),
        ("x > 2", "1/0 > 0", True),
        ("x > 0", "x < 2", True),
        ("x > 0", "x > 2", None),
        ("x > 0", "1/0 > 0", Unknown),
    ],
)
def test_a_hypothesis_guards_its_body(hypothesis, body, expected):
    assert outcome(make("implies", term(hypothesis), term(body)), Evaluator({}).at(x, UNIT)) is expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (("n > -2", "-2", "2"), False),
        (("n < 2", "-2", "2"), False),
        (("n^2 < 4", "-2", "2", "()"), True),
        (("1/n > 0", "0", "2", "(]"), True),
        (("1/n > 0", "-1", "2"), Undefined),
        (("1/0 > 0", "2", "1"), True),
        (("n > 0", "10^9", "10^9 + 1"), True),
        (("n > 0", "1", "10^9"), Unknown),
        (("n > 0", "1", "exp(10^30)"), Unknown),
        (("n < 0", "-exp(10^30)", "-1"), Unknown),
        (("n < 0", "n + 1", "9"), Unknown),  # the end means the outer n
    ],
)
def test_a_bounded_range_of_integers_is_tried_case_by_case(formula, expected):
    assert outcome(for_all(*formula)) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("diff(log(x), x, 1e-30)", 10**30),
        ("diff(diff(log(x), x), x, 1e-30)", -(10**60)),
        ("diff(diff(log(y), y, x), x, 1e-30)", -(10**60)),
        ("diff(diff(y, y, 1)*log(x), x, 1e-30)", 10**30),
        ("diff(integral(t, t, 0, 1)*0 + log(x), x, 1e-30)", 10**30),
        ("diff(diff(x^2*y^3, y, 2), x, 5)", 120),
        ("diff(diff(abs(x) + y, y, 1), x, 0)", 0),
        ("diff(n + sum(diff(n*y^2, y, x), n, 1, 2), x, 0)", 6),
        ("diff(diff(y, y, log(x)), x, 3/2^33)", 0),
        ("diff(1/x, x, 0)", Undefined),
        ("diff(x^(3/2), x, 0)", Unknown),
        ("diff(integral(sqrt(t), t, 0, x), x, 0)", Unknown),
        ("diff(diff(y, y, sqrt(x - 1)), x, 1)", Unknown),
        ("diff(diff(y, y, sqrt(1 - x)), x, 1)", Unknown),
    ],
)
def test_derivatives(text, expected):
    assert outcome(term(text)) == expected


@pytest.mark.parametrize("inner", ["diff(y, y, sqrt(-x^2))", "diff(sqrt(-x^2) + y, y, 1)"])
def test_an_inner_derivative_that_is_defined_at_one_point_has_no_derivative(inner):
    with pytest.raises(Rejected):
        premises_of(Goal.of(parse(f"diff({inner}, x, 0) == 0").formula), "compute", {})
    assert confirm(parse(f"diff({inner}, x, 0) == 1"), {}) is None


@pytest.mark.parametrize(("prec", "price"), [(511, 1), (512, 2), (1024, 3)])
def test_work_ends_just_past_its_limit_and_long_numbers_cost_more(prec, price):
    work = Work(5 * price)
    with ctx.workprec(prec):
        work.spend(5)
    with pytest.raises(TooLarge):
        work.spend(1)


def test_work_can_be_interrupted_once_in_1024_operations():
    left = []
    work = Work(4000, lambda: left.append(work.left))
    for _ in range(4000):
        work.spend(1)
    assert left == [3071, 2047, 1023]


@pytest.mark.parametrize(
    ("text", "operations"),
    [
        ("exp(pi) + exp(pi)", 3),
        ("diff(x, x, 1) + diff(x*x, x, 1)", 3 + 2),  # inside a binder too
        ("legendre(100, 1/3)", 1 + 10 + 50),
        ("legendre(10000000, 1/3)", 1 + 10),
        ("binomial(1/2, 160)", 1 + (10 + 80) // 8),
        ("binomial(pi, 160)", 2 + 10 + 80),
        ("binomial(pi, 1000)", 2 + 200),
    ],
)
def test_the_work_that_a_term_takes(text, operations):
    """A stored proof replays only while evaluation takes no more."""
    assert cost(term(text)) == operations


def test_each_case_of_a_range_is_one_operation():
    assert cost(for_all("n > 0", "1", "7")) == 7
    assert outcome(for_all("n > 0", "1/2", "15/2"), Evaluator({}, Work(7))) is True
    assert outcome(for_all("n > 0", "1/2", "15/2"), Evaluator({}, Work(6))) is Unknown


@pytest.mark.parametrize(("value", "extra"), [(PI, 0), (PI + num(2**999), 4000), (num(fmpq(1, 2**9999)), 30_000)])
def test_the_last_precision_grows_with_the_numbers_of_the_point(value, extra):
    assert [prec for prec, _ in rising_precision({x: value})] == [64, 256, 1024, 4096 + extra]


def test_a_branch_in_doubt_gives_both_values():
    over = Evaluator({}).at(x, Interval.between(0, 1))
    assert over.value(term("piecewise(x > 0, 2, 5)")).rational_ends() == (2, 5)
    assert outcome(term("piecewise(x > 0, 2, 1/0)"), over) is Unknown
