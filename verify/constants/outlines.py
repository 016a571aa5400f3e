"""Outlines of a proof that f <= U, which use the place of the maximum. The search fills in their parts."""

from __future__ import annotations

from itertools import pairwise

from flint import fmpq

from ..kernel.calculus import derivative
from ..kernel.errors import Rejected, require
from ..kernel.terms import OO, Term, lift, num, relation, substitute
from ..search.holes import Hole
from ..search.shapes import simple_between
from .charts import Chart
from .decimals import UP, bits_for, ends_of, last_place, rounded
from .landscape import Spot


def has_long_tail(chart: Chart, spot: Spot) -> bool:
    """Whether the one variable is an unbounded integer, with the maximum near its start."""
    axes = chart.axes
    return (
        len(axes) == 1
        and axes[0].is_integer
        and axes[0].hi is OO
        and abs(lift(spot.point[axes[0].variable]).value) < 500
    )


def head_and_tail(chart: Chart, spot: Spot, root: Hole) -> None:
    """The head can be enumerated, and the tail has room to spare."""
    x = chart.axes[0].variable
    _opened(root).split(relation(x, "<=", 4 * abs(lift(spot.point[x]).value) + 16))


def _opened(hole: Hole) -> Hole:
    while hole.goal.claim.op in ("holds", "forall", "implies"):
        hole = hole.apply("intro")[-1]
    return hole


def at_peak(chart: Chart, spot: Spot, digits: int, root: Hole) -> None:
    """For a U that exceeds a smooth maximum by less than bisection can resolve. The spot has more than those digits.

    Near the maximum f is concave, so it stays below any line that starts above it and is steeper. Two such lines
    leave the spot, one to each side. They are nearly level, since the slope of f is nearly 0 there.
    """
    hole, x = _opened(root), chart.axes[0].variable
    small, large = hole.goal.claim.args[:: 1 if hole.goal.claim.op == "<=" else -1]
    excess, peak = small - large, lift(spot.point[x])
    left, right = _concave_window(excess, chart, spot)
    room = -_upper_end(substitute(excess, {x: peak}), digits)
    require(room > 0, "the bound is below the maximum")
    slope = last_place(room / (right - left) / 4, 1)
    after, hole = hole.split(relation(x, "<", left))[1].split(relation(x, ">", right))
    if chart.axes[0].hi is OO:
        after.split(relation(x, ">", int((right + 4 * abs(right)).ceil()) + 4))
    precision = bits_for(digits) + 100
    for is_right, side in zip((True, False), hole.split(relation(x, ">=", peak)), strict=True):
        line = num(slope if is_right else -slope) * (x - peak) - rounded(room / 2, 2, UP)
        below_line, rest = side.have(relation(excess, "<=", line))
        rest.combine([relation(excess, "<=", line)], [relation(line, "<=")])
        ends = {"lo": peak, "hi": num(right)} if is_right else {"lo": num(left), "hi": peak}
        claim = below_line.stated()
        for brackets in ("[]", "()"):
            _, _, claim, at_peak, _ = claim.apply("monotone", variable=x, **ends, brackets=brackets, rising=is_right)
            at_peak.stated().apply("enclose", variables=[], box=[], tree="0", precision=precision)


def _upper_end(term: Term, digits: int) -> fmpq:
    if (ends := ends_of(term, digits + 20)) is None:
        raise Rejected(f"{term} has no value")
    return ends[1]


def _concave_window(f: Term, chart: Chart, spot: Spot) -> tuple[fmpq, fmpq]:
    x, (u,) = chart.axes[0].variable, spot.coordinates
    bend = derivative(derivative(f, x), x)
    for width in (0.02, 0.002, 1e-4, 1e-6):
        places = [chart.value((u,), 0, u + j * width) or fmpq(0) for j in range(-3, 4)]
        if all(a < b for a, b in pairwise(places)) and all(
            _upper_end(substitute(bend, {x: num(p)}), 0) < 0 for p in places
        ):
            return simple_between(places[1], places[2]), simple_between(places[-3], places[-2])
    raise Rejected("the function is not concave at its maximum")
