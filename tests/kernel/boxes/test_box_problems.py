"""The box that is put around the facts of a goal, or around the domains of a statement."""

from math import inf, nextafter, pi

import pytest
from test_tape_nodes import VARIABLES, N, X, Y, Z, spelled, term

from verify.kernel.boxes.problems import box_and_formula, says_more, sides_from, statement_problem, tape_of
from verify.kernel.errors import Rejected
from verify.kernel.parser import parse
from verify.kernel.statements import Domain, Statement
from verify.kernel.terms import ONE, TRUE, ZERO, defined


@pytest.mark.parametrize(
    ("facts", "x", "side"),
    [
        ("x != 1", X, (-inf, inf)),
        ("x > 1/2", X, (0.5, inf)),
        ("1/2 >= x", X, (-inf, 0.5)),
        ("1/2 <= x; 3/2 > x", X, (0.5, 1.5)),
        ("x >= 1; x >= 0; x <= 2; x < 3", X, (1, 2)),
        ("x >= 1; x <= 1", X, (1, 1)),
        ("x == 1/10", X, (nextafter(0.1, 0), 0.1)),
        ("pi == x", X, (pi, nextafter(pi, 4))),
        ("x == 1 + (pi + 2^60) - 2^60 - 1", X, (pi, nextafter(pi, 4))),
        ("x == (2^200 + 1/3) - 2^200 + 2/3", X, (1, 1)),
        ("n > 1; n < 5", N, (2, 4)),
        ("n >= 1; n <= 5", N, (1, 5)),
        ("n > 3/2; n < 9/2", N, (2, 4)),
        ("n >= -9/2; n <= -3/2", N, (-4, -2)),
        ("n > x; n < x", N, (-inf, inf)),
        ("n > 2^52 - 1", N, (2**52, inf)),
        ("n > 2^52; n < 2^60", N, (2**52, 2**60)),
        ("n > -2^60; n < -2^52", N, (-(2**60), -(2**52))),
        ("y >= 1; y <= 2; x == 3*y", X, (3, 6)),
        ("x <= y + 1; y <= z + 1; z <= n + 1; n <= 0", X, (-inf, 3)),
        ("x <= y; y >= 0; x >= 2", Y, (2, inf)),
    ],
)
def test_the_side_that_facts_give(facts, x, side):
    assert sides_from(VARIABLES, [term(fact) for fact in facts.split(";")])[x] == side


def test_a_variable_without_a_side_ranges_over_the_line():
    assert sides_from([X], [term("y <= 0"), term("x <= y"), term("x >= y^2")]) == {X: (0, inf)}


@pytest.mark.parametrize("fact", ["x <= y", "x^2 <= 1", "1 <= x^2", "x != 0", "x < 0 or x > 1", "x <= x^2"])
def test_a_fact_that_no_box_expresses(fact):
    assert says_more(term(fact))


@pytest.mark.parametrize("fact", ["x <= 1", "pi == x", "integer(x)", "(t > x for t in [0, 1])", defined(1 / X)])
def test_a_fact_that_adds_nothing_to_a_box(fact):
    assert not says_more(term(fact))


def test_a_tape_has_only_the_facts_that_add_to_its_box():
    tape = tape_of((X, Y), tuple(map(term, ["x >= 0", "x >= y", "x >= z"])), term("y > 0"))
    assert spelled(tape, -1) == "implies(and((x + -y) >= 0), y > 0 given [(x + -y)])"


@pytest.mark.parametrize(
    ("domains", "box", "hypotheses"),
    [
        ("x in (0, 1/2], y in R", [0, 0.5, -inf, inf], []),
        ("x in [-pi, pi)", [nextafter(-pi, -4), nextafter(pi, 4)], []),
        ("x in 1..5", [1, 5], []),
        ("x in [1, 2], y in (x, 5] if y > 3", [1, 2, 1, 5], ["y > x and y <= 5", "y > 3"]),
        ("x in [1, 2], y in [0, 2*x)", [1, 2, 0, 4], ["y >= 0 and y < 2*x"]),
        ("x in [1, 2], y in [1/x, 1]", [1, 2, 0.5, 1], ["y >= 1/x and y <= 1"]),
    ],
)
def test_the_box_of_a_statement_and_the_ends_that_become_hypotheses(domains, box, hypotheses):
    statement = parse(f"x > 0 for {domains}")
    assert box_and_formula(statement) == (box, Statement((), tuple(map(term, hypotheses)), statement.claim))


@pytest.mark.parametrize(("brackets", "box"), [("[]", [0, 5]), ("(]", [1, 5]), ("[)", [0, 4]), ("()", [1, 4])])
def test_an_open_end_leaves_out_its_integer(brackets, box):
    assert box_and_formula(Statement((Domain(N, ZERO, term("5"), brackets),), (), TRUE))[0] == box


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (Statement((Domain(X, ZERO, ONE),) * 2, (), TRUE), "must differ"),
        (Statement((Domain(X, ZERO, Z),), (), TRUE), "closed statement"),
        (parse("x > 0 for x in [1, 2], v in R^2"), "must be numbers"),
        (parse("x > 0 for x in [1, log(-1)]"), "may be undefined"),
    ],
)
def test_a_statement_that_has_no_box(statement, reason):
    with pytest.raises(Rejected, match=reason):
        statement_problem(statement.formula)


def test_the_tape_of_a_statement_asks_that_it_is_defined_and_true():
    tape, box = statement_problem(parse("y > 0 for x in [0, 1], y in [2, 3] if x >= 0").formula)
    body = "implies(x >= 0, y > 0 given [x])"
    assert box == [0, 1, 2, 3] and spelled(tape, -1) == f"implies(and, and(defined({body}), {body}))"
