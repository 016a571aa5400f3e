"""The state of one search for a witness. Every point that any method reads is also tried as a witness."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random

from ..budget import Budget
from ..kernel.errors import TooLarge
from ..kernel.evaluation import MAX_WORK, Work
from ..kernel.statements import Statement
from ..kernel.witness import Witness, confirm
from .probe import BLANK, CLOSE, FAILS, HOLDS, TIE, Probe, Reading
from .space import Point, Recipe, Space, closed
from .tape import KERNEL_STEP, Meter

_CONFIRMATION = 400  # the cost of asking the kernel, apart from its counted work


class Found(Exception):
    def __init__(self, witness: Witness, point: Point) -> None:
        self.witness, self.point = witness, point


class _Spent(Exception):
    """A method has used its share of the steps."""


class Hunt:
    """`size` is the number of steps for each share of the search. A million take about half a second."""

    def __init__(self, statement: Statement, budget: Budget, size: int) -> None:
        self.statement, self.budget, self.size = statement, budget, size
        self.meter = Meter(kernel_limit=max(size // 6, 300))
        self.probe, self.space = Probe(statement, self.meter), Space(statement)
        self.random = Random(size)
        self.limit = float("inf")
        self.held = 0
        self.doubts = 0.0  # steps that may still go to points at which the probe is undecided
        self.asked: set[str] = set()
        self.unsettled: list[Point] = []  # the first special points that evaluation could not settle

    @contextmanager
    def allowance(self, shares: float) -> Iterator[None]:
        outer = self.limit
        self.limit = min(outer, self.meter.steps + shares * self.size)
        self.doubts = shares * self.size / 2
        try:
            with suppress(_Spent):
                yield
        finally:
            self.limit = outer
        self.check()

    def check(self) -> None:
        self.budget.check()
        if self.meter.steps > self.limit:
            raise _Spent

    def read(self, point: Point) -> Reading:
        self.check()
        return self.probe.read(point)

    def visit(self, recipe: Recipe, *, is_special: bool = False) -> Reading:
        """Raises `Found`. At a special point, such as a simple one or a root, a tie is worth settling exactly."""
        point = self.space.point(recipe)
        reading = self.read(point)
        outcome = reading.outcome
        self.held += outcome == HOLDS
        is_special = is_special and (outcome != TIE or self.size > 10_000)
        if outcome == FAILS or (outcome == CLOSE and reading.slack < 0):
            witness = self.confirm(point, MAX_WORK if self.size > 10_000 else 20_000)
        elif is_special and outcome in (TIE, CLOSE, BLANK) and self.doubts > 0:
            before = self.meter.steps
            witness = self.confirm(point, self.meter.kernel_limit)
            self.doubts -= (self.meter.steps - before) * (1 if outcome == CLOSE else 3)
        else:
            return reading
        if witness is not None:
            raise Found(witness, point)
        if is_special and outcome == CLOSE and len(self.unsettled) < 3 and point not in self.unsettled:
            self.unsettled.append(point)
        return reading

    def confirm(self, point: Point, limit: int) -> Witness | None:
        work = Work(limit, self.budget.check)
        self.meter.steps += _CONFIRMATION
        try:
            terms = closed(point)
        except TooLarge:
            return None
        if (key := f"{limit} {[t.key for t in terms.values()]}") in self.asked:
            return None
        witness = confirm(self.statement, terms, work=work)
        self.meter.steps += KERNEL_STEP * min(limit - work.left, limit)
        if witness is None:
            self.asked.add(key)
        return witness
