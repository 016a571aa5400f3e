"""Grows a tree of boxes depth first. This runs as it stands in Arb and as machine code in doubles."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf

from ...kernel.boxes.balls import rough
from ...kernel.boxes.evaluation import FALSE, UNDECIDED, closes
from ...kernel.boxes.tape import CLAIM
from ...kernel.boxes.trees import LEAF, RESCALE, cut, scale_point
from ...kernel.boxes.workspace import MAX_PENDING, Memory, Workspace
from .cuts import Blame, choose_cut, new_blame

FINISHED, PAUSED, STUCK, REFUTED = range(4)
SKIPPED = ord("-")
MAX_DEPTH = MAX_PENDING - 2


@dataclass(slots=True)
class Growth:
    w: Workspace
    blame: Blame
    order: int
    skip_depth: int  # if positive, only a false point is sought, and boxes this deep are skipped
    depth: list[int]  # of each box that waits
    point: list[float]  # the last that was tried
    symbols: list[int]
    length: int = 0


def new_growth(w: Workspace, order: int, memory: Memory, steps: int, skip_depth: int) -> Growth:
    depth, symbols = memory.integers([0] * (MAX_PENDING + 1)), memory.integers([0] * steps)
    return Growth(w, new_blame(w, order, memory), order, skip_depth, depth, memory.floats(w.dimension), symbols)


def choose_point(g: Growth, at_corner: bool) -> None:
    """The centre of the box in hand, or the corner towards which an undecided margin falls."""
    w, margin = g.w, -1
    for node in range(w.size):
        if at_corner and w.op[node] == CLAIM and w.truth[node] == UNDECIDED and w.degree[w.args[w.first[node]]] > 0:
            margin = w.args[w.first[node]]
    for v in range(w.dimension):
        lo, hi = w.boxes[2 * (w.top * w.dimension + v)], w.boxes[2 * (w.top * w.dimension + v) + 1]
        if hi - lo == inf:
            g.point[v] = lo if at_corner and lo > -inf else scale_point(lo, hi)
        elif margin >= 0:
            g.point[v] = lo if rough(w.coefficients[margin][1 + v]) >= 0.0 else hi
        else:
            g.point[v] = lo if at_corner or w.is_integer[v] == 1 else 0.5 * lo + 0.5 * hi


def closes_at_point(g: Growth) -> bool:
    """If the point does not close, no box around it will."""
    w = g.w
    w.top += 1
    for v in range(w.dimension):
        w.boxes[2 * (w.top * w.dimension + v)] = g.point[v]
        w.boxes[2 * (w.top * w.dimension + v) + 1] = g.point[v]
    is_closed = closes(w, 0)
    w.top -= 1
    return is_closed


def branch(g: Growth) -> int:
    """Cuts the box in hand and returns the symbol, or returns STUCK or REFUTED."""
    w, depth = g.w, g.depth[g.w.top]
    symbol = choose_cut(w, g.blame, depth)
    is_last = symbol < 0 or depth >= (g.skip_depth if g.skip_depth > 0 else MAX_DEPTH)
    if depth % 3 == 0 or is_last or w.truth[w.size - 1] == FALSE:
        choose_point(g, depth & 1 == 0 and not is_last)
        if not closes_at_point(g):
            if w.truth[w.size - 1] == FALSE:
                return REFUTED
            is_last = is_last or g.skip_depth == 0
        if is_last:
            return STUCK
    if not cut(w, symbol):
        choose_point(g, False)
        return STUCK
    g.depth[w.top - 1], g.depth[w.top] = depth + 1, depth + 1
    return symbol


def grow(g: Growth, steps: int) -> int:
    """Takes up to `steps` boxes, and writes a symbol for each."""
    w = g.w
    g.length = 0
    while w.top >= 0 and g.length < steps:
        symbol = LEAF if closes(w, 0) else LEAF + g.order if closes(w, g.order) else branch(g)
        if symbol == STUCK and g.skip_depth > 0:
            symbol = SKIPPED
        if symbol in (STUCK, REFUTED):
            return symbol
        if symbol < RESCALE:
            w.top -= 1
        g.symbols[g.length] = symbol
        g.length += 1
    return FINISHED if w.top < 0 else PAUSED
