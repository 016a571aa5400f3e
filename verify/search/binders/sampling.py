"""Rough values of sums, products and integrals at the points of a pool. Where there is doubt, there is no value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from math import prod

from flint import arb, ctx

from ...kernel.terms import NEG_OO, OO, ZERO, Term, is_infinite, substitute
from ..samples import NAN, SAMPLERS, Column, Pool

MAX_TERMS = 130
MAX_POINTS = 6_000  # values of a body, for one binder over a whole pool
SERIES_TERMS = 48
PRECISION = 128
MAX_PARAMETER = 600


class _Nodes(Pool):
    """Points of another pool, each repeated with some values of a bound variable."""

    def __init__(self, outer: Pool, x: Term, nodes: Sequence[Column]) -> None:
        super().__init__((), 0)
        self.outer, self.x = outer, x
        self.sources = [i for i, row in enumerate(nodes) for _ in row]
        self.size = len(self.sources)
        self.columns[x] = [value for row in nodes for value in row]

    def _evaluate(self, t: Term) -> Column:
        if self.x not in t.free:
            column = self.outer.values(t)
            return [column[i] for i in self.sources]
        for y in t.free:
            self.values(y)
        return super()._evaluate(t)


def _rows(pool: Pool, body: Term, x: Term, nodes: list[Column]) -> list[Column]:
    """The body at each point's nodes. Points past the limit on work, the longest first, get no row."""
    spent = 0
    for i in sorted(range(len(nodes)), key=lambda i: (len(nodes[i]), i * 7 % 11)):
        spent += len(nodes[i])
        if spent > MAX_POINTS:
            nodes[i] = []
    values = iter(_Nodes(pool, x, nodes).values(body))
    return [[next(values) for _ in row] for row in nodes]


def _is_tame(pool: Pool, t: Term) -> list[bool]:
    """Far parameters may hide the bulk of a series or an integral from a fixed set of nodes."""
    columns = [pool.values(y) for y in t.free]
    return [
        all(c[i].is_zero() or 1 / MAX_PARAMETER**2 < abs(c[i]) < MAX_PARAMETER for c in columns)
        for i in range(pool.size)
    ]


def _once_if_closed(sampler: Callable[[Pool, Term], Column]) -> Callable[[Pool, Term], Column]:
    return lambda pool, t: sampler(pool, t) if t.free else sampler(Pool((), 0), t) * pool.size


def _sum_or_product(pool: Pool, t: Term) -> Column:
    body, k, lo, hi = t.args
    if lo is NEG_OO or (hi is OO and t.op == "prod"):
        return [NAN] * pool.size
    if hi is OO:
        return _series(pool, t)
    counts = [(b - a + 1).max(arb(0)).unique_fmpz() if b - a < MAX_TERMS else None for a, b in _ends(pool, lo, hi)]
    nodes = [[a + j for j in range(int(n or 0))] for a, n in zip(pool.values(lo), counts, strict=True)]
    join = sum if t.op == "sum" else prod
    rows = _rows(pool, body, k, nodes)
    return [arb(join(row)) if len(row) == n else NAN for row, n in zip(rows, counts, strict=True)]


def _ends(pool: Pool, lo: Term, hi: Term) -> list[tuple[arb, arb]]:
    return [
        (a, b) if abs(a) < 1e30 and abs(b) < 1e30 else (NAN, NAN)
        for a, b in zip(pool.values(lo), pool.values(hi), strict=True)
    ]


