"""Monomials in a variable t that tends to infinity, and how they compare.

A monomial is exp(c1*B1 + c2*B2 + ...). Each c is free of t. Each scale B tends to infinity: it is the k-fold
logarithm of t, written as the number k, or it is itself a monomial. So t^a*log(t)*exp(-t) has the scales 1, 2 and t.
A monomial is stored as the term `monomial(B1, c1, B2, c2, ...)`, which interns it and orders it alike in every process.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key, reduce
from itertools import pairwise
from typing import NamedTuple

from ..algebra import Algebra, algebra_of
from ..algebra.signs import NEGATIVE, NONZERO, POSITIVE, ZERO_SIGN, sign_of_sum
from ..errors import Rejected
from ..goals import Goal
from ..terms import ONE, ZERO, Term, make, num

Monomial = Term
FLAT = make("monomial")
T = make("monomial", ONE, ONE)
# Stands for o(1), in error terms alone. Finitely many functions that tend to 0 are all O(exp(-B)) for some B that
# tends to infinity more slowly than every other scale in use. Terms are not deep enough to reach this level.
VANISHING = make("monomial", num(10**6), num(-1))


class NeedsSign(Rejected):
    """The limit depends on whether `term`, which is free of the variable, is negative, zero or positive."""

    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.term = term

    def __str__(self) -> str:
        return f"the limit depends on the sign of {self.term}"


class Growth(NamedTuple):
    """The ways a monomial may go: to infinity (POSITIVE), to 0 (NEGATIVE), or it is 1 (ZERO_SIGN)."""

    sign: int
    doubt: Term | None = None  # a term whose sign would tell more


def powers_of(m: Monomial) -> list[tuple[Term, Term]]:
    return list(zip(m.args[::2], m.args[1::2], strict=True))


def monomial_of(scale: Term) -> Monomial:
    return make("monomial", num(scale.value + 1), ONE) if scale.op == "num" else scale


def scale_of(m: Monomial) -> Term:
    """The scale that equals a monomial which tends to infinity."""
    is_logarithm = len(m.args) == 2 and m.args[0].op == "num" and m.args[0] is not ONE and m.args[1] is ONE
    return num(m.args[0].value - 1) if is_logarithm else m


class Scales:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._products: dict[tuple[Monomial, Monomial], Monomial] = {}
        self._ratios: dict[tuple[Monomial, Monomial], Growth] = {}

    @classmethod
    def of(cls, goal: Goal) -> Scales:
        return cls(algebra_of(goal.facts))

    def simplified(self, term: Term) -> Term:
        return self.algebra.argument(self.algebra.normal(term))

    def monomial(self, powers: Iterable[tuple[Term, Term]]) -> Monomial:
        merged: dict[Term, Term] = {}
        for scale, c in powers:
            merged[scale] = merged[scale] + c if scale in merged else c
        exponents = [(scale, self.simplified(merged[scale])) for scale in sorted(merged, key=lambda scale: scale.key)]
        return make("monomial", *(part for power in exponents if power[1] is not ZERO for part in power))

    def times(self, a: Monomial, b: Monomial) -> Monomial:
        if (a, b) not in self._products:
            self._products[a, b] = self.monomial(powers_of(a) + powers_of(b))
        return self._products[a, b]

    def raised(self, m: Monomial, exponent: Term) -> Monomial:
        return self.monomial((scale, c * exponent) for scale, c in powers_of(m))

    def growth(self, a: Monomial, b: Monomial = FLAT) -> Growth:
        """That of a/b: the largest scale whose exponent is not 0 decides."""
        if (a, b) not in self._ratios:
            self._ratios[a, b] = self._growth(self.monomial(powers_of(a) + [(s, -c) for s, c in powers_of(b)]))
        return self._ratios[a, b]

    def _growth(self, m: Monomial) -> Growth:
        exponents = dict(powers_of(m))
        signs = {scale: self.algebra.sign_of(c) for scale, c in exponents.items()}
        scales = [scale for scale in exponents if signs[scale] != ZERO_SIGN]
        scales.sort(key=cmp_to_key(lambda a, b: self._rank(self._between_scales(a, b))))
        for larger, smaller in pairwise(scales):
            if (order := self._between_scales(larger, smaller)).sign != POSITIVE:
                return Growth(reduce(sign_of_sum, signs.values()), order.doubt)
        sign, doubt = 0, None
        for scale in scales:
            sign |= signs[scale] & NONZERO
            if signs[scale] not in (POSITIVE, NEGATIVE):
                doubt = doubt or exponents[scale]
            if not signs[scale] & ZERO_SIGN:
                return Growth(sign, doubt)
        return Growth(sign | ZERO_SIGN, doubt)

    def _between_scales(self, a: Term, b: Term) -> Growth:
        if a.op == b.op == "num":
            return Growth(POSITIVE if a.value < b.value else NEGATIVE if a.value > b.value else ZERO_SIGN)
        return self.growth(monomial_of(a), monomial_of(b))

    @staticmethod
    def _rank(growth: Growth) -> int:
        return bool(growth.sign & NEGATIVE) - bool(growth.sign & POSITIVE)

    def largest_first(self, monomials: Iterable[Monomial]) -> list[Monomial]:
        """As far as they compare. Nothing is concluded from this order without a check."""

        def compare(a: Monomial, b: Monomial) -> int:
            return self._rank(self.growth(a, b))

        return sorted(monomials, key=cmp_to_key(compare))

    def is_within(self, m: Monomial, errors: Iterable[Monomial]) -> bool:
        return any(m is error or not self.growth(m, error).sign & POSITIVE for error in errors)

    def envelope(self, monomials: Iterable[Monomial]) -> tuple[Monomial, ...]:
        """Some of the monomials, such that each is at most one of these in the end."""
        kept: list[Monomial] = []
        for m in monomials:
            if not self.is_within(m, kept):
                kept = [other for other in kept if not self.is_within(other, [m])] + [m]
        return tuple(kept)
