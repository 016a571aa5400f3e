"""Truncated asymptotic expansions and their arithmetic.

A series says that a function is `sum(c*m) + O(sum(errors))` as t tends to infinity, along the points where it is
defined. The parameters are fixed, and the implied constant may depend on them. A coefficient may be 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import factorial
from typing import NamedTuple

from flint import fmpq

from ..algebra import Algebra, polys
from ..algebra.polys import UNIT, Poly, term_of
from ..algebra.signs import NEGATIVE, POSITIVE, ZERO_SIGN
from ..errors import Rejected, TooLarge, require
from ..terms import Term, call, num
from .scales import FLAT, Monomial, NeedsSign, Scales, monomial_of, powers_of, scale_of

MAX_WORK = 60_000  # products of two terms of coefficients


class Imprecise(Rejected):
    """The error hides what is asked. A higher order may show it."""


class Series(NamedTuple):
    terms: dict[Monomial, Poly]
    errors: tuple[Monomial, ...] = ()

    @property
    def monomials(self) -> list[Monomial]:
        return [*self.terms, *self.errors]

    def scaled(self, factor: int | fmpq) -> Series:
        return Series({m: polys.scale(c, factor) for m, c in self.terms.items()}, self.errors)

    def without(self, m: Monomial) -> Series:
        return Series({other: c for other, c in self.terms.items() if other is not m}, self.errors)


def constant(c: Poly) -> Series:
    return Series({FLAT: c} if c else {})


class Arithmetic:
    """Power series stop at the power `order`, and a series keeps twice as many terms."""

    def __init__(self, scales: Scales, order: int) -> None:
        self.scales, self.order = scales, order
        self.algebra: Algebra = scales.algebra
        self._work = 0

    def collected(self, terms: Iterable[tuple[Monomial, Poly]], errors: Iterable[Monomial]) -> Series:
        errors = self.scales.envelope(errors)
        merged: dict[Monomial, Poly] = {}
        for m, c in terms:
            merged[m] = polys.add(merged[m], c) if m in merged else c
        visible = [m for m, c in merged.items() if c and not self.scales.is_within(m, errors)]
        ranked = self.scales.largest_first(m for m in visible if not self.algebra.is_zero(merged[m]))
        kept, dropped = ranked[: 2 * self.order], ranked[2 * self.order :]
        return Series({m: merged[m] for m in kept}, self.scales.envelope([*errors, *dropped]))

    def bound(self, a: Series) -> Series:
        """O(a)."""
        return Series({}, self.scales.envelope(a.monomials))

    def add(self, *parts: Series) -> Series:
        return self.collected((term for a in parts for term in a.terms.items()), (m for a in parts for m in a.errors))

    def multiply(self, a: Series, b: Series, slack: tuple[Monomial, ...] = ()) -> Series:
        """`slack` is an error that the product may as well have."""
        times, envelope = self.scales.times, self.scales.envelope
        crossed = [times(e, m) for p, q in ((a, b), (b, a)) for e in p.errors for m in envelope(q.monomials)]
        errors = envelope([*slack, *crossed])
        terms = []
        for m, c in a.terms.items():
            for n, d in b.terms.items():
                if not self.scales.is_within(times(m, n), errors):
                    self._work += len(c) * len(d)
                    if self._work > MAX_WORK:
                        raise TooLarge("the expansion is too long")
                    terms.append((times(m, n), self.algebra.product(c, d)))
        return self.collected(terms, errors)

    def goes(self, m: Monomial, relative_to: Monomial = FLAT) -> int:
        sign, doubt = self.scales.growth(m, relative_to)
        if sign in (NEGATIVE, ZERO_SIGN, POSITIVE):
            return sign
        raise NeedsSign(doubt) if doubt else Rejected("two scales do not compare")

    def require_below(self, a: Series, m: Monomial) -> None:
        """a = o(m)."""
        if any(self.goes(other, m) != NEGATIVE for other in a.monomials):
            raise Imprecise("the leading terms cancel or oscillate")

    def leading(self, a: Series) -> tuple[Poly, Monomial, Series] | None:
        """a = c*m + rest, where rest = o(m). None if a is exactly 0. The sign of c is not evidently 0."""
        while a.terms:
            m, c = next(iter(a.terms.items()))
            ties = [other for other in a.terms if self.scales.growth(other, m).sign == ZERO_SIGN]
            c = polys.add(*(a.terms[other] for other in ties))
            a = Series({other: d for other, d in a.terms.items() if other not in ties}, a.errors)
            if self.algebra.sign(c) != ZERO_SIGN:
                self.require_below(self._without_zeros(a), m)
                return c, m, self._without_zeros(a)
        if a.errors:
            raise Imprecise("the leading terms cancel or oscillate")
        return None

    def _without_zeros(self, a: Series) -> Series:
        """Drops the terms that facts make 0, where there are such facts."""
        if all(sign != ZERO_SIGN for _, sign in self.algebra.facts.signs):
            return a
        return Series({m: c for m, c in a.terms.items() if self.algebra.sign(c) != ZERO_SIGN}, a.errors)

    def settled_sign(self, c: Poly) -> int:
        sign = self.algebra.sign(c)
        if sign not in (NEGATIVE, ZERO_SIGN, POSITIVE):
            raise NeedsSign(term_of(c))
        return sign

    def sign(self, a: Series) -> int:
        """The sign that a has in the end."""
        lead = self.leading(a)
        return ZERO_SIGN if lead is None else self.settled_sign(lead[0])

    def parts(self, a: Series) -> tuple[dict[Monomial, Poly], Poly, Series]:
        """The terms that grow, the constant, and the rest, which has the errors."""
        a = self._without_zeros(a)
        large, level, small = (
            {m: c for m, c in a.terms.items() if self.goes(m) == way} for way in (POSITIVE, ZERO_SIGN, NEGATIVE)
        )
        return large, polys.add(*level.values()), Series(small, a.errors)

    def power_series(self, coefficients: Sequence[Poly], h: Series) -> Series:
        """F(h), for h = o(1) and a function F that is smooth at 0 and has these first Taylor coefficients."""
        self.require_below(h, FLAT)
        slack = tuple(self.scales.raised(m, num(len(coefficients))) for m in self.scales.envelope(h.monomials))
        power, parts = constant(UNIT), [Series({}, slack), constant(coefficients[0])]
        for c in coefficients[1:]:
            power = self.multiply(power, h, slack)
            parts.append(self.multiply(constant(c), power))
        return self.add(*parts)

    def _factored(self, a: Series) -> tuple[Poly, Monomial, Series]:
        """a = c*m*(1 + h), where c is not 0 and h = o(1)."""
        lead = self.leading(a)
        if lead is None:
            raise Rejected("a term that must not vanish is 0")
        c, m, rest = lead
        if self.algebra.sign(c) & ZERO_SIGN:
            raise NeedsSign(term_of(c))
        return c, m, self.multiply(rest, Series({self.scales.raised(m, num(-1)): self.algebra.inverse(c)}))

    def whole_power(self, a: Series, n: int) -> Series:
        if n < 2:
            return a if n == 1 else constant(UNIT) if n == 0 else self.power(a, num(n))
        half = self.whole_power(a, n // 2)
        square = self.multiply(half, half)
        return self.multiply(square, a) if n % 2 else square

    def power(self, a: Series, exponent: Term) -> Series:
        """a^exponent, which is defined: so if c is negative, the exponent is an integer."""
        c, m, h = self._factored(a)
        normal, binomials = self.algebra.normal, [UNIT]
        for k in range(self.order if h.monomials else 0):
            binomials.append(self.algebra.product(binomials[-1], normal((exponent - k) / (k + 1))))
        lead = normal(term_of(c) ** exponent)
        return self.multiply(Series({self.scales.raised(m, exponent): lead}), self.power_series(binomials, h))

    def log(self, a: Series) -> Series:
        """log(a), which is defined. So c is positive."""
        c, m, h = self._factored(a)
        require(self.algebra.sign(c) & POSITIVE, "the argument of a logarithm is negative")
        large = self.collected(((monomial_of(scale), self.algebra.normal(e)) for scale, e in powers_of(m)), ())
        taylor = [{}, *(polys.constant(fmpq((-1) ** k, k + 1)) for k in range(self.order))]
        return self.add(large, constant(self.algebra.normal(call("log", term_of(c)))), self.power_series(taylor, h))

    def exp(self, a: Series) -> Series:
        large, c, h = self.parts(a)
        m = self.scales.monomial((scale_of(n), term_of(d)) for n, d in large.items())
        if any(self.goes(error) != NEGATIVE for error in h.errors):
            return self._rough_exp(a, m)
        taylor = [polys.constant(fmpq(1, factorial(k))) for k in range(self.order + 1)]
        return self.multiply(Series({m: self.algebra.normal(call("exp", term_of(c)))}), self.power_series(taylor, h))

    def _rough_exp(self, a: Series, m: Monomial) -> Series:
        """exp(L + O(1)) = O(exp(L)). Under a larger error, an exponent that falls to -oo is at most half its lead."""
        if all(self.goes(error) != POSITIVE for error in a.errors):
            return Series({}, (m,))
        lead = self.leading(a)
        if lead is None or self.settled_sign(lead[0]) != NEGATIVE:
            raise Imprecise("an exponent is not known to within a constant")
        return Series({}, (self.scales.monomial([(scale_of(lead[1]), term_of(lead[0]) / 2)]),))
