"""Hypotheses and assumptions that say that a term is defined, which it may be where the rules give it no value."""

import pytest

from verify.kernel import gaps
from verify.kernel.errors import Rejected, TooLarge
from verify.kernel.evident import is_evident
from verify.kernel.gaps import gap_in
from verify.kernel.goals import EVIDENT, Goal
from verify.kernel.parser import parse
from verify.kernel.replay import check
from verify.kernel.terms import relation, var

SLOPE_OF_SI = "diff(integral(sin(t)/t, t, 0, x), x, 0)"  # it is 1, and its formula is sin(0)/0
P = "polygamma(1, x)"


@pytest.mark.parametrize(
    "text",
    [
        f"{SLOPE_OF_SI} == 0 if defined({SLOPE_OF_SI})",
        f"{SLOPE_OF_SI} == 0 if holds({SLOPE_OF_SI} > -1)",
        "norm(v) > 0 for v in R^2 if defined(grad(norm(v)^3, v))",
        f"x > 0 for x in R if defined({P})",
    ],
)
def test_a_false_statement_whose_goal_is_evident_is_rejected(text):
    formula = parse(text).formula
    assert is_evident(Goal.of(formula))
    with pytest.raises(Rejected, match="a hypothesis grants that"):
        check(formula, EVIDENT)


@pytest.mark.parametrize(
    ("text", "has_gap"),
    [
        (f"defined({P}) for x in R", False),
        (f"holds({P} > 0) for x in R if x < 1", False),
        (f"x > 0 for x in R if {P} > 0", False),
        (f"x > 0 for x in R if x < 1 and (x == 0 or defined(1 + {P}))", True),
        (f"0 < 1 if (defined({P}) for x in R)", True),
        (f"0 < 1 if (defined({P}) for x in R if x < 1)", True),
        (f"0 < 1 and holds((x > 0 for x in R if defined({P})))", True),
        (f"x > 0 for x in R if x > 0 and defined({P})", False),
        (f"x > 0 for x in R if defined({P}) and x > 0", True),
    ],
)
def test_only_a_hypothesis_about_definedness_grants_it(text, has_gap):
    assert (gap_in(parse(text).formula) is not None) == has_gap


@pytest.mark.parametrize(
    ("term", "domains", "has_gap"),
    [
        (P, "x in (0, 1]", False),
        (P, "x in [0, 1]", True),
        ("log(x)", "x in R", False),
        (f"piecewise(x > 0, {P}, polygamma(1, 1 - x))", "x in R", False),
        (f"piecewise(x > 0, 0, {P})", "x in R", True),
        (f"piecewise({P} > 0, 0, 1)", "x in R", True),
        ("sum(polygamma(1, k), k, 1, n)", "n in 1..oo", False),
        ("sum(polygamma(1, k), k, 0, n)", "n in 1..oo", True),
        ("sum(polygamma(1, n - k), k, 0, n)", "n in 1..oo", True),
        ("sum(polygamma(1, n), n, -5, 5)", "n in 1..oo", True),
        ("sum(polygamma(1, n), n, n - 5, n - 1)", "n in 1..oo", True),
        ("sum(polygamma(1, n), n, n + 1, 5)", "n in -9..0", True),
        ("sum(polygamma(1, n), n, -5, n - 1)", "n in 1..oo", True),
        (f"integral({P}, x, 0, a)", "a in [0, 1]", False),
        (f"integral({P}, t, 0, 1) + sum({P}, k, 1, 2)", "x in (0, 1]", False),
        (f"integral({P}, x, 0, oo)", "a in R", False),
        (f"integral({P}, x, 0, a)", "a in [-1, 1]", True),
        (f"integral(1, t, 0, {P}) + integral(1, t, {P}, 0)", "x in (0, 1]", False),
        (f"integral(1, t, 0, {P})", "x in R", True),
        (f"integral(1, t, {P}, 0)", "x in R", True),
        (f"diff({P}, x) + diff(t, t, {P})", "x in (0, 1]", False),
        (f"diff({P}, x)", "x in R", True),
        (f"diff(t, t, {P})", "x in R", True),
        ("diff(log(x)^2, x)", "x in R", False),
        ("diff(x*abs(x), x)", "x in R", True),
        ("diff(diff(x*abs(x), x), x)", "x in (0, 1]", False),
        ("diff(abs(x), x) + diff(sqrt(1 - x), x) + diff(min(x, -x), x) + diff(max(x, -x), x)", "x in R", False),
        ("diff(abs(a*t), t, 0)", "a in [1, 2]", False),
        ("diff(abs(x^3), x)", "x in R", True),
        ("diff(max(x, x + x^3), x)", "x in R", True),
        ("diff(min(x, x + x^3), x)", "x in R", True),
        ("diff(abs(3*x + abs(x) - abs(x)), x, 0)", "a in R", True),
        ("diff(f(x), x) + diff(integral(f(t), t, 0, x), x)", "x in R where f(x) = unknown", False),
        ("diff(integral(piecewise(a > 0, integral(u^a/u, u, t, 2*t), 0), t, 0, x), x)", "a in R, x in R", True),
        ("norm(grad(norm(v)^2 + log(dot(v, v)), v))", "v in R^2", False),
        ("norm(grad(norm(v)^3, v))", "v in R^2", True),
        ("norm(grad(norm(v)^3, v))", "v in R^2 if norm(v) > 0", False),
    ],
)
def test_an_assumption_grants_that_its_terms_are_defined(term, domains, has_gap):
    formula = parse(f"{term} > 0 for {domains}").formula
    assert gap_in(formula) is None
    assert (gap_in(formula, is_assumed=True) is not None) == has_gap


def test_a_formula_that_is_too_large_is_not_taken_for_none(monkeypatch):
    def too_large(term):
        raise TooLarge

    monkeypatch.setattr(gaps, "value_of_diff", too_large)
    formula = parse("diff(x, x, 0) > 0").formula
    assert gap_in(formula, is_assumed=True) is formula.args[0]


def test_a_goal_about_a_claim_has_the_variables_of_the_claim_and_the_facts():
    x, y, z = map(var, "xyz")
    assert Goal.about(relation(z, ">", x), relation(y, ">", x)).variables == (x, y, z)
