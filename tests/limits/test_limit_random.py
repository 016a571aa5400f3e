"""Expansions of seeded random terms, against Arb far along the way."""

import random

import pytest
from flint import arb, ctx, fmpq

from verify.kernel.algebra.polys import term_of
from verify.kernel.enclosures import enclose
from verify.kernel.errors import Rejected
from verify.kernel.goals import Goal
from verify.kernel.intervals import Interval
from verify.kernel.limits.expansion import Expansion
from verify.kernel.limits.scales import Scales, powers_of
from verify.kernel.parser import instance
from verify.kernel.terms import ONE, OO, TRUE, ZERO, call, num, relation, var

X, A = var("x"), var("a")
GOAL = Goal((A,), (relation(A, ">", 0), relation(A, "<", 1)), TRUE)
PRECISION = 2500
# Each is defined for all real u and v.
SHAPES = """u + v; u - v; u*v; u/(1 + v^2); log(1 + u^2); sqrt(1 + u^2); abs(u); min(u, v); max(u, v); atan(u); sin(u);
    cos(u); erfc(atan(u)); exp(atan(u)); asinh(u); loggamma(abs(u) + 1/3); digamma(1/2 + u^2); polygamma(2, 1 + u^2);
    asin(u/sqrt(1 + u^2)); lambertw(u^2); (1 + u^2)^atan(v); floor(u); zeta(2 + atan(u)); besseli(1, atan(u));
    uppergamma(3/2, atan(u)^2); besselj(1/3, atan(u)^2); erfc(asinh(u)); besseli(1/3, log(1 + u^2));
    uppergamma(1/3, log(2 + u^2)); zeta(2 + log(1 + u^2)); gamma(1 + log(1 + u^2))"""


def random_term(rng, depth):
    if depth == 0:
        return rng.choice([X, X, 1 / X, X - 1, A * X, A, num(fmpq(rng.randint(-3, 3), 2))])
    return instance(
        "u v", rng.choice(SHAPES.split(";")), random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    )


def monomial_term(m, t):
    if any(scale.op == "num" and scale.value > 9 for scale, _ in powers_of(m)):
        return call("exp", t)  # o(1) promises no rate
    exponent = ZERO
    for scale, c in powers_of(m):
        inner = t if scale.op == "num" else monomial_term(scale, t)
        for _ in range(int(scale.value) if scale.op == "num" else 0):
            inner = call("log", inner)
        exponent += c * inner
    return call("exp", exponent)


def relative_error(f, series, end, bits):
    """|f - terms|/errors at t near 2^bits, from below; None where Arb cannot tell."""
    t = num(fmpq(2) ** bits + fmpq(1, 7))
    x = t if end is OO else end + 1 / t
    with ctx.workprec(PRECISION):
        box = {A: Interval.of(fmpq(2, 5)), X: enclose(x, {}, PRECISION)}
        rest = f - sum((term_of(c) * monomial_term(m, t) for m, c in series.terms.items()), ZERO)
        allowed = sum((monomial_term(m, t) for m in series.errors), num(2) ** -2000)
        return enclose(call("abs", rest) / allowed, box, PRECISION).lo


def expansions(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        f, end = random_term(rng, rng.randint(1, 3)), rng.choice([OO, ZERO, ONE])
        try:
            yield f, end, Expansion(GOAL, X, end, True, Scales.of(GOAL), rng.choice([1, 2, 3])).of(f)
        except Rejected:
            continue


def is_bounded(f, series, end):
    near, far = (relative_error(f, series, end, bits) for bits in (40, 160))
    return not far > 3 * near + arb(5)


@pytest.mark.parametrize("seed", range(3))
def test_the_error_term_bounds_the_error(seed):
    found = list(expansions(seed, 50))
    assert len(found) > 35
    assert [(f, end) for f, end, series in found if not is_bounded(f, series, end)] == []


def test_a_wrong_coefficient_would_be_seen():
    f = call("loggamma", X)
    series = Expansion(GOAL, X, OO, False, Scales.of(GOAL), 3).of(f)
    assert is_bounded(f, series, OO)
    assert not is_bounded(f + X**-1 / 1000, series, OO)
