"""Where to cut a box that did not close: across the variable that is most to blame for the error of the models.

Like the kernel's box tests, this runs as it stands in Arb and as machine code in doubles.
"""

from __future__ import annotations

from dataclasses import dataclass

from flint import arb

from ...kernel.boxes.balls import is_zero, rough
from ...kernel.boxes.evaluation import UNDECIDED, are_defined, stand_in
from ...kernel.boxes.tape import CLAIM, CONSTANT, DEFINED, IMPLIES, PRODUCT, SIGN, SUM, VARIABLE
from ...kernel.boxes.trees import HALVE, RESCALE
from ...kernel.boxes.workspace import Memory, Workspace, monomials

HUGE = 1e100
WIDE = 64.0  # a side whose ends are this far apart in size is cut on a logarithmic scale


@dataclass(slots=True)
class Blame:
    first_factor: list[int]  # of each monomial
    last_factor: list[int]
    error: list[list[float]]  # of each node, by variable; it adds up to the radius
    share: list[list[float]]  # of each node's variation, by variable; it adds up to 1
    variation: list[float]  # of a number; for a formula, 1 if the hypotheses matter to it
    undefined: list[float]  # by variable, its share in the arguments that may leave their domains
    is_lost: int = 0  # a claim's margin has no finite bound


def new_blame(w: Workspace, order: int, memory: Memory) -> Blame:
    factors = [(0,), *monomials(w.dimension, order).factors[1:]]
    first, last = (memory.integers([m[position] for m in factors]) for position in (0, -1))
    error, share = (memory.float_table(w.size, w.dimension) for _ in range(2))
    return Blame(first, last, error, share, memory.floats(w.size), memory.floats(w.dimension))


def size_of(x: arb) -> float:
    size = abs(rough(x))
    return size if size < HUGE else HUGE


def rescale(parts: list[float], count: int, wanted: float) -> float:
    """Makes the parts add up to `wanted`. Returns their former sum."""
    total = 0.0
    for v in range(count):
        total += parts[v]
    factor = wanted / total if total > 1e-200 else 0.0
    for v in range(count):
        parts[v] *= factor
    return total


def add_scaled(parts: list[float], count: int, factor: float, others: list[float]) -> None:
    for v in range(count):
        parts[v] += factor * others[v]


def add_terms(w: Workspace, b: Blame, parts: list[float], node: int, start: int, end: int, factor: float) -> None:
    x = w.coefficients[node]
    for i in range(start, min(end, w.count[w.degree[node]])):
        if not is_zero(x[i]):
            half = 0.5 * factor * size_of(x[i])
            parts[b.first_factor[i]] += half
            parts[b.last_factor[i]] += half


def gain(w: Workspace, b: Blame, node: int, k: int, variation: float) -> float:
    """About the slope of a node in its argument args[k]."""
    if w.op[node] == SUM:
        return size_of(w.weights[k].lo)
    if w.op[node] == PRODUCT:
        other = w.args[2 * w.first[node] + 1 - k]
        return size_of(w.norm[other]) + size_of(w.radius[other])
    return min(variation / (b.variation[w.args[k]] + 1e-100), HUGE)


def trace_error(w: Workspace, b: Blame, node: int) -> None:
    n, error, share, radius = w.dimension, b.error[node], b.share[node], size_of(w.radius[node])
    for v in range(n):
        error[v], share[v] = 0.0, 0.0
    add_terms(w, b, share, node, 1, w.count[w.order], 1.0)
    variation = radius
    for v in range(n):
        variation += share[v]
    same = stand_in(w, node)
    if w.op[node] == VARIABLE:
        error[node] = radius
    elif same >= 0:
        add_scaled(error, n, 1.0, b.error[same])
    elif w.op[node] != CONSTANT:
        own = radius
        for k in range(w.first[node], w.first[node + 1]):
            slope = gain(w, b, node, k, variation)
            add_scaled(error, n, slope, b.error[w.args[k]])
            own -= slope * size_of(w.radius[w.args[k]])
        if w.op[node] != SUM and own > 0.0:
            for k in range(w.first[node], w.first[node + 1]):
                add_scaled(error, n, own / float(w.first[node + 1] - w.first[node]), b.share[w.args[k]])
    rescale(error, n, radius)
    add_scaled(share, n, 1.0, error)
    b.variation[node] = rescale(share, n, 1.0)


