"""What a run of a tape finds on one box: ranges, definedness and truth values."""

from fractions import Fraction
from math import inf

import pytest
from box_arithmetics import arithmetic, evaluated, fits, in_arb, in_doubles, interval, space_of  # noqa: F401

from verify.kernel.boxes.evaluation import FALSE, TRUE, UNDECIDED, closes, scaled
from verify.kernel.terms import defined, holds, make

XY = "x in [-1, 2], y in [3, 5]"


@pytest.mark.parametrize(
    ("term", "domains", "lo", "hi"),
    [
        ("y", XY, 3, 5),
        ("22/7 + 0*x", XY, Fraction(22, 7), Fraction(22, 7)),
        ("1 + 2*x - y", XY, -6, 2),
        ("x*y", XY, -5, 10),
        ("x^2", XY, 0, 4),
        ("x^3", XY, -1, 8),
        ("x^0", XY, 1, 1),
        ("1/y", XY, Fraction(1, 5), Fraction(1, 3)),
        ("1/x", XY, -inf, inf),
        ("abs(x)", XY, 0, 2),
        ("max(x, y - 3)", XY, 0, 2),
        ("max(2*x, y - 5)", "x in [0, 2], y in [3, 6]", 0, 4),
        ("min(x, y)", XY, -1, 2),
        ("piecewise(y > 0, x, y)", XY, -1, 2),
        ("piecewise(y < 0, x, y)", XY, 3, 5),
        ("piecewise(x > 0, x, y)", XY, -1, 5),
        ("piecewise(x > 0, y, x)", XY, -1, 5),
        ("x^y", "x in [1, 2], y in [3, 5]", 1, 32),
        ("x^(3/2)", "x in [-1, 4]", 0, 8),
        ("x^(3/2)", "x in [0, 1/4]", 0, Fraction(1, 8)),
        ("x^(3/2)", "x in [-1, 0]", 0, 0),
        # A fact about one node narrows it for all that follows.
        ("x", f"{XY} if x >= 0", 0, 2),
        ("x", "x in [-1, 0] if x >= 0", 0, 0),
        ("x*y", f"{XY} if 4*x*y >= 2", Fraction(1, 2), 10),
        ("x*y", f"{XY} if x*y/2 <= 3", -5, 6),
        ("x", f"{XY} if x - x >= 0", -1, 2),
        ("x", f"{XY} if x + y >= 4", -1, 2),
        ("x", f"{XY} if x^2 >= 0", -1, 2),
        ("y", f"{XY} if y <= 0", 3, 5),
    ],
)
def test_a_range_is_exact_if_each_variable_occurs_once(term, domains, lo, hi):
    w, node = evaluated(term, domains)
    assert fits(w.range[node], lo, hi)


def test_the_box_in_hand_is_the_one_that_is_run():
    w = space_of(f"x + y > 0 for {XY}")
    w.top, w.boxes[12:16] = 3, [1.0, 2.0, 10.0, 20.0]
    assert closes(w, 0) and fits(w.range[w.tape.watched[0]], 11, 22)


def test_only_the_weights_one_and_minus_one_cost_no_rounding():
    x = interval(0.1, 0.3)
    same, opposite = scaled(interval(1, 1), x), scaled(interval(-1, -1), x)
    assert (same.lo, same.hi, opposite.lo, opposite.hi) == (0.1, 0.3, -0.3, -0.1)
    assert fits(scaled(interval(1, 2), interval(3, 4)), 3, 8)


@pytest.mark.parametrize(
    ("term", "domains", "is_defined"),
    [
        ("log(x)", "x in [1/4, 1]", 1),
        ("log(x)", "x in [0, 1]", 0),
        ("sqrt(x) + x^(1/3)", "x in [0, 1]", 1),
        ("sqrt(x)", "x in [-1/4, 1]", 0),
        ("x^(1/3)", "x in [-1/4, 1]", 0),
        ("1/x + 1/y", "x in [1/4, 1], y in [-1, -1/4]", 1),
        ("1/x", "x in [0, 1]", 0),
        ("1/x", "x in [-1, 0]", 0),
        ("exp(x) + sin(x) + cos(x) + atan(x)", XY, 1),
        ("x + log(-1)", XY, 0),
        ("x + pi", XY, 1),
        ("piecewise(y > 0, x, log(x))", XY, 1),
        ("piecewise(y > 0, y, log(x))", XY, 1),
        ("piecewise(y < 0, log(x), y)", XY, 1),
        ("piecewise(y > 0, log(x), y)", XY, 0),
        ("piecewise(sqrt(x) > -1, x, y)", XY, 0),
        ("piecewise(x > 0, y, log(x))", XY, 0),
        ("y^x", XY, 1),
        ("x^y", XY, 0),
        ("y^log(x)", XY, 0),
    ],
)
def test_a_term_is_defined_only_if_it_is_so_on_the_whole_box(term, domains, is_defined):
    w, node = evaluated(term, domains)
    assert w.is_defined[node] == is_defined


