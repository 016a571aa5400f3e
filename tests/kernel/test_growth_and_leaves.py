"""Growth at infinity and the leaves of a tree, on random terms with kinks, poles and jumps, against point values."""

import os
import re
from random import Random

from flint import ctx, fmpq

from verify.kernel.errors import Rejected
from verify.kernel.evaluation import Evaluator, Undefined, Unknown, Work
from verify.kernel.goals import Proof
from verify.kernel.growth import LOGLOG, Growth
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.ranges import exp, log
from verify.kernel.replay import check
from verify.kernel.terms import num, var
from verify.kernel.values import as_interval

SCALE = int(os.environ.get("VERIFY_RANDOM", "1"))
SHAPES = [
    "(a + b)",
    "(a - b)",
    "(a*b)",
    "(a/b)",
    "(a + b)",
    "(a*b)",
    "(a/b)",
    "(1/a)",
    "(a^2)",
    "(a^3)",
    "(a^(1/3))",
    "(a^(-3/2))",
    "(a^b)",
    "(2^a)",
    "(a^pi)",
    "(-a)",
    "exp(a)",
    "exp(-a)",
    "log(a)",
    "log(a)",
    "sqrt(a)",
    "sin(a)",
    "cos(a)",
    "tan(a)",
    "atan(a)",
    "asin(a)",
    "tanh(a)",
    "sinh(a)",
    "cosh(a)",
    "asinh(a)",
    "acosh(a)",
    "abs(a)",
    "min(a, b)",
    "max(a, b)",
    "floor(a)",
    "gamma(a)",
    "loggamma(a)",
    "erf(a)",
    "erfc(a)",
    "binomial(a, b)",
    "piecewise(a < b, b, a + 1)",
    "piecewise(a <= 1, a, b)",
]


def random_text(rng, names, depth):
    if depth == 0:
        return rng.choice([*names, *names, *names, "1", "2", "(1/3)", "(-1)", "20"])
    parts = {"a": random_text(rng, names, depth - 1), "b": random_text(rng, names, rng.randrange(depth))}
    return re.sub(r"\b[ab]\b", lambda letter: parts[letter[0]], rng.choice(SHAPES))


def value_at(term, point):
    """An interval, None where the term is undefined, or the whole line."""
    try:
        with ctx.workprec(300):
            return Evaluator({x: num(value) for x, value in point.items()}).interval(term)
    except Undefined:
        return None
    except Unknown:
        return Interval.between(None, None)


def test_an_expansion_shows_that_the_term_is_defined_and_holds_its_values():
    x, rng, expanded = var("x"), Random(0), 0
    for _ in range(150 * SCALE):
        term, start = parse_term(random_text(rng, "x", rng.randint(2, 4)), scope_of([x])), rng.choice([16, 17, 1000])
        growth = Growth(Evaluator({}, Work(50_000)), x, start)
        try:
            expansion = growth.expand(term)
        except (Unknown, Rejected):
            continue
        expanded += 1
        for at in (start, start + 1, start + 4, 3 * start, start**2, start**9):
            here = Growth(growth.evaluator, x, at)
            actual = value_at(term, {x: fmpq(at)})
            assert actual is not None, (term, at)
            assert not actual.certainly("!=", growth.range(expansion)), (term, start, at)
            assert not actual.certainly("!=", value_of(expansion, here)), (term, start, at)
    assert expanded > 45 * SCALE


def value_of(expansion, here):
    """At the start of `here`."""
    total = Interval.of(0)
    for c, monomial in expansion:
        scales = {scale: log(here.log_start) if scale == LOGLOG else here._at_start(*scale) for scale in monomial}
        total += as_interval(c) * exp(sum((as_interval(a) * scales[s] for s, a in monomial.items()), Interval.of(0)))
    return total


def test_no_leaf_closes_a_box_with_a_point_that_fails():
    x, y, rng, tried = var("x"), var("y"), Random(1), 0
    for _ in range(80 * SCALE):
        names = rng.choice(["x", "xy"])
        text, width = random_text(rng, names, rng.randint(1, 3)), rng.choice([fmpq(1, 64), fmpq(1, 2), fmpq(3)])
        lows = {v: fmpq(rng.choice([0, 0, 1, 2, 3, 4, 8, 40, -1, -4]), 4) for v in (x, y)[: len(names)]}
        samples = [{v: lo + width * rng.choice([0, 0, 1, 4, 8, 8]) / 8 for v, lo in lows.items()} for _ in range(9)]
        term, guard = (parse_term(t, scope_of([x, y])) for t in (text, random_text(rng, names, 1)))
        hypothesis = ""
        if rng.random() < 0.3 and (edge := value_at(guard, samples[0])) and edge.rational_ends(99)[0] is not None:
            hypothesis, samples = f" if {guard} >= {edge.rational_ends(99)[0]}", samples[:1]
        values = [value_at(term, point) for point in samples]
        bounds = [-(10**99) if value is None else value.rational_ends(99)[1] for value in values]
        if None in bounds:
            continue
        domains = ", ".join(f"{v} in [{lo}, {lo + width}]" for v, lo in lows.items())
        formula = parse(f"{text} > {min(bounds)} for {domains}{hypothesis}").formula
        tried += 1
        for leaf in "0125~":
            for tree, precision in ((leaf, 53), (f"a{leaf}A{leaf}{leaf}", 53), (leaf, 64)):
                try:
                    check(formula, Proof("enclose_statement", {"tree": tree, "precision": precision}))
                except Rejected:
                    continue
                raise AssertionError(f"{tree} at {precision} bits proves {formula}")
    assert tried > 45 * SCALE
