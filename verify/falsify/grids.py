"""Evaluates a statement rigorously at each point of a grid. That is evidence, and never a proof."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

from flint import arb, ctx, fmpq

from ..arguments import as_count, as_mapping, as_seconds, as_text
from ..budget import Budget
from ..kernel.errors import InputError, TooLarge
from ..kernel.evaluation import Evaluator, Undefined, Unknown, Work
from ..kernel.parser import parse, scope_of
from ..kernel.printer import show
from ..kernel.statements import Statement
from ..kernel.terms import BINDERS, RELATIONS, Term, conjuncts, make, margin, subterms
from ..kernel.values import Value, apply, as_interval
from ..kernel.witness import Witness, admits, confirm, show_value
from ..truth import NoTruthValue
from . import has_arrays, is_opaque, second_opinion, simplest
from .axes import MAX_VALUES, Axis, declared_axis, default_axis
from .faces import main_spaces
from .space import Point, Space, closed, height

MAX_POINTS = 100_000_000
PRECISION = 128
_IN_ARB = 20_000  # a larger grid goes to the interval arithmetic on doubles first
_WORK_AT_A_POINT = 300_000
_SECOND_OPINIONS = 24


@dataclass
class Grid(NoTruthValue):
    """`held` points are certainly true. At `tied` ones the sides agree to 90 bits or more and may be equal."""

    points: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # held, tied, excluded, undecided, unvisited
    margin: Value | None = None  # the least among the inequalities at the points that held
    at: dict[str, Term] = field(default_factory=dict)
    witness: Witness | None = None
    in_doubles: int = 0
    second_opinions: int = 0  # values that mpmath confirmed

    @property
    def held(self) -> int:
        return self.counts["held"]

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {"points": self.points, "held": self.held}
        record |= {name: n for name, n in sorted(self.counts.items()) if n}
        if self.margin is not None:
            record |= {
                "margin": show_value(self.margin, 3),
                "at": {name: show(value) for name, value in self.at.items()},
            }
        extras = {"bits": PRECISION, "in_doubles": self.in_doubles, "second_opinions": self.second_opinions}
        return record | {name: n for name, n in extras.items() if n}

    def __str__(self) -> str:
        if self.witness is not None:
            return f"{self.witness.verdict} {self.witness}"
        record = self.to_json()
        others = [f"{record[name]} {words}" for name, words in _COUNTED.items() if name in record]
        text = "; ".join([f"holds at {self.held} of {self.points} grid points", *others])
        if self.margin is not None:
            place = ", ".join(f"{name} = {value}" for name, value in record["at"].items())
            text += f"; least margin {record['margin']}{' at ' if place else ''}{place}"
        return text


_COUNTED = {
    "tied": "have sides too close to tell apart",
    "excluded": "are outside the domain or the hypotheses",
    "undecided": "could not be evaluated",
    "unvisited": "were not reached within the limit",
}


def grid(
    statement: str,
    axes: Mapping[str, Any] | None = None,
    *,
    points: int = 1_000,
    timeout: float = 10,
    arb_only: bool = False,
) -> Grid:
    """Evaluates the statement on a grid, and stops at the first witness.

    `axes` gives the values of some variables. The others get about `points` combinations of values on many scales.
    """
    axes, points, budget = as_mapping("axes", axes or {}), as_count("points", points), Budget(as_seconds(timeout))
    return certify_grid(parse(as_text(statement)), axes, points=points, budget=budget, arb_only=arb_only)


def certify_grid(
    statement: Statement,
    axes: Mapping[str, Any] | None = None,
    *,
    points: int = 100,
    budget: Budget | None = None,
    arb_only: bool = False,
) -> Grid:
    """With no budget, counted work sets the limit, so that the result is the same on every machine."""
    if has_arrays(statement):
        return _grid_of_arrays(statement, axes, points // 4 + 1, budget or Budget(math.inf))
    layout = _Layout(statement, axes or {}, points)
    if is_opaque(statement):
        return Grid()
    work = math.inf if budget else 1_000_000 if axes else 80_000
    tally = _Tally(statement, Grid(layout.size), budget or Budget(math.inf), work)
    pending = layout.points()
    if layout.size > _IN_ARB and not arb_only and (columns := layout.independent_axes()):
        from .doubles import sift

        pending = sift(statement, columns, tally.grid, tally.budget) or pending
    for point in pending:
        if tally.is_over():
            break
        tally.visit(point)
        if point is not None and tally.grid.witness is not None and not axes:
            tally.grid.witness = simplest(statement, tally.grid.witness, point, tally.budget)
    return tally.finished()


def _grid_of_arrays(statement: Statement, axes: Mapping[str, Any] | None, points: int, budget: Budget) -> Grid:
    from .array_points import seeded_points

    if axes:
        raise InputError("a statement with vectors or matrices has a grid of its own, in the three least dimensions")
    _check_size(points, [])
    if is_opaque(statement):
        return Grid()
    tally = _Tally(statement, Grid(points), budget, math.inf)
    for point in seeded_points(statement, points):
        if tally.is_over():
            break
        tally.visit_terms(point, 8)
    return tally.finished()


class _Layout:
    def __init__(self, statement: Statement, given: Mapping[str, Any], points: int) -> None:
        variables = {x.value: x for x in statement.variables}
        self.declared: dict[Term, Axis] = {}
        for name, values in given.items():
            if name not in variables:
                raise InputError(f"the grid names {name}, which is not a variable of the statement")
            earlier = statement.variables[: statement.variables.index(variables[name])]
            self.declared[variables[name]] = declared_axis(values, scope_of(earlier))
        self.space = Space(statement) if given else main_spaces(statement)[0]
        others = [x for x in self.space.free if x not in self.declared]
        declared = math.prod(axis.size for axis in self.declared.values())
        _check_size(points, [])
        self.count = max(int(points ** (1 / max(len(others), 1)) + 1e-6), 4)
        is_costly = any(t.op in BINDERS for t in subterms(statement.claim, *statement.hypotheses))
        self.reach = 3.0 if is_costly else 5.0 if points < 1_000 else 7.5
        self.fixed = {x: self._axis(x, {}) for x in others if x in self.space.fixed_ends} | self.declared
        self.sizes = [self.fixed[x].size if x in self.fixed else self.count for x in self.space.free]
        self.size = min(math.prod(self.sizes), declared * points)
        _check_size(self.size, self.sizes)

    def _axis(self, x: Term, point: Point) -> Axis:
        return default_axis(self.space, x, point, self.count, self.reach)

    def independent_axes(self) -> dict[Term, Axis] | None:
        is_product = len(self.fixed) == len(self.space.order) and self.size == math.prod(self.sizes)
        return {x: self.fixed[x] for x in self.space.order} if is_product else None

    def points(self) -> Iterator[Point | None]:
        """None stands for a place past the end of a short range. The order is scattered, so any part is a sample."""
        total = math.prod(self.sizes)
        stride = Random(0).randrange(total // 2, total + 1) or 1
        while math.gcd(stride, total) != 1:
            stride += 1
        for turn in range(self.size):
            index = turn * stride % total
            point: Point = {}
            for x in self.space.order:
                if x in self.space.pins:
                    point[x] = self.space.pins[x]
                    continue
                index, i = divmod(index, self.sizes[self.space.free.index(x)])
                axis = self.fixed[x] if x in self.fixed else self._axis(x, point)
                if i >= axis.size:
                    break
                point[x] = axis.value(i)
            yield point if len(point) == len(self.space.order) else None


def _check_size(points: int, sizes: list[int]) -> None:
    if points > MAX_POINTS or max(sizes, default=0) > MAX_VALUES:
        raise InputError(f"a grid may have {MAX_POINTS:,} points, and {MAX_VALUES:,} values for one variable")


class _Tally:
    def __init__(self, statement: Statement, grid: Grid, budget: Budget, work: float) -> None:
        self.statement, self.grid, self.budget, self.work = statement, grid, budget, work
        self.limit = int(min(_WORK_AT_A_POINT, work))
        self.relations = [part for part in conjuncts(statement.claim) if part.op in RELATIONS]
        self.tightest: tuple[int, Evaluator] | None = None

    def is_over(self) -> bool:
        return self.grid.witness is not None or self.work <= 0 or self.budget.left <= 0

    def visit(self, point: Point | None) -> None:
        self.visit_terms(*((None, 0) if point is None else (closed(point), height(point))))

    def visit_terms(self, terms: Mapping[str, Term] | None, bits: int) -> None:
        outcome, work = "excluded", Work(self.limit)
        if terms is not None:
            values = {x: terms[x.value] for x in self.statement.variables}
            for prec in (PRECISION, 4 * PRECISION + 3 * bits):
                with ctx.workprec(prec):
                    outcome = self._outcome(Evaluator(values, work, exact=prec > PRECISION and bits < 16))
                if outcome != "undecided":
                    break
            if outcome == "fails":
                self.grid.witness = confirm(self.statement, terms)
                outcome = "undecided" if self.grid.witness is None else "failed"
        self.work -= self.limit - max(work.left, 0)
        self.grid.counts[outcome] += 1

    def _outcome(self, evaluator: Evaluator) -> str:
        try:
            if not admits(self.statement, evaluator):
                return "excluded"
            truth = evaluator.truth(self.statement.claim)
            if truth is None:
                return "tied" if self._is_tied(evaluator) else "undecided"
            if truth:
                self._note_margin(evaluator)
            return "held" if truth else "fails"
        except Undefined:
            return "fails"
        except (Unknown, TooLarge):
            return "undecided"

    def _is_tied(self, evaluator: Evaluator) -> bool:
        """An equation gets no second try at a higher precision, since none could confirm it."""
        unsettled = [part for part in conjuncts(self.statement.claim) if not evaluator.truth(part)]
        for part in unsettled:
            if part.op not in RELATIONS or (part.op != "==" and ctx.prec == PRECISION):
                return False
            left, right = map(evaluator.interval, part.args)
            size = max(abs(left).hi, arb(2) ** (100 - ctx.prec) if ctx.prec > PRECISION else arb(0))
            if not abs(left - right).hi < size * arb(2) ** -90:
                return False
        return True

    def _note_margin(self, evaluator: Evaluator) -> None:
        if self.grid.held - self.grid.in_doubles < _SECOND_OPINIONS:
            self.grid.second_opinions += second_opinion.compare(evaluator)
        for part in (part for part in self.relations if part.op != "=="):
            gap = apply("abs", evaluator.value(margin(part)[0]))
            if not as_interval(gap).certainly_positive() and evaluator.truth(make("==", *part.args)):
                gap = fmpq(0)
            if self.grid.margin is None or as_interval(gap).hi < as_interval(self.grid.margin).hi:
                self.grid.margin, self.grid.at = gap, {x.value: value for x, value in evaluator.point.items()}
                self.tightest = ctx.prec, evaluator

    def finished(self) -> Grid:
        if self.tightest is not None:
            with ctx.workprec(self.tightest[0]):
                self.grid.second_opinions += second_opinion.compare(self.tightest[1])
        self.grid.counts["unvisited"] = self.grid.points - self.grid.counts.total()
        return self.grid
