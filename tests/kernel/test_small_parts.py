"""Replay's reports, witnesses, and the helpers of the kernel that have branches of their own."""

import pickle

import numpy as np
import pytest
from flint import fmpq, fmpq_poly

from verify.kernel import goals, replay
from verify.kernel.boxes.engines import Balls
from verify.kernel.boxes.points import EXCLUDED, FAILS, HOLDS, UNDECIDED, PointTest, run_points
from verify.kernel.boxes.workspace import workspace
from verify.kernel.calculus import continuity_conditions, derivative
from verify.kernel.definedness import conditions
from verify.kernel.errors import InputError, Rejected
from verify.kernel.evaluation import settle
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import EVIDENT, Goal, Proof
from verify.kernel.integration import simplest_between
from verify.kernel.intervals import WHOLE, Interval
from verify.kernel.parser import parse, parse_term
from verify.kernel.replay import StepRejected, check, premises_of
from verify.kernel.rules.arithmetic import has_sign
from verify.kernel.terms import FALSE, OO, make, negation, num, relation, var
from verify.kernel.witness import confirm, failure, is_admissible, show_value

X = var("x")


def formula(text):
    return parse(text).formula


def point(**values):
    return {name: parse_term(text) for name, text in values.items()}


def test_a_rejection_names_its_step():
    proof = Proof("intro", {}, {1: Proof("intro")})
    with pytest.raises(StepRejected) as caught:
        check(formula("0 < 1 and 2 < 1"), proof)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.rule) == ((1, 1), "evident") and error.reason.startswith("this is not evident: 2 < 1")


@pytest.mark.parametrize("index", [-1, 2])
def test_a_proof_of_no_premise_is_refused(index):
    with pytest.raises(StepRejected, match=r"at the root \(intro\): there is no such premise"):
        check(formula("0 < 1"), Proof("intro", {}, {index: EVIDENT}))


@pytest.mark.parametrize("claim", [num(1), relation(X, "==", X)])
def test_only_a_closed_formula_is_checked(claim):
    with pytest.raises(Rejected, match="a closed formula is needed"):
        check(claim, EVIDENT)


def test_a_step_that_overflows_the_stack_is_rejected(monkeypatch):
    def endless(*arguments):
        return endless(*arguments)

    monkeypatch.setattr(replay, "premises_of", endless)
    with pytest.raises(StepRejected, match="too deep"):
        check(formula("0 < 1"), EVIDENT)


@pytest.mark.parametrize(
    ("rule", "choices", "reason"),
    [
        ("trust", {}, "no such rule"),
        ("have", {}, "the choices are formula"),
        ("evident", {"index": 0}, "the choices are none"),
        ("choose", {"index": True}, "wrong kind"),
        ("have", {"formula": relation(X, ">")}, "out of scope"),
        ("have", {"formula": "1 > 0"}, "wrong kind"),
        ("forget", {"variables": 1}, "wrong kind"),
        ("forget", {"variables": [1]}, "wrong kind"),
        ("let", {"name": "y", "value": relation(num(1), ">")}, "wrong kind"),
    ],
)
def test_choices_are_checked_before_a_rule_sees_them(rule, choices, reason):
    with pytest.raises(Rejected, match=reason):
        premises_of(Goal.of(formula("0 < 1")), rule, choices)


def test_the_failure_of_a_statement_is_spelled_out():
    statement = parse("x < n for n in 1..3, x in (0, 9] if x != 2")
    assert str(failure(statement, point(n="1", x="pi"))) == (
        "integer(1) and defined(pi) and 1 >= 1 and 1 <= 3 and pi > 0 and pi <= 9 and pi != 2 and pi >= 1"
    )
    assert failure(statement, point(n="1")) is None
    assert failure(parse("holds(x > 0) for x in R"), point(x="0")) is None


@pytest.mark.parametrize(
    ("n", "x", "is_inside"),
    [("1", "1", True), ("sqrt(2)^2", "1", True), ("3/2", "1", False), ("sqrt(2)", "1", False), ("1", "1/0", False),
     ("0", "1", False), ("1", "1/2", False), ("1", "2", False), ("1", "0", False)],
)  # fmt: skip
def test_a_point_is_admissible_only_if_all_conditions_hold(n, x, is_inside):
    assert is_admissible(parse("0 > 1 for n in 1..3, x in [0, 1] if 1/x < 2"), point(n=n, x=x)) is is_inside


