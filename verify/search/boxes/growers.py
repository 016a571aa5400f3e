"""Drives `growth.grow`, in doubles or in Arb."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from math import comb
from typing import NamedTuple

from flint import fmpq

from ...budget import Budget
from ...kernel.boxes.engines import Balls, has_doubles, work
from ...kernel.boxes.native import Doubles, compiled
from ...kernel.boxes.series import closes_by_series
from ...kernel.boxes.tape import Tape
from ...kernel.boxes.trees import SERIES_LEAF, cut
from ...kernel.boxes.workspace import Box, Memory, workspace
from .cuts import symbol_for
from .growth import FINISHED, PAUSED, grow, new_growth

ARB_PRECISION = 64
DOUBLES_PER_ARB = 50  # leaves in doubles that cost as much as one in Arb
_SERIES_ALONE = 4  # down to this depth, a box that a series leaves open is cut with no other test
_MAX_STEPS = 2048  # between two looks at the clock


class Waiting(NamedTuple):
    box: Box
    depth: int = 0


class Limits(NamedTuple):
    """A node is deep if its box is very small. Many of those are the mark of a claim that is tight, or nearly so."""

    nodes: int
    deep_nodes: int = sys.maxsize

    def allow(self, nodes: int, deep_nodes: int) -> bool:
        return nodes < self.nodes and deep_nodes < self.deep_nodes


class Progress(NamedTuple):
    status: int
    tree: str = ""
    point: tuple[float, ...] = ()  # the last that was tried
    deep_nodes: int = 0


def order_for(dimension: int) -> int:
    """Of the Taylor models in doubles. A higher order saves boxes, until its terms cost more than that."""
    return (1, 6, 5, 4, 3, 3, 3)[dimension] if dimension <= 6 else 2 if comb(dimension + 2, 2) <= 200 else 1


def suits_doubles(tape: Tape) -> bool:
    return bool(tape.variables) and tape.is_elementary and has_doubles()


class Grower:
    """The trees of some boxes, one after another. In Arb, it is made and used at one working precision."""

    def __init__(self, tape: Tape, boxes: Sequence[Waiting], in_doubles: bool, skip_depth: int = 0) -> None:
        dimension = len(tape.variables)
        self.order = order_for(dimension) if in_doubles else 2 if dimension <= 3 else 1
        self._steps = max(1, min(_MAX_STEPS, 10**8 // work(tape, self.order))) if in_doubles else 4
        self._memory: Memory = Doubles() if in_doubles else Balls()
        self._grow = compiled(grow) if in_doubles else grow
        self.w = workspace(tape, [end for box, _ in reversed(boxes) for end in box], self.order, self._memory)
        self.w.top = len(boxes) - 1
        self._growth = new_growth(self.w, self.order, self._memory, self._steps, skip_depth)
        for place, (_, depth) in enumerate(reversed(boxes)):
            self._growth.depth[place] = depth
        self._tree, self._deep_nodes = bytearray(), 0

    @property
    def task_size(self) -> int:
        """The nodes that take about a tenth of a second."""
        return 3 * self._steps

    @property
    def point(self) -> tuple[float, ...]:
        return tuple(self._growth.point)

    def waiting(self) -> list[Waiting]:
        size, places = 2 * self.w.dimension, reversed(range(self.w.top + 1))
        return [Waiting(list(self.w.boxes[size * k : size * (k + 1)]), self._growth.depth[k]) for k in places]

    def set_constant(self, node: int, value: fmpq) -> None:
        cells = self._memory.enclosures([value])
        self.w.value[node * len(cells) : (node + 1) * len(cells)] = cells

    def advance(self, steps: int = _MAX_STEPS) -> int:
        status = self._grow(self._growth, min(steps, self._steps))
        self._tree.extend(iter(self._growth.symbols[: self._growth.length]))
        if status == PAUSED and self._growth.depth[self.w.top] > 10 + 6 * self.w.dimension:
            self._deep_nodes += self._growth.length
        return status

    def _advance_by_series(self) -> int:
        w, depth = self.w, self._growth.depth[self.w.top]
        if closes_by_series(w):
            self._tree.append(SERIES_LEAF)
            w.top -= 1
        elif depth < _SERIES_ALONE and cut(w, symbol := symbol_for(w, 0)):
            self._tree.append(symbol)
            self._growth.depth[w.top - 1] = self._growth.depth[w.top] = depth + 1
        else:
            return self.advance(1)
        return FINISHED if w.top < 0 else PAUSED

    def finish(self, budget: Budget, limits: Limits, by_series: bool = False) -> Progress:
        status = PAUSED
        while status == PAUSED and limits.allow(len(self._tree), self._deep_nodes) and budget.left > 0:
            status = self._advance_by_series() if by_series else self.advance(limits.nodes - len(self._tree))
        return Progress(status, self._tree.decode(), self.point, self._deep_nodes)
