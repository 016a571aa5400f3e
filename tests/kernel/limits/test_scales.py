"""How monomials compare as the variable tends to infinity."""

from itertools import combinations

import pytest
from test_expansions import Approach

from verify.kernel.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO_SIGN
from verify.kernel.limits.scales import VANISHING, Growth, monomial_of, scale_of
from verify.kernel.terms import num

RISING = ["exp(-x)", "1/x", "1", "log(log(x))", "log(x)", "exp(sqrt(log(x)))", "sqrt(x)", "x", "x*log(x)", "exp(x)"]


def monomials(texts, domains=""):
    approach = Approach("oo", domains)
    expansion = approach.expansion(1)
    return expansion.scales, [m for text in texts for m in expansion.of(approach.read(text)).terms]


def test_hardys_scale_is_in_order():
    scales, rising = monomials(RISING)
    for small, large in combinations(rising, 2):
        assert (scales.growth(small, large), scales.growth(large, small)) == (Growth(NEGATIVE), Growth(POSITIVE))
    assert scales.largest_first(rising) == scales.largest_first(rising[::-1]) == rising[::-1]
    assert scales.envelope(rising) == scales.envelope(rising[::-1]) == (rising[-1],)


@pytest.mark.parametrize("domains", ["a, b in R", "a in R, b in [a, a]"])
def test_monomials_keep_their_order_unless_one_is_larger(domains):
    scales, pair = monomials(["x^a", "x^b"], domains)
    assert (scales.largest_first(pair), scales.largest_first(pair[::-1])) == (pair, pair[::-1])


def test_what_only_vanishes_does_so_more_slowly_than_any_term():
    scales, [slow] = monomials(["1/log(log(log(x)))"])
    assert (scales.growth(VANISHING), scales.growth(VANISHING, slow)) == (Growth(NEGATIVE), Growth(POSITIVE))


def test_a_logarithm_has_one_spelling():
    scales, [x, log, log_log] = monomials(["x", "log(x)", "log(log(x))"])
    assert [scale_of(m) for m in (x, log, log_log)] == [x, num(1), num(2)]
    assert [monomial_of(scale) for scale in (x, num(1), num(2))] == [x, log, log_log]
    assert [scales._between_scales(num(k), num(2)).sign for k in (1, 2, 3)] == [POSITIVE, ZERO_SIGN, NEGATIVE]


@pytest.mark.parametrize(
    ("text", "domains", "sign", "doubt"),
    [
        ("x^a", "a in [0, 1]", NONNEGATIVE, "a"),
        ("x^a*log(x)", "a in [0, 1]", POSITIVE, "a"),
        ("x^a/log(x)", "a in [0, 1]", NONZERO, "a"),
        ("x^a*log(x)^b", "a, b in R", ANY, "a"),
        ("x*log(x)^b", "b in R", POSITIVE, None),
        ("x^a/log(x)", "a in [0, 0]", NEGATIVE, None),
        ("exp(x^a + x^b)", "a, b in [1, 2]", POSITIVE, "a - b"),
        ("exp(x^a - x^b)", "a, b in [1, 2]", ANY, "a - b"),
    ],
)
def test_the_ways_that_a_monomial_may_go(text, domains, sign, doubt):
    scales, [m] = monomials([text], domains)
    growth, approach = scales.growth(m), Approach("oo", domains)
    assert growth.sign == sign
    if doubt is None:
        assert growth.doubt is None
    else:
        assert any(approach.is_equal(growth.doubt, side * approach.read(doubt)) for side in (1, -1))
