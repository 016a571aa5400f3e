"""Bounds through a simpler body: a tangent, a body with a term left out, falls in size, or a bound on an inner sum."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import atoms_of, term_of
from ...kernel.errors import Rejected
from ...kernel.terms import ONE, OO, ZERO, Term, call, is_infinite, make, relation, substitute, subterms, var
from ..shapes import raw_slope
from .bodies import Body, outer_binders
from .bounds import Bound, by_body, compare_bodies, evaluate_exact, may_be_integrated, simplified
from .closed_forms import apply_exact, value_of
from .rewriting import Rewriting

_BENT = ("sqrt", "log", "abs", "pow")


def by_tangent(body: Body, op: str) -> Iterator[Bound]:
    """Jensen's inequality, for a weight times g(u): g lies on one side of its tangent at the weighted mean of u."""
    y = var("?mean")
    for factor in body.factors():
        if factor.op not in _BENT or not body.varies(factor.args[0]) or any(map(body.varies, factor.args[1:])):
            continue
        weight = body.weight_of(factor)
        if weight is None or body.samples.strict_sign(weight) != POSITIVE:
            continue
        u, g = factor.args[0], make(factor.op, y, *factor.args[1:])
        u, g = (u**2, call("sqrt", y)) if factor.op == "abs" else (u, g)
        with suppress(Rejected):
            mass, moment = (value_of(body.goal, body.of(t)) for t in (weight, weight * u))
            mean = body.factored(moment / mass)
            line = substitute(g + raw_slope(g, y) * (u - y), {y: mean})
            if any(body.samples.signs(line)):
                yield from by_body(body, op, f"the tangent of {factor} at {mean}", weight * line)


def by_larger_term(body: Body, op: str) -> Iterator[Bound]:
    """A sum of two positive terms in a denominator is at least the larger."""
    below = (t.args[1] for t in subterms(body.body) if t.op == "div" and t.free <= set(body.inner.variables))
    for t in (t for t in below if t.op == "add" and body.varies(t)):
        if all(body.algebra.sign_of(arg) & POSITIVE for arg in t.args):
            other = substitute(body.body, {t: call("max", *t.args)})
            yield from by_body(body, op, f"the larger term of {t}", other)


def by_dropped_power(body: Body, op: str) -> Iterator[Bound]:
    """A power that is added or subtracted, as in 1 - g^k, is left out."""
    sums = (t for t in subterms(body.body) if t.op in ("add", "sub") and t.free <= set(body.inner.variables))
    powers = (t for t in subterms(*sums) if t.op in ("exp", "pow") and body.varies(t.args[-1]))
    for power in powers:
        if body.varies(other := substitute(body.body, {power: ZERO})) and any(body.samples.signs(other)):
            yield from by_body(body, op, f"{power} left out", other, may_stay=True)


def by_restarted_factorial(body: Body, op: str) -> Iterator[Bound]:
    """k! is at least n!*(k - n)!, so the tail of an exponential series from n is at most a term times the whole."""
    factorial = call("factorial", body.x)
    if body.lo.free and body.hi is OO and factorial in subterms(body.body):
        restarted = call("factorial", body.lo) * call("factorial", body.x - body.lo)
        yield from by_body(body, op, f"{restarted} for {factorial}", substitute(body.body, {factorial: restarted}))


def size_of_alternating(body: Body) -> Term | None:
    """The absolute value of a term, if it is (-1)^k times something of one sign."""
    p = body.algebra.normal(body.body)
    signs = [t for t in atoms_of(p) if t.op == "pow" and t.args[0] is -ONE and body.varies(t)]
    size = substitute(term_of(p), dict.fromkeys(signs, ONE))
    if not body.is_discrete or not signs or not body.samples.vanishes(body.body**2 - size**2):
        return None
    return {POSITIVE: size, NEGATIVE: -size}.get(body.samples.strict_sign(size))


def by_alternation(means: Body, size: Term, op: str) -> Iterator[Bound]:
    """Leibniz's test. The mean of two alternating terms is half the fall in their size, and the falls telescope."""
    half = size / (-2 if op == "<=" else 2)
    falls = means.of(means.at(half, means.x + 1) - half)
    if means.samples.allows(relation(means.body, op, falls.args[0])):
        value = apply_exact(Rewriting.of_term(means.goal, falls), falls)
        yield Bound("alternating terms", falls, value, compare_bodies, partial(evaluate_exact, falls))


def by_inner_bound(body: Body, op: str) -> Iterator[Bound]:
    """An inner sum gives way to its value, or to its integral and the term at one end."""
    for binder in (t for t in outer_binders(body.body) if body.varies(t)):
        inner = Body(body.inner, binder)
        totals = [binder]
        if may_be_integrated(inner) and not any(map(is_infinite, inner.ends)):
            t = var(inner.x.value)
            whole = make("integral", inner.at(inner.body, t), t, *inner.ends)
            totals += [whole + inner.at(inner.body, end) for end in inner.ends]
        for total in totals:
            with suppress(Rejected):
                value = simplified(inner, value_of(body.inner, total))
                other = substitute(body.body, {binder: value})
                yield from by_body(body, op, f"{value} for {binder}", other, may_stay=True)


FAMILIES = (by_tangent, by_larger_term, by_dropped_power, by_restarted_factorial, by_inner_bound)
