"""Points at which the facts of a goal hold. They steer the search and prune it, and prove nothing."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from random import Random
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq

from ..kernel.algebra import algebra_of
from ..kernel.algebra.facts import NEGATIVE, POSITIVE, SIGN_OF_RELATION, ZERO_SIGN
from ..kernel.algebra.polys import Monomial, Poly, product_term, term_of
from ..kernel.calculus import derivative
from ..kernel.enclosures import Encloser
from ..kernel.errors import Rejected
from ..kernel.goals import Goal
from ..kernel.intervals import Interval
from ..kernel.sorts import ARRAYS
from ..kernel.terms import FALSE, INT, REAL, RELATIONS, Term, call, margin, rational, substitute

if TYPE_CHECKING:
    from ..kernel.algebra.quantified import Envelope

PRECISION = 384
NAN = arb("nan")
ENOUGH = 16
POOL_SIZES = (72, 600)
CORNERS = 24
Column = list[arb]
Ends = tuple[tuple[Term, bool], ...]  # bounds on one side of a variable, and whether each is strict
Shape = tuple[tuple[Term, Ends, Ends], ...]

# Distances from an end. None is a simple number, so that an inner contact point is not hit by chance.
_NEAR = [2.0**-50, 2.0**-27, 1.3e-5, 7e-4, 0.0057]
_FRACTIONS = [0.019, 0.047, 0.093, 0.14, 0.205, 0.27, 0.345, 0.41, 0.473]
_STEPS = [0.021, 0.063, 0.13, 0.23, 0.37, 0.56, 0.81, 1.13, 1.55, 2.1, 2.9, 4.1, 6.3, 9.7]
_FAR = [17.3, 37.0, 113.0, 530.0, 4.3e3, 1.1e5, 3.1e7, 1.7e10, 1.3e14, 1.1e22]
_WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 17, 24]

_ARITHMETIC: dict[str, Callable[..., arb]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs")},
    **{op: getattr(arb, op) for op in ("exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh")},
    **{op: getattr(arb, op) for op in ("erf", "erfc", "gamma", "digamma", "min", "max", "floor", "ceil", "sqrt")},
    "div": operator.truediv,
    "loggamma": arb.lgamma,
}
# op -> the values of such a term at the points of a pool, for operations that an enclosure does not reach
SAMPLERS: dict[str, Callable[[Pool, Term], Column]] = {}


def sign_of(value: arb) -> int:
    """0 if there is no value. A ball around zero counts as zero."""
    if not value.is_finite():
        return 0
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ZERO_SIGN


class Pool:
    """Points within the bounds of each variable, and the values of terms at all of them."""

    def __init__(self, shape: Shape, size: int, in_corners: bool = False) -> None:
        self.shape = shape
        self.columns: dict[Term, Column] = {}
        self._monomials: dict[Monomial, Column] = {}
        self.size = 1
        self.is_moderate = [True]
        self.variables = [x for x, _, _ in shape]
        self.limits: list[Envelope] | None = []  # on unknown functions; with None these have no values
        self.origins: list[int] = []  # where points repeat those of another pool, their positions there
        random = Random(size)
        with ctx.workprec(PRECISION):
            if len(shape) > 1:
                self.size, self.is_moderate = size, [True] * size
            for x, lower, upper in shape:
                ends = list(zip(self._tightest(lower, 1), self._tightest(upper, -1), strict=True))
                if len(shape) == 1:
                    drawn = _axis(*ends[0], x.sort == INT, size > POOL_SIZES[0])
                    self.columns, self.size, self.is_moderate = {}, len(drawn), [True] * len(drawn)
                elif in_corners:
                    drawn = [_near_an_end(lo, hi, x.sort == INT, random) for lo, hi in ends]
                else:
                    drawn = [_draw(lo, hi, x.sort == INT, random, i % 3 > 0) for i, (lo, hi) in enumerate(ends)]
                self.columns[x] = [value for value, _ in drawn]
                self.is_moderate = [a and b for a, (_, b) in zip(self.is_moderate, drawn, strict=True)]

    def forget_values(self) -> None:
        self.columns, self._monomials = {x: self.columns[x] for x in self.variables}, {}

    def _tightest(self, ends: Ends, side: int) -> list[End]:
        best: list[End] = [None] * self.size
        for term, is_strict in ends:
            for i, value in enumerate(self.values(term)):
                old = best[i]
                if value.is_finite() and (old is None or (value - old[0]) * side > 0):
                    best[i] = value, is_strict
        return best

    def values(self, term: Term) -> Column:
        column = self.columns.get(term)
        if column is None:
            column = self.columns[term] = self._evaluate(term)
        return column

    def poly_values(self, p: Poly) -> Column:
        total = [arb(0)] * self.size
        for m, c in p.items():
            factor = arb(c)
            total = [a + factor * b for a, b in zip(total, self._monomial_values(m), strict=True)]
        return total

    def _monomial_values(self, m: Monomial) -> Column:
        if m not in self._monomials:
            if len(m) > 1:
                column = list(map(operator.mul, self._monomial_values(m[:-1]), self._monomial_values(m[-1:])))
            else:
                column = self.values(product_term(fmpq(1), m))
            self._monomials[m] = column
        return self._monomials[m]

    def _evaluate(self, t: Term) -> Column:
        if not t.free and (exact := rational(t)) is not None:
            return [arb(exact)] * self.size
        if t.op in _ARITHMETIC:
            return list(map(_ARITHMETIC[t.op], *map(self.values, t.args)))
        if t.op == "pow" and (exponent := rational(t.args[1])) is not None:
            return [_power(base, exponent) for base in self.values(t.args[0])]
        if t.op == "pow":
            return [_power(*pair) for pair in zip(*map(self.values, t.args), strict=True)]
        if t.op == "factorial":
            return [(value + 1).gamma() for value in self.values(t.args[0])]
        if t.op == "diff":
            with suppress(Rejected):
                return self.values(substitute(derivative(*t.args[:2]), {t.args[1]: t.args[2]}))
        if t.op in SAMPLERS:
            return SAMPLERS[t.op](self, t)
        if not t.free and t.op != "opaque":
            return [Encloser({}).range(t).ball()] * self.size
        return [self._enclosure(t, i) for i in range(self.size)]

    def _enclosure(self, t: Term, i: int) -> arb:
        inputs = {x: self.columns[x][i] for x in t.free if x in self.columns}
        if t.op == "var" or not all(value.is_finite() for value in inputs.values()):
            return NAN
        if t.op not in ("asin", "acos", "atanh", "acosh", "lambertw", "piecewise", "binomial", "polygamma") and any(
            abs(value) > 200 for value in inputs.values()
        ):
            return NAN
        value = Encloser({x: Interval.around(value) for x, value in inputs.items()}).range(t).ball()
        return value if value.is_finite() and (value.rel_accuracy_bits() > 20 or value.rad() < 1e-30) else NAN


End = tuple[arb, bool] | None


def _power(base: arb, exponent: arb | fmpq) -> arb:
    if isinstance(exponent, fmpq) and exponent.q == 1 and exponent > 0 and base.contains(0):
        return arb(0, (abs(base).upper() ** exponent).upper())
    return base**exponent


def _axis(lo: End, hi: End, is_integer: bool, is_dense: bool) -> list[tuple[arb, bool]]:
    """Ascending points of a range, and whether each is of moderate size and distance from the ends."""
    if is_integer:
        lo, hi = _integer_ends(lo, hi)
    if lo and hi and not lo[0] < hi[0]:
        return [] if lo[0] > hi[0] or lo[1] or hi[1] else [(lo[0], True)]
    steps = _WHOLE_STEPS[1:] if is_integer else _STEPS
    offsets = [(s, False) for s in _NEAR if not is_integer] + [(s, True) for s in steps] + [(s, False) for s in _FAR]
    if lo and hi:
        width = hi[0] - lo[0]
        spread = [i / 200 for i in range(1, 100)] if is_dense else _FRACTIONS
        half = [(width * s, s > 0.01) for s in (*_NEAR, *spread)]
        half += [(arb(s), is_moderate) for s, is_moderate in offsets if width * 0.019 > s > 0.01 or is_integer]
        half = [(d, is_moderate) for d, is_moderate in half if d * 2 <= width]
        points = [(lo[0] + d, m) for d, m in half] + [(hi[0] - d, m) for d, m in half]
    else:
        start = (lo or hi or (arb(0), False))[0]
        points = [(start + side * arb(s), m) for s, m in offsets for side in (1, -1) if not (hi if side > 0 else lo)]
        points += [(start * (1 + s), False) for s in _STEPS[1::3] if lo and start > 20]
        points += [] if lo or hi else [(start, True)]
    points = [(value.mid().floor() if is_integer else value.mid(), m) for value, m in points]
    points += [(end[0], True) for end in (lo, hi) if end and not end[1]]
    points.sort(key=lambda point: point[0].mid())
    return [point for i, point in enumerate(points) if i == 0 or point[0].mid() != points[i - 1][0].mid()]


def _integer_ends(lo: End, hi: End) -> tuple[End, End]:
    def inward(end: End, side: int) -> End:
        if end is None:
            return None
        value = end[0] * side
        return ((value.upper().floor() + 1 if end[1] else value.lower().ceil()) * side, False)

    return inward(lo, 1), inward(hi, -1)


def _draw(lo: End, hi: End, is_integer: bool, random: Random, stays_moderate: bool) -> tuple[arb, bool]:
    if is_integer:
        lo, hi = _integer_ends(lo, hi)
    if lo and hi and lo[0].overlaps(hi[0]):
        return lo[0], True
    kind, side = random.random(), random.choice((1, -1))
    side = side if bool(lo) == bool(hi) else 1 if lo else -1
    start, is_strict = (lo if side > 0 else hi) or (arb(0), True)
    if kind < 0.12 and not is_strict:
        return start, True
    is_moderate = stays_moderate or kind < 0.55
    jitter = 1 + random.random() / 18
    if lo and hi:
        distance = (hi[0] - lo[0]) * (random.choice(_FRACTIONS if is_moderate else _NEAR) * jitter)
    elif is_integer and is_moderate:
        distance = arb(random.choice(_WHOLE_STEPS[: random.choice((3, 12))]))
    else:
        distance = arb(random.choice(_STEPS if is_moderate else _FAR[:8] if is_integer else _NEAR + _FAR[:8]) * jitter)
    return (start + side * distance.mid().floor() if is_integer else (start + side * distance).mid()), is_moderate


def _near_an_end(lo: End, hi: End, is_integer: bool, random: Random) -> tuple[arb, bool]:
    if is_integer or not (lo and hi):
        return _draw(lo, hi, is_integer, random, stays_moderate=True)
    near, far = random.sample((lo[0], hi[0]), 2)
    return (near + (far - near) * 2.0 ** -random.uniform(70, 80)).mid(), False


@lru_cache(maxsize=256)
def _pool(shape: Shape, size: int, in_corners: bool = False) -> Pool:
    return Pool(shape, size, in_corners)


class Samples:
    """The points of a pool at which the facts hold. With one variable they are in ascending order."""

    def __init__(self, pool: Pool, facts: Sequence[Term]) -> None:
        self.pool, self.facts = pool, facts
        self.indices = [i for i in range(pool.size) if all(pool.columns[x][i].is_finite() for x in pool.variables)]
        for fact in facts:
            if fact.op in RELATIONS:
                term, op = margin(fact)
                signs = self.signs(term)
                # A fact that cannot be evaluated anywhere, about an opaque function say, is passed over.
                if any(signs):
                    allowed = SIGN_OF_RELATION[op]
                    self.indices = [
                        i
                        for i, sign in zip(self.indices, signs, strict=True)
                        if sign & allowed and (sign != ZERO_SIGN or self.is_plainly_zero(term, i))
                    ]

    def __len__(self) -> int:
        return len(self.indices)

    def is_plainly_zero(self, term: Term, i: int) -> bool:
        return bool(self.pool.columns[term][i].rad() < 1e-70)

    def values(self, term: Term | Poly) -> Column:
        with ctx.workprec(PRECISION):
            column = self.pool.values(term) if isinstance(term, Term) else self.pool.poly_values(term)
        return [column[i] for i in self.indices]

    def signs(self, term: Term | Poly) -> list[int]:
        return list(map(sign_of, self.values(term)))

    def strict_sign(self, term: Term | Poly) -> int:
        """The union of the nonzero signs seen: POSITIVE, NEGATIVE, both, or 0."""
        return sum(set(self.signs(term)) - {ZERO_SIGN})

    def vanishes(self, term: Term) -> bool:
        signs = set(self.signs(term)) - {0}
        return signs == {ZERO_SIGN}

    def touches_zero(self, term: Term) -> bool:
        """Whether the term is zero, to all appearances, at a moderate point."""
        pairs = zip(self.values(term), self.moderate, strict=True)
        return any(is_moderate and value.contains(0) and value.rad() < 1e-100 for value, is_moderate in pairs)

    @cached_property
    def corners(self) -> Samples:
        """Points at which every variable is very near an end. Random ones seldom are."""
        return Samples(_pool(self.pool.shape, CORNERS, True), self.facts)

    @cached_property
    def moderate(self) -> list[bool]:
        return [self.pool.is_moderate[i] for i in self.indices]

    def failures(self, claim: Term) -> list[int]:
        """The positions of the samples at which a relation is false."""
        term, op = margin(claim)
        wrong = ~SIGN_OF_RELATION[op]
        return [
            k
            for k, value in enumerate(self.values(term))
            if sign_of(value) & wrong and (sign_of(value) != ZERO_SIGN or value.is_zero())
        ]

    def allows(self, claim: Term) -> bool:
        return not self.failures(claim)

    def point(self, k: int) -> dict[Term, arb]:
        return {x: self.pool.columns[x][self.indices[k]] for x in self.pool.variables}


@lru_cache(maxsize=1024)
def _samples(variables: tuple[Term, ...], facts: tuple[Term, ...]) -> Samples:
    from .unknowns import sampled

    known = algebra_of(facts).facts
    ordered = sorted((x for x in variables if x.sort in (REAL, INT)), key=known.rank)
    shape = []
    for x in ordered:
        sides = known.bounds.get(x, ((), ()))
        lower, upper = (tuple((term_of(b.value), b.is_strict) for b in side) for side in sides)
        if set(lower).isdisjoint(upper) and (root := _root_of_an_equation(facts, x)) is not None:
            lower = upper = ((root, False),)
        shape.append((x, lower, upper))
    for size in POOL_SIZES:
        samples = sampled(_pool(tuple(shape), size), facts)
        if len(samples) >= min(ENOUGH, samples.pool.size):
            break
    return samples


def _root_of_an_equation(facts: tuple[Term, ...], x: Term) -> Term | None:
    """Where x is the last variable of an equation. Of two roots it takes now one, now the other."""
    from .shapes import zeros

    algebra = algebra_of(facts)
    for fact in facts:
        if fact.op == "==" and x.sort == REAL and max(fact.free, key=algebra.facts.rank, default=None) is x:
            with suppress(Rejected):
                roots = list(zeros(algebra, algebra.normal(margin(fact)[0]), x))
                if len(roots) > 1 and roots[0].free:
                    spread = 499 * min(roots[0].free, key=algebra.facts.rank)
                    parity = call("floor", 2 * spread) - 2 * call("floor", spread)
                    return roots[0] + parity * (roots[1] - roots[0])
                if roots:
                    return roots[0]
    return None


def samples_of(goal: Goal) -> Samples:
    if any(x.sort in ARRAYS for x in goal.variables):
        return _samples((), (FALSE,))  # none, until the goal is about numbers alone
    return _samples(goal.variables, goal.facts)
