"""Looks for the highest admissible point of a function, at every scale. What it finds is a guess."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from flint import arb, ctx, fmpq

from ..budget import Budget, OutOfTime
from ..falsify.descent import nelder_mead
from ..falsify.space import REACH, Point, balls
from ..falsify.tape import Meter, Tape
from ..kernel.errors import Rejected
from ..kernel.evident import opened
from ..kernel.goals import Goal
from ..kernel.statements import Domain, Statement
from ..kernel.terms import BINDERS, TRUE, Term, conjunction, substitute, subterms
from .charts import NO_PINS, Chart, Coordinates, Pins, is_open, spread
from .recognition import simplified

Read = Callable[[Term], arb]  # the value of a term at a point, or the slack of a formula. It may raise `NoValue`
Height = Callable[[Read], arb]
BINDER_WORK = 80_000
COSTLY_REACH = 4.0  # sums and integrals are evaluated out to about 10^12
_LEAST_BITS = 16  # a height that is known less well is left out


class NoValue(Exception):
    """A term seems to be undefined."""


class Spot(NamedTuple):
    height: arb
    coordinates: Coordinates
    point: Point


def level(spot: Spot | None) -> arb:
    """An exact number by which spots compare."""
    return arb("-inf") if spot is None else spot.height.mid()


def has_binder(term: Term) -> bool:
    return any(t.op in BINDERS for t in subterms(term))


def quicker(term: Term, region: Statement) -> Term:
    """The term with closed forms for its sums and integrals, where the normal form has them."""
    binders = [t for t in subterms(term) if t.op in BINDERS and t.free <= set(region.variables)]
    facts = opened(Goal((), (), region._replace(claim=TRUE).formula)).facts if binders else ()
    forms = {t: simplified(t, facts, always=True) for t in binders}
    return substitute(term, {t: form for t, form in forms.items() if not has_binder(form)}) if forms else term


class _SharingTape(Tape):
    """Shares the values of sums and integrals with the other landscapes of the same problem."""

    def step(self, t: Term) -> tuple[Callable[..., arb], Sequence[Term]]:
        return _binder_step(t) if t.op in BINDERS else super().step(t)


@lru_cache(maxsize=16)
def _binder_step(binder: Term) -> tuple[Callable[..., arb], Sequence[Term]]:
    return Tape((), Meter(BINDER_WORK)).step(binder)


class Landscape:
    """Heights over the domains and hypotheses of a statement. Its claim shows how costly they are."""

    def __init__(self, region: Statement, height: Height, budget: Budget, bits: int = 80) -> None:
        self.height, self.budget = height, budget
        self.chart = Chart(region)
        self.axes = self.chart.axes
        self.is_costly = has_binder(conjunction([region.claim, *region.hypotheses]))
        self.bits = min(bits, 36) if self.is_costly else bits
        self.best: Spot | None = None
        self.undefined: list[Point] = []
        self.is_excluded = False  # the last point fails a hypothesis or lies outside a domain
        self._variables = region.variables
        self._tape = _SharingTape(self._variables, Meter(BINDER_WORK))
        self._guards = [c for domain in region.domains for c in domain.conditions] + list(region.hypotheses)

    def at(self, coordinates: Sequence[float], pins: Pins = NO_PINS) -> Spot | None:
        within = tuple(self._within(axis, u) for axis, u in zip(self.axes, coordinates, strict=True))
        return self.spot(self.chart.point(within, pins), within)

    def _within(self, axis: Domain, u: float) -> float:
        if abs(u) >= REACH and not is_open(axis, int(u > 0)):
            return math.copysign(REACH, u)
        return math.copysign(min(abs(u), COSTLY_REACH if self.is_costly else REACH), u)

    def spot(self, point: Point, coordinates: Coordinates | None = None, bits: int = 0) -> Spot | None:
        """None where the point is not admissible, or the height cannot be found."""
        self.budget.check()
        bits, height, self.is_excluded = bits or self.bits, arb("nan"), False
        precisions = (bits + 28, 2 * bits + 56) if self.is_costly else (bits + 48, 3 * bits + 300, 4 * bits + 4500)
        for precision in precisions:
            with ctx.workprec(precision):
                known = balls(point)
                read = partial(self._read, [known[x] for x in self._variables], precision == precisions[-1])
                try:
                    self.is_excluded = any(read(guard) < 0 for guard in self._guards)
                    if self.is_excluded:
                        return None
                    height = self.height(read)
                except NoValue:
                    self.undefined.append(point)
                    return None
                except Rejected:
                    return None
            if height.is_finite() and height.rel_accuracy_bits() >= bits:
                break
        if not height.is_finite() or (height.rel_accuracy_bits() < _LEAST_BITS and not height.rad() < 2.0 ** (-99)):
            return None
        found = Spot(height, self.chart.coordinates(point) if coordinates is None else coordinates, point)
        if self.best is None or found.height > self.best.height:
            self.best = found
        return found

    def _read(self, values: list[arb], is_last: bool, term: Term) -> arb:
        """Near the edge of a function's domain, a value may be lost to rounding until the last precision."""
        slot = self._tape.add(term)
        value = self._tape.run(values, slot)
        if is_last and not value.is_finite() and self._tape.seems_undefined(values, slot):
            raise NoValue
        return value

    def scan(self, pins: Pins = NO_PINS, share: float = 0.5) -> list[Spot]:
        """Spots all over the domain, the highest first. Coarse ones come first, so time may cut the scan short."""
        free = [axis for axis in self.axes if axis.variable not in pins]
        allowance, spots = self.budget.share(share), []
        for values in islice(spread(free), 40 * len(free) + 1 if self.is_costly else None):
            chosen = dict(zip((axis.variable for axis in free), values, strict=True))
            if spot := self.at([chosen.get(axis.variable, 0.0) for axis in self.axes], pins):
                spots.append(spot)
            if allowance.left <= 0 and spots:
                break
        return sorted(spots, key=level, reverse=True)

    def summit(self, starts: int = 3, pins: Pins = NO_PINS) -> Spot | None:
        """The best of several climbs. If time runs out, the best spot so far."""
        found: list[Spot] = []
        with suppress(OutOfTime):
            for spot in _apart(self.scan(pins), 1 if self.is_costly else starts):
                found.append(spot)
                if self.is_costly and self.is_far(spot, pins):
                    return spot
                found.append(self.climb(spot, pins, tolerance=1e-3))
            if found:
                return self.polish(max(found, key=level), pins)
        return max(found if pins else [*found, self.best], key=level, default=None)

    def is_far(self, spot: Spot, pins: Pins) -> bool:
        """Whether each variable is so near an end that a costly climb would gain nothing."""
        pairs = zip(self.axes, spot.coordinates, strict=True)
        return all(abs(u) > 3.4 for axis, u in pairs if axis.variable not in pins)

    def polish(self, spot: Spot, pins: Pins = NO_PINS) -> Spot:
        spot = self.to_ends(self.climb(spot, pins, step=0.01), pins)
        return self.to_ends(self._follow_ridges(self._step_integers(spot, pins), pins), pins)

    def climb(self, start: Spot, pins: Pins = NO_PINS, step: float = 0.2, tolerance: float = 1e-12) -> Spot:
        free = [i for i, axis in enumerate(self.axes) if axis.variable not in pins and axis.lo is not axis.hi]
        best = start

        def depth(moved: list[float]) -> arb:
            nonlocal best
            changes = dict(zip(free, moved, strict=True))
            spot = self.at([changes.get(i, u) for i, u in enumerate(start.coordinates)], pins)
            best = spot if spot and level(spot) > level(best) else best
            return level(spot).neg(exact=True)

        origin = [start.coordinates[i] for i in free]
        steps = [-math.copysign(step, u) for u in origin]
        nelder_mead(depth, origin, steps, 100 * len(free), max(tolerance, 1e-6) if self.is_costly else tolerance)
        return best

    def to_ends(self, spot: Spot, pins: Pins = NO_PINS) -> Spot:
        """Moves each variable to the closed end nearest to it, if nothing is lost."""
        for i, axis in enumerate(self.axes):
            u = spot.coordinates[i]
            if axis.variable not in pins and not is_open(axis, int(u > 0)):
                moved = self.at([*spot.coordinates[:i], math.copysign(REACH, u), *spot.coordinates[i + 1 :]], pins)
                spot = moved if moved and not moved.height < spot.height else spot
        return spot

    def _step_integers(self, spot: Spot, pins: Pins) -> Spot:
        """The simplex stalls on the steps of an integer variable."""
        integers = [axis.variable for axis in self.axes if axis.is_integer and axis.variable not in pins]
        for x, step in [(x, step) for x in integers for step in (1, -1)]:
            for _ in range(6):
                held = {**pins, **{n: spot.point[n] for n in integers}, x: spot.point[x] + step}
                moved = self.at(spot.coordinates, held)
                moved = moved and self.climb(moved, held, step=0.05)
                if moved is None or not moved.height > spot.height:
                    break
                spot = moved._replace(coordinates=self.chart.coordinates(moved.point))
        return spot

    def _follow_ridges(self, spot: Spot, pins: Pins) -> Spot:
        """The simplex also stalls on a sharp ridge that rises ever more slowly, such as p = 1/n."""
        for i, axis in enumerate(self.axes) if len(self.axes) - len(pins) > 1 else ():
            while axis.variable not in pins and 1.5 < abs(spot.coordinates[i]) < 3.4:
                moved = self.at([u + math.copysign(0.5, u) * (abs(u) > 1.5) for u in spot.coordinates], pins)
                moved = moved and self.climb(moved, {**pins, axis.variable: moved.point[axis.variable]}, step=0.05)
                if moved is None or not moved.height > spot.height:
                    break
                spot = moved
        return spot

    def refine(self, spot: Spot, i: int, bits: int) -> Spot:
        """Places one variable to that many bits by golden sections, with the others held at their coordinates."""
        axis = self.axes[i]
        lo, middle, hi = (self.chart.value(spot.coordinates, i, spot.coordinates[i] + d) for d in (-1e-5, 0, 1e-5))
        if lo is None or middle is None or hi is None or not lo < middle < hi:
            return spot
        size = (hi - lo).p.bit_length() - (hi - lo).q.bit_length()
        unit = fmpq(1) if axis.is_integer else fmpq(2) ** (size + 16 - bits)
        a, b, c = (int((value / unit).floor()) for value in (lo, middle, hi))

        def probe(n: int) -> Spot | None:
            return self.spot(self.chart.point(spot.coordinates, {axis.variable: n * unit}), spot.coordinates, 2 * bits)

        best = probe(b)
        while c - a > 2:
            n = b + max((c - b) * 382 // 1000, 1) if c - b > b - a else b - max((b - a) * 382 // 1000, 1)
            if level(tried := probe(n)) > level(best):
                a, b, c, best = (b, n, c, tried) if n > b else (a, n, b, tried)
            else:
                a, c = (a, n) if n > b else (n, c)
        return best if best and not best.height < spot.height else spot


def _apart(spots: Iterable[Spot], count: int) -> list[Spot]:
    """The first spots that have no earlier one nearby."""
    chosen: list[Spot] = []
    passed: list[Spot] = []
    for spot in spots:
        radius = (0.2 if len(spot.coordinates) == 1 else 1.0) + all(abs(u) > 2.9 for u in spot.coordinates)
        if all(math.dist(spot.coordinates, other.coordinates) > radius for other in passed):
            chosen.append(spot)
        passed.append(spot)
        if len(chosen) == count:
            break
    return chosen
