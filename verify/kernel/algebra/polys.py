"""Sums of products of rational powers of atoms: the data of the normal form. Nothing here knows what an atom means.

A poly has a value at a point if each power in it has one: so an atom with a negative exponent is not zero there,
and an atom with a fractional exponent is not negative. Polys are never changed once they are returned.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cmp_to_key, lru_cache, reduce
from math import lcm

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..clock import poll
from ..errors import TooLarge, require
from ..terms import INT, ONE, ZERO, Term, call, num

Exponent = int | Fraction
Monomial = tuple[tuple[Term, Exponent], ...]
Poly = dict[Monomial, fmpq]

MAX_PRODUCTS = 250_000
MAX_COEFFICIENT_BITS = 2**25
MAX_PRODUCT_BITS = 2**36  # of all the products of coefficients together
MAX_QUICK_BITS = 20_000
MAX_FACTORED_DEGREE = 100
MAX_FACTORED_TERMS = 1_500
UNIT: Poly = {(): fmpq(1)}


class _Root(Fraction):
    """A fraction that keeps its hash, which monomials ask for all the time."""

    __slots__ = ("known_hash",)
    known_hash: int

    def __hash__(self) -> int:  # type: ignore[override]
        return self.known_hash


@lru_cache(maxsize=1 << 10)
def _exponent(numerator: int, denominator: int) -> Exponent:
    if denominator == 1:
        return numerator
    root = _Root(numerator, denominator)
    root.known_hash = Fraction.__hash__(root)
    return root


def constant(value: int | fmpq) -> Poly:
    return {(): fmpq(value)} if value else {}


def single(atom: Term, exponent: Exponent = 1) -> Poly:
    return {((atom, exponent),): fmpq(1)}


def as_number(p: Poly) -> fmpq | None:
    return fmpq(0) if not p else p.get(()) if len(p) == 1 else None


def exponent_of(value: fmpq) -> Exponent:
    return _exponent(int(value.p), int(value.q))


def number_of(exponent: Exponent) -> fmpq:
    return fmpq(exponent.numerator, exponent.denominator)


def atoms_of(p: Poly) -> list[Term]:
    return list(dict.fromkeys(atom for m in p for atom, _ in m))


def is_integer_monomial(m: Monomial) -> bool:
    return all(atom.sort == INT and e.denominator == 1 and e > 0 for atom, e in m)


def is_integer(p: Poly) -> bool:
    return all(c.q == 1 and is_integer_monomial(m) for m, c in p.items())


def key_of(p: Poly) -> frozenset[tuple[Monomial, int, int]]:
    return frozenset([(m, int(c.p), int(c.q)) for m, c in p.items()])


def _compare(a: Term, b: Term) -> int:
    """A total order that depends on the structure alone."""
    first, second = ((t.op, str(t.value), t.sort, len(t.args)) for t in (a, b))
    if first != second:
        return -1 if first < second else 1
    return next((_compare(s, t) for s, t in zip(a.args, b.args, strict=True) if s is not t), 0)


_by_structure = cmp_to_key(_compare)


def monomial(powers: Iterable[tuple[Term, Exponent]]) -> Monomial:
    """The one spelling of a product: whatever regroups a poly relies on that. Distinct atoms can share a key."""
    merged: dict[Term, Exponent] = {}
    for atom, e in powers:
        merged[atom] = merged.get(atom, 0) + e
    kept = [(atom, e if type(e) is int else _exponent(e.numerator, e.denominator)) for atom, e in merged.items() if e]
    kept.sort(key=lambda power: (power[0].depth, power[0].key, _by_structure(power[0])))
    return tuple(kept)


@lru_cache(maxsize=1 << 15)
def _monomial_product(a: Monomial, b: Monomial) -> Monomial:
    return monomial(a + b)


@lru_cache(maxsize=1 << 12)
def raised(m: Monomial, exponent: Exponent) -> Monomial:
    return monomial((atom, e * exponent) for atom, e in m)


def add(*polys: Poly) -> Poly:
    total = dict(polys[0]) if polys else {}
    for p in polys[1:]:
        for m, c in p.items():
            _accumulate(total, m, c)
    return total


def _accumulate(total: Poly, m: Monomial, c: fmpq) -> None:
    previous = total.get(m)
    if previous is None:
        total[m] = c
    elif new := previous + c:
        total[m] = new
    else:
        del total[m]


def scale(p: Poly, factor: int | fmpq) -> Poly:
    return {m: c * factor for m, c in p.items()} if factor else {}


def subtract(p: Poly, q: Poly) -> Poly:
    return add(p, scale(q, -1))


def formal_product(p: Poly, q: Poly) -> Poly:
    count = len(p) * len(q)
    if not count:
        return {}
    if count > MAX_PRODUCTS:
        raise TooLarge("a product has too many terms to expand")
    bits = max(map(fmpq.height_bits, p.values())) + max(map(fmpq.height_bits, q.values()))
    if bits > MAX_COEFFICIENT_BITS or count * bits > MAX_PRODUCT_BITS:
        raise TooLarge("a product has too many digits")
    if count > 20:
        poll()
    total: Poly = {}
    for a, c in p.items():
        for b, d in q.items():
            if bits > MAX_QUICK_BITS:
                poll()
            _accumulate(total, _monomial_product(a, b) if a and b else a or b, c * d)
    return total


def by_powers(p: Poly, atom: Term) -> dict[Exponent, Poly]:
    """The coefficient of each power of one atom."""
    coefficients: dict[Exponent, Poly] = {}
    for m, c in p.items():
        e = next((e for other, e in m if other is atom), 0)
        coefficients.setdefault(e, {})[tuple(power for power in m if power[0] is not atom) if e else m] = c
    return coefficients


def common_monomial(p: Poly) -> Monomial:
    """Each atom to the least exponent that it has in p, counting 0 where it is absent."""
    exponents: dict[Term, list[Exponent]] = {}
    for m in p:
        for atom, e in m:
            exponents.setdefault(atom, []).append(e)
    return monomial((atom, min(es) if len(es) == len(p) else min(0, *es)) for atom, es in exponents.items())


@lru_cache(maxsize=1 << 14)
def monomial_order(m: Monomial) -> tuple[int, tuple[tuple[int, int, Exponent], ...]]:
    return -len(m), tuple((atom.depth, atom.key, -e) for atom, e in m)


def leading_coefficient(p: Poly) -> fmpq:
    return p[min(p, key=monomial_order)]


def primitive(p: Poly) -> tuple[fmpq, Poly]:
    """p = c*q, where q has coprime integer coefficients and the leading one is positive."""
    content = reduce(fmpq.gcd, p.values(), fmpq(0))
    content = content if leading_coefficient(p) > 0 else -content
    return content, scale(p, 1 / content)


class Ring:
    """FLINT's polynomials for polys with no negative exponent. A generator is the least root of an atom that occurs."""

    def __init__(self, *ps: Poly) -> None:
        roots: dict[Term, int] = {}
        for atom, e in (power for p in ps for m in p for power in m):
            roots[atom] = lcm(roots.get(atom, 1), e.denominator)
        self.roots = dict(sorted(roots.items(), key=lambda item: item[0].key))
        self.context = fmpq_mpoly_ctx.get(("x", len(roots)), "lex")

    def lift(self, p: Poly) -> fmpq_mpoly:
        dense = {}
        for m, c in p.items():
            require(all(e > 0 for _, e in m), "this is not a polynomial")  # FLINT would drop the exponent's sign
            exponents = dict(m)
            dense[tuple([int(exponents.get(atom, 0) * root) for atom, root in self.roots.items()])] = c
        return self.context.from_dict(dense)

    def lower(self, q: fmpq_mpoly) -> Poly:
        def powers(degrees: tuple[int, ...]) -> Monomial:
            pairs = zip(self.roots.items(), map(int, degrees), strict=True)
            return monomial((atom, Fraction(d, root) if root > 1 else d) for (atom, root), d in pairs if d)

        return {powers(degrees): c for degrees, c in q.terms()}


