"""The margin of a claim along one variable, as a small SVG plot. It illustrates; it certifies nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from flint import ctx, fmpq

from ..audit.results import Result
from ..kernel.errors import InputError, Rejected
from ..kernel.evaluation import Evaluator, Undefined, Unknown, Work
from ..kernel.parser import parse_term
from ..kernel.sorts import ARRAYS
from ..kernel.statements import Domain, Statement
from ..kernel.terms import Term, call, conjuncts, is_infinite, margin, num
from ..kernel.witness import admits

SAMPLES = 48
WIDTH, HEIGHT = 340, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 14, 10, 34
_WORK = 40_000
_PRECISION = 192
_FAILURES = (Undefined, Unknown, Rejected, InputError, OverflowError)


class Plot(NamedTuple):
    """In the SVG's coordinates."""

    variable: str
    others: str  # the values at which the other variables are held
    is_logarithmic: bool
    is_integer: bool
    runs: list[list[tuple[float, float]]]  # the curve breaks where the claim does not apply
    mark: tuple[float, float]
    zero: float
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def plot_of(result: Result) -> Plot | None:
    """Through the witness, or the tightest point of the grid, along the variable with the most to show."""
    texts: Mapping[str, str] = result.witness or (result.grid or {}).get("at") or {}
    with suppress(*_FAILURES), ctx.workprec(_PRECISION):
        statement = result.statement if texts and result.status != "undefined" else None
        if statement is None or set(texts) != {domain.name for domain in statement.domains}:
            return None
        margins = [_margin(part) for part in conjuncts(statement.claim) if part.op in ("<", "<=", ">", ">=", "==")]
        if not margins or (statement.claim.op == "==" and result.witness is None):
            return None
        point = {domain.variable: parse_term(texts[domain.name]) for domain in statement.domains}
        used = [d for d in statement.domains if d.variable in statement.claim.free and d.variable.sort not in ARRAYS]
        for domain in sorted(used, key=lambda domain: (domain.is_integer, -used.index(domain)))[:3]:
            with suppress(*_FAILURES):
                if plot := _along(domain, statement, margins, point, texts):
                    return plot
    return None


def _margin(relation: Term) -> Term:
    """Negative where the relation fails."""
    gap = margin(relation)[0]
    return -call("abs", gap) if relation.op == "==" else gap


def _value(evaluator: Evaluator, term: Term) -> float:
    ball = evaluator.interval(term).ball()
    value = 0.0 if ball.contains(0) and ball.rad() < 1e-20 else float(ball.mid())  # Rounding error is not drawn.
    if not abs(value) < 1e200:
        raise Unknown
    return value


def _along(
    domain: Domain, statement: Statement, margins: list[Term], point: dict[Term, Term], texts: Mapping[str, str]
) -> Plot | None:
    work = Work(_WORK)
    here = Evaluator(point, work)
    centre = _value(here, domain.variable)
    lo, hi = (None if is_infinite(end) else _value(here, end) for end in (domain.lo, domain.hi))
    places, is_logarithmic = sample_places(lo, hi, centre, domain.is_integer)
    samples: dict[float, float | None] = dict.fromkeys(places)
    for x in places:
        with suppress(*_FAILURES):
            evaluator = (
                here if x == centre else Evaluator({**point, domain.variable: num(fmpq(*x.as_integer_ratio()))}, work)
            )
            if x == centre or admits(statement, evaluator):
                samples[x] = min(_value(evaluator, term) for term in margins)
    heights = [y for y in samples.values() if y is not None]
    if len(heights) < 4 or min(heights) == max(heights):
        return None
    bottom, top = min(*heights, 0), max(*heights, 0)
    # A small dip below zero is the point of the plot, so a large positive margin is cut off.
    top = min(top, -6 * bottom) if bottom < 0 and (samples[centre] or 0) < 0 else top
    scale = math.log if is_logarithmic else float

    def across(x: float) -> float:
        share = (scale(x) - scale(places[0])) / (scale(places[-1]) - scale(places[0]))
        return round(_LEFT + share * (WIDTH - _LEFT - _RIGHT), 1)

    def up(y: float) -> float:
        return round(max(_TOP + (top - y) / (top - bottom) * (HEIGHT - _TOP - _BOTTOM), -1000), 1)

    runs: list[list[tuple[float, float]]] = [[]]
    for x, y in samples.items():
        runs += [[]] * (y is None)
        runs[-1] += [] if y is None else [(across(x), up(y))]
    return Plot(
        domain.name,
        ", ".join(f"{name} = {text}" for name, text in texts.items() if name != domain.name),
        is_logarithmic,
        domain.is_integer,
        [run for run in runs if run],
        (across(centre), up(samples[centre] or 0)),
        up(0),
        [(across(x), f"{x:.3g}") for x in (places[0], places[-1])],
        [(up(y), f"{y:.2g}") for y in sorted({0, top, bottom}) if y == 0 or abs(up(y) - up(0)) > 11],
    )


def sample_places(
    lo: float | None, hi: float | None, centre: float, is_integer: bool, count: int = SAMPLES
) -> tuple[list[float], bool]:
    """Sample points around the centre, and whether they are spread on a logarithmic scale."""
    reach = max(abs(centre), 10 if is_integer else 2)
    left, right = centre - reach if lo is None else lo, centre + reach if hi is None else hi
    is_logarithmic = centre > 0 and left >= 0 and (centre > 1e3 or centre < right / 200)
    steps = [i / count for i in range(count + 1)]
    if is_logarithmic:
        left, right = max(left, centre / 1e3), centre * 1e3 if hi is None else right
        places = [left * (right / left) ** step for step in steps]
    else:
        places = [left + (right - left) * step for step in steps]
    return sorted({centre, *(float(round(x)) if is_integer else x for x in places)}), is_logarithmic
