"""Taylor models.

Write the points of the box as centre + half-width * t, with t in [-1, 1]^n. The model of a node is a polynomial in t
that differs from the node by at most `radius`. No monomial exceeds 1, so the polynomial is bounded by its `norm`, the
sum of the sizes of its coefficients. A model asks for no smoothness: a constant with a large radius is one.
"""

from __future__ import annotations

from flint import arb

from ..intervals import Interval
from .balls import INF, ONE_ONLY, ZERO, around, centre, exact, is_zero, padded, rough, rounding
from .workspace import Workspace


def middle(x: Interval) -> arb:
    """Some exact number, near the middle of a bounded interval."""
    return centre(x.lo * 0.5 + x.hi * 0.5)


def distance(x: Interval, point: arb) -> arb:
    return abs(x - around(point)).hi


def whole_number(n: int) -> Interval:
    return around(exact(float(n)))


def set_constant(w: Workspace, out: int, value: Interval) -> None:
    point = middle(value) if value.is_bounded() else ZERO
    w.coefficients[out][0] = point
    w.degree[out] = 0
    w.radius[out] = distance(value, point)
    w.norm[out] = abs(point)
    w.norms[out][0] = abs(point)


def raise_degree(w: Workspace, out: int, degree: int) -> None:
    if degree > w.degree[out]:
        z = w.coefficients[out]
        for i in range(w.count[w.degree[out]], w.count[degree]):
            z[i] = ZERO
        w.degree[out] = degree


def measure(w: Workspace, out: int) -> None:
    """Finds the norm of a finished model, in all and for each degree."""
    z, total, start = w.coefficients[out], ZERO, 0
    for degree in range(w.degree[out] + 1):
        part = ZERO
        for i in range(start, w.count[degree]):
            part += abs(z[i])
        w.norms[out][degree] = padded(part)
        total += part
        start = w.count[degree]
    w.norm[out] = padded(total)


def set_variable(w: Workspace, out: int, position: int, span: Interval) -> None:
    set_constant(w, out, span)
    if w.radius[out] < INF:
        raise_degree(w, out, 1)
        w.coefficients[out][1 + position] = w.radius[out]
        w.radius[out] = ZERO


def add_multiple(w: Workspace, out: int, weight: Interval, a: int) -> None:
    """Adds weight * a to a model under construction, whose `norm` is meanwhile only an upper bound."""
    factor = middle(weight)
    raise_degree(w, out, w.degree[a])
    x, z = w.coefficients[a], w.coefficients[out]
    for i in range(w.count[w.degree[a]]):
        z[i] += factor * x[i]
    w.norm[out] = padded(w.norm[out] + abs(factor) * w.norm[a])
    inherited = abs(factor) * w.radius[a] + distance(weight, factor) * (w.norm[a] + w.radius[a])
    w.radius[out] = padded(w.radius[out] + inherited + rounding(w.norm[out], 2))


def multiply(w: Workspace, out: int, a: int, b: int) -> None:
    """The terms of the product that pass the order go into the radius. `out` is neither a nor b."""
    x, y, z = w.coefficients[a], w.coefficients[b], w.coefficients[out]
    z[0] = ZERO
    w.degree[out] = 0
    raise_degree(w, out, min(w.degree[a] + w.degree[b], w.order))
    dropped, start = ZERO, 0
    for degree in range(w.degree[a] + 1):
        kept = min(w.degree[b], w.order - degree)
        for i in range(start, w.count[degree]):
            factor, row = x[i], w.row[i]
            if not is_zero(factor):
                for j in range(w.count[kept]):
                    z[w.product[row + j]] += factor * y[j]
        for higher in range(kept + 1, w.degree[b] + 1):
            dropped += w.norms[a][degree] * w.norms[b][higher]
        start = w.count[degree]
    inherited = w.radius[a] * (w.norm[b] + w.radius[b]) + w.norm[a] * w.radius[b]
    w.radius[out] = padded(inherited + dropped + rounding(w.norm[a] * w.norm[b], start))
    measure(w, out)


def copy(w: Workspace, out: int, a: int) -> None:
    x, z = w.coefficients[a], w.coefficients[out]
    for i in range(w.count[w.degree[a]]):
        z[i] = x[i]
    for degree in range(w.degree[a] + 1):
        w.norms[out][degree] = w.norms[a][degree]
    w.degree[out], w.radius[out], w.norm[out] = w.degree[a], w.radius[a], w.norm[a]


def set_power(w: Workspace, out: int, a: int, exponent: int) -> None:
    """Squares and multiplies, from the leading bit of a positive exponent down."""
    bit = 1
    while 2 * bit <= exponent:
        bit *= 2
    copy(w, out, a)
    while bit > 1:
        bit >>= 1
        multiply(w, w.size, out, out)
        if exponent & bit != 0:
            multiply(w, out, w.size, a)
        else:
            copy(w, out, w.size)


def set_series(w: Workspace, out: int, a: int, remainder: Interval) -> None:
    """The sum of series[k] * d^k up to the order, plus the remainder, where d is a less its `constant_term`."""
    d, power, spare = w.size, w.size, w.size + 1
    copy(w, d, a)
    w.coefficients[d][0] -= constant_term(w, a)
    measure(w, d)
    set_constant(w, out, w.series[0] + remainder)
    for k in range(1, w.order + 1):
        if k > 1:
            multiply(w, spare, power, d)
            power, spare = spare, 2 * w.size + 3 - spare
        add_multiple(w, out, w.series[k], power)


def set_maximum(w: Workspace, out: int, a: int, b: int, gap: Interval) -> None:
    """For a - b within `gap` and s in [0, 1], max(a, b) - (s*a + (1 - s)*b) is max((1 - s)*(a - b), s*(b - a))."""
    share = rough(gap.hi) / (rough(gap.hi) - rough(gap.lo) + 1e-300)
    s = around(exact(share if 0.0 < share < 1.0 else 0.5))
    set_constant(w, out, Interval(ZERO, max(((ONE_ONLY - s) * gap).hi, (-s * gap).hi)))
    add_multiple(w, out, s, a)
    add_multiple(w, out, ONE_ONLY - s, b)


def constant_term(w: Workspace, a: int) -> arb:
    return centre(w.coefficients[a][0])


def terms_from(w: Workspace, a: int, start: int) -> Interval:
    """The range of the terms from monomial number `start` on, with the radius."""
    x, falling, rising = w.coefficients[a], w.radius[a], w.radius[a]
    for i in range(start, w.count[w.degree[a]]):
        size, is_square = abs(x[i]), w.is_square[i] == 1
        falling += ZERO if is_square and x[i] >= ZERO else size
        rising += ZERO if is_square and x[i] <= ZERO else size
    return Interval(ZERO, padded(rising)) - Interval(ZERO, padded(falling))


def model_range(w: Workspace, a: int) -> Interval:
    return around(w.coefficients[a][0]) + terms_from(w, a, 1)
