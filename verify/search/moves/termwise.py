"""Compares sums, products and integrals through their bodies, and rearranges them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import term_of
from ...kernel.evident import is_evident
from ...kernel.rules.evaluating import combination
from ...kernel.terms import ONE, ZERO, Term, call, is_infinite, make, relation, substitute
from ..binders.bodies import Body, has_binder, outer_binders
from ..binders.bounds import simplified
from ..binders.occurrences import open_binders, rate_in, second_look
from ..binders.rewriting import Rewriting
from ..holes import Hole
from ..problem import AS_WRITTEN, INEQUALITIES, SIGNED, Option, Problem, move
from . import slopes


@move(*SIGNED, order=AS_WRITTEN + 2.5)
def term_by_term(problem: Problem) -> Iterator[Option]:
    """A combination of binders over one range. What else the margin has is spread over it, or kept apart."""
    parts = outer_binders(problem.term)
    if not open_binders(problem) or parts[0].op == "prod":
        return
    body = Body(problem.goal, parts[0])
    rates = [rate_in(problem, part) for part in parts if body.is_aligned(part)]
    weights = [term_of(rate) for rate, is_linear in rates if is_linear and not has_binder(term_of(rate))]
    if len(weights) < len(parts):
        return
    terms = combination(weights, list(map(body.body_of, parts)))
    rest = simplified(body, substitute(problem.term, dict.fromkeys(parts, ZERO)))
    compare = methodcaller("apply", "termwise", weights=weights, parts=parts)
    if body.samples.allows(relation(terms, problem.op if rest is ZERO else ">=")):
        if rest is ZERO:
            yield Option("term by term", compare, 0)
        elif problem.op != "==" and problem.samples.allows(apart := relation(rest, problem.op)):
            others = relation(problem.term - rest, ">=")
            yield Option(
                "term by term, the rest apart", lambda h: compare(h.combine([apart], [others])[others].stated())
            )
    for measure, total in _measures(body) if rest is not ZERO else ():
        share = simplified(body, rest / total)
        if body.samples.allows(relation(terms + share * body.body_of(measure), problem.op)):
            cost = 0 if any(body.samples.signs(terms)) else 1
            spread = {"weights": [*weights, share], "parts": [*parts, measure]}
            yield Option(f"term by term, the rest by {measure}", methodcaller("apply", "termwise", **spread), cost)


def _measures(body: Body) -> Iterator[tuple[Term, Term]]:
    """Binders over this range whose totals are known."""
    for fact in (fact for fact in body.goal.facts if fact.op == "=="):
        for measure, total in (fact.args, fact.args[::-1]):
            if measure.op == body.op and body.is_aligned(measure) and not has_binder(total) and total is not ZERO:
                yield measure, total
    if not any(map(is_infinite, body.ends)):
        yield body.of(ONE), body.hi - body.lo + int(body.is_discrete)


@move(">=", order=AS_WRITTEN + 2.5)
def factor_by_factor(problem: Problem) -> Iterator[Option]:
    """Two products over one range, or a product and 0 or 1."""
    parts = outer_binders(problem.term)
    if not 0 < len(parts) <= 2 or parts[0].op != "prod" or not open_binders(problem):
        return
    body = Body(problem.goal, parts[0])
    for other in parts[1:] or [body.of(ZERO), body.of(ONE)]:
        for small, large in ((parts[0], other), (other, parts[0])) if body.is_aligned(other) else ():
            lemma, rest = relation(small, "<=", large), relation(problem.term - (large - small), ">=")
            if is_evident(problem.goal._replace(claim=rest)):
                yield Option("factor by factor", partial(_factorwise, lemma, rest), 0)


def _factorwise(lemma: Term, rest: Term, hole: Hole) -> None:
    hole.combine([lemma], [rest])[lemma].stated().apply("factorwise")


@move(*SIGNED, order=AS_WRITTEN + 4, depth=1)
@second_look
def rearranged(problem: Problem) -> Iterator[Option]:
    """A product becomes a sum of logarithms, and a double sum is taken in the other order."""
    for binder in open_binders(problem):
        body = Body(problem.goal, binder)
        if body.op == "prod" and body.samples.allows(relation(body.body, ">")):
            is_positive = body.algebra.sign_of(body.body) == POSITIVE
            yield Option("logarithms of the factors", partial(_exponentiate, binder), -1 if is_positive else 1)
            is_small = body.samples.strict_sign(body.body - 1) == NEGATIVE
            if is_small and problem.likely_sign(rate_in(problem, binder)[0]) == POSITIVE:
                yield Option("logarithms of their reciprocals", partial(_exponentiate_inverted, binder), -1)
        inner = [t for t in outer_binders(body.body) if t.op == "sum" and body.varies(t)]
        if body.op == "sum" and len(inner) == 1 and not any(map(is_infinite, (*body.ends, *inner[0].args[2:]))):
            row, weight = Body(body.inner, inner[0]), body.weight_of(inner[0])
            if weight is not None and (new := _exchanged(body, row, weight)) is not None:
                yield Option("the other order", partial(_exchange, binder, body.of(row.of(weight * row.body)), new))


def _exponentiate(product: Term, hole: Hole) -> None:
    Rewriting(hole).apply("exponentiate", product)


def _exponentiate_inverted(product: Term, hole: Hole) -> None:
    """Bounds on a sum look for positive terms."""
    rewriting = Rewriting(hole)
    logarithms = rewriting.body(rewriting.apply("exponentiate", product).args[0])
    rewriting.apply("linearity", logarithms.binder, weights=[-ONE], parts=[logarithms.of(-logarithms.body)])


def _exchanged(body: Body, row: Body, weight: Term) -> Term | None:
    """For an inner range whose ends are constant, or the outer index plus a constant."""
    i, j = body.x, row.x
    gaps = [simplified(row, end - i) if body.varies(end) else None for end in row.ends]
    if any(gap is not None and body.varies(gap) for gap in gaps):
        return None
    ends = [simplified(body, body.at(end, outer)) for end, outer in zip(row.ends, body.ends, strict=True)]
    algebra = Body(body.goal, make("sum", ZERO, j, *ends)).algebra
    first, last = (
        end if gap is None else term_of(algebra.normal(call(op, end, j - gap)))
        for op, end, gap in zip(("max", "min"), body.ends, gaps[::-1], strict=True)
    )
    return make("sum", make("sum", weight * row.body, i, first, last), j, *ends)


def _exchange(binder: Term, old: Term, new: Term, hole: Hole) -> None:
    rewriting = Rewriting(hole)
    rewriting.apply("linearity", binder, weights=[ONE], parts=[old])
    rewriting.apply("exchange", old, new=new)


@move(*INEQUALITIES, order=AS_WRITTEN + 2.7, depth=1)
@second_look
def along_an_end(problem: Problem) -> Iterator[Option]:
    """Divides by the coefficient of an integral, which then leaves the derivative in a variable of its ends."""
    integrals = [t for t in open_binders(problem) if t.op == "integral"]
    movers = [x for x in problem.variables if all(x not in t.args[0].free for t in integrals)]
    if len(integrals) != 1 or integrals[0].free.isdisjoint(movers):
        return
    rate, is_linear = rate_in(problem, integrals[0])
    sign = problem.likely_sign(rate)
    if is_linear and sign in (POSITIVE, NEGATIVE):
        size = polys.product_term(*problem.algebra.factor(polys.scale(rate, 1 if sign == POSITIVE else -1)))
        rest = substitute(problem.term, {integrals[0]: ZERO}) / size
        claim = relation(rest + integrals[0] if sign == POSITIVE else rest - integrals[0], problem.op)
        alone = Problem(Hole(problem.goal).combine([relation(size, ">"), claim])[claim].stated().goal, problem.search)
        alone.notes["forms"] = [slopes.Form(alone, x, ()) for x in movers if x in integrals[0].free]

        def run(option: Option, hole: Hole) -> None:
            option.run(hole.combine([relation(size, ">"), claim])[claim].stated())

        for family in (slopes.monotone, slopes.concave, slopes.unimodal, slopes.monotone_near_an_end):
            yield from (Option(option.name, partial(run, option), -1) for option in family(alone))
