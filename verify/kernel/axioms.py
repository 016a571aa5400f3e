"""Textbook facts about the primitives, beyond those that the normal form and the sign test use.

DLMF is the NIST Digital Library of Mathematical Functions.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from .arrays.axioms import ARRAY_AXIOMS
from .errors import Rejected
from .parser import parse
from .statements import Statement


class Axiom(NamedTuple):
    text: str
    source: str


AXIOMS: dict[str, Axiom] = {
    "log_reflects_le": Axiom("a <= b for a in (0, oo), b in (0, oo) if log(a) <= log(b)", "log increases"),
    "log_reflects_lt": Axiom("a < b for a in (0, oo), b in (0, oo) if log(a) < log(b)", "log increases"),
    "exp_reflects_le": Axiom("a <= b for a in R, b in R if exp(a) <= exp(b)", "exp increases"),
    "exp_reflects_lt": Axiom("a < b for a in R, b in R if exp(a) < exp(b)", "exp increases"),
    "log_reflects_eq": Axiom("a == b for a in (0, oo), b in (0, oo) if log(a) == log(b)", "log increases"),
    "exp_reflects_eq": Axiom("a == b for a in R, b in R if exp(a) == exp(b)", "exp increases"),
    "power_reflects_le": Axiom("a <= b for a in [0, oo), b in [0, oo), n in 1..oo if a^n <= b^n", "x^n increases"),
    "power_reflects_lt": Axiom("a < b for a in [0, oo), b in [0, oo), n in 1..oo if a^n < b^n", "x^n increases"),
    "power_reflects_eq": Axiom("a == b for a in [0, oo), b in [0, oo), n in 1..oo if a^n == b^n", "x^n increases"),
    "sin_reflects_zero": Axiom("x == 0 for x in (-pi, pi) if sin(x) == 0", "the zeros of sin are the multiples of pi"),
    "lambertw": Axiom("lambertw(x)*exp(lambertw(x)) == x for x in [-1/e, oo)", "the definition of W"),
    "gamma_duplication": Axiom(
        "gamma(2*x) == 2^(2*x - 1)*gamma(x)*gamma(x + 1/2)/sqrt(pi) for x in (0, oo)", "DLMF 5.5.5"
    ),
    "gamma_reflection": Axiom("gamma(x)*gamma(1 - x) == pi/sin(pi*x) for x in (0, 1)", "DLMF 5.5.3"),
    "beta_integral": Axiom(
        "integral(t^(a - 1)*(1 - t)^(b - 1), t, 0, 1) == beta(a, b) for a in (0, oo), b in (0, oo)", "DLMF 5.12.1"
    ),
    "beta_circular": Axiom(
        "integral(sin(t)^(2*a - 1)*cos(t)^(2*b - 1), t, 0, pi/2) == beta(a, b)/2 for a in (0, oo), b in (0, oo)",
        "DLMF 5.12.2",
    ),
    "exp_series": Axiom("sum(x^k/factorial(k), k, 0, oo) == exp(x) for x in R", "DLMF 4.2.19"),
    "cosh_series": Axiom("sum(y^k/factorial(2*k), k, 0, oo) == cosh(sqrt(y)) for y in [0, oo)", "DLMF 4.33.2"),
    "log_series": Axiom("sum(x^k/k, k, 1, oo) == -log(1 - x) for x in [-1, 1)", "DLMF 4.6.1"),
    "binomial_theorem": Axiom(
        "sum(binomial(n, k)*x^k*y^(n - k), k, 0, n) == (x + y)^n for n in 0..oo, x in R, y in R", "DLMF 1.2.2"
    ),
    "binomial_series": Axiom(
        "sum(gamma(a + k)/factorial(k)*x^k, k, 0, oo) == gamma(a)/(1 - x)^a for a in (0, oo), x in (-1, 1)",
        "DLMF 4.6.7",
    ),
    "zeta_series": Axiom("sum(1/k^s, k, 1, oo) == zeta(s) for s in (1, oo)", "DLMF 25.2.1"),
    "besseli_series": Axiom(
        "besseli(nu, x) == sum((x/2)^(nu + 2*k)/(factorial(k)*gamma(nu + k + 1)), k, 0, oo)"
        " for nu in (-1, oo), x in (0, oo)",
        "DLMF 10.25.2",
    ),
    "besselj_series": Axiom(
        "besselj(nu, x) == sum((-1)^k*(x/2)^(nu + 2*k)/(factorial(k)*gamma(nu + k + 1)), k, 0, oo)"
        " for nu in (-1, oo), x in (0, oo)",
        "DLMF 10.2.2",
    ),
    "besseli_integral": Axiom(
        "integral(exp(x*cos(t))*cos(n*t), t, 0, pi) == pi*besseli(n, x) for n in 0..oo, x in R", "DLMF 10.32.3"
    ),
    "besselj_integral": Axiom(
        "integral(cos(n*t - x*sin(t)), t, 0, pi) == pi*besselj(n, x) for n in 0..oo, x in R", "DLMF 10.9.2"
    ),
    **{name: Axiom(*axiom) for name, axiom in ARRAY_AXIOMS.items()},
}


@lru_cache(maxsize=256)
def axiom_statement(name: str) -> Statement:
    if name not in AXIOMS:
        raise Rejected(f"there is no axiom {name!r}")
    return parse(AXIOMS[name].text)
