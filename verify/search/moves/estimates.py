"""Replaces a sum, a product or an integral by a bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from operator import methodcaller
from typing import NamedTuple

from ...kernel.algebra import algebra_of
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Poly, term_of
from ...kernel.errors import Rejected
from ...kernel.goals import Goal
from ...kernel.parser import instance
from ...kernel.statements import Domain, Statement
from ...kernel.terms import (
    INT,
    NEG_OO,
    OO,
    ZERO,
    Term,
    call,
    is_infinite,
    relation,
    substitute,
)  # fmt: skip
from ..binders import bounds, majorants, peaks
from ..binders.bodies import Body, is_opaque
from ..binders.bounds import Bound, simplified
from ..binders.closed_forms import evaluate, value_of
from ..binders.occurrences import new_variable, open_binders, rate_in, second_look
from ..binders.rewriting import NeedsCase, Rewriting, axiom_instance, take_case
from ..binders.tilting import by_widening
from ..holes import Hole
from ..problem import AS_WRITTEN, INEQUALITIES, SIGNED, Option, Problem, move

PEELED = ((0, 1), (1, 1), (0, 3))  # at which end how many terms may be set apart before the rest is bounded
EVALUATION_WORK = 100
Preparation = Callable[[Rewriting], object]


class Site(NamedTuple):
    """A binder in the claim as it stands after some rewriting."""

    problem: Problem
    binder: Term
    steps: tuple[Preparation, ...] = ()

    def after(self, step: Callable[[Rewriting], Term]) -> Site:
        """The site of the binder that the step returns."""
        rewriting = Rewriting(Hole(self.problem.goal))
        binder = step(rewriting)
        return Site(Problem(rewriting.hole.stated().goal, self.problem.search), binder, (*self.steps, step))

    def reach(self, hole: Hole) -> Hole:
        for step in self.steps:
            rewriting = Rewriting(hole)
            step(rewriting)
            hole = rewriting.hole.stated()
        return hole


Candidates = Callable[[Site, str, Term | None], Iterator[tuple[Site, Bound, int]]]  # with their costs


def _direction(problem: Problem, rate: Poly) -> str | None:
    """How the part should compare with a bound."""
    return "==" if problem.op == "==" else {NEGATIVE: "<=", POSITIVE: ">="}.get(problem.likely_sign(rate))


def _candidates(site: Site, op: str, target: Term | None) -> Iterator[tuple[Site, Bound, int]]:
    body = Body(site.problem.goal, site.binder)
    families: list[Callable[[], Iterator[Bound]]] = []
    if body.op == "prod":
        families += [partial(bounds.by_exponential, body)] if op == "<=" else []
        families += [partial(peaks.by_weierstrass, body)] if op == ">=" else []
    elif is_opaque(body.body):
        families += [partial(bounds.by_hypotheses, body, op)]
    elif op != "==":
        families += [partial(by_widening, body, target)] if op == "<=" else []
        families += [partial(bounds.by_integral, body, op)] if bounds.may_be_integrated(body) else []
        families += [partial(bounds.by_freezing, body, op), partial(bounds.by_decay, body, op)]
    if body.op == "sum" and op == ">=":
        indices = [j for j in site.problem.variables if j.sort == INT and j not in site.binder.free]
        families[:0] = [partial(bounds.by_one_term, body, j) for j in indices]
    for family in families:
        yield from ((site, bound, -1) for bound in _until_rejected(family))
    if op != "==" and bounds.may_be_integrated(body):
        yield from _sharper_integrals(site, body, op)
    if op != "==" and not is_opaque(body.body) and (size := majorants.size_of_alternating(body)) is not None:
        rest = site.after(methodcaller("average", site.binder))
        means = Body(rest.problem.goal, rest.binder)
        family = partial(majorants.by_alternation, means, body.at(size, means.x), op)
        yield from ((rest, bound, -1) for bound in _until_rejected(family))
    for family in _rarer_families(body, op):
        yield from ((site, bound, -1) for bound in _until_rejected(family))


def _rarer_families(body: Body, op: str) -> Iterator[Callable[[], Iterator[Bound]]]:
    if op == "==" or body.op == "prod" or is_opaque(body.body):
        return
    if op == "<=" and bounds.may_be_integrated(body):
        yield from (partial(family, body) for family in (peaks.by_peak, peaks.by_halves))
    for family in majorants.FAMILIES:
        yield partial(family, body, op)


def _sharper_integrals(site: Site, body: Body, op: str) -> Iterator[tuple[Site, Bound, int]]:
    """With the trapezoidal rule, or with some terms set apart."""
    if body.lo is not NEG_OO and bounds.bend(body) == (POSITIVE if op == ">=" else NEGATIVE):
        rest = site.after(methodcaller("average", site.binder))
        yield from ((rest, bound, -1) for bound in _until_rejected(partial(bounds.by_chords, body, rest.binder)))
    for side, count in (pair for pair in PEELED if not is_infinite(body.ends[pair[0]])):
        point = simplified(body, body.hi if side else body.lo + count)
        if all(map(site.problem.samples.allows, _room(body, point))):
            rest = site.after(partial(_peel, site.binder, point, side))
            family = partial(bounds.by_integral, Body(rest.problem.goal, rest.binder), op)
            yield from ((rest, bound, -(count == 1)) for bound in _until_rejected(family))


def _room(body: Body, point: Term) -> list[Term]:
    return [
        relation(a, "<=", b + step)
        for a, b, step in ((body.lo, point, 0), (point, body.hi, 1))
        if a is not NEG_OO and b is not OO
    ]


def _peel(binder: Term, point: Term, side: int, rewriting: Rewriting) -> Term:
    return rewriting.apply("cut", binder, at=point).args[1 - side]


def _until_rejected(family: Callable[[], Iterator[Bound]]) -> Iterator[Bound]:
    try:
        yield from family()
    except Rejected:
        return


def _options(site: Site, candidates: Candidates = _candidates) -> Iterator[Option]:
    rate, is_linear = rate_in(site.problem, site.binder)
    op = _direction(site.problem, rate)
    if op is None or (op == "==" and not is_linear):
        return
    target = -substitute(site.problem.term, {site.binder: ZERO}) / term_of(rate) if is_linear else None
    offered, asked = 0, set()
    unevaluated: list[tuple[Site, Bound, int]] = []

    def last_resort() -> Iterator[tuple[Site, Bound, int]]:
        """An integral that has no plain value is still easier than a sum."""
        for place, bound, _ in () if offered else unevaluated[:1]:
            yield place, bound._replace(may_stay=True), 1

    for place, bound, cost in chain(candidates(site, op, target), last_resort()):
        problem = place.problem
        problem.search.budget.check()
        if not problem.samples.allows(relation(substitute(problem.term, {place.binder: bound.total}), ">=")):
            continue
        problem.search.work += EVALUATION_WORK
        try:
            value = _value(problem.goal, bound)
        except NeedsCase as question:
            if question.condition not in asked:
                asked.add(question.condition)
                yield Option(f"whether {question.condition}", partial(take_case, question.condition), len(asked))
            continue
        if value is None:
            unevaluated += [(place, bound, cost)] * (site.binder.op == "sum" and bound.total.op == "integral")
            continue
        weaker = substitute(problem.term, {place.binder: value})
        is_strict = problem.op == ">" and problem.samples.touches_zero(weaker)
        claim = relation(weaker, ">=" if is_strict else problem.op)
        if problem.samples.allows(claim) and (is_opaque(site.binder) or _is_sampled(problem, weaker)):
            lemma = relation(place.binder, op[0] if is_strict else op, value)
            run = partial(_bounded, place, bound, lemma, claim, term_of(rate) if is_linear else None)
            # Where samples have vouched for both halves, the bound is likely to serve.
            yield Option(bound.name, run, cost + (offered > 0) + (not any(problem.samples.signs(weaker))))
            offered += 1


def _value(goal: Goal, bound: Bound) -> Term | None:
    try:
        algebra = algebra_of(goal.facts)
        return algebra.argument(algebra.normal(value_of(goal, bound.total)))
    except Rejected as failure:
        if isinstance(failure, NeedsCase) and not bound.may_stay:
            raise
        return bound.total if bound.may_stay else None


def by_other_body(problem: Problem, binder: Term, name: str, other: Term) -> Iterator[Option]:
    def candidates(site: Site, op: str, target: Term | None) -> Iterator[tuple[Site, Bound, int]]:
        found = bounds.by_body(Body(problem.goal, binder), op, name, other, may_stay=True)
        return ((site, bound, -1) for bound in found)

    return _options(Site(problem, binder), candidates)


def _is_sampled(problem: Problem, term: Term) -> bool:
    pairs = zip(problem.samples.signs(term), problem.samples.moderate, strict=True)
    signs = [sign for sign, is_moderate in pairs if is_moderate]
    return signs.count(0) <= len(signs) / 2


def _bounded(site: Site, bound: Bound, lemma: Term, claim: Term, rate: Term | None, hole: Hole) -> None:
    hole = site.reach(hole)
    if rate is None:
        lemma_hole = _by_monotonicity(site, lemma, claim, hole)
    else:
        factor = rate if lemma.op == "==" else relation(rate, lemma.op)
        lemma_hole = hole.combine([factor, lemma], [claim])[lemma]
    first = relation(site.binder, lemma.op, bound.other)
    second = relation(bound.other, lemma.op if len(lemma.op) == 2 else lemma.op + "=", lemma.args[1])
    if bound.other is site.binder:
        bound.evaluate(lemma_hole)
    elif bound.other is lemma.args[1]:
        bound.compare(lemma_hole.stated())
    else:
        holes = lemma_hole.stated().combine([first], [second])
        bound.compare(holes[first].stated())
        bound.evaluate(holes[second])


def _by_monotonicity(site: Site, lemma: Term, claim: Term, hole: Hole) -> Hole:
    """The margin falls as any value moves to its bound. Returns the hole for the lemma."""
    problem, y = site.problem, new_variable(site.problem)
    z, ends = new_variable(problem, y), (NEG_OO, OO, "()")
    signs = [problem.algebra.sign_of(t) for t in lemma.args]
    known = [
        relation(x, ">" if sign == POSITIVE else ">=")
        for x, sign in zip((y, z), signs, strict=True)
        if not sign & NEGATIVE
    ]
    fall = substitute(problem.term, {site.binder: y}) - substitute(problem.term, {site.binder: z})
    op = ">" if len(lemma.op) == 1 else ">="
    general = Statement((Domain(y, *ends), Domain(z, *ends)), (*known, relation(y, lemma.op, z)), relation(fall, op))
    gap = relation(problem.term - claim.args[0], op)
    *_, needed, last = (
        hole.combine([gap], [claim])[gap].stated().apply("use", statement=general.formula, values=list(lemma.args))
    )
    last.conclude_from(last.goal.facts[-1])
    return needed


@move(*SIGNED, order=AS_WRITTEN + 3, depth=1)
@second_look
def bounded_binder(problem: Problem) -> Iterator[Option]:
    for binder in open_binders(problem):
        if binder.free or is_opaque(binder):
            yield from _options(Site(problem, binder))


@move(*INEQUALITIES, order=AS_WRITTEN + 3, depth=1)
def bounded_by_definition(problem: Problem) -> Iterator[Option]:
    """The zeta function is a series, and the incomplete gamma function a tail."""
    for atom in problem.parts:
        if atom.op == "zeta" and atom.free and problem.samples.allows(relation(atom.args[0], ">", 1)):
            yield from _options(Site(problem, atom).after(partial(_as_series, atom)))
        elif atom.op == "uppergamma" and atom.args[0].free and atom.args[1].free:
            if problem.algebra.sign_of(atom.args[1]) != POSITIVE and problem.samples.touches_zero(atom.args[1]):
                yield Option(f"{atom.args[1]} = 0 apart", methodcaller("split", relation(atom.args[1], ">")), 0)
                continue
            for side in (1, 0) if problem.likely_sign(rate_in(problem, atom)[0]) == POSITIVE else (1,):
                yield from _options(Site(problem, atom).after(partial(_as_tail, atom, side)))


def _as_series(zeta: Term, rewriting: Rewriting) -> Term:
    series = axiom_instance("zeta_series", zeta.args[0]).args[0]
    Rewriting(rewriting.put(zeta, series)).by_axiom(series, "zeta_series", zeta.args[0])
    return series


def _as_tail(atom: Term, side: int, rewriting: Rewriting) -> Term:
    ends = "x, oo" if side else "0, x"
    tail = instance("s x", f"integral(t^(s - 1)*exp(-t), t, {ends})", *atom.args)
    evaluate(Rewriting(rewriting.put(atom, tail if side else call("gamma", atom.args[0]) - tail)), tail)
    return tail
