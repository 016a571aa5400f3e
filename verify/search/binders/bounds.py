"""Bounds on one sum, product or integral, each with the steps that prove it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import term_of
from ...kernel.errors import Rejected
from ...kernel.evident import is_evident
from ...kernel.rules.spans import shifted
from ...kernel.statements import Statement
from ...kernel.terms import (
    NEG_OO,
    ONE,
    OO,
    RELATIONS,
    ZERO,
    Term,
    between,
    call,
    conjunction,
    conjuncts,
    is_infinite,
    make,
    margin,
    relation,
    substitute,
    subterms,
    var,
)  # fmt: skip
from ..holes import Hole
from ..shapes import raw_slope
from .bodies import Body, is_opaque
from .closed_forms import apply_exact, evaluate_all
from .rewriting import Rewriting

MAX_FROZEN = 6
_ONLY_SUMMED = ("gamma", "factorial", "binomial", "sum", "prod", "opaque")  # an integral of these is no help
Step = Callable[[Hole], object]


class Bound(NamedTuple):
    """The binder compares with `other`, and that with `total`, which the samples try before its value is sought.

    `compare` takes the hole for the first relation. `evaluate` takes that for `holds` of the second, and puts the
    value for the total. A total that has no value serves only if it `may_stay`.
    """

    name: str
    other: Term
    total: Term
    compare: Step
    evaluate: Step
    may_stay: bool = False


def simplified(body: Body, term: Term) -> Term:
    return body.outer.argument(body.outer.normal(term))


def evaluate_if_possible(term: Term, rewriting: Rewriting) -> None:
    start = rewriting.hole
    try:
        evaluate_all(rewriting, term)
    except Rejected:
        rewriting.hole = start
        start.reopen()


def evaluate_total(term: Term, hole: Hole) -> None:
    evaluate_if_possible(term, Rewriting(hole))


def compare_bodies(hole: Hole, left: Term | None = None) -> None:
    """Compares the two sides of the claim. `left` may spell the left one as a binder."""
    left, right = left or hole.goal.claim.args[0], hole.goal.claim.args[1]
    weights = [-ONE, ONE] if hole.goal.claim.op in ("<", "<=") else [ONE, -ONE]
    hole.apply("termwise", weights=weights, parts=[left, right])


def by_body(body: Body, op: str, name: str, other: Term, *, may_stay: bool = False) -> Iterator[Bound]:
    """By another body. If its sum has no closed form, it `may_stay` as it is."""
    if body.samples.allows(relation(body.body, op, other)):
        binder = body.of(other)
        yield Bound(name, binder, binder, compare_bodies, partial(evaluate_total, binder), may_stay)


def may_be_integrated(body: Body) -> bool:
    return body.op == "sum" and not any(t.op in _ONLY_SUMMED and body.varies(t) for t in subterms(body.body))


def bend(body: Body) -> int:
    """The sign of the second derivative, to judge by samples."""
    return body.samples.strict_sign(raw_slope(raw_slope(body.body, body.x), body.x))


def by_integral(body: Body, op: str) -> Iterator[Bound]:
    """A monotone term against the integral over the step before or after it; a convex one, over the step around it."""
    slope = raw_slope(body.body, body.x)
    above, below = (POSITIVE, NEGATIVE) if op == "<=" else (NEGATIVE, POSITIVE)
    if (rises := body.samples.strict_sign(slope)) in (above, below):
        yield from _by_blocks(body, body.binder, ZERO if rises == above else -ONE, ZERO)
    if bend(body) == above:
        yield from _by_blocks(body, body.binder, -ONE / 2, slope)


def by_chords(body: Body, means: Term) -> Iterator[Bound]:
    """The trapezoidal rule, for the sum of the means of neighbouring terms."""
    return _by_blocks(body, means, ZERO, body.at(body.body, body.x + 1) - body.body)


def _by_blocks(body: Body, binder: Term, offset: Term, slope: Term) -> Iterator[Bound]:
    """Within each block, the integrand is on one side of a line of that slope, whose mean is the term."""
    t = var(body.x.value)
    ends = [shifted(end, step) for end, step in zip(body.ends, (offset, offset + 1), strict=True)]
    whole = make("integral", body.at(body.body, t), t, *(e if is_infinite(e) else simplified(body, e) for e in ends))

    def compare(hole: Hole) -> None:
        step = hole.apply("blockwise", offset=offset)[1]
        k, (term, block) = step.goal.variables[-1], step.goal.claim.args
        inner = Body(step.goal, block)
        line = term if slope is ZERO else term + body.at(slope, k) * (inner.x - k - offset - ONE / 2)
        compare_bodies(step, inner.of(line))

    yield Bound(f"the integral {whole}", whole, whole, compare, partial(evaluate_total, whole))


def by_freezing(body: Body, op: str) -> Iterator[Bound]:
    """A factor or a base is held at its value at an end, a sine or cosine at its peak, or a kink at one branch."""
    parts = [t for t in subterms(body.body) if body.varies(t) and t.free <= set(body.inner.variables)]
    changes = [(t, peak) for t in parts if t.op in ("sin", "cos") for peak in (ONE, -ONE)]
    changes += [(t, branch) for t in parts if t.op in ("min", "max") for branch in t.args]
    ends = [end for end in body.ends if not is_infinite(end)]
    ends += [simplified(body, body.lo - 1)] if body.is_discrete and body.lo.free else []
    changes += [(part, body.at(part, end)) for part in _factors(body, body.body)[:MAX_FROZEN] for end in ends]
    for part, value in changes:
        other = _replaced_factor(body.body, part, value)
        if any(body.samples.signs(other)) and (body.varies(other) or not any(map(is_infinite, body.ends))):
            yield from by_body(body, op, f"{part} at {value}", other)


def _factors(body: Body, t: Term) -> list[Term]:
    inner = t.args if t.op in ("mul", "div", "neg") else t.args[:1] if t.op == "pow" and body.varies(t.args[1]) else ()
    return list(dict.fromkeys([t, *(part for arg in inner for part in _factors(body, arg))])) if body.varies(t) else []


def _replaced_factor(t: Term, part: Term, value: Term) -> Term:
    """A bare variable is replaced only where it is itself a factor or a base."""
    if part.op != "var" or t is part:
        return substitute(t, {part: value})
    count = len(t.args) if t.op in ("mul", "div", "neg") else int(t.op == "pow")
    return make(t.op, *(_replaced_factor(arg, part, value) for arg in t.args[:count]), *t.args[count:]) if count else t


def by_decay(body: Body, op: str) -> Iterator[Bound]:
    """A tail that falls at least, or at most, as fast as it does at its start or in the limit: a geometric one."""
    if body.lo is NEG_OO:
        return
    f, x = body.body, body.x
    following = body.at(f, x + 1)
    rate = term_of(body.algebra.normal(1 - following / f if body.is_discrete else -raw_slope(f, x) / f))
    rates = [body.at(rate, body.lo)]
    with suppress(Rejected):
        rates += [body.limit(rate, 1)] if body.hi is OO else []
    for c in (simplified(body, c) for c in rates if not is_infinite(c)):
        change = (f - following if body.is_discrete else -raw_slope(f, x)) / c
        if c is not ZERO and body.samples.strict_sign(c) == POSITIVE and body.samples.allows(relation(f, op, change)):
            exact = body.of(-following / c - -f / c if body.is_discrete else make("diff", -f / c, x, x))
            try:
                value = apply_exact(Rewriting.of_term(body.goal, exact), exact)
            except Rejected:
                continue
            yield Bound(f"decay at the rate {c}", exact, value, compare_bodies, partial(evaluate_exact, exact))


def evaluate_exact(exact: Term, hole: Hole) -> None:
    apply_exact(Rewriting(hole), exact)


def by_hypotheses(body: Body, op: str) -> Iterator[Bound]:
    """Adds to the body the multiple of a quantified fact that removes an unknown function from it."""
    algebra, p = body.algebra, body.algebra.normal(body.body)
    for statement in (Statement.of(fact) for fact in body.goal.facts if fact.op == "forall"):
        if len(statement.domains) != 1 or statement.variables[0].sort != body.x.sort:
            continue
        for fact in conjuncts(substitute(statement.claim, {statement.variables[0]: body.x})):
            if fact.op not in RELATIONS or fact.op == "!=" or (op == "==" and fact.op != "=="):
                continue
            h = algebra.normal(margin(fact)[0])
            for atom in (atom for atom in polys.atoms_of(p) if is_opaque(atom) and body.varies(atom)):
                (e, ours), (d, theirs) = (max(polys.by_powers(q, atom).items()) for q in (p, h))
                if e != d or not d:
                    continue
                weight = polys.scale(body.quotient(ours, theirs), -1)
                sign = body.samples.strict_sign(weight) or algebra.sign(weight)
                if fact.op == "==" or sign & (POSITIVE if op == "<=" else NEGATIVE):
                    other = term_of(polys.add(p, algebra.product(weight, h)))
                    yield from by_body(body, op, f"by {fact}", other, may_stay=True)


def by_one_term(body: Body, index: Term) -> Iterator[Bound]:
    """The other terms are not negative."""

    def evaluate(hole: Hole) -> None:
        rewriting = Rewriting(hole)
        before, rest = rewriting.apply("cut", body.binder, at=index).args
        others = [before, rewriting.apply("cut", rest, at=index + 1).args[1]]
        for sign, inner in rewriting.hole.stated().combine(*([relation(t, ">=")] for t in others)).items():
            inner.stated().apply("termwise", weights=[ONE], parts=[sign.args[0]])

    is_inside = is_evident(body.goal._replace(claim=conjunction(between(index, *body.ends))))
    if is_inside and not body.algebra.sign_of(body.body) & NEGATIVE:
        yield Bound(f"the term at {index}", body.binder, body.at(body.body, index), compare_bodies, evaluate, True)


def by_exponential(body: Body) -> Iterator[Bound]:
    """Each factor u is at most exp(u - 1)."""
    other, total = body.of(call("exp", body.body - 1)), make("sum", body.body - 1, body.x, *body.ends)

    def evaluate(hole: Hole) -> None:
        rewriting = Rewriting(hole)
        rewriting.apply("linearity", rewriting.apply("exponentiate", other).args[0], weights=[ONE], parts=[total])
        evaluate_if_possible(total, rewriting)

    yield Bound("exponential factors", other, call("exp", total), lambda hole: hole.apply("factorwise"), evaluate, True)
