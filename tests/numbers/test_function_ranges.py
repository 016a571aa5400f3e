"""Each primitive's enclosure, against mpmath and on a table of edge cases."""

from random import Random

import mpmath
import pytest
from flint import arb, ctx, fmpq

from verify.falsify.second_opinion import REFERENCE, to_mpmath
from verify.kernel.enclosures import RANGES, enclose
from verify.kernel.evaluation import Evaluator, Undefined, Unknown
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse_term
from verify.kernel.terms import call, var
from verify.kernel.values import as_interval

mp = to_mpmath(fmpq(0)).context
REAL, POSITIVE, UNIT, DEGREE, WHOLE = (-12, 12), (0, 30), (-1, 1), range(14), range(-4, 7)
ARGUMENTS = {
    **dict.fromkeys(("add", "sub", "mul", "div", "min", "max"), [(REAL, REAL)]),
    **dict.fromkeys(("neg", "abs", "exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh"), [(REAL,)]),
    **dict.fromkeys(("erf", "erfc", "floor", "ceil"), [(REAL,)]),
    **dict.fromkeys(("gamma", "factorial", "digamma", "zeta"), [(REAL,), ((0, 3),)]),
    **dict.fromkeys(("log", "sqrt", "loggamma"), [(POSITIVE,), ((0, 2),)]),
    **dict.fromkeys(("asin", "acos", "atanh"), [(UNIT,)]),
    **dict.fromkeys(("legendre", "chebyshevt", "chebyshevu", "hermite"), [(DEGREE, UNIT), (DEGREE, REAL)]),
    **dict.fromkeys(("besseli", "besselj"), [(WHOLE, REAL), ((-3, 6), POSITIVE)]),
    "pi": [()],
    "pow": [(POSITIVE, REAL), (REAL, WHOLE)],
    "acosh": [((1, 9),)],
    "lambertw": [((-0.36, 9),)],
    "polygamma": [(range(1, 5), POSITIVE)],
    "binomial": [((-1, 12), REAL), (REAL, range(9))],
    "uppergamma": [((-3, 6), POSITIVE), ((0, 6), (0, 2))],
    "gegenbauer": [(DEGREE, (0, 5), UNIT), (DEGREE, (-2, 5), (-2, 2))],
}


def random_range(random, kind):
    if isinstance(kind, range):
        return (fmpq(random.choice(kind)),) * 2
    lo = random.uniform(*kind)
    hi = lo + (kind[1] - lo) * random.choice((0, 1e-9, 1e-3, 0.1, 1)) * random.random()
    return fmpq(*lo.as_integer_ratio()), fmpq(*hi.as_integer_ratio())


def assert_holds(interval, value, context):
    value = value.real  # mpmath gives the Bessel functions of negative numbers an imaginary part of 0
    slack = abs(value) * mp.mpf(2) ** -250
    assert not interval.lo.is_finite() or to_mpmath(interval) <= value + slack, context
    assert not interval.hi.is_finite() or value - slack <= -to_mpmath(-interval), context


def test_every_primitive_is_in_the_table():
    assert set(ARGUMENTS) == set(RANGES) <= set(REFERENCE)


@pytest.mark.parametrize("op", ARGUMENTS)
def test_a_range_holds_the_values_that_mpmath_finds(op):
    random, narrow = Random(op), 0
    for _ in range(50):
        ranges = [random_range(random, kind) for kind in random.choice(ARGUMENTS[op])]
        with ctx.workprec(random.choice((24, 53, 64, 128, 200))):
            result = RANGES[op](*[Interval.between(lo, hi) for lo, hi in ranges])
        narrow += result.is_bounded() and result.ball().rel_accuracy_bits() > 8
        for _ in range(3):
            point = [lo + (hi - lo) * fmpq(random.choice((0, 64, random.randrange(64))), 64) for lo, hi in ranges]
            with mp.workprec(300):
                assert_holds(result, REFERENCE[op](*map(to_mpmath, point)), (point, ranges, result))
    assert narrow >= 3


@pytest.mark.parametrize("op", sorted(set(ARGUMENTS) - {"pi"}))
def test_exact_arithmetic_agrees_with_mpmath(op):
    random, compared = Random(op), 0
    for _ in range(30):
        kinds = random.choice(ARGUMENTS[op])
        point = [fmpq((random_range(random, kind)[0] * (q := random.choice((1, 4, 9)))).ceil(), q) for kind in kinds]
        try:
            with ctx.workprec(128), mp.workprec(300):
                value = as_interval(Evaluator({}).value(call(op, *point)))
                if not value.certainly_zero() and not (op == "gegenbauer" and point[1] <= 0):
                    assert_holds(value, REFERENCE[op](*map(to_mpmath, point)), point)
                    compared += 1
        except (Undefined, Unknown):
            continue
    assert compared >= 8


