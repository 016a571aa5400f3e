"""Replaces a sum, a product or an integral by a bound, or compares several term by term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller
from typing import NamedTuple

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Poly, term_of
from ...kernel.errors import Rejected
from ...kernel.parser import instance
from ...kernel.statements import Domain, Statement
from ...kernel.terms import (
    NEG_OO,
    ONE,
    OO,
    ZERO,
    Term,
    call,
    fresh,
    is_infinite,
    make,
    relation,
    substitute,
    subterms,
    var,
)  # fmt: skip
from ..binders import bounds
from ..binders.bodies import Body, is_opaque, outer_binders
from ..binders.bounds import Bound, simplified
from ..binders.closed_forms import evaluate, is_written_out
from ..binders.rewriting import Rewriting, axiom_instance
from ..holes import Hole
from ..problem import AS_WRITTEN, INEQUALITIES, SIGNED, SPECIFIC, Option, Problem, move
from ..shapes import raw_slope
from . import slopes

PEELED = (1, 3)  # how many terms may be set apart before the rest is bounded
MIDDLE = fmpq(-1, 2)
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


def _new_variable(problem: Problem, *taken: Term) -> Term:
    return fresh(var("y"), [*problem.goal.variables, *taken, *(t for t in subterms(problem.term) if t.op == "var")])


def _rate(problem: Problem, part: Term) -> tuple[Poly, bool]:
    """The derivative of the margin in one of its parts, and whether the margin is linear in it."""
    y = _new_variable(problem)
    slope = problem.algebra.normal(raw_slope(substitute(problem.term, {part: y}), y))
    is_linear = all(y not in atom.free for atom in polys.atoms_of(slope))
    return slope if is_linear else problem.algebra.normal(substitute(term_of(slope), {y: part})), is_linear


def _direction(problem: Problem, rate: Poly) -> str | None:
    """How the part should compare with a bound."""
    return "==" if problem.op == "==" else {NEGATIVE: "<=", POSITIVE: ">="}.get(problem.likely_sign(rate))


def _candidates(site: Site, op: str, target: Term | None) -> Iterator[tuple[Site, Bound, int]]:
    body = Body(site.problem.goal, site.binder)
    if body.op == "prod":
        yield from ((site, bound, 1) for bound in (bounds.by_exponential(body) if op == "<=" else ()))
        return
    if is_opaque(body.body):
        yield from ((site, bound, 1) for bound in bounds.by_hypotheses(body, op))
        return
    families = [partial(bounds.by_widening, body, target)] if op == "<=" else []
    families += [partial(bounds.by_integral, body, op, (-1, 0, MIDDLE))] if body.is_discrete else []
    families += [partial(bounds.by_freezing, body, op), partial(bounds.by_decay, body, op)]
    for family in families if op != "==" else ():
        yield from ((site, bound, 1) for bound in _until_rejected(family))
    for count in PEELED if body.is_discrete and op != "==" else ():
        for side in (side for side in (0, 1) if not is_infinite(body.ends[side]) and (count == 1 or not side)):
            point = simplified(body, body.hi if side else body.lo + count)
            if all(site.problem.samples.allows(c) for c in _room(body, point)):
                rest = site.after(partial(_peel, site.binder, point, side))
                family = partial(bounds.by_integral, Body(rest.problem.goal, rest.binder), op, (-1, 0, MIDDLE))
                yield from ((rest, bound, 1 if count == 1 else 2) for bound in _until_rejected(family))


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


def _options(site: Site) -> Iterator[Option]:
    rate, is_linear = _rate(site.problem, site.binder)
    op = _direction(site.problem, rate)
    if op is None or (op == "==" and not is_linear):
        return
    target = -substitute(site.problem.term, {site.binder: ZERO}) / term_of(rate) if is_linear else None
    for place, bound, cost in _candidates(site, op, target):
        problem = place.problem
        problem.search.budget.check()
        weaker = substitute(problem.term, {place.binder: bound.value})
        is_strict = problem.op == ">" and problem.samples.touches_zero(weaker)
        claim = relation(weaker, ">=" if is_strict else problem.op)
        signs = [
            s
            for s, is_moderate in zip(problem.samples.signs(weaker), problem.samples.moderate, strict=True)
            if is_moderate
        ]
        if problem.samples.allows(claim) and (
            is_opaque(weaker) or is_opaque(site.binder) or signs.count(0) <= len(signs) / 2
        ):
            lemma = relation(place.binder, op[0] if is_strict else op, bound.value)
            yield Option(
                bound.name, partial(_bounded, place, bound, lemma, claim, term_of(rate) if is_linear else None), cost
            )


def _bounded(site: Site, bound: Bound, lemma: Term, claim: Term, rate: Term | None, hole: Hole) -> None:
    hole = site.reach(hole)
    if rate is None:
        lemma_hole = _for_any_value(site, lemma, hole)
    else:
        factor = rate if lemma.op == "==" else relation(rate, lemma.op)
        lemma_hole = hole.combine([factor, lemma], [claim])[lemma]
    first = relation(site.binder, lemma.op, bound.other)
    second = relation(bound.other, lemma.op if len(lemma.op) == 2 else lemma.op + "=", bound.value)
    if bound.other is site.binder:
        bound.evaluate(lemma_hole)
    elif bound.other is bound.value:
        bound.compare(lemma_hole.stated())
    else:
        holes = lemma_hole.stated().combine([first], [second])
        bound.compare(holes[first].stated())
        bound.evaluate(holes[second])


def _for_any_value(site: Site, lemma: Term, hole: Hole) -> Hole:
    """Asks for the claim at every value on the binder's side of the bound. Returns the hole for the lemma."""
    problem, y = site.problem, _new_variable(site.problem, *(t for t in subterms(lemma) if t.op == "var"))
    sign = problem.algebra.sign_of(site.binder)
    known = () if sign & NEGATIVE else (relation(y, ">" if sign == POSITIVE else ">="),)
    claim = relation(substitute(problem.term, {site.binder: y}), problem.op)
    general = Statement((Domain(y, NEG_OO, OO, "()"),), (*known, relation(y, lemma.op, lemma.args[1])), claim)
    return hole.apply("use", statement=general.formula, values=[site.binder])[-2]


