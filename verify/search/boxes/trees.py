"""Finds a tree for a tape on a box, in the arithmetic that suits it."""

from __future__ import annotations

from math import isfinite
from typing import NamedTuple

from flint import ctx

from ...budget import Budget
from ...kernel.boxes.engines import ARB_COST, DOUBLE, MAX_TREE, MAX_WORK, Balls, work
from ...kernel.boxes.evaluation import FALSE, closes
from ...kernel.boxes.tape import CLAIM, Tape
from ...kernel.boxes.workspace import Box, workspace
from .growers import ARB_PRECISION, Grower, Limits, Progress, Waiting, suits_doubles
from .growth import FINISHED, PAUSED, REFUTED, STUCK
from .spreading import grow_tree

PROBE_PRECISIONS = (ARB_PRECISION, 96, 128, 192, 320)
SPARE_BITS = 24
EXACT_NODES = 48  # for a margin that touches zero, which only exact arithmetic at an end can close


class Effort(NamedTuple):
    in_doubles: Limits
    in_arb: Limits


def find_tree(tape: Tape, box: Box, budget: Budget, effort: Effort) -> tuple[Progress, int]:
    """The tree, or how far it got, and its precision."""
    with ctx.workprec(ARB_PRECISION):
        if closes(workspace(tape, box, 0, Balls()), 0):
            return Progress(FINISHED, "0"), ARB_PRECISION
    if suits_doubles(tape):
        grower, precision = Grower(tape, [Waiting(box)], in_doubles=True), DOUBLE
        progress = grow_tree(grower, budget, _within(effort.in_doubles, work(tape, grower.order)))
    else:
        progress, precision = _grow_in_arb(tape, box, budget, effort.in_arb, ARB_PRECISION), ARB_PRECISION
    if progress.status != STUCK:
        return progress, precision
    # Either the claim is tight at that point, or the precision was too low.
    for bits in PROBE_PRECISIONS if tape.is_elementary else PROBE_PRECISIONS[:3]:
        with ctx.workprec(bits):
            w = workspace(tape, [end for x in progress.point for end in (x, x)], 0, Balls())
            is_closed = closes(w, 0)
        if w.truth[-1] == FALSE or budget.left <= 0:
            return progress._replace(status=REFUTED if w.truth[-1] == FALSE else PAUSED), precision
        if is_closed and not any(w.range[node.args[0]].lo.is_zero() for node in tape.nodes if node.op == CLAIM):
            return _grow_in_arb(tape, box, budget, effort.in_arb, bits + SPARE_BITS), bits + SPARE_BITS
        if is_closed and precision == DOUBLE:
            limits = Limits(min(effort.in_arb.nodes, EXACT_NODES))
            exactly = _grow_in_arb(tape, box, budget, limits, bits, has_series=False)
            return (progress, precision) if exactly.status == PAUSED else (exactly, bits)
    return progress, precision


def _within(limits: Limits, work_of_a_node: int) -> Limits:
    """No larger than a replay accepts."""
    return limits._replace(nodes=min(limits.nodes, MAX_TREE, MAX_WORK // work_of_a_node))


def _grow_in_arb(tape: Tape, box: Box, budget: Budget, limits: Limits, bits: int, has_series: bool = True) -> Progress:
    with ctx.workprec(bits):
        grower = Grower(tape, [Waiting(box)], in_doubles=False)
        limits = _within(limits, ARB_COST * (work(tape, grower.order) + work(tape, 0) * bits))
        return grower.finish(budget, limits, by_series=has_series and len(box) == 2 and all(map(isfinite, box)))
