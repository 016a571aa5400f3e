"""The far end of a series or of an improper integral: a bound for it, or the certainty that it diverges."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, ctx, fmpq

from .evaluation import Evaluator, Undefined, Unknown
from .growth import LOG, LOGLOG, MIN_START, Growth, Monomial, monomial
from .intervals import WHOLE, ZERO_ONLY, Interval
from .ranges import log, power
from .terms import Term
from .values import Value, as_interval, compare

_0, _1 = fmpq(0), fmpq(1)
_SLOWEST_DIVERGENT = monomial(-_1, -_1)  # 1/(x log x)


def far_tail(evaluator: Evaluator, binder: Term, body: Term, x: Term, first: int) -> tuple[int, Interval]:
    """A cut N >= first, and the integral of the body from N on, or its sum over x > N if the binder is no integral.

    N grows until the tail is known to the working precision, or stops improving.
    """
    tolerance = typical_size(evaluator, body, x, first) * arb(2) ** (8 - ctx.prec)
    best: tuple[int, Interval] = (first, WHOLE)
    for cut in _cuts(first):
        try:
            growth = Growth(evaluator, x, cut)
            f = growth.expand(body)
        except Unknown:
            continue
        if growth.range([growth.collapse(f)], _SLOWEST_DIVERGENT).certainly_nonzero():
            raise Undefined(binder)
        tail = ZERO_ONLY
        for c, m in f:
            model, total = _model(m, cut, is_sum=binder.op != "integral")
            tail += growth.range([(c, m)], model) * total
        if tail.is_bounded() and (not best[1].is_bounded() or _width(tail) < _width(best[1]) / 4):
            best = cut, tail
            if _width(tail) <= tolerance:
                break
    if not best[1].is_bounded():
        raise Unknown
    return best


def tends_to_zero(evaluator: Evaluator, body: Term, x: Term, first: int) -> bool:
    """False if the body stays away from 0 in the end. Raises `Unknown` if neither is seen."""
    for cut in _cuts(first):
        try:
            growth = Growth(evaluator, x, cut)
            single = [growth.collapse(growth.expand(body))]
        except Unknown:
            continue
        if growth.range(single, monomial(_0, fmpq(-1, 16))).is_bounded():
            return True
        if growth.range(single).certainly_nonzero():
            return False
    raise Unknown


def typical_size(evaluator: Evaluator, body: Term, x: Term, first: int) -> arb:
    """A guess at the size of the total. It only sets how hard to work."""
    sizes = [arb(0)]
    for step in (1, 2, 5):
        try:
            sizes.append(abs(evaluator.at(x, fmpq(first + step)).interval(body)).hi)
        except (Unknown, Undefined):
            continue
    return max(sizes) if max(sizes).is_finite() else arb(1)


def _cuts(first: int) -> Iterator[int]:
    base = max(first, 0) + MIN_START
    for bits in (0, 2, 4, 6, 9, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256):
        if bits <= 2 * ctx.prec:
            yield base << bits


def _width(interval: Interval) -> arb:
    return (interval.hi - interval.lo).upper()


def _model(m: Monomial, cut: int, *, is_sum: bool) -> tuple[Monomial, Interval]:
    """A decreasing function to compare the monomial with, and its own tail. That is unbounded if none fits."""
    a, b = m.get(LOG, _0), m.get(LOGLOG, _0)
    # The sum of a decreasing function over x > N lies between its integrals from N + 1 and from N.
    start = Interval.between(cut, cut + 1 if is_sum else cut)
    if any(scale > LOG for scale in m):
        a, b = fmpq(-2), _0
    if compare(a, "==", -_1) and compare(b, "<", -_1):
        return monomial(-_1, _upper(b)), _power_tail(log(start), _upper(b))
    if not compare(a, "<", -_1):
        return {}, WHOLE
    rate = _upper(a) if compare(b, "<=", _0) else (7 * _upper(a) - 1) / 8
    return monomial(rate), _power_tail(start, rate)


def _upper(value: Value) -> fmpq:
    upper = value if isinstance(value, fmpq) else value.rational_ends()[1]
    assert upper is not None
    return upper


def _power_tail(start: Interval, rate: fmpq) -> Interval:
    """The integral of t^rate from the start on, for rate < -1."""
    raised = as_interval(rate + 1)
    return power(start, raised) / -raised
