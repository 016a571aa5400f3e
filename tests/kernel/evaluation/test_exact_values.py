"""Values stay exact rationals while they are rational and of moderate size."""

from math import comb, factorial

import pytest
from flint import ctx, fmpq, fmpz

from verify.kernel.intervals import Interval
from verify.kernel.values import _EXACT, _count, apply, compare, narrowed

BITS = 8192  # the longest exact value at the precision of these tests
HALF, THIRD = fmpq(1, 2), fmpq(1, 3)


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(64):
        yield


def legendre(n, x):
    return sum(comb(n, k) * comb(n + k, k) * ((x - 1) / 2) ** k for k in range(n + 1))


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        ("pow", (0, THIRD), 0),
        ("pow", (0, 0), 1),
        ("pow", (1, THIRD), 1),
        ("pow", (-1, 10**30), 1),
        ("pow", (-1, 10**30 + 1), -1),
        ("pow", (-2, 3), -8),
        ("pow", (fmpq(8, 27), -2 * THIRD), fmpq(9, 4)),
        ("pow", (fmpq(8, 26), THIRD), None),
        ("pow", (2, fmpq(1, 10**30)), None),
        ("factorial", (0,), 1),
        ("factorial", (30,), factorial(30)),
        ("factorial", (HALF,), None),
        ("gamma", (30,), factorial(29)),
        ("binomial", (10**30, 10**30 - 1), 10**30),
        ("binomial", (0, 10**30), 0),
        ("binomial", (-2, 3), -4),
        ("binomial", (HALF, 2), fmpq(-1, 8)),
        ("binomial", (HALF, -1), 0),
        ("binomial", (HALF, -HALF), None),
        ("gegenbauer", (2, 4, THIRD), 40 * THIRD**2 - 4),
        ("hermite", (3, THIRD), 8 * THIRD**3 - 12 * THIRD),
        ("chebyshevt", (3, THIRD), 4 * THIRD**3 - 3 * THIRD),
        # The length of the result is estimated first: just within the limit, and just past it.
        ("pow", (3, BITS // 2), fmpz(3) ** (BITS // 2)),
        ("pow", (3, BITS // 2 + 1), None),
        ("binomial", (1000, 431), comb(1000, 431)),
        ("binomial", (1000, 432), None),
        ("legendre", (93, THIRD), legendre(93, THIRD)),
        ("legendre", (94, THIRD), None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_exact_operations(op, args, expected):
    assert _EXACT[op](*map(fmpq, args)) == expected


def test_a_product_may_be_as_long_as_the_limit():
    assert [_count(fmpq(n), 8) for n in (-1, 0, BITS // 8, BITS // 8 + 1)] == [None, 0, BITS // 8, None]


def test_a_long_result_becomes_an_interval():
    longest = fmpq(2**BITS - 1)
    assert apply("neg", longest) == -longest
    assert apply("add", longest, fmpq(2)).contains(Interval.of(2**BITS + 1))


def test_an_interval_of_one_number_is_that_number_unless_it_is_extreme():
    assert narrowed(Interval.of(HALF)) == HALF
    for extreme in (fmpq(2**5000), fmpq(-(2**5000)), fmpq(1, 2**5000)):
        assert narrowed(x := Interval.of(extreme)) is x


def test_rationals_are_compared_exactly():
    assert compare(THIRD, "==", THIRD) is True
    assert compare(THIRD, ">=", THIRD + fmpq(1, 10**30)) is False
    assert compare(THIRD, "==", Interval.of(THIRD)) is compare(Interval.of(THIRD), "==", THIRD) is None
