"""Finds a tree for a tape on a box, in the arithmetic that suits it."""

from __future__ import annotations

from math import isfinite
from typing import NamedTuple

from flint import ctx

from ...budget import Budget
from ...kernel.boxes.engines import ARB_COST, DOUBLE, MAX_TREE, MAX_WORK, Balls, work
from ...kernel.boxes.evaluation import FALSE, closes
from ...kernel.boxes.series import closes_by_series
from ...kernel.boxes.tape import CLAIM, Tape
from ...kernel.boxes.trees import SERIES_LEAF
from ...kernel.boxes.workspace import Box, Workspace, workspace
from .growers import ARB_PRECISION, DOUBLES_PER_ARB, Grower, suits_doubles
from .growth import FINISHED, PAUSED, REFUTED, STUCK

PROBE_PRECISION = 512
EXACT_LEAVES = 24  # for a margin that touches zero, which only exact arithmetic at an end can close


class Attempt(NamedTuple):
    status: int
    tree: str = ""
    precision: int = 0
    point: tuple[float, ...] = ()


def find_tree(tape: Tape, box: Box, budget: Budget, max_leaves: int) -> Attempt:
    """`max_leaves` counts leaves in Arb. Doubles may take more, at the same cost."""
    with ctx.workprec(ARB_PRECISION):
        if closes(workspace(tape, box, 0, Balls()), 0):
            return Attempt(FINISHED, "0", ARB_PRECISION)
    if max_leaves <= 1:
        return Attempt(PAUSED)
    if suits_doubles(tape):
        attempt = _grow_in_doubles(tape, box, budget, max_leaves * DOUBLES_PER_ARB)
    else:
        attempt = _grow_in_arb(tape, box, budget, max_leaves, ARB_PRECISION, has_series=True)
    if attempt.status != STUCK:
        return attempt
    # Either the claim is tight at that point, or the precision was too low.
    with ctx.workprec(PROBE_PRECISION):
        w = workspace(tape, [end for x in attempt.point for end in (x, x)], 0, Balls())
        if not closes(w, 0):
            return attempt._replace(status=REFUTED if w.truth[-1] == FALSE else STUCK)
        bits = _bits_lost(w)
    if bits is None and attempt.precision != DOUBLE:
        return attempt
    if bits is None:
        return _grow_in_arb(tape, box, budget, min(max_leaves, EXACT_LEAVES), ARB_PRECISION, has_series=False)
    return _grow_in_arb(tape, box, budget, max_leaves, min(max(bits + 40, 80), PROBE_PRECISION), has_series=True)


def _bits_lost(w: Workspace) -> int | None:
    """About minus the binary logarithm of the least margin at a point. None if one is exactly zero."""
    margins = [w.range[node.args[0]] for node in w.tape.nodes if node.op == CLAIM]
    if any(margin.lo.is_zero() for margin in margins):
        return None
    sizes = [margin.lo.man_exp() for margin in margins if margin.lo > 0]
    return max((-int(exponent) - mantissa.bit_length() for mantissa, exponent in sizes), default=0)


def _grow_in_doubles(tape: Tape, box: Box, budget: Budget, max_leaves: int) -> Attempt:
    grower = Grower(tape, box, in_doubles=True)
    status = grower.finish(budget, min(2 * max_leaves, MAX_TREE, MAX_WORK // work(tape, grower.order)))
    return Attempt(status, grower.tree.decode(), DOUBLE, grower.point)


def _grow_in_arb(tape: Tape, box: Box, budget: Budget, max_leaves: int, precision: int, has_series: bool) -> Attempt:
    with ctx.workprec(precision):
        grower = Grower(tape, box, in_doubles=False)
        limit = min(2 * max_leaves, MAX_WORK // (ARB_COST * (work(tape, grower.order) + work(tape, 0) * precision)))
        by_series = has_series and len(box) == 2 and all(map(isfinite, box))
        status = _finish_by_series(grower, budget, limit) if by_series else grower.finish(budget, limit)
    return Attempt(status, grower.tree.decode(), precision, grower.point)


def _finish_by_series(grower: Grower, budget: Budget, max_nodes: int) -> int:
    while grower.w.top >= 0 and len(grower.tree) < max_nodes and budget.left > 0:
        if closes_by_series(grower.w):
            grower.tree.append(SERIES_LEAF)
            grower.w.top -= 1
        elif (status := grower.advance(1)) in (STUCK, REFUTED):
            return status
    return FINISHED if grower.w.top < 0 else PAUSED
