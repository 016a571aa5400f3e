"""The inner end of a supremum: a value that the function certainly reaches or approaches. For an infimum, mirror it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from flint import ctx, fmpq

from ..budget import Budget
from ..falsify.space import Exact
from ..kernel.asymptotics import Asymptotic
from ..kernel.intervals import Interval
from ..kernel.statements import Statement
from ..kernel.terms import OO, Term, defined, fresh, is_infinite, num, relation, substitute, var
from . import sequences
from .decimals import DOWN, MAX_EXPONENT, bits_for, ends_of, rounded
from .landscape import Landscape, Spot, has_binder, level, quicker
from .points import simple_witness, witness_at
from .proving import Settled
from .recognition import closed_forms, simplified
from .sequences import Point

MAX_FORM_LENGTH = 160
_HUGE = 1e8


class End(NamedTuple):
    value: Term  # of the height
    settled: Settled


def ends_at(spot: Spot) -> tuple[fmpq | None, fmpq | None]:
    """Fractions around its height. None where that is too large to write out."""
    with ctx.workprec(max(spot.height.bits(), 64) + 32):
        return Interval.around(spot.height).rational_ends(MAX_EXPONENT)


class Optimum:
    """The height is f for a supremum, where `sign` is 1, and -f for an infimum."""

    def __init__(self, region: Statement, sign: int, budget: Budget) -> None:
        self.region, self.sign, self.budget = region, sign, budget
        self.f = region.claim.args[0]
        self.height = self.signed(self.f)
        quick = quicker(self.height, region)
        self.landscape = Landscape(region._replace(claim=defined(quick)), lambda read: read(quick), budget)
        self.k = Asymptotic(region).counter

    def signed(self, term: Term) -> Term:
        if self.sign > 0 or term.op == "neg":
            return term if self.sign > 0 else term.args[0]
        return -term if term.free or term is OO else simplified(-term)

    def at_most(self, value: Term, op: str = "<=") -> Statement:
        """That the height is at most the value."""
        op = op if self.sign > 0 else op.replace("<", ">")
        return self.region._replace(claim=relation(self.f, op, self.signed(value)))

    def refined(self, spot: Spot, digits: int) -> Spot:
        bits = bits_for(digits + 8)
        spot = self.landscape.spot(spot.point, spot.coordinates, bits) or spot
        for i in range(len(spot.coordinates)):
            spot = self.landscape.refine(spot, i, bits)
        return spot

    def decimal(self, spot: Spot, digits: int) -> End | None:
        """A decimal that the height reaches near the spot."""
        if (lo := ends_at(spot)[0]) is None:
            return None
        value = num(rounded(lo, digits, DOWN))
        statement = self.at_most(value, "<")
        witness = simple_witness(statement, self.landscape.chart, spot, self.budget.share(0.1), digits=min(digits, 7))
        return End(value, Settled.refuted(statement, witness)) if witness and witness.verdict == "refuted" else None

    def exact(self, spot: Spot) -> End | None:
        """A closed form, or oo, that is as high as the spot. One that is attained is preferred."""
        attained = self._attained(spot)
        floor = (ends_of(attained.value, 25) or (None, None))[1] if attained else None
        for number, value, sequence in self._limits(spot):
            if value is not OO and floor is not None and number <= floor:
                break
            if end := self._along(value, sequence):
                return end
        return attained

    def _attained(self, spot: Spot) -> End | None:
        landscape = self.landscape
        for point in self._exact_points(spot):
            found = landscape.spot(dict(point), spot.coordinates)
            if found is None or found.height < spot.height:
                continue
            number = ends_at(found)[0]
            guesses = closed_forms(number, min(landscape.bits, 50)) if point and number is not None else ()
            for value in (*islice(guesses, 2), self.signed(simplified(substitute(self.f, point)))):
                statement = self.at_most(value, "<")
                is_closed = len(str(value)) <= MAX_FORM_LENGTH and not has_binder(value)
                if is_closed and (witness := witness_at(statement, point)) and witness.verdict == "refuted":
                    return End(value, Settled.refuted(statement, witness))
        return None

    def _exact_points(self, spot: Spot) -> Iterator[Point]:
        landscape, axes, pins = self.landscape, self.landscape.axes, dict[Term, Exact]()
        for count, axis in enumerate(axes):
            x, recipes = axis.variable, sequences.exact_recipes(axes, spot, 18 if landscape.is_costly else 30)
            if len(recipes) == len(axes) and not sequences.far_axes(axes, spot, 7.9):
                yield sequences.resolved(axes, recipes)
            # Along a level curve any point will do, so a variable that has no closed form is given one.
            if axis is not axes[-1] and (x not in recipes or abs(spot.coordinates[count]) > sequences.FAR):
                pins[x] = sequences.plain_recipes(axis)[0]
                moved = landscape.summit(starts=1, pins=pins)
                if moved is None or abs(moved.height - spot.height) > abs(spot.height) * 1e-12:
                    return
                spot = moved._replace(coordinates=landscape.chart.coordinates(moved.point))
            pins[x] = spot.point[x]
        if not axes:
            yield {}

    def _limits(self, spot: Spot) -> Iterator[tuple[fmpq, Term, Point]]:
        """Limits along sequences that are as high as the spot: infinite ones at once, and then the highest first."""
        allowance, floor, found = self.budget.share(0.25), ends_at(spot)[0], []
        for key in dict.fromkeys(tuple(sequence.items()) for sequence in self._sequences(spot)):
            if allowance.left <= 0:
                break
            sequence = dict(key)
            value = sequences.limit_along(self.height, sequence, self.k) if any(t.free for _, t in key) else None
            if value is OO:
                yield fmpq(0), value, sequence
            elif value is not None and not is_infinite(value) and (ends := ends_of(value, 25)):
                found += [(ends[0], simplified(value), sequence)] * (floor is None or floor <= ends[1])
        yield from sorted(found, key=lambda limit: -rounded(limit[0], 15))

    def _sequences(self, spot: Spot) -> Iterator[Point]:
        axes, k = self.landscape.axes, self.k
        found = sequences.through(axes, spot, k)
        # The spot may be beside a pole, a jump or a point that is left out.
        nearby = self.landscape.spot(dict(sequences.resolved(axes, sequences.rough_recipes(axes, spot, 26))))
        if nearby is None or abs(nearby.height - spot.height) > abs(spot.height) / 100:
            found = chain(found, sequences.beside(axes, spot, k))
        simplest = islice(sequences.systematic(axes, self.f, k), 24)
        if level(spot) > _HUGE:
            return chain(simplest, found)
        return chain(found, islice(simplest, 12)) if sequences.far_axes(axes, spot, 3) else found

    def _along(self, value: Term, sequence: Point) -> End | None:
        """No constant C > 0 keeps the height at most `value - C`; for an infinite value, at most C."""
        c = fresh(var("C"), self.region.variables)
        if value is OO:
            statement = self.at_most(c)
        else:
            edge = self.signed(value) - c if self.sign > 0 else self.signed(value) + c
            statement = self.region._replace(claim=relation(self.f, "<=" if self.sign > 0 else ">=", edge))
        settled = sequences.refute_along(Asymptotic(statement, (c,)), sequence, self.budget.share(0.3))
        return settled and End(value, settled)
