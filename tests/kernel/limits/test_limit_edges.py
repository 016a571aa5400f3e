"""Limits at the edge of what the expansions can do: those still found, those refused, and the sign that is missing."""

import pickle

import pytest
from test_expansions import Approach, X, along_integers

from verify.kernel.algebra.polys import UNIT
from verify.kernel.errors import Rejected, TooLarge
from verify.kernel.limits import NeedsSign, expansion, limit, read_expansion, series, special
from verify.kernel.limits.expansion import Expansion
from verify.kernel.limits.series import Imprecise
from verify.kernel.terms import ONE, OO, ZERO, Term, var


def limit_of(f, end, domains=""):
    approach = Approach(end, domains)
    term = f if isinstance(f, Term) else approach.read(f)
    return read_expansion(Expansion.limit, approach.goal, term, X, approach.end, from_above=approach.from_above)


@pytest.mark.parametrize(
    ("f", "end", "domains", "expected"),
    [
        ("a*x", "oo", "a in [0, 0]", "0"),
        ("a*x + 3", "oo", "a in [0, 0]", "3"),
        ("a*x + 3/x", "oo", "a in [0, 0]", "0"),
        ("x^a - x^b + 3/x", "oo", "a in [1, 2], b in [a, a]", "0"),
        ("3 + x^a*b", "oo", "a, b in R if b == 0", "3"),
        ("asin(a*x)", "1-", "a in [1, 1]", "pi/2"),
        ("acos(a*x)/sqrt(1 - x)", "1-", "a in [1, 1]", "sqrt(2)"),
        ("(asin(a*x) + pi/2)/sqrt(1 + x)", "-1+", "a in [1, 1]", "sqrt(2)"),
        # Only the normal form sees that these cancel, and it needs the side on which x lies.
        ("sin(abs(x)) - sin(x)", "oo", "", "0"),
        ("sin(abs(x)) + sin(x)", "-oo", "", "0"),
        ("sin(1/abs(x - 2)) - sin(1/(x - 2))", "2+", "", "0"),
        ("sin(1/abs(x + 2)) + sin(1/(x + 2))", "-2-", "", "0"),
        ("sin(1/abs(x - 2)) + sin(1/(x - 2))", "2-", "", "0"),
    ],
)
def test_a_limit_is_found(f, end, domains, expected):
    approach = Approach(end, domains)
    assert approach.is_equal(limit_of(f, end, domains), approach.read(expected))


@pytest.mark.parametrize(
    ("f", "end", "domains", "reason"),
    [
        ("sin(abs(x)) - sin(x)", "-oo", "", "oscillate"),
        ("abs(1 + 2*sin(x))", "oo", "", "oscillate"),
        ("exp(x^2 + x*sin(x))", "oo", "", "not known to within a constant"),
        ("piecewise(integer(x), 1, 2)", "oo", "", "may not settle"),
        ("loggamma(2 + sin(x))", "oo", "", "oscillate"),
        ("gamma(x)", "-oo", "", "gamma has no expansion at -oo"),
        ("besselj(1/2, x)", "-1+", "", "besselj has no expansion at -1"),
        ("binomial(x, -3/2)", "oo", "", "binomial.* has no expansion"),
        ("prod(1 - 1/k^2, k, x, oo)", "oo", "", "prod.* has no expansion"),
        ("sum(exp(k^2), k, 1, x)", "1+", "", "sum.* has no expansion"),
        ("sum(exp(-k^2), k, x, oo)", "1+", "", "sum.* has no expansion"),
        ("integral(exp(x*t^2), t, 0, 1)", "1+", "", "integral.* has no expansion"),
        ("integral(exp(t^2), t, 0, x)", "oo", "", "not known to converge"),
        ("integral(exp(t^2), t, x, 0)", "-oo", "", "not known to converge"),
    ],
)
def test_a_refusal_says_why(f, end, domains, reason):
    with pytest.raises(Rejected, match=reason):
        limit_of(f, end, domains)


def test_a_sum_that_keeps_its_length_is_no_tail():
    with pytest.raises(Rejected, match="has no expansion"):
        limit_of(along_integers("sum(exp(k^2), k, 1, n)"), "1+")


@pytest.mark.parametrize(
    ("f", "reason"),
    [
        ("log(x)", "logarithm is negative"),
        ("1/(x - x)", "must not vanish"),
        ("gamma(x)", "gamma has no expansion at -1"),
        ("digamma(x)", "digamma has no expansion at -1"),
    ],
)
def test_a_term_as_written_has_no_expansion(f, reason):
    approach = Approach("-1+")
    with pytest.raises(Rejected, match=reason):
        approach.expansion(1).of(approach.read(f))


