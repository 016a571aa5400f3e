"""The ordinary statements to which a claim with hidden constants is reduced."""

import re

import pytest

from verify.kernel import asymptotics
from verify.kernel.asymptotics import Asymptotic
from verify.kernel.errors import Rejected
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.statements import Statement
from verify.kernel.terms import INT, ONE, OO, var

C, d, k = var("C"), var("d", INT), var("k", INT)


def values(text, statement):
    """From `x: 1, y: 2`."""
    scope = scope_of([C, k, *statement.variables])
    pairs = (pair.split(": ") for pair in re.split(r", (?=\w+:)", text) if pair)
    return {scope[name]: parse_term(value, scope) for name, value in pairs}


def claim_of(text, limits=""):
    """C is the constant, and d, if there is one, the parameter."""
    statement = parse(text, scope_of([C]))
    return Asymptotic(statement, (C,), tuple({d} & set(statement.variables)), values(limits, statement))


def explicit(text, limits, constants, thresholds=""):
    claim = claim_of(text, limits)
    return claim.explicit(values(constants, claim.statement), values(thresholds, claim.statement))


@pytest.mark.parametrize(
    ("domain", "limit", "threshold", "near"),
    [
        ("R", "oo", "", "x > 9"),
        ("R", "oo", "x: 5", "x >= 5 and x > 9"),
        ("R", "-oo", "x: -5*d", "x <= -5*d and x > 9"),
        ("R", "1", "", "x != 1 and x > 9"),
        ("R", "1", "x: 1/4", "x != 1 and x >= 3/4 and x <= 5/4 and x > 9"),
        ("R", "pi", "x: 1", "x != pi and x >= pi + -1 and x <= pi + 1 and x > 9"),
        ("[1, 2)", "1", "x: 1/4", "x > 1 and x <= 5/4 and x > 9"),
        ("(1, 2]", "1", "x: 1/4", "x <= 5/4 and x > 9"),
        ("(1, 2]", "2", "x: 1/4", "x < 2 and x >= 7/4 and x > 9"),
        ("[1, 2)", "2", "x: 1/4", "x >= 7/4 and x > 9"),
    ],
)
def test_a_threshold_gives_a_punctured_neighbourhood_that_guards_the_hypotheses(domain, limit, threshold, near):
    domains = f"for d in 1..oo, x in {domain}"
    statement = explicit(f"x <= C {domains} if x > 9", f"x: {limit}", "C: 1/2", threshold)
    assert statement == parse(f"x <= 1/2 {domains} if {near}")


@pytest.mark.parametrize("value", ["0", "-1", "pi", "d - 2"])
def test_a_constant_that_is_not_a_positive_fraction_is_to_be_shown_positive(value):
    statement = explicit("d <= C for d in 1..oo if d > 1", "", f"C: {value}")
    assert statement == parse(f"d <= {value} and {value} > 0 for d in 1..oo if d > 1")


def test_a_limit_is_any_number_that_is_evidently_defined():
    end = "integral(exp(t), t, 0, 1)"
    assert explicit("x <= C for x in R", f"x: {end}", "C: 1") == parse(f"x <= 1 for x in R if x != {end}")


def test_a_positive_fraction_may_stand_in_a_hypothesis():
    assert explicit("x <= 1 for x in R if x <= C", "", "C: 1/2") == parse("x <= 1 for x in R if x <= 1/2")


@pytest.mark.parametrize(
    ("text", "limits", "constants", "thresholds", "reason"),
    [
        ("x <= C for x in R", "", "", "", "each constant needs a value"),
        ("x <= C for x in R", "", "C: 1", "x: 1", "tends nowhere"),
        ("x <= C for x in R", "", "C: oo", "", "not a number"),
        ("x <= C for x in R", "", "C: 0 < 1", "", "not a number"),
        ("x <= C for x in R", "", "C: x", "", "more than the parameters"),
        ("x <= C for x in R", "x: oo", "C: 1", "x: x + 1", "more than the parameters"),
        ("x <= 0 for x in [1, C]", "", "C: 1/2", "", "a domain may not use a constant"),
        ("x <= 0 for x in [1, 2] if x <= C", "", "C: 0", "", "a constant must be a positive fraction"),
        ("x <= C for x in R", "x: 0", "C: 1", "x: 0", "a distance is a positive fraction"),
        ("x <= C for x in R", "x: 0", "C: 1", "x: -pi", "a distance is a positive fraction"),
        ("d <= C for d in 1..oo", "d: oo", "C: d", "", "cannot tend to a limit"),
        ("x <= C for x, y in R", "x: y", "C: 1", "", "not a limit"),
        ("x <= C for x in R", "x: log(0)", "C: 1", "", "not a limit"),
        ("x <= C for x in R", "x: 0 < 1", "C: 1", "", "not a limit"),
        ("x <= C for x in R", "C: oo", "C: 1", "", "names no variable"),
        ("C <= 1 for C in R", "", "C: 1", "", "a name is used twice"),
        ("norm(v) <= C for v in R^2", "", "C: 1", "", "must be numbers"),
    ],
)
def test_each_side_condition_of_a_proof(text, limits, constants, thresholds, reason):
    with pytest.raises(Rejected, match=reason):
        explicit(text, limits, constants, thresholds)


