"""A function from `where` has no value where an argument has none."""

import pytest

from verify.kernel.parser import parse
from verify.kernel.terms import num
from verify.kernel.witness import confirm


@pytest.mark.parametrize(
    ("claim", "definitions"),
    [
        ("h(1/x) == 1", "h(t) = 1"),
        ("h(log(x), 2) == 2", "h(s, t) = t"),
        ("h(x^-1) >= 0", "h(t) = piecewise(x > 0, t, 0)"),
        ("h(sqrt(x - 1)) >= 0", "h(t) = piecewise(x <= 0, 0, t)"),
        ("h((x - 1)^(1/2)) >= 0", "h(t) = piecewise(x == 0, 1, t)"),
        ("h(0, 1/x) == 0", "h(n, t) = sum(t^k, k, 1, n)"),
        ("h(1/x) == 1", "h(t) = prod(t, k, 1, 0)"),
        ("h(1/x) == 0", "h(t) = sum(t, k, 1/4, 3/4)"),
        ("h(1/x) == 0", "h(t) = integral(t, u, 0, x)"),
        ("g(1/x) == 1", "h(t) = 1, g(t) = h(t)"),
        ("h([1, 2]/x) == 1", "h(v: vector) = 1"),
        ("norm(h(1/x)) == 5", "h(t) = [3, 4]"),
    ],
)
def test_an_argument_that_the_body_passes_over_must_have_a_value(claim, definitions):
    statement = parse(f"{claim} for x in [0, 1] where {definitions}")
    assert confirm(statement, {"x": num(0)}).verdict == "undefined"


@pytest.mark.parametrize(
    ("use", "body", "reading"),
    [
        ("h(1/x)", "1", "1 + 0*(1/x)"),
        ("h(-x^2/2 + exp(x^0)*pi - 3)", "1", "1"),
        ("h(1/x)", "t + 1", "1/x + 1"),
        ("h(1/x)", "piecewise(t > 0, 1, 2)", "piecewise(1/x > 0, 1, 2)"),
        ("h(1/x)", "piecewise(x > 0, t, -t)", "piecewise(x > 0, 1/x, -(1/x))"),
        ("h(1/x)", "sum(t, k, 1, 2)", "sum(1/x, k, 1, 2)"),
        ("h(1/x)", "sum(t^k, k, 1, oo)", "sum((1/x)^k, k, 1, oo)"),
        ("h(1/x)", "integral(t, u, -oo, oo)", "integral(1/x, u, -oo, oo)"),
        ("h(1/x)", "integral(t, u, -oo, 0)", "integral(1/x, u, -oo, 0)"),
        ("h(1/x)", "integral(u, u, t, 1)", "integral(u, u, 1/x, 1)"),
        ("h(1/x)", "diff(t*u, u, 1)", "diff(1/x*u, u, 1)"),
        ("norm(h(1/x))", "[3, 4]", "norm((1 + 0*(1/x))*[3, 4])"),
    ],
)
def test_an_argument_is_kept_only_where_it_could_be_lost(use, body, reading):
    assert parse(f"{use} > 0 for x in R where h(t) = {body}") == parse(f"{reading} > 0 for x in R")
