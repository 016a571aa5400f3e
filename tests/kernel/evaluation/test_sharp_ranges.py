"""The range of each primitive holds its values, and is as narrow as its method promises.

In the tables an argument is a number or a pair of ends. An expected end that is a plain number must be met exactly,
and one from mpmath up to rounding, outward.
"""

from math import inf

import mpmath
import pytest
from flint import arb, ctx

from verify.kernel import special_ranges
from verify.kernel.enclosures import RANGES
from verify.kernel.intervals import Interval
from verify.kernel.special_ranges import _accurately, _polynomial, _reciprocal_factorial

mp = mpmath.mp.clone()
mp.prec = 120
LINE, UNIT, HUGE, EVEN, ODD = (-inf, inf), (-1, 1), 2**200, 2**70, 2**70 + 1
ASTRONOMICAL, PAST_THE_LIMIT = arb((1, 10**6)), 2 * 10**6  # the first is 2^(10^6)
LEAST_LOGGAMMA = mp.loggamma(mp.findroot(mp.digamma, 1.46))


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(64):
        yield


def interval(x):
    return Interval(*map(arb, x if isinstance(x, tuple) else (x, x)))


def ends(x):
    return [mp.make_mpf(end._mpf_) if end.is_finite() else float(end) for end in (x.lo, x.hi)]


def assert_is(result, expected):
    lo, hi = expected if isinstance(expected, tuple) else (expected, expected)
    for found, wanted, outward in zip(ends(result), (lo, hi), (-1, 1), strict=True):
        if isinstance(wanted, mp.mpf):
            assert -1e-30 <= outward * (found - wanted) / abs(wanted) < 1e-12, result
        else:
            assert found == wanted, result


def either_sign(size):
    return -size, size


