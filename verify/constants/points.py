"""Turns a spot into a witness that is easy to read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from flint import fmpq

from ..budget import Budget
from ..falsify import is_opaque
from ..falsify.recognition import rounded_within
from ..falsify.space import REACH, Point, closed
from ..kernel.errors import InputError
from ..kernel.statements import Statement
from ..kernel.syntax import Grammar
from ..kernel.terms import INT, REAL, Term, var
from ..kernel.witness import Witness, confirm
from .charts import NO_PINS, Chart, Pins, is_open
from .landscape import Spot

_WORK = 500_000
# Coordinates at distances of about 10^-n from an end, or of size 10^n, for n = 2, 4, 9, 20, 50.
_NEARER = (2.23, 2.92, 3.72, 4.52, 5.44)


def check_evaluable(statement: Statement, task: str) -> None:
    if any(x.sort not in (REAL, INT) for x in statement.variables):
        raise InputError(f"{task} is sought over numbers, not over vectors or matrices")
    if is_opaque(statement):
        raise InputError(f"{task} needs values, and an unknown function has none")


def names_bound_in(text: str) -> list[Term]:
    """Its variables and definitions. They may hide `e` or `pi` from a number that is shown beside the text."""
    node, definitions = Grammar(text).whole()
    domains = node.parts[1 : 1 + node.value] if node.kind == "statement" else ()
    return [var(name.value) for name in (*definitions, *(name for domain in domains for name in domain.parts[2:]))]


def witness_at(statement: Statement, point: Mapping[Term, Term | fmpq]) -> Witness | None:
    return confirm(statement, closed({x: point[x] for x in statement.variables}), work=_WORK)


def point_of(statement: Statement, witness: Witness) -> Point:
    values = {x: witness.point[x.value] for x in statement.variables}
    return {x: value.value if value.op == "num" else value for x, value in values.items()}


def simple_witness(
    statement: Statement, chart: Chart, spot: Spot, budget: Budget, *, digits: int = 1, pins: Pins = NO_PINS
) -> Witness | None:
    """A point near the spot at which the statement fails. Its values have few digits, and at least that many."""
    for point in _roundings(chart, spot, digits, pins, is_guarded=bool(statement.hypotheses)):
        if witness := witness_at(statement, point):
            return witness
        if budget.left <= 0:
            break
    return witness_at(statement, spot.point)


def _roundings(chart: Chart, spot: Spot, digits: int, pins: Pins, is_guarded: bool) -> Iterator[Point]:
    furthest, seen = max(map(abs, spot.coordinates), default=0), []
    for count in sorted({digits, *(n for n in (2, 3, 5, 8, 12) if n > digits), 2 * digits + 20}):
        for cap in (*(cap for cap in _NEARER if cap < furthest), furthest):
            for keeps_ends in (True, False)[: 1 + is_guarded]:
                if (point := _rounded(chart, spot, cap, count, pins, keeps_ends)) not in seen:
                    seen.append(point)
                    yield point


def _rounded(chart: Chart, spot: Spot, cap: float, digits: int, pins: Pins, keeps_ends: bool) -> Point:
    """No coordinate passes the cap, unless it stands for a closed end."""
    placed: Point = {}
    for axis, u in zip(chart.axes, spot.coordinates, strict=True):
        x = axis.variable
        is_at_end = keeps_ends and abs(u) == REACH and not is_open(axis, int(u > 0))
        is_held = abs(u) <= cap and not axis.lo.free | axis.hi.free
        coordinates = [v if is_at_end else min(max(v, -cap), cap) for v in spot.coordinates]
        value = pins[x] if x in pins else spot.point[x] if is_held else chart.point(coordinates, placed)[x]
        if isinstance(value, fmpq) and not is_at_end and x not in pins:
            ends = chart.space.ends(x, placed) if abs(u) > 2 else (None, None)
            value = rounded_within(value, ends, digits)
        placed[x] = fmpq(value.floor()) if axis.is_integer and isinstance(value, fmpq) else value
    return placed
