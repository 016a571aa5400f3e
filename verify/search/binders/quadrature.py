"""Series and integrals in doubles, at many points at once, each with a guess at its error. NaN stands for doubt."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kernel.clock import start_up
from ...kernel.functions import FUNCTIONS
from ...kernel.parser import instance
from ...kernel.terms import NEG_OO, OO, ZERO, Term, substitute, subterms

Array = NDArray[np.float64]
Values = dict[Term, Any]  # arrays that broadcast together

SERIES_TERMS = 160
NODES_PER_UNIT = 20
MAX_SIZE = 400_000
ROUNDING = 1e-11
# Across a kink or a jump, two rules may agree by chance.
_ROUGHNESS = {**dict.fromkeys(("abs", "min", "max"), 0.02), **dict.fromkeys(("piecewise", "floor", "ceil"), 0.09)}

_NUMPY: dict[str, Callable[..., Any]] = {
    **{
        op: getattr(np, op)
        for op in ("add", "exp", "log", "sqrt", "sin", "cos", "asin", "atan", "abs", "floor", "tanh")
    },
    **{"sub": np.subtract, "mul": np.multiply, "div": np.divide, "neg": np.negative, "pow": np.power},
    **{"min": np.minimum, "max": np.maximum, "piecewise": np.where, "and": np.logical_and, "or": np.logical_or},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal},
    "pi": lambda: np.pi,
}
_SCIPY = {
    **{op: op for op in ("gamma", "digamma", "erf", "erfc", "zeta")},
    **{"loggamma": "gammaln", "binomial": "binom", "besseli": "iv", "besselj": "jv"},
    **{"hermite": "eval_hermite", "gegenbauer": "eval_gegenbauer", "chebyshevt": "eval_chebyt"},
}


def estimate(binder: Term, known: Values) -> tuple[Array, Array]:
    """The value and the error of an integral or a series, whose variables have the known values."""
    body, x, lo, hi = binder.args
    if lo is NEG_OO:
        mirrored = substitute(body, {x: -x - 1 if binder.op == "sum" else -x})
        body, lo, hi = (body + mirrored, ZERO, OO) if hi is OO else (mirrored, -hi - int(binder.op == "sum"), OO)
    noise = max(ROUNDING, *(_ROUGHNESS.get(t.op, 0) for t in subterms(body) if x in t.free), 0)
    with np.errstate(all="ignore"):
        start = np.asarray(_value(lo, known))

        def f(nodes: Array) -> Array:
            inner = {y: np.asarray(known[y])[..., None] for y in body.free - {x}}
            values = _value(body, {**inner, x: nodes})
            return np.asarray(values + 0 * nodes)

        if binder.op == "sum":
            return _series(f, start, noise)
        return _integral(f, start, None if hi is OO else _value(hi, known) - start, noise)


def _value(t: Term, known: Values) -> Any:
    if t not in known:
        known[t] = _computed(t, known)
    return known[t]


def _computed(t: Term, known: Values) -> Any:
    if t.op == "num":
        return np.float64(float(t.value) if t.value.height_bits() < 1000 else np.nan)
    if t.op in _NUMPY and (t.op not in ("and", "or") or len(t.args) == 2):
        return _NUMPY[t.op](*(_value(arg, known) for arg in t.args))
    if t.op in _SCIPY:
        with start_up():
            from scipy import special
        *first, last = (_value(arg, known) for arg in t.args)
        if t.op == "hermite":  # scipy takes its degree only as an integer
            return special.eval_hermite(np.nan_to_num(first[0]).astype(int), last) + 0 * first[0]
        return getattr(special, _SCIPY[t.op])(*first, last)
    if t.op in FUNCTIONS and (function := FUNCTIONS[t.op]).equals:
        return _value(instance(function.parameters, function.equals, *t.args), known)
    is_small = np.broadcast(0, *(known[y] for y in t.free)).size * SERIES_TERMS < MAX_SIZE
    if is_small and (t.op == "integral" or (t.op == "sum" and t.args[3] is OO)):
        value, error = estimate(t, known)
        return np.where(error < 100 * ROUNDING * abs(value), value, np.nan)
    return np.float64(np.nan)


def _series(f: Callable[[Array], Array], start: Array, noise: float) -> tuple[Array, Array]:
    """Some terms, and the rest as an integral with the first correction of the midpoint rule."""
    terms = f(start[..., None] + np.arange(SERIES_TERMS + 1))
    head, size, edge = _total(terms[..., :-1], ends=(-1,))
    tail, error = _integral(f, start + SERIES_TERMS - 0.5, None, noise)
    step = terms[..., -1] - terms[..., -2]
    is_done = edge < ROUNDING * size / 1e3
    return (
        head + np.where(is_done, 0, tail + step / 24),
        ROUNDING * size + np.where(is_done, 0, error + abs(step) / 100),
    )


@cache
def _rule(is_finite: bool) -> tuple[Array, Array]:
    """The nodes and weights of the double exponential rule on (0, 1) or (0, oo)."""
    s = np.arange(-4 * NODES_PER_UNIT, 4 * NODES_PER_UNIT + 1) / NODES_PER_UNIT
    u, speed = np.exp(np.pi / 2 * np.sinh(s)), np.pi / 2 * np.cosh(s) / NODES_PER_UNIT
    return (u / (1 + u), speed * u / (1 + u) ** 2) if is_finite else (u, speed * u)


def _integral(f: Callable[[Array], Array], start: Array, width: Array | None, noise: float) -> tuple[Array, Array]:
    """The error is guessed from the rule with twice the step, the outermost terms, and how few nodes a peak spans."""
    nodes, weights = _rule(width is not None)
    scale = np.asarray(1.0 if width is None else width)[..., None]
    terms = f(start[..., None] + scale * nodes) * weights * scale
    fine, size, edge = _total(terms, ends=(0, -1))
    kept = np.nan_to_num(terms, posinf=0, neginf=0)
    span = size / abs(kept).max(axis=-1)
    error = 4 * abs(fine - 2 * kept[..., ::2].sum(axis=-1)) + 400 * edge + size * (noise + np.exp(-(span**2)))
    return np.where(10 * error < size, fine, np.nan), error


def _total(terms: Array, ends: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """The sum, the sum of sizes, and that of the outermost terms. Those that overflow at these ends are left out."""
    is_finite = np.isfinite(terms)
    kept = np.where(is_finite, terms, 0)
    first, last = is_finite.argmax(axis=-1), terms.shape[-1] - 1 - is_finite[..., ::-1].argmax(axis=-1)
    is_run = (is_finite.sum(axis=-1) == last - first + 1) & ((first == 0) | (0 in ends))
    outermost = [first] * (0 in ends) + [last, np.maximum(last - 1, 0)]
    edge = sum(abs(np.take_along_axis(kept, index[..., None], axis=-1)[..., 0]) for index in outermost)
    return np.where(is_run, kept.sum(axis=-1), np.nan), abs(kept).sum(axis=-1), np.asarray(edge)
