"""Evidence: grids, Hypothesis strategies and fuzzing, from Python and from the command line."""

import json
import math
import subprocess
import sys
from fractions import Fraction

import pytest
from flint import arb
from hypothesis import example, find, given, settings

import verify
from verify.falsify.axes import default_axis
from verify.falsify.grids import certify_grid
from verify.falsify.second_opinion import Disagreement
from verify.falsify.space import Space
from verify.kernel.enclosures import RANGES
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse

seeded = settings(max_examples=60, derandomize=True, database=None, deadline=None)


def command(*words, cwd):
    done = subprocess.run([sys.executable, "-m", "verify", *words], capture_output=True, text=True, cwd=cwd)
    return done.returncode, done.stdout, done.stderr


def test_a_declared_grid_records_its_tightest_margin():
    grid = verify.grid("n*x^2 + 1/7 >= x for n in 2..oo, x in [0, 1]", {"n": range(1, 6), "x": "linspace(0, 1, 9)"})
    record = grid.to_json()
    assert (record["points"], record["held"], record["excluded"]) == (45, 36, 9)
    assert (record["margin"], record["at"]) == ("1/56", {"n": "2", "x": "1/4"})


@pytest.mark.parametrize(
    ("values", "held"),
    [
        ("0, 1/2, min(pi, 4)", 3),
        ("0..3", 4),
        ("linspace(0, pi, 7)", 7),
        ("geomspace(1e-300, pi, 20)", 20),
        ([0, Fraction(1, 3), "pi/2", 4], 3),
        (range(3, -5, -2), 2),
        (1, 1),
        ([], 0),
    ],
)
def test_the_forms_of_an_axis(values, held):
    assert verify.grid("sin(x) >= 0 for x in [0, pi]", {"x": values}).held == held


def test_an_axis_may_use_earlier_variables():
    grid = verify.grid("y <= x for x in [0, 1], y in [0, x]", {"x": "1/2, 1", "y": "linspace(0, x, 5)"})
    assert grid.held == grid.points == 10


@pytest.mark.parametrize(
    ("axes", "message"),
    [
        ({"x": [0.1]}, "not an exact number"),
        ({"z": "1"}, "not a variable"),
        ({"x": "y"}, "y"),
        ({"x": "linspace(0, 1)"}, "two ends and a number"),
        ({"x": "geomspace(0, 1, 5)"}, "same sign"),
        ({"x": "1/2..3"}, "not an integer"),
        ({"x": "oo"}, "not a number"),
        ({"x": "1..10^15"}, "a grid may have"),
        ({"x": range(10**30)}, "a grid may have"),
        ({"x": "linspace(0, 1, 10^6)", "y": "linspace(0, 1, 10^6)"}, "a grid may have"),
    ],
)
def test_bad_axes_are_refused(axes, message):
    with pytest.raises(verify.InputError, match=message):
        verify.grid("x + y >= 0 for x in [0, 1], y in [0, 1]", axes)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("log(x) <= 200 for x in [1, oo)", "refuted"),
        ("-log(1 - x) <= 200 for x in [0, 1)", "refuted"),
        ("x*log(x) <= 0 for x in [0, 1]", "undefined"),
        ("x + y <= 1.2 for x in [0, 1], y in [0, 1] if x^2 + y^2 == 1", "refuted"),
    ],
)
def test_the_default_grid_reaches_ends_scales_and_equations(text, verdict):
    assert verify.grid(text).witness.verdict == verdict


@pytest.mark.parametrize("domain", ["1..oo", "-oo..-3", "-oo..oo", "0..150", "5..10^20", "1..7"])
def test_default_integers_are_distinct_and_in_range(domain):
    statement = parse(f"n == n for n in {domain}")
    axis = default_axis(Space(statement), statement.variables[0], {}, 100, 5.0)
    assert len({str(axis.value(i)) for i in range(axis.size)}) == axis.size == certify_grid(statement).held


def test_sides_that_cannot_be_told_apart_are_not_counted_as_held():
    grid = verify.grid("exp(x) == exp(x) + 1e-900 for x in [1, 2]", {"x": "1.1111111, 1.2222222"})
    assert (grid.held, grid.counts["tied"]) == (0, 2)


def test_doubles_and_arb_count_alike():
    text = "exp(x*y) >= 1 + x*y + 1/10^9 for x in (0, 1], y in [0, x] if y > 1/50"
    axes = {"x": "linspace(0, 1.1, 145)", "y": "linspace(0, 1, 145)"}
    fast, slow = (verify.grid(text, axes, timeout=100, arb_only=arb_only) for arb_only in (False, True))
    assert +fast.counts == +slow.counts and fast.at == slow.at
    assert fast.in_doubles > 5_000 and slow.in_doubles == 0


def test_a_large_grid_misses_no_point():
    grid = verify.grid("abs(x - 0.77777) + abs(n - 2) > 0 for x in [0, 1], n in 1..3", {"x": "linspace(0, 1, 100001)"})
    assert grid.witness.texts == {"x": "0.77777", "n": "2"}


