"""Trees of boxes, written in preorder with one character to a node.

    a b c ...   halve the first, second, third ... variable; the lower part comes first
    A B C ...   cut that variable on a logarithmic scale
    0           a leaf that ranges close
    1 ... 9     a leaf that Taylor models of that order close
    ~           a leaf in one variable that a Taylor series of high order closes

The ends of a box are doubles, or infinite, in every arithmetic. Whatever the point of a cut, the parts cover the box.
"""

from __future__ import annotations

from math import inf, sqrt

from .evaluation import closes
from .workspace import MAX_PENDING, Workspace

HALVE, RESCALE, LEAF, SERIES_LEAF = map(ord, "aA0~")
MAX_VARIABLES = 26
_LARGEST = 1e308
_LARGEST_INTEGER = 2.0**52


def scale_point(lo: float, hi: float) -> float:
    if lo < 0.0:
        return 0.0 if hi > 0.0 else -scale_point(-hi, -lo)
    if hi == inf:
        return min(max(1.0, max(2.0 * lo, lo * lo)), _LARGEST)
    return min(1.0, min(0.5 * hi, hi * hi)) if lo == 0.0 else sqrt(lo) * sqrt(hi)


def cut(w: Workspace, symbol: int) -> bool:
    """Replaces the box in hand by its two parts, unless one would be the whole or too many boxes would wait."""
    variable, size = symbol - (HALVE if symbol >= HALVE else RESCALE), 2 * w.dimension
    upper, lower = w.top * size, (w.top + 1) * size
    lo, hi = w.boxes[upper + 2 * variable], w.boxes[upper + 2 * variable + 1]
    end = 0.5 * lo + 0.5 * hi if symbol >= HALVE else scale_point(lo, hi)
    start = end
    if w.is_integer[variable] == 1 and abs(end) < _LARGEST_INTEGER:
        end = float(int(end))
        end = end - 1.0 if end > start else end
        start = end + 1.0
    if not (lo <= end < hi and lo < start <= hi and w.top < MAX_PENDING):
        return False
    for k in range(size):
        w.boxes[lower + k] = w.boxes[upper + k]
    w.boxes[lower + 2 * variable + 1] = end
    w.boxes[upper + 2 * variable] = start
    w.top += 1
    return True


def walk(w: Workspace, tree: list[int], start: int, end: int, share: int, shares: int) -> int:
    """Checks the nodes from `start` on. Returns `end`, or the position of the first that fails, whose box is in hand.

    It tests only the leaves whose position is `share` modulo `shares`. A tree holds once every share has been walked.
    """
    for position in range(start, end):
        symbol = tree[position]
        if w.top < 0 or symbol == SERIES_LEAF:
            return position
        if symbol >= RESCALE:
            if not cut(w, symbol):
                return position
        elif position % shares != share or closes(w, symbol - LEAF):
            w.top -= 1
        else:
            return position
    return end