LEAST_RANGES = [
    ("sqrt", [(-1, 4)], (0, 2)),
    ("asin", [(-2, 2)], either_sign(mp.pi / 2)),
    ("atan", [LINE], either_sign(mp.pi / 2)),
    ("tanh", [LINE], UNIT),
    ("erfc", [LINE], (0, 2)),
    ("pow", [(4, 9), 0.5], (2, 3)),
    ("pow", [(4, inf), -0.5], (0, 0.5)),
    ("pow", [(0.25, 0.5), (1, inf)], (0, 0.5)),
    ("pow", [(-1, 0.5), EVEN], (0, 1)),
    ("pow", [(-1, 0), ODD], (-1, 0)),
    ("pow", [(-1, 1), ODD], UNIT),
    ("pow", [-1, ODD], -1),
    ("loggamma", [(0.5, 1)], (0, mp.log(mp.pi) / 2)),
    ("loggamma", [(1, 4)], (LEAST_LOGGAMMA, mp.log(6))),
    ("loggamma", [(0.25, 2)], (LEAST_LOGGAMMA, mp.loggamma(0.25))),
    ("loggamma", [(-0.5, 1)], (0, inf)),
    ("loggamma", [(-0.5, 2)], (LEAST_LOGGAMMA, inf)),
    ("gamma", [(2, 4)], (1, 6)),
    ("gamma", [(2, inf)], (1, inf)),
    ("digamma", [(0, 1)], (-inf, -mp.euler)),
    ("digamma", [(-0.75, -0.25)], (mp.digamma(-0.75), mp.digamma(-0.25))),
    ("polygamma", [1, (1, inf)], (0, mp.pi**2 / 6)),
    ("polygamma", [2, (-0.5, 1)], (-inf, -2 * mp.zeta(3))),
    ("binomial", [LINE, -1], 0),
    ("binomial", [-0.5, 0.25], mp.binomial(-0.5, 0.25)),
    ("binomial", [-1, 201], mp.mpf(-1)),
    ("binomial", [-3, 201], mp.mpf(-203 * 202 // 2)),
    ("binomial", [-3, 202], mp.mpf(204 * 203 // 2)),
    ("uppergamma", [-0.5, (0, 1)], (mp.gammainc(-0.5, 1), inf)),
    ("uppergamma", [(1, 2), 1], (1 / mp.e, 2 / mp.e)),
    ("lambertw", [(-1, 0)], (-1, 0)),
    ("zeta", [(1, 2)], (mp.pi**2 / 6, inf)),
    ("zeta", [(2, inf)], (1, mp.pi**2 / 6)),
    ("zeta", [(0, 1)], (-inf, -0.5)),
    ("zeta", [(2.0**-200, 0.5)], (mp.zeta(0.5), -0.5)),
    ("zeta", [-1], -mp.one / 12),
    ("besseli", [0, (0, 1)], (1, mp.besseli(0, 1))),
    ("besseli", [2, (-1, 2)], (0, mp.besseli(2, 2))),
    ("besseli", [-1, (0, 1)], (0, mp.besseli(1, 1))),
    ("besseli", [1, (-1, 0)], (-mp.besseli(1, 1), 0)),
    ("besseli", [1, UNIT], either_sign(mp.besseli(1, 1))),
    ("besseli", [-0.5, 1], mp.sqrt(2 / mp.pi) * mp.cosh(1)),
    ("besselj", [-0.5, 1], mp.sqrt(2 / mp.pi) * mp.cos(1)),
    ("legendre", [(1, 5), UNIT], UNIT),
    ("legendre", [10, (1, inf)], (mp.one, inf)),
    ("gegenbauer", [3, -1.5, 2], 1),  # the coefficient of t^3 in (1 - 4t + t^2)^(3/2)
    ("chebyshevt", [3, (0, 1)], UNIT),
    ("chebyshevt", [3, (2, 3)], (mp.mpf(26), mp.mpf(99))),
    ("chebyshevt", [2, (0, 0.25)], (-1, mp.mpf(-0.875))),
    ("chebyshevt", [2, (-1.5, 0)], (-1, mp.mpf(3.5))),
    ("chebyshevt", [2, (-3, -1.5)], (mp.mpf(3.5), mp.mpf(17))),
    ("chebyshevt", [(2, 3), 1], 1),
    ("chebyshevt", [(2, 3), -1], UNIT),
    ("hermite", [3, 2], 8 * 2**3 - 12 * 2),
    ("hermite", [4, (2, 100)], (mp.hermite(4, 2), mp.hermite(4, 100))),
]
WIDER_RANGES = [
    # Where Arb gives up, the sign is kept.
    ("sinh", [HUGE], (0, inf)),
    ("sinh", [-HUGE], (-inf, 0)),
    ("gamma", [ASTRONOMICAL], (0, inf)),
    ("gamma", [(ASTRONOMICAL, inf)], (1, inf)),
    ("pow", [(2**300, inf), 2.0**300], (2**48, inf)),
    ("pow", [arb((1, 2**300)), 0.375], (2**48, inf)),
    ("pow", [0, (-2, -1)], (0, inf)),  # defined nowhere, but oo is no lower end
    # Bounds that hold for every order or degree.
    ("binomial", [-3, (1, 2)], LINE),
    ("besseli", [(1, 2), -1], either_sign(mp.besseli(1, 1))),
    ("besselj", [-1, LINE], UNIT),
    ("besselj", [(0, 1), (0, inf)], UNIT),
    ("besselj", [2.5, (0, 1)], either_sign(mp.mpf(0.5) ** 2.5 / mp.factorial(2.5))),
    ("legendre", [(1, 5), (0, 2)], LINE),
    ("chebyshevu", [(1, 5), UNIT], LINE),
    ("chebyshevu", [(1, 5), (1, 2)], (0, inf)),
    ("gegenbauer", [(1, 5), -1, (1, 2)], LINE),
    ("chebyshevt", [2, (2, 0)], LINE),  # an empty interval
    # The mean value form: 4x^2 - 2 is 2 at 1, and its slope is between -8 and 24.
    ("hermite", [2, (-1, 3)], (2 - 24 * 2, 2 + 24 * 2)),
    # Arb is not asked at an order that could take it minutes.
    ("uppergamma", [PAST_THE_LIMIT, 1], (0, inf)),
    ("zeta", [-PAST_THE_LIMIT], LINE),
    ("besseli", [PAST_THE_LIMIT, 1], (0, mp.besseli(5000, 1))),
    ("besselj", [0.5 - PAST_THE_LIMIT, 1], LINE),
    ("besselj", [0.5 + PAST_THE_LIMIT, 1], UNIT),
    ("besselj", [-PAST_THE_LIMIT, 1], UNIT),
]


@pytest.mark.parametrize(("op", "args", "expected"), LEAST_RANGES + WIDER_RANGES)
def test_ranges(op, args, expected):
    assert_is(RANGES[op](*map(interval, args)), expected)


@pytest.mark.parametrize(
    ("op", "args", "values"),
    [
        ("uppergamma", [(0.5, 1.5), 2.0**-10], [mp.gammainc(s, 2.0**-10) for s in (0.5, 1.5)]),
        ("besselj", [0.25, (2.0**-20, 2.0**-10)], [mp.besselj(0.25, 2.0**-k) for k in (10, 20)]),
        ("besselj", [(-1.5, -0.5), -1], [mp.besselj(1, 1)]),
        ("besseli", [(-1.5, -0.5), (-1, 0)], [-mp.besseli(1, 1), 0]),
        ("gegenbauer", [2, 4, (-0.5, 0.5)], [-4, 6]),  # 40x^2 - 4
        ("binomial", [(-1, 200), 200], [0, 1]),
        ("hermite", [19_000, (-0.5, 0.5)], [mp.factorial(19_000) / mp.factorial(9_500)]),
    ],
)
def test_a_range_holds_the_values_that_a_rash_method_would_miss(op, args, values):
    lo, hi = ends(RANGES[op](*map(interval, args)))
    assert lo <= min(values) and max(values) <= hi


def test_besseli_of_a_negative_order_is_bounded_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(special_ranges, "MAX_ORDER", arb(10))
    assert [RANGES["besseli"](interval(nu), interval(1)).is_bounded() for nu in (-9.5, -10.5)] == [True, False]


def test_a_binomial_with_a_small_lower_index_is_a_polynomial():
    assert RANGES["binomial"](interval((-2, 2)), interval(200)).is_bounded()


@pytest.mark.parametrize(
    ("x", "expected"), [((-1, 0), (0, 1)), (-1, 0), (-2, 0), ((2, 4), (1 / mp.mpf(24), 0.5)), (-1.5, mp.rgamma(-0.5))]
)
def test_the_reciprocal_of_the_factorial_vanishes_at_its_poles(x, expected):
    assert_is(_reciprocal_factorial(interval(x)), expected)


def test_the_reciprocal_of_the_factorial_is_small_around_a_pole():
    assert interval(UNIT).contains(_reciprocal_factorial(interval((-1.0625, -0.9375))))


@pytest.mark.parametrize("order", [0, -3, 1.5, (1, 1 + 2.0**-52)])
def test_besselj_moves_no_faster_than_its_argument(order):
    """Arb's own enclosure over this ball is far wider."""
    nu = interval(order)
    lo, hi = ends(RANGES["besselj"](nu, interval((12, 12.125))))
    start, stop = (mp.besselj(ends(nu)[0], x) for x in (12, 12.125))
    assert start - 0.126 < lo <= min(start, stop) and max(start, stop) <= hi < start + 0.126


@pytest.mark.parametrize(("lo", "hi"), [(-8, 32), (2, 6)])
def test_the_mean_value_form_holds_where_the_middle_is_rounded(lo, hi):
    """At 64 bits the middle of either interval is rounded to `origin`, which lies outside the second."""
    origin, vertex = 2**67, 4 if lo > 0 else 0
    x, centre = interval((origin + lo, origin + hi)), interval(origin + vertex)
    result = _polynomial(lambda t: (t - centre.lo) * (t - centre.lo), lambda t: interval(2) * (t - centre), x)
    assert result.contains(interval((0, (hi - vertex) ** 2)))
    assert result.is_bounded() == (lo < 0)


@pytest.mark.parametrize(
    ("argument", "accuracy", "precisions"),
    [
        (arb(1), 48, [64]),
        (arb(1), 47, [64, 128, 256, 1024, 4096]),
        (arb(1), 0, [1250, 2500, 5000, 20_000]),
        (arb(5000), 0, [64, 128, 256, 1024]),
        (arb(5000), 0, [550, 1100]),
        (arb(1, 0.5), 0, [64]),
    ],
)
def test_arb_is_asked_again_at_a_point_while_it_loses_more_than_16_bits(argument, accuracy, precisions):
    asked, value = [], arb(1, 0.75 * 2.0**-accuracy)
    assert value.rel_accuracy_bits() == accuracy

    def function(_):
        asked.append(ctx.prec)
        return value

    with ctx.workprec(precisions[0]):
        _accurately(function, argument)
    assert asked == precisions
