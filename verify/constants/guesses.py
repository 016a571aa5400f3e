"""Values for hidden constants and thresholds at which an asymptotic claim seems to hold."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..kernel.asymptotics import Asymptotic, Values
from ..kernel.errors import Rejected
from ..kernel.statements import Statement
from ..kernel.terms import NEG_OO, ONE, OO, Term, defined, is_infinite, num
from .decimals import UP, rounded
from .demands import Demand, general_shapes, particular_shapes
from .frontier import fails, failures
from .landscape import Landscape, Spot, quicker
from .optima import ends_at
from .recognition import simplified
from .sequences import far_axes

LADDER = (2, 3, 16, 100, 10**4, 10**8, 10**20, 10**100)
MAX_SHAPE_LENGTH = 40  # a longer one is tried after the plain shapes
MODERATE = 10**9  # a larger constant is a last resort: the ratio may be unbounded


def thresholds_for(claim: Asymptotic) -> Iterator[Values]:
    """None at all; then ever larger numbers; then ever larger functions of the parameters."""
    yield {}
    sizes = [num(n) for n in LADDER] if claim.limits else []
    if sizes and all(map(is_infinite, claim.limits.values())):
        sizes += [size for shape in general_shapes(claim)[1:] for size in (shape, 4 * shape, 100 * shape)]
    for size in sizes:
        yield {x: size if end is OO else -size if end is NEG_OO else 1 / size for x, end in claim.limits.items()}


def _explicit(claim: Asymptotic, values: Values, thresholds: Values) -> Statement:
    """With the parameters first, so that a threshold in them narrows the other variables."""
    statement = claim.explicit(values, thresholds)
    domains = sorted(statement.domains, key=lambda d: d.variable not in claim.parameters or bool(d.lo.free | d.hi.free))
    return statement._replace(domains=tuple(domains))


def seems_true(claim: Asymptotic, values: Values, thresholds: Values, budget: Budget) -> bool:
    budget.check()
    try:
        landscape = failures(_explicit(claim, values, thresholds), budget.share(0.2))
    except Rejected:
        return False
    with suppress(OutOfTime):
        spots = landscape.scan()
        return not (spots and (fails(spots[0]) or fails(landscape.climb(spots[0], tolerance=1e-3))))
    return True


class RatioGuesses:
    """For a claim in which each constant must only exceed a ratio."""

    def __init__(self, claim: Asymptotic, demands: list[Demand], budget: Budget) -> None:
        self.claim, self.demands, self.budget = claim, demands, budget
        self.spots: list[Spot] = []  # where a ratio was largest

    def __iter__(self) -> Iterator[tuple[Values, Values]]:
        for is_moderate in (True, False):
            for thresholds in islice(thresholds_for(self.claim), None if is_moderate else 4):
                options = [self._values(demand, thresholds, is_moderate) for demand in self.demands]
                for values in islice(zip(*options, strict=False), 5):
                    yield (
                        {demand.constant: value for demand, value in zip(self.demands, values, strict=True)},
                        thresholds,
                    )

    def _values(self, demand: Demand, thresholds: Values, is_moderate: bool) -> Iterator[Term]:
        """A number times a shape in the parameters: as small as seems right, and then with room to spare."""
        c = demand.constant
        alone = self.claim._replace(statement=self.claim.statement._replace(claim=demand.claim), constants=(c,))
        region, general = _explicit(alone, {c: ONE}, thresholds), general_shapes(alone)
        particular = particular_shapes(demand.ratio, alone, thresholds)
        short = [shape for shape in particular if len(str(shape)) <= MAX_SHAPE_LENGTH]
        for shape in dict.fromkeys([ONE, *short, *general[:-2], *particular, *general]):
            top = self._largest(demand.ratio if shape is ONE else demand.ratio / shape, region)
            if top is None or (is_moderate and top >= MODERATE):
                continue
            factors = dict.fromkeys([rounded(top * (1 - fmpq(1, 10**9)), 2, UP), rounded(2 * top, 1, UP)])
            values = [simplified(demand.value(factor, shape)) for factor in factors]
            if seems_true(alone, {c: values[-1]}, thresholds, self.budget):
                yield from values

    def _largest(self, ratio: Term, region: Statement) -> fmpq | None:
        """None if the ratio seems unbounded."""
        self.budget.check()
        quick = quicker(ratio, region)
        landscape = Landscape(
            region._replace(claim=defined(quick)), lambda read: read(quick), self.budget.share(0.2), 36
        )
        spot = landscape.summit(starts=2)
        if spot is None or not spot.height > 1e-300:
            return fmpq(1)
        self.spots.append(spot)
        is_running_away = spot.height > 100 and far_axes(landscape.axes, spot, 7.9)
        return None if is_running_away else ends_at(spot)[1]