def test_a_point_gives_each_variable_a_closed_number():
    statement = parse("0 > 1 for x in R")
    for values in ({}, {"y": num(1)}, {"x": X}, {"x": relation(num(1), ">")}, {"x": num(1), "y": num(1)}):
        assert not is_admissible(statement, values) and confirm(statement, values) is None


@pytest.mark.parametrize(
    ("claim", "text", "record"),
    [
        (
            "x > 0 and x < 1",
            "at x = 2, 2 < 1 is false",
            {"verdict": "refuted", "subterm": "x < 1", "sides": ["2", "1"]},
        ),
        ("x < 0 or x < 1", "at x = 2, the claim is false", {"verdict": "refuted", "subterm": "x < 0 or x < 1"}),
        ("1/(x - 2) > 0", "at x = 2, 1/(x - 2) has no value", {"verdict": "undefined", "subterm": "1/(x - 2)"}),
    ],
)
def test_a_witness_says_what_fails(claim, text, record):
    witness = confirm(parse(f"{claim} for x in R"), point(x="2"))
    assert (str(witness), witness.to_json()) == (text, {**record, "point": {"x": "2"}})


def test_a_witness_keeps_its_proof():
    witness = confirm(parse("x < 1 for x in R"), point(x="2"), EVIDENT)
    assert witness.proof is EVIDENT and witness.to_json() == {"verdict": "refuted", "point": {"x": "2"}}


def test_blurred_sides_are_evaluated_again():
    assert confirm(parse("(10^15 + x) - 10^15 < 1 for x in R"), point(x="pi")).sides == ("3.14159", "1")


def test_a_witness_is_given_only_so_much_work():
    statement = parse("0 > 1 for x in R if sum(sin(k*x), k, 1, 50) < 99")
    assert is_admissible(statement, point(x="1")) and confirm(statement, point(x="1"))
    assert not is_admissible(statement, point(x="1"), work=9) and not confirm(statement, point(x="1"), work=9)


def test_values_that_are_barely_known_are_shown_as_ranges():
    assert show_value(WHOLE) == "[-oo, oo]"
    assert show_value(Interval.of(fmpq(1)).hull(Interval.of(fmpq(2)))) == "[1.00000, 2.00000]"


def test_negation():
    assert str(negation(parse("integer(x) and (x < 1 or x == 2) for x in R").claim)) == (
        "floor(x) < x or x >= 1 and x != 2"
    )
    assert negation(make("and", relation(X, ">"), make("defined", X))) is None


def test_terms_are_exact_and_stay_interned():
    assert pickle.loads(pickle.dumps(X + 1)) is X + 1
    with pytest.raises(TypeError, match="not an exact number"):
        num(0.1)


def test_the_simplest_fraction_in_a_negative_range():
    assert simplest_between(fmpq(-3, 5), fmpq(-2, 5)) == fmpq(-1, 2)


def test_a_rule_is_entered_under_its_name(monkeypatch):
    monkeypatch.setattr(goals, "RULES", {})
    assert goals.rule(formula) is formula and goals.RULES["formula"] is formula


def test_a_variable_whose_name_is_taken_is_renamed():
    goal = opened(Goal((X,), (), formula("x > 1 for x in [1, 2]")))
    assert str(goal) == "x_1 > 1 given x_1 >= 1, x_1 <= 2"


def test_infinity_has_no_value():
    assert conditions(OO + 1) == conditions(make("diff", X, X, OO))[:1] == (FALSE,)


def test_ranges_of_integers_include_their_ends():
    [condition] = continuity_conditions(parse("sum(k^x, k, 0, 3) > 0 for x in R").claim.args[0], X)
    goal = opened(Goal((), (), formula("n > 0 for n in Z")))
    *_, step = premises_of(goal, "induct", {"variable": goal.variables[0], "lo": num(1), "hi": OO})
    assert condition.value == step.facts[-1].value == "[]"


