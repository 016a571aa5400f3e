"""The signs that a poly can have, wherever the facts are true and it has a value.

The test is incomplete by design: it makes no choices that a certificate would have to record. It ends because each
step lowers the rank of the top atom.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cached_property
from itertools import islice, product
from math import comb, lcm
from typing import TYPE_CHECKING

from flint import fmpq

from ..clock import poll
from ..enclosures import Encloser, enclose
from ..functions import FUNCTIONS
from ..intervals import INF, NEG_INF, Interval
from ..parser import instance
from ..terms import RELATIONS, Term, call, margin
from . import polys
from .atom_bounds import ATOM_BOUNDS
from .facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    SIGN_OF_RELATION,
    ZERO_SIGN,
    Bound,
    Bounds,
    opposite_sign,
)  # fmt: skip
from .polys import UNIT, Exponent, Monomial, Poly, add, constant, scale, subtract, term_of

if TYPE_CHECKING:
    from .core import Algebra

__all__ = ["ANY", "NEGATIVE", "NONNEGATIVE", "NONPOSITIVE", "NONZERO", "POSITIVE", "ZERO_SIGN", "Signs"]

MAX_TERMS = 120
RANGES_TRIED = (0, 8, 8, 6, 4, 2, 2, 1, 1)  # by the number of atoms, since the choices multiply
MAX_DEGREE = 24
MAX_SQUARED = 24
MAX_BOUND_PAIRS = 4
PRECISIONS = (64, 256, 2048)
ATOM_SIGNS: dict[str, Callable[[Algebra, Term], int]] = {}  # for atoms whose sign no table of bounds can give


def sign_of_product(a: int, b: int) -> int:
    nonzero = (b if a & POSITIVE else 0) | (opposite_sign(b) if a & NEGATIVE else 0)
    return nonzero | (a | b) & ZERO_SIGN


def sign_of_sum(a: int, b: int) -> int:
    both = a | b
    return ANY if both & NEGATIVE and both & POSITIVE else (both & NONZERO) | (a & b & ZERO_SIGN)


def _sign_of_number(c: fmpq) -> int:
    return POSITIVE if c > 0 else NEGATIVE if c < 0 else ZERO_SIGN


def _sign_of_interval(value: Interval) -> int:
    is_above, is_below = value.lo >= 0, value.hi <= 0
    sign = (0 if is_above else NEGATIVE) | (0 if is_below else POSITIVE)
    return sign if value.lo > 0 or value.hi < 0 else sign | ZERO_SIGN


def _is_settled(sign: int) -> bool:
    return sign in (NEGATIVE, ZERO_SIGN, POSITIVE, 0)


class Signs:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.facts = algebra, algebra.facts
        self._of_poly: dict[object, int] = {}
        self._of_atom: dict[Term, int] = {}
        self._ranges: dict[Term, tuple[Bounds, int]] = {}
        self._enclosers: dict[int, Encloser] = {}
        self._box: dict[Term, Interval] | None = None

    def shows(self, formula: Term) -> bool:
        """Whether a relation, `integer(...)`, or `and` and `or` of those, is true wherever it is defined."""
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.shows, formula.args))
        if formula.op == "integer":
            return polys.is_integer(self.algebra.tidy(self.algebra.normal(formula.args[0])))
        if formula.op not in RELATIONS:
            return False
        term, op = margin(formula)
        p = self.algebra.normal(term)
        if op in ("==", ">=") and self.algebra.is_zero(p):
            return True
        if not self.of(p) & ~SIGN_OF_RELATION[op]:
            return True
        return op == ">=" and polys.is_integer(p) and self.of(add(p, UNIT)) == POSITIVE

    @property
    def box(self) -> dict[Term, Interval]:
        """An interval for each atom that the facts bound."""
        if self._box is None:
            box: dict[Term, Interval] = {}
            for atom in sorted(self.facts.bounds, key=self.facts.rank):
                lower, upper = ([enclose(term_of(b.value), box) for b in side] for side in self.facts.bounds[atom])
                for part in [*(Interval(b.lo, INF) for b in lower), *(Interval(NEG_INF, b.hi) for b in upper)]:
                    box[atom] = box[atom].intersect(part) if atom in box else part
            self._box = box
        return self._box

    def enclose(self, term: Term, precision: int = PRECISIONS[0]) -> Interval:
        if precision not in self._enclosers:
            self._enclosers[precision] = Encloser(self.box)
        return self._enclosers[precision].range_at(term, precision)

    def numeric_bounds(self, p: Poly) -> tuple[fmpq | None, fmpq | None]:
        value = polys.as_number(p)
        return (value, value) if value is not None else self.enclose(term_of(p)).rational_ends()

    def of(self, p: Poly) -> int:
        if len(p) < 2:
            return next((self.of_product(c, m) & self._by_facts(p) for m, c in p.items()), ZERO_SIGN)
        key = polys.key_of(p)
        if key not in self._of_poly:
            poll()
            sign = ANY
            for method in (self._by_terms, self._by_enclosure, self._by_facts, self._by_factors):
                sign &= method(p)
                if _is_settled(sign):
                    break
            self._of_poly[key] = sign
        return self._of_poly[key]

    def of_product(self, c: fmpq, m: Monomial) -> int:
        sign = _sign_of_number(c)
        for atom, e in m:
            sign = sign_of_product(sign, self.of_power(atom, e))
        return sign

    def of_power(self, atom: Term, e: Exponent) -> int:
        sign = self.of_atom(atom)
        if e.denominator > 1:
            sign &= NONNEGATIVE
        elif e % 2 == 0 and sign & NEGATIVE:
            sign = sign & ZERO_SIGN | POSITIVE
        # An empty set would mean that the power has a value nowhere. Any sign is then right.
        return (sign & NONZERO if e < 0 else sign) or POSITIVE

    def of_atom(self, atom: Term) -> int:
        if atom not in self._of_atom:
            self._of_atom[atom] = self._atom_sign(atom)
        return self._of_atom[atom]

    def _atom_sign(self, atom: Term) -> int:
        if atom.op in ("add", "sub", "neg", "num"):
            return self.algebra.sign_of(atom)
        if atom.op == "exp":
            return POSITIVE
        sign = self._by_enclosure(polys.single(atom))
        if atom.op in ATOM_SIGNS:
            sign &= ATOM_SIGNS[atom.op](self.algebra, atom)
        if _is_settled(sign):
            return sign
        bounds, from_table = self.range_of(atom)
        for side, beyond in zip(bounds, (POSITIVE, NEGATIVE), strict=True):
            for bound in side:
                sign &= sign_of_sum(self.of(bound.value), beyond if bound.is_strict else beyond | ZERO_SIGN)
        return sign & from_table & self._by_facts(polys.single(atom))

    def range_of(self, atom: Term) -> tuple[Bounds, int]:
        """Bounds from the facts, from those on the argument of log or exp, and from the table; and a sign."""
        if atom not in self._ranges:
            lower, upper = map(list, self.facts.bounds.get(atom, Bounds()))
            if atom.op in ("log", "exp") and atom.args[0].op == "var":
                for side, inner in zip((lower, upper), self.range_of(atom.args[0])[0], strict=True):
                    for value, is_strict in inner:
                        if value and (atom.op == "exp" or self.of(value) == POSITIVE):
                            side.append(Bound(self.algebra.normal(call(atom.op, term_of(value))), is_strict))
            for envelope in (e.at(atom) for e in self.facts.envelopes if atom.op == "opaque" and e.is_about(atom)):
                if all(map(self._unquantified.signs.shows, envelope.conditions)):
                    bound = Bound(self._unquantified.normal(envelope.value), envelope.is_strict)
                    (lower, upper)[envelope.side].append(bound)
            sign, found = ANY, set()
            parameters = FUNCTIONS[atom.op].parameters if atom.op in FUNCTIONS else "a x"
            for text, condition in ATOM_BOUNDS.get(atom.op, ()):
                known = instance(f"y {parameters}", text, atom, *atom.args)
                side_and_edge = known.op[0], known.args[1]
                if side_and_edge in found or (
                    condition and not self.shows(instance(parameters, condition, *atom.args))
                ):
                    continue
                found.add(side_and_edge)
                if known.op == "!=":
                    sign = NONZERO
                else:
                    bound = Bound(self.algebra.normal(known.args[1]), len(known.op) == 1)
                    (lower if known.op[0] == ">" else upper).append(bound)
            rank = self.facts.rank
            kept = [
                tuple(
                    b for b in side if all(rank(other) < rank(atom) for other in polys.atoms_of(b.value) if other.free)
                )
                for side in (lower, upper)
            ]
            self._ranges[atom] = Bounds(*kept), sign
        return self._ranges[atom]

    @cached_property
    def _unquantified(self) -> Algebra:
        """An envelope's conditions are tested without envelopes, so that the test ends."""
        facts = copy(self.facts)
        facts.envelopes = ()
        return type(self.algebra)(facts)

    def _by_terms(self, p: Poly) -> int:
        sign = ZERO_SIGN
        for m, c in p.items():
            if (sign := sign_of_sum(sign, self.of_product(c, m))) == ANY:
                break
        return sign

    def _by_enclosure(self, p: Poly) -> int:
        term, sign = term_of(p), ANY
        for precision in PRECISIONS[:1] if term.free else PRECISIONS:
            sign = _sign_of_interval(self.enclose(term, precision))
            if _is_settled(sign) or (not term.free and self.algebra.is_zero(p)):
                return sign if _is_settled(sign) else ZERO_SIGN
        return sign

    def _by_facts(self, p: Poly) -> int:
        """p is a multiple of a fact, plus a rest whose enclosure has the same sign."""
        sign = ANY
        for fact, fact_sign in self.facts.signs:
            first = next(filter(None, fact), None)
            if first in p and first and all(m in p for m in fact if m):
                ratio = p[first] / fact[first]
                rest = subtract(p, scale(fact, ratio))
                multiple = fact_sign if ratio > 0 else opposite_sign(fact_sign)
                value = polys.as_number(rest)
                rest_sign = self._by_enclosure(rest) if value is None else _sign_of_number(value)
                sign &= multiple if rest_sign == ZERO_SIGN else sign_of_sum(multiple, rest_sign)
        return sign

    def _by_factors(self, p: Poly) -> int:
        c, m = self.algebra.split(p)
        if len(m) == 1 and m[0][1] == 1 and m[0][0].op in ("add", "sub"):
            q = self.algebra.normal(m[0][0])
            if len(q) == len(p) and scale(q, c) == p:
                return self._by_bounds(p) if q == p else sign_of_product(_sign_of_number(c), self.of(q))
        return self.of_product(c, m)

    def _by_bounds(self, p: Poly) -> int:
        """Writes p in powers of g - lo and hi - g, for a root g of its top atom, and reads the coefficients."""
        atom = self.facts.top_atom(p)
        width = sum(bool(a.free) for a in polys.atoms_of(p))
        if atom is None or len(p) > MAX_TERMS or width >= len(RANGES_TRIED):
            return ANY
        by_power = polys.by_powers(p, atom)
        root = lcm(*(e.denominator for e in by_power))
        degree = int(max(by_power) * root)
        if degree > MAX_DEGREE or min(by_power) < 0:
            return ANY
        coefficients: list[Poly] = [{} for _ in range(degree + 1)]
        for e, coefficient in by_power.items():
            coefficients[int(e * root)] = coefficient
        sign = self._by_discriminant(coefficients) if degree == 2 and len(p) <= MAX_SQUARED else ANY
        if (root, degree) == (2, 1) and len(p) <= MAX_SQUARED:
            sign = self._by_squaring(coefficients[0], coefficients[1], self.algebra.normal(atom))
        lower, upper = self._bounds_of_root(atom, root)
        pairs: list[tuple[Bound | None, Bound | None]] = list(islice(product(lower, upper), MAX_BOUND_PAIRS))
        # One end alone can do better only where the other is not a number.
        pairs += [(lo, None) for lo in lower if not any(set(hi.value) <= {()} for hi in upper)]
        pairs += [(None, hi) for hi in upper if not any(set(lo.value) <= {()} for lo in lower)]
        for lo, hi in pairs[: RANGES_TRIED[width]]:
            if _is_settled(sign):
                break
            sign &= self._between(coefficients, lo, hi)
        return sign

    def _by_discriminant(self, coefficients: list[Poly]) -> int:
        """4a(ag^2 + bg + c) = (2ag + b)^2 + 4ac - b^2."""
        c, b, a = coefficients
        if (side := self.of(a)) not in (POSITIVE, NEGATIVE) or self.of(c) & opposite_sign(side):
            return ANY
        times = self.algebra.product
        return sign_of_product(side, sign_of_sum(NONNEGATIVE, self.of(subtract(scale(times(a, c), 4), times(b, b)))))

    def _by_squaring(self, a: Poly, b: Poly, radicand: Poly) -> int:
        """a + b*sqrt(r) has the sign of whichever term has the larger square."""
        times = self.algebra.product
        excess = self.of(subtract(times(a, a), times(b, b, radicand)))
        if excess & POSITIVE and excess & NEGATIVE:
            return ANY
        # Where the squares are equal the sum is 0, or twice either term.
        return self.of(a if excess & POSITIVE else b) & NONZERO | excess & ZERO_SIGN

    def _bounds_of_root(self, atom: Term, root: int) -> tuple[list[Bound], list[Bound]]:
        lower, upper = map(list, self.range_of(atom)[0])
        if atom.op != "var":
            for side, end in zip((lower, upper), self.numeric_bounds(polys.single(atom)), strict=True):
                if end is not None and not any(b.value == constant(end) for b in side):
                    side.append(Bound(constant(end), False))
        if root == 1:
            return lower, upper
        lower, upper = (
            [
                Bound(self.algebra.normal(term_of(b.value) ** fmpq(1, root)), b.is_strict)
                for b in side
                if b.value and not self.of(b.value) & NEGATIVE
            ]
            for side in (lower, upper)
        )
        return [*lower, Bound({}, not self.of_atom(atom) & ZERO_SIGN)], upper

    def _between(self, coefficients: list[Poly], lo: Bound | None, hi: Bound | None) -> int:
        """The sign of a polynomial in g from its Bernstein coefficients on [lo, hi], or its Taylor ones at one end."""
        start = lo or hi
        assert start is not None
        times, degree = self.algebra.product, len(coefficients) - 1
        shifted = list(coefficients)
        for i in range(degree):
            for j in range(degree - 1, i - 1, -1):
                shifted[j] = add(shifted[j], times(shifted[j + 1], start.value))
            if i == 0 and self.of(shifted[0]) in (ANY, NONZERO):
                return ANY
        step = subtract(hi.value, lo.value) if lo and hi else constant(1 if lo else -1)
        shifted = [times(c, self.algebra.power(step, j)) for j, c in enumerate(shifted)]
        signs, total = {}, ZERO_SIGN
        for i in (0, degree, *range(1, degree)):
            weights = [(j, comb(degree - j, i - j)) for j in range(i + 1)] if lo and hi else [(i, 1)]
            signs[i] = self.of(add(*(scale(shifted[j], weight) for j, weight in weights)))
            if (total := sign_of_sum(total, signs[i])) == ANY:
                return ANY
        # Inside, every coefficient has a positive weight. At a closed end only that end's has.
        for end, i in ((start, 0), (hi if lo else None, degree)):
            if end is not None and not end.is_strict:
                total |= signs[i]
        return total
