"""Points of a statement's domains, on all scales.

A recipe gives each variable a position: a fraction, a term in the variables before it, or a place on the scale of
its range. The last two follow the range when it moves, as `[0, 1 - p]` does with p.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from flint import arb, ctx, fmpq

from ..kernel.errors import Rejected
from ..kernel.evaluation import Evaluator, Undefined, Unknown, Work, settle
from ..kernel.integration import simplest_between
from ..kernel.intervals import Interval
from ..kernel.printer import show
from ..kernel.statements import Domain, Statement
from ..kernel.terms import ONE, ZERO, Term, is_infinite, make, num, rational, substitute
from .tape import value_of

REACH = 8.0  # sinh(8) is 1490, so a scale reaches 1e-647 and 1e647


class Scale(NamedTuple):
    """At a distance of about exp(sinh(u)) from the lower end, or exp(-sinh(u)) from the upper one.

    With a `side`, the range is first cut at 0, so that small numbers of that sign are reached too.
    """

    u: float
    side: int = 0


Exact = fmpq | Term
Position = Scale | Exact
Recipe = dict[Term, Position]
Point = dict[Term, Exact]

_SIMPLE = [fmpq(n, d) for n, d in ((0, 1), (1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (10, 1), (1, 3), (1, 4), (5, 1))]
_SIMPLE += [fmpq(n, d) for n, d in ((3, 2), (1, 10), (2, 3), (3, 4), (100, 1), (1, 100), (9, 10), (1000, 1))]
_SIMPLE += [fmpq(10) ** k for k in (6, -6, 50, -50, 500)]


class Space:
    """The domains, or a face of them on which some variables are pinned to terms in the others."""

    def __init__(self, statement: Statement, pins: Mapping[Term, Term] | None = None) -> None:
        self.statement, self.pins = statement, dict(pins or {})
        self.domains = {domain.variable: domain for domain in statement.domains}
        self.order: list[Term] = []
        waiting = {x: self.pins[x].free if x in self.pins else d.lo.free | d.hi.free for x, d in self.domains.items()}
        while ready := next((x for x, needs in waiting.items() if needs.isdisjoint(waiting)), None):
            self.order.append(ready)
            del waiting[ready]
        self.is_circular = bool(waiting)
        self.free = [x for x in self.order if x not in self.pins]
        self.fixed_ends = {x: _ends(d, {}) for x, d in self.domains.items() if not d.lo.free | d.hi.free}

    def pinned(self, x: Term, value: Term) -> Space | None:
        face = Space(self.statement, {**self.pins, x: value})
        return None if face.is_circular else face

    def recipe(self, positions: Mapping[Term, Position]) -> Recipe:
        return {x: self.pins[x] if x in self.pins else positions[x] for x in self.order}

    def point(self, recipe: Mapping[Term, Position]) -> Point:
        point: Point = {}
        for x, position in recipe.items():
            if isinstance(position, Scale):
                position = _place(self.domains[x], self.ends(x, point), position)
            point[x] = position
        return point

    def ends(self, x: Term, point: Point) -> Ends:
        return self.fixed_ends.get(x) or _ends(self.domains[x], point)

    def sides(self, x: Term) -> tuple[int, ...]:
        lo, hi = self.fixed_ends.get(x, (None, None))
        return (0,) if (lo is not None and lo >= 0) or (hi is not None and hi <= 0) else (0, 1, -1)

    def draw(self, random: Random, spread: float = 1.0) -> Recipe:
        """Most positions are moderate. With a larger `spread`, more lie at or near the ends."""

        def position(x: Term) -> Scale:
            kind = random.random() / spread
            u = random.gauss(0, 1.1 if kind > 0.4 else 2.6)
            if kind < 0.16:
                u = random.uniform(-REACH, REACH) if kind < 0.04 else self._closed_end(x, random) or u
            return Scale(u, random.choice(self.sides(x)) if abs(u) < REACH else 0)

        return self.recipe({x: position(x) for x in self.free})

    def _closed_end(self, x: Term, random: Random) -> float:
        return random.choice([u for u, _ in closed_ends(self.domains[x])] or [0.0])

    def ladder(self, x: Term, count: int, side: int = 0) -> list[Scale]:
        """Ascending positions from end to end, closest together at moderate values."""
        steps = [(2 * i + 1) / count - 1 for i in range(count)]
        return [Scale(u, side) for u in (-REACH, *(REACH * stretched(t) for t in steps), REACH)]

    def landmarks(self, x: Term, point: Point) -> list[Exact]:
        """The simplest values in the variable's range, simplest first."""
        domain, (lo, hi) = self.domains[x], self.ends(x, point)
        if domain.is_integer:
            starts = [(end, step) for end, step in ((lo, 1), (hi, -1)) if end is not None] or [(fmpq(0), -1)]
            inner = [end + step * k for k in range(7) for end, step in starts] + [v for v in _SIMPLE if v.q == 1]
        else:
            inner = [sign * value for value in _SIMPLE for sign in (1, -1)]
        inside = [v for v in inner if (lo is None or lo < v) and (hi is None or v < hi)]
        if len(inside) < 6 and not domain.is_integer:
            inside += [simplest_near(_between(lo, hi, u), _between(lo, hi, u + 0.5)) for u in (-0.25, -1.5, 1)]
        ends = [_at_end(domain, u, (lo, hi)) for u, _ in closed_ends(domain)]
        return list({str(value): value for value in (*ends, *inside)}.values())

    def lattice(self) -> Iterator[Recipe]:
        """Combinations of landmarks, by the sum of their ranks."""

        def extend(point: Point, rank: int) -> Iterator[Recipe]:
            if len(point) == len(self.order):
                yield dict(point)
                return
            x = self.order[len(point)]
            if x in self.pins:
                yield from extend({**point, x: self.pins[x]}, rank)
                return
            values = known[x] if x in known else self.landmarks(x, point)
            for i in range(rank if x is self.free[-1] else 0, min(rank + 1, len(values))):
                yield from extend({**point, x: values[i]}, rank - i)

        known = {x: self.landmarks(x, {}) for x in self.free if x in self.fixed_ends}
        for rank in range(min(48 * len(self.free), 60) + 1):
            yield from extend({}, rank)


