"""Best constants. Each end is checked against a value from elsewhere, and its certificate is replayed."""

import csv
import json
import math
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

import verify
from verify.certificates.checking import replay

LINES = (Path(__file__).parents[1] / "corpus" / "bounds.jsonl").read_text().splitlines()
CORPUS = {row["id"]: row for row in map(json.loads, LINES)}


def verdicts(bound):
    return {role: replay(text).verdict for role, text in bound.certificates.items()}


@pytest.mark.parametrize(
    "name", ["exp-subgaussian-step", "lil-envelope", "landau-bessel", "pinsker", "coverage-ratio", "self-bounding"]
)
def test_an_enclosure_holds_the_reference_value(name):
    row = CORPUS[name]
    bound = verify.bound(**{row["goal"]: row["statement"]})
    lower, value, upper = map(Fraction, (bound.lower, row["value"], bound.upper))
    assert bound.verdict == "enclosed" and lower <= value <= upper <= lower * (1 + Fraction(2, 10**7))
    assert bound.closed_form == row.get("closed_form", "")
    assert sorted(verdicts(bound).values()) == ["proved", "refuted"]


@pytest.mark.parametrize("digits", [3, 50, 250])
def test_a_smooth_maximum_to_many_digits(digits):
    bound = verify.bound(sup="log(1+x)/sqrt(x) for x in (0, oo)", digits=digits)
    with mpmath.workdps(digits + 20):
        x = mpmath.findroot(lambda x: 2 * x / (1 + x) - mpmath.log(1 + x), 4)
        lower, upper = mpmath.mpf(bound.lower), mpmath.mpf(bound.upper)
        assert lower <= mpmath.log(1 + x) / mpmath.sqrt(x) <= upper < lower + 2.1 * mpmath.mpf(10) ** -digits
    assert verdicts(bound) == {"lower": "refuted", "upper": "proved"}


@pytest.mark.parametrize(
    ("goal", "text", "form", "point"),
    [
        ("sup", "log(x)/x^(1/20) for x in [1, oo)", "20/e", {"x": "exp(20)"}),
        ("sup", "n^(1/n) for n in 1..oo", "3^(1/3)", {"n": "3"}),
        ("sup", "x*y for x in [0, 1], y in [0, 1] if x + y == 1", "1/4", {"x": "1/2", "y": "1/2"}),
        ("inf", "x^2 - 2*x*y + 3*y^2 - y for x in R, y in R", "-1/8", {"x": "1/4", "y": "1/4"}),
        ("sup", "exp(exp(exp(x))) for x in [0, 5]", "exp(exp(exp(5)))", {"x": "5"}),
    ],
)
def test_a_closed_form_that_is_attained(goal, text, form, point):
    bound = verify.bound(**{goal: text})
    assert (bound.closed_form, bound.attained, bound.point) == (form, True, point)


@pytest.mark.parametrize(
    ("goal", "text", "form", "sequence"),
    [
        ("inf", "exp(-x) for x in [0, oo)", "0", {"x": "k"}),
        ("sup", "sin(x)/x for x in [-1, 1] if x != 0", "1", {"x": "1/k"}),
        ("sup", "(-1)^n*(1 - 1/n) for n in 1..oo", "1", {"n": "2*k"}),
        ("sup", "sum(1/j^2, j, 1, n) for n in 1..oo", "pi^2/6", {"n": "k"}),
    ],
)
def test_a_closed_form_that_is_approached(goal, text, form, sequence):
    bound = verify.bound(**{goal: text})
    assert (bound.closed_form, bound.attained, bound.sequence) == (form, False, sequence)
    assert sorted(verdicts(bound).values()) == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("goal", "text"),
    [
        ("sup", "log(log(log(x))) for x in [16, oo)"),
        ("sup", "x*sin(x) for x in [0, oo)"),
        ("sup", "a*b/(a^2 + b) for a in (0, oo), b in (0, oo)"),
        ("inf", "-1/x^2 for x in [-1, 1] if x != 0"),
    ],
)
def test_an_unbounded_expression_has_a_sequence(goal, text):
    bound = verify.bound(**{goal: text})
    assert bound.verdict == "unbounded" and bound.lower == bound.upper == ("oo" if goal == "sup" else "-oo")
    assert bound.sequence and list(verdicts(bound).values()) == ["refuted"]


