"""What the normal form and the sign test see, and must not see, in sums, products and integrals."""

import pytest

from verify.kernel.algebra import algebra_of
from verify.kernel.algebra.polys import term_of
from verify.kernel.definedness import conditions
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import Goal
from verify.kernel.parser import parse


def goal_of(text):
    return opened(Goal((), (), parse(text).formula))


@pytest.mark.parametrize(
    "text",
    [
        "sum(x^k, k, 0, 3) == 1 + x + x^2 + x^3 for x in R",
        "prod(x + k, k, n, n + 1) == (x + n)*(x + n + 1) for x in R, n in 0..oo",
        "sum(1/k, k, n + 1, n) == 0 for n in 1..oo",
        "prod(1/k, k, 5, 2) == 1",
        "sum(6*k + 3, k, 0, n - 1) == 3*n^2 for n in 0..oo",
        "sum(k^3, k, 1, n) == sum(j, j, 1, n)^2 for n in 0..oo",
        "sum(1/k, k, 1, n + 2) - sum(1/j, j, 1, n) == 1/(n + 1) + 1/(n + 2) for n in 0..oo",
        "sum(2^k, k, 0, n) - sum(2^k, k, 0, n - 1) == 2^n for n in 0..oo",
        "sum(1/k^2, k, n + 1, oo) - sum(1/k^2, k, n + 2, oo) == 1/(n + 1)^2 for n in 0..oo",
        "prod(1 + 1/k^2, k, 1, n + 1) == prod(1 + 1/k^2, k, 1, n)*(1 + 1/(n + 1)^2) for n in 0..oo",
        "sum((n - k)/k^2, k, 1, n) == n*sum(1/k^2, k, 1, n) - sum(1/k, k, 1, n) for n in 1..oo",
        "sum(sum(j, j, 1, k), k, 1, n) == n*(n + 1)*(n + 2)/6 for n in 0..oo",
        "integral(6*t*(1 - t)*(q - t), t, 0, q) == q^3 - q^4/2 for q in R",
        "integral(c*exp(-t^2), t, 0, oo) == c*integral(exp(-u^2), u, 0, oo) for c in (0, oo)",
        "integral(exp(t^2) + 1, t, 1, 0) == -1 - integral(exp(t^2), t, 0, 1)",
        "sum(1/k, k, 1, n) > 0 for n in 1..oo",
        "integral(exp(t^2), t, 0, x) >= 0 for x in [0, oo)",
        "zeta(2) == pi^2/6",
        "zeta(4) == pi^4/90",
        "uppergamma(3, x) == (x^2 + 2*x + 2)*exp(-x) for x in [0, oo)",
        "uppergamma(3/2, x) == sqrt(pi)*erfc(sqrt(x))/2 + sqrt(x)*exp(-x) for x in [0, oo)",
        "uppergamma(s, 0) == gamma(s) for s in (0, oo)",
    ],
)
def test_evident(text):
    assert is_evident(goal_of(text))


@pytest.mark.parametrize(
    "text",
    [
        "sum(k, k, 3, n) == n*(n + 1)/2 - 3 for n in 1..oo",
        "sum(2^k, k, 3, n + 1) == sum(2^k, k, 3, n) + 2^(n + 1) for n in 1..oo",
        "sum(2^k, k, 3, n - 1) == sum(2^k, k, 3, n) - 2^n for n in 2..oo",
        "sum(1/k, k, 1, n) > 0 for n in 0..oo",
        "sum(abs(k), k, -n, n) == sum(k, k, -n, n) for n in 0..oo, k in 1..oo",
        "sum(k_*k, k, 1, n) == sum(k^2, k, 1, n) for n in 0..oo, k_ in 1..oo",
        "integral(exp(t^2), t, 0, x) >= 0 for x in R",
        "integral(exp(t^2), t, 0, x) > 0 for x in [0, oo)",
        "integral(abs(t), t, 0, x) == x^2/2 for x in R",
        "prod(1 - 1/k, k, 2, oo) > 0",
        "prod(-1 - 1/k, k, 1, n) <= 0 for n in 1..oo",
    ],
)
def test_false_and_not_evident(text):
    assert not is_evident(goal_of(text))


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("sum(2^k/x, k, 1, n) == 0 for n in 0..oo, x in R", "x != 0"),
        ("integral(exp(t^2)/x, t, 0, x) == 0 for x in [0, 1]", "x != 0"),
        ("sum(1/(n - k), k, 0, n - 1) == 0 for n in 1..oo", "0 != 0"),
    ],
)
def test_normal_form_has_a_value_where_the_term_has(text, forbidden):
    goal = goal_of(text)
    normal = term_of(algebra_of(goal.facts).normal(goal.claim.args[0]))
    assert forbidden not in map(str, conditions(normal))


@pytest.mark.parametrize(
    "text",
    [
        "sum(1/k - 1/(k + 1), k, 1, oo) == 1",
        "integral(1/t - exp(-t)/t, t, 0, 1) == 1",
        "sum(c/k, k, 1, oo) == 0 for c in [0, 1]",
    ],
)
def test_divergent_parts_are_not_split_off(text):
    goal = goal_of(text)
    ((monomial, _),) = algebra_of(goal.facts).normal(goal.claim.args[0]).items()
    assert len(monomial) == 1


UNKNOWN = " where a(k) = unknown"


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("sum(a(k), k, 1, n) >= 0 for n in 0..oo if (a(k) >= 0 for k in 1..n)", True),
        ("prod(1 - a(k), k, 1, n) > 0 for n in 0..oo if (abs(a(k)) < 1 for k in 1..n)", True),
        ("a(n) <= c for c in R, n in 1..oo if (c >= a(k) for k in 1..oo)", True),
        ("sum(a(k), k, 0, n) >= 0 for n in 0..oo if (a(k) >= 0 for k in 1..n)", False),
        ("sum(a(k), k, 1, n) > 0 for n in 1..oo if (a(k) >= 0 for k in 1..n)", False),
        ("a(x) >= 0 for x in [1, 2] if (a(k) >= 0 for k in 1..2)", False),
        ("a(0) >= 0 if (a(x) >= 0 for x in (0, 1])", False),
        ("a(1) >= 0 if (a(k) >= 0 for k in 1..oo if k > 1)", False),
        ("a(1) >= 0 if (a(2*k) >= 0 for k in 0..oo)", False),
        ("a(1) >= 1 if (abs(a(k)) >= 1 for k in 0..oo)", False),
        ("a(1) >= 0 if (0 >= a(k) for k in 0..oo)", False),
        ("sum(a(k) - k, k, 1, 2*m) >= 0 for k_ in 1..oo, m in 1..oo if (a(k) >= k_ for k in 1..oo)", False),
    ],
)
def test_a_quantified_bound_counts_only_within_its_range(text, is_true):
    assert is_evident(goal_of(text + UNKNOWN)) == is_true


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("sum(1/k^2, k, 1, n) < 1.55 for n in 5..10", True),
        ("sum(1/k^2, k, 1, n) < 1.549 for n in 5..10", False),
        ("sum(1/k^2, k, 1, n) > 1.464 for n in 5..10", False),
        ("sum(sin(k), k, 1, n) < 2 for n in 0..60", True),
        ("sum(sin(k), k, 1, n) > 0 for n in 0..4", False),
        ("sum(sin(k), k, 1, n) < 1 for n in 1..6", False),
    ],
)
def test_a_sum_to_a_bounded_end_is_among_its_partial_sums(text, is_true):
    assert is_evident(goal_of(text)) == is_true
