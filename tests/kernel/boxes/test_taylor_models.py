"""Taylor models against expansions made by hand, and their radii where the error reaches them."""

import math
import re
from fractions import Fraction
from itertools import product

import pytest
from box_arithmetics import (
    arithmetic,  # noqa: F401
    evaluated,
    exactly,
    fits,
    in_arb,
    in_doubles,
    interval,
    is_model,
    polynomial,
)
from flint import arb, arb_series

from verify.kernel.boxes import models
from verify.kernel.boxes.floats import ULP
from verify.kernel.boxes.unary import compose
from verify.kernel.boxes.workspace import MAX_ORDER

UNIT = "x, y in [-1, 1]"
SMALL = "x in [1 - 2^-30, 1 + 2^-30], y in [2 - 2^-30, 2 + 2^-30]"


@pytest.mark.parametrize(
    ("term", "domains", "order", "terms", "radius"),
    [
        ("y", "x in [0, 1], y in [1, 5]", 1, {"": 3, "y": 2}, 0),
        ("1 + 2*x - 3*y", "x in [0, 4], y in [-1, 1]", 2, {"": 5, "x": 4, "y": -3}, 0),
        ("(1 + 2*x)*(3 - y)", UNIT, 2, {"": 3, "x": 6, "y": -1, "xy": -2}, 0),
        ("(1 + 2*x)*(3 - y)", UNIT, 1, {"": 3, "x": 6, "y": -1}, 2),
        ("x^2*y + x", UNIT, 3, {"xxy": 1, "x": 1}, 0),
        ("x^0", UNIT, 2, {"": 1}, 0),
        # With no negative coefficient, the radius is what the dropped terms add up to at x = 1.
        ("(3 + x)^2", UNIT, 1, {"": 9, "x": 6}, 1),
        ("(3 + x)^3", UNIT, 2, {"": 27, "x": 27, "xx": 9}, 1),
        ("(3 + x)^4", UNIT, 2, {"": 81, "x": 108, "xx": 54}, 13),
        ("(3 + x)^5", UNIT, 2, {"": 243, "x": 405, "xx": 270}, 106),
        ("(6 + 2*x)^2*(5 + x)^3", UNIT, 1, {"": 4500, "x": 5700}, 64 * 216 - 10200),
        ("(6 + x)^6", UNIT, 1, {"": 6**6, "x": 6**6}, 7**6 - 2 * 6**6),
        ("y - 3*(3 + 2*x)^2", UNIT, 1, {"": -27, "x": -36, "y": 1}, 12),
        # A kink gets the line that is nearest to it.
        ("abs(x)", "x in [-1, 3]", 1, {"": 1.25, "x": 1}, 0.75),
        ("max(x, y)", "x in [0, 4], y in [1, 2]", 1, {"": 2.4, "x": 1.2, "y": 0.2}, 0.6),
        ("abs(x)", "x in [0, 2]", 1, {"": 1, "x": 1}, 0),
        ("abs(x)", "x in [-2, 0]", 1, {"": 1, "x": -1}, 0),
        ("max(x, y)", "x in [0, 2], y in [4, 6]", 1, {"": 5, "y": 1}, 0),
        ("piecewise(x > -2, (3 + y)^2, x)*(2 + x)", UNIT, 1, {"": 18, "x": 9, "y": 12}, 9),
        # The range stands in for a model that is missing or no better.
        ("piecewise(x > 0, 5, y)", UNIT, 2, {"": 2}, 3),
        ("sin(x)", "x in [-10, 10]", 2, {}, 1),
        ("sqrt(x)", "x in [0, 4]", 2, {"": 1}, 1),
        ("x", "x in [1, oo)", 2, {}, math.inf),
        ("1/x", "x in [1, oo)", 2, {"": 0.5}, 0.5),
        ("0*x + y", "x in [1, oo), y in [1, 5]", 2, {"": 3}, 2),
        # The model of x*y is centred on 0, though the fact keeps its range from there.
        ("sqrt(x*y)", "x in [-2, 2], y in [1, 2] if x*y >= 1", 2, {"": 1.5}, 0.5),
    ],
)
def test_a_model_is_the_truncated_expansion(term, domains, order, terms, radius):
    assert is_model(*evaluated(term, domains, order), terms, radius)