Ends = tuple[fmpq | None, fmpq | None]


def stretched(t: float) -> float:
    """Maps [-1, 1] onto itself, so that even steps crowd in the middle."""
    return t * (0.3 + 0.7 * t**4)


def closed_ends(domain: Domain) -> list[tuple[float, Term]]:
    ends = ((-REACH, domain.lo, domain.brackets[0]), (REACH, domain.hi, domain.brackets[1]))
    return [(u, end) for u, end, bracket in ends if bracket in "[]" and not is_infinite(end)]


def balls(point: Point) -> dict[Term, arb]:
    values: dict[Term, arb] = {}
    for x, value in point.items():
        values[x] = value_of(value, values) if isinstance(value, Term) else arb(value.p if value.q == 1 else value)
    return values


def height(point: Point) -> int:
    """The bits in the longest fraction of the point."""
    return max([0, *[value.height_bits() for value in point.values() if isinstance(value, fmpq)]])


def nearest_integer(value: fmpq) -> fmpq:
    return fmpq((value + fmpq(1, 2)).floor())


def fraction(ball: arb) -> fmpq | None:
    """The midpoint, if it is of a size that can be written out."""
    return Interval.around(ball.mid()).rational_ends()[0] if ball.is_finite() else None


def approximately(point: Point, x: Term) -> fmpq | None:
    value = point[x]
    if isinstance(value, fmpq):
        return value
    with ctx.workprec(192 + height(point)):
        return fraction(balls(point)[x])


