"""Where a tree cuts its boxes and which leaves it tests. These run the source that is also compiled."""

from math import inf, nextafter

import pytest
from test_tape_nodes import VARIABLES, N, X, Y, term

from verify.kernel.boxes import trees
from verify.kernel.boxes.engines import Balls, box_in_hand
from verify.kernel.boxes.tape import Tape
from verify.kernel.boxes.trees import cut, scale_point, walk
from verify.kernel.boxes.workspace import MAX_PENDING, workspace


def space(box, variables=(X,), claim="x > 0", order=0):
    return workspace(Tape(variables, (), term(claim)), box, order, Balls())


@pytest.mark.parametrize(
    ("lo", "hi", "point"),
    [
        (4, 16, 8), (1 / 64, 1 / 4, 1 / 16), (2.0**600, 2.0**800, 2.0**700),
        (0, inf, 1), (0.25, inf, 1), (0.75, inf, 1.5), (3, inf, 9), (1e200, inf, 1e308),
        (0, 8, 1), (0, 1.5, 0.75), (0, 0.25, 1 / 16),
    ],
)  # fmt: skip
def test_a_logarithmic_cut_takes_the_geometric_mean_and_squares_towards_zero_or_infinity(lo, hi, point):
    assert scale_point(lo, hi) == point and scale_point(-hi, -lo) == -point


@pytest.mark.parametrize(("lo", "hi"), [(-inf, inf), (-0.5, 0.25)])
def test_a_logarithmic_cut_parts_the_signs_first(lo, hi):
    assert scale_point(lo, hi) == 0


@pytest.mark.parametrize(
    ("x", "symbol", "lo", "hi", "end", "start"),
    [
        (X, "a", 1, 4, 2.5, 2.5),
        (X, "A", 1, 4, 2, 2),
        (X, "a", 2.0**1023, 1.5 * 2.0**1023, 1.25 * 2.0**1023, 1.25 * 2.0**1023),
        (N, "a", 1, 4, 2, 3),
        (N, "a", 1, 5, 3, 4),
        (N, "a", 1, 2, 1, 2),
        (N, "a", -4, -1, -3, -2),
        (N, "A", 3, inf, 9, 10),
        (N, "a", 0, 2**53, 2**52, 2**52),
        (N, "a", -(2**60), 0, -(2**59), -(2**59)),
    ],
)
def test_the_two_parts_cover_the_side(x, symbol, lo, hi, end, start):
    w = space([lo, hi], [x])
    assert cut(w, ord(symbol)) and w.top == 1 and w.boxes[:4] == [start, hi, lo, end]


@pytest.mark.parametrize(
    ("x", "lo", "hi"),
    [
        (X, 1, 1), (N, 1, 1), (X, 0, inf), (X, -inf, 0), (N, -inf, inf), (N, 0.25, 1), (N, 0, 0.75),
        (X, 1, nextafter(1, 2)), (X, nextafter(1, 0), 1),
    ],
)  # fmt: skip
def test_a_side_that_cannot_be_halved_is_left(x, lo, hi):
    w = space([lo, hi], [x])
    assert not cut(w, ord("a")) and w.top == 0 and box_in_hand(w) == [lo, hi]


def test_a_letter_cuts_its_own_variable():
    w = space([0, 8, 1, 16, 2, 4, 0, 9], VARIABLES)
    assert all(cut(w, symbol) for symbol in b"Bcd")
    waiting = [0, 8, 4, 16, 2, 4, 0, 9] + [0, 8, 1, 4, 3, 4, 0, 9] + [0, 8, 1, 4, 2, 3, 5, 9]
    assert w.boxes[:24] == waiting and box_in_hand(w) == [0, 8, 1, 4, 2, 3, 0, 4]


def test_only_so_many_boxes_wait():
    w = space([0, 1, 0, 1], [X, Y])
    assert [cut(w, ord("a")) for _ in range(MAX_PENDING + 1)] == [True] * MAX_PENDING + [False]
    assert box_in_hand(w) == [0, 2.0**-MAX_PENDING, 0, 1]


@pytest.mark.parametrize(
    ("claim", "tree", "position", "left"),
    [
        ("x >= 0", "aA000", 5, []),
        ("x >= 0", "a0", 2, [2, 4]),
        ("x >= 0", "a000", 3, []),
        ("x < 3", "aa00a00", 5, [2, 3]),
        ("x >= 0", "a0~", 2, [2, 4]),
        ("x^2 - x + 1 > 0", "0", 0, [0, 4]),
        ("x^2 - x + 1 > 0", "2", 1, []),
    ],
)
def test_a_walk_stops_at_the_first_node_that_it_cannot_pass(claim, tree, position, left):
    w = space([0, 4], claim=claim, order=2)
    assert walk(w, tree.encode(), 0, len(tree), 0, 1) == position and box_in_hand(w) == left


def test_a_walk_starts_where_it_is_told_and_stops_at_a_cut_that_fails():
    assert walk(space([1, 1]), b"00a00", 2, 5, 0, 1) == 2


@pytest.mark.parametrize(
    ("share", "leaves"), [(0, [(1, [1, 2]), (3, [3, 4])]), (1, []), (2, [(0, [0, 1]), (2, [2, 3])])]
)
def test_each_leaf_is_tested_in_the_share_of_its_position(share, leaves, monkeypatch):
    tested = []
    monkeypatch.setattr(trees, "closes", lambda w, order: not tested.append((order, box_in_hand(w))))
    assert walk(space([0, 4]), b"aa01a23", 0, 7, share, 3) == 7 and tested == leaves
