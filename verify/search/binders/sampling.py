"""Values of sums, products and integrals at the points of a pool. Where there is doubt, there is no value."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite, prod

from flint import arb

from ...kernel.clock import start_up
from ...kernel.enclosures import enclose
from ...kernel.terms import Term, is_infinite
from ..samples import NAN, SAMPLERS, Column, Pool
from .bodies import has_binder, is_opaque

MAX_TERMS = 130
MAX_NESTED_TERMS = 11
MAX_POINTS = 1_500  # values of a body, for one finite sum over a whole pool
MAX_PARAMETER = 600  # a larger one may hide the bulk of a series or an integral from a fixed set of nodes


class _Terms(Pool):
    """Points of another pool, each repeated with the values of an index."""

    def __init__(self, outer: Pool, k: Term, indices: Sequence[Column]) -> None:
        super().__init__((), 0)
        self.outer, self.k = outer, k
        self.sources = [i for i, row in enumerate(indices) for _ in row]
        self.size, self.limits = len(self.sources), outer.limits
        self.origins = [outer.origins[i] for i in self.sources] if outer.origins else self.sources
        self.columns[k] = [value for row in indices for value in row]

    def _evaluate(self, t: Term) -> Column:
        if self.k not in t.free:
            column = self.outer.values(t)
            return [column[i] for i in self.sources]
        for y in t.free:
            self.values(y)
        return super()._evaluate(t)


def _binder(pool: Pool, t: Term) -> Column:
    if t.op != "integral" and not any(map(is_infinite, t.args[2:])):
        values = _term_by_term(pool, t)
    else:
        values = [NAN] * pool.size if t.op == "prod" else _in_doubles(pool, t)
    if t.free or is_opaque(t) or not values or values[0].is_finite():
        return values
    value = enclose(t, {}).ball()
    return [value if value.rel_accuracy_bits() > 10 else NAN] * pool.size


def _term_by_term(pool: Pool, t: Term) -> Column:
    """Shorter sums first, as far as the limit on work allows."""
    body, k, lo, hi = t.args
    lengths = [(b - a + 1).max(arb(0)) for a, b in zip(pool.values(lo), pool.values(hi), strict=True)]
    most = MAX_NESTED_TERMS if has_binder(body) or is_opaque(body) else MAX_TERMS
    counts = {i: round(float(n)) for i, n in enumerate(lengths) if n < most and n.is_integer()}
    indices: list[Column] = [[] for _ in lengths]
    spent = 0
    for i in sorted(counts, key=counts.__getitem__):
        spent += counts[i]
        if spent <= MAX_POINTS:
            indices[i] = [pool.values(lo)[i] + j for j in range(counts[i])]
    terms, join = iter(_Terms(pool, k, indices).values(body)), sum if t.op == "sum" else prod
    return [arb(join(next(terms) for _ in row)) if len(row) == counts.get(i) else NAN for i, row in enumerate(indices)]


def _in_doubles(pool: Pool, t: Term) -> Column:
    with start_up():
        import numpy as np

        from .quadrature import estimate

    known = {y: np.array([float(v) if _is_tame(v) else np.nan for v in pool.values(y)]) for y in t.free}
    values, errors = (np.broadcast_to(array, pool.size).tolist() for array in estimate(t, known))
    return [arb(value, error) if isfinite(value + error) else NAN for value, error in zip(values, errors, strict=True)]


def _is_tame(parameter: arb) -> bool:
    return bool(parameter.is_zero() or MAX_PARAMETER**-2 < abs(parameter) < MAX_PARAMETER)


def _uppergamma(pool: Pool, t: Term) -> Column:
    pairs = zip(*map(pool.values, t.args), strict=True)
    return [x.gamma_upper(s) if abs(s) < MAX_PARAMETER and 0 <= x < 1e15 else NAN for s, x in pairs]


def _binomial(pool: Pool, t: Term) -> Column:
    pairs = zip(*map(pool.values, t.args), strict=True)
    return [(n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma() for n, k in pairs]


SAMPLERS.update(
    dict.fromkeys(("sum", "prod", "integral"), _binder),
    uppergamma=_uppergamma,
    binomial=_binomial,
    zeta=lambda pool, t: [s.zeta() if abs(s) < 1e5 else NAN for s in pool.values(t.args[0])],
)