def _binders(problem: Problem) -> list[Term]:
    return [t for t in outer_binders(problem.term) if not is_written_out(Body(problem.goal, t))]


@move(*SIGNED, order=AS_WRITTEN + 3, depth=1)
def bounded_binder(problem: Problem) -> Iterator[Option]:
    for binder in _binders(problem):
        if binder.free or is_opaque(binder):
            yield from _options(Site(problem, binder))


@move(*INEQUALITIES, order=SPECIFIC, depth=1)
def bounded_by_definition(problem: Problem) -> Iterator[Option]:
    """The zeta function is a series, and the incomplete gamma function a tail."""
    for atom in problem.parts:
        if atom.op == "zeta" and atom.free and problem.samples.allows(relation(atom.args[0], ">", 1)):
            yield from _options(Site(problem, atom).after(partial(_as_series, atom)))
        elif atom.op == "uppergamma" and atom.args[0].free and atom.args[1].free:
            yield from _options(Site(problem, atom).after(partial(_as_tail, atom, 1)))
            if problem.likely_sign(_rate(problem, atom)[0]) == POSITIVE:
                yield from _options(Site(problem, atom).after(partial(_as_tail, atom, 0)))


def _as_series(zeta: Term, rewriting: Rewriting) -> Term:
    series = axiom_instance("zeta_series", zeta.args[0]).args[0]
    Rewriting(rewriting.put(zeta, series)).by_axiom(series, "zeta_series", zeta.args[0])
    return series


def _as_tail(atom: Term, side: int, rewriting: Rewriting) -> Term:
    ends = "x, oo" if side else "0, x"
    tail = instance("s x", f"integral(t^(s - 1)*exp(-t), t, {ends})", *atom.args)
    evaluate(Rewriting(rewriting.put(atom, tail if side else call("gamma", atom.args[0]) - tail)), tail)
    return tail