@in_arb
@pytest.mark.parametrize(
    ("term", "domains", "lo", "hi", "is_defined"),
    [
        ("floor(x/2)", XY, -1, 1, 1),
        ("floor(sqrt(x))", XY, 0, 1, 0),
        ("gamma(y)", XY, 2, 24, 1),
        ("gamma(x)", XY, -inf, inf, 0),
        ("x^y", "x in [0, 2], y in [3, 5]", 0, 32, 1),
        ("x^y", "x in [0, 2], y in [0, 0]", 1, 1, 1),
        ("integral(y, t, 0, x)", XY, -5, 10, 0),
    ],
)
def test_arb_knows_the_operations_that_a_tape_lacks(term, domains, lo, hi, is_defined):
    w, node = evaluated(term, domains)
    assert fits(w.range[node], lo, hi) and w.is_defined[node] == is_defined


@in_doubles
@pytest.mark.parametrize("term", ["floor(x)", "gamma(y)", "x^y"])
def test_doubles_know_nothing_of_them(term):
    w, node = evaluated(term, XY)
    assert fits(w.range[node], -inf, inf) and w.is_defined[node] == 0


def test_a_foreign_operation_leaves_the_other_nodes_defined():
    w = space_of(f"floor(log(x)) + floor(1/x) < y + 2*x for {XY}")
    closes(w, 0)
    assert w.is_defined[:2] == [1, 1]


def truth(text, order=0, claim=lambda formula: formula):
    w = space_of(text, order, claim)
    assert closes(w, order) == (w.truth[w.tape.claim] == TRUE)
    return w.truth[w.tape.claim]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("x >= 0", TRUE), ("x > 0", UNDECIDED), ("x > -1/4", TRUE), ("x >= 1/4", UNDECIDED),
        ("x < 0", FALSE), ("x <= 0", UNDECIDED), ("x <= -1/4", FALSE),
        ("x >= 0 and x < 2", TRUE), ("x > 0 and x < 2", UNDECIDED), ("x > 0 and x < 0", FALSE),
        ("x > 0 or x < 2", TRUE), ("x > 0 or x > 2", UNDECIDED), ("x < 0 or x > 2", FALSE),
        ("log(x) < 1", TRUE), ("integer(x)", UNDECIDED),
    ],
)  # fmt: skip
def test_truth_on_the_unit_interval(claim, expected):
    assert truth(f"{claim} for x in [0, 1]") == expected


@pytest.mark.parametrize(
    ("hypothesis", "body", "expected", "is_defined"),
    [
        ("x < 0", "log(x) > 1", TRUE, 1),
        ("x > 0", "log(x) < 1", TRUE, 0),
        ("x >= 0", "log(x) > 1", FALSE, 0),
        ("x > 0", "x > 2", UNDECIDED, 1),
        ("log(x) > 1", "x > 2", TRUE, 0),
    ],
)
def test_a_false_hypothesis_guards_what_follows(hypothesis, body, expected, is_defined):
    w = space_of(f"{hypothesis} and {body} for x in [0, 1]", claim=lambda both: make("implies", *both.args))
    closes(w, 0)
    assert (w.truth[w.tape.claim], w.is_defined[w.tape.claim]) == (expected, is_defined)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [("sqrt(x) < 2", TRUE), ("log(x) < 1", UNDECIDED), ("x < 2 or log(x) < 1", UNDECIDED), ("integer(1/x)", UNDECIDED)],
)
def test_holds_and_defined_ask_for_a_value_everywhere(claim, expected):
    text = f"{claim} for x in [0, 1]"
    assert truth(text, claim=holds) == truth(text, claim=defined) == expected
    assert truth(text, claim=lambda formula: defined(defined(formula))) == TRUE


@pytest.mark.parametrize(
    ("margin", "domains", "order", "least"),
    [
        ("(1 + x)*(2 - x) - x", "x in [-1, 1]", 1, 1),
        ("x^2 - x", "x in [0, 1]", 2, -0.25),
        ("x^2 - 2*x*y + y^2", "x, y in [0, 1]", 2, 0),
        ("x + y", "x, y in [0, 1] if 2*x + 2*y >= 1", 1, 0.5),
        ("x + 2*y", "x, y in [-1, 1] if x + y >= 1/4 and y - x >= 1/4", 1, 0.5),
    ],
)
def test_a_model_closes_a_claim_up_to_its_minimum(margin, domains, order, least):
    assert truth(f"{margin} > {least - 1e-9} for {domains}", order) == TRUE
    assert truth(f"{margin} > {least - 1e-9} for {domains}", 0) == UNDECIDED
    assert truth(f"{margin} > {least + 1e-9} for {domains}", order) == UNDECIDED


@in_arb
@pytest.mark.parametrize(
    "text", ["x^2 - x + 1/4 {} 0 for x in [-1, 1]", "2*x + 2*y {} 1 for x, y in [0, 1] if 4*x + 4*y >= 2"]
)
def test_a_bound_of_zero_closes_only_a_weak_claim(text):
    assert (truth(text.format(">="), 2), truth(text.format(">"), 2)) == (TRUE, UNDECIDED)


def test_a_claim_assumes_nothing_of_its_neighbours_on_the_tape():
    """Taking x and y to be nonnegative would close the first part."""
    assert truth("x + y > -1/4 and x + 2*y < 9 for x, y in [-1, 1]", 1) == UNDECIDED


def test_only_a_claim_keeps_the_bound_of_its_model():
    w = space_of("x^2 - x > -1/8 for x in [0, 1]", 2)
    closes(w, 2)
    assert float(w.range[w.tape.claim].lo) == pytest.approx(-0.125)
    closes(w, 0)
    assert fits(w.range[w.tape.claim], -inf, inf)