def test_a_wrong_enclosure_is_a_loud_error(monkeypatch):
    text = "atan(x) < 2 for x in [0, 1]"
    assert verify.grid(text, points=10).second_opinions > 0
    monkeypatch.setitem(RANGES, "atan", lambda x: Interval.around(x.ball().atan() * (1 + arb(2) ** -80)))
    with pytest.raises(Disagreement, match="internal error: Arb puts atan"):
        verify.grid(text, points=10)


@seeded
@given(verify.points("n in 1..oo, p in (0, 1), q in [0, 1 - p] if n*p <= 2"))
@example({"n": 1, "p": Fraction("1/2"), "q": Fraction("0")})
def test_points_lie_in_the_domain(point):
    n, p, q = point["n"], point["p"], point["q"]
    assert (type(n), type(p), type(q)) == (int, Fraction, Fraction)
    assert n >= 1 and 0 < p < 1 and 0 <= q <= 1 - p and n * p <= 2


@seeded
@given(verify.points("x > 5 for x in [0, pi], y in [0, 1] if abs(x - 0.7310585) < 1e-12 and 3*y == x"))
def test_narrow_hypotheses_reject_no_draw(point):
    assert abs(point["x"] - Fraction("0.7310585")) < Fraction("1e-12") and 3 * point["y"] == point["x"]


@pytest.mark.parametrize("is_extreme", [lambda x: x > 10**400, lambda x: 0 < x < Fraction(1, 10**400)])
def test_points_reach_beyond_floats(is_extreme):
    patient = settings(seeded, max_examples=3_000, phases=["generate"])
    assert is_extreme(find(verify.points("x in (0, oo)"), lambda point: is_extreme(point["x"]), settings=patient)["x"])


def test_an_empty_domain_has_no_strategy():
    with pytest.raises(verify.InputError, match="no point"):
        verify.points("x in [0, 1] if x > 2")


def test_fuzzing_shrinks_and_prints_an_example():
    report = verify.fuzz("n*x^2 <= x for n in 1..oo, x in [0, 1]")
    assert report.witness.verdict == "refuted" and len("".join(report.witness.texts.values())) == 2
    pasted = eval(report.paste.removeprefix("@example"), {"Fraction": Fraction})
    assert pasted["n"] * pasted["x"] ** 2 > pasted["x"]


def test_the_margin_steers_the_fuzzer_into_a_dip():
    assert verify.fuzz("(x - 0.6183)^2 + 1 >= 1 + 1e-12 for x in [0, 1]", examples=200, timeout=100).witness


def test_fuzzing_a_true_statement_counts_its_examples():
    report = verify.fuzz("exp(x) >= 1 + x for x in [-5, 5]", examples=40)
    assert report.witness is None and report.held == report.examples >= 40


def test_a_python_function_is_fuzzed_against_a_bound():
    bound = "abs(f(x) - log(1 + x)) <= 1e-12*x for x in (0, 1]"
    assert verify.fuzz(bound, functions={"f": math.log1p}, examples=100).witness is None
    report = verify.fuzz(bound, functions={"f": lambda x: math.log(1 + x)})
    assert report.witness.verdict == "refuted" and report.paste.startswith("f(")


@pytest.mark.parametrize(
    ("function", "paste"),
    [(lambda n: 1 / (n - 1), "f(1)  # raises ZeroDivisionError"), (lambda n: math.nan, "f(1)  # returns nan")],
)
def test_a_python_function_with_no_value(function, paste):
    report = verify.fuzz("f(n) <= 1 for n in 1..oo", functions={"f": function})
    assert report.witness.verdict == "undefined" and report.paste.startswith(paste)


@pytest.mark.parametrize(
    ("text", "function", "message"),
    [
        ("f(x) <= 1 for x in [0, 1]", lambda x: "1", "not a real number"),
        ("f(x) <= 1 for x in [0, 1]", 3, "Python functions"),
        ("f(x, x) <= 1 for x in [0, 1]", lambda x: x, "argument"),
        ("sum(f(k), k, 1, n) <= 1 for n in 1..5", lambda k: k, "only in the claim"),
    ],
)
def test_bad_functions_are_refused(text, function, message):
    with pytest.raises(verify.InputError, match=message):
        verify.fuzz(text, functions={"f": function})


@pytest.mark.parametrize(("name", "option"), [("grid", "--points"), ("fuzz", "--examples")])
def test_the_commands_never_say_proved(name, option, tmp_path):
    (tmp_path / "rows.txt").write_text("x^2 >= 0 for x in [-1, 1]\nx^2 > 0 for x in [-1, 1]\n")
    status, output, _ = command(name, "--json", "--jobs", "1", option, "40", "--file", "rows.txt", cwd=tmp_path)
    true, false = sorted(map(json.loads, output.splitlines()), key=lambda row: row["id"])
    assert (true["verdict"], true[name]["held"]) == ("open", 40)
    assert (status, false["verdict"], false["witness"]) == (1, "refuted", {"x": "0"})
    assert [path.name for path in tmp_path.iterdir()] == ["rows.txt"]


@pytest.mark.parametrize("option", [["--points", str(10**15)], ["--axis", "x"], ["--axis", "x=1..10^15"]])
def test_the_grid_command_refuses_bad_options(option, tmp_path):
    status, output, errors = command("grid", "x >= 0 for x in [0, 1]", *option, cwd=tmp_path)
    assert status == 2 and not output and "Traceback" not in errors
