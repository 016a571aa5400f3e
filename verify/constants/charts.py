"""The domain of a statement in the coordinates of `falsify.space`, where every scale is a few units away."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from random import Random

from flint import arb, fmpq

from ..budget import Budget
from ..falsify.space import REACH, Exact, Point, Position, Scale, Space, approximately
from ..kernel.errors import Rejected
from ..kernel.evident import opened
from ..kernel.goals import Goal
from ..kernel.statements import Domain, Statement
from ..kernel.terms import NEG_OO, OO, TRUE, Term, call, is_infinite, margin, num, rational
from .decimals import centre_of

Coordinates = tuple[float, ...]
Pins = Mapping[Term, Exact]
NO_PINS: Pins = {}


def folded(term: Term) -> Term:
    value = rational(term)
    return term if value is None else num(value)


def end_of(axis: Domain, side: int) -> Term:
    return axis.hi if side else axis.lo


def is_open(axis: Domain, side: int) -> bool:
    return is_infinite(end_of(axis, side)) or axis.brackets[side] in "()"


class Chart:
    """Its `axes` are the domains, narrowed by each hypothesis that can be solved for its last variable."""

    def __init__(self, region: Statement) -> None:
        self.axes = _narrowed(region) if region.hypotheses else list(region.domains)
        self.space = Space(region._replace(domains=tuple(self.axes)))

    def point(self, coordinates: Sequence[float], pins: Pins = NO_PINS) -> Point:
        pairs = zip(self.axes, coordinates, strict=True)
        return self.space.point(
            {a.variable: pins[a.variable] if a.variable in pins else _position(a, u) for a, u in pairs}
        )

    def value(self, coordinates: Sequence[float], i: int, u: float) -> fmpq | None:
        """That of one variable, if its coordinate were u."""
        return approximately(self.point([*coordinates[:i], u, *coordinates[i + 1 :]]), self.axes[i].variable)

    def coordinates(self, point: Point) -> Coordinates:
        found = [0.0] * len(self.axes)
        for i, axis in enumerate(self.axes):
            earlier = {other.variable: point[other.variable] for other in self.axes[:i]}
            target, lo, hi = approximately(point, axis.variable), -REACH, REACH
            for _ in range(52):
                found[i] = (lo + hi) / 2
                value = approximately(self.point(found, earlier), axis.variable)
                if value is None or target is None or value == target:
                    break
                lo, hi = (found[i], hi) if value < target else (lo, found[i])
            found[i] = math.copysign(REACH, found[i]) if abs(found[i]) > REACH - 1e-9 else found[i]
        return tuple(found)


def _position(axis: Domain, u: float) -> Position:
    """The last unit toward oo is steeper than the scale, so as to reach 10^20000."""
    if axis.lo is axis.hi:
        return axis.lo
    if (
        u > REACH - 1
        and axis.hi is OO
        and (axis.lo is NEG_OO or abs(rational(axis.lo) or fmpq(0)) < 10**200)
        and not axis.lo.free
    ):
        return centre_of(arb(math.sinh(REACH - 1) * 84 ** (u + 1 - REACH) + 0.01).exp()) * (4 if axis.is_integer else 1)
    return Scale(u)


def _narrowed(statement: Statement) -> list[Domain]:
    from ..search.engine import Search
    from ..search.problem import Problem
    from ..search.shapes import range_of, zeros

    problem = Problem(opened(Goal((), (), statement._replace(claim=TRUE).formula)), Search(Budget(1)))
    axes, earlier = [], set[Term]()
    for domain in statement.domains:
        x = domain.variable
        try:
            equations = [margin(h)[0] for h in statement.hypotheses if h.op == "==" and h.free - earlier == {x}]
            roots = [root for gap in equations for root in zeros(problem.algebra, problem.algebra.normal(gap), x)]
            line = range_of(problem, x)
        except Rejected:
            axes.append(domain)
        else:
            sides = [[end for end in side if end.term.free <= earlier] for side in (line.lower, line.upper)]
            lo, hi = (
                _extreme(op, [end.term for end in side] or [own])
                for side, op, own in zip(sides, ("max", "min"), (domain.lo, domain.hi), strict=True)
            )
            left, right = (side[0].is_open if side else is_open(domain, i) for i, side in enumerate(sides))
            axes.append(Domain(x, roots[-1], roots[-1]) if roots else Domain(x, lo, hi, "[("[left] + "])"[right]))
        earlier.add(x)
    return axes


def _extreme(op: str, ends: list[Term]) -> Term:
    return reduce(lambda a, b: call(op, a, b), ends) if len(ends) > 1 else ends[0]


def stations(axis: Domain) -> list[float]:
    """Coordinates along one axis, the most telling first."""
    is_bounded = not is_infinite(axis.lo) and not is_infinite(axis.hi)
    shares = [(2 * j + 1) / 2**depth for depth in range(1, 7) for j in range(2 ** (depth - 1))]
    spread = [math.asinh(math.log(t / (1 - t))) if is_bounded else 5.5 * (t - 0.5) + 0.01 for t in shares]
    far = [side * u for u in (2.2, 3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 7.0, 7.3, 7.6) for side in (1, -1)]
    unit = 4 if axis.is_integer else 1
    steps = [] if is_bounded else [math.asinh(float(arb((n + 0.5) / unit).log())) for n in range(1, 33)]
    ends = [u for side, u in enumerate((-REACH, REACH)) if not is_open(axis, side)]
    found = [*ends, *spread[:7], *far[:6], *steps[:8], *spread[7:], *steps[8:], *far[6:], -REACH, REACH]
    return list(dict.fromkeys(found))


def spread(axes: Sequence[Domain]) -> Iterator[Sequence[float]]:
    lines = [stations(axis) for axis in axes]
    if len(axes) < 2:
        yield from zip(*lines, strict=True) if axes else [()]
        return
    random = Random(0)
    for count in range(120 * min(len(axes), 8)):
        yield [random.choice(line[: 12 + count // 2]) for line in lines]
