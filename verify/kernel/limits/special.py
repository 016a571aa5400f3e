"""Expansions of the transcendental functions. Section numbers are those of the DLMF."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, reduce
from math import factorial, prod

from flint import fmpq

from ..algebra import algebra_of
from ..algebra.signs import POSITIVE, ZERO_SIGN
from ..calculus import derivative
from ..errors import Rejected, require
from ..functions import FUNCTIONS
from ..parser import instance
from ..terms import NEG_OO, ONE, OO, ZERO, Term, call, conjuncts, is_infinite, margin, num, substitute, var
from .expansion import Expansion, expands
from .scales import FLAT, NeedsSign
from .series import Imprecise, Series

# Where each function is analytic in its last argument. The formulas for all its derivatives are defined there.
ANALYTIC = {
    **dict.fromkeys(("sin", "cos", "atan", "erfc", "gegenbauer", "chebyshevt", "hermite"), "0 < 1"),
    **dict.fromkeys(("loggamma", "digamma", "polygamma", "uppergamma", "besseli", "besselj"), "x > 0"),
    "asin": "x > -1 and x < 1",
    "lambertw": "x > -1/e",
    "zeta": "x != 1",
}

# (function, where its last argument x tends) -> a formula that equals it near there.
_IDENTITIES = {
    ("atan", OO): "pi/2 - atan(1/x)",
    ("atan", NEG_OO): "-pi/2 - atan(1/x)",
    ("asin", ONE): "pi/2 - 2*asin(sqrt((1 - x)/2))",
    ("asin", -ONE): "2*asin(sqrt((1 + x)/2)) - pi/2",
    ("erfc", OO): "uppergamma(1/2, x^2)/sqrt(pi)",
    ("erfc", NEG_OO): "2 - erfc(-x)",
    ("loggamma", ZERO): "loggamma(x + 1) - log(x)",
    ("digamma", ZERO): "digamma(x + 1) - 1/x",
    ("polygamma", ZERO): "polygamma(n, x + 1) - (-1)^n*factorial(n)/x^(n + 1)",
}

# The same for asymptotic series, as (factor, terms): the function is factor * (terms before the last + O(the last)).
# A last term has no coefficient, since a coefficient may be 0. The builder takes the number of terms and the arguments.
Asymptotic = tuple[Term, list[Term]]
_SERIES: dict[tuple[str, Term], Callable[..., Asymptotic]] = {}


def _at(end: Term, *ops: str) -> Callable[[Callable[..., Asymptotic]], Callable[..., Asymptotic]]:
    def register(builder: Callable[..., Asymptotic]) -> Callable[..., Asymptotic]:
        _SERIES.update({(op, end): builder for op in ops})
        return builder

    return register


def rising(a: Term, k: int) -> Term:
    return prod((a + j for j in range(k)), start=ONE)


def bernoulli_tail(count: int, s: Term, x: Term) -> list[Term]:
    """The Euler-Maclaurin terms that follow x^(1 - s)/(s - 1) in zeta(s, x), divided by x^(-s) (25.11.43)."""
    steps = range(2, count + 2, 2)
    terms = [rising(s, k - 1) * (fmpq.bernoulli(k) / factorial(k)) * x ** (1 - k) for k in steps]
    return [ONE / 2, *terms, x ** (-1 - steps[-1])]


@_at(OO, "loggamma")
def _stirling(count: int, op: str, x: Term) -> Asymptotic:  # 5.11.1
    steps = range(2, count + 2, 2)
    terms = [num(fmpq.bernoulli(k) / (k * (k - 1))) * x ** (1 - k) for k in steps]
    return ONE, [instance("x", "(x - 1/2)*log(x) - x + log(2*pi)/2", x), *terms, x ** (-1 - steps[-1])]


@_at(OO, "digamma")
def _digamma(count: int, op: str, x: Term) -> Asymptotic:  # 5.11.2
    return -1 / x, [-x * call("log", x), *bernoulli_tail(count, ONE, x)]


@_at(OO, "polygamma")
def _polygamma(count: int, op: str, n: Term, x: Term) -> Asymptotic:  # 25.11.12
    return instance("n x", "-(-1)^n*factorial(n)/x^(n + 1)", n, x), [x / n, *bernoulli_tail(count, n + 1, x)]


@_at(OO, "uppergamma")
def _upper_tail(count: int, op: str, s: Term, x: Term) -> Asymptotic:  # 8.11.2
    return x ** (s - 1) * call("exp", -x), [*(rising(s - k, k) * x**-k for k in range(count)), x**-count]


@_at(ZERO, "uppergamma")
def _lower_tail(count: int, op: str, s: Term, x: Term) -> Asymptotic:  # 8.7.3, for s > 0
    terms = [-(x**s) * (-x) ** k / ((s + k) * factorial(k)) for k in range(count)]
    return ONE, [call("gamma", s), *terms, x**s * x**count]


@_at(OO, "lambertw")
def _lambertw(count: int, op: str, x: Term) -> Asymptotic:  # 4.13.10
    a, b = call("log", x), call("log", call("log", x))
    return ONE, [a - b, b / a, b * (b - 2) / (2 * a**2), (b / a) ** 3]


@_at(OO, "zeta")
def _dirichlet(count: int, op: str, x: Term) -> Asymptotic:
    return ONE, [ONE, *(num(k) ** -x for k in range(2, count + 2))]


@_at(ONE, "zeta")
def _zeta_pole(count: int, op: str, x: Term) -> Asymptotic:  # 25.2.4
    return ONE, [1 / (x - 1), -call("digamma", 1), x - 1]


@_at(ZERO, "besseli", "besselj")
def _bessel_series(count: int, op: str, nu: Term, x: Term) -> Asymptotic:  # 10.2.2 and 10.25.2, for nu > -1
    q = x**2 / (4 if op == "besseli" else -4)
    terms = [q**k / (rising(nu + 1, k) * factorial(k)) for k in range(count)]
    return (x / 2) ** nu / call("gamma", nu + 1), [*terms, q**count]


@_at(OO, "besseli")
def _hankel(count: int, op: str, nu: Term, x: Term) -> Asymptotic:  # 10.40.1
    half = fmpq(1, 2)
    terms = [rising(half - nu, k) * rising(half + nu, k) / factorial(k) * (2 * x) ** -k for k in range(count)]
    return instance("x", "exp(x)/sqrt(2*pi*x)", x), [*terms, x**-count]


@_at(OO, "besselj")
def _bessel_envelope(count: int, op: str, nu: Term, x: Term) -> Asymptotic:  # 10.17.3
    return ONE, [x ** fmpq(-1, 2)]


def summed(e: Expansion, asymptotic: Asymptotic) -> Series:
    factor, (*terms, error) = asymptotic
    return e.multiply(e.of(factor), e.add(*map(e.of, terms), e.bound(e.of(error))))


@expands(*ANALYTIC)
def _function(e: Expansion, t: Term) -> Series:
    *fixed, u = t.args
    require(all(e.x not in arg.free for arg in fixed), f"{t} varies in more than its last argument")
    try:
        centre = e.limit(u)
    except (NeedsSign, Imprecise) as failure:
        if t.op not in ("sin", "cos", "atan", "erfc"):
            raise
        e.note(failure)
        return Series({}, (FLAT,))
    if is_infinite(centre) and t.op in ("sin", "cos"):
        return Series({}, (FLAT,))
    parameters = FUNCTIONS[t.op].parameters
    if not is_infinite(centre):
        conditions = conjuncts(instance("x", ANALYTIC[t.op], centre))
        if all(map(e.algebra.signs.shows, conditions)):
            return _taylor(e, t, centre)
        edges = [end for op, end in (*_IDENTITIES, *_SERIES) if op == t.op and not is_infinite(end)]
        centre = next((edge for edge in edges if e.algebra.are_equal(centre, edge)), centre)
    if (t.op, centre) in _IDENTITIES:
        return e.of(instance(parameters, _IDENTITIES[t.op, centre], *t.args))
    if (t.op, centre) in _SERIES:
        if centre is ZERO:
            require(e.truth(instance(parameters, "s > 0" if t.op == "uppergamma" else "nu > -1", *t.args)), "a pole")
        return summed(e, _SERIES[t.op, centre](e.order, t.op, *t.args))
    require(not is_infinite(centre), f"{t.op} has no expansion at {centre}")
    doubt = next(NeedsSign(margin(c)[0]) for c in conditions if not e.algebra.signs.shows(c))
    if not e.is_defined(call(t.op, *fixed, centre)):
        e.settled_sign(e.algebra.normal(doubt.term))
        raise Rejected(f"{t.op} has no expansion at {centre}")
    e.note(doubt)
    return e.near(call(t.op, *fixed, centre))  # it is continuous on its domain


_Y = var("point of expansion")


def _taylor(e: Expansion, t: Term, centre: Term) -> Series:
    count = e.order if FUNCTIONS[t.op].derivative else 0
    formulas = [_derivative(call(t.op, *t.args[:-1], _Y), k) for k in range(count + 1)]
    coefficients = [e.algebra.normal(substitute(d, {_Y: centre}) / factorial(k)) for k, d in enumerate(formulas)]
    return e.power_series(coefficients, e.distance(t.args[-1]))


@lru_cache(maxsize=1 << 10)
def _derivative(function: Term, k: int) -> Term:
    """The k-th derivative in _Y, on the open set where the function is analytic."""
    if k == 0:
        return function
    algebra = algebra_of(tuple(conjuncts(instance("x", ANALYTIC[function.op], _Y))))
    return algebra.argument(algebra.normal(derivative(_derivative(function, k - 1), _Y)))


@expands("gamma")
def _gamma(e: Expansion, t: Term) -> Series:
    u = t.args[0]
    centre = e.limit(u)
    sign = POSITIVE if centre is OO else 0 if centre is NEG_OO else e.settled_sign(e.algebra.normal(centre))
    if sign not in (POSITIVE, ZERO_SIGN):
        raise Rejected(f"gamma has no expansion at {centre}")
    return e.of(call("exp", call("loggamma", u)) if sign == POSITIVE else call("gamma", u + 1) / u)


@expands("binomial")
def _binomial(e: Expansion, t: Term) -> Series:
    n, k = t.args
    require(e.truth(instance("n k", "n > -1 and k > -1 and n - k > -1", n, k)), f"{t} has no expansion")
    above, *below = (call("loggamma", z + 1) for z in (n, k, n - k))
    return e.of(call("exp", reduce(Term.__sub__, below, above)))
