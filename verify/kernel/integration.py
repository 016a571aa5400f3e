"""Definite integrals, proper and improper. An integral with its ends reversed changes sign."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flint import acb, arb, ctx, fmpq

from .calculus import continuity_conditions
from .continuation import Continuation
from .definedness import conditions
from .errors import Rejected, TooLarge
from .evaluation import Evaluator, Undefined, Unknown, each
from .intervals import ZERO_ONLY, Interval
from .tails import far_tail
from .terms import NEG_OO, OO, REAL, ZERO, Term, fresh, is_infinite, num, relation, substitute
from .values import Value

MAX_PRECISION = 1_500
Integrand = Callable[[acb, bool], acb]


def integral(evaluator: Evaluator, term: Term) -> Value:
    lo, hi = term.args[2:]
    ends = each(evaluator.interval, [end for end in (lo, hi) if not is_infinite(end)])
    if term.args[1].sort != REAL or lo is OO or hi is NEG_OO or not all(end.is_bounded() for end in ends):
        raise Unknown
    if len(ends) == 2:
        if evaluator.truth(relation(lo, "==", hi)):
            return fmpq(0)
        if ends[0].certainly(">", ends[1]):
            return -_forward(evaluator, term, hi, lo)
        if not ends[0].certainly("<", ends[1]):
            return (ends[1] - ends[0]) * _bounded_range(evaluator, term, ends[0].hull(ends[1]))
    return _forward(evaluator, term, lo, hi)


def _forward(evaluator: Evaluator, term: Term, lo: Term, hi: Term) -> Interval:
    """The range is cut into a middle, where the integrand is bounded, and two ends that may be singular."""
    body, t = term.args[:2]
    x = fresh(t, {t} | term.free)
    finite = [evaluator.interval(end) for end in (lo, hi) if not is_infinite(end)]
    far = _at_least(max([arb(0), *(abs(end).hi for end in finite)]) + 1)
    near = _at_least((Interval.of(4) / (finite[1] - finite[0])).hi) if len(finite) == 2 else 4
    cuts: list[Term] = []
    far_parts: list[tuple[Term, int]] = []
    for end, outward in ((lo, -1), (hi, 1)):
        if is_infinite(end):
            cuts.append(num(outward * far))
            far_parts.append((substitute(body, {t: x if outward > 0 else -x}), far))
        elif _is_regular(evaluator, term, end):
            cuts.append(end)
        else:
            cuts.append(end - fmpq(outward, near))
            far_parts.append((substitute(body, {t: end - outward / x}) / x**2, near))

    def to_infinity(part: tuple[Term, int]) -> Interval:
        cut, tail = far_tail(evaluator, term, part[0], x, part[1])
        return _bounded(evaluator, term, part[0], x, arb(part[1]), arb(cut)) + tail

    a, b = (evaluator.interval(cut).ball() for cut in cuts)
    pieces = [lambda: _bounded(evaluator, term, body, t, a, b), lambda: sum(each(to_infinity, far_parts), ZERO_ONLY)]
    return sum(each(lambda piece: piece(), pieces), ZERO_ONLY)


def _at_least(size: arb) -> int:
    upper = Interval.around(size).rational_ends()[1]
    if upper is None:
        raise Unknown
    return max(1, int(upper.ceil()))


def _is_regular(evaluator: Evaluator, term: Term, end: Term) -> bool:
    """Whether the integrand is bounded on both sides of the end."""
    at, slack = evaluator.interval(end).ball(), arb(0, arb(2) ** (-ctx.prec // 2))
    try:
        _bounded_range(evaluator, term, Interval.around(slack if at.is_zero() else at + at * slack))
    except Unknown:
        return False
    return True


def _bounded_range(evaluator: Evaluator, term: Term, over: Interval) -> Interval:
    try:
        values = evaluator.at(term.args[1], over).interval(term.args[0])
    except Undefined:
        raise Unknown from None
    if not values.is_bounded():
        raise Unknown
    return values


def _bounded(evaluator: Evaluator, term: Term, body: Term, t: Term, a: arb, b: arb) -> Interval:
    """The integral over [a, b]. It is finite only if the body is defined throughout."""
    continuation = Continuation(evaluator, body, t)

    def integrand(z: acb, is_analytic: bool) -> acb:
        if is_analytic:
            return continuation(z)
        if z.real.rel_accuracy_bits() > ctx.prec // 2:
            try:
                return continuation(z)
            except Unknown:
                pass
        try:
            return acb(evaluator.at(t, Interval.around(z.real)).interval(body).ball())
        except Undefined:
            if a < z.real < b:
                raise Undefined(term) from None
            raise Unknown from None

    try:
        return Interval.around(quadrature(integrand, a, b).real)
    except Unknown:
        _look_for_a_gap(evaluator, term, body, t, a, b)
        raise


def _look_for_a_gap(evaluator: Evaluator, term: Term, body: Term, t: Term, a: arb, b: arb) -> None:
    """Bisects toward a place where the body is not seen to be defined, and tries the simplest fractions there."""
    # Both ends are rounded inward: a gap just outside the range shows nothing.
    lo, hi = Interval.around(a).rational_ends()[1], Interval.around(b).rational_ends()[0]
    pending = [(lo, hi)] if lo is not None and hi is not None and lo < hi else []
    for _ in range(200):
        if not pending:
            return
        lo, hi = pending.pop()
        simplest = simplest_between(lo, hi)
        try:
            evaluator.at(t, simplest).value(body)
            evaluator.at(t, Interval.between(lo, hi)).value(body)
        except Undefined:
            raise Undefined(term) from None
        except Unknown:
            if _crosses_a_pole(evaluator, body, t, lo, hi):
                raise Undefined(term) from None
            pending += [((lo + hi) / 2, hi), (lo, (lo + hi) / 2)]


def _crosses_a_pole(evaluator: Evaluator, body: Term, t: Term, lo: fmpq, hi: fmpq) -> bool:
    """Whether a denominator is continuous on [lo, hi] and has opposite signs at the two ends."""
    across = evaluator.at(t, Interval.between(lo, hi))
    for denominator in (c.args[0] for c in conditions(body) if c.op == "!=" and c.args[1] is ZERO):
        with suppress(Unknown, Undefined, Rejected):
            across.value(denominator)
            left, right = (evaluator.at(t, end).interval(denominator) for end in (lo, hi))
            if (left * right).certainly_negative() and all(map(across.truth, continuity_conditions(denominator, t))):
                return True
    return False


def simplest_between(lo: fmpq, hi: fmpq) -> fmpq:
    """The fraction with the least denominator that lies strictly between two others."""
    if hi <= 0:
        return -simplest_between(-hi, -lo)
    whole = lo.floor()
    if lo < 0 or whole + 1 < hi:
        return fmpq(0 if lo < 0 else whole + 1)
    if lo == whole:
        return whole + 1 / fmpq((1 / (hi - whole)).floor() + 1)
    return whole + 1 / simplest_between(1 / (hi - whole), 1 / (lo - whole))


def quadrature(integrand: Integrand, a: arb, b: arb) -> acb:
    """Arb's Gauss-Legendre quadrature along the real line.

    The integrand raises `Unknown` where it has no bound, and, if its flag is set, where it may not be holomorphic.
    """
    if ctx.prec > MAX_PRECISION:
        raise TooLarge(f"integrals are evaluated to at most {MAX_PRECISION} bits")
    if b > a * 2**200 > 0:  # Arb halves the range, which would take too long to reach the small end
        middle = (a * b).sqrt().mid()
        return quadrature(integrand, a, middle) + quadrature(integrand, middle, b)
    failures: list[BaseException] = []

    def guarded(z: acb, is_analytic: bool) -> acb:
        try:
            return acb(0) if failures else integrand(z, is_analytic)
        except Unknown:
            return acb("nan")
        except BaseException as error:  # Arb's loop would ignore even Ctrl-C. Zeros end it quickly
            failures.append(error)
            return acb(0)

    steps = [(b - a) * i / 17 for i in (1, 4, 8, 13, 16)] + ([a / 3] if b > 2 * a > 0 else [])
    samples = [abs(guarded(acb((a + step).mid()), False) * step) for step in steps]
    size = max([arb(0), *(sample.lower() for sample in samples if sample.is_finite())])
    tolerance = arb(2) ** (10 - ctx.prec)
    limits: dict[str, Any] = {"eval_limit": 400 * ctx.prec, "depth_limit": 4_000, "use_heap": True}
    result = acb.integral(guarded, a, b, rel_tol=tolerance, abs_tol=(size * tolerance).upper(), **limits)
    if failures:
        raise failures[0]
    if not result.is_finite():
        raise Unknown
    return result
