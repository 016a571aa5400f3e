"""Lower bounds on the quadratic part of a model, against minima found by hand or in fractions."""

from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import inf

import pytest
from box_arithmetics import (
    arithmetic,  # noqa: F401
    evaluated,
    exactly,
    fits,
    in_doubles,
    interval,
    is_just_below,
)

from verify.kernel.boxes import quadratics
from verify.kernel.boxes.quadratics import chord_loss, constrained_bound, least, lower_bound, parabola_loss

CUBE = "x, y, z in [-1, 1]"
QUARTERS = [Fraction(k, 4) for k in (-20, -6, -3, -1, 0, 1, 2, 3, 4, 6, 20)]


def minimum(a, slope):
    """Of a*t^2 + slope*t over [-1, 1]."""
    vertex = [-slope / (2 * a)] if a > 0 else []
    return min(a * t * t + slope * t for t in [-1, 1, *vertex] if abs(t) <= 1)


@pytest.mark.parametrize(
    ("term", "order", "bound"),
    [
        ("1 + x - 2*y + 3*z", 1, -5),
        ("1 + x - 2*y + 3*z", 2, -5),
        ("z^2 - z", 2, -0.25),
        ("x^2 - 3*x - y^2 + y", 2, -4),
        ("x*y + 3*x - 2*y", 2, -6),
        ("(x - y)^2", 2, 0),
        ("(x + y + z - 1/2)^2 + (x - y)^2 + 1", 2, 1),
        ("x^2 - x + y^3/8", 3, -0.375),
        ("x^2 - x + y^4 - z^4/2", 4, -0.75),
        ("(4 + x)*(2 + y)", 1, 1),
        ("sin(10*x)", 2, -inf),
    ],
)
def test_the_bound_is_the_minimum_in_a_valley_or_a_corner(term, order, bound):
    found = lower_bound(*evaluated(term, CUBE, order)).lo
    assert float(found) == bound or is_just_below(found, bound)


def test_the_least_value_in_one_variable_is_exact():
    for a, slope in product(QUARTERS, repeat=2):
        assert is_just_below(least(interval(a, a), interval(slope, slope)).lo, minimum(a, slope))


@in_doubles
def test_the_loss_of_a_chord_is_its_gap_in_the_middle():
    for a, (lo, hi) in product(QUARTERS[2:9], combinations_with_replacement(QUARTERS, 2)):
        gap = minimum(a, (lo + hi) / 2) - (minimum(a, lo) + minimum(a, hi)) / 2
        assert abs(chord_loss(float(a), float(lo), float(hi)) - gap) < 1e-12


@in_doubles
@pytest.mark.parametrize(("a", "slope"), [(0.25, 0.5), (2.0, 4.0), (-1.0, 0.0)])
def test_a_chord_loses_nothing_where_the_slope_keeps_the_least_value_at_one_end(a, slope):
    assert chord_loss(a, slope, inf) == chord_loss(a, -inf, -slope) == 0


@in_doubles
def test_the_loss_of_a_parabola_is_how_far_it_falls_outside_the_box():
    for a, (lo, hi) in product(QUARTERS[5:], combinations_with_replacement(QUARTERS, 2)):
        gap = max(minimum(a, slope) + slope**2 / (4 * a) for slope in (lo, hi))
        assert abs(parabola_loss(float(a), float(lo), float(hi)) - gap) < 1e-12
    assert min(parabola_loss(0.0, -1.0, 1.0), parabola_loss(-1.0, 0.0, 0.0)) > 1e100


def set_quadratic(w, random):
    """Random coefficients, by the pair of variables. Variable 0 is the constant 1, and some others are gone."""
    remaining = [0, *sorted(random.sample([1, 2, 3], random.choice([1, 2, 3, 3])))]
    q = {}
    for j, k in combinations_with_replacement(range(4), 2):
        q[j, k] = q[k, j] = Fraction(random.choice([-1, 0, 1, 2, 4, 8] if j == k else range(-4, 5)), 4)
        w.quadratic[4 * j + k] = w.quadratic[4 * k + j] = interval(q[j, k], q[j, k])
    w.remaining[:] = [int(j in remaining) for j in range(4)]
    return q, remaining


def value_at(q, point):
    return sum(q[j, k] * point[j] * point[k] for j, k in combinations_with_replacement(point, 2))