@in_arb
def test_a_model_that_only_ties_with_the_range_gives_way():
    w, node = evaluated("x*y", UNIT, 1)
    assert (w.degree[node], w.radius[node]) == (0, 1)


@pytest.mark.parametrize(
    ("term", "order", "lo", "hi"),
    [
        ("(x + 1)*(y + 2) - 2*x - y", 2, 1, 3),
        ("(x + 1)*(y + 2) - 2*x - y", 1, 1, 3),
        ("(x + 1)^2 - 2*x + (y + 1)*(2 - 2*y)", 2, 1, 4),
        ("(x + 1)^2*y^2 - 2*x*y^2", 4, 0, 2),
    ],
)
def test_a_model_narrows_the_range_and_knows_that_squares_have_a_sign(term, order, lo, hi):
    w, node = evaluated(term, UNIT, order)
    assert fits(w.range[node], lo, hi)


def test_a_power_with_a_variable_exponent_has_the_model_of_its_exponential():
    domains = "x in [1, 5/4], y in [2, 3]"
    w, node = evaluated("exp(y*log(x))", domains, 2)
    assert is_model(*evaluated("x^y", domains, 2), polynomial(w, node), float(w.radius[node]))


def test_a_first_power_is_a_copy():
    w, node = evaluated("(3 + x)^2", UNIT, 1)
    models.set_power(w, 0, node, 1)
    assert is_model(w, 0, {"": 9, "x": 6}, 1)


def test_a_product_does_no_work_for_the_terms_that_are_zero():
    class Counted(list):
        def __getitem__(self, index):
            reads.append(index)
            return super().__getitem__(index)

    w, _ = evaluated("x", UNIT, 2)
    reads, w.product = [], Counted(w.product)
    models.multiply(w, w.size, 0, 1)
    assert len(reads) == 3 and is_model(w, w.size, {"xy": 1}, 0)


@pytest.mark.parametrize("domain", ["[0, 1]", "[1, oo)"])
def test_a_function_has_no_series_up_to_a_singular_point(domain):
    assert not compose(*evaluated("log(x)", f"x in {domain}", 2), 0)


def test_a_series_is_summed_without_touching_another_node():
    w, node = evaluated("exp(x)", "x in [0, 1]", 5)
    assert [other for other in range(w.size) if w.degree[other] > 1] == [node]


def test_a_constant_is_a_model_of_degree_zero():
    w, node = evaluated("x", UNIT, 1)
    models.set_constant(w, w.size, interval(-5, -1))
    assert (w.norm[w.size], w.norms[w.size][0]) == (3, 3)
    models.multiply(w, w.size + 1, w.size, node)
    assert is_model(w, w.size + 1, {"x": -3}, 2) and w.degree[w.size + 1] == 1


def test_an_uncertain_weight_scales_the_polynomial_and_the_radius():
    """(3 + x)^2 reaches 16, and the weight may be 2 away from its middle."""
    w, node = evaluated("(3 + x)^2", UNIT, 1)
    models.set_constant(w, w.size, interval(0, 1))
    models.add_multiple(w, w.size, interval(-5, -1), node)
    assert is_model(w, w.size, {"": 0.5 - 27, "x": -18}, 0.5 + 3 + 2 * 16)


@pytest.mark.parametrize("gap", [(-math.inf, 1), (-1, math.inf)])
def test_a_kink_with_an_unbounded_gap_has_no_model(gap):
    w, _ = evaluated("x", UNIT, 1)
    models.set_maximum(w, w.size, 0, 1, interval(*gap))
    assert is_model(w, w.size, {"x": 0.5, "y": 0.5}, math.inf)


def error_of(w, node, terms):
    """The most by which the polynomial of a model can differ from the exact one."""
    found = polynomial(w, node)
    return sum(abs(found.get(name, 0) - terms.get(name, 0)) for name in {*found, *terms})


