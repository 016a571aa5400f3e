"""Proposes antiderivatives and telescoping terms. The kernel checks them by differentiating or by subtracting."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import UNIT, Poly, add, scale, single, subtract, term_of
from ...kernel.terms import Term, call
from ..shapes import grouped, slope_of
from .bodies import Body, has_binder

MAX_DEGREE = 40
MAX_SHIFT = 8


class Split(NamedTuple):
    """A body as an exact part and some rests. The exact part is F', or for a sum G - F, where G(k) is F(k + 1)."""

    f: Poly
    g: Poly
    rests: list[Poly]


def split_off_exact_part(body: Body, p: Poly) -> Split:
    start = by_pairing(body, p) if body.is_discrete and not _is_hypergeometric(body, p) else Split({}, {}, [p])
    splits = [(_of_terms if body.is_discrete else _of_integrand)(body, q) for q in body.families(add(*start.rests))]
    f, g = add(start.f, *(split.f for split in splits)), add(start.g, *(split.g for split in splits))
    return Split(f, g, [rest for split in splits for rest in split.rests if rest])


def _reduced(body: Body, polynomial: Poly, image: Callable[[Poly], Poly]) -> tuple[Poly, Poly]:
    """Q and a short remainder R, such that the polynomial is image(Q) + R, by elimination from the top degree down."""
    times = body.algebra.product
    pivots: dict[int, tuple[Poly, Poly]] = {}  # by degree: Q and its image

    def eliminated(q: Poly, p: Poly) -> tuple[Poly, Poly]:
        for degree in sorted(pivots, reverse=True):
            if c := body.coefficients(p).get(degree):
                source, target = pivots[degree]
                factor = body.quotient(c, body.coefficients(target)[degree])
                q, p = subtract(q, times(factor, source)), subtract(p, times(factor, target))
        return q, add(*(times(c, body.algebra.power(single(body.x), e)) for e, c in body.coefficients(p).items()))

    top = max(body.coefficients(polynomial), default=0)
    for j in range(top + 2 if top <= MAX_DEGREE else 0):
        power = body.algebra.power(single(body.x), j)
        q, p = eliminated(power, image(power))
        if p and (degree := max(body.coefficients(p))) <= top:
            pivots[degree] = q, p
    q, remainder = eliminated({}, polynomial)
    return scale(q, -1), remainder


def _is_hypergeometric(body: Body, p: Poly) -> bool:
    """Whether each family has a rational term ratio, and is no mere rational or algebraic function."""
    rests = [body.polynomial_and_rest(family)[1] for family in body.families(p)]
    return all(
        body.term_ratio(h) and (h == UNIT or any(a.op in ("exp", "gamma", "pow") for a in polys.atoms_of(h)))
        for h in rests
    )


def _of_terms(body: Body, family: Poly) -> Split:
    """Gosper's operator: with h(k + 1)/h(k) = A(k)/B(k + 1), the term Q*B*h rises by (Q(k + 1)*A - Q*B)*h."""
    times, following = body.algebra.product, body.x + 1
    polynomial, h = body.polynomial_and_rest(family)
    ratio = body.term_ratio(h)
    if ratio is None or not body.is_polynomial(polynomial):
        return _of_logarithm(body, polynomial, h) or Split({}, {}, [family])
    a, b = ratio
    q, remainder = _reduced(body, polynomial, lambda q: subtract(times(body.moved(q, following), a), times(q, b)))
    return Split(times(q, b, h), times(body.moved(q, following), a, h), [times(remainder, h)])


def _of_logarithm(body: Body, weight: Poly, h: Poly) -> Split | None:
    """log(a*k + b) is a difference of log-gammas."""
    atom = term_of(h)
    if atom.op != "log" or not body.is_constant(weight):
        return None
    slope = body.slope(body.algebra.normal(atom.args[0]))
    sign = body.algebra.sign(slope)
    if not body.is_constant(slope) or sign not in (POSITIVE, NEGATIVE):
        return None
    size = call("abs", term_of(slope))
    u, linear = atom.args[0] / size, call("log", size) * body.x
    low, high = call("loggamma", u), call("loggamma", u + 1)
    f, g = (low, high) if sign == POSITIVE else (-high, -low)
    f_poly, g_poly = (body.algebra.normal(term_of(weight) * t) for t in (f + linear, g + linear + call("log", size)))
    return Split(f_poly, g_poly, [])


def by_pairing(body: Body, p: Poly) -> Split:
    """Moves a term back by a few steps, as long as it then meets another."""
    f: Poly = {}
    g: Poly = {}
    for _ in range(2 * len(p)):
        copies = next(_meetings(body, p), None)
        if copies is None:
            break
        f, g, p = add(f, *copies[1:]), add(g, *copies[:-1]), add(subtract(p, copies[0]), copies[-1])
    return Split(f, g, [p])


