"""Rules that put another term, `new`, for a sum, a product or an integral, `old`.

The claim is `holds(relation)` or `defined(term)`. The first premises show that wherever new is defined, old is defined
and equal to it. The last is the claim with new for old. So a closed form also shows convergence.
"""

from __future__ import annotations

from functools import reduce

from ..calculus import derivative
from ..errors import require
from ..goals import Goal, rule
from ..terms import (
    BOOL,
    NEG_OO,
    ONE,
    OO,
    RELATIONS,
    ZERO,
    Term,
    call,
    conjunction,
    defined,
    holds,
    is_infinite,
    make,
    relation,
    substitute,
)  # fmt: skip
from .spans import Span, in_order, shifted


def _replaced(goal: Goal, old: Term, new: Term) -> Goal:
    claim = goal.claim
    is_plain = claim.op in ("holds", "defined") and (claim.args[0].op in RELATIONS or claim.args[0].sort != BOOL)
    require(is_plain, "the claim is that a relation holds or that a term is defined")
    return goal._replace(claim=substitute(claim, {old: new}))


def combination(weights: list[Term], terms: list[Term]) -> Term:
    require(len(weights) == len(terms), "each part has one weight")
    products = [term if weight is ONE else weight * term for weight, term in zip(weights, terms, strict=True)]
    return reduce(Term.__add__, products) if products else ZERO


def _finite(*values: Term) -> None:
    require(not any(map(is_infinite, values)), "it diverges")


def _differentiated(span: Span, integral: Term) -> Term:
    """F, from `integral(diff(F, t), t, a, b)`."""
    slope = span.body_of(integral)
    require(slope.op == "diff" and slope.args[2] is span.x, f"the integrand of {integral} is not diff(F, t)")
    require(slope.args[1] is span.x or span.x not in slope.args[0].free, "the derivative is a partial one")
    return substitute(slope.args[0], {slope.args[1]: span.x})


@rule
def linearity(goal: Goal, *, old: Term, weights: list[Term], parts: list[Term]) -> list[Goal]:
    """new is a combination of sums, or of integrals, over old's range.

    Premises: the ranges agree, and an integral's is forward;  old's body is that combination of theirs.
    """
    span = Span(goal, old, "sum", "integral")
    body = combination(weights, [span.body_of(part) for part in parts])
    agree = [equation for part in parts for equation in span.has_ends(*part.args[2:])]
    return [
        span.has(*span.is_forward(), *agree),
        span.throughout(holds(relation(span.body, "==", body)), defined(body)),
        _replaced(goal, old, combination(weights, parts)),
    ]


@rule
def telescope(goal: Goal, *, old: Term) -> list[Goal]:
    """old is the sum of G(k) - F(k), and new is G(hi) - F(lo), with a limit at an infinite end.

    Premises: the range is not empty;  the terms are defined;  G(k) == F(k + 1) for k < hi.
    """
    span = Span(goal, old, "sum")
    require(span.body.op == "sub", "the terms are not differences")
    after, before = span.body.args
    last, first = span.at_end(after, 1, False), span.at_end(before, 0, False)
    _finite(last, first)
    cancels = holds(relation(after, "==", span.at(before, span.x + 1)))
    return [
        span.has(*span.is_forward(strictly=True)),
        span.throughout(defined(span.body)),
        span.throughout(cancels, brackets="[)"),
        _replaced(goal, old, last - first),
    ]


@rule
def antiderivative(goal: Goal, *, old: Term, limits: list[bool]) -> list[Goal]:
    """old is the integral of diff(F, t), and new is F(hi) - F(lo), with `limits` at the ends so marked or infinite.

    Premises: lo <= hi, or lo < hi with a limit;  F' is defined inside;  F is continuous up to the other ends.
    """
    span = Span(goal, old, "integral")
    f = _differentiated(span, old)
    is_continuous = span.is_continuous(f, limits)
    first, last = (span.at_end(f, side, limits[side]) for side in (0, 1))
    _finite(last, first)
    return [
        span.has(*span.is_forward(strictly=any(limits))),
        span.throughout(defined(derivative(f, span.x, two_sided=True))),
        is_continuous,
        _replaced(goal, old, last - first),
    ]


