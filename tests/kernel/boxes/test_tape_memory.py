"""The memory of a tape. Machine code checks no index, so each list must be as long as the code takes it to be."""

import ctypes
import dataclasses
import sys
from fractions import Fraction
from itertools import product
from math import inf, nextafter, pi

import pytest
from flint import arb, ctx, fmpq
from test_tape_nodes import N, X, term

from verify.kernel.boxes import workspace as spaces
from verify.kernel.boxes.engines import Balls
from verify.kernel.boxes.native import Doubles, double_below, doubles_around
from verify.kernel.boxes.tape import Tape
from verify.kernel.boxes.workspace import MAX_PENDING, constant, monomials, workspace
from verify.kernel.errors import TooLarge
from verify.kernel.intervals import WHOLE, Interval

LARGEST, TINY = sys.float_info.max, 5e-324


@pytest.mark.parametrize(
    ("exact", "ends"),
    [
        (fmpq(0), (0, 0)),
        (fmpq(3, 4), (0.75, 0.75)),
        (fmpq(1, 10), (nextafter(0.1, 0), 0.1)),
        (fmpq(1, 3), (1 / 3, nextafter(1 / 3, 1))),
        (fmpq(2**53 - 1), (2**53 - 1, 2**53 - 1)),
        (fmpq(2**53 + 1), (2**53, 2**53 + 2)),
        (fmpq(2**1024), (LARGEST, inf)),
        (fmpq(1, 2**1080), (0, TINY)),
    ],
)
def test_the_nearest_doubles_around_a_number(exact, ends):
    with ctx.workprec(200):
        for x, (lo, hi) in ((exact, ends), (-exact, (-ends[1], -ends[0]))):
            assert doubles_around(x) == doubles_around(Interval.of(x)) == (lo, hi) and double_below(x) == lo


def test_an_upper_end_is_not_rounded_to_the_working_precision():
    assert doubles_around(WHOLE) == (-inf, inf)
    with ctx.workprec(20):
        assert doubles_around(Interval(arb(0), arb(2**100 + 2**70))) == (0, 2**100 + 2**70)


@pytest.mark.parametrize(("dimension", "order"), [(0, 2), (1, 9), (2, 9), (3, 4), (5, 1)])
def test_the_table_of_monomials(dimension, order):
    table = monomials(dimension, order)
    powers = [tuple(map(m.count, range(dimension))) for m in table.factors]
    assert sorted(powers) == [p for p in product(range(order + 1), repeat=dimension) if sum(p) <= order]
    assert table.factors[: dimension + 1] == [(), *((i,) for i in range(dimension))]
    assert table.up_to == [sum(sum(p) <= degree for p in powers) for degree in range(order + 1)]
    assert table.is_square == [all(k % 2 == 0 for k in p) for p in powers]
    pairs = [(i, j) for i, j in product(range(len(powers)), repeat=2) if sum(powers[i] + powers[j]) <= order]
    assert len(table.product) == len(pairs)
    for i, j in pairs:
        assert table.factors[table.product[table.row[i] + j]] == tuple(sorted(table.factors[i] + table.factors[j]))


@pytest.mark.parametrize(("dimension", "order"), [(1, 10), (5, 7)])
def test_a_table_past_the_limits_is_refused(dimension, order):
    with pytest.raises(TooLarge):
        monomials(dimension, order)


@pytest.mark.parametrize(
    ("text", "is_defined"), [("log(2)", True), ("0*log(-1)", False), ("1/sin(pi)", False), ("1/(pi - 3)", True)]
)
def test_a_constant_is_defined_only_if_that_is_certain(text, is_defined):
    assert constant(term(text), 64)[1] == is_defined


def small_tape():
    """Nodes: x, n, x + n/2 - 3, its sign, the facts, log(-1), pi, gamma(x), their sum, the claim, the implication."""
    return Tape([X, N], [term("x + n/2 >= 3")], term("log(-1) + pi + gamma(x) > 0"))


def test_a_tape_is_laid_out_in_doubles():
    tape = small_tape()
    w = workspace(tape, [1, 2, 3, 4], 2, Doubles())
    assert (w.size, w.dimension, w.top, w.order) == (11, 2, 0, 0) and list(w.boxes[:4]) == [1, 2, 3, 4]
    assert list(w.op) == [node.op for node in tape.nodes] and list(w.whole) == [0] * 9 + [1, 0]
    assert list(w.first) == [0, 0, 0, 2, 3, 4, 4, 4, 5, 8, 10, 12]
    assert [tuple(w.args[w.first[i] : w.first[i + 1]]) for i in range(11)] == [node.args for node in tape.nodes]
    assert list(w.weights[:4]) == [1, 1, 0.5, 0.5] and list(w.weights[2 * w.first[8] :][:6]) == [1] * 6
    assert list(w.value[4:6]) == [-3, -3] and list(w.value[12:16]) == [pi, nextafter(pi, 4), -inf, inf]
    assert list(w.is_integer) == [0, 1] and list(w.is_nonnegative) == [0, 0, 1] + [0] * 8
    assert list(w.is_defined[5:8]) == [0, 1, 0]


def test_constants_are_as_precise_as_the_balls():
    with ctx.workprec(300):
        w = workspace(small_tape(), (), 0, Balls())
        assert w.value[6].ball().overlaps(arb.pi()) and 0 < w.value[6].hi - w.value[6].lo < 2.0**-290


def test_each_list_has_its_length():
    """11 nodes and 4 spare models of 6 terms, with 12 arguments and 2 variables."""
    in_arb, in_doubles = (workspace(small_tape(), (), 2, memory) for memory in (Balls(), Doubles()))
    lengths = {
        11: "op whole value is_nonnegative is_defined truth",
        12: "first args weights",
        15: "range coefficients degree radius norms norm",
        2: "is_integer",
        3: "count remaining",
        6: "is_square row",
        9: "quadratic",
        10: "series",
        12 + 2: "multipliers",
        4 * (MAX_PENDING + 2): "boxes",
    }
    intervals = {field.name for field in dataclasses.fields(spaces.Workspace) if field.type == "list[Interval]"}
    for length, names in lengths.items():
        for name in names.split():
            assert len(getattr(in_arb, name)) == length, name
            assert len(getattr(in_doubles, name)) == length * (2 if name in intervals else 1), name
    assert {len(row) for row in in_arb.coefficients} == {6} and {len(row) for row in in_arb.norms} == {3}
    assert not any([*in_arb.truth, *in_arb.degree, *in_arb.remaining, *in_arb.multipliers])


@pytest.mark.parametrize("kind", ["number_table", "float_table"])
def test_the_rows_of_a_table_are_apart_and_start_as_zeros(kind):
    table = getattr(Doubles(), kind)(3, 5)
    first, cells = table.cells.buffer_info()
    assert all(first <= row <= first + 8 * (cells - 5) for row in table)
    for rows in ([(ctypes.c_double * 5).from_address(row) for row in table], getattr(Balls(), kind)(3, 5)):
        assert [list(row) for row in rows] == [[0] * 5] * 3
        for i, j in product(range(3), range(5)):
            rows[i][j] = 5 * i + j
        assert [cell for row in rows for cell in row] == list(range(15))


def test_a_fraction_is_enclosed_in_each_arithmetic():
    lo, hi = Doubles().enclosures([fmpq(1, 3)])
    [ball] = Balls().enclosures([fmpq(1, 3)])
    assert (
        Fraction(lo) < Fraction(1, 3) < Fraction(hi) and ball.rational_ends()[0] < fmpq(1, 3) < ball.rational_ends()[1]
    )
