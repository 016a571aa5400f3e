"""The search for witnesses, on the model-labelled corpora and on other false statements."""

import json
from pathlib import Path

import pytest

from verify.budget import Budget
from verify.decide import decide
from verify.falsify import admissible_point, find_witness
from verify.kernel.parser import parse, parse_term
from verify.kernel.witness import confirm, is_admissible
from verify.remainder import verdict_elsewhere, what_is_known

CORPUS = Path(__file__).parents[1] / "corpus"
ROWS = [
    json.loads(line)
    for name in ("claims", "traps", "bandit-convex", "gp-sphere")
    for line in (CORPUS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
]


def witness_of(text, efforts=(0, 1, 2)):
    """The witness, after its printed point has been read back and confirmed."""
    statement = parse(text)
    found = next(filter(None, (find_witness(statement, Budget(60), effort=effort) for effort in efforts)), None)
    if found is not None:
        again = confirm(statement, {name: parse_term(value) for name, value in found.texts.items()}, found.proof)
        assert again.verdict == found.verdict
    return found


@pytest.mark.parametrize("row", [row for row in ROWS if row["truth"] != "true"], ids=lambda row: row["id"])
def test_false_rows_are_settled(row):
    assert witness_of(row["statement"]).verdict == {"false": "refuted", "undefined": "undefined"}[row["truth"]]


def test_true_rows_have_no_witness():
    assert not [row["id"] for row in ROWS if row["truth"] == "true" and witness_of(row["statement"], (0,))]


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("log(log(x)) <= 7 for x in [3, oo)", {"x": "1e477"}),
        ("-log(x) <= 800 for x in (0, 1]", {"x": "1e-348"}),
        ("log(log(log(x))) <= 3 for x in [20, oo)", {"x": "exp(1e9)"}),
        ("sin(x) <= 1 - 1e-30 for x in [0, 2]", {"x": "pi/2"}),
        ("1 - 2*exp(-1e12*(x - 0.123456789)^2) >= 0 for x in [0, 1]", {"x": "10/81"}),
        ("1/(x^2 - x - 1)^2 > 0 for x in [1, 2]", {"x": "1/2 + sqrt(5/4)"}),
        ("1/(exp(x) - 3)^2 > 0 for x in [0, 2]", {"x": "log(3)"}),
        ("tan(x)^2 >= 0 for x in [10, 12]", {"x": "7*pi/2"}),
        ("piecewise(x == 0.7311, -1, 1) > 0 for x in [0, 1]", {"x": "0.7311"}),
        ("x*y*z <= 0.037 for x in [0, 1], y in [0, 1], z in [0, 1] if x + y + z == 1", dict.fromkeys("xyz", "1/3")),
        ("tan(n) <= n for n in 2..oo", {"n": "260515"}),
        ("mod(2^n, n) != 7 for n in 1..oo", {"n": "25"}),
        ("sum(1/k, k, 1, n) <= 4 for n in 1..oo", {"n": "31"}),
        ("x^9^9^9^9 <= 1 for x in [0, 2]", {"x": "2"}),
    ],
)
def test_witnesses_are_simple(text, point):
    assert witness_of(text).texts == point


@pytest.mark.parametrize(
    "text",
    [
        "abs(x^3 - x - 1) >= 1e-25 for x in [1, 2]",
        "x + y <= 1.58 for x in [0, 1], y in [0, 1] if x^3 + y^3 == 1",
        "kl(p, q) >= 2*(p - q)^2 + 0.4445*(p - q)^4 for p in (0, 1), q in (0, 1)",
        "eta*G^2*T/2 + D^2/(2*eta) > D*G*sqrt(T) for eta in (0, 1), G in [3, oo), D in (0, 1/7), T in 2..oo",
        "abs(legendre(n, x)) <= 0.79/sqrt(n*sqrt(1 - x^2)) for n in 1..oo, x in (-1, 1)",
        "n^2 - 13*m^2 != 1 for n in 1..oo, m in 1..oo",
        "x*y*z*w != 1/7 for x in (0, 1), y in (0, x), z in (0, 1), w in (0, z)",
    ],
)
def test_hidden_counterexamples_are_found(text):
    assert witness_of(text).verdict == "refuted"


def test_a_suspect_is_tried():
    statement = parse("abs(sin(1e9*x) - 1) + abs(sin(1e9*y) - 1) + abs(x - y) > 1e-9 for x in [0, 1], y in [0, 1]")
    suspect = dict.fromkeys(statement.variables, parse_term("1.5707963268e-9").value)
    assert find_witness(statement, Budget(60), effort=0) is None
    assert find_witness(statement, Budget(60), effort=0, suspects=[suspect]).verdict == "refuted"


def test_equal_sides_are_shown_by_a_proof():
    assert witness_of("sum(1/k^2, k, 1, oo) < pi^2/6", (2,)).proof is not None


@pytest.mark.parametrize(
    ("domains", "exists"),
    [
        ("x in (0, 1), y in (0, x) if x^2 + y^2 == 1", True),
        ("x in [0, 1] if abs(x - 0.7310585) < 1e-12", True),
        ("n in 2..oo if log(log(n)) > 6", True),
        ("x in [0, 1] if x > 1", False),
        ("n in 3..2", False),
    ],
)
def test_admissible_points(domains, exists):
    statement = parse(f"0 < 1 for {domains}")
    point = admissible_point(statement)
    assert is_admissible(statement, point) if exists else point is None


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("x/x == 1 for x in [-1, 1]", "away from x = 0 it is proved"),
        ("x^2 < x for x in (0, 1]", "away from x = 1 it is proved"),
        ("n^2 > n for n in 1..oo", "away from n = 1 it is proved"),
        ("x^2 + y^2 > 0 for x in [-1, 1], y in [-1, 1]", "away from x = 0, y = 0 it is proved"),
        ("x*(1 - x) > 0 for x in [0, 1]", "away from x = 0 it is refuted too: at x = 1, 0 > 0 is false"),
        ("x < 1/2 for x in [0, 1]", ""),
    ],
)
def test_the_verdict_on_the_rest_of_the_domain(text, rest):
    statement = parse(text)
    assert verdict_elsewhere(statement, decide(statement, Budget(60)).witness, Budget(60)) == rest


def test_an_open_statement_says_what_is_known():
    known = what_is_known(parse("exp(x) > 1 + x/2 for x in (0, oo)"), [], Budget(60))
    assert "it is proved for x in [" in known and "holds at 100 of 100 grid points" in known
