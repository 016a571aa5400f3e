"""The inequalities of Cauchy-Schwarz and of Jensen for sums and integrals, each derived term by term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from ...kernel.algebra.polys import term_of
from ...kernel.parser import parse
from ...kernel.statements import Statement
from ...kernel.terms import ONE, RELATIONS, ZERO, Term, fresh, is_infinite, relation, substitute, var
from ..binders.bodies import Body, is_opaque, outer_binders, outermost
from ..binders.bounds import simplified
from ..binders.occurrences import open_binders, second_look
from ..holes import Hole
from ..problem import AS_WRITTEN, INEQUALITIES, Option, Problem, move
from ..shapes import raw_slope
from .estimates import by_other_body

MAX_BINDERS = 5


def _neighbours(problem: Problem, body: Body) -> list[Term]:
    """The other binders over this range, in the claim and in the facts."""
    terms = [problem.term, *(fact for fact in problem.goal.facts if fact.op in RELATIONS)]
    found = {
        body.algebra.argument(body.algebra.normal(body.body_of(t))): t
        for term in terms[::-1]
        for t in outer_binders(term)
        if body.is_aligned(t)
    }
    return [t for t in found.values() if not body.algebra.are_equal(body.body_of(t), body.body)][:MAX_BINDERS]


@move(*INEQUALITIES, order=AS_WRITTEN + 2.8, depth=1)
@second_look
def cauchy_schwarz(problem: Problem) -> Iterator[Option]:
    """For three binders whose bodies satisfy w^2 == u*v."""
    for mixed in (t for t in open_binders(problem) if t.op != "prod"):
        body = Body(problem.goal, mixed)
        others = _neighbours(problem, body) + [body.of(ONE)] * (not any(map(is_infinite, body.ends)))
        for u, v in combinations(others, 2):
            fact = relation(mixed**2, "<=", u * v)
            is_new = not any(
                f.op == "<=" and problem.algebra.are_equal(f.args[1] - f.args[0], u * v - mixed**2)
                for f in problem.goal.facts
            )
            if is_new and body.algebra.are_equal(body.body**2, body.body_of(u) * body.body_of(v)):
                yield Option("Cauchy-Schwarz", partial(_by_discriminant, fact, [u, mixed, v]), -1)


def _by_discriminant(fact: Term, parts: list[Term], hole: Hole) -> None:
    """U*y^2 - 2*W*y + V is the sum of a square, for every y. So W^2 <= U*V."""
    general = parse("w^2 <= u*v for u in R, w in R, v in R if u >= 0 and (u*y^2 - 2*w*y + v >= 0 for y in R)")
    lemma = hole.have(fact)[0].stated()
    source, *_, leading, parabola, last = lemma.apply("use", statement=general.formula, values=parts)
    last.conclude_from(fact)
    leading.stated().apply("termwise", weights=[ONE], parts=parts[:1])
    inner = parabola.stated().apply("intro")[0]
    y = inner.goal.variables[-1]
    inner.apply("termwise", weights=[y**2, -2 * y, ONE], parts=parts)
    # The parabola is taken at its vertex or, if it is a line, where that would be -1.
    (u, w, v), everywhere = general.variables, general.hypotheses[1]
    upright, flat = source.stated().apply("intro")[0].split(relation(u, ">"))
    upright.use(Statement.of(everywhere), [w / u])
    sloping = flat.eliminate(u, ZERO).split(relation(w, "!="))[0]
    sloping.use(Statement.of(substitute(everywhere, {u: ZERO})), [(v + 1) / (2 * w)])


@move(*INEQUALITIES, order=AS_WRITTEN + 2.9, depth=1)
@second_look
def jensen(problem: Problem) -> Iterator[Option]:
    """Reads a body as a function of the other bodies, and compares it with its tangent plane at their means."""
    for binder in (t for t in open_binders(problem) if t.op != "prod" and is_opaque(t)):
        body = Body(problem.goal, binder)
        if not any(map(is_infinite, body.ends)) and (plane := _tangent(body, _neighbours(problem, body))) is not None:
            yield from by_other_body(problem, binder, "Jensen", plane)


def _tangent(body: Body, others: list[Term]) -> Term | None:
    equations = (fact.args for fact in body.goal.facts if fact.op == "==")
    given = {a: b for pair in equations for a, b in (pair, pair[::-1]) if a in others and not is_opaque(b)}
    algebra, f = body.algebra, body.body
    coordinates: dict[Term, Term] = {}  # a variable for a body -> its binder
    solved: dict[Term, Term] = {}
    for other in sorted(others, key=lambda t: t.size):
        y = fresh(var("y"), [*body.inner.variables, *coordinates])
        g = substitute(body.body_of(other), solved)
        unknowns = [t for t in outermost(g, lambda t: t.op == "opaque") if body.varies(t)]
        if len(unknowns) == 1:
            weight = substitute(g, {unknowns[0]: ONE})
            if algebra.are_equal(g, weight * unknowns[0]):
                solved[unknowns[0]], coordinates[y] = y / weight, other
    f = substitute(f, solved)
    if not coordinates or body.varies(f):
        return None
    length = body.hi - body.lo + int(body.is_discrete)
    means = {y: simplified(body, given.get(other, other) / length) for y, other in coordinates.items()}
    plane = substitute(f, means)
    for y, other in coordinates.items():
        plane += substitute(raw_slope(f, y), means) * (body.body_of(other) - means[y])
    return None if algebra.are_equal(plane, body.body) else term_of(algebra.normal(plane))