@pytest.mark.parametrize(
    ("coefficients", "lo", "hi", "is_nonnegative"),
    [([-1, 3], fmpq(1, 3), 1, True), ([-1, 3], 0, 1, False), ([1, 3], 0, 1, True), ([1], 1, 1, False),
     ([1], 2, 1, False), ([1, -3], 0, fmpq(1, 3), True), ([-1, 3], 0, fmpq(1, 3), False), ([], 0, 1, False),
     ([1, -3, 0, 1], None, 0, False), ([1, -3, 0, 1], 2, None, True), ([1, -3, 0, 1], 0, 2, False),
     ([1, 0, 1], 0, 1, True)],
)  # fmt: skip
def test_the_sign_of_a_polynomial(coefficients, lo, hi, is_nonnegative):
    assert has_sign(fmpq_poly(coefficients), lo, hi, "[]", strictly=False) is is_nonnegative


@pytest.mark.parametrize("binder", [make("sum", X, X, num(0), num(1)), make("integral", X, X + 1, num(0), num(1))])
def test_the_index_of_a_binder_is_a_variable_of_the_right_sort(binder):
    with pytest.raises(Rejected, match="wrong sort"):
        premises_of(Goal((X,), (), make("defined", binder)), "cut", {"old": binder, "at": num(0)})


def test_the_proof_of_a_witness_is_read_by_the_reader():
    def read(goal, rule, choices):
        return {name: formula(text) for name, text in choices.items()}

    assert confirm(parse("x < 1 for x in R"), point(x="2"), Proof("have", {"formula": "1 > 0"}), read=read)


def test_the_failed_part_is_found_in_a_nested_conjunction():
    claim = make("and", relation(X, ">"), make("and", relation(X, ">", 1), relation(X, "<")))
    assert confirm(parse("0 > 1 for x in R")._replace(claim=claim), point(x="2")).subterm is relation(X, "<")


def test_no_derivative_is_taken_in_an_integer():
    n = var("n", "int")
    with pytest.raises(Rejected, match="real variable"):
        derivative(n * n, n)


def test_a_range_that_is_not_one_has_no_value():
    for binder in (make("sum", X, var("k", "int"), OO, num(1)), make("integral", X, X, OO, num(1))):
        assert settle(lambda evaluator, term=binder: evaluator.value(term), {X: num(1)}) is None
        assert not is_evident(Goal((X,), (), relation(binder, "==")))


@pytest.mark.parametrize(
    ("claim", "outcomes", "margins"),
    [("x > 2", [EXCLUDED, FAILS, HOLDS], [-2, -1, 1]), ("x == 1 and x < 9", [EXCLUDED, UNDECIDED, FAILS], [-1, 0, -2]),
     ("x != 3", [EXCLUDED, HOLDS, UNDECIDED], [3, 2, 0])],
)  # fmt: skip
def test_points_are_tested_alike_in_doubles_and_in_arb(claim, outcomes, margins):
    test, ends = PointTest.of(parse(f"{claim} for x in R if x > 1/2")), [0.0, 0.0, 1.0, 1.0, 3.0, 3.0]
    in_doubles = test.run(np.reshape(ends, (3, 2)))
    tape, found, ranges = pickle.loads(pickle.dumps(test._w.tape)), [None] * 3, [None] * 3
    run_points(workspace(tape, (), 0, Balls()), tape.watched, len(tape.watched) - 1, 3, ends, found, ranges)
    for index, (outcome, margin) in enumerate(zip(outcomes, margins, strict=True)):
        assert outcome == UNDECIDED or in_doubles[0][index] == found[index] == outcome
        assert outcome == EXCLUDED or [*in_doubles[1][index], float(ranges[index].lo)] == pytest.approx([margin] * 3)


def test_an_error_gives_its_line_and_column():
    with pytest.raises(InputError, match="line 3, column 5"):
        parse("x > 0\nfor x\nin R) ")


def test_a_fact_is_defined():
    fact = relation(1 / make("sin", X), ">")
    assert is_evident(Goal((X,), (fact,), make("holds", fact)))
