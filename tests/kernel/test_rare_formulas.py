"""Formulas that decide a verdict in rare cases: inverse circular functions, and boxes across kinks and poles."""

import random

import mpmath
import pytest

from verify.budget import Budget
from verify.kernel.evident import is_evident
from verify.kernel.goals import Goal
from verify.kernel.parser import parse
from verify.search.boxes import prove_box_statement


@pytest.mark.parametrize(
    ("identity", "where_true", "where_false"),
    [
        ("asin(sin(x)) == x", "[-pi/2, pi/2]", "[0, 2]"),
        ("asin(sin(x)) == pi - x", "[pi/2, pi]", "[1, 3]"),
        ("asin(-sin(x)) == -x", "[0, pi/2]", "[0, 2]"),
        ("acos(cos(x)) == x", "[0, pi]", "[0, 4]"),
        ("acos(-cos(x)) == pi - x", "[0, pi]", "[-1, 1]"),
        ("atan(tan(x)) == x", "[-1, 1]", "[2, 3]"),
    ],
)
def test_an_inverse_undoes_its_function_on_the_principal_range_alone(identity, where_true, where_false):
    assert is_evident(Goal.of(parse(f"{identity} for x in {where_true}").formula))
    assert not is_evident(Goal.of(parse(f"{identity} for x in {where_false}").formula))


def is_closed_by_boxes(text):
    return prove_box_statement(parse(text), Budget(20)) is not None


@pytest.mark.parametrize("seed", range(12))
def test_a_model_of_a_maximum_holds_on_both_sides_of_its_kink(seed):
    rng = random.Random(seed)
    left, right, kink = rng.randint(1, 9), rng.randint(1, 9), rng.randint(1, 9)
    tent = f"max({left}*({kink}/10 - x), {right}*(x - {kink}/10))"
    for end, slope in (("0", left * kink), ("1", right * (10 - kink))):
        assert not is_closed_by_boxes(f"{tent} + 100*(2*{end} - 1)*(x - {end}) <= {slope}/10 - 1e-6 for x in [0, 1]")
    assert is_closed_by_boxes(f"{tent} >= -1e-6 for x in [0, 1]")
    assert not is_closed_by_boxes(f"{tent} >= 1e-6 for x in [0, 1]")


@pytest.mark.parametrize("term", ["zeta(x)", "gamma(x - 1)", "erf(log(x - 1))", "besseli(0, 1/(x - 1))"])
def test_boxes_do_not_pass_over_a_point_where_a_special_function_has_no_value(term):
    assert is_closed_by_boxes(f"atan({term}) < 2 for x in [3/2, 2]")
    assert not is_closed_by_boxes(f"atan({term}) < 2 for x in [1/2, 2]")


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("hermite(5, x)", lambda x: mpmath.hermite(5, x)),
        ("gegenbauer(5, 3/2, x)", lambda x: mpmath.gegenbauer(5, 1.5, x)),
    ],
)
def test_boxes_find_the_inner_peak_of_an_orthogonal_polynomial(term, value):
    peak = float(max(value(mpmath.mpf(i) / 2000) for i in range(1, 1601)))
    assert is_closed_by_boxes(f"{term} <= {peak * 1.01:.6f} for x in [0, 0.8]")
    assert not is_closed_by_boxes(f"{term} <= {peak * 0.9999:.6f} for x in [0, 0.8]")
