"""What the test of many points says of each, as machine code and as Python."""

from math import inf, nan

import numpy as np
import pytest

from verify.kernel.boxes import engines
from verify.kernel.boxes.engines import Balls
from verify.kernel.boxes.points import EXCLUDED, FAILS, HOLDS, UNDECIDED, PointTest, run_points
from verify.kernel.boxes.workspace import workspace
from verify.kernel.errors import Rejected
from verify.kernel.parser import parse


def in_doubles(test, rows):
    outcomes, margins = test.run(rows)
    return outcomes.tolist(), margins.tolist()


def in_arb(test, rows):
    tape, count = test._w.tape, len(rows)
    w, outcomes, margins = workspace(tape, (), 0, Balls()), [None] * count, [None] * count
    assert run_points(w, tape.watched, len(tape.watched) - 1, count, sum(rows, []), outcomes, margins) == count
    return outcomes, [[float(margin.lo), float(margin.hi)] for margin in margins]


@pytest.mark.parametrize("run", [in_doubles, in_arb])
def test_each_outcome(run):
    cases = [
        ([1, 1, 2, 2], HOLDS),
        ([-1, -1, 2, 2], EXCLUDED),
        ([1, 1, 0.5, 0.5], FAILS),
        ([-1, 1, 2, 2], UNDECIDED),  # true, but perhaps excluded
        ([1, 1, 0.5, 2], UNDECIDED),
        ([1, 1, -1, 2], UNDECIDED),
    ]
    rows, outcomes = map(list, zip(*cases, strict=True))
    assert run(PointTest.of(parse("log(y) > 0 for x, y in R if x > 0")), rows)[0] == outcomes
    assert run(PointTest.of(parse("x == 1 for x in R")), [[0, 2], [2, 2]])[0] == [UNDECIDED, FAILS]


@pytest.mark.parametrize("run", [in_doubles, in_arb])
@pytest.mark.parametrize(
    ("claim", "margin"),
    [
        ("x < y", [3, 7]),
        ("x <= y", [3, 7]),
        ("x > y", [-7, -3]),
        ("x != y", [3, 7]),
        ("x == y", [-7, -3]),
        ("x < y and y > 3 and x < 9", [2, 5]),
        ("x < y and x > -3", [3, 5]),
        ("x < y and (x < 0 or y < 0)", [3, 7]),
        ("x < 0 or y < 0", [-inf, inf]),
    ],
)
def test_the_least_margin_of_the_relations(claim, margin, run):
    assert run(PointTest.of(parse(f"{claim} for x, y in R")), [[1, 2, 5, 8]])[1] == [pytest.approx(margin)]


def test_an_end_that_depends_on_a_variable_excludes_points():
    test = PointTest.of(parse("y > 0 for x in [0, 9], y in [x, 9]"))
    assert in_doubles(test, [[1, 1, 2, 2], [2, 2, 1, 1]])[0] == [HOLDS, EXCLUDED]


def test_rows_may_be_of_any_type_and_layout():
    test, rows = PointTest.of(parse("x > 2 for x in R")), [[1, 1], [3, 4], [0, 1]]
    for ends in (np.array(rows, np.float32), np.asfortranarray(rows, np.float64)):
        assert in_doubles(test, ends)[0] == [FAILS, HOLDS, FAILS]


@pytest.mark.parametrize("rows", [[1, 2], [[1, 2]], [[1, 2, 3, 4, 5, 6]], [[[1, 2]] * 4]])
def test_a_row_has_two_ends_for_each_variable(rows):
    with pytest.raises(Rejected, match="two ends"):
        PointTest.of(parse("x > y for x, y in R")).run(rows)


@pytest.mark.parametrize("ends", [[2, 1], [nan, 1], [inf, inf], [-inf, -inf]])
def test_the_ends_of_each_variable_enclose_a_number(ends):
    test = PointTest.of(parse("x > y for x, y in R"))
    assert in_doubles(test, [[-inf, inf, -inf, inf]])[0] == [UNDECIDED]
    for row in ([0, 1, *ends], [*ends, 0, 1]):
        with pytest.raises(Rejected, match="enclose a number"):
            test.run([[0, 1, 0, 1], row])


def test_what_needs_arb_has_no_test_in_doubles(monkeypatch):
    assert PointTest.of(parse("gamma(x) > 0 for x in [1, 2]")) is None
    monkeypatch.setattr(engines, "_arb_alone", True)
    assert PointTest.of(parse("x > 0 for x in [1, 2]")) is None