@move(*SIGNED, order=AS_WRITTEN + 2.5)
def term_by_term(problem: Problem) -> Iterator[Option]:
    """A combination of binders over one range. What else the margin has is dropped, or spread evenly over the range."""
    parts = outer_binders(problem.term)
    if not _binders(problem) or len({part.op for part in parts}) > 1:
        return
    body, algebra = Body(problem.goal, parts[0]), problem.algebra
    if body.op == "prod":
        if (
            len(parts) == 2
            and problem.op == ">="
            and algebra.are_equal(substitute(problem.term, dict.fromkeys(parts, ONE)), ZERO)
        ):
            small, large = parts if problem.likely_sign(_rate(problem, parts[0])[0]) == NEGATIVE else parts[::-1]
            yield Option(
                "factor by factor", lambda hole: hole.restate(relation(small, "<=", large)).apply("factorwise")
            )
        return
    rates = [_rate(problem, part) for part in parts]
    weights = [term_of(rate) for rate, _ in rates]
    is_aligned = all(
        a is b or (not is_infinite(a) and not is_infinite(b) and algebra.are_equal(a, b))
        for part in parts
        for a, b in zip(part.args[2:], body.ends, strict=True)
    )
    if not is_aligned or not all(is_linear for _, is_linear in rates) or any(outer_binders(w) for w in weights):
        return
    rest = simplified(body, substitute(problem.term, dict.fromkeys(parts, ZERO)))
    if rest is ZERO:
        yield Option("term by term", methodcaller("apply", "termwise", weights=weights, parts=parts), 0)
        return
    if not any(map(is_infinite, body.ends)):
        share = simplified(body, rest / (body.hi - body.lo + int(body.is_discrete)))
        spread = {"weights": [*weights, share], "parts": [*parts, body.of(ONE)]}
        yield Option("term by term, the rest evenly", methodcaller("apply", "termwise", **spread), 1)
    if problem.op != "==" and problem.samples.allows(apart := relation(rest, problem.op)):
        combined = relation(problem.term - rest, ">=")

        def run(hole: Hole) -> None:
            hole.combine([apart], [combined])[combined].stated().apply("termwise", weights=weights, parts=parts)

        yield Option("term by term, the rest apart", run, 1)


@move(*SIGNED, order=AS_WRITTEN + 4, depth=1)
def rearranged(problem: Problem) -> Iterator[Option]:
    """A product becomes a sum of logarithms, and a double sum is taken in the other order."""
    for binder in _binders(problem):
        body = Body(problem.goal, binder)
        if body.op == "prod" and body.samples.allows(relation(body.body, ">")):
            yield Option(
                "logarithms of the factors", lambda hole, old=binder: Rewriting(hole).apply("exponentiate", old)
            )
        inner = [t for t in outer_binders(body.body) if t.op == "sum" and body.varies(t)]
        if body.op == "sum" and len(inner) == 1 and not any(map(is_infinite, (*body.ends, *inner[0].args[2:]))):
            row, weight = Body(body.inner, inner[0]), body.weight_of(inner[0])
            if weight is not None and (new := _exchanged(body, row, weight)) is not None:
                yield Option("the other order", partial(_exchange, body, body.of(row.of(weight * row.body)), new))


def _exchanged(body: Body, row: Body, weight: Term) -> Term | None:
    """For an inner range whose ends are constant, or the outer index plus a constant."""
    i, j = body.x, row.x
    gaps = [simplified(row, end - i) if body.varies(end) else None for end in row.ends]
    if any(gap is not None and body.varies(gap) for gap in gaps):
        return None
    ends = [simplified(body, body.at(end, outer)) for end, outer in zip(row.ends, body.ends, strict=True)]
    column = Body(body.goal, make("sum", ZERO, j, *ends))
    first = (
        body.lo
        if gaps[1] is None
        else column.algebra.argument(column.algebra.normal(call("max", body.lo, j - gaps[1])))
    )
    last = (
        body.hi
        if gaps[0] is None
        else column.algebra.argument(column.algebra.normal(call("min", body.hi, j - gaps[0])))
    )
    return make("sum", make("sum", weight * row.body, i, first, last), j, *ends)


def _exchange(body: Body, old: Term, new: Term, hole: Hole) -> None:
    rewriting = Rewriting(hole)
    rewriting.apply("linearity", body.binder, weights=[ONE], parts=[old])
    rewriting.apply("exchange", old, new=new)


@move(*INEQUALITIES, order=AS_WRITTEN + 2.7, depth=1)
def along_an_end(problem: Problem) -> Iterator[Option]:
    """Divides by the coefficient of an integral, which then leaves the derivative in a variable of its ends."""
    integrals = [t for t in _binders(problem) if t.op == "integral"]
    movers = [x for x in problem.variables if all(x not in t.args[0].free for t in integrals)]
    if len(integrals) != 1 or integrals[0].free.isdisjoint(movers):
        return
    rate, is_linear = _rate(problem, integrals[0])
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
