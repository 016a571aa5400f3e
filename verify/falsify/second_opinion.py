"""Checks Arb against mpmath, which shares no code with it.

Each operation is checked alone, at a point of its arguments' enclosures, so cancellation raises no false alarm.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import mpmath
from flint import arb, ctx, fmpq

from ..kernel.evaluation import Evaluator
from ..kernel.functions import FUNCTIONS
from ..kernel.intervals import Interval
from ..kernel.terms import Term
from ..kernel.values import Value, as_interval

_mp = mpmath.mp.clone()
_LARGEST_ARGUMENT = 500  # of a special function: beyond it mpmath may take long
_ARITHMETIC = ("add", "sub", "mul", "neg", "abs")
REFERENCE: dict[str, Callable[..., Any]] = {
    **{name: getattr(_mp, name) for name in FUNCTIONS if hasattr(_mp, name)},
    **{op: getattr(operator, op) for op in (*_ARITHMETIC, "pow")},
    "div": operator.truediv,
    "min": min,
    "max": max,
    "pi": lambda: +_mp.pi,
    "uppergamma": _mp.gammainc,
    "chebyshevt": _mp.chebyt,
    "chebyshevu": _mp.chebyu,
}


class Disagreement(RuntimeError):
    """Two libraries differ on a value. That is a fault in one of them or in this toolkit."""


def compare(evaluator: Evaluator) -> int:
    """Checks the inexact values that the evaluator has computed at the working precision, and counts them."""
    values = [(term, value) for term, value in evaluator.known.items() if term.op in REFERENCE]
    return sum(_compare(term, value, evaluator) for term, value in values if isinstance(value, Interval))


def _compare(term: Term, enclosure: Interval, evaluator: Evaluator) -> bool:
    arguments = [evaluator.value(arg) for arg in term.args]
    limit = 10**30 if term.op in (*_ARITHMETIC, "div", "log", "sqrt", "atan") else _LARGEST_ARGUMENT
    if not enclosure.is_bounded() or not all(abs(as_interval(argument)).hi < limit for argument in arguments):
        return False
    longest = max([0, *(argument.height_bits() for argument in arguments if isinstance(argument, fmpq))])
    with _mp.workprec(2 * ctx.prec + 2 * longest):
        try:
            opinion = REFERENCE[term.op](*map(to_mpmath, arguments))
        except (ArithmeticError, ValueError, mpmath.libmp.NoConvergence):
            return False
        if not isinstance(opinion, _mp.mpf) or not _mp.isfinite(opinion):
            return False
        slack = _mp.ldexp(abs(opinion), 20 - ctx.prec)
        if not _exactly(enclosure.lo) - slack <= opinion <= _exactly(enclosure.hi) + slack:
            subject, other = evaluator.closed(term), _mp.nstr(opinion, 20)
            raise Disagreement(f"internal error: Arb puts {subject} in {enclosure}, and mpmath finds {other}")
    return True


def to_mpmath(value: Value) -> Any:
    return _mp.mpf(int(value.p)) / int(value.q) if isinstance(value, fmpq) else _exactly(value.lo)


def _exactly(end: arb) -> Any:
    mantissa, exponent = end.man_exp()
    return _mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))
