"""Drives `growth.grow`, in doubles or in Arb."""

from __future__ import annotations

from math import comb

from flint import fmpq

from ...budget import Budget
from ...kernel.boxes.engines import Balls, has_doubles, work
from ...kernel.boxes.native import Doubles, compiled
from ...kernel.boxes.tape import Tape
from ...kernel.boxes.workspace import Box, Memory, workspace
from .growth import PAUSED, SKIPPED, grow, new_growth

ARB_PRECISION = 64
DOUBLES_PER_ARB = 50  # leaves in doubles that cost as much as one in Arb
_MAX_STEPS = 4096  # between two looks at the clock


def order_for(dimension: int) -> int:
    """Of the Taylor models in doubles. A higher order saves boxes, until its terms cost more than that."""
    return (1, 6, 5, 4, 3, 3, 3)[dimension] if dimension <= 6 else 2 if comb(dimension + 2, 2) <= 200 else 1


def suits_doubles(tape: Tape) -> bool:
    return bool(tape.variables) and tape.is_elementary and has_doubles()


class Grower:
    """A tree under construction. In Arb, it is made and used at one working precision."""

    def __init__(self, tape: Tape, box: Box, in_doubles: bool, depth: int = 0, skip_depth: int = 0) -> None:
        dimension = len(tape.variables)
        self.order = order_for(dimension) if in_doubles else 2 if dimension <= 3 else 1
        self.cost = 1 if in_doubles else DOUBLES_PER_ARB
        self.tree = bytearray()
        self._memory: Memory = Doubles() if in_doubles else Balls()
        self._grow = compiled(grow) if in_doubles else grow
        self._steps = max(1, min(_MAX_STEPS, 10**8 // work(tape, self.order))) if in_doubles else 4
        self.w = workspace(tape, box, self.order, self._memory)
        self._growth = new_growth(self.w, self.order, self._memory, self._steps, skip_depth)
        self._growth.depth[0] = depth

    @classmethod
    def suited_to(cls, tape: Tape, box: Box, skip_depth: int = 0) -> Grower:
        return cls(tape, box, suits_doubles(tape), skip_depth=skip_depth)

    @property
    def point(self) -> tuple[float, ...]:
        return tuple(self._growth.point)

    @property
    def has_skipped(self) -> bool:
        return SKIPPED in self.tree

    def waiting(self) -> list[tuple[Box, int]]:
        """The boxes that are left, with their depths, in the order in which their subtrees follow `tree`."""
        size = 2 * self.w.dimension
        places = reversed(range(self.w.top + 1))
        return [(list(self.w.boxes[size * k : size * (k + 1)]), self._growth.depth[k]) for k in places]

    def set_constant(self, node: int, value: fmpq) -> None:
        cells = self._memory.enclosures([value])
        self.w.value[node * len(cells) : (node + 1) * len(cells)] = cells

    def advance(self, steps: int = _MAX_STEPS) -> int:
        status = self._grow(self._growth, min(steps, self._steps))
        self.tree.extend(iter(self._growth.symbols[: self._growth.length]))
        return status

    def finish(self, budget: Budget, max_nodes: int) -> int:
        status = PAUSED
        while status == PAUSED and len(self.tree) < max_nodes and budget.left > 0:
            status = self.advance(max_nodes - len(self.tree))
        return status
