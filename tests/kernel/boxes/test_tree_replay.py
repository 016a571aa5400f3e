"""Which arithmetic replays a tree, on how many threads, within what limits, and what it says of a failure."""

import threading

import pytest
from flint import ctx

from verify.kernel.boxes import engines
from verify.kernel.boxes.engines import Balls, check_tree, has_doubles, use_arb_alone, work
from verify.kernel.boxes.problems import statement_problem
from verify.kernel.boxes.workspace import workspace
from verify.kernel.errors import Rejected, TooLarge
from verify.kernel.parser import parse

POSITIVE = "x > 0 for x in [1, 2]"


def problem(text):
    return statement_problem(parse(text).formula)


def rejection(text, tree, precision=53):
    try:
        return check_tree(*problem(text), tree, precision)
    except Rejected as error:
        return str(error)


@pytest.fixture
def walks(monkeypatch):
    """For each walk: its precision (53 in doubles), its share and the number of shares."""
    seen, original = [], engines._walk

    def recorded(run, w, tree, share, shares, **options):
        seen.append((ctx.prec if run is engines.walk else 53, share, shares))
        original(run, w, tree, share, shares, **options)

    monkeypatch.setattr(engines, "_walk", recorded)
    return seen


@pytest.mark.parametrize(("precision", "arb_alone"), [(53, False), (53, True), (64, False)])
@pytest.mark.parametrize(
    ("text", "tree", "reason"),
    [
        (POSITIVE, "a00", None),
        (POSITIVE, "A09", None),
        (POSITIVE, "a0", "the tree ends before the box is covered"),
        (POSITIVE, "a000", "the tree goes on after the box is covered"),
        (POSITIVE, "aX0", "the tree is too long or badly spelled"),
        ("x + y > 0 for x, y in [1, 2]", "aX0", "the tree is too long or badly spelled"),
        ("x + y > 0 for x, y in [1, 2]", "~", "the tree is too long or badly spelled"),
        ("x < 3 for x in [0, 4]", "a0a10", "node 3 of the tree (1) fails for x in [2.0, 3.0]"),
        ("x < 3 for x in [0, 4]", "a~~", "node 2 of the tree (~) fails for x in [2.0, 4.0]"),
        ("x > 0 for x in [1, 1]", "A", "node 0 of the tree (A) fails for x in [1.0, 1.0]"),
        (
            "y < 4 for x in [0, 1], y in [2, 4]",
            "b00",
            "node 2 of the tree (0) fails for x in [0.0, 1.0], y in [3.0, 4.0]",
        ),
        ("pi < 3", "0", "node 0 of the tree (0) fails"),
    ],
)
def test_a_rejection_names_the_node_and_its_box(text, tree, reason, precision, arb_alone, monkeypatch):
    monkeypatch.setattr(engines, "_arb_alone", arb_alone)
    assert rejection(text, tree, precision) == reason


def test_only_a_series_leaf_is_closed_by_a_series():
    text = "x^2 - x + 1/2 > 0 for x in [0, 1]"
    assert rejection(text, "a~~", 64) is None and rejection(text, "a~0", 64).startswith("node 2")
    assert rejection(text, "a~0", 53).startswith("node 2")


def test_a_box_has_a_variable_for_each_letter():
    texts = [f"x1 > 0 for {', '.join(f'x{i}' for i in range(count))} in [1, 2]" for count in (26, 27)]
    assert [rejection(text, "z00") for text in texts] == [None, "a box has at most 26 variables"]


@pytest.mark.parametrize(
    ("tree", "precision", "arb_alone", "used"),
    [("0", 53, False, 53), ("0", 53, True, 128), ("~", 53, False, 128), ("0", 54, False, 54), ("0", 1024, True, 1024)],
)
def test_the_precision_names_the_arithmetic(tree, precision, arb_alone, used, walks, monkeypatch):
    monkeypatch.setattr(engines, "_arb_alone", None)
    use_arb_alone(arb_alone)
    assert rejection(POSITIVE, tree, precision) is None and walks == [(used, 0, 1)]


def test_doubles_are_not_used_under_another_rounding(monkeypatch):
    assert has_doubles()
    monkeypatch.setattr(engines, "rounds_as_assumed", lambda: False)
    assert not has_doubles()


def test_the_work_of_a_leaf_is_the_size_of_the_tape_times_that_of_a_product():
    """x, no facts, x > 0, its definedness, both, and the implication: 6 nodes with 6 arguments."""
    tape = problem(POSITIVE)[0]
    assert [work(tape, order) for order in range(3)] == [12 * (10 + products) for products in (1, 3, 6)]