def test_a_needle_that_the_scan_misses_is_found_by_the_failed_proof():
    bound = verify.bound(sup="exp(-1e12*(x - 1/sqrt(7))^2) + x/10 for x in [0, 1]")
    assert (bound.lower, bound.upper) == ("1.0377964", "1.0377965")


def test_a_maximum_beyond_the_range_of_floats():
    bound = verify.bound(sup="log(T)^10*exp(-sqrt(log(T))/2) for T in [2, oo)", digits=4)
    assert Fraction(bound.lower) <= 1600**10 * math.exp(-20) <= Fraction(bound.upper)
    assert bound.verdict == "enclosed"


@pytest.mark.parametrize("domain", ["x in [1, 0]", "x in [0, 1] if x^2 > 2", "x in 1/3..2/3"])
def test_an_empty_domain_is_proved_to_be_empty(domain):
    bound = verify.bound(sup=f"x for {domain}")
    assert bound.verdict == "empty" and verdicts(bound) == {"empty": "proved"} and "empty" in repr(bound)


@pytest.mark.parametrize("text", ["1/x for x in [-1, 1]", "sqrt(x) for x in [-1, 1]"])
def test_an_expression_that_is_undefined_somewhere_has_no_bound(text):
    bound = verify.bound(sup=text)
    assert (bound.verdict, bound.lower, bound.upper) == ("undefined", "-oo", "oo")
    assert Fraction(bound.point["x"]) <= 0 and verdicts(bound) == {"undefined": "undefined"}


def test_what_is_not_proved_in_time_leaves_the_enclosure_so_far(verify_command):
    run = verify_command("bound", "--sup", "1/(n*abs(sin(n))) for n in 1..oo", "--timeout", 1, "--json")
    [row] = run.rows
    assert (run.status, row["verdict"], row["upper"]) == (3, "open", "oo")
    assert Fraction(row["lower"]) > 1 and row["reason"]


def test_the_command_answers_rows_and_keeps_certificates(verify_command):
    Path("rows.txt").write_text("sup x*exp(-x) for x in [0, oo)\ninf y for x in [0, 1]\nx for x in [0, 1]\n")
    run = verify_command("bound", "--file", "rows.txt", "--json", "--out", "kept", "--digits", 5, "--jobs", 1)
    rows = {row["id"]: row for row in run.rows}
    assert (rows[1]["lower"], rows[1]["upper"], rows[1]["closed_form"]) == ("0.36787", "0.36788", "1/e")
    assert "column 5" in rows[2]["error"] and "goal" in rows[3]["error"] and run.status == 2
    assert sorted(row["verdict"] for row in verify_command("replay", "kept", "--json").rows) == ["proved", "refuted"]


@pytest.mark.parametrize("domains", ["x in [0, oo)", "d in 1..oo, x in [0, oo)"])
def test_a_table(verify_command, domains):
    arguments = "bound", "--sup", f"x^d*exp(-x) for {domains}", "--table", "d=1..2,4", "--digits", 4, "--jobs", 1
    rows = list(csv.DictReader(verify_command(*arguments, "--format", "csv").out.splitlines()))
    assert [(row["d"], row["lower"], row["where"]) for row in rows] == [
        ("1", "0.3678", "x = 1"), ("2", "0.5413", "x = 2"), ("4", "4.688", "x = 4"),
    ]  # fmt: skip
    assert r"$2$ & $0.5413$ & $0.5414$" in verify_command(*arguments, "--format", "latex").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sup", "1", "--inf", "1"], "give one of"),
        (["--sup", "1", "--digits", "251"], "at most 250"),
        (["--sup", "d", "--table", "d=1..oo"], "finite range"),
        (["--sup", "d", "--table", "d=1..100000000000"], "10000 rows"),
        (["--sup", "2", "--table", "d=1..3"], "does not use d"),
        (["--sup", "f(x) for x in [0, 1] where f(u) = unknown"], "unknown function"),
        (["--sup", "norm(v) for v in R^2"], "vectors"),
    ],
)
def test_bad_input_is_refused(verify_command, arguments, message):
    run = verify_command("bound", *arguments)
    assert run.status == 2 and message in run.err
