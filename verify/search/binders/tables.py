"""Recognises the series and definite integrals that the axioms evaluate."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import UNIT, Poly, add, constant, scale, single, subtract, term_of
from ...kernel.evident import is_evident
from ...kernel.rules.spans import shifted
from ...kernel.terms import ONE, OO, PI, Term, call, defined, is_infinite, make, subterms
from .bodies import Body
from .rewriting import Rewriting, axiom_instance

Entry = tuple[str, list[Term], Term]  # an axiom, its values, and its index or variable in terms of the body's


def from_table(rewriting: Rewriting, binder: Term) -> bool:
    body = rewriting.body(binder)
    p = body.algebra.normal(body.body)
    entries, match = (_series_like, _as_series) if body.is_discrete else (_integrals_like, _as_integral)
    return any(match(rewriting, body, p, *entry) for entry in entries(body, p))


def _series_like(body: Body, p: Poly) -> Iterator[Entry]:
    """By the term ratio, which is A(k)/B(k + 1), for B a multiple of the axiom's index j."""
    algebra, shape = body.algebra, body.shape(p)
    for m, c in shape.items() if len(shape) == 1 and body.hi is OO else ():
        if m[0][0].op == "log":
            yield "zeta_series", [term_of(scale(c, -1))], m[0][0].args[0]
    a, b = map(body.coefficients, body.term_ratio(p) or ({}, {}))
    if max(b, default=0) == 2 and a.keys() == {0}:  # B is a multiple of j*(j - 1/2)
        offset = add(scale(body.quotient(b.get(1, {}), b[2]), fmpq(1, 2)), constant(fmpq(1, 4)))
        yield "cosh_series", [term_of(scale(body.quotient(a[0], b[2]), 4))], term_of(add(single(body.x), offset))
    if max(b, default=0) != 1 or max(a, default=2) > 1:
        return
    offset = body.quotient(b.get(0, {}), b[1])
    j, x = term_of(add(single(body.x), offset)), term_of(body.quotient(a[max(a)], b[1]))
    if 1 not in a:
        yield "exp_series", [x], j
        return
    excess = subtract(body.quotient(a.get(0, {}), a[1]), offset)  # A is a multiple of j + excess
    if body.hi is OO:
        yield ("binomial_series", [term_of(excess), x], j) if excess else ("log_series", [x], j)
    elif polys.is_integer(excess):
        side = 1 if algebra.sign(b[1]) & POSITIVE else -1
        for sign in (side, -side):
            yield "binomial_theorem", [term_of(scale(q, s)) for q, s in ((excess, -1), (a[1], -sign), (b[1], sign))], j


def _as_series(rewriting: Rewriting, body: Body, p: Poly, name: str, values: list[Term], j: Term) -> bool:
    offset = body.algebra.normal(j - body.x)
    if not body.is_constant(offset) or not polys.is_integer(offset):
        return False
    known = axiom_instance(name, *values).args[0]
    term = body.at(body.body_of(known), j)
    weight = body.weight(p, body.algebra.normal(term))
    ends = [shifted(end, term_of(offset) if offset else 0) for end in body.ends]
    gaps = [
        fmpq(0) if ours is theirs else None if is_infinite(ours) or is_infinite(theirs)
        else polys.as_number(body.outer.normal((ours - theirs) * inward))
        for ours, theirs, inward in zip(ends, known.args[2:], (1, -1), strict=True)
    ]  # fmt: skip
    if weight is None or any(gap is None or gap < 0 for gap in gaps):
        return False
    rewriting.require_nonzero_divisors(weight)
    binder = body.binder
    if offset or any(gaps):
        rewriting.apply("linearity", binder, weights=[weight], parts=[body.of(term)])
        binder, weight = body.of(term), ONE
    if offset:
        binder = rewriting.apply("reindex", binder, offset=term_of(offset))
    if any(gaps):
        lo, hi = (new if gap else old for new, old, gap in zip(known.args[2:], binder.args[2:], gaps, strict=True))
        binder = rewriting.apply("widen", binder, lo=lo, hi=hi)
        while binder.op == "sub":
            binder = binder.args[0]
    rewriting.by_axiom(binder, name, *values, weight=weight)
    return True


def _integrals_like(body: Body, p: Poly) -> Iterator[Entry]:
    algebra, t, (lo, hi) = body.algebra, body.x, body.ends
    if any(s.op in ("sin", "cos") and body.varies(s) for s in subterms(body.body)):
        if is_infinite(lo) or is_infinite(hi):
            return
        yield from _bessel_like(body, p)
        for u in (t - lo, hi - t) if body.outer.are_equal(hi - lo, PI / 2) else ():
            if (powers := _exponents(body, p, call("sin", u), call("cos", u))) is not None:
                yield "beta_circular", [term_of(scale(add(e, UNIT), fmpq(1, 2))) for e in powers], u
        return
    if is_infinite(lo) and is_infinite(hi):
        return
    if is_infinite(lo) or is_infinite(hi):
        bases = [m[0][0].args[0] for m in body.shape(p) if m[0][0].op == "log" and m[0][0].args[0].op in ("add", "sub")]
        changes = [1 - body.at(base, hi if is_infinite(lo) else lo) / base for base in bases]
    else:
        changes = [u**n if n > 1 else u for n in (1, 2, 3, 4) for u in ((t - lo) / (hi - lo), (hi - t) / (hi - lo))]
    for u in changes:
        speed = body.slope(algebra.normal(u))
        if speed and (powers := _exponents(body, body.quotient(p, speed), u, 1 - u)) is not None:
            yield "beta_integral", [term_of(add(e, UNIT)) for e in powers], u


def _bessel_like(body: Body, p: Poly) -> Iterator[Entry]:
    x = body.shape(p).get(((call("cos", body.x), 1),))
    angles = [s.args[0] for s in subterms(body.body) if s.op == "cos" and body.varies(s)]
    for n in [{}, *(body.slope(body.algebra.normal(angle)) for angle in angles)] if x else ():
        yield "besseli_integral", [term_of(n), term_of(x or {})], body.x


def _exponents(body: Body, p: Poly, *bases: Term) -> list[Poly] | None:
    """Constants such that p is a multiple of the product of the two bases to these powers."""
    return body.combination(*(body.shape(q) for q in (p, *map(body.algebra.normal, bases))))


def _as_integral(rewriting: Rewriting, body: Body, p: Poly, name: str, values: list[Term], u: Term) -> bool:
    known, speed = axiom_instance(name, *values).args[0], body.slope(body.algebra.normal(u))
    sign = body.algebra.sign(speed)
    pulled_back = body.algebra.normal(body.at(body.body_of(known), u) * call("abs", term_of(speed)))
    weight = body.weight(p, pulled_back)
    if weight is None or sign not in (POSITIVE, NEGATIVE):
        return False
    limits = open_ends(body, u)
    images = [body.at_end(u, side, limits[side]) for side in (0, 1)][:: 1 if sign == POSITIVE else -1]
    if any(is_infinite(a) or not body.outer.are_equal(a, b) for a, b in zip(images, known.args[2:], strict=True)):
        return False
    change = body.of(make("diff", u, body.x, body.x))
    choices = {"new": known, "weight": weight, "change": change, "rising": sign == POSITIVE, "limits": limits}
    rewriting.apply("change_variable", body.binder, **choices)
    rewriting.by_axiom(known, name, *values)
    return True


def open_ends(body: Body, f: Term) -> list[bool]:
    """At each end, whether f is not evidently defined there."""
    return [
        not is_infinite(end) and not is_evident(body.goal._replace(claim=defined(body.at(f, end)))) for end in body.ends
    ]
