"""The value of one variable beyond which a statement stops failing, whatever the other variables are.

It takes turns: with the others held, it follows the variable until the claim holds; there, it moves the others until
the claim fails again. Where that ends is a guess, and `settle` proves it or is sent further by a witness.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from ..budget import Budget, OutOfTime
from ..falsify.space import Exact, Point, approximately
from ..falsify.tape import BARELY
from ..kernel.statements import Statement
from ..kernel.terms import RELATIONS, Term, conjuncts, num
from .charts import Pins, stations
from .decimals import bits_for, last_place, rounded, value_of
from .landscape import Height, Landscape, NoValue, Read, Spot, quicker
from .points import point_of, witness_at
from .proving import Prover, Settled
from .recognition import closed_forms

MAX_TURNS = 12
MAX_WITNESSES = 4
NO_VALUE = arb(2)  # the height where the claim is undefined
MAX_FORM_LENGTH = 16
EXACT_INTEGERS = 10**40


def violation(claim: Term) -> Height:
    """Positive where the claim fails: its deficit as a share of its summands."""
    parts = {part: list(_summands(part)) for part in conjuncts(claim)}

    def of_part(read: Read, part: Term) -> arb:
        slack = read(part)
        if slack == BARELY or slack == -BARELY:
            return arb(-1 if slack > 0 else 1)
        sizes = [abs(read(t)) for t in parts[part]]
        size = sum(sizes, arb(0)) if sum(not size.is_zero() for size in sizes) > 1 else 1 + abs(slack)
        return -slack / size

    def height(read: Read) -> arb:
        try:
            heights = [of_part(read, part) for part in parts]
        except NoValue:
            return NO_VALUE
        return reduce(arb.max, heights)

    return height


def _summands(term: Term) -> Iterator[Term]:
    if term.op in ("add", "sub", "neg", *RELATIONS):
        for arg in term.args:
            yield from _summands(arg)
    elif term.sort != "bool":
        yield term


def failures(statement: Statement, budget: Budget) -> Landscape:
    quick = statement._replace(claim=quicker(statement.claim, statement))
    return Landscape(quick, violation(quick.claim), budget, bits=24)


def fails(spot: Spot | None) -> bool:
    return spot is not None and bool(spot.height > 0)


class Cut(NamedTuple):
    value: Term
    is_open: bool = False  # the claim fails at the value itself


class Frontier:
    """`side` is 1 if the claim should hold above the cut, and -1 if below.

    With `is_nearest` only the cut itself matters, as for a constant: it is the first value at which the claim holds.
    If `is_closed` is set, the claim must hold at the cut.
    """

    def __init__(
        self, statement: Statement, x: Term, side: int, digits: int, budget: Budget, *, is_nearest: bool = False
    ) -> None:
        self.statement, self.x, self.side, self.digits, self.is_nearest = statement, x, side, digits, is_nearest
        self.is_closed = is_nearest
        self.landscape = failures(statement, budget)
        self.index = statement.variables.index(x)
        self.axis = self.landscape.axes[self.index]
        self.failing: Spot | None = None
        self.last = self.first = fmpq(0)  # the last value at which it fails, and the first at which it holds
        self.reach: fmpq | None = None  # the furthest value at which it was seen to hold

    def start(self, points: list[Point]) -> bool:
        """Follows the furthest failure that a scan or these points show. Whether a frontier was found."""
        with suppress(OutOfTime):
            spots: list[Spot | None] = [self.failure_at(point) for point in points]
            if not (self.is_nearest and spots):
                spots += self.landscape.scan(share=0.3)
                spots += [self.landscape.summit()] if not any(map(fails, spots)) else []
            failing = [spot for spot in spots if spot and fails(spot)]
            return bool(failing) and self.advance(max(failing, key=lambda spot: self.side * self.place(spot)))
        return self.failing is not None  # Time ran out, and a witness may still send this one further.

    def failure_at(self, point: Point) -> Spot:
        """For a point that the kernel has confirmed, whatever quick evaluation sees there."""
        spot = self.landscape.spot(point)
        return spot if spot and fails(spot) else Spot(arb(2) ** -200, self.landscape.chart.coordinates(point), point)

    def place(self, spot: Spot) -> fmpq:
        return approximately(spot.point, self.x) or fmpq(0)

    def advance(self, spot: Spot) -> bool:
        steps: list[fmpq] = []
        for _ in range(MAX_TURNS):
            is_running_away = not self.is_nearest and len(steps) > 3 and steps[-4:] == sorted(steps[-4:])
            if is_running_away or not self._cross(spot):
                break
            steps.append(abs(self.last - self.place(spot)))
            assert self.failing is not None
            pins = {self.x: self.first if self.axis.is_integer else self._rounded(self.digits)}
            start = None if self.landscape.is_costly else self.landscape.at(self.failing.coordinates, pins)
            found = start and self.landscape.polish(self.landscape.climb(start, pins), pins)
            if not fails(found) and len(self.landscape.axes) > 1:
                found = self.landscape.summit(starts=2, pins=pins)
                self.landscape.budget.check()
            if found is None or not fails(found):
                return True
            spot = found
        self.failing = None
        return False

    def held(self, spot: Spot, value: Exact) -> Pins:
        """The other variables keep their values, unless their ranges move."""
        still = [axis.variable for axis in self.landscape.axes if not axis.lo.free | axis.hi.free]
        return {**{y: spot.point[y] for y in still}, self.x: value}

    def _cross(self, spot: Spot) -> bool:
        landscape, side = self.landscape, self.side
        last, first, failing, relapses = self.place(spot), None, spot, 0
        values = {landscape.chart.value(spot.coordinates, self.index, u) for u in self._stations()}
        for value in sorted((v for v in values if v is not None and (v - last) * side > 0), key=lambda v: v * side):
            tried = landscape.at(spot.coordinates, self.held(spot, value))
            if tried and fails(tried):
                if self.is_nearest and tried.height == NO_VALUE != spot.height:
                    return False
                relapses += first is not None
                last, first, failing = value, None, tried
            elif tried or landscape.is_excluded:
                first, self.reach = value if first is None else first, value
                if self.is_nearest:
                    break
        if first is None or (relapses > 3 and abs(last) > 10**20):  # it oscillates for ever
            return False
        bits = 14 + bits_for(self.digits) - 30 if landscape.is_costly else max(bits_for(self.digits), 50)
        while (middle := _middle(last, first, bits, self.axis.is_integer)) is not None:
            tried = landscape.at(spot.coordinates, self.held(spot, middle))
            last, first, failing = (middle, first, tried) if tried and fails(tried) else (last, middle, failing)
        self.last, self.first, self.failing = last, first, failing
        return True

    def _stations(self) -> list[float]:
        return stations(self.axis)[: 24 if self.landscape.is_costly else None]

    def _rounded(self, digits: int) -> fmpq:
        """The first decimal beyond the last failure. It has more digits where fewer would use up the range."""
        if self.first == 0:
            return self.first
        while True:
            unit = last_place(self.last or self.first, digits)
            value = rounded(self.last, digits, self.side)
            value += self.side * unit * (value == self.last)
            if self.is_nearest or self.reach is None or self.reach == self.first:
                return value
            if 10 * abs(value - self.last) <= abs(self.reach - self.last) or digits > 60:
                return value
            digits += 1

    def cuts(self) -> list[Cut]:
        """The sharpest first."""
        looser = [n for n in (self.digits, 3, 2, 1) if n <= self.digits]
        if self.axis.is_integer:
            rough = [rounded(self.first, n, self.side) for n in looser[abs(self.first) < EXACT_INTEGERS :]]
            values = [self.first] * (abs(self.first) < EXACT_INTEGERS) + rough
            return list(dict.fromkeys(Cut(num(value)) for value in values))
        return list(dict.fromkeys([*self._exact_cut(), *(Cut(num(self._rounded(n))) for n in looser)]))

    def _exact_cut(self) -> Iterator[Cut]:
        assert self.failing is not None
        for form in closed_forms(self.first, 20 if self.landscape.is_costly else 44):
            value = value_of(form) or fmpq(0)
            is_short = len(str(form)) <= (5 if self.landscape.is_costly else 9 if self.is_nearest else MAX_FORM_LENGTH)
            is_idle = form.op != "num" and self.is_nearest and len(self.statement.domains) == 1  # as in pi <= pi
            if is_short and not is_idle and (value - self.last) * self.side >= 0:
                pins = self.held(self.failing, form.value if form.op == "num" else form)
                is_open = (
                    witness_at(self.statement, self.landscape.chart.point(self.failing.coordinates, pins)) is not None
                )
                yield from [Cut(form, is_open)] * (not (is_open and self.is_closed))
                return

    def settle(
        self, build: Callable[[Cut], Statement], prover: Prover, budget: Budget, *, tries: slice = slice(None)
    ) -> tuple[Cut, Settled] | None:
        """The sharpest cut at which the statement that is built from it is proved."""
        for _ in range(MAX_WITNESSES):
            cuts = self.cuts()[tries]
            for cut in cuts:
                statement = build(cut)
                settled = prover.decide(statement, budget.share(1 if cut is cuts[-1] else 0.5))
                if settled.decision.verdict == "proved":
                    return cut, settled
                if settled.decision.witness is not None:
                    break
            else:
                return None
            point = {self.x: cut.value, **point_of(statement, settled.decision.witness)}
            self.landscape.budget = budget
            with suppress(OutOfTime):
                if self.advance(self.failure_at({x: point[x] for x in self.statement.variables})):
                    continue
            self.failing = None
            return None
        return None


def _middle(a: fmpq, b: fmpq, bits: int, is_integer: bool) -> fmpq | None:
    """Between two values, in orders of magnitude if they are far apart. None if they are close enough."""
    small, large = sorted((a, b), key=abs)
    if is_integer and (abs(a - b) <= 1 or abs(large) < EXACT_INTEGERS):
        bits = 10**3
    if abs(a - b) * 2**bits <= abs(large) or abs(large) < fmpq(1, 2**120) or (is_integer and abs(a - b) <= 1):
        return None
    if a * b < 0:
        return fmpq(0)
    octaves = 16 if small == 0 else (large / small).floor().bit_length()
    middle = large / 2 ** (octaves // 2) if octaves > 3 and not (is_integer and small == 0) else (a + b) / 2
    return fmpq(middle.floor()) if is_integer else middle