@rule
def change_variable(
    goal: Goal, *, old: Term, new: Term, weight: Term, change: Term, rising: bool, limits: list[bool]
) -> list[Goal]:
    """old is `weight` times the integral `new` of g, through u(t). `change` is an integral of diff(u, t).

    Premises: lo < hi, and u takes these ends to new's;  u is continuous;  u' has a strict sign;  old's integrand is
    weight*g(u)*|u'|.
    """
    span = Span(goal, old, "integral")
    target, u = Span(goal, new, "integral"), _differentiated(span, change)
    is_continuous = span.is_continuous(u, limits)
    speed = derivative(u, span.x) if rising else -derivative(u, span.x)
    images = [span.at_end(u, side, limits[side]) for side in ((0, 1) if rising else (1, 0))]
    pulled_back = weight * target.at(target.body, u) * speed
    return [
        span.has(*span.is_forward(strictly=True), *target.has_ends(*images)),
        is_continuous,
        span.throughout(holds(relation(speed, ">"))),
        span.throughout(holds(relation(span.body, "==", pulled_back)), defined(pulled_back)),
        _replaced(goal, old, weight * new),
    ]


@rule
def reindex(goal: Goal, *, old: Term, offset: Term, reflected: bool = False) -> list[Goal]:
    """new has the index k + offset, or offset - k if `reflected`. Premise: the ends and the offset are integers."""
    span = Span(goal, old, "sum", "prod")
    if reflected:
        ends = [NEG_OO if end is OO else OO if end is NEG_OO else offset - end for end in (span.hi, span.lo)]
    else:
        ends = [shifted(end, offset) for end in span.ends]
    new = span.of(span.at(span.body, offset - span.x if reflected else span.x - offset), *ends)
    return [span.has(make("integer", offset)), _replaced(goal, old, new)]


@rule
def reverse(goal: Goal, *, old: Term) -> list[Goal]:
    """new is minus the integral with its finite ends exchanged."""
    span = Span(goal, old, "integral")
    _finite(*span.ends)
    return [_replaced(goal, old, -span.of(span.body, span.hi, span.lo))]


@rule
def cut(goal: Goal, *, old: Term, at: Term) -> list[Goal]:
    """new joins the part before `at` and the part from there on.

    Premises: both parts run forward, or are just empty;  the body is defined at the cut, if that is in the range.
    """
    span = Span(goal, old)
    _finite(at)
    order = [*in_order(span.lo, "<=", at), *in_order(at, "<=", shifted(span.hi, int(span.is_discrete)))]
    parts = span.of(span.body, hi=at - 1 if span.is_discrete else at), span.of(span.body, lo=at)
    inside = [*in_order(span.lo, "<", at), *in_order(at, "<", span.hi)]
    return [
        span.has(defined(at), *order),
        span.goal.knowing(defined(at), *inside).asking(defined(span.at(span.body, at))),
        _replaced(goal, old, make("mul" if span.op == "prod" else "add", *parts)),
    ]


@rule
def widen(goal: Goal, *, old: Term, lo: Term, hi: Term) -> list[Goal]:
    """new is the sum or integral from lo to hi, less what lies outside old's range.

    Premise: old's range runs forward or is just empty, and lies in the new one.
    """
    span = Span(goal, old, "sum", "integral")
    step = int(span.is_discrete)
    order, new = in_order(span.lo, "<=", shifted(span.hi, step)), Span(goal, span.of(span.body, lo, hi)).binder
    if lo is not span.lo:
        order += in_order(lo, "<=", span.lo)
        new -= span.of(span.body, lo, span.lo - 1 if step else span.lo)
    if hi is not span.hi:
        order += in_order(span.hi, "<=", hi)
        new -= span.of(span.body, shifted(span.hi, step), hi)
    return [span.has(*order), _replaced(goal, old, new)]


@rule
def exchange(goal: Goal, *, old: Term, new: Term) -> list[Goal]:
    """Both are finite double sums, with the indices in opposite order.

    Premises: old's ends are integers;  each pair of indices of one is a pair of the other, with the same term.
    """
    premises = []
    for one, other in ((old, new), (new, old)):
        outer = Span(goal, one, "sum")
        inner = Span(outer.throughout(goal.claim), outer.body, "sum")
        require(other.op == "sum" and other.args[0].op == "sum", "two double sums are needed")
        _finite(*outer.ends, *inner.ends)
        row = substitute(other.args[0], {other.args[1]: inner.x})
        term = substitute(row.args[0], {row.args[1]: outer.x})
        pair = [*_between(inner.x, other), *_between(outer.x, row), relation(inner.body, "==", term)]
        premises += [outer.has(), inner.has(), inner.throughout(holds(conjunction(pair)))]
    return [*premises, _replaced(goal, old, new)]


def _between(x: Term, binder: Term) -> list[Term]:
    return [*in_order(binder.args[2], "<=", x), *in_order(x, "<=", binder.args[3])]


@rule
def exponentiate(goal: Goal, *, old: Term) -> list[Goal]:
    """old is a product, and new is exp of the sum of the logarithms of its factors."""
    span = Span(goal, old, "prod")
    return [_replaced(goal, old, call("exp", make("sum", call("log", span.body), span.x, *span.ends)))]
