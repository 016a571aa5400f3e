from pathlib import Path

import pytest

from verify.budget import Budget
from verify.decide import decide
from verify.explanation import MAX_LINES, Line, as_text, explain_proof
from verify.explanation.phrases import PHRASES
from verify.explanation.steps import _SILENT, _TELLERS
from verify.kernel.parser import parse
from verify.kernel.replay import RULES


def explained(text):
    statement = parse(text)
    return as_text(explain_proof(statement, decide(statement, Budget(30)).proof))


def test_a_proof_by_the_derivative_gives_it_and_the_value_at_the_end():
    (line,) = explained("log(1 + x) >= x/(1 + x/2) for x in [0, oo)")
    assert "increases in x" in line
    assert "x^2/((x + 1)*(x + 2)^2) >= 0" in line
    assert line.endswith("at x = 0 it is 0.")


def test_cases_are_headings():
    assert [line for line in explained("exp(x) >= 1 + x for x in R") if line[0] != " "] == [
        "Where x >= 0:",
        "Where x < 0:",
    ]


@pytest.mark.parametrize("rule", sorted(set(RULES) - {"converges", "dominated"}))
def test_each_rule_that_proves_a_relation_has_words(rule):
    assert rule in {*PHRASES, *_TELLERS, *_SILENT}


def test_a_long_proof_loses_its_deepest_lines_first():
    lines = [Line(depth, [f"step {depth}"]) for _ in range(MAX_LINES // 2) for depth in (0, 1, 2)]
    short = as_text(lines)
    assert {line.strip() for line in short[:-1]} == {"step 0", "step 1"}
    assert short[-1].startswith(f"({MAX_LINES // 2} more lines")
    assert len(as_text(lines, in_full=True)) == len(lines)


def test_the_command_explains_what_prove_explained(verify_command):
    (row,) = verify_command("prove", "2^n >= n^2 for n in 4..oo", "--explain", "--out", "out", "--json").rows
    assert verify_command("explain", "out", "--json").rows[0]["explanation"][1:] == row["explanation"]


def test_a_refutation_is_explained_by_its_witness(verify_command):
    verify_command("prove", "2^n >= n^2 for n in 0..oo", "--out", "out")
    assert "refuted at n = 3" in verify_command("explain", "out").out


def test_an_edited_certificate_is_not_explained(verify_command):
    (row,) = verify_command("prove", "exp(x) >= 1 + x for x in [0, oo)", "--out", "out", "--json").rows
    path = Path(row["certificate"])
    path.write_text(path.read_text().replace("1 + x", "2 + x", 1))
    run = verify_command("explain", path)
    assert run.status == 1
    assert "rejected" in run.out
