"""Normal forms and signs of sums, products and integrals.

A short range is written out. Otherwise each symbolic end loses its constant term, so that the sums to n and to n + 1
share an atom, and the body is normalised within the range and split by linearity wherever each part is defined.
"""

from __future__ import annotations

from flint import fmpq, fmpq_poly

from ..calculus import continuity_conditions
from ..clock import poll
from ..definedness import conditions
from ..errors import Rejected
from ..terms import NEG_OO, OO, Term, between, fresh, is_infinite, make, relation, substitute, var
from . import polys
from .core import Algebra, normalises
from .polys import Monomial, Poly, add, as_number, product_term, scale, single, subtract, term_of
from .signs import ANY, ATOM_SIGNS, NEGATIVE, NONNEGATIVE, POSITIVE, ZERO_SIGN

MAX_WRITTEN_OUT = 64
MAX_WRITTEN_SIZE = 20_000
MAX_MOVED = 8
MAX_DEGREE = 64
STANDARD_NAMES = {"sum": "k_", "prod": "k_", "integral": "t_"}


def _is_defined(algebra: Algebra, term: Term) -> bool:
    return all(map(algebra.signs.shows, conditions(term)))


def _is_ordered(algebra: Algebra, lo: Term, op: str, hi: Term) -> bool:
    return lo is NEG_OO or hi is OO or algebra.signs.shows(relation(lo, op, hi))


def _is_range(t: Term) -> bool:
    return t.args[2] is not OO and t.args[3] is not NEG_OO


def _renamed(algebra: Algebra, t: Term) -> tuple[Term, Term]:
    """The body, in a standard variable about which the facts say nothing."""
    body, bound = t.args[:2]
    x = fresh(var(STANDARD_NAMES[t.op], bound.sort), [*t.free, *algebra.facts.order])
    return substitute(body, {bound: x}), x


def _within(algebra: Algebra, x: Term, lo: Term, hi: Term, brackets: str) -> Algebra:
    for fact in between(x, lo, hi, brackets):
        algebra = Algebra(algebra.facts.including(fact, algebra))
    return algebra


def _spelled(algebra: Algebra, end: Term) -> Term:
    return end if is_infinite(end) else algebra.argument(algebra.normal(end))


@normalises("sum", "prod")
def _sum_or_product(algebra: Algebra, t: Term) -> Poly | None:
    is_finite = not any(map(is_infinite, t.args[2:]))
    if not _is_range(t) or (t.op == "prod" and not is_finite):
        return None
    body, k = _renamed(algebra, t)
    lo, hi = (_spelled(algebra, end) for end in t.args[2:])
    join = add if t.op == "sum" else algebra.product
    if is_finite:
        length = subtract(algebra.normal(hi), algebra.normal(lo))
        if algebra.sign(length) == NEGATIVE:
            return join()
        last = as_number(length)
        if last is not None and last < MAX_WRITTEN_OUT and last * body.size < MAX_WRITTEN_SIZE:
            poll()  # nested ranges multiply
            indices = [_spelled(algebra, lo + i) for i in range(int(last.floor()) + 1)]
            return join(*(algebra.normal(substitute(body, {k: index})) for index in indices))
    lo, hi, moved = _with_plain_ends(algebra, make(t.op, body, k, lo, hi))
    inner = _within(algebra, k, lo, hi, "[]")
    p = inner.tidy(inner.normal(body))
    if t.op == "prod" and p == polys.UNIT:
        return join(*moved)
    if t.op == "prod":
        return join(single(make("prod", term_of(p), k, lo, hi)), *moved)
    shape = make("sum", body, k, lo, hi)
    return join((_by_linearity if is_finite else _without_common_factor)(algebra, shape, p), *moved)


def _with_plain_ends(algebra: Algebra, t: Term) -> tuple[Term, Term, list[Poly]]:
    """New ends, and the terms or factors that make up the difference."""
    body, k, *ends = t.args
    moved = []
    for side, outward in ((1, 1), (0, -1)):
        p = {} if is_infinite(ends[side]) else algebra.normal(ends[side])
        excess = int(p.get((), fmpq(0)).floor()) * outward
        for _ in range(abs(excess) if as_number(p) is None and abs(excess) <= MAX_MOVED else 0):
            other = list(ends)
            other[side] = _spelled(algebra, ends[side] + (-outward if excess > 0 else outward))
            wider = ends if excess > 0 else other
            edge = substitute(body, {k: wider[side]})
            if not _is_ordered(algebra, wider[0], "<=", wider[1]):
                break
            if excess < 0:
                edge = -edge if t.op == "sum" else 1 / edge
                if not _is_defined(algebra, edge):
                    break
            moved.append(algebra.normal(edge))
            ends = other
    return ends[0], ends[1], moved


