"""Runs the box tests as Python in both arithmetics. A file that imports `arithmetic` has each test run in both."""

import math
from fractions import Fraction

import pytest
from flint import arb, ctx

from verify.kernel.boxes import balls, evaluation, float_functions, floats, models, quadratics, unary
from verify.kernel.boxes.engines import Balls
from verify.kernel.boxes.native import doubles_around
from verify.kernel.boxes.problems import box_and_formula
from verify.kernel.boxes.tape import Tape
from verify.kernel.boxes.workspace import monomials, workspace
from verify.kernel.parser import parse

in_arb = pytest.mark.parametrize("arithmetic", ["arb"], indirect=True)
in_doubles = pytest.mark.parametrize("arithmetic", ["doubles"], indirect=True)
LEFT_OVER = 7.0  # stands for what the last box left in memory


@pytest.fixture(autouse=True, params=["arb", "doubles"])
def arithmetic(request, monkeypatch):
    """For doubles, it exchanges the primitives as the compiler does."""
    if request.param == "doubles":
        primitives = vars(float_functions) | vars(floats) | {"Interval": floats.Span}
        for module in (evaluation, models, quadratics, unary):
            for name in vars(module).keys() & {*balls.__all__, "Interval"}:
                monkeypatch.setattr(module, name, primitives[name])
    with ctx.workprec(128):
        yield


def interval(lo, hi):
    return models.Interval(models.exact(float(lo)), models.exact(float(hi)))


class UsedMemory(Balls):
    def floats(self, size):
        return [LEFT_OVER] * size

    def numbers(self, size):
        return [models.exact(LEFT_OVER)] * size

    def intervals(self, size):
        return [interval(LEFT_OVER, LEFT_OVER)] * size

    def number_table(self, rows, size):
        return [self.numbers(size) for _ in range(rows)]

    def enclosures(self, values):
        if models.Interval is floats.Span:
            return [floats.Span(*doubles_around(value)) for value in values]
        return super().enclosures(values)


def space_of(text, order=0, claim=lambda formula: formula):
    """A workspace for a statement. Its domains give the box, and its hypotheses are the facts."""
    statement = parse(text)
    tape = Tape(statement.variables, statement.hypotheses, claim(statement.claim), statement.claim.args[:1])
    return workspace(tape, box_and_formula(statement)[0], order, UsedMemory())


def evaluated(term, domains, order=0):
    """A workspace that has been run, and the node of the term."""
    w = space_of(f"{term} > 0 for {domains}", order)
    evaluation.closes(w, order)
    return w, w.tape.watched[0]


def exactly(x):
    """An end, or the middle of a ball, as a fraction if it is finite."""
    if not math.isfinite(x := x if isinstance(x, float) else x.mid()):
        return float(x)
    if isinstance(x, float):
        return Fraction(x)
    mantissa, exponent = x.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def is_just_below(end, value, slack=1e-9):
    return exactly(end) == value or 0 <= Fraction(value) - exactly(end) <= slack * (1 + abs(value))


def fits(span, lo, hi):
    """Whether it holds [lo, hi] and hardly more."""
    if math.isinf(lo) and float(span.lo) != lo or math.isinf(hi) and float(span.hi) != hi:
        return False
    return is_just_below(span.lo, lo) and is_just_below((-span).lo, -hi)


def polynomial(w, node):
    """The terms of a model, as {"": 3, "xy": 2} for 3 + 2*x*y, with each variable scaled to [-1, 1]."""
    factors = monomials(w.dimension, len(w.count) - 1).factors[: w.count[w.degree[node]]]
    terms = {"".join("xyz"[v] for v in m): exactly(c) for m, c in zip(factors, w.coefficients[node], strict=False)}
    return {name: c for name, c in terms.items() if c}


def is_model(w, node, terms, radius):
    found = polynomial(w, node)
    is_near = all(abs(found.get(m, 0) - terms.get(m, 0)) < 1e-12 * (1 + abs(terms.get(m, 0))) for m in found | terms)
    return is_near and float(w.radius[node]) == pytest.approx(radius, 1e-9, 1e-11)


def holds_ball(span, ball):
    return arb(span.lo) <= ball <= arb(span.hi)