def _ends(domain: Domain, point: Point) -> Ends:
    """Nearly the ends; for integers, the first and the last. An end that has no value counts as infinite."""
    ends: list[fmpq | None] = []
    evaluator = Evaluator({x: value for x, value in point.items() if isinstance(value, Term)}, Work(5_000))
    evaluator.known.update({x: value for x, value in point.items() if isinstance(value, fmpq)})
    with ctx.workprec(192 + height(point)):
        for end, inward in ((domain.lo, 1), (domain.hi, -1)):
            try:
                value = None if is_infinite(end) else evaluator.value(end)
            except (Undefined, Unknown, Rejected):
                value = None
            if isinstance(value, Interval):
                whole = value.integers().as_integer() if domain.is_integer else None
                value = fraction(value.ball()) if whole is None else fmpq(whole)
            ends.append(fmpq((value * inward).ceil() * inward) if domain.is_integer and value is not None else value)
    return ends[0], ends[1]


def _at_end(domain: Domain, u: float, ends: Ends) -> Exact:
    term, value = (domain.lo, ends[0]) if u < 0 else (domain.hi, ends[1])
    if domain.is_integer:
        return fmpq(0) if value is None else value
    return term if (exact := rational(term)) is None else exact


def _place(domain: Domain, ends: Ends, scale: Scale) -> Exact:
    (lo, hi), (u, side) = ends, scale
    if side and (lo is None or lo < 0) and (hi is None or hi > 0):
        lo, hi = (fmpq(0), hi) if side > 0 else (lo, fmpq(0))
    elif abs(u) >= REACH and any(u * end > 0 for end, _ in closed_ends(domain)):
        return _at_end(domain, u, ends)
    u = max(-REACH, min(u, REACH))
    if not domain.is_integer:
        return _between(lo, hi, u)
    if lo is None or hi is None:
        start = lo if lo is not None else fmpq(0) if hi is None else hi + 1
        return fmpq((start + 4 * (_between(lo, hi, u) - (start if hi is None else hi))).floor())
    return fmpq(_between(lo, hi + 1, u).floor())


def _between(lo: fmpq | None, hi: fmpq | None, u: float) -> fmpq:
    s = math.sinh(u)
    if lo is None:
        return _exp(s) - _exp(-s) if hi is None else hi - max(abs(hi) / 4, fmpq(1)) * _exp(-s)
    if hi is None:
        return lo + max(abs(lo) / 4, fmpq(1)) * _exp(s)
    share = _exp(-abs(s) - math.log1p(math.exp(-abs(s))))
    return lo + (hi - lo) * share if s < 0 else hi - (hi - lo) * share


def _exp(s: float) -> fmpq:
    whole, part = divmod(s / math.log(2), 1)
    mantissa, exponent = int(2 ** (part + 48)), int(whole) - 48
    return fmpq(mantissa << exponent) if exponent >= 0 else fmpq(mantissa, 1 << -exponent)


def simplest_near(a: fmpq, b: fmpq) -> fmpq:
    return a if a == b else simplest_between(min(a, b), max(a, b))


def closed(point: Point) -> dict[str, Term]:
    """The point as closed terms, which the kernel can confirm."""
    terms: dict[Term, Term] = {}
    for x, value in point.items():
        terms[x] = num(value) if isinstance(value, fmpq) else _folded(substitute(value, terms))
    return {x.value: term for x, term in terms.items()}


def _folded(t: Term) -> Term:
    if not t.args or any(arg.free for arg in t.args) or is_infinite(t):
        return t
    args = [_folded(arg) for arg in t.args]
    t = make(t.op, *args, value=t.value)
    if args and all(arg.op == "num" for arg in args) or t.op in ("floor", "ceil"):
        try:
            value = settle(lambda evaluator: evaluator.value(t), {}, 500)
        except Undefined:
            return t
        return num(value) if isinstance(value, fmpq) and len(show(num(value))) <= len(show(t)) + 6 else t
    if t.op in ("add", "sub", "mul", "div", "pow") and args[1] is (ZERO if t.op in ("add", "sub") else ONE):
        return args[0]
    if t.op in ("add", "mul") and args[0] is (ZERO if t.op == "add" else ONE):
        return args[1]
    if t.op in ("mul", "div") and args[0] is ZERO or t.op == "mul" and args[1] is ZERO:
        return ZERO
    return -args[1] if t.op == "sub" and args[0] is ZERO else t
