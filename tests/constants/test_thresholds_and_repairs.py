"""Thresholds and repairs: what is offered is proved, and what lies just beyond it is refuted."""

import pytest

import verify
from verify.certificates.checking import replay


@pytest.mark.parametrize(
    ("text", "found", "witnesses"),
    [
        ("log(n)^3 <= sqrt(n) for n in 1..oo", "n in 24128092..oo", ["24128091"]),
        ("n^2 <= 2^n for n in 0..oo", "n in 4..oo", ["3"]),
        ("factorial(n) >= 100^n for n in 1..oo", "n in 269..oo", ["268"]),
        ("log(log(n)) <= 3 for n in 3..oo", "n in 3..528491311", ["528491312"]),
        ("exp(x) <= 1 + x + x^2 for x in R", "x in (-oo, 1.79328]", ["1.79329"]),
        ("log(x) > 0 for x in (0, oo)", "x in (1, oo)", ["1"]),
        ("x^2 < 2 for x in R", "x in (-sqrt(2), sqrt(2))", ["-sqrt(2)", "sqrt(2)"]),
        ("n <= n^2 for n in 0..oo", "n in 0..oo", []),
    ],
)
def test_a_threshold_is_proved_and_has_a_witness_just_outside(text, found, witnesses):
    result = verify.threshold(text)
    assert (result.verdict, result.range) == ("proved", found)
    assert [point[result.variable] for point in result.witnesses] == witnesses and result.sharp == bool(witnesses)
    verdicts = {role: replay(text).verdict for role, text in result.certificates.items()}
    assert verdicts.pop("holds") == "proved" and list(verdicts.values()) == ["refuted"] * len(witnesses)


def test_a_threshold_holds_for_all_values_of_the_other_variables():
    text = "log(1 + q*(exp(eps) - 1)) <= 2*q*eps for q in [0, 1], eps in [0, 3]"
    assert verify.threshold(text, variable="eps", digits=4).range == "eps in [0, 1.256]"
    with pytest.raises(verify.InputError, match="name the variable"):
        verify.threshold(text)


@pytest.mark.parametrize("text", ["sin(n) <= 1/2 for n in 1..oo", "x + 1 <= x for x in [0, 1]"])
def test_a_claim_that_keeps_failing_has_no_threshold(text):
    result = verify.threshold(text, timeout=1)
    assert result.verdict != "proved" and not result.start


def test_the_threshold_command(verify_command):
    run = verify_command("threshold", "log(n)^3 <= sqrt(n) for n in 1..oo", "--out", "kept")
    assert run.status == 0 and run.out.startswith("proved for n in 24128092..oo\n  fails at n = 24128091\n")
    assert sorted(row["verdict"] for row in verify_command("replay", "kept", "--json").rows) == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("text", "kind", "repaired"),
    [
        ("exp(x) <= 1 + x + x^2 for x in (-oo, 1.8]", "range", "exp(x) <= 1 + x + x^2 for x in (-oo, 1.793]"),
        ("exp(x) <= 1 + x + 0.718x^2 for x in [-1, 1]", "constant", "exp(x) <= 1 + x + 0.7183*x^2 for x in [-1, 1]"),
        ("acos(x)/pi >= 0.8786*(1-x)/2 for x in [-1,1]", "constant", "acos(x)/pi >= 0.8785*(1-x)/2 for x in [-1,1]"),
        ("exp(x) > 1 + x for x in R", "sign", "exp(x) >= 1 + x for x in R"),
        ("1/(x - 1)^2 > 0 for x in [0, 3]", "point", "1/(x - 1)^2 > 0 for x in [0, 3] if x != 1"),
        ("T/log(T) >= e for T in 1..oo", "range", "T/log(T) >= e for T in 2..oo"),
        ("x <= c for x in [0, 2.5] where c = 2.4", "range", "x <= c for x in [0, 2.4] where c = 2.4"),
        ("(a + b)^2 <= a^2 + b^2 for a in R, b in R", "factor", "(a + b)^2 <= 2*(a^2 + b^2) for a in R, b in R"),
        ("pi <= 3.14", "constant", "pi <= 3.142"),
    ],
)
def test_the_nearest_repair(text, kind, repaired):
    nearest = verify.repair(text, count=1).repairs[0]
    assert (nearest.kind, nearest.statement) == (kind, repaired)
    certificate = replay(nearest.certificate)
    assert (certificate.verdict, certificate.statement) == ("proved", repaired)


def test_a_constant_in_a_hypothesis_is_rounded_the_safe_way():
    text = "x >= a*log(x) for a in [3, oo), x in (0, oo) if x >= 1.58*a*log(a)"
    assert verify.repair(text, count=1).repairs[0].change == "1.582 for 1.58"


def test_no_repair_is_vacuous():
    repairs = verify.repair("x < x for x in [0, 1] if x >= 0.5", count=9, timeout=2).repairs
    assert repairs and not any(verify.prove(found.statement).may_be_vacuous for found in repairs)


def test_the_repair_command(verify_command):
    false = "x <= 2*log(1+x) for x in [0, e]"
    assert "verify repair" in verify_command("prove", false).out
    run = verify_command("repair", false, "--json", "--count", 2, "--out", "kept")
    [row] = run.rows
    assert (run.status, row["verdict"]) == (0, "refuted")
    assert [repair["change"] for repair in row["repairs"]] == ["the range x in [0, 2.512]", "2.07 for 2"]
    assert [row["verdict"] for row in verify_command("replay", "kept", "--json").rows] == ["proved"] * 2
    assert verify_command("repair", "1 <= 2").out == "proved as it stands\n"
    assert verify_command("repair", "pi != pi").status == 1