@in_doubles
def test_the_radius_of_a_sum_is_its_rounding(random):
    w, _ = evaluated("x", "x in [1, 5]", 1)
    for _ in range(20):
        constant, weight = random.random(), random.random()
        models.set_constant(w, w.size, interval(constant, constant))
        models.add_multiple(w, w.size, interval(weight, weight), 0)
        error = error_of(w, w.size, {"": Fraction(constant) + 3 * Fraction(weight), "x": 2 * Fraction(weight)})
        assert error <= w.radius[w.size] == pytest.approx(2 * ULP * (constant + 5 * weight), 1e-9, 0)


@in_doubles
def test_the_radius_of_a_product_is_its_rounding(random):
    w, _ = evaluated("x", "x, y in [1, 5]", 2)
    for _ in range(20):
        a, b, c, d = (Fraction(random.random()) for _ in range(4))
        w.coefficients[0][:3], w.coefficients[1][:3] = map(float, (a, b, 0)), map(float, (c, d, 0))
        models.measure(w, 0), models.measure(w, 1)
        models.multiply(w, w.size, 0, 1)
        error = error_of(w, w.size, {"": a * c, "x": a * d + b * c, "xx": b * d})
        assert error <= w.radius[w.size] == pytest.approx(3 * ULP * (a + b) * (c + d), 1e-9, 0)


FUNCTIONS = {
    "exp(x)": lambda x: x.exp(),
    "log(x)": lambda x: x.log(),
    "sqrt(x)": lambda x: x.sqrt(),
    "1/x": lambda x: 1 / x,
    "x^(1/3)": lambda x: (x.log() / 3).exp(),
    "x^(7/2)": lambda x: (x.log() * 3.5).exp(),
    "sin(x)": lambda x: x.sin(),
    "cos(x)": lambda x: x.cos(),
    "atan(x)": lambda x: x.atan(),
}


def taylor_terms(term, order):
    """About 3/4, for x in [1/2, 1]."""
    return {"x" * k: float(c) for k, c in enumerate(FUNCTIONS[term](arb_series([0.75, 0.25])).coeffs()[: order + 1])}


@pytest.mark.parametrize("order", [1, 2, 5, MAX_ORDER])
@pytest.mark.parametrize("term", list(FUNCTIONS)[:6])
def test_a_remainder_of_one_sign_is_bounded_by_its_values_at_the_ends(term, order):
    terms = taylor_terms(term, order)
    ends = [float(FUNCTIONS[term](arb(0.75 + t / 4))) - sum(c * t ** len(m) for m, c in terms.items()) for t in (-1, 1)]
    lo, hi = min(0, *ends), max(0, *ends)
    terms[""] += (lo + hi) / 2
    assert is_model(*evaluated(term, "x in [1/2, 1]", order), terms, (hi - lo) / 2)


@pytest.mark.parametrize(
    ("term", "order", "derivative"),
    [
        ("sin(x)", 1, math.sin(1)), ("sin(x)", 2, math.cos(0.5)), ("sin(x)", 5, math.sin(1)),
        ("cos(x)", 1, math.cos(0.5)), ("cos(x)", 4, math.sin(1)),
        ("atan(x)", 1, 1 / 1.25), ("atan(x)", 5, 120 / 1.25**3),
    ],
)  # fmt: skip
def test_any_other_remainder_is_lagranges(term, order, derivative):
    radius = derivative * 0.25 ** (order + 1) / math.factorial(order + 1)
    assert is_model(*evaluated(term, "x in [1/2, 1]", order), taylor_terms(term, order), radius)


@in_doubles
@pytest.mark.parametrize("term", FUNCTIONS)
def test_on_a_box_so_small_that_only_rounding_matters_a_model_holds_the_values(term):
    w, node = evaluated(re.sub(r"\bx\b", "(x*y/3)", term), SMALL, 3)
    assert w.degree[node] == 3 and w.radius[node] < 1e-13
    for s, t in product((-1, 0, 1), repeat=2):
        value = FUNCTIONS[term]((1 + s * arb(2) ** -30) * (2 + t * arb(2) ** -30) / 3)
        model = sum(c * s ** m.count("x") * t ** m.count("y") for m, c in polynomial(w, node).items())
        assert abs(exactly(value) - model) <= w.radius[node]
