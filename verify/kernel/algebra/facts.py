"""The facts of a goal, indexed as signs of polys and as bounds on atoms."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from ..errors import TooLarge
from ..sorts import ARRAY_RELATIONS
from ..terms import RELATIONS, Term, margin
from . import polys
from .polys import Poly, constant, scale, subtract
from .quantified import Envelope, envelopes_in

if TYPE_CHECKING:
    from ..arrays.words import Rule
    from .core import Algebra

# A sign is the set of those that a value may have.
NEGATIVE, ZERO_SIGN, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
SIGN_OF_RELATION = {">": POSITIVE, ">=": NONNEGATIVE, "==": ZERO_SIGN, "!=": NONZERO}
MAX_FACT_SIZE = 600
MAX_PROJECTIONS = 2
# Each records a kind of fact about arrays in a copy of the facts, and says whether it did.
ARRAY_FACT_READERS: list[Callable[[Facts, Term, Algebra], bool]] = []


def opposite_sign(sign: int) -> int:
    return (sign & ZERO_SIGN) | (sign & NEGATIVE) << 2 | (sign & POSITIVE) >> 2


class Bound(NamedTuple):
    value: Poly
    is_strict: bool


class Bounds(NamedTuple):
    """The best or newest come first. They hold only atoms that rank below the one bounded."""

    lower: tuple[Bound, ...] = ()
    upper: tuple[Bound, ...] = ()


class Facts:
    """Never changed once `including` has returned it."""

    def __init__(self) -> None:
        self.order: dict[Term, int] = {}  # the variables, as they first appear
        self.signs: list[tuple[Poly, int]] = []
        self.bounds: dict[Term, Bounds] = {}
        self.envelopes: tuple[Envelope, ...] = ()
        self.are_contradictory = False
        self.sizes: dict[Term, Poly] = {}  # of array variables
        self.array_rules: tuple[Rule, ...] = ()

    def rank(self, atom: Term) -> tuple[tuple[int, int], int, int]:
        """An atom ranks above those inside it, and above those in earlier variables alone."""
        last = max(((self.order.get(x, len(self.order)), x.key) for x in atom.free), default=(-1, 0))
        return last, atom.depth, atom.key

    def top_atom(self, p: Poly) -> Term | None:
        return max((atom for atom in polys.atoms_of(p) if atom.free), key=self.rank, default=None)

    def including(self, fact: Term, algebra: Algebra) -> Facts:
        """These facts and one more. `algebra` is that of these facts."""
        if fact.op == "forall":
            return self._with_envelopes(fact)
        if fact.op not in (*RELATIONS, *ARRAY_RELATIONS) or fact.size > MAX_FACT_SIZE or self.are_contradictory:
            return self
        new = copy(self)
        new.order, new.signs, new.bounds = dict(self.order), list(self.signs), dict(self.bounds)
        # In `y > x` both may be new, and then y is the later.
        for x in sorted(fact.free - set(self.order), key=lambda x: (x is fact.args[0], x.key, x.value)):
            new.order[x] = len(new.order)
        try:
            if any(read(new, fact, algebra) for read in ARRAY_FACT_READERS):
                return new
            if fact.op in ARRAY_RELATIONS:
                return self
            term, op = margin(fact)
            new.record(algebra.normal(term), SIGN_OF_RELATION[op], algebra, MAX_PROJECTIONS)
        except TooLarge:
            return self
        is_same = (len(new.signs), len(new.order), new.are_contradictory) == (len(self.signs), len(self.order), False)
        return self if is_same else new

    def _with_envelopes(self, fact: Term) -> Facts:
        found = [envelope for part in envelopes_in(fact) for envelope in part if envelope.is_explicit]
        if not found:
            return self
        new = copy(self)
        new.envelopes = (*self.envelopes, *found)
        # New variables go first, so that they can bound.
        unranked = sorted(fact.free - set(self.order), key=lambda x: (x.key, x.value))
        new.order = {x: i for i, x in enumerate([*unranked, *self.order])}
        return new

    def record(self, p: Poly, sign: int, algebra: Algebra, projections: int) -> None:
        before = algebra.sign(p)
        if not before & sign:
            self.are_contradictory = True
        if not before & sign or (not before & ~sign and all(atom.op == "var" for atom in polys.atoms_of(p))):
            return
        sign &= before
        for q, q_sign in [(p, sign), *_without_signed_factors(p, sign, algebra)]:
            q, q_sign = _rounded_for_integers(q, q_sign)
            self.signs.append((q, q_sign))
            self.record_bound(q, q_sign, algebra, projections)

    def record_bound(self, p: Poly, sign: int, algebra: Algebra, projections: int) -> None:
        """Solves a fact that is linear in its top atom for that atom."""
        atom = self.top_atom(p)
        if atom is None or sign == NONZERO:
            return
        coefficients = polys.by_powers(p, atom)
        if not set(coefficients) <= {0, 1} or (slope := algebra.sign(coefficients[1])) not in (POSITIVE, NEGATIVE):
            return
        sign = sign if slope == POSITIVE else opposite_sign(sign)
        value = scale(algebra.product(coefficients.get(0, {}), algebra.inverse(coefficients[1])), -1)
        if any(self.rank(other) >= self.rank(atom) for other in polys.atoms_of(value)):
            return
        bound, (lower, upper) = Bound(value, not sign & ZERO_SIGN), self.bounds.get(atom, Bounds())
        gaps = []
        if not sign & NEGATIVE:
            gaps += [(bound, above) for above in upper]
            lower = (bound, *(b for b in lower if not _supersedes(algebra, bound, b, POSITIVE)))
        if not sign & POSITIVE:
            gaps += [(below, bound) for below in lower if below is not bound]
            upper = (bound, *(b for b in upper if not _supersedes(algebra, bound, b, NEGATIVE)))
        self.bounds[atom] = Bounds(lower, upper)
        for below, above in gaps if projections else ():
            gap = POSITIVE if below.is_strict or above.is_strict else NONNEGATIVE
            self.record(subtract(above.value, below.value), gap, algebra, projections - 1)


def _supersedes(algebra: Algebra, new: Bound, old: Bound, inward: int) -> bool:
    step = algebra.sign(subtract(new.value, old.value))
    return step == inward or (not step & opposite_sign(inward) and new.is_strict >= old.is_strict)


def _without_signed_factors(p: Poly, sign: int, algebra: Algebra) -> list[tuple[Poly, int]]:
    """What a fact says of its other factors, once those of known sign are divided out."""
    c, m = algebra.split(p)
    if len(m) == 1 and m[0][1] == 1:
        return []
    known = tuple(power for power in m if algebra.signs.of_power(*power) in (POSITIVE, NEGATIVE))
    rest = [power for power in m if power not in known]
    found = [] if sign & ZERO_SIGN else [(algebra.normal(atom), NONZERO) for atom, _ in rest]
    if not sign & ZERO_SIGN or all(e < 0 or e % 2 == 1 for _, e in rest):
        # Only the odd powers carry a sign, and one may vanish only if its exponent is positive.
        odd = polys.monomial((atom, 1) for atom, e in rest if e % 2 == 1)
        flipped = sign if algebra.signs.of_product(c, known) == POSITIVE else opposite_sign(sign)
        found += [(algebra.expand(fmpq(1), odd), flipped)] if c and odd else []
    return found


def _rounded_for_integers(p: Poly, sign: int) -> tuple[Poly, int]:
    """`2*n > 3` becomes `n >= 2`."""
    varying = {m: c for m, c in p.items() if m}
    if sign in (ZERO_SIGN, NONZERO) or not varying or not all(map(polys.is_integer_monomial, varying)):
        return p, sign
    unit = abs(polys.primitive(varying)[0]) * (-1 if sign & NEGATIVE else 1)
    edge = -p.get((), fmpq(0)) / unit
    least = edge.ceil() if sign & ZERO_SIGN else edge.floor() + 1
    return subtract(scale(varying, 1 / unit), constant(fmpq(least))), NONNEGATIVE