def irreducible_factors(p: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
    """p, which has no negative exponent and no common monomial, as a number times powers of primitive polys."""
    return _factors(tuple((m, int(c.p), int(c.q)) for m, c in p.items()))


@lru_cache(maxsize=1 << 11)
def _factors(terms: tuple[tuple[Monomial, int, int], ...]) -> tuple[fmpq, list[tuple[Poly, int]]]:
    p = {m: fmpq(numerator, denominator) for m, numerator, denominator in terms}
    ring = Ring(p)
    if len(p) > MAX_FACTORED_TERMS or not 1 < (q := ring.lift(p)).total_degree() <= MAX_FACTORED_DEGREE:
        content, rest = primitive(p)
        return content, [(rest, 1)]
    content, found = q.factor()
    factors = []
    for factor, multiplicity in found:
        part, rest = primitive(ring.lower(factor))
        content *= part**multiplicity
        factors.append((rest, int(multiplicity)))
    return content, factors


def term_of(p: Poly) -> Term:
    """A term with the value of p, defined exactly where p has a value."""
    total = None
    for m in sorted(p, key=lambda m: (p[m] < 0, monomial_order(m))):
        c = p[m]
        if total is None:
            total = product_term(c, m)
        else:
            total = total + product_term(c, m) if c > 0 else total - product_term(-c, m)
    return ZERO if total is None else total


def product_term(c: fmpq, m: Monomial) -> Term:
    if not m:
        return num(c)
    return _product_term(int(c.p), int(c.q), m)


@lru_cache(maxsize=1 << 14)
def _product_term(p: int, q: int, m: Monomial) -> Term:
    above = [_power_term(atom, e) for atom, e in m if e > 0 or _is_exponential(atom)]
    below = [_power_term(atom, -e) for atom, e in m if e < 0 and not _is_exponential(atom)]
    if abs(p) != 1 or not above:
        above.insert(0, num(p))
    elif p < 0:
        above[0] = -above[0]
    if q != 1:
        below.insert(0, num(q))
    numerator = reduce(Term.__mul__, above)
    return numerator / reduce(Term.__mul__, below) if below else numerator


def _is_exponential(atom: Term) -> bool:
    return atom.op == "exp"


@lru_cache(maxsize=1 << 12)
def _power_term(atom: Term, e: Exponent) -> Term:
    if e == 1:
        return atom
    if _is_exponential(atom):
        inner, factor = atom.args[0], num(number_of(e))
        return call("exp", factor if inner is ONE else -inner if e == -1 else factor * inner)
    return call("sqrt", atom) if e == Fraction(1, 2) else atom ** number_of(e)