def _meetings(body: Body, p: Poly) -> Iterator[list[Poly]]:
    """A term, and its earlier copies as far as the first that is like another term. The shortest ways come first."""
    groups = body.varying_parts(p)
    ways = {
        label: [body.algebra.product({label: fmpq(1)}, c)]
        for label, c in groups.items()
        if not body.is_polynomial({label: fmpq(1)})
    }
    most = 0 if len(ways) < 2 or has_binder(body.body) else MAX_SHIFT if not _unknowns(p) else 2
    for step in range(1, most + 1):
        for label, copies in ways.items():
            copies.append(earlier := body.moved(copies[0], body.x - step))
            labels = body.varying_parts(earlier).keys()
            meets = label not in labels and not labels.isdisjoint(ways)
            if meets or (_unknowns(earlier) - _unknowns(copies[0])) & _unknowns(p):
                yield copies


def _unknowns(p: Poly) -> set[Term]:
    return {atom for atom in polys.atoms_of(p) if atom.op == "opaque"}


def _of_integrand(body: Body, family: Poly) -> Split:
    """Hermite's operator: with h'/h = A/B, the derivative of Q*B*h is ((Q*B)' + Q*A)*h."""
    times = body.algebra.product
    if (whole := _by_inner_function(body, family)) is not None:
        return Split(whole, {}, [])
    polynomial, h = body.polynomial_and_rest(family)
    ratio = body.fraction(body.quotient(body.slope(h), h))
    parts, exact = [times(c, {m: fmpq(1)}) for m, c in grouped(family, body.varies).items()], {}
    found = [_by_inner_function(body, part) for part in parts] if len(parts) > 1 else [None]
    if None in found and ratio is not None and body.is_polynomial(polynomial):
        a, b = ratio
        q, remainder = _reduced(body, polynomial, lambda q: add(body.slope(times(q, b)), times(q, a)))
        parts, exact = [times(c, {m: fmpq(1)}, h) for m, c in grouped(remainder, body.varies).items()], times(q, b, h)
        found = [_by_inner_function(body, part) for part in parts]
    rests = [part for part, f in zip(parts, found, strict=False) if f is None]
    return Split(add(exact, *filter(None, found)), {}, rests)


def _by_inner_function(body: Body, f: Poly) -> Poly | None:
    """The antiderivative, if f is a multiple of u^a*exp(-b*u)*u' for some u, or of a Gaussian."""
    algebra, shape = body.algebra, body.shape(f)
    x = single(body.x)
    if shape.keys() <= {((body.x, 1),), ((body.x, 2),)} and ((body.x, 2),) in shape:
        rate = call("sqrt", -term_of(shape[((body.x, 2),)]))
        return _multiple(body, f, call("erfc", rate * body.x - term_of(shape.get(((body.x, 1),), {})) / (2 * rate)))
    logs = {m for m in shape if len(m) == 1 and m[0][0].op == "log" and m[0][1] == 1}
    inner = [algebra.normal(m[0][0].args[0]) for m in shape if m in logs]
    exponent = [algebra.product(c, {m: fmpq(1)}) for m, c in shape.items() if m not in logs]
    products = [algebra.product(*inner[:2])] if len(inner) > 1 else []
    for u in [*exponent, *([add(*exponent)] if len(exponent) > 1 else []), *inner, *products, x]:
        if speed := body.slope(u):
            g = body.quotient(f, speed)
            fit = body.combination(body.shape(g), body.shape(u), body.varying_parts(scale(u, -1)))
            if fit is not None and (found := _of_gamma_kind(body, f, g, u, *fit)) is not None:
                return found
    return None


def _of_gamma_kind(body: Body, f: Poly, g: Poly, u: Poly, a: Poly, b: Poly) -> Poly | None:
    """f is g*u', and g is a multiple of u^a*exp(-b*u)."""
    algebra, order = body.algebra, add(a, UNIT)
    if not b:
        last = algebra.inverse(order) if order else algebra.normal(call("log", call("abs", term_of(u))))
        return algebra.product(g, u, last)
    if not a:
        return body.quotient(g, scale(b, -1))
    is_whole = polys.as_number(a) is not None and polys.is_integer(a) and algebra.sign(a) == POSITIVE
    if algebra.sign(at := algebra.product(b, u)) != POSITIVE or (is_whole and body.is_polynomial(u)):
        return None
    return _multiple(body, f, call("uppergamma", term_of(order), term_of(at)))


def _multiple(body: Body, f: Poly, candidate: Term) -> Poly | None:
    weight = body.weight(f, slope_of(body.algebra, candidate, body.x))
    return None if weight is None else body.algebra.normal(weight * candidate)