# term, the ends of x, then an interval that the enclosure must contain and one that must contain it
EDGES = [
    ("x^2", 1, 3, (1, 9), (1, 9)),
    ("x^2", -1, 1, (0, 1), (0, 1)),
    ("x*x", -1, 1, (0, 1), (0, 1)),
    ("x^1", -1, 1, (-1, 1), (-1, 1)),
    ("x^3", None, -1, (None, -1), (None, -1)),
    ("x^0", 0, 0, (1, 1), (1, 1)),
    ("x^(-2)", -1, 1, (1, None), (1, None)),
    ("x^x", 0, 1, (1, 1), (0, 1)),
    ("(-2)^x", 2, 3, (-8, 4), (-9, 9)),
    ("abs(x)", -1, 1, (0, 1), (0, 1)),
    ("0*x", None, None, (0, 0), (0, 0)),
    ("1/x", 1, None, (0, 1), (0, 1)),
    ("1/x", 0, 1, (1, None), (1, None)),
    ("1/x", -1, 0, (None, -1), (None, -1)),
    ("1/x", -1, 1, (None, None), (None, None)),
    ("sqrt(x)", 0, 1, (0, 1), (0, 1)),
    ("log(x)", 0, 1, (None, 0), (None, 0)),
    ("log(x)", 1, 10**10, (0, 23), (0, 24)),
    ("exp(x)", -50, 0, (1, 1), (0, 1)),
    ("exp(x)", None, 0, (0, 1), (0, 1)),
    ("exp(x)", 10**40, 10**40, (10**100, None), (1, None)),
    ("exp(x)", -(10**400), -(10**400), (0, 0), (0, 1)),
    ("sin(x)", 0, None, (-1, 1), (-1, 1)),
    ("sin(x)", 1, 2, (1, 1), (0, 1)),
    ("cos(x)", 3, 4, (-1, -1), (-1, 0)),
    ("tan(x)", 1, 2, (None, None), (None, None)),
    ("atan(x)", None, None, (-1, 1), (-2, 2)),
    ("atanh(x)", -1, 1, (None, None), (None, None)),
    ("floor(x)", None, 1, (None, 1), (None, 1)),
    ("max(x, 1)", -2, 2, (1, 2), (1, 2)),
    ("gamma(x)", 10, 20, (362880, 10**17), (362879, 10**18)),
    ("gamma(x)", 0, 1, (1, None), (0, None)),
    ("gamma(x)", -1, 1, (None, None), (None, None)),
    ("loggamma(x)", 10, 20, (13, 39), (12, 40)),
    ("zeta(x)", 0, 2, (None, None), (None, None)),
    ("erfc(x)", -5, 5, (1, 1), (0, 2)),
    ("lambertw(x)", 1, 1000, (1, 5), (0, 6)),
    ("besseli(1, x)", 10, 11, (2672, 6948), (2670, 6950)),
    ("besseli(1/2, x)", 0, 1, (0, 0), (0, 1)),
    ("besseli(x, 10)", 1, 2, (2282, 2670), (2281, 2672)),
    ("100*uppergamma(5/2, x)", 0, 1, (113, 132), (112, 134)),
    ("gegenbauer(100, 3/2, x/2) + 963/100", 1, 1, None, (0, fmpq(1, 100))),
]


@pytest.mark.parametrize(("text", "lo", "hi", "inner", "outer"), EDGES)
def test_edge_cases(text, lo, hi, inner, outer):
    x = var("x")
    result = enclose(parse_term(text, {"x": x}), {x: Interval.between(lo, hi)})
    assert inner is None or result.contains(Interval.between(*inner))
    assert Interval.between(*outer).contains(result)


@pytest.mark.parametrize("inexact", [0.1, mpmath.mpf(3), arb(1)])
def test_only_exact_numbers_make_an_interval(inexact):
    with pytest.raises(TypeError):
        Interval.of(inexact)


def test_a_nan_is_the_whole_line_and_settles_no_comparison():
    unknown = Interval.around(arb("nan"))
    assert not any(unknown.certainly(op, Interval.of(5)) for op in ("<", "<=", ">", ">=", "==", "!="))


def test_a_huge_end_is_not_turned_into_a_fraction():
    with ctx.workprec(256):
        lo, hi = Interval.around(arb(10**30).exp()).rational_ends()
    assert lo > 10**1000 and hi is None
