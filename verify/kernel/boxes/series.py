"""Taylor series of high order in one variable, in Arb.

With x = centre + half-width * t, a node is its series at the centre up to degree n - 1, plus c * t^n, where c lies in
coefficient n of its series about a ball that holds the whole box (Lagrange).
"""

from __future__ import annotations

from contextlib import suppress

from flint import arb, arb_poly, arb_series, ctx

from ..intervals import Interval
from ..terms import Term
from . import tape as ops
from .evaluation import TRUE, UNDECIDED, closes, decide, stand_in
from .unary import is_smooth_on
from .workspace import Workspace

BITS_PER_TERM = 5
MAX_PIECES = 400  # into which the polynomial of one leaf is halved
_METHODS = {ops.SQRT: "sqrt", ops.EXP: "exp", ops.LOG: "log", ops.SIN: "sin", ops.COS: "cos", ops.ATAN: "atan"}
_FOREIGN_METHODS = {"erf": "erf", "erfc": "erfc", "gamma": "gamma", "loggamma": "lgamma"}
_HALVES = arb_poly([-0.5, 0.5]), arb_poly([0.5, 0.5])


class _NotSmooth(Exception):
    pass


def closes_by_series(w: Workspace) -> bool:
    if closes(w, 0):
        return True
    lo, hi = map(arb, w.boxes[2 * w.top : 2 * w.top + 2])
    if not (lo.is_finite() and hi.is_finite()):
        return False
    outer, ctx.cap = ctx.cap, ctx.prec // BITS_PER_TERM + 1
    try:
        half = (hi - lo) / 2
        near, across = _Expansion(w, (lo + hi) / 2, half), _Expansion(w, lo.union(hi), half)
        for node in range(w.size):
            if w.op[node] > ops.CLAIM:
                decide(w, node)
            elif w.op[node] == ops.CLAIM and w.truth[node] == UNDECIDED:
                margin = w.args[w.first[node]]
                with suppress(_NotSmooth):
                    error = abs(across.of(margin)[ctx.cap - 1])
                    if _exceeds(arb_poly(near.of(margin).coeffs()[: ctx.cap - 1]), error):
                        w.truth[node] = TRUE
    finally:
        ctx.cap = outer
    return w.truth[w.size - 1] == TRUE


def _exceeds(polynomial: arb_poly, floor: arb) -> bool:
    """Whether it is shown to be above the floor on [-1, 1]."""
    pending = [polynomial]
    for _ in range(MAX_PIECES):
        piece = pending.pop()
        room = piece[0] - floor
        if not room > 0:
            return False
        if not room > sum(map(abs, piece.coeffs()[1:])):
            pending += [piece(half) for half in _HALVES]
        if not pending:
            return True
    return False


class _Expansion:
    """The series of the nodes in t, where the variable is origin + half * t."""

    def __init__(self, w: Workspace, origin: arb, half: arb) -> None:
        self.w, self.known = w, {0: arb_series([origin, half])}

    def of(self, node: int) -> arb_series:
        if node not in self.known:
            self.known[node] = self._expand(node)
        return self.known[node]

    def _expand(self, node: int) -> arb_series:
        w = self.w
        op, args, whole, value, weights = w.tape.nodes[node]
        if op in (ops.CONSTANT, ops.SUM):
            parts = (self.of(arg) * arb(weight) for arg, weight in zip(args, weights, strict=True))
            return sum(parts, arb_series([w.value[node].ball()]))
        if op == ops.PRODUCT:
            return self.of(args[0]) * self.of(args[1])
        if op == ops.POWER:
            return _power(self.of(args[0]), whole)
        if (same := stand_in(w, node)) >= 0:
            return self.of(same)
        if op >= ops.RECIPROCAL:
            x = self._smooth_argument(op, args[0])
            if op in _METHODS:
                return _apply(_METHODS[op], x)
            return 1 / x if op == ops.RECIPROCAL else (x.log() * w.value[node].ball()).exp()
        if isinstance(value, Term) and value.op in _FOREIGN_METHODS:
            # The gamma functions are taken only on positive numbers, like the logarithm.
            return _apply(
                _FOREIGN_METHODS[value.op], self._smooth_argument(ops.LOG if "gamma" in value.op else ops.EXP, args[0])
            )
        raise _NotSmooth

    def _smooth_argument(self, op: int, node: int) -> arb_series:
        x = self.of(node)
        if not (x[0].is_finite() and is_smooth_on(op, Interval.around(x[0]))):
            raise _NotSmooth
        return x


def _apply(method: str, x: arb_series) -> arb_series:
    result: arb_series = getattr(x, method)()
    return result


def _power(x: arb_series, exponent: int) -> arb_series:
    if exponent < 2:
        return x if exponent else arb_series([1])
    root = _power(x, exponent // 2)
    return root * root * x if exponent % 2 else root * root
