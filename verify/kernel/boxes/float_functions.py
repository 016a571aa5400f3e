"""exp, log, sqrt, sin, cos and atan on spans of doubles, from polynomial kernels.

`kernel_statements` says how far each polynomial is from its function. Their certificates are in
certificates/float-kernels, and replay in Arb alone.
"""

from __future__ import annotations

import math

from .floats import (
    INF,
    LARGEST,
    NONNEGATIVE,
    ONE_ONLY,
    UNDERFLOW,
    UNIT,
    ZERO_ONLY,
    Span,
    around,
    down,
    from_bits,
    to_bits,
    up,
)

LOG_2 = Span(0.6931471805599453, 0.6931471805599454)
HALF_PI = Span(1.5707963267948966, 1.5707963267948968)
QUARTER_PI = Span(0.7853981633974483, 0.7853981633974484)

# exp(r) is about EXP(r), cos(r) about COS(r^2), sin(r) about r*SIN(r^2),
# and likewise for atan and atanh. Each is used for |r| up to its reach.
EXP_DEGREE, WAVE_DEGREE, ATAN_DEGREE, ATANH_DEGREE = 13, 8, 21, 11
EXP = [1 / math.factorial(k) for k in range(EXP_DEGREE + 1)]
COS = [(-1) ** k / math.factorial(2 * k) for k in range(WAVE_DEGREE + 1)]
SIN = [(-1) ** k / math.factorial(2 * k + 1) for k in range(WAVE_DEGREE + 1)]
ATAN = [(-1) ** k / (2 * k + 1) for k in range(ATAN_DEGREE + 1)]
ATANH = [1 / (2 * k + 1) for k in range(ATANH_DEGREE + 1)]
EXP_REACH, WAVE_REACH, ATAN_REACH, ATANH_REACH = 0.375, 0.8125, 0.421875, 0.1875
_FARTHEST = 2.0**40
APPROXIMATION_ERROR = 2.0**-52
# Horner's rule errs by at most 2^-53 times the sum of (2k + 1) |c_k| |z|^k (Higham, 5.1), but for terms of order
# 2^-106. That sum is below 3 for each kernel, and the slope of each is below 2.
KERNEL_ERROR = APPROXIMATION_ERROR + 2.0**-51


def kernel_statements() -> dict[str, str]:
    """An odd function f is within |r| times the error of r*K(r^2), as the slopes of the two are within the error."""

    def fraction(x: float) -> str:
        return "({}/{})".format(*x.as_integer_ratio())

    def polynomial(coefficients: list[float], step: int, is_slope: bool = False) -> str:
        terms = enumerate(coefficients)
        return " + ".join(f"{2 * k + 1 if is_slope else 1}*{fraction(c)}*r^{step * k}" for k, c in terms)

    errors = {
        "exp": (f"{polynomial(EXP, 1)} - exp(r)", EXP_REACH),
        "cos": (f"{polynomial(COS, 2)} - cos(r)", WAVE_REACH),
        "sin": (f"{polynomial(SIN, 2, True)} - cos(r)", WAVE_REACH),
        "atan": (f"{polynomial(ATAN, 2, True)} - 1/(1 + r^2)", ATAN_REACH),
        "atanh": (f"{polynomial(ATANH, 2, True)} - 1/(1 - r^2)", ATANH_REACH),
    }
    bound = fraction(APPROXIMATION_ERROR)
    return {name: f"abs({error}) <= {bound} for r in [-{reach}, {reach}]" for name, (error, reach) in errors.items()}


def kernel(coefficients: list[float], degree: int, z: Span) -> Span:
    """What the polynomial stands for, on a narrow span within its reach."""
    value = 0.0
    for k in range(degree + 1):
        value = value * z.lo + coefficients[degree - k]
    error = up(KERNEL_ERROR + 2.0 * up(z.hi - z.lo))
    return Span(down(value - error), up(value + error))


def nearest(x: float) -> int:
    return int(x + 0.5) if x >= 0.0 else -int(0.5 - x)


def exp_at(x: float) -> Span:
    if x < -708.0:
        return Span(0.0, 2.0 * UNDERFLOW)
    if x > 709.0:
        return Span(0.25 * LARGEST, INF)
    k = nearest(x / LOG_2.lo)
    return kernel(EXP, EXP_DEGREE, around(x) - around(float(k)) * LOG_2) * around(from_bits((k + 1023) << 52))


def exp(x: Span) -> Span:
    lower = exp_at(x.lo)
    return lower if x.lo == x.hi else Span(lower.lo, exp_at(x.hi).hi)


def log_at(x: float) -> Span:
    """x is 2^k * m with m near 1, and log(m) is 2*atanh((m - 1)/(m + 1))."""
    if x < UNDERFLOW:
        return Span(-INF, -708.0)
    if x == INF:
        return Span(709.0, INF)
    k = (to_bits(x) >> 52) - 1023
    m = from_bits(to_bits(x) - (k << 52))
    if m > 1.4142:
        k, m = k + 1, 0.5 * m
    r = (around(m) - ONE_ONLY) / (around(m) + ONE_ONLY)
    return around(float(k)) * LOG_2 + (r + r) * kernel(ATANH, ATANH_DEGREE, r.power(2))


def log(x: Span) -> Span:
    lower = log_at(x.lo)
    return lower if x.lo == x.hi else Span(lower.lo, log_at(x.hi).hi)


def sqrt(x: Span) -> Span:
    x = x.intersect(NONNEGATIVE)
    return Span(down(math.sqrt(x.lo)), up(math.sqrt(x.hi))) if x.lo <= x.hi else ZERO_ONLY


def small_atan(r: Span) -> Span:
    return r * kernel(ATAN, ATAN_DEGREE, r.power(2))


def atan_at(x: float) -> Span:
    size = abs(x)
    if size <= 0.4142:
        result = small_atan(around(size))
    elif size <= 2.4142:
        result = QUARTER_PI + small_atan((around(size) - ONE_ONLY) / (around(size) + ONE_ONLY))
    else:
        result = HALF_PI - small_atan(ONE_ONLY / Span(min(size, LARGEST), size))
    return result if x >= 0.0 else -result


def atan(x: Span) -> Span:
    lower = atan_at(x.lo)
    return lower if x.lo == x.hi else Span(lower.lo, atan_at(x.hi).hi)


def wave_at(x: float, phase: int) -> Span:
    """sin(x + phase*pi/2), for |x| up to 2^40."""
    k = nearest(x / HALF_PI.lo)
    r = around(x) - around(float(k)) * HALF_PI
    result = r * kernel(SIN, WAVE_DEGREE, r.power(2)) if (k + phase) & 1 == 0 else kernel(COS, WAVE_DEGREE, r.power(2))
    return result if (k + phase) & 2 == 0 else -result


def wave(x: Span, phase: int) -> Span:
    """It is monotone between the multiples k of pi/2 for which k + phase is odd."""
    turns = x / HALF_PI
    if not (abs(x).hi < _FARTHEST and turns.hi - turns.lo < 4.0):
        return UNIT
    result = wave_at(x.lo, phase)
    if x.lo < x.hi:
        result = result.hull(wave_at(x.hi, phase))
        for k in range(int(turns.lo), int(turns.hi) + 1):
            if (k + phase) & 1 == 1 and turns.lo <= float(k) <= turns.hi:
                result = result.hull(ONE_ONLY if (k + phase) & 2 == 0 else -ONE_ONLY)
    return result.intersect(UNIT)


def sin(x: Span) -> Span:
    return wave(x, 0)


def cos(x: Span) -> Span:
    return wave(x, 1)
