"""Whole statements about vectors and matrices, from text to a certificate that replays."""

from pathlib import Path

import pytest
from flint import fmpq
from hypothesis import given, seed, settings

import verify
from verify.budget import Budget
from verify.certificates.checking import replay
from verify.falsify import admissible_point, find_witness
from verify.falsify.array_points import literal
from verify.falsify.arrays import matrices, psd_matrices, vectors
from verify.falsify.grids import certify_grid
from verify.kernel.goals import Goal
from verify.kernel.parser import parse
from verify.kernel.replay import check
from verify.kernel.witness import confirm
from verify.search import prove_goal


def lines(name):
    return [line for line in Path(__file__).with_name(name).read_text("utf-8").splitlines() if line[0] != "#"]


@pytest.mark.parametrize("text", lines("true.txt"))
def test_true_statements_are_proved_for_every_dimension_and_hold_on_given_matrices(text):
    statement = parse(text)
    assert parse(str(statement)) == statement
    proof = prove_goal(Goal.of(statement.formula), Budget(60))
    assert proof is not None
    assert check(statement.formula, proof) == ()
    assert certify_grid(statement, points=24).witness is None


@pytest.mark.parametrize("line", lines("false.txt"))
def test_false_statements_are_refuted_in_the_least_dimension_and_not_proved(line):
    dimension, text = line.split(" | ")
    statement = parse(text)
    witness = find_witness(statement, Budget(60), effort=1) or find_witness(statement, Budget(60))
    assert witness.texts["d"] == dimension
    assert prove_goal(Goal.of(statement.formula), Budget(0.1)) is None


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("inv(B) <= inv(A) for d in 1..oo, A, B in R^(d x d) if 0 < A <= B", "proved"),
        ("A^2 <= B^2 for d in 1..oo, A, B in R^(d x d) if 0 <= A <= B", "refuted"),
        ("A*inv(A) == I for d in 1..oo, A in R^(d x d)", "undefined"),
        ("u + v == v + u for m, n in 1..oo, u in R^m, v in R^n", "undefined"),
        ("eigenvalue(A, 1) == eigenvalue(A, 1) for d in 1..oo, A in R^(d x d)", "undefined"),
    ],
)
def test_certificates_replay(text, verdict):
    result = verify.prove(text, timeout=60)
    assert result.verdict == replay(result.certificate).verdict == verdict


@pytest.mark.parametrize(
    ("command", "claim", "status", "said"),
    [
        ("prove", "norm(u) <= 1", 1, "refuted at d = 1, u = array(2)"),
        ("prove", "dot(u, u)/norm(u) >= 0", 1, "undefined at d = 1, u = array(0)"),
        ("prove", "eigenvalue(outer(u, u), 1) >= 0", 3, "it holds at 26 of 26 grid points"),
        ("grid", "norm(u) >= 0", 3, "holds at 251 of 251 grid points"),
        ("fuzz", "norm(u) <= 1", 1, "refuted at d = 1"),
    ],
)
def test_the_commands_take_arrays(verify_command, command, claim, status, said):
    run = verify_command(command, f"{claim} for d in 1..oo, u in R^d", "--timeout", 3, "--jobs", 1)
    assert run.status == status
    assert said in " ".join(run.out.split())


def test_a_kink_of_the_formula_is_no_witness_that_the_gradient_is_undefined():
    statement = parse("grad(norm(x)^3, x) == 3*norm(x)*x for x in R^2")
    assert confirm(statement, {"x": parse("[0, 0] == 0").formula.args[0]}) is None
    assert prove_goal(Goal.of(statement.formula), Budget(0.2)) is None


def test_points_are_drawn_inside_narrow_hypotheses():
    statement = parse("0 == 0 for d in 3..oo, v in R^d, A, B in R^(d x d) if norm(v) == 1 and I < A <= B")
    assert admissible_point(statement) is not None
    assert certify_grid(statement, points=40).held == 11


@seed(0)
@settings(max_examples=25, deadline=None, database=None)
@given(vectors(3, radius=fmpq(1, 2)), matrices(2, 3, opnorm=4), psd_matrices(3), psd_matrices(2, definite=True))
def test_strategies_keep_their_promises(v, w, semidefinite, definite):
    v, (w, a, b) = literal(v, "vector"), (literal(m, "matrix") for m in (w, semidefinite, definite))
    assert certify_grid(parse(f"norm({v}) <= 1/2 and opnorm({w}) <= 4 and {a} >= 0 and {b} > 0"), points=1).held
