"""The normal form. `normal(t)` has a value, and it is the value of t, wherever the facts are true and t is defined.

Atoms are variables, pi, and terms in which the normal form stops, such as `log(x)`, `exp(x*y)` or `floor(x/2)`.
A sum is an atom only under a negative or fractional exponent, and a number only under a fractional one.
Every result is a function of the facts and the term alone, never of what was asked before.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from math import floor
from typing import TYPE_CHECKING

from flint import fmpq

from ..errors import TooLarge
from ..functions import FUNCTIONS
from ..parser import instance
from ..terms import MAX_EXACT_BITS, ONE, ZERO, Term, make, num, rational
from . import polys
from .facts import Facts
from .polys import UNIT, Exponent, Monomial, Poly, add, constant, formal_product, single, subtract, term_of
from .signs import NEGATIVE, NONPOSITIVE, ZERO_SIGN, Signs

if TYPE_CHECKING:
    from ..arrays.words import Words

Normaliser = Callable[["Algebra", Term], Poly | None]
NORMALISERS: dict[str, list[Normaliser]] = {}
ZERO_TESTS: list[Callable[[Algebra, Poly], bool]] = []
MINUS_ONE = num(-1)
MAX_EXPANDED_POWER = 400
Factored = tuple[fmpq, Monomial]


def normalises(*ops: str) -> Callable[[Normaliser], Normaliser]:
    """Registers a normal form for these operations. Where it returns None the next is tried, and at last an atom."""

    def register(normaliser: Normaliser) -> Normaliser:
        for op in ops:
            NORMALISERS.setdefault(op, []).append(normaliser)
        return normaliser

    return register


def is_sum(atom: Term) -> bool:
    return atom.op in ("add", "sub", "neg")


class Algebra:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.signs = Signs(self)
        self.sign = self.signs.of
        self.words: Words | None = None  # the normal form of arrays, made when it is first needed
        self._normal: dict[Term, Poly] = {}
        self._powers: dict[tuple[Term, Exponent], Poly] = {}
        self._split: dict[object, Factored] = {}

    def normal(self, term: Term) -> Poly:
        p = self._normal.get(term)
        if p is None:
            p = self._normal[term] = self._normalise(term)
        return p

    def _normalise(self, t: Term) -> Poly:
        if not t.free and (value := rational(t)) is not None:
            return constant(value)
        if not t.args:
            return single(t)
        if t.op in ("add", "sub"):
            return (add if t.op == "add" else subtract)(self.normal(t.args[0]), self.normal(t.args[1]))
        if t.op == "neg":
            return polys.scale(self.normal(t.args[0]), -1)
        if t.op == "mul":
            return self.product(self.normal(t.args[0]), self.normal(t.args[1]))
        if t.op == "div":
            return self.product(self.normal(t.args[0]), self._reciprocal(t.args[1]))
        for normaliser in NORMALISERS.get(t.op, ()):
            if (p := normaliser(self, t)) is not None:
                return p
        if t.op in FUNCTIONS and (function := FUNCTIONS[t.op]).equals:
            return self.normal(instance(function.parameters, function.equals, *t.args))
        if t.op in FUNCTIONS or t.op == "opaque":
            return single(make(t.op, *[self.argument(self.normal(arg)) for arg in t.args], value=t.value))
        return single(t)

    def _reciprocal(self, t: Term) -> Poly:
        """Inverts a product factor by factor, to spare expanding and factoring it."""
        if t.op == "mul":
            return self.product(self._reciprocal(t.args[0]), self._reciprocal(t.args[1]))
        if t.op == "pow" and (n := rational(t.args[1])) is not None and n.q == 1 and n > 0:
            return self.power(self._reciprocal(t.args[0]), int(n.p))
        return self.inverse(self.normal(t))

    def argument(self, p: Poly) -> Term:
        """The spelling of p inside an atom."""
        return term_of(self.tidy(p))

    def tidy(self, p: Poly) -> Poly:
        """Cancels common factors, if that leaves no more terms."""
        if len(p) < 2 or not any(e < 0 and is_sum(atom) for m in p for atom, e in m):
            return p
        cancelled = self.expand(*self.factor(p))
        return cancelled if len(cancelled) <= len(p) else p

    def product(self, *factors: Poly) -> Poly:
        total = factors[0] if factors else UNIT
        for factor in factors[1:]:
            total = self.reduced(formal_product(total, factor))
        return total

    def expand(self, c: fmpq, m: Monomial) -> Poly:
        return self.reduced({m: c}) if c else {}

    def reduced(self, p: Poly) -> Poly:
        """Multiplies out whole powers of sums and numbers, and uses |u|^2 = u^2 and ((-1)^n)^2 = 1."""
        if not any(_wholes_and_rest(m)[0] for m in p):
            return p
        groups: dict[Monomial, Poly] = {}
        for m, c in p.items():
            wholes, rest = _wholes_and_rest(m)
            groups.setdefault(wholes, {})[rest] = c
        return add(*(self.product(q, *(self._whole_power(*w) for w in wholes)) for wholes, q in groups.items()))

    def _whole_power(self, atom: Term, k: Exponent) -> Poly:
        if atom.op == "pow":
            return UNIT
        if (atom, k) not in self._powers:
            self._powers[atom, k] = self.power(self.normal(atom.args[0] if atom.op == "abs" else atom), int(k))
        return self._powers[atom, k]

    def power(self, p: Poly, n: int) -> Poly:
        if n == 0:
            return UNIT
        if n == 1 or (not p and n > 0):
            return p
        if len(p) == 1:
            ((m, c),) = p.items()
            if abs(c) != 1 and abs(n) * c.height_bits() > MAX_EXACT_BITS:
                raise TooLarge("a power has too many digits")
            return self.expand(c ** (n % 2 if abs(c) == 1 else n), polys.raised(m, n))
        if n < 0:
            return self.power(self.inverse(p), -n)
        if n > MAX_EXPANDED_POWER:
            raise TooLarge("a power has too many terms to expand")
        half = self.power(p, n // 2)
        return self.product(half, half, p) if n % 2 else self.product(half, half)

    def inverse(self, p: Poly) -> Poly:
        c, m = self.factor(p)
        return self.expand(1 / c, polys.raised(m, -1)) if c else single(ONE / ZERO)

    def over_common_denominator(self, p: Poly) -> tuple[Monomial, Poly]:
        """p = m*q, where q has no negative exponent and its terms share no atom."""
        taken: Monomial = ()
        while common := polys.common_monomial(p):
            taken = polys.monomial(taken + common)
            p = self.reduced(formal_product(p, {polys.raised(common, -1): fmpq(1)}))
        return taken, p

    def split(self, p: Poly) -> Factored:
        """p as a number times powers of atoms and of irreducible sums."""
        if len(p) < 2:
            return next(((c, m) for m, c in p.items()), (fmpq(0), ()))
        key = polys.key_of(p)
        if key not in self._split:
            common, rest = self.over_common_denominator(p)
            if len(rest) < 2:
                self._split[key] = rest.get((), fmpq(0)), common if rest else ()
            else:
                c, factors = polys.irreducible_factors(rest)
                self._split[key] = c, polys.monomial([*common, *((term_of(q), k) for q, k in factors)])
        return self._split[key]

    def factor(self, p: Poly) -> Factored:
        """Like `split`, with each sum that is evidently not positive turned around."""
        c, m = self.split(p)
        powers = []
        for atom, e in m:
            if is_sum(atom) and e.denominator == 1 and self.signs.of_atom(atom) in (NEGATIVE, NONPOSITIVE):
                c, atom = -c if e % 2 else c, self.opposite(atom)
            powers.append((atom, e))
        return c, polys.monomial(powers)

    def opposite(self, atom: Term) -> Term:
        return term_of(polys.scale(self.normal(atom), -1)) if is_sum(atom) else -atom

    def is_zero(self, p: Poly) -> bool:
        numerator = self.over_common_denominator(p)[1]
        return not numerator or any(test(self, numerator) for test in ZERO_TESTS)

    def sign_of(self, term: Term) -> int:
        return self.sign(self.normal(term))

    def are_equal(self, a: Term, b: Term) -> bool:
        difference = subtract(self.normal(a), self.normal(b))
        return self.is_zero(difference) or self.sign(difference) == ZERO_SIGN


@lru_cache(maxsize=1 << 15)
def _wholes_and_rest(m: Monomial) -> tuple[Monomial, Monomial]:
    wholes = tuple((atom, k) for atom, e in m if atom.op in _REDUCIBLE and (k := _whole_part(atom, e)))
    return wholes, polys.monomial(m + tuple((atom, -k) for atom, k in wholes)) if wholes else m


_REDUCIBLE = frozenset({"add", "sub", "neg", "num", "abs", "pow"})


def _whole_part(atom: Term, e: Exponent) -> int:
    if atom.op == "num" or (is_sum(atom) and e >= 1) or (atom.op == "neg" and e.denominator == 1):
        return floor(e)
    if (atom.op == "abs" and e >= 2) or (atom.op == "pow" and atom.args[0] is MINUS_ONE):
        return int(e - e % 2)
    return 0


@lru_cache(maxsize=1 << 12)
def algebra_of(facts: tuple[Term, ...]) -> Algebra:
    """Each fact is read in the light of those before it."""
    if not facts:
        return Algebra(Facts())
    before = algebra_of(facts[:-1])
    extended = before.facts.including(facts[-1], before)
    return before if extended is before.facts else Algebra(extended)