def _series(pool: Pool, t: Term) -> Column:
    """Some terms, and the rest as an integral with the first correction of the midpoint rule."""
    body, k, lo, _ = t.args
    starts = [a if is_tame else NAN for a, is_tame in zip(pool.values(lo), _is_tame(pool, t), strict=True)]
    with ctx.workprec(PRECISION):
        rows = _rows(pool, body, k, [[a + j for j in range(SERIES_TERMS + 1)] if a.is_finite() else [] for a in starts])
        totals = [arb(sum(row[:-1])) if row else NAN for row in rows]
        is_done = [bool(row) and abs(row[-1]) * 1e12 < abs(total) for row, total in zip(rows, totals, strict=True)]
        edges = [
            (a + SERIES_TERMS - 0.5, None) if total.is_finite() and not done else (NAN, None)
            for a, total, done in zip(starts, totals, is_done, strict=True)
        ]
        values = []
        for row, total, done, tail in zip(rows, totals, is_done, _quadrature(pool, body, k, edges), strict=True):
            if done:
                values.append(total + _error(row[-1] * 1e3))
            else:
                step = row[-1] - row[-2] if row else NAN
                values.append(total + tail + step / 24 + _error(step / 100))
    return values


def _error(size: arb) -> arb:
    return arb(0, abs(size).upper()) if size.is_finite() else NAN


def _integral(pool: Pool, t: Term) -> Column:
    body, x, lo, hi = t.args
    if lo is NEG_OO:
        mirrored = substitute(body, {x: -x})
        body, lo, hi = (body + mirrored, ZERO, OO) if hi is OO else (mirrored, -hi, OO)
    ends: Sequence[arb | None] = [None] * pool.size if is_infinite(hi) else pool.values(hi)
    edges = [(a if ok else NAN, b) for a, b, ok in zip(pool.values(lo), ends, _is_tame(pool, t), strict=True)]
    with ctx.workprec(PRECISION):
        return _quadrature(pool, body, x, edges)


@cache
def _rule(is_finite: bool) -> list[tuple[arb, arb]]:
    """The nodes and weights of the double exponential rule on (0, 1) or (0, oo)."""
    rule, step = [], arb(1) / 10
    for j in range(-38, 39):
        u, speed = (arb.pi() * (j * step).sinh() / (1 if is_finite else 2)).exp(), arb.pi() * (j * step).cosh() * step
        rule.append(((u / (1 + u)).mid(), speed * u / (1 + u) ** 2) if is_finite else (u.mid(), speed * u / 2))
    return rule


def _quadrature(pool: Pool, body: Term, x: Term, edges: Sequence[tuple[arb, arb | None]]) -> Column:
    """The error is guessed from the rule with twice the step, and from the outermost terms."""
    widths = [arb(1) if b is None else b - a for a, b in edges]
    rule = _rule(bool(edges) and edges[0][1] is not None)
    nodes = [
        [a + w * u for u, _ in rule] if (a + w).is_finite() else [] for (a, _), w in zip(edges, widths, strict=True)
    ]
    values = []
    for row, width in zip(_rows(pool, body, x, nodes), widths, strict=True):
        terms = [value * weight for value, (_, weight) in zip(row, rule, strict=False)]
        fine, coarse = arb(sum(terms)), 2 * arb(sum(terms[::2]))
        size = arb(sum(map(abs, terms)))
        error = abs(fine - coarse) + 100 * (abs(terms[0]) + abs(terms[-1])) + size * 1e-12 if terms else NAN
        if size > 0:  # a peak that spans few nodes is not resolved, even where the two rules agree
            error += size * (-((size / max(abs(term).mid() for term in terms)) ** 2)).exp()
        values.append(width * (fine + _error(4 * error)) if error * 30 < size else NAN)
    return values


def _uppergamma(pool: Pool, t: Term) -> Column:
    pairs = zip(*map(pool.values, t.args), strict=True)
    return [x.gamma_upper(s) if abs(s) < 1e5 and 0 <= x < 1e15 else NAN for s, x in pairs]


SAMPLERS.update(
    sum=_once_if_closed(_sum_or_product),
    prod=_once_if_closed(_sum_or_product),
    integral=_once_if_closed(_integral),
    uppergamma=_uppergamma,
    zeta=lambda pool, t: [s.zeta() if abs(s) < 1e5 else NAN for s in pool.values(t.args[0])],
)
