"""The far end of a series or of an improper integral: a bound for it, or the certainty that it diverges."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx, fmpq

from .calculus import derivative
from .errors import Rejected
from .evaluation import Evaluator, Undefined, Unknown
from .growth import LOG, LOGLOG, MIN_START, Expansion, Growth, Monomial, monomial
from .intervals import UNIT, WHOLE, ZERO_ONLY, Interval
from .ranges import ELEMENTARY, log, power
from .terms import ONE, REAL, Term, fresh, make, substitute
from .values import Value, as_interval, compare

_0, _1 = fmpq(0), fmpq(1)
_HALF = Interval.of(fmpq(1, 2))
_SLOW_DECAY = monomial(_0, fmpq(-1, 16))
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
        tail = sum(_tails(growth, f, cut, is_sum=binder.op != "integral"), ZERO_ONLY)
        with suppress(Unknown):
            tail = tail.intersect(_wave_tail(evaluator, binder, body, x, cut))
        if tail.is_bounded() and (not best[1].is_bounded() or _width(tail) < _width(best[1]) / 4):
            best = cut, tail
            # The part before the cut is followed wave by wave, so it must stay short.
            if _width(tail) <= tolerance or (cut - first > 8 * ctx.prec and _oscillates(growth)):
                break
    if not best[1].is_bounded():
        raise Unknown
    return best


def _tails(growth: Growth, f: Expansion, cut: int, *, is_sum: bool) -> Iterator[Interval]:
    for c, m in f:
        model, total = _model(m, cut, is_sum=is_sum)
        yield growth.range([(c, m)], model) * total


def _oscillates(growth: Growth) -> bool:
    angles = [t.args[0] for t in growth.known if t.op in ("sin", "cos")]
    return not all(growth.range(growth.expand(angle)).is_bounded() for angle in angles)


def _wave_tail(evaluator: Evaluator, binder: Term, body: Term, x: Term, cut: int) -> Interval:
    """For g(x) sin(a*x + b), or cos. Partial integrals of the wave are at most 2/|a|, and sums 1/|sin(a/2)|.

    If g tends to 0, the tail is at most that bound times the integral of |g'|, by parts. If g stays away from 0, there
    is no limit: each half wave adds too much, and sin(a*k + b) does not tend to 0 unless sin(a) is 0.
    """
    amplitude, angle = _wave_factor(body, x)
    try:
        a = evaluator.at(x, _1).interval(angle) - evaluator.at(x, _0).interval(angle)
        y = fresh(x, {x} | body.free, REAL)
        g, growth = substitute(amplitude, {x: y}), Growth(evaluator, y, cut)
        size, slope = [growth.collapse(growth.expand(g))], derivative(g, y, two_sided=True)
    except (Undefined, Rejected):
        raise Unknown from None
    is_sum, sin = binder.op != "integral", ELEMENTARY["sin"]
    if growth.range(size).certainly_nonzero() and (sin(a) if is_sum else a).certainly_nonzero():
        raise Undefined(binder)
    rate = sin(a * _HALF) if is_sum else a * _HALF
    if not (rate.certainly_nonzero() and growth.range(size, _SLOW_DECAY).is_bounded()):
        raise Unknown
    return UNIT * sum(map(abs, _tails(growth, growth.expand(slope), cut, is_sum=False)), ZERO_ONLY) / rate


def _wave_factor(t: Term, x: Term) -> tuple[Term, Term]:
    """g and the angle, if t is g times the sine or cosine of an angle that is linear in x."""
    if t.op in ("sin", "cos") and x in t.free and _is_linear(t.args[0], x):
        return ONE, t.args[0]
    for i in range({"mul": 2, "div": 1, "neg": 1}.get(t.op, 0)):
        with suppress(Unknown):
            rest, angle = _wave_factor(t.args[i], x)
            return make(t.op, *t.args[:i], rest, *t.args[i + 1 :]), angle
    raise Unknown


def _is_linear(t: Term, x: Term) -> bool:
    holders = [i for i, arg in enumerate(t.args) if x in arg.free]
    is_allowed = (
        t.op in ("add", "sub", "neg") or (t.op == "mul" and len(holders) == 1) or (t.op, holders) == ("div", [0])
    )
    return t is x or (is_allowed and all(_is_linear(t.args[i], x) for i in holders))


def tends_to_zero(evaluator: Evaluator, body: Term, x: Term, first: int) -> bool:
    """False if the body stays away from 0 in the end. Raises `Unknown` if neither is seen."""
    for cut in _cuts(first):
        try:
            growth = Growth(evaluator, x, cut)
            single = [growth.collapse(growth.expand(body))]
        except Unknown:
            continue
        if growth.range(single, _SLOW_DECAY).is_bounded():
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
