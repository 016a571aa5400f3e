"""Plots: what is drawn, and where the mark is."""

import math
from pathlib import Path

import pytest

import verify
from verify.constants import curves

pytest.importorskip("matplotlib")


def at_mark(panel):
    return [ys[panel.xs.index(panel.mark[1])] for ys in panel.curves.values()]


def test_the_witness_is_marked_on_the_sides_the_margin_and_the_ratio():
    answer = {"verdict": "refuted", "witness": {"a": "2", "x": "3"}}
    drawing = curves.of_statement("a*x <= x for a in [0, 2], x in [0, oo)", answer, ["sides", "margin", "ratio"])
    assert [[at_mark(panel) for panel in row] for row in drawing.rows] == [[[6, 3]] * 2, [[-3]] * 2, [[2]] * 2]
    assert [panel.mark for panel in drawing.rows[0]] == [("witness", 2), ("witness", 3)]


def test_a_curve_breaks_where_the_statement_does_not_apply():
    drawing = curves.of_statement("x <= 3 for x in [-2, 2] if x^2 >= 1", {"verdict": "proved"}, ["margin"])
    [[panel]] = drawing.rows
    [ys] = panel.curves.values()
    assert all(math.isnan(y) == (abs(x) < 1) for x, y in zip(panel.xs, ys, strict=True))


def test_the_optimum_is_marked():
    text = "x*exp(-x) for x in [0, oo)"
    [[panel]] = curves.of_bound(text, verify.bound(sup=text).to_json()).rows
    assert panel.mark == ("optimum", 1) and at_mark(panel) == pytest.approx([1 / math.e]) == [panel.level[1]]


def test_a_witness_beyond_floats_is_shown_by_its_logarithm():
    answer = {"verdict": "refuted", "witness": {"T": "10^700"}}
    [[panel]] = curves.of_statement("log(T) <= 1000 for T in 2..oo", answer, ["margin"]).rows
    assert panel.x_label == "log10(T)" and at_mark(panel) == pytest.approx([1000 - 700 * math.log(10)])


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["prove", "exp(x) <= 1 + x + x^2 for x in (-oo, 1.8]"], "a.png", b"\x89PNG"),
        (["prove", "n*log(n) = O(n) for n in 1..oo"], "a.svg", b"<?xml"),
        (["grid", "sin(x) <= x for x in [0, 2]", "--points", "20", "--view", "ratio"], "a.pdf", b"%PDF"),
        (["bound", "--inf", "x + d/x for x in (0, oo)", "--table", "d=1,4", "--jobs", "1"], "a.svg", b"<?xml"),
    ],
)
def test_each_command_writes_its_plot(verify_command, arguments, name, start):
    assert f"Wrote {name}." in verify_command(*arguments, "--plot", name).err
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1 <= 2", "--plot", "a.png"], "needs a variable"),
        (["1 <= 2", "--plot", "a.gif"], "ends in .png"),
        (["1 <= 2", "--plot", "missing/a.png"], "no folder"),
        (["--file", "rows.txt", "--plot", "a.png"], "one statement"),
    ],
)
def test_a_plot_that_cannot_be_drawn_is_refused(verify_command, arguments, message):
    Path("rows.txt").write_text("1 <= 2")
    run = verify_command("prove", *arguments)
    assert run.status == 2 and message in run.err
