"""Limits that the kernel must find, and those that it must refuse."""

import pytest

from verify.kernel.algebra import algebra_of
from verify.kernel.errors import Rejected
from verify.kernel.evident import opened
from verify.kernel.goals import Goal
from verify.kernel.limits import NeedsSign, limit
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.terms import NEG_OO, OO, TRUE, defined, is_infinite, var

X = var("x")


def setting(domains):
    goal = opened(Goal((), (), parse(f"0 == 0 for {domains}").formula)) if domains else Goal((), (), TRUE)
    scope = scope_of([*goal.variables, X])
    return goal, lambda text: {"oo": OO, "-oo": NEG_OO}.get(text) or parse_term(text, scope)


def limit_of(f, end, domains=""):
    goal, read = setting(domains)
    return limit(goal, read(f), X, read(end.rstrip("+-")), from_above=not end.endswith("-") and end != "oo")


LIMITS = [
    ("x^a*log(x)", "0+", "0", "a in (0, oo)"),
    ("x^k*exp(-x)", "oo", "0", "k in (-oo, oo)"),
    ("(1 + c/x)^x", "oo", "exp(c)", "c in (-oo, oo)"),
    ("x*log(1 + c/x)", "oo", "c", "c in (-oo, oo)"),
    ("x*((1 + 1/x)^x - e)", "oo", "-e/2", ""),
    ("kl(p, x)/(p - x)^2", "p-", "1/(2*p*(1 - p))", "p in (0, 1)"),
    ("(kl(x, 1/2) - 2*(x - 1/2)^2)/(x - 1/2)^4", "1/2+", "4/3", ""),
    ("(sin(tan(x)) - tan(sin(x)))/x^7", "0+", "-1/30", ""),
    ("sqrt(x^2 + a*x) - x", "oo", "a/2", "a in (-oo, oo)"),
    ("sqrt(x^2 + x) + x", "-oo", "-1/2", ""),
    ("sqrt(a + x) + x", "0+", "sqrt(a)", "a in [0, oo)"),
    ("x^3*(erfc(x/sqrt(2))/2/normpdf(x) - 1/x)", "oo", "-1", ""),
    ("erf(x)", "-oo", "-1", ""),
    ("erf(x)/x", "0-", "2/sqrt(pi)", ""),
    ("x*log(factorial(x)/(sqrt(2*pi*x)*(x/e)^x))", "oo", "1/12", ""),
    ("gamma(x + s)/(x^s*gamma(x))", "oo", "1", "s in [0, 1]"),
    ("x*(gamma(x + s)/(x^s*gamma(x)) - 1)", "oo", "s*(s - 1)/2", "s in [0, 1]"),
    ("x*(digamma(x + s) - log(x))", "oo", "s - 1/2", "s in [0, 1]"),
    ("x^3*(polygamma(1, x) - 1/x - 1/(2*x^2))", "oo", "1/6", ""),
    ("x^3*polygamma(3, x)", "oo", "2", ""),
    ("x^3*polygamma(2, x)", "0+", "-2", ""),
    ("gamma(x) - 1/x", "0-", "digamma(1)", ""),
    ("binomial(2*x, x)*sqrt(x)/4^x", "oo", "1/sqrt(pi)", ""),
    ("binomial(x, k)/x^k", "oo", "1/factorial(k)", "k in 0..oo"),
    ("x*(pi/2 - atan(x))", "oo", "1", ""),
    ("acos(x)/sqrt(1 - x)", "1-", "sqrt(2)", ""),
    ("asin(x)", "-1+", "-pi/2", ""),
    ("asin(a*x)", "1-", "asin(a)", "a in [0, 1]"),
    ("lambertw(x) - log(x) + log(log(x))", "oo", "0", ""),
    ("(lambertw(x) - x)/x^2", "0+", "-1", ""),
    ("lambertw(x)", "-1/e+", "-1", ""),
    ("uppergamma(s, x)*exp(x)*x^(1 - s)", "oo", "1", "s in (-oo, oo)"),
    ("lowergamma(s, x)/x^s", "0+", "1/s", "s in (0, oo)"),
    ("zeta(x) - 1/(x - 1)", "1+", "-digamma(1)", ""),
    ("(zeta(x) - 1)*2^x", "oo", "1", ""),
    ("besselj(nu, x)/x^nu", "0+", "1/(2^nu*gamma(nu + 1))", "nu in [0, oo)"),
    ("x*(besseli(nu, x)*exp(-x)*sqrt(2*pi*x) - 1)", "oo", "(1 - 4*nu^2)/8", "nu in [0, oo)"),
    ("x^(1/3)*besselj(0, x)", "oo", "0", ""),
    ("sin(x)/x", "oo", "0", ""),
    ("x + (-1)^x", "oo", "oo", ""),
    ("exp(-x^2 + x*sin(x))", "oo", "0", ""),
    ("min(1, a*x)", "oo", "1", "a in (0, oo)"),
    ("max(a, 1/x)", "oo", "abs(a)/2 + a/2", "a in (-oo, oo)"),
    ("floor(x)/x", "oo", "1", ""),
    ("floor(x)", "2-", "1", ""),
    ("ceil(x)", "2+", "3", ""),
    ("log(x)^10*exp(-sqrt(log(x))/2)", "oo", "0", ""),
    ("log(log(x))/log(log(log(x)))^a", "oo", "oo", "a in (-oo, oo)"),
    ("x^a - x^b", "oo", "-oo", "a in (0, oo), b in (a, oo)"),
    ("x^a - x^b + 1", "oo", "1", "a in (0, oo), b in [a, a]"),
    ("exp(x + exp(-x)) - exp(x)", "oo", "1", ""),
    ("(p*exp(-p*x) + q*exp(-q*x))*exp(q*x)", "oo", "q", "q in (0, oo), p in (q, oo)"),
    ("x^x", "0+", "1", ""),
    ("p^x", "oo", "0", "p in (0, 1)"),
    ("exp(x)*(1/(1 - 1/x) - x/(x - 1))", "oo", "0", ""),
    ("sum(1/k, k, 1, x) - log(x)", "oo", "-digamma(1)", ""),
    ("2*sqrt(x) - sum(1/sqrt(k), k, 2, x)", "oo", "1 - zeta(1/2)", ""),
    ("x*sum(1/k^2, k, x, oo)", "oo", "1", ""),
    ("sum(k^2, k, 1, x)/x^3", "oo", "1/3", ""),
    ("sum(exp(-k^2), k, x, oo)", "oo", "0", ""),
    ("sum(x^k, k, 0, 5)", "1-", "6", ""),
    ("integral(exp(-t^4), t, x, oo)", "oo", "0", ""),
    ("integral(log(t)*cos(t), t, 0, x)", "0+", "0", ""),
    ("besselj(-3/2, x)", "0+", "-oo", ""),
    ("entropy(x)", "0+", "0", ""),
]


