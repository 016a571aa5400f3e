"""Decimals that are rounded in a chosen direction."""

from __future__ import annotations

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

from flint import arb, ctx, fmpq

from ..kernel.errors import InputError, Rejected
from ..kernel.evaluation import Undefined, Unknown, rising_precision
from ..kernel.intervals import Interval
from ..kernel.terms import Term, rational

DOWN, NEAREST, UP = -1, 0, 1
MAX_DIGITS = 250
MAX_EXPONENT = 100_000  # binary


def check_digits(digits: int) -> None:
    if type(digits) is not int or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS}, not {digits!r}")


def bits_for(digits: int) -> int:
    return digits * 10 // 3 + 30


def _decimal(value: fmpq, digits: int, direction: int) -> Decimal:
    rounding = {DOWN: ROUND_FLOOR, NEAREST: ROUND_HALF_EVEN, UP: ROUND_CEILING}[direction]
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX).divide(Decimal(int(value.p)), Decimal(int(value.q)))


def rounded(value: fmpq, digits: int, direction: int = NEAREST) -> fmpq:
    """To that many significant digits."""
    return fmpq(*_decimal(value, digits, direction).as_integer_ratio())


def decimal_text(value: fmpq, digits: int, direction: int = NEAREST) -> str:
    number = _decimal(value, digits, direction)
    if -6 <= number.adjusted() < max(digits, 9):
        return f"{number:f}"
    return f"{number.normalize(Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):e}".replace("e+", "e")


def last_place(value: fmpq, digits: int) -> fmpq:
    """One unit in the last of that many significant digits."""
    return fmpq(10) ** (_decimal(abs(value), 1, DOWN).adjusted() + 1 - digits)


def centre_of(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent + mantissa.bit_length()) > MAX_EXPONENT:
        raise Rejected("the number is too large or too small to write out")
    return mantissa * fmpq(2) ** int(exponent)


def ends_of(term: Term, digits: int = 20) -> tuple[fmpq, fmpq] | None:
    """Fractions around the value of a closed term, which agree to that many digits if Arb can tell."""
    if (exact := rational(term)) is not None:
        return exact, exact
    bits, found = bits_for(digits), None
    for precision, evaluator in rising_precision({}, precisions=(bits + 20, 4 * bits, 16 * bits)):
        try:
            with ctx.workprec(precision):
                interval: Interval = evaluator.interval(term)
                is_narrow = interval.ball().rel_accuracy_bits() >= bits - 20
        except Unknown:
            continue
        except (Undefined, Rejected):
            break
        lo, hi = interval.rational_ends(MAX_EXPONENT)
        found = found if lo is None or hi is None else (lo, hi)
        if is_narrow:
            break
    return found


def value_of(term: Term, digits: int = 20) -> fmpq | None:
    ends = ends_of(term, digits)
    return None if ends is None else (ends[0] + ends[1]) / 2
