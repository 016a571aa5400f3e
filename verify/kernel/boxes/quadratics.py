"""Lower bounds for Taylor models that are nearly exact in the terms up to degree 2.

The variables t of the quadratic part go one at a time. With the others fixed it is a*t^2 + L*t + rest, where L is
affine. The least of a*t^2 + L*t over [-1, 1] is a concave function of L. So it lies above its chord, which is exact
where the model is monotone in t. If a > 0 it also lies above -L^2/(4a), which is exact along a valley.
Plain floats choose between sound steps, and decide nothing else.
"""

from __future__ import annotations

from ..intervals import Interval
from .balls import UNIT, WHOLE, ZERO, ZERO_ONLY, around, exact, rough
from .models import add_multiple, copy, terms_from, whole_number
from .workspace import Workspace


def least(a: Interval, slope: Interval) -> Interval:
    """Its lower end is at most a*t^2 + slope*t, for t in [-1, 1]."""
    if a.lo > ZERO and abs(slope).lo < (a + a).hi:
        return -slope.power(2) / (whole_number(4) * a)
    return a - abs(slope)


def rough_least(a: float, slope: float) -> float:
    return -slope * slope / (4.0 * a) if abs(slope) < 2.0 * a else a - abs(slope)


def chord_loss(a: float, lo: float, hi: float) -> float:
    if lo >= max(2.0 * a, 0.0) or hi <= min(-2.0 * a, 0.0):
        return 0.0
    return rough_least(a, 0.5 * (lo + hi)) - 0.5 * (rough_least(a, lo) + rough_least(a, hi))


def parabola_loss(a: float, lo: float, hi: float) -> float:
    excess = max(max(-lo, hi) - 2.0 * a, 0.0)
    return excess * excess / (4.0 * a) if a > 0.0 else 1e300


def eliminate(w: Workspace, i: int, by_parabola: bool) -> None:
    """Variable 0 stands for the constant 1. The coefficient of t_j*t_k is kept at both (j, k) and (k, j)."""
    q, n = w.quadratic, w.dimension + 1
    w.remaining[i] = 0
    a = around(q[i * n + i].lo)
    if by_parabola and a.lo > ZERO:
        for j in range(n):
            if w.remaining[j] == 1:
                factor = q[i * n + j] / (a + a)
                q[j * n + j] -= q[i * n + j].power(2) / (whole_number(4) * a)
                for k in range(j):
                    if w.remaining[k] == 1:
                        q[j * n + k] -= factor * q[i * n + k]
                        q[k * n + j] = q[j * n + k]
        return
    slopes = q[i * n]
    for j in range(1, n):
        if w.remaining[j] == 1:
            slopes += UNIT * q[i * n + j]
    lo, hi = around(slopes.lo), around(slopes.hi)
    at_lo, at_hi = least(a, lo), least(a, hi)
    tilt = (rough(at_hi.lo) - rough(at_lo.lo)) / (rough(slopes.hi) - rough(slopes.lo) + 1e-300)
    s = around(exact(min(max(tilt, -1.0), 1.0)))
    q[0] += (at_lo - s * lo).hull(at_hi - s * hi) + s * q[i * n]
    for j in range(1, n):
        if w.remaining[j] == 1:
            q[j] += s * q[i * n + j]
            q[j * n] = q[j]


def eliminate_best(w: Workspace) -> None:
    q, n = w.quadratic, w.dimension + 1
    best, best_loss, by_parabola = 0, 0.0, False
    for i in range(1, n):
        if w.remaining[i] == 1 and (best == 0 or best_loss > 0.0):
            a, slope, spread = rough(q[i * n + i].lo), rough(q[i * n].lo), 0.0
            for j in range(1, n):
                if w.remaining[j] == 1 and j != i:
                    spread += abs(rough(q[i * n + j].lo))
            chord = chord_loss(a, slope - spread, slope + spread)
            parabola = parabola_loss(a, slope - spread, slope + spread)
            if best == 0 or min(chord, parabola) < best_loss:
                best, best_loss, by_parabola = i, min(chord, parabola), parabola < chord
    eliminate(w, best, by_parabola)


def lower_bound(w: Workspace, a: int) -> Interval:
    """Its lower end is at most the value of the model's node."""
    q, n, x = w.quadratic, w.dimension + 1, w.coefficients[a]
    if w.degree[a] == 0:
        return WHOLE
    for i in range(n):
        w.remaining[i] = 1
        for j in range(n):
            is_present = i == 0 or j == 0 or w.degree[a] > 1
            q[i * n + j] = around(x[w.product[w.row[i] + j]]) if is_present else ZERO_ONLY
    for _ in range(w.dimension):
        eliminate_best(w)
    return q[0] + terms_from(w, a, w.count[min(w.degree[a], 2)])


def choose_multipliers(w: Workspace, start: int, end: int) -> bool:
    """Fits the slope of the margin args[start] by nonnegative multiples of those of the nodes after it."""
    residual, is_any = w.first[w.size], False
    for v in range(w.dimension):
        w.multipliers[residual + v] = rough(w.coefficients[w.args[start]][1 + v])
    for sweep in range(1 if end - start == 2 else 8):
        for k in range(start + 1, end):
            g, old = w.args[k], w.multipliers[k] if sweep > 0 else 0.0
            w.multipliers[k] = old
            if w.degree[g] > 0 and w.range[g].lo <= ZERO:
                inner, square = 0.0, 1e-300
                for v in range(w.dimension):
                    inner += rough(w.coefficients[g][1 + v]) * w.multipliers[residual + v]
                    square += rough(w.coefficients[g][1 + v]) * rough(w.coefficients[g][1 + v])
                w.multipliers[k] = max(old + inner / square, 0.0)
                for v in range(w.dimension):
                    w.multipliers[residual + v] -= (w.multipliers[k] - old) * rough(w.coefficients[g][1 + v])
                is_any = is_any or w.multipliers[k] > 0.0
    return is_any


def constrained_bound(w: Workspace, start: int, end: int) -> Interval:
    """Where the nodes g are nonnegative, the margin is at least itself less any nonnegative multiples of them."""
    if w.degree[w.args[start]] == 0 or not choose_multipliers(w, start, end):
        return WHOLE
    copy(w, w.size, w.args[start])
    for k in range(start + 1, end):
        if w.multipliers[k] > 0.0:
            add_multiple(w, w.size, around(exact(-w.multipliers[k])), w.args[k])
    return lower_bound(w, w.size)
