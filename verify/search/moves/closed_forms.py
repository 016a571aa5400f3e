"""Sums, products and integrals: their values, and that they are defined."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

from flint import fmpq

from ...kernel.algebra.polys import product_term, term_of
from ...kernel.errors import Rejected
from ...kernel.goals import Goal
from ...kernel.limits import NeedsSign
from ...kernel.rules.spans import BINDING
from ...kernel.terms import ONE, OO, RELATIONS, TRUE, Term, is_infinite, num, relation, subterms
from ..binders import sampling  # noqa: F401 (enters the samplers)
from ..binders.bodies import Body, binders_in, has_binder
from ..binders.closed_forms import Proposer, evaluate, inner_kink
from ..binders.rewriting import NeedsCase, Rewriting, or_in_cases
from ..binders.symbolic import ask_sympy
from ..binders.tables import open_ends
from ..holes import Hole
from ..problem import AS_WRITTEN, GENERAL, SIGNED, STRUCTURE, Option, Problem, move
from .cases import short_ranges


def _evaluated(binders: list[Term], fallback: Proposer | None, hole: Hole) -> None:
    """As many as have a closed form, outer ones first."""
    rewriting, failure = Rewriting(hole), Rejected("there is nothing to evaluate")
    start = rewriting.hole
    for binder in reversed(binders):
        before = rewriting.hole
        try:
            evaluate(rewriting, binder, fallback)
        except Rejected as error:
            if type(error) is not Rejected:
                raise
            rewriting.hole, failure = before, error
            before.reopen()
    if rewriting.hole is start:
        raise failure


@lru_cache(maxsize=1 << 10)
def _rehearsed(goal: Goal, binder: Term, fallback: Proposer | None) -> Term | None:
    """The value; the binder itself, if that depends on a case; or None. One binder is met in many claims."""
    try:
        evaluate(rewriting := Rewriting.of_term(goal, binder), binder, fallback)
    except Rejected as failure:
        return binder if isinstance(failure, NeedsCase | NeedsSign) else None
    return None if rewriting.term is binder else rewriting.term


def _closed_forms(problem: Problem, fallback: Proposer | None) -> Iterator[Option]:
    plain = Goal(problem.goal.variables, tuple(f for f in problem.goal.facts if f.op in RELATIONS), TRUE)
    binders = [t for t in binders_in(problem.term, plain) if fallback is None or not _rehearsed(plain, t, None)]
    values = {t: value for t in binders if (value := _rehearsed(plain, t, fallback)) is not None}
    if values:
        # An incomplete gamma function in two varying arguments is no simpler than its integral.
        is_mere_name = any(t.op == "uppergamma" and all(a.free for a in t.args) for t in subterms(*values.values()))
        run = partial(or_in_cases, partial(_evaluated, list(values), fallback))
        yield Option("closed form", run, 2 if is_mere_name and problem.op != "==" else -1)


@move(*SIGNED, "!=", order=AS_WRITTEN - 1)
def closed_forms(problem: Problem) -> Iterator[Option]:
    yield from _closed_forms(problem, None)


@move(*SIGNED, "!=", order=GENERAL + 5, depth=2)
def closed_forms_by_sympy(problem: Problem) -> Iterator[Option]:
    yield from _closed_forms(problem, ask_sympy)


@move("==", order=AS_WRITTEN - 0.5)
def few_values_first(problem: Problem) -> Iterator[Option]:
    """An identity with a binder is plain once its few integers are numbers, and the normal form gains nothing before."""
    if has_binder(problem.term):
        yield from (option._replace(cost=-1) for option in short_ranges(problem) if option.cost == 0)


@move("defined", order=STRUCTURE + 1)
def convergence(problem: Problem) -> Iterator[Option]:
    binder = problem.term.args[0]
    if binder.op not in BINDING:
        return
    body = Body(problem.goal, binder)
    if body.op == "prod":
        yield Option("logarithms", lambda hole: hole.apply("exponentiate", old=binder), 0)
        return
    if not body.is_discrete or any(map(is_infinite, body.ends)):
        yield Option("by its growth", partial(or_in_cases, partial(_by_growth, binder)), 0)
        yield Option("by its value", partial(or_in_cases, partial(_evaluated, [binder], None)), 0)
    if body.is_discrete and body.hi is OO and any(t.op == "pow" and t.args[0] is -ONE for t in subterms(body.body)):
        yield Option("by averaging neighbours", partial(or_in_cases, partial(_by_averaging, body)), 1)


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


def _by_averaging(body: Body, hole: Hole) -> None:
    """An alternating term is a telescoping one plus the mean of two neighbours, which is smaller."""
    following = body.at(body.body, body.x + 1)
    mean = body.algebra.factor(body.algebra.normal(body.body + following))
    parts = [body.of(following - body.body), body.of(product_term(*mean))]
    rewriting = Rewriting(hole)
    rewriting.apply("linearity", body.binder, weights=[num(fmpq(-1, 2)), num(fmpq(1, 2))], parts=parts)
    rewriting.apply("telescope", parts[0])
    rewriting.hole.apply("intro")