def trace_formula(w: Workspace, b: Blame, node: int) -> None:
    """The share of a formula says which variables keep it undecided."""
    n, share = w.dimension, b.share[node]
    for v in range(n):
        b.error[node][v], share[v] = 0.0, 0.0
    b.variation[node] = 0.0
    if w.truth[node] != UNDECIDED:
        return
    start, end = w.first[node], w.first[node + 1]
    if w.op[node] == SIGN:
        add_scaled(share, n, 1.0, b.share[w.args[start]])
    elif w.op[node] == CLAIM:
        margin = w.args[start]
        add_scaled(share, n, 1.0, b.error[margin])
        add_terms(w, b, share, margin, 1, w.count[1], 0.001)
        add_terms(w, b, share, margin, w.count[1], w.count[min(2, w.order)], 0.05)
        add_terms(w, b, share, margin, w.count[min(2, w.order)], w.count[w.order], 1.0)
        rescale(share, n, 1.0)
        # If the polynomial itself goes below zero, only a hypothesis can close the box.
        is_negative = w.degree[margin] == 0 or rough(w.range[node].lo) + 2.0 * size_of(w.radius[margin]) < 0.0
        b.variation[node] = 1.0 if is_negative else 0.0
        b.is_lost = 1 if size_of(w.radius[margin]) == HUGE else b.is_lost
    elif w.op[node] == DEFINED:
        add_scaled(share, n, 1.0, b.undefined)
        rescale(share, n, 1.0)
    else:
        for k in range(start, end):
            is_minor = w.op[node] == IMPLIES and k == start and b.variation[w.args[end - 1]] == 0.0
            add_scaled(share, n, 0.1 if is_minor else 1.0, b.share[w.args[k]])
            b.variation[node] = max(b.variation[node], b.variation[w.args[k]])


def trace(w: Workspace, b: Blame) -> None:
    b.is_lost = 0
    for v in range(w.dimension):
        b.undefined[v] = 0.0
    for node in range(w.size):
        if w.op[node] >= SIGN:
            trace_formula(w, b, node)
        else:
            trace_error(w, b, node)
            if w.is_defined[node] == 0 and are_defined(w, node) == 1:
                for k in range(w.first[node], w.first[node + 1]):
                    add_scaled(b.undefined, w.dimension, 1.0, b.share[w.args[k]])


def symbol_for(w: Workspace, variable: int) -> int:
    at = 2 * (w.top * w.dimension + variable)
    lo, hi = w.boxes[at], w.boxes[at + 1]
    small, large = min(abs(lo), abs(hi)), max(abs(lo), abs(hi))
    if lo <= 0.0 <= hi:
        is_wide = large > WIDE * WIDE or (small == 0.0 and large * WIDE * WIDE < 1.0)
    else:
        is_wide = large > WIDE * small
    return variable + (RESCALE if is_wide else HALVE)


def choose_cut(w: Workspace, b: Blame, depth: int) -> int:
    """A symbol of the tree, or -1. Where blame says little, or has long led nowhere, the variables take turns."""
    trace(w, b)
    score, best = b.share[w.size - 1], -1
    is_by_turns = (b.is_lost == 1 and depth & 1 == 1) or (depth > 10 * w.dimension + 20 and depth & 3 == 3)
    for step in range(w.dimension):
        v = ((depth >> (1 if b.is_lost == 1 else 2)) + step) % w.dimension
        at = 2 * (w.top * w.dimension + v)
        if w.boxes[at] < w.boxes[at + 1] and (best < 0 or (score[v] > score[best] and not is_by_turns)):
            best = v
    return symbol_for(w, best) if best >= 0 else -1
