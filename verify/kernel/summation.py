"""Sums and products: term by term when short, by a contour integral when long, with a bounded tail when infinite."""

from __future__ import annotations

from collections.abc import Iterator

from flint import acb, arb, ctx, fmpq

from .continuation import Continuation
from .evaluation import Evaluator, Undefined, Unknown, each
from .integration import quadrature
from .intervals import Interval
from .tails import far_tail, tends_to_zero
from .terms import INT, NEG_OO, ONE, OO, Term, call, is_infinite, num, substitute, subterms
from .values import Value, apply, total

_RUN = 32  # terms added one by one, where the summand is not holomorphic
_MAX_FACTORS = 20_000


def sum_or_product(evaluator: Evaluator, term: Term) -> Value:
    body, k, lo, hi = term.args
    if k.sort != INT or lo is OO or hi is NEG_OO:
        raise Unknown
    first, last = each(lambda end: None if is_infinite(end) else evaluator.integer(end), (lo, hi))
    if term.op == "sum":
        return _sum(evaluator, term, body, first, last)
    if first is not None and last is not None and last - first < _MAX_FACTORS:
        return _fold("mul", evaluator, body, k, first, last)
    try:
        return apply("exp", _sum(evaluator, term, call("log", body), first, last))
    except Undefined:  # a logarithm may be undefined, or diverge, where the product is not
        raise Unknown from None


def _fold(op: str, evaluator: Evaluator, body: Term, k: Term, first: int, last: int) -> Value:
    result: Value = fmpq(op == "mul")
    evaluator.work.spend(max(0, last + 1 - first))
    for value in each(lambda i: evaluator.at(k, fmpq(i)).value(body), range(first, last + 1)):
        result = apply(op, result, value)
    return result


def _sum(evaluator: Evaluator, term: Term, body: Term, first: int | None, last: int | None) -> Value:
    k = term.args[1]
    if first is not None:
        return _series(evaluator, term, body, first) if last is None else _finite(evaluator, body, k, first, last)
    mirrored = substitute(body, {k: -k})
    halves = [(body, 0), (mirrored, 1)] if last is None else [(mirrored, -last)]
    return total(each(lambda half: _series(evaluator, term, *half), halves))


def _series(evaluator: Evaluator, term: Term, body: Term, first: int) -> Value:
    k = term.args[1]
    _fold("add", evaluator, body, k, first, first + 3)  # an undefined term settles it, whatever the tail does
    if pair := _by_parity(evaluator, body, k, first):
        # If its terms tend to 0, a series converges exactly when the series of their pairs does.
        if not all(each(lambda half: tends_to_zero(evaluator, half, k, 0), pair)):
            raise Undefined(term)
        body, first = pair[0] + pair[1], 0
    cut, tail = far_tail(evaluator, term, body, k, first)
    return apply("add", _finite(evaluator, body, k, first, cut), tail)


def _by_parity(evaluator: Evaluator, body: Term, k: Term, first: int) -> tuple[Term, Term] | None:
    """If the body has powers such as (-1)^k: its terms at first + 2k and at first + 2k + 1, without them."""
    try:
        powers = [t for t in _outside_binders(body) if _alternates(evaluator, t, k)]
        halves = []
        for start in (first, first + 1):
            signs = {t: -1 if evaluator.at(k, fmpq(start)).integer(t.args[1]) % 2 else 1 for t in powers}
            plain = {
                t: sign * (ONE if t.args[0] is num(-1) else (-t.args[0]) ** t.args[1]) for t, sign in signs.items()
            }
            halves.append(substitute(substitute(body, plain), {k: start + 2 * k}))
    except (Unknown, Undefined):
        return None
    return (halves[0], halves[1]) if powers else None


def _outside_binders(term: Term) -> Iterator[Term]:
    """Subterms that use no variable of an inner binder."""
    inner = {t.args[1] for t in subterms(term) if t.op in ("sum", "prod", "integral", "diff")}
    return (t for t in subterms(term) if inner.isdisjoint(t.free))


def _alternates(evaluator: Evaluator, t: Term, k: Term) -> bool:
    """A negative constant to a polynomial in k with integer coefficients, whose parity is set by that of k."""
    if t.op != "pow" or k in t.args[0].free or k not in t.args[1].free or t.args[1].sort != INT:
        return False
    is_polynomial = all(k not in s.free or s.op in ("var", "add", "sub", "mul", "neg") for s in subterms(t.args[1]))
    return is_polynomial and evaluator.interval(t.args[0]).certainly_negative()


def _finite(evaluator: Evaluator, body: Term, k: Term, first: int, last: int) -> Value:
    if last - first < 4 * ctx.prec:
        return _fold("add", evaluator, body, k, first, last)
    if pair := _by_parity(evaluator, body, k, first):
        halves = [_finite(evaluator, half, k, 0, (last - first - odd) // 2) for odd, half in enumerate(pair)]
        return total(halves)
    f, height = Continuation(evaluator, body, k), ctx.prec // 8
    parts: list[Value] = []
    while first <= last:
        end, mass = _holomorphic_stretch(f, first, last, height)
        if end - first >= 8 * _RUN:
            parts.append(_by_contour(f, first, end, height, mass))
        else:
            end = min(last, max(end, first + _RUN))
            parts.append(_fold("add", evaluator, body, k, first, end))
        first = end + 1
    return total(parts)


def _holomorphic_stretch(f: Continuation, first: int, last: int, height: int) -> tuple[int, arb]:
    """How far f is seen to be holomorphic within `height` of the real line, and a bound on the integral of |f|."""
    end, length, mass = first - 1, _RUN, arb(0)
    while end < last:
        length = min(length, last - end)
        try:
            middle = arb(fmpq(2 * end + 1 + length, 2))
            bound = abs(f(acb(middle + arb(0, arb(length) / 2), arb(0, height)))).upper()
            # Wide balls overestimate. A bound far above the values on the line would spoil the result.
            on_line = max(abs(f(acb(i))).upper() for i in (end + 1, end + length))
            if not bound * length <= (on_line * length + mass) * arb(2) ** (ctx.prec // 4):
                raise Unknown
        except Unknown:
            if length <= _RUN:
                break
            length //= 4
            continue
        end, length, mass = end + length, 2 * length, (mass + bound * length).upper()
    return end, mass


def _by_contour(f: Continuation, first: int, last: int, height: int, mass: arb) -> Interval:
    """The Abel-Plana formula (DLMF 2.10.2), from the residues of f(z) cot(pi z) in a rectangle of height H:

    the sum is the integral of f over [a, b] = [first - 1/2, last + 1/2], plus V(a) - V(b), plus an error of at most
    2 * mass / (exp(2 pi H) - 1). V(x) is twice the integral of Im f(x + iy) / (exp(2 pi y) + 1) over [0, H].
    """
    a, b, turn = arb(fmpq(2 * first - 1, 2)), arb(fmpq(2 * last + 1, 2)), 2 * arb.pi()

    def side(x: arb) -> arb:
        return 2 * quadrature(lambda y, _: f(x + acb(0, 1) * y) / ((turn * y).exp() + 1), arb(0), arb(height)).imag

    error = arb(0, (2 * mass / (turn * height).expm1()).upper())
    return Interval.around(quadrature(lambda z, _: f(z), a, b).real + side(a) - side(b) + error)
