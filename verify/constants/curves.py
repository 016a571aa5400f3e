"""What a plot shows: values along each variable through one point. They illustrate, and certify nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from flint import arb, fmpq

from ..budget import Budget, OutOfTime
from ..certificates.asymptotic import statement_needed
from ..falsify.space import Point, approximately
from ..kernel.errors import InputError
from ..kernel.parser import parse, parse_expression, parse_term, scope_of
from ..kernel.statements import Domain, Statement
from ..kernel.terms import ONE, RELATIONS, ZERO, Term, conjuncts, defined, margin, num, substitute
from ..report.margins import sample_places
from .charts import Chart
from .decimals import value_of
from .landscape import Landscape
from .points import check_evaluable
from .wording import assignments, describe_bound, settled_by

Json = Mapping[str, Any]
MAX_COLUMNS = 3
SAMPLES = 256
_SECONDS = 2.0  # for one curve
_LARGEST = 1e300


class Panel(NamedTuple):
    x_label: str
    y_label: str
    xs: list[float]
    curves: dict[str, list[float]]  # NaN where there is no value
    is_logarithmic: bool = False
    is_discrete: bool = False
    mark: tuple[str, float] | None = None  # a name, and its place among the xs
    level: tuple[str, float] | None = None


class Drawing(NamedTuple):
    title: str
    outcome: str
    rows: list[list[Panel]]


def of_statement(text: str, answer: Json, views: Sequence[str] | None) -> Drawing:
    fields, outcome = answer.get("asymptotic", {}), answer["verdict"]
    texts = answer.get("witness") or answer.get("grid", {}).get("at") or {}
    name = "witness" if answer.get("witness") else "tightest point"
    if fields:
        statement, texts, views = _made_explicit(fields), {}, views or ("sides", "ratio")
        outcome = f"{outcome}: {settled_by(fields)}" if settled_by(fields) else outcome
    else:
        statement = parse(text)
        outcome += f" at {assignments(texts)}" if answer.get("witness") else ""
    links = [part for part in conjuncts(statement.claim) if part.op in RELATIONS]
    if not links:
        raise InputError("a plot needs a claim with two sides")
    sides = {str(side): side for link in links for side in link.args}
    wanted = {
        "sides": (sides, None),
        "margin": ({str(link): margin(link)[0] for link in links}, ("", 0.0)),
        "ratio": ({f"({link.args[0]})/({link.args[1]})": link.args[0] / link.args[1] for link in links}, ("", 1.0)),
    }
    point = _point(statement, texts)
    rows = [
        [
            panel._replace(level=wanted[view][1])
            for panel in _panels(statement, wanted[view][0], view, point, name * bool(texts))
        ]
        for view in dict.fromkeys(views or ("sides", "margin"))
    ]
    return Drawing(text, outcome, rows)


def _made_explicit(fields: Json) -> Statement:
    """With its explicit constants; or with 1 for each, along its sequence if it has one."""
    if "values" in fields or "thresholds" in fields:
        return statement_needed(dict(fields), "proved")
    statement = parse(fields["claim"], dict.fromkeys(fields.get("constants", ()), ONE))
    if "sequence" not in fields:
        return statement
    index = statement_needed(dict(fields), "refuted").domains[-1]
    scope = {**dict.fromkeys(fields.get("constants", ()), ONE), **scope_of([index.variable])}
    sequence = {x: parse_term(fields["sequence"][x.value], scope) for x in statement.variables}
    claim = substitute(statement.claim, sequence)
    return Statement((index._replace(hi=num(10**6), brackets="[]"),), (), claim) if claim.free else statement


def of_bound(text: str, answer: Json) -> Drawing:
    region, texts = parse_expression(text), dict(answer.get("point", {}))
    if "sequence" in answer:
        scope = {answer["index"]: num(10)}
        texts = {name: str(parse_term(value, scope)) for name, value in answer["sequence"].items()}
    f, goal = region.claim.args[0], answer.get("goal", "sup")
    name = ("undefined" if answer["verdict"] == "undefined" else "optimum") * ("point" in answer)
    ends = [float(answer[side]) for side in ("lower", "upper") if "oo" not in answer[side]]
    level = (f"{goal} ≈ {ends[-1]:.6g}", ends[-1]) if ends and abs(ends[-1]) < _LARGEST else None
    panels = _panels(region, {str(f): f}, "value", _point(region, texts), name)
    return Drawing(
        f"{goal} {text}", " ".join(describe_bound(answer).split()), [[p._replace(level=level) for p in panels]]
    )


def of_table(text: str, answer: Json) -> Drawing:
    rows = sorted((_float(value_of(parse_term(value))), i) for i, (value, _) in enumerate(answer["rows"]))
    curves = {
        side: [
            _float(parse_term(end).value) if "oo" not in (end := answer["rows"][i][1].get(side, "oo")) else math.nan
            for _, i in rows
        ]
        for side in ("lower", "upper")
    }
    panel = Panel(answer["name"], answer["goal"], [x for x, _ in rows], curves, is_discrete=True)
    return Drawing(f"{answer['goal']} {text}", f"against {answer['name']}", [[panel]])


def _float(value: fmpq | arb | None) -> float:
    number = math.nan if value is None else float(arb(value))
    return number if abs(number) < _LARGEST else math.nan


def _point(statement: Statement, texts: Mapping[str, str]) -> Point:
    """The given one, or an admissible one of moderate size."""
    check_evaluable(statement, "a plot")
    if not statement.domains:
        raise InputError("a plot needs a variable")
    if set(texts) == {domain.name for domain in statement.domains}:
        return {x: parse_term(texts[x.value]) for x in statement.variables}
    landscape = Landscape(statement._replace(claim=defined(ZERO)), lambda read: arb(0), Budget(_SECONDS))
    with suppress(OutOfTime):
        if spots := landscape.scan():
            return min(spots, key=lambda spot: math.dist(spot.coordinates, [0.6] * len(spot.coordinates))).point
    raise InputError("there is nothing to plot: no point of the domain was found")


def _panels(statement: Statement, terms: Mapping[str, Term], y_label: str, point: Point, mark: str) -> list[Panel]:
    chart = Chart(statement)
    used = [axis for axis in chart.axes if axis.variable in statement.claim.free and axis.lo is not axis.hi]
    panels = []
    for axis in used[-MAX_COLUMNS:] or chart.axes[-1:]:
        x, exact = axis.variable, approximately(point, axis.variable)
        numbers = {y: approximately(point, y) or fmpq(0) for y in point}
        scale = _Scale.of(exact or fmpq(0))
        lo, hi = (None if end is None else scale.shown(end) for end in chart.space.ends(x, dict(numbers)))
        centre = scale.shown(exact or fmpq(0))
        xs, is_logarithmic = sample_places(lo, hi, centre, axis.is_integer and not scale.is_exponent, SAMPLES)
        values = [point[x] if place == centre else scale.value(place, axis) for place in xs]
        curves = {
            name: _curve(statement, term, [{**numbers, x: value} for value in values]) for name, term in terms.items()
        }
        held = ", ".join(f"{y.value} = {arb(v).str(4, radius=False)}" for y, v in numbers.items() if y is not x)
        label = (f"log10({axis.name})" if scale.is_exponent else axis.name) + f"   ({held})" * bool(held)
        is_discrete = axis.is_integer and len(xs) < 80
        panels.append(Panel(label, y_label, xs, curves, is_logarithmic, is_discrete, (mark, centre) if mark else None))
    return panels


class _Scale(NamedTuple):
    """A variable that is too large for a float is shown by its logarithm."""

    is_exponent: bool

    @classmethod
    def of(cls, centre: fmpq) -> _Scale:
        return cls(centre > 10**100)

    def shown(self, value: fmpq) -> float:
        return float(arb(max(value, fmpq(1))).log_base(10)) if self.is_exponent else _float(value)

    def value(self, place: float, axis: Domain) -> fmpq:
        whole, part = divmod(place, 1) if self.is_exponent else (0, 0)
        value = fmpq(*(10**part if self.is_exponent else place).as_integer_ratio()) * 10 ** int(whole)
        return fmpq(value.floor()) if axis.is_integer else value


def _curve(statement: Statement, term: Term, points: list[Point]) -> list[float]:
    """Every 16th point comes first, then every 8th, and so on, so that a slow curve is only coarser."""
    region = statement._replace(claim=defined(term))
    landscape, found = Landscape(region, lambda read: read(term), Budget(_SECONDS), 24), dict[int, float]()
    with suppress(OutOfTime):
        for i in sorted(range(len(points)), key=lambda i: -min(i & -i or 16, 16)):
            spot = landscape.spot(points[i], (0.0,) * len(points[i]))
            found[i] = _float(spot and spot.height)
    return [found.get(i, math.inf) for i in range(len(points))]
