"""Finds a tree for a tape on a box, in the arithmetic that suits it."""

from __future__ import annotations

from collections.abc import Callable
from math import comb, isfinite
from typing import NamedTuple

from flint import ctx

from ...budget import Budget
from ...kernel.boxes.engines import ARB_COST, DOUBLE, MAX_TREE, MAX_WORK, Balls, has_doubles, work
from ...kernel.boxes.evaluation import FALSE, closes
from ...kernel.boxes.native import Doubles, compiled
from ...kernel.boxes.series import closes_by_series
from ...kernel.boxes.tape import CLAIM, Tape
from ...kernel.boxes.workspace import Box, Memory, Workspace, workspace
from .growth import CHUNK, FINISHED, PAUSED, REFUTED, STUCK, grow, new_growth

ARB_PRECISION = 64
PROBE_PRECISION = 512
DOUBLES_PER_ARB = 50  # leaves in doubles that cost as much as one in Arb
EXACT_LEAVES = 24  # for a margin that touches zero, which only exact arithmetic at an end can close
MAX_SERIES_DEPTH = 40


class Attempt(NamedTuple):
    status: int
    tree: str = ""
    precision: int = 0
    point: tuple[float, ...] = ()


def order_for(dimension: int) -> int:
    """Of the Taylor models in doubles. A higher order saves boxes, until its terms cost more than that."""
    return (1, 6, 5, 4, 3, 3, 3)[dimension] if dimension <= 6 else 2 if comb(dimension + 2, 2) <= 200 else 1


def find_tree(tape: Tape, box: Box, budget: Budget, max_leaves: int) -> Attempt:
    """`max_leaves` counts leaves in Arb. Doubles may take more, at the same cost."""
    with ctx.workprec(ARB_PRECISION):
        if closes(workspace(tape, box, 0, Balls()), 0):
            return Attempt(FINISHED, "0", ARB_PRECISION)
    if max_leaves <= 1:
        return Attempt(PAUSED)
    if tape.variables and tape.is_elementary and has_doubles():
        attempt = grow_in_doubles(tape, box, budget, max_leaves * DOUBLES_PER_ARB)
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


def grow_in_doubles(tape: Tape, box: Box, budget: Budget, max_leaves: int) -> Attempt:
    order = order_for(len(tape.variables))
    steps = max(1, min(CHUNK, 10**8 // work(tape, order)))
    limit = min(2 * max_leaves, MAX_TREE, MAX_WORK // work(tape, order))
    return _grow(compiled(grow), tape, box, order, Doubles(), budget, limit, steps)._replace(precision=DOUBLE)


def _grow_in_arb(tape: Tape, box: Box, budget: Budget, max_leaves: int, precision: int, has_series: bool) -> Attempt:
    order = 2 if len(tape.variables) <= 3 else 1
    limit = min(2 * max_leaves, MAX_WORK // (ARB_COST * max(work(tape, order), work(tape, 0) * precision)))
    with ctx.workprec(precision):
        if has_series and len(box) == 2 and all(map(isfinite, box)):
            attempt = _grow_by_series(tape, box, budget, limit)
        else:
            attempt = _grow(grow, tape, box, order, Balls(), budget, limit, 4)
    return attempt._replace(precision=precision)


def _grow(
    run: Callable[..., int], tape: Tape, box: Box, order: int, memory: Memory, budget: Budget, limit: int, steps: int
) -> Attempt:
    growth = new_growth(workspace(tape, box, order, memory), order, memory, steps)
    tree, status = bytearray(), PAUSED
    while status == PAUSED and len(tree) < limit and budget.left > 0:
        status = run(growth, min(steps, limit - len(tree)))
        tree.extend(iter(growth.symbols[: growth.length]))
    return Attempt(status, tree.decode(), point=tuple(growth.point))


def _grow_by_series(tape: Tape, box: Box, budget: Budget, limit: int) -> Attempt:
    w = workspace(tape, box, 2, Balls())
    growth, tree = new_growth(w, 2, Balls(), 1), ""
    while w.top >= 0 and len(tree) < limit and budget.left > 0:
        if closes_by_series(w):
            tree, w.top = tree + "~", w.top - 1
        elif (status := grow(growth, 1)) in (STUCK, REFUTED):
            return Attempt(status, point=tuple(growth.point))
        else:
            tree += chr(growth.symbols[0])
    return Attempt(FINISHED if w.top < 0 else PAUSED, tree, point=tuple(growth.point))
