import pytest

import verify
from verify import cases, decreasing, increasing, induction, substitution, via
from verify.budget import Budget
from verify.decide import decide
from verify.kernel.errors import InputError
from verify.kernel.parser import parse
from verify.search.hints import at


def rules_of(proof):
    return {proof.rule}.union(*map(rules_of, proof.premises.values()))


@pytest.mark.parametrize(
    ("text", "hint", "rule"),
    [
        ("2^n >= n + 1 for n in 0..oo", induction("n"), "induct"),
        ("exp(x) >= 1 + x for x in [0, oo)", increasing("x"), "monotone"),
        ("log(x) <= x - 1 for x in (0, 1]", decreasing("x"), "monotone"),
        ("x^2 >= 2*x - 1 for x in R", cases("x >= 1", "x >= 0"), "split"),
        ("exp(x) >= x for x in R", via("exp(x) >= 1 + x"), "have"),
        ("log(log(x)) <= log(x) - 1 for x in (1, oo)", substitution("u", "log(x)", "x == exp(u)"), "let"),
    ],
)
def test_a_hint_is_followed(text, hint, rule):
    decision = decide(parse(text), Budget(30), by=hint)
    assert decision.verdict == "proved"
    assert rule in rules_of(decision.proof)


def test_a_false_step_in_a_hint_leaves_a_true_claim_open():
    assert verify.prove("exp(x) >= x for x in R", by=via("exp(x) >= 2 + x"), timeout=2).verdict == "open"


def test_a_hint_cannot_prove_a_false_claim():
    assert verify.prove("2^n >= n^2 for n in 0..oo", by=induction("n")).verdict == "refuted"


def test_a_hint_that_does_not_apply_is_named():
    with pytest.raises(InputError, match=r"induction\('x'\)"):
        decide(parse("exp(x) >= 1 + x for x in [0, oo)"), Budget(5), by=induction("x"))


def test_only_the_citations_that_a_proof_needs_are_reported():
    growth = parse("f(x) >= x for x in [0, oo) where f(x) = unknown").formula
    idle = parse("f(x) <= x + 1 for x in [0, oo) where f(x) = unknown").formula
    claim = parse("f(y^2) + 1 >= 2*y for y in R where f(x) = unknown")
    assert decide(claim, Budget(30), using=[idle, growth]).cited == (growth,)


def test_an_instance_names_a_variable_that_is_not_there():
    with pytest.raises(InputError, match="no variable y"):
        at(parse("x >= 0 for x in [0, 1]").formula, y="1")


def test_an_open_result_names_the_condition_at_which_the_search_stopped():
    result = verify.prove("log(f(x)) <= f(x) for x in R where f(x) = unknown", timeout=2)
    assert result.verdict == "open"
    assert "left to show: f(x) > 0" in result.reason
