"""That a series, an infinite product or an integral is defined."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from operator import methodcaller

from ...kernel.algebra.polys import subtract, term_of
from ...kernel.algebra.quantified import envelopes_in
from ...kernel.errors import Rejected
from ...kernel.rules.spans import BINDING
from ...kernel.terms import ONE, OO, Term, call, is_infinite, num, relation, substitute, subterms
from ..binders.bodies import Body, is_opaque, outermost
from ..binders.closed_forms import evaluate_some, inner_kink
from ..binders.rewriting import Rewriting, or_in_cases
from ..binders.tables import open_ends
from ..holes import Hole
from ..problem import STRUCTURE, Option, Problem, move
from ..shapes import grouped


@move("defined", order=STRUCTURE + 1)
def convergence(problem: Problem) -> Iterator[Option]:
    binder = problem.term.args[0]
    if binder.op not in BINDING:
        return
    body = Body(problem.goal, binder)
    if body.op == "prod":
        yield Option("logarithms", lambda hole: hole.apply("exponentiate", old=binder), 0)
        return
    if body.is_discrete and not any(map(is_infinite, body.ends)):
        return
    yield from _by_known_ones(body)
    yield Option("by its growth", partial(or_in_cases, partial(_by_growth, binder)), 0)
    yield Option("by its value", partial(or_in_cases, partial(evaluate_some, [binder], None)), 0)
    for majorant in _majorants(body):
        yield Option(f"below {majorant}", methodcaller("apply", "dominated", majorant=body.of(majorant)), 1)
    if body.is_discrete and body.hi is OO and any(t.op == "pow" and t.args[0] is -ONE for t in subterms(body.body)):
        yield Option("by averaging neighbours", partial(or_in_cases, partial(_by_averaging, binder)), 1)


def _by_growth(binder: Term, hole: Hole) -> None:
    rewriting = Rewriting(hole)
    body = rewriting.body(binder)
    if not any(map(is_infinite, body.ends)) and not rewriting.truth(relation(body.lo, "<=", body.hi)):
        rewriting.apply("reverse", binder)
        return
    is_piecewise = any(t.op == "piecewise" and body.varies(t) for t in subterms(body.body))
    if is_piecewise and not body.is_discrete:
        p = body.algebra.normal(body.body)
        point = inner_kink(rewriting, body, p)
        if point is not None:
            rewriting.apply("cut", binder, at=point)
        elif term_of(p) is not body.body:
            rewriting.apply("linearity", binder, weights=[ONE], parts=[body.of(term_of(p))])
        else:
            raise Rejected("the integrand may jump")
        return
    limits = [False, False] if body.is_discrete else open_ends(body, body.body)
    if any(limits) and not any(map(is_infinite, body.ends)) and not rewriting.truth(relation(body.lo, "<", body.hi)):
        rewriting.apply("linearity", binder, weights=[], parts=[])
        return
    hole.apply("converges", power=_log_power(body), limits=limits)


def _log_power(body: Body) -> Term:
    """Halfway between 1 and the power of a logarithm that divides the body."""
    for m, c in body.shape(body.algebra.normal(body.body)).items():
        atom = m[0][0]
        is_iterated = atom.op == "log" and any(t.op == "log" and body.varies(t) for t in subterms(atom.args[0]))
        if is_iterated and body.outer.signs.shows(relation(term_of(c), "<", -1)):
            return term_of(body.outer.normal((1 - term_of(c)) / 2))
    return num(2)


def _by_averaging(binder: Term, hole: Hole) -> None:
    """The mean of two alternating terms is smaller than they are."""
    Rewriting(hole).average(binder)


def _known_ones(body: Body) -> list[Term]:
    """The binders of this kind that the facts call defined."""
    known = (fact.args[0] for fact in body.goal.facts if fact.op == "defined")
    return [t for t in known if t.op == body.op and t is not body.binder]


def _by_known_ones(body: Body) -> Iterator[Option]:
    """A combination of bodies that are known to converge, or a tail of one."""
    algebra = body.algebra
    weights: list[Term] = []
    parts: list[Term] = []
    rest = algebra.normal(body.body)
    for known in _known_ones(body):
        p = algebra.normal(body.body_of(known))
        if (
            known.args[3] is body.hi
            and not is_infinite(body.lo)
            and algebra.are_equal(term_of(p), body.body)
            and not body.is_aligned(known)
        ):
            yield Option(f"a tail of {known}", partial(_as_tail, body.binder, known.args[2]), 0)
        ours, theirs = grouped(rest, body.varies), grouped(p, body.varies)
        if body.is_aligned(known) and theirs and theirs.keys() <= ours.keys():
            label = next(iter(theirs))
            weight = body.quotient(ours[label], theirs[label])
            rest = subtract(rest, algebra.product(weight, p))
            weights, parts = [*weights, term_of(weight)], [*parts, known]
    if parts and not is_opaque(term_of(rest)) and (not rest or is_opaque(body.body)):
        weights, parts = ([*weights, ONE], [*parts, body.of(term_of(rest))]) if rest else (weights, parts)
        yield Option(
            "by linearity", methodcaller("apply", "linearity", old=body.binder, weights=weights, parts=parts), -1
        )


def _as_tail(binder: Term, lo: Term, hole: Hole) -> None:
    hole.apply("widen", old=binder, lo=lo, hi=binder.args[3])


def _majorants(body: Body) -> Iterator[Term]:
    """From bounds on an unknown function, and from the bodies that are known to converge."""
    parts = [t for t in outermost(body.body, lambda t: t.op == "opaque") if body.varies(t)]
    envelopes = [e for fact in body.goal.facts if fact.op == "forall" for part in envelopes_in(fact) for e in part]
    above = {t: e.at(t).value for t in parts for e in envelopes if e.side and e.is_about(t)}
    if above:
        yield substitute(body.body, above)
        yield call("abs", substitute(body.body, above))
    aligned = [body.body_of(t) for t in _known_ones(body) if body.is_aligned(t)]
    if aligned and is_opaque(body.body):
        yield reduce(Term.__add__, aligned)