@pytest.mark.parametrize(("f", "end", "expected", "domains"), LIMITS)
def test_limit(f, end, expected, domains):
    goal, read = setting(domains)
    value, expected = limit_of(f, end, domains), read(expected)
    assert value is expected or (not is_infinite(value) and algebra_of(goal.facts).are_equal(value, expected)), value


@pytest.mark.parametrize(
    ("f", "end", "domains"),
    [
        ("sin(x)", "oo", ""),
        ("x*sin(x)", "oo", ""),
        ("(-1)^x", "oo", ""),
        ("x - floor(x)", "oo", ""),
        ("exp(x*sin(x))", "oo", ""),
        ("exp(sin(x))", "oo", ""),
        ("1/(x*sin(x))", "oo", ""),
        ("sqrt(x)*besselj(0, x)", "oo", ""),
        ("gamma(x)", "-oo", ""),
        ("uppergamma(x, x)/gamma(x)", "oo", ""),
        ("uppergamma(-1/2, x)", "0+", ""),
        ("besselj(-4/3, x)", "0+", ""),
        ("integral(exp(t^4)/t, t, x, 2*x)", "0+", ""),
        ("integral(x*exp(-x*t^4), t, 0, oo)", "0+", ""),
        ("sum(x/(1 + x)^k/log(k), k, 2, oo)", "0+", ""),
        ("sum(1/(k*log(k)), k, 2, x)", "oo", ""),
        ("sum(1/(k*log(k)), k, x, x^2)", "oo", ""),
        ("x*sum(exp(-sqrt(log(k)))/k, k, x, oo)", "oo", ""),
        ("log(log(log(x)))*integral(exp(-t^4), t, x, oo) + sin(x)", "oo", ""),
    ],
)
def test_no_limit_is_claimed(f, end, domains):
    with pytest.raises(Rejected):
        limit_of(f, end, domains)


@pytest.mark.parametrize(
    ("f", "end", "domains", "doubt"),
    [
        ("a*x", "oo", "a in [0, oo)", "a"),
        ("x^a", "0+", "a in [0, oo)", "a"),
        ("x/(a + x)", "0+", "a in [0, oo)", "a"),
        ("log(a + x)", "0+", "a in [0, oo)", "a"),
        ("p^x", "oo", "p in (0, 1]", "log(p)"),
        ("x^a - 2*x^b", "oo", "a in (0, oo), b in (0, oo)", "a - b"),
        ("(p*exp(-p*x) + q*exp(-q*x))*exp(q*x)", "oo", "q in (0, oo), p in (0, oo)", "p - q"),
        ("exp(x^a - 2*x^b)", "oo", "a in (0, oo), b in (0, oo)", "a - b"),
        ("atan(a*x)", "oo", "a in [0, oo)", "a"),
        ("gamma(a + x)", "0+", "a in [0, oo)", "a"),
        ("zeta(a + x)", "0+", "a in [1, oo)", "a - 1"),
        ("(a*x)^b", "0+", "a in (0, oo), b in [0, 1]", "b"),
    ],
)
def test_a_missing_sign_is_named(f, end, domains, doubt):
    goal, read = setting(domains)
    with pytest.raises(NeedsSign) as raised:
        limit_of(f, end, domains)
    assert any(algebra_of(goal.facts).are_equal(raised.value.term, side * read(doubt)) for side in (1, -1))


def test_partial_sums_tend_to_a_series_known_to_converge():
    goal, read = setting("")
    series = read("sum(1/(k*log(k)^2), k, 2, oo)")
    value = limit(goal.assuming(defined(series)), read("sum(1/(k*log(k)^2), k, 2, x)"), X, OO, from_above=False)
    assert algebra_of(()).are_equal(value, series)


def test_facts_about_the_variable_are_refused():
    goal, read = setting("x in (0, 1)")
    with pytest.raises(Rejected):
        limit(goal, read("x"), X, OO, from_above=False)
