"""Simple exact numbers near a given one."""

from __future__ import annotations

import math
from collections.abc import Iterator

from flint import arb, ctx, fmpq, fmpz, fmpz_mat

from ..kernel.algebra import polys
from ..kernel.terms import PI, E, Term, call, num
from .space import Ends, fraction, nearest_integer


def convergents(x: fmpq, count: int = 40) -> Iterator[fmpq]:
    """The best approximations by fractions, from the continued fraction."""
    p, q, last_p, last_q = fmpz(1), fmpz(0), fmpz(0), fmpz(1)
    for _ in range(count):
        whole = x.floor()
        p, q, last_p, last_q = whole * p + last_p, whole * q + last_q, p, q
        yield fmpq(p, q)
        if x == whole:
            return
        x = 1 / (x - whole)


def decade(x: fmpq) -> int:
    """About the floor of log10 |x|, for x that is not 0."""
    return math.floor(math.log10(int(abs(x.p))) - math.log10(int(x.q)))


def roundings(x: fmpq, digits: int) -> list[fmpq]:
    """The two decimals with that many digits that enclose x, the nearer first."""
    if x == 0:
        return [x]
    unit = fmpq(10) ** (decade(x) + 1 - digits)
    return sorted(((x / unit).floor() * unit, (x / unit).ceil() * unit), key=lambda rounded: abs(rounded - x))


def closed_forms(x: fmpq, bits: int = 36) -> Iterator[fmpq | Term]:
    """Short expressions that agree with x to that many bits."""
    if abs(x) < fmpq(1, 2**bits):
        yield fmpq(0)
    if x == 0 or abs(decade(x)) > 8:
        return
    with ctx.workprec(128):
        ball = arb(x)
        plain, turns, square, log, exp, of_e = (
            _small_fraction(image, bits)
            for image in (ball, ball / arb.pi(), ball**2, abs(ball).log(), ball.exp(), ball / arb.const_e())
        )
    if plain is not None:
        yield plain
        return
    if turns:
        yield polys.product_term(turns, ((PI, 1),))
    if square:
        yield call("sqrt", square) if x > 0 else -call("sqrt", square)
    if log:
        yield call("exp", log) if x > 0 else -call("exp", log)
    if exp:
        yield call("log", exp)
    if of_e:
        yield num(of_e) * E
    yield from _quadratic_surd(x, bits)


def _small_fraction(ball: arb, bits: int) -> fmpq | None:
    x = fraction(ball)
    if x is None:
        return None
    close = next((c for c in convergents(x) if abs(c - x) * 2**bits <= abs(x)), None)
    return close if close is not None and 2 * abs(close.p * close.q).bit_length() < bits + 8 else None


def _quadratic_surd(x: fmpq, bits: int) -> Iterator[Term]:
    """An integer relation between 1, x and x^2, by lattice reduction."""
    rows = [[*(int(i == j) for j in range(3)), (x**i * 2**bits).floor()] for i in range(3)]
    c, b, a, _ = fmpz_mat(rows).lll().tolist()[0]
    if a != 0 and b != 0 and max(abs(a), abs(b), abs(c)) < 2 ** (bits // 6) and b * b > 4 * a * c:
        centre, root = fmpq(-b, 2 * a), call("sqrt", fmpq(b * b - 4 * a * c, 4 * a * a))
        yield num(centre) + root if x > centre else num(centre) - root


def rounded_within(x: fmpq, ends: Ends, digits: int) -> fmpq:
    """A decimal that keeps that many digits of the distance from x to the nearest end, or to 0."""
    distance = min(abs(x - end) for end in (*ends, fmpq(0)) if end is not None)
    unit = fmpq(10) ** (decade(distance) - digits + 1) if distance else None
    return x if unit is None else nearest_integer(x / unit) * unit
