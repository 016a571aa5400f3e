"""The smooth functions of one argument on a tape: their ranges, domains and Taylor series."""

from __future__ import annotations

from ..intervals import Interval
from .balls import ONE_ONLY, UNIT, ZERO, ZERO_ONLY, around, atan, cos, exact, exp, log, sin, sqrt
from .models import constant_term, distance, set_series, whole_number
from .tape import ATAN, COS, EXP, LOG, RECIPROCAL, ROOT, SIN, SQRT
from .workspace import Workspace


def unary_range(op: int, exponent: Interval, x: Interval) -> Interval:
    if op == RECIPROCAL:
        return ONE_ONLY / x
    if op == SQRT:
        return sqrt(x)
    if op == ROOT:
        return exp(exponent * log(x)) if x.hi > ZERO else ZERO_ONLY
    if op == EXP:
        return exp(x)
    if op == LOG:
        return log(x)
    if op == ATAN:
        return atan(x)
    return sin(x) if op == SIN else cos(x)


def is_smooth_on(op: int, x: Interval) -> bool:
    if op == RECIPROCAL:
        return x.lo > ZERO or x.hi < ZERO
    return x.lo > ZERO or op not in (LOG, SQRT, ROOT)


def is_defined_on(op: int, x: Interval) -> bool:
    return is_smooth_on(op, x) or (x.lo >= ZERO and op in (SQRT, ROOT))


def expand(w: Workspace, op: int, exponent: Interval, c: Interval) -> None:
    """Puts the Taylor coefficients at the point c in `series`, by the function's differential equation."""
    a = w.series
    a[0] = unary_range(op, exponent, c)
    if op in (SQRT, RECIPROCAL):
        exponent = around(exact(0.5 if op == SQRT else -1.0))
    for k in range(1, w.order + 1):
        if op == EXP:
            scaled = a[k - 1]
        elif op in (SIN, COS):
            scaled = -a[k - 2] / whole_number(k - 1) if k > 1 else cos(c) if op == SIN else -sin(c)
        elif op == ATAN:
            scaled = whole_number(2 - 2 * k) * c * a[k - 1] - whole_number(k - 2) * a[k - 2] if k > 1 else ONE_ONLY
            scaled = scaled / (ONE_ONLY + c.power(2))
        elif op == LOG:
            scaled = (whole_number(1 - k) * a[k - 1] if k > 1 else ONE_ONLY) / c
        else:
            scaled = (exponent - whole_number(k - 1)) * a[k - 1] / c
        a[k] = scaled / whole_number(k)


def remainder_at(w: Workspace, op: int, exponent: Interval, c: Interval, x: Interval) -> Interval:
    step, polynomial = x - c, w.series[w.order]
    for k in range(w.order):
        polynomial = polynomial * step + w.series[w.order - 1 - k]
    return unary_range(op, exponent, x) - polynomial


def compose(w: Workspace, node: int, a: int) -> bool:
    """Makes the model of a function of the node a, if it is smooth from the centre of expansion across a's range."""
    op, exponent, point = w.op[node], w.value[node], constant_term(w, a)
    c, n = around(point), w.order + 1
    x = w.range[a].hull(c)
    if not (x.is_bounded() and is_smooth_on(op, x)):
        return False
    expand(w, op, exponent, c)
    step = around(distance(x, point))
    if op == ATAN:
        # Lagrange's remainder. The derivative of order n is at most (n - 1)! / (1 + x^2)^(n/2) in size.
        remainder = UNIT * (step / sqrt(ONE_ONLY + x.power(2))).power(n) / whole_number(n)
    elif op in (SIN, COS):
        remainder = UNIT * abs(sin(x) if (op == SIN) == (n & 1 == 0) else cos(x))
        for k in range(1, n + 1):
            remainder = remainder * step / whole_number(k)
    else:
        # The derivative of order n keeps one sign, so the remainder is monotone on each side of c, where it is 0.
        ends = remainder_at(w, op, exponent, c, around(x.lo)).hull(remainder_at(w, op, exponent, c, around(x.hi)))
        remainder = ends.hull(ZERO_ONLY)
    set_series(w, node, a, remainder)
    return True
