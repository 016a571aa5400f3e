"""A short run of `python -m bench.certificates`, and the forgeries that the long one or a review found."""

import json
import sys
from dataclasses import replace

import pytest

import verify
from bench.certificates.campaign import REJECTED, ROOT, certificates_under, kind_of, run
from bench.certificates.judging import AGREES, WRONG, judge
from bench.certificates.mutants import sealed
from verify.certificates.checking import replay
from verify.certificates.format import loads
from verify.certificates.steps import MAX_DEPTH
from verify.constants.named import Sought
from verify.constants.notation import read_notation
from verify.constants.tasks import Task, work
from verify.kernel.errors import Rejected

SAMPLES = ROOT / "tests/product/format-1"


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text("utf-8"))


def test_no_mutant_gets_a_wrong_verdict_or_crashes():
    originals = certificates_under(SAMPLES)
    assert set(map(kind_of, originals)) >= {"proof", "tree", "witness", "asymptotic", "cites"}
    counts, faults = run(originals, 360, seed=0)
    assert faults == []
    assert counts[REJECTED] > 200 and counts[f"accepted, changed, {AGREES}"] > 5 and counts["in a folder, accepted"]


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("x^2 >= 0 for x in [-1, 1]", {"statement": "x^2 > 0 for x in [-1, 1]"}),
        ("x^2 >= 0 for x in [-1, 1]", {"statement": "sqrt(x) >= 0 for x in [-1, 1]"}),
        ("x^2 >= 0 for x in [-1, 1]", {"statement": "integral(exp(t), t, 0, x) >= 0 for x in [-1, 1]"}),
        ("x^2 >= 0 for x in [-1, 1]", {"statement": "dot(u, v) >= 0 for n in 1..3, u, v in R^n"}),
        ("x < 1 for x in [0, 1]", {"statement": "x < 1 for x in [0, 1)"}),
        ("x < 1 for x in [0, 1]", {"verdict": "undefined"}),
        ("n^2 + n = O(n^2) for n in 1..oo", {"asymptotic": {"values": {"C": "1"}}}),
        ("n^2 = O(n) for n in 1..oo", {"asymptotic": {"claim": "n <= C*n^2 for n in 1..oo"}}),
    ],
)
def test_the_judge_sees_a_wrong_verdict(text, changes):
    certificate = loads(verify.prove(text).certificate)[0]
    assert judge(certificate) == AGREES
    asymptotic = certificate.asymptotic | changes.get("asymptotic", {})
    assert judge(replace(certificate, **{**changes, "asymptotic": asymptotic})).startswith(WRONG)


@pytest.mark.parametrize(
    ("name", "key", "parts"),
    [
        ("refuted", "witness", {"sides": [[]]}),
        ("refuted", "witness", {"sides": ["1"]}),
        ("refuted", "witness", {"subterm": 1}),
        ("boxes", "recorded", {"grid": 1}),
        ("boxes", "recorded", {"limit": "1"}),
        ("asymptotic", "asymptotic", {"limits": ["n"]}),
        ("experiment", "asymptotic", {"written": "n = O(1)"}),
        ("experiment", "asymptotic", {"claim": "1 < 2", "thresholds": {"n": "1"}}),
    ],
)
def test_a_part_that_a_report_could_not_show_is_rejected(name, key, parts):
    fields = sample(name)
    with pytest.raises(Rejected, match="malformed|two sides|tends nowhere"):
        replay(sealed({**fields, key: fields.get(key, {}) | parts}))


def test_no_nesting_reaches_the_limit_of_recursion():
    for depth in (21, *range(sys.getrecursionlimit() - 200, sys.getrecursionlimit())):
        with pytest.raises(Rejected, match="nests too deep"):
            replay('{"format": 1, "recorded": {"x": ' + "[" * depth + "]" * depth + "}}")


def test_a_proof_that_is_too_deep_is_refused_before_it_is_replayed():
    def chain(length):
        steps = [{"step": i, "of": [i - 1, 0], "rule": "have", "with": {"formula": "0 < 1"}} for i in range(length)]
        del steps[0]["of"]
        return sealed({"format": 1, "statement": "0 < 1", "verdict": "proved", "proof": steps})

    assert replay(chain(MAX_DEPTH)).verdict == "proved"
    with pytest.raises(Rejected, match="steps deep"):
        replay(chain(MAX_DEPTH + 1))


def test_an_audit_keeps_no_asymptotic_certificate_for_another_task():
    text = "n^2 = O(n) for n in 1..oo"
    refuted = verify.prove(text).certificate
    claim = Task("(1)", text, read_notation(text).claim(), "", 5, "", previous=(refuted,))
    sought = Sought("sup", "x for x in [0, 1]", 4)
    bound = Task("(2)", "C", sought, "x <= C for x in [0, 1]", 5, "", previous=(refuted,))
    assert work(claim).was_kept
    assert not work(claim._replace(name="n = O(n) for n in 1..oo")).was_kept
    assert work(bound).certificate.verdict == "proved"
