"""Bounds on a sum whose terms rise and fall, and on a product of factors below 1."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import term_of
from ...kernel.rules.spans import shifted
from ...kernel.statements import Domain, Statement
from ...kernel.terms import INT, NEG_OO, ONE, OO, REAL, Term, call, fresh, is_infinite, make, relation, subterms, var
from ..holes import Hole
from ..problem import MIXED
from ..shapes import doubtful_factors, raw_slope, zeros
from .bodies import Body
from .bounds import Bound, Step, compare_bodies, evaluate_if_possible, evaluate_total, simplified
from .rewriting import Rewriting


def _unused(body: Body, name: str, sort: str = REAL) -> Term:
    return fresh(var(name, sort), [*body.inner.variables, *(t for t in subterms(body.binder) if t.op == "var")])


def by_peak(body: Body) -> Iterator[Bound]:
    """Terms that rise and then fall add up to at most their integral and the peak."""
    slope = raw_slope(body.body, body.x)
    if body.lo is NEG_OO or body.samples.strict_sign(slope) != MIXED or body.samples.strict_sign(body.body) != POSITIVE:
        return
    factors = doubtful_factors(body.algebra, body.algebra.normal(slope))
    for peak in (zero for factor in factors for zero in zeros(body.algebra, body.algebra.normal(factor), body.x)):
        if body.varies(peak) or body.samples.strict_sign(slope * (peak - body.x)) != POSITIVE:
            continue
        t = var(body.x.value)
        for offset in (-1, 0):
            ends = simplified(body, body.lo + offset), shifted(body.hi, ONE + offset)
            if any(body.samples.signs(body.at(body.body, ends[0]))):
                whole = make("integral", body.at(body.body, t), t, *ends)
                total = whole + body.at(body.body, peak)
                compare = partial(_below_its_peak, body, peak, offset, whole)
                yield Bound(f"the peak and {whole}", total, total, compare, partial(evaluate_total, total))


def _below_its_peak(body: Body, peak: Term, offset: int, whole: Term, hole: Hole) -> None:
    """f is U + D - f(peak), where U(t) = f(min(t, peak)) rises and D(t) = f(max(t, peak)) falls.

    Within a block, one of them is on the right side of its value at the index. The steps of the other telescope.
    """
    f, k = partial(body.at, body.body), body.x
    a, b = _unused(body, "a"), _unused(body, "b")
    start = simplified(body, call("min", whole.args[2], peak))
    rising = Statement((Domain(a, start, peak), Domain(b, a, peak)), (), relation(f(a), "<=", f(b)))
    falling = Statement((Domain(a, peak, OO, "[)"), Domain(b, a, OO, "[)")), (), relation(f(a), ">=", f(b)))

    def held(op: str, t: Term) -> Term:
        return f(call(op, t, peak))

    step = held("min", k) - held("min", k - 1) if offset else -held("max", k + 1) - -held("max", k)
    rest, steps = body.of(body.body - step), body.of(step)
    rewriting = Rewriting(hole)
    rewriting.apply("linearity", body.binder, weights=[ONE, ONE], parts=[rest, steps])
    gain = rewriting.apply("telescope", steps)
    main, extra = relation(rest, "<=", whole), relation(gain, "<=", f(peak))
    holes = rewriting.hole.stated().combine([main], [extra])
    block = holes[main].stated().knowing(rising.formula, falling.formula).apply("blockwise", offset=ONE * offset)[1]
    k, (term, integral) = block.goal.variables[-1], block.goal.claim.args
    compare_bodies(block, Body(block.goal, integral).of(term))
    hole = list(block.open_holes())[-1].stated()
    t = hole.goal.variables[-1]
    summands = []
    for lemma, op, pair in ((rising, "min", (k + offset, t)), (falling, "max", (t, k + offset + 1))):
        hole = hole.use(lemma, [call(op, end, peak) for end in pair])
        summands.append([relation(held(op, pair[0]), lemma.claim.op, held(op, pair[1]))])
    at_t, at_k = (held("min", x) + held("max", x) - f(peak) - f(x) for x in (t, k))
    holes = hole.combine(*summands, [relation(-at_t, "==")], [relation(at_k, "==")])
    for x, identity in ((t, relation(-at_t, "==")), (k, relation(at_k, "=="))):
        holes[identity].split(relation(x, "<=", peak))


def by_halves(body: Body) -> Iterator[Bound]:
    """A falling factor u times a rising one v, as in a convolution: u*v <= u*v(m) + u(m)*v for any m."""
    if any(map(is_infinite, body.ends)) or body.body.free.isdisjoint(body.hi.free):
        return
    u = v = ONE
    for factor in body.factors():
        if body.samples.strict_sign(raw_slope(factor, body.x)) == POSITIVE:
            v = factor if v is ONE else v * factor
        else:
            u = factor if u is ONE else u * factor
    if v is ONE or body.samples.strict_sign(raw_slope(u, body.x)) != NEGATIVE:
        return
    for middle in (simplified(body, end * fmpq(1, 2)) for end in (body.hi, body.lo + body.hi)):
        weights, parts = [body.at(v, middle), body.at(u, middle)], [body.of(u), body.of(v)]
        yield _in_two_parts(body, f"either side of {middle}", weights, parts, partial(_either_side, u, v, middle, body))
    harmonic = term_of(body.algebra.tidy(body.algebra.normal(1 / u + 1 / v)))
    if not body.varies(harmonic):
        yield _in_two_parts(body, "partial fractions", [1 / harmonic] * 2, [body.of(u), body.of(v)], compare_bodies)


def _in_two_parts(body: Body, name: str, weights: list[Term], parts: list[Term], compare: Step) -> Bound:
    other = body.of(weights[0] * parts[0].args[0] + weights[1] * parts[1].args[0])
    total = weights[0] * parts[0] + weights[1] * parts[1]

    def evaluate(hole: Hole) -> None:
        rewriting = Rewriting(hole)
        rewriting.apply("linearity", other, weights=weights, parts=parts)
        evaluate_if_possible(total, rewriting)

    return Bound(name, other, total, compare, evaluate, may_stay=True)


def _either_side(u: Term, v: Term, middle: Term, body: Body, hole: Hole) -> None:
    compare_bodies(hole)
    last = list(hole.open_holes())[-1]
    k = last.goal.variables[-1]
    for case, pair in zip(last.stated().split(relation(k, "<=", middle)), ((u, v), (v, u)), strict=True):
        (kept, held), (kept_there, held_there) = ([body.at(t, at) for t in pair] for at in (k, middle))
        signs = [relation(t, ">=") for t in (kept, kept_there, held)]
        case.combine([signs[0], relation(held, "<=", held_there)], signs[1:])


def by_weierstrass(body: Body) -> Iterator[Bound]:
    """A product of factors 1 - a, each between 0 and 1, is at least 1 less the sum of the a."""
    if any(map(is_infinite, body.ends)) or not body.samples.allows(relation(body.body * (1 - body.body), ">=")):
        return
    j, loss = _unused(body, "j", INT), term_of(body.algebra.normal(1 - body.body))
    losses, start = make("sum", loss, body.x, body.lo, j), simplified(body, body.lo - 1)
    claim = relation(body.of(body.body, body.lo, j), ">=", 1 - losses)
    total = 1 - make("sum", loss, body.x, *body.ends)

    def compare(hole: Hole) -> None:
        lemma = Statement((Domain(j, start, body.hi),), (), claim)
        source, *_ = hole.apply("use", statement=lemma.formula, values=[body.hi])
        step = source.stated().apply("intro")[0].apply("induct", variable=j, lo=start, hi=body.hi)[-1].stated()
        factor, lost = body.at(body.body, j + 1), body.at(loss, j + 1)
        step.combine([claim, relation(factor, ">=")], [relation(losses, ">="), relation(lost, ">=")])

    yield Bound("1 less the sum of the losses", total, total, compare, partial(evaluate_total, total), may_stay=True)
