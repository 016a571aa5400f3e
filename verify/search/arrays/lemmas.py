"""Cauchy-Schwarz and the triangle inequality, proved from `dot(v, v) >= 0`. A proof takes in those it uses."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ...kernel.arrays.notation import dot, minus, plus, scale, times
from ...kernel.arrays.shapes import rows
from ...kernel.goals import Goal, Proof
from ...kernel.parser import parse
from ...kernel.statements import Statement
from ...kernel.terms import ONE, ZERO, Term, call, holds, make, num, relation
from ..holes import Hole

_PAIR = "for n in 1..oo, u, v in R^n"


def norm(x: Term) -> Term:
    return make("norm", x)


class Form(NamedTuple):
    """The semidefinite form of `upper - lower` for a Loewner relation, or with no relation the inner product."""

    order: Term | None = None

    @property
    def matrix(self) -> Term:
        assert self.order is not None
        return minus(self.order.args[1], self.order.args[0])

    def at(self, x: Term, y: Term) -> Term:
        return dot(x, y if self.order is None else times(self.matrix, y))

    def with_square(self, hole: Hole, x: Term) -> Hole:
        """The goal, knowing that the form is not negative at x."""
        if self.order is None:
            return hole.axiom("square", rows(x), x)
        return self.weakened(hole).axiom("order_on_forms", rows(x), *self.order.args, x)

    def weakened(self, hole: Hole) -> Hole:
        if self.order is None or make("preceq", *self.order.args) in hole.goal.facts:
            return hole
        return hole.axiom("strict_order_is_weak", rows(self.matrix), *self.order.args)


class Lemma(NamedTuple):
    text: str
    script: Callable[..., object]  # takes the hole for the claim and the statement's variables

    def at(self, hole: Hole, *values: Term) -> Hole:
        """The goal with an instance as a fact. The lemma is proved at its first use, from no facts."""
        statement, proof = _proved(self)
        if statement.formula not in hole.goal.facts:
            source, hole = hole.apply("use", statement=holds(statement.formula), values=[])
            source.fill(proof)
        return hole.use(statement, [rows(values[0]), *values])


@cache
def _proved(lemma: Lemma) -> tuple[Statement, Proof]:
    statement = parse(lemma.text)
    root = Hole(Goal.of(statement.formula))
    lemma.script(root.stated().apply("intro")[0], *statement.variables[1:])
    return statement, root.proof()


def _cauchy_schwarz(hole: Hole, u: Term, v: Term, *ends: Term) -> None:
    """The form at u - t*v is not negative. Take the least t or, if the form is linear in t, one that makes it -1."""
    form = Form(make("preceq", *ends) if ends else None)
    uu, uv, vv = form.at(u, u), form.at(u, v), form.at(v, v)

    def square(case: Hole, t: Term) -> tuple[Hole, Term]:
        w = minus(u, scale(t, v))
        case = form.with_square(case, w)
        return case, case.goal.facts[-1]

    curved, flat = form.with_square(form.with_square(hole, u), v).split(relation(vv, ">"))
    curved, least = square(curved, uv / vv)
    curved.combine([least, relation(vv, ">")])
    level, sloped = flat.split(relation(uv, "=="))
    level.combine([relation(uv, "=="), -uv], [relation(uu, ">="), relation(vv, ">=")])
    t = (uu + 1) / (2 * uv)
    sloped, negative = square(sloped, t)
    sloped.absurd().stated().combine([negative], [relation(vv, "<="), relation(t**2, ">=")], [relation(ONE, ">")])


def _by_squares(hole: Hole, smaller: Term, larger: Term) -> Hole:
    """The hole for `smaller^2 <= larger^2`, which gives the claim `smaller <= larger`."""
    return hole.apply("axiom", name="power_reflects_le", values=[smaller, larger, num(2)])[-2].stated()


def _dot_bound(hole: Hole, u: Term, v: Term) -> None:
    hole = CAUCHY_SCHWARZ.at(hole, u, v)
    size = call("abs", dot(u, v))
    bound, rest = hole.have(relation(size, "<=", norm(u) * norm(v)))
    _by_squares(bound.stated(), size, norm(u) * norm(v)).combine([hole.goal.facts[-1]])
    for side, signed in zip(rest.apply("intro"), (-dot(u, v), dot(u, v)), strict=True):
        side.combine([rest.goal.facts[-1]], [relation(size, ">=", signed)])


def _triangle(hole: Hole, u: Term, v: Term) -> None:
    hole = DOT_BOUND.at(hole, u, v)
    _by_squares(hole, norm(plus(u, v)), norm(u) + norm(v)).combine([hole.goal.facts[-1], relation(2, ">", ZERO)])


CAUCHY_SCHWARZ = Lemma(f"dot(u, v)^2 <= dot(u, u)*dot(v, v) {_PAIR}", _cauchy_schwarz)
CAUCHY_SCHWARZ_OF_FORMS = Lemma(
    f"dot(u, (B - A)*v)^2 <= dot(u, (B - A)*u)*dot(v, (B - A)*v) {_PAIR}, A, B in R^(n, n) if A <= B", _cauchy_schwarz
)
DOT_BOUND = Lemma(f"-(norm(u)*norm(v)) <= dot(u, v) <= norm(u)*norm(v) {_PAIR}", _dot_bound)
TRIANGLE = Lemma(f"norm(u + v) <= norm(u) + norm(v) {_PAIR}", _triangle)