@pytest.mark.parametrize(
    ("tree", "precision", "needed"),
    [
        ("a02", 53, 3 * 192),
        ("a00", 64, 3 * 132 * 200),
        ("~", 53, (132 + 53 * 132) * 200),
        ("aa2~~", 64, (5 * 192 + 2 * 64 * 132) * 200),
    ],
)
def test_work_is_estimated_before_the_walk(tree, precision, needed, monkeypatch):
    monkeypatch.setattr(engines, "MAX_WORK", needed)
    check_tree(*problem(POSITIVE), tree, precision)
    monkeypatch.setattr(engines, "MAX_WORK", needed - 1)
    with pytest.raises(TooLarge):
        check_tree(*problem(POSITIVE), tree, precision)


@pytest.mark.parametrize(("threads", "each", "shares"), [(1, 1, 1), (2, 1, 2), (9, 192, 3), (9, 193, 2), (9, 999, 1)])
def test_a_thread_is_started_only_for_enough_work(threads, each, shares, walks, monkeypatch):
    monkeypatch.setattr(engines, "_WORK_OF_A_THREAD", each)
    token = engines.replay_threads.set(threads)
    try:
        assert rejection(POSITIVE, "a02") is None
        assert sorted(walks) == [(53, share, shares) for share in range(shares)]
        for text in ("x > 1 for x in [1, 2]", "x < 2 for x in [1, 2]"):
            assert "fails" in rejection(text, "a02")
    finally:
        engines.replay_threads.reset(token)


def test_one_share_runs_on_this_thread_and_many_run_at_once():
    seen = []
    engines._on_threads(lambda share: seen.append((share, threading.current_thread())), 1)
    assert seen == [(0, threading.current_thread())]
    meeting = threading.Barrier(40, timeout=20)
    engines._on_threads(lambda share: seen.append(meeting.wait()), 40)
    assert sorted(seen[1:]) == list(range(40))


def refined(box, monkeypatch, is_closed, tests=1000):
    """Whether a leaf of order 2 is covered, and the boxes that were tested."""
    tested = []

    def closes(w, order):
        assert order == 2
        tested.append(engines.box_in_hand(w))
        return is_closed(*tested[-1])

    monkeypatch.setattr(engines, "closes", closes)
    w = workspace(problem("x + y > 0 for x, y in R")[0], box, 2, Balls())
    return engines._Refinement(w, tests).covers(2) and w.top == -1, tested


@pytest.mark.parametrize(("tests", "is_covered"), [(7, True), (6, False)])
def test_arb_halves_the_variables_of_a_leaf_in_turn_while_it_has_tests_left(tests, is_covered, monkeypatch):
    lower, upper = [[0, 1, 0, 4], [0, 1, 0, 2], [0, 1, 2, 4]], [[1, 2, 0, 4], [1, 2, 0, 2], [1, 2, 2, 4]]
    boxes = [[0, 2, 0, 4], *lower, *upper]
    assert refined([0, 2, 0, 4], monkeypatch, lambda a, b, c, d: d - c <= 2, tests) == (is_covered, boxes[:tests])


def test_arb_passes_over_a_side_that_is_a_point(monkeypatch):
    boxes = [[1, 1, 0, 4], [1, 1, 0, 4], [1, 1, 0, 2], [1, 1, 2, 4]]
    assert refined([1, 1, 0, 4], monkeypatch, lambda a, b, c, d: d - c <= 2) == (True, boxes)


def test_arb_halves_a_side_at_most_four_times(monkeypatch):
    is_covered, tested = refined([0, 16, 0, 16], monkeypatch, lambda *_: False)
    assert not is_covered and len(tested) == 8 and tested[-1] == [0, 1, 0, 2]


@pytest.mark.parametrize(("spare", "is_replayed"), [(2, True), (1, False)])
def test_arb_has_a_test_for_each_node_and_some_to_spare(spare, is_replayed, monkeypatch):
    """Order 1 misses the square by 1/4 on [0, 1], and by 1/16 on each half."""
    monkeypatch.setattr(engines, "_arb_alone", True)
    monkeypatch.setattr(engines, "_SPARE_TESTS", spare)
    assert (rejection("x^2 - x + 0.45 > 0 for x in [0, 1]", "1") is None) == is_replayed


def test_a_tree_that_was_made_in_arb_is_not_refined(monkeypatch):
    monkeypatch.setattr(engines, "closes", lambda *_: True)
    assert all("fails" in rejection("x < 0 for x in [1, 2]", "0", precision) for precision in (53, 64))
