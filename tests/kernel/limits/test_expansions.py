"""Each expansion has the textbook's terms, and an error that is neither smaller nor larger: see expansions.txt."""

from pathlib import Path

import pytest

from verify.kernel.algebra import algebra_of
from verify.kernel.algebra.polys import term_of
from verify.kernel.evident import opened
from verify.kernel.goals import Goal
from verify.kernel.limits.expansion import Expansion
from verify.kernel.limits.scales import VANISHING, Scales, powers_of
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.terms import NEG_OO, OO, ZERO, call, relation, substitute, var

X, T = var("x"), var("T")
LINES = Path(__file__).with_name("expansions.txt").read_text("utf-8").splitlines()
ROWS = [[field.strip() for field in line.split("::")] for line in LINES if line and not line.startswith("#")]


class Approach:
    """x tends to an end such as `oo`, `0+` or `a-`, as T tends to infinity."""

    def __init__(self, end, domains=""):
        self.goal = opened(Goal((), (), parse(f"0 == 0 for {domains}" if domains else "0 == 0").formula))
        self.from_above = end.endswith("+") or end == "-oo"
        if end.endswith("oo"):
            self.end, self.x = (NEG_OO, -T) if self.from_above else (OO, T)
        else:
            self.end = self.read(end[:-1])
            self.x = self.end + 1 / T if self.from_above else self.end - 1 / T
        self.algebra = algebra_of((*self.goal.facts, relation(T, ">", 100)))

    def read(self, text):
        return parse_term(text, scope_of([*self.goal.variables, X]))

    def expansion(self, order):
        return Expansion(self.goal, X, self.end, self.from_above, Scales.of(self.goal), order)

    def is_equal(self, in_t, in_x):
        return self.algebra.are_equal(in_t, substitute(in_x, {X: self.x}))


def written(monomial):
    assert monomial.op == "monomial"
    exponent = ZERO
    for scale, c in powers_of(monomial):
        inner = T if scale.op == "num" else written(scale)
        for _ in range(int(scale.value) if scale.op == "num" else 0):
            inner = call("log", inner)
        exponent += c * inner
    return call("exp", exponent)


def check_expansion(approach, term, order, terms, errors):
    series = approach.expansion(order).of(term)
    assert all(series.terms.values())
    total = sum((term_of(c) * written(m) for m, c in series.terms.items()), ZERO)
    assert approach.is_equal(total, approach.read(terms)), total
    if errors == "o":
        assert series.errors == (VANISHING,)
        return
    assert VANISHING not in series.errors
    found = list(map(written, series.errors))
    sizes = [call("abs", approach.read(error)) for error in errors.split("&") if error]
    assert len(found) == len(sizes), found
    assert all(any(approach.is_equal(error, size) for error in found) for size in sizes), found


@pytest.mark.parametrize(("term", "end", "order", "terms", "errors", "domains"), ROWS)
def test_expansion(term, end, order, terms, errors, domains):
    approach = Approach(end, domains)
    check_expansion(approach, approach.read(term), int(order), terms, errors)


@pytest.mark.parametrize(
    ("text", "terms", "errors"),
    [
        ("sum(k^2, k, 1, n)", "x^3/3 + x^2/2 + x/6", "1/x"),
        ("sum(1/k, k, 3, n)", "log(x) - digamma(1) - 3/2 + 1/(2*x) - 1/(12*x^2)", "log(x)/x^3"),
        ("sum(1/k^2, k, n, oo)", "1/x + 1/(2*x^2) + 1/(6*x^3)", "1/x^5"),
    ],
)
def test_sums_of_powers_follow_euler_and_maclaurin(text, terms, errors):
    check_expansion(Approach("oo"), along_integers(text), 2, terms, errors)


def along_integers(text):
    """The term with x for the integer n, which needs no rounding at the end of a sum."""
    n = var("n", "int")
    return substitute(parse_term(text, scope_of([n])), {n: X})