@pytest.mark.parametrize("by_parabola", [False, True])
def test_eliminating_a_variable_leaves_a_bound_that_is_attained(by_parabola, random):
    w, _ = evaluated("x", CUBE)
    for _ in range(25):
        q, remaining = set_quadratic(w, random)
        i = remaining.pop(random.randrange(1, len(remaining)))
        quadratics.eliminate(w, i, by_parabola)
        assert w.remaining == [int(j in remaining) for j in range(4)]
        left = {(j, k): exactly(w.quadratic[4 * j + k].lo) for j, k in product(remaining, repeat=2)}
        assert all(left[j, k] == left[k, j] for j, k in left)
        corners = [dict(zip(remaining, (1, *t), strict=True)) for t in product((-1, 1), repeat=len(remaining) - 1)]
        slopes = [sum(q[i, j] * t for j, t in corner.items()) for corner in corners]
        is_valley = by_parabola and q[i, i] > 0
        for corner, slope in zip(corners, slopes, strict=True):
            lowest = value_at(q, corner) + (-(slope**2) / (4 * q[i, i]) if is_valley else minimum(q[i, i], slope))
            gap = lowest - value_at(left, corner)
            assert gap > -1e-12 and (gap < 1e-12 or not is_valley and min(slopes) < slope < max(slopes))


@in_doubles
def test_the_first_of_the_steps_that_lose_least_is_taken(random, monkeypatch):
    w, _ = evaluated("x", CUBE)
    taken = []
    monkeypatch.setattr(quadratics, "eliminate", lambda _, i, by_parabola: taken.append((i, by_parabola)))
    for _ in range(150):
        q, remaining = set_quadratic(w, random)
        steps = []
        for i in remaining[1:]:
            spread = sum(abs(q[i, j]) for j in remaining[1:] if j != i)
            given = float(q[i, i]), float(q[i, 0] - spread), float(q[i, 0] + spread)
            steps += (chord_loss(*given), i, False), (parabola_loss(*given), i, True)
        quadratics.eliminate_best(w)
        assert taken.pop() == min(steps)[1:]


def bound_under(facts, margin):
    """The multiples of the facts that are taken from the margin, and the bound."""
    w, _ = evaluated(margin, f"{CUBE} if {facts}", 2)
    start, end = w.first[w.tape.claim : w.tape.claim + 2]
    bound = constrained_bound(w, start, end)
    return w.multipliers[start + 1 : end], bound


@pytest.mark.parametrize(
    ("facts", "margin", "multipliers", "bound"),
    [
        ("2*x + 4*y >= -1", "x + 2*y", [0.5], -0.5),
        ("x + y >= 0", "3*x + 3*y + z", [3], -1),
        ("x + y >= 0 and x - y + z >= 0", "3*x - y + 2*z", [1, 2], 0),
        ("x + y <= 0 and y + z >= 0", "y + z + x/2", [0, 1], -0.5),
        ("x + y >= 0 and z^2 + z >= -9", "x + y + z", [1, 0], -1),
        ("x + y >= 0 and sin(9*z) >= 0", "x + y + z", [1, 0], -1),
        ("x + y >= 0 and 1/z >= 0", "x + y + z", [1, 0], -1),
        ("x + y >= 0 and z^2 >= 1/4", "x + y + z", [1, 0], -1),
        ("x^2 + y^2 - 2*x <= 0", "x - x^2/4", [0.5], 0),
        # The first multiplier is taken back once the second fact explains the slope.
        ("x + y >= 0 and x - z >= 0", "x - 2*y - z + 2*x", [0, 2], -4),
    ],
)
def test_multipliers_cancel_the_slope_that_the_facts_explain(facts, margin, multipliers, bound):
    found, lower = bound_under(facts, margin)
    assert found == pytest.approx(multipliers, abs=1e-12) and is_just_below(lower.lo, bound)


def test_the_fit_makes_eight_sweeps():
    """The normals are 60 degrees apart, so each sweep leaves a quarter of the error."""
    found, _ = bound_under("x + y >= 0 and y + z >= 0", "x + 2*y + z")
    assert found == pytest.approx([1 + 2 / 4**8, 1 - 1 / 4**8], 1e-12)


@pytest.mark.parametrize(("facts", "margin"), [("x + y <= 0", "x + y"), ("x + y >= 0", "z"), ("x >= y", "sin(9*x)")])
def test_facts_that_explain_nothing_give_no_bound(facts, margin):
    assert fits(bound_under(facts, margin)[1], -inf, inf)