@pytest.mark.parametrize(
    ("constants", "reason"),
    [((), "a variable with no domain"), ((C, k), "is a real variable"), ((C, C + 1), "is a real variable")],
)
def test_the_constants_are_real_variables_and_include_all_that_is_free(constants, reason):
    claim = Asymptotic(parse("1 <= C", scope_of([C])), constants)
    for reduce in (lambda: claim.explicit(dict.fromkeys(constants, ONE), {}), lambda: claim.along({}, 1)):
        with pytest.raises(Rejected, match=reason):
            reduce()


def test_the_counter_is_a_new_integer():
    assert claim_of("1 <= C").counter is k
    assert Asymptotic(parse("k > 0 for k in R"), (var("k_1"),)).counter is var("k_2", INT)


def test_a_sequence_is_to_be_shown_admissible_for_all_constants():
    claim = claim_of("1/x <= C for d in 1..oo, x in (0, d] if x != 2")
    needed = claim.along(values("d: 3, x: C/k", claim.statement), 5)
    parts = "integer(3) and defined(C/k) and 3 >= 1 and C/k > 0 and C/k <= 3 and C/k != 2 and defined(1/(C/k) <= C)"
    assert Statement.of(needed.formula) == needed == parse(f"{parts} for C in (0, oo), k in 5..oo")


@pytest.mark.parametrize(
    ("sequence", "reason"),
    [
        ("d: 1", "a value to each variable"),
        ("d: 1, x: oo", "not a number in k"),
        ("d: 1, x: d", "not a number in k"),
        ("d: k, x: k", "must keep one value"),
        ("d: ceil(C), x: k", "must keep one value"),
    ],
)
def test_each_side_condition_of_a_sequence(sequence, reason):
    claim = claim_of("x <= C for d in 1..oo, x in R")
    with pytest.raises(Rejected, match=reason):
        claim.along(values(sequence, claim.statement), 1)


def fails_along(text, limits, sequence):
    claim = claim_of(f"{text} for x in R", limits)
    return claim.fails_along(values(f"x: {sequence}", claim.statement))


@pytest.mark.parametrize(
    ("limit", "arriving", "others"),
    [
        ("oo", ["k", "log(k)/C"], ["-k", "10^9", "C - 1/k"]),
        ("-oo", ["-k"], ["k", "-10^9", "0"]),
        ("2", ["2 + 1/k", "2 - C/k"], ["2", "-2 + 1/k", "2 + 1e-9 + 1/k", "k"]),
    ],
)
def test_a_sequence_must_tend_to_the_limit_without_resting_there(limit, arriving, others):
    assert [x for x in (*arriving, *others) if fails_along("1 < 0", f"x: {limit}", x)] == arriving


@pytest.mark.parametrize(
    ("text", "fails"),
    [
        *((text, True) for text in ("x <= C", "x < C", "C >= x", "C > x", "x == C", "x != x")),
        *((text, False) for text in ("x >= C", "x <= x", "1 <= C", "C <= 1", "sin(x) <= 0")),
        ("x > 0 and x <= C", True),
        ("x < 0 or x <= C", True),
        ("x > 0 or x <= C", False),
        ("x < 0 or (x > 0 and x <= C)", True),
        ("x < 0 or (x > 0 and x >= C)", False),
        ("defined(1/x) and x <= C", True),
        ("(t <= C for t in [0, 1]) and x > 0", False),
        ("(-1)^(2*x) <= 0", True),
        ("(-1)^(2*max(x, -1/3)) <= 0", True),
        ("sum(j/x, j, 1, 500) + x <= C", True),
        ("integer(x)", False),
    ],
)
def test_a_claim_must_fail_in_the_end_whatever_the_constants(text, fails):
    assert fails_along(text, "", "k") is fails


def test_no_normal_form_is_sought_if_the_claim_can_be_read_as_it_stands(monkeypatch):
    monkeypatch.delattr(asymptotics, "algebra_of")
    assert fails_along("x <= C", "x: oo", "k")


def test_only_relations_are_read_at_infinity():
    assert not Asymptotic(parse("1 < 0"), limits={var("x"): OO})._is_eventually(parse_term("integer(1/2)"))