@pytest.mark.parametrize(
    ("f", "end", "domains", "doubt"),
    [
        # A rougher series was accepted, and then hid the limit.
        ("(sqrt(a + x) - sqrt(a))/x", "0+", "a in [0, 1]", "a"),
        ("abs(a*x + 1) - abs(a)*x", "oo", "a in R", "a"),
        ("floor(a*x)", "0+", "a in R", "a"),
        ("(asin(a - x) - asin(a))/x", "0+", "a in [0, 1]", "1 - a"),
        ("x^a*log(x)", "oo", "a in [-1, 0]", "a"),
        # The term as written only oscillates: its normal form names the sign.
        ("a*x + x^2*(sin(x) - sin(abs(x)))", "oo", "a in R", "a"),
        # Both name one, and the first is kept.
        ("0/(b + 1/x) + a*x", "oo", "a, b in R", "b"),
    ],
)
def test_the_missing_sign_is_named(f, end, domains, doubt):
    approach = Approach(end, domains)
    with pytest.raises(NeedsSign) as raised:
        limit_of(f, end, domains)
    assert any(approach.is_equal(raised.value.term, side * approach.read(doubt)) for side in (1, -1))


def test_a_missing_sign_survives_a_trip_between_processes():
    error = pickle.loads(pickle.dumps(NeedsSign(X)))
    assert (error.term, error.args) == (X, (X,))


def test_the_first_failure_is_reported_unless_the_second_names_a_sign():
    with pytest.raises(Rejected, match="gamma has no expansion"):
        limit_of("0*gamma(-x) + sin(x)", "oo")


@pytest.mark.parametrize("variable", [var("n", "int"), X + 1])
def test_a_limit_is_taken_in_a_real_variable(variable):
    with pytest.raises(Rejected, match="a real variable"):
        limit(Approach("oo").goal, variable, variable, OO, from_above=False)


def orders_tried(*failures, noted=None):
    """The orders at which x is read while these errors are raised in turn, and the error that comes out."""
    orders = []

    def read(at_order, _):
        orders.append(at_order.order)
        at_order.note(noted)
        raise failures[min(len(orders), len(failures)) - 1]

    with pytest.raises(Rejected) as raised:
        read_expansion(read, Approach("oo").goal, X, X, OO, from_above=False)
    return orders, raised.value


def test_orders_rise_while_they_may_help():
    rough, doubt, long = Imprecise(), NeedsSign(ZERO), TooLarge()
    assert orders_tried(rough) == ([1, 2, 4, 7, 12], rough)
    assert orders_tried(doubt) == ([1, 2, 4], doubt)
    assert orders_tried(long) == ([1], long)
    assert orders_tried(rough, long) == ([1, 2], rough)
    assert orders_tried(rough, noted=doubt) == ([1, 2, 4], doubt)
    assert orders_tried(doubt, noted=NeedsSign(ONE)) == ([1, 2, 4], doubt)


def test_work_is_counted_in_products_of_terms(monkeypatch):
    approach = Approach("0+", "a, b in R")
    product = approach.read("(a + b + x)*(a - b + x)")  # 3 terms by 3
    monkeypatch.setattr(series, "MAX_WORK", 9)
    assert len(approach.expansion(2).of(product).terms) == 3
    monkeypatch.setattr(series, "MAX_WORK", 8)
    with pytest.raises(TooLarge):
        approach.expansion(2).of(product)


def test_no_work_is_spent_on_terms_that_the_error_hides():
    approach = Approach("0+")
    arithmetic = approach.expansion(2)
    h = arithmetic.of(approach.read("x + x^2"))
    before = arithmetic._work
    arithmetic.power_series([UNIT] * 3, h)
    assert arithmetic._work - before == 2 * (2 + 1)  # h, and x^2 alone of h^2: each is formed and then scaled


def test_a_series_is_registered_for_each_of_its_functions(monkeypatch):
    monkeypatch.setattr(special, "_SERIES", {})
    assert special._at(OO, "sin", "cos")(print) is print
    assert dict(special._SERIES) == {("sin", OO): print, ("cos", OO): print}


def test_an_expander_is_registered_for_each_of_its_operations(monkeypatch):
    monkeypatch.setattr(expansion, "EXPANDERS", {})
    assert expansion.expands("sin", "cos")(print) is print
    assert {"sin": print, "cos": print} == expansion.EXPANDERS