@normalises("integral")
def _integral(algebra: Algebra, t: Term) -> Poly | None:
    if not _is_range(t):
        return None
    body, x = _renamed(algebra, t)
    lo, hi = (_spelled(algebra, end) for end in t.args[2:])
    is_finite = not (is_infinite(lo) or is_infinite(hi))
    if is_finite and algebra.are_equal(lo, hi):
        return {}
    direction = 1 if _is_ordered(algebra, lo, "<=", hi) else -1 if _is_ordered(algebra, hi, "<=", lo) else 0
    if direction < 0:
        lo, hi = hi, lo
    inner, closed = (_within(algebra, x, lo, hi, brackets) if direction else algebra for brackets in ("()", "[]"))
    p = inner.tidy(inner.normal(body))
    is_proper = is_finite and _is_continuous(closed, term_of(p), x)
    value = (_by_linearity if is_proper else _without_common_factor)(algebra, make("integral", body, x, lo, hi), p)
    return scale(value, direction or 1)


def _is_continuous(algebra: Algebra, term: Term, x: Term) -> bool:
    try:
        return _is_defined(algebra, term) and all(map(algebra.signs.shows, continuity_conditions(term, x)))
    except Rejected:
        return False


def _by_linearity(algebra: Algebra, t: Term, p: Poly) -> Poly:
    """The finite sum or proper integral of p, over the range of t. An empty range says nothing of a constant factor."""
    x, lo, hi = t.args[1:]
    is_inhabited = _is_ordered(algebra, lo, "<=" if t.op == "sum" else "<", hi)
    parts = []
    for m, c in p.items():
        outside = tuple(
            power
            for power in m
            if x not in power[0].free and (is_inhabited or _is_defined(algebra, product_term(fmpq(1), (power,))))
        )
        inside = tuple(power for power in m if power not in outside)
        parts.append(algebra.product(algebra.normal(product_term(c, outside)), _of_monomial(algebra, t, inside)))
    return add(*parts)


def _of_monomial(algebra: Algebra, t: Term, m: Monomial) -> Poly:
    x, lo, hi = t.args[1:]
    degree = 0 if not m else m[0][1] if len(m) == 1 and m[0][0] is x else -1
    if isinstance(degree, int) and 0 <= degree <= MAX_DEGREE:
        if t.op == "integral":
            return algebra.normal((hi ** (degree + 1) - lo ** (degree + 1)) / (degree + 1))
        if _is_ordered(algebra, lo, "<=", hi + 1):
            # B(k + 1) - B(k) = n*k^(n - 1), for the Bernoulli polynomial B of degree n.
            coefficients = enumerate(fmpq_poly.bernoulli_poly(degree + 1).coeffs())
            return add(*(algebra.normal(((hi + 1) ** j - lo**j) * (c / (degree + 1))) for j, c in coefficients))
    return single(make(t.op, product_term(fmpq(1), m), x, lo, hi))


def _without_common_factor(algebra: Algebra, t: Term, p: Poly) -> Poly:
    """The series or improper integral of p. Its parts may diverge, so only a factor that is not 0 is taken out."""
    if not p:
        return {}
    x = t.args[1]
    common = tuple(
        power
        for power in polys.common_monomial(p)
        if x not in power[0].free
        and all(power in m for m in p)
        and _is_defined(algebra, product_term(fmpq(1), (power,)))
        and not algebra.sign_of(power[0]) & ZERO_SIGN
    )
    content, rest = polys.primitive({tuple(power for power in m if power not in common): c for m, c in p.items()})
    return algebra.product(
        algebra.normal(product_term(content, common)), single(make(t.op, term_of(rest), *t.args[1:]))
    )


def _sign(algebra: Algebra, t: Term) -> int:
    lo, hi = t.args[2:]
    if not _is_range(t) or (t.op == "integral" and not _is_ordered(algebra, lo, "<=", hi)):
        return ANY
    body, x = _renamed(algebra, t)
    sign = _within(algebra, x, lo, hi, "()" if t.op == "integral" else "[]").sign_of(body)
    if t.op == "prod":
        is_finite = not (is_infinite(lo) or is_infinite(hi))
        return POSITIVE if sign == POSITIVE and is_finite else ANY if sign & NEGATIVE else NONNEGATIVE
    if sign & NEGATIVE and sign & POSITIVE:
        return ANY
    return sign if sign and _is_ordered(algebra, lo, "<" if t.op == "integral" else "<=", hi) else sign | ZERO_SIGN


ATOM_SIGNS.update(dict.fromkeys(("sum", "prod", "integral"), _sign))
