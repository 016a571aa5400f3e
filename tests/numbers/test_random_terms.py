"""Expansions at infinity and complex continuations of random terms, against their values at points."""

from random import Random

import pytest
from flint import acb, arb, ctx, fmpq

from verify.kernel.continuation import Continuation
from verify.kernel.errors import Rejected
from verify.kernel.evaluation import Evaluator, Unknown, Work
from verify.kernel.growth import LOGLOG, Growth
from verify.kernel.intervals import ZERO_ONLY, Interval
from verify.kernel.ranges import exp, log, power
from verify.kernel.terms import PI, call, num, relation, var
from verify.kernel.values import as_interval

X = var("x")
TRIALS = 300
UNARY = [
    "exp",
    "exp",
    "log",
    "log",
    "sqrt",
    "neg",
    "abs",
    "sin",
    "cos",
    "atan",
    "tanh",
    "floor",
    "ceil",
    "erfc",
    "gamma",
    "loggamma",
    "asinh",
    "cosh",
    "acosh",
    "asin",
    "tan",
]
BINARY = ["add", "add", "sub", "sub", "mul", "mul", "div", "div", "pow", "min", "max", "binomial"]


def random_term(random, depth):
    kind = random.random()
    if depth == 0 or kind < 0.1:
        return random.choice((X, X, X, 1 / X, PI, num(fmpq(random.randrange(-6, 40), random.choice((1, 1, 2, 3))))))
    a, b = random_term(random, depth - 1), random_term(random, depth - 1)
    if kind < 0.2:
        return a ** fmpq(random.randrange(-4, 5), random.choice((1, 2)))
    if kind < 0.24:
        return call("piecewise", relation(a, random.choice(("<", ">=", "==")), b), b, X)
    return call(random.choice(UNARY), a) if kind < 0.55 else call(random.choice(BINARY), a, b)


def value_at(term, x):
    """Raises `Undefined`, which fails the test: an expansion or a continuation says that the term has a value."""
    return Evaluator({X: num(x)}).interval(term)


def expansion_at(expansion, x):
    def scale(p, q):
        return log(log(x)) if (p, q) == LOGLOG else power(x, Interval.of(p)) * power(log(x), Interval.of(q))

    exponents = [sum((as_interval(a) * scale(*key) for key, a in m.items()), ZERO_ONLY) for _, m in expansion]
    return sum((as_interval(c) * exp(e) for (c, _), e in zip(expansion, exponents, strict=True)), ZERO_ONLY)


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(128):
        yield


def test_an_expansion_holds_from_its_start_on():
    random, compared = Random(1), 0
    for _ in range(TRIALS):
        term, start = random_term(random, random.choice((2, 3, 4))), random.choice((16, 17, 100, 10**4))
        try:
            growth = Growth(Evaluator({}, Work(30_000)), X, start)
            expansion = growth.expand(term)
            for x in (fmpq(start), start + fmpq(1, 3), fmpq(3 * start + 1), fmpq(start) ** 3, fmpq(10) ** 30):
                value = value_at(term, x)
                assert not value.certainly("!=", expansion_at(expansion, Interval.of(x))), (term, start, x)
                assert not value.certainly("!=", growth.range(expansion)), (term, start, x)
                compared += 1
        except (Unknown, Rejected):
            continue
    assert compared > TRIALS


def test_a_continuation_holds_the_real_values_in_its_ball():
    random, compared = Random(2), 0
    for _ in range(TRIALS):
        term, centre = random_term(random, random.choice((1, 2, 3))), fmpq(random.randrange(-30, 60), 8)
        radius = fmpq(1, random.choice((2, 16, 1024)))
        try:
            ball = Continuation(Evaluator({}), term, X)(acb(arb(centre, radius), arb(0, radius)))
            for x in (centre - radius, centre, centre + radius):
                assert ball.overlaps(acb(value_at(term, x).ball())), (term, x)
                compared += 1
        except (Unknown, Rejected):
            continue
    assert compared > TRIALS
