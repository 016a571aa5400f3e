"""The kernel makes a witness only of an admissible point at which the claim certainly fails."""

import pytest

from verify.kernel.goals import EVIDENT
from verify.kernel.parser import parse, parse_term
from verify.kernel.terms import var
from verify.kernel.witness import confirm


def confirmed(text, proof=None, **point):
    return confirm(parse(text), {name: parse_term(value) for name, value in point.items()}, proof)


@pytest.mark.parametrize("proof", [None, EVIDENT])
@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("x <= 1 for x in [0, 1]", {"x": "1"}),
        ("x <= 1 for x in [0, 1]", {"x": "1 + 1e-300"}),
        ("x < 1 for x in [0, 1)", {"x": "1"}),
        ("x < 1 for x in [0, 1)", {"x": "sin(1)^2 + cos(1)^2"}),
        ("sin(x) >= 0 for x in [0, pi]", {"x": "pi"}),
        ("sin(x) >= 0 for x in [0, pi]", {"x": "3.14159265358979323846264338327950288419717"}),
        ("n^2 >= n for n in 0..oo", {"n": "1/2"}),
        ("n^2 >= n for n in 0..oo", {"n": "pi/4"}),
        ("floor(n) == n for n in 0..oo", {"n": "1 + exp(-10000)"}),
        ("y <= x for x in [0, 1], y in [0, x]", {"x": "0", "y": "1"}),
        ("1/x > 0 for x in [-1, 1] if x > 0", {"x": "0"}),
        ("log(x) <= 0 for x in [-1, 1] if x > 0 and log(x) < 0", {"x": "-1"}),
        ("x < 0 for x in [1, 2] if x^2 == 2", {"x": "1.41421356237309504880168872420969807857"}),
        ("x < 0 for x in [2, 1]", {"x": "3/2"}),
        ("exp(x) > 0 for x in (-oo, oo)", {"x": "-10^400"}),
        ("x == x for x in (-oo, oo)", {"x": "1/0"}),
        ("x < x + 1 for x in (-oo, oo)", {"x": "oo"}),
        ("x < 0 for x in [0, 1], y in [0, 1]", {"x": "1"}),
        ("x < 0 for x in [0, 1]", {"x": "1", "y": "1"}),
        ("f(x) < 0 for x in [0, 1] where f(t) = unknown", {"x": "1"}),
        ("(1 - sinh(log(1 + sqrt(2)))^2)^2 <= 0", {}),
    ],
)
def test_points_that_are_no_witnesses(text, point, proof):
    assert confirmed(text, proof, **point) is None


def test_a_value_must_be_a_closed_term():
    assert confirm(parse("x < 0 for x in [0, 1]"), {"x": var("x")}) is None


@pytest.mark.parametrize(
    ("text", "x", "verdict", "subterm"),
    [
        ("sin(x) > 2*x/pi for x in (0, pi/2]", "pi/2", "refuted", "sin(x) > 2*x/pi"),
        ("0 <= x <= 1/2 for x in [0, 1]", "1", "refuted", "x <= 1/2"),
        ("1 + x/x == 2 for x in [-1, 1]", "0", "undefined", "x/x"),
        ("1/(x^2 - 2) != 0 for x in [1, 2]", "sqrt(2)", "undefined", "1/(x^2 - 2)"),
        ("x < 5 for x in [-1, 1] if log(x) < 0", "-1", "undefined", "log(x)"),
        ("1 < 0 and sqrt(x) > 0 for x in [-1, 1]", "-1", "undefined", "sqrt(x)"),
    ],
)
def test_a_witness_names_what_fails(text, x, verdict, subterm):
    witness = confirmed(text, x=x)
    assert (witness.verdict, str(witness.subterm)) == (verdict, subterm)


def test_the_sides_are_shown_with_digits_enough_to_differ():
    left, right = confirmed("exp(pi*sqrt(163)) >= 262537412640768744").sides
    assert left.startswith("262537412640768743.999999999999") and right.startswith("262537412640768744")
