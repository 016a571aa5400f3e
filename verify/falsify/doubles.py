"""A large grid goes through the kernel's interval arithmetic on doubles, and only what that leaves goes to Arb."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from flint import fmpq

from ..budget import Budget
from ..kernel.boxes.native import doubles_around
from ..kernel.boxes.points import EXCLUDED, HOLDS, PointTest
from ..kernel.errors import Rejected
from ..kernel.evaluation import Evaluator, Undefined, Unknown
from ..kernel.statements import Statement
from ..kernel.terms import INT, Term
from .axes import Axis
from .space import Exact, Point

if TYPE_CHECKING:
    from .grids import Grid

_CHUNK = 1 << 16


def sift(statement: Statement, axes: dict[Term, Axis], grid: Grid, budget: Budget) -> Iterator[Point] | None:
    """Counts the points that doubles settle, and yields the others, with the tightest one of each chunk.

    None if the statement needs Arb.
    """
    ranges = [condition for domain in statement.domains for condition in domain.conditions]
    test = PointTest.of(statement._replace(hypotheses=(*ranges, *statement.hypotheses)))
    return None if test is None else _sifted(test, axes, grid, budget)


def _sifted(test: PointTest, axes: dict[Term, Axis], grid: Grid, budget: Budget) -> Iterator[Point]:
    shape = [axis.size for axis in axes.values()]
    ends = [np.full((size, 2), np.nan) for size in shape]
    for start in range(0, grid.points, _CHUNK):
        if budget.left <= 0:
            return
        indices = np.unravel_index(np.arange(start, min(start + _CHUNK, grid.points)), shape)
        for (x, axis), known, needed in zip(axes.items(), ends, map(np.unique, indices), strict=True):
            if len(new := needed[np.isnan(known[needed, 0])]):
                known[new] = [_around(axis.value(i), x) for i in new.tolist()]
        boxes = np.hstack([known[index] for known, index in zip(ends, indices, strict=True)])
        outcomes, margins = test.run(np.where(np.isnan(boxes), 0.0, boxes))
        is_usable = ~np.isnan(boxes).any(axis=1)
        is_held, is_excluded = is_usable & (outcomes == HOLDS), is_usable & (outcomes == EXCLUDED)
        is_held[np.where(is_held, margins[:, 1], np.inf).argmin()] = False
        grid.counts.update(held=int(is_held.sum()), excluded=int(is_excluded.sum()))
        grid.in_doubles += int(is_held.sum())
        for row in np.flatnonzero(~(is_held | is_excluded)):
            yield {x: axis.value(int(index[row])) for (x, axis), index in zip(axes.items(), indices, strict=True)}


def _around(value: Exact, x: Term) -> tuple[float, float]:
    """NaN for a value that may be undefined, or not an integer where one is needed, or that uses other variables."""
    try:
        known = value if isinstance(value, fmpq) else Evaluator({}).value(value)
    except (Undefined, Unknown, Rejected):
        return np.nan, np.nan
    is_possible = x.sort != INT or (isinstance(known, fmpq) and known.q == 1)
    return doubles_around(known) if is_possible else (np.nan, np.nan)
