"""Asymptotic claims: how they are read, how they are settled, and what a replay refuses."""

from dataclasses import replace

import pytest

import verify
from verify.certificates.asymptotic import fields_of, statement_needed
from verify.certificates.checking import replay
from verify.constants.notation import read_notation
from verify.constants.wording import reading_of
from verify.kernel.errors import Rejected


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("n + 1 = O(n) for n in 1..oo", "n + 1 <= C*n for n in 1..oo as n -> oo for some C"),
        ("x ≲ x^2 for x in [-2, -1]", "x <= C*x^2 for x in [-2, -1] for some C"),
        ("x = O(x^3) for x in [-2, -1]", "abs(x) <= C*abs(x^3) for x in [-2, -1] for some C"),
        ("C >~ c for C, c in [1, 2]", "C >= c_1*c for C in [1, 2], c in [1, 2] for some c_1"),
        (
            "d*n = Ω_d(n) for n, d in 1..oo",
            "d*n >= c*n for n in 1..oo, d in 1..oo as n -> oo for some c depending on d",
        ),
        ("n ≍ n for n in 1..9", "n >= c*n and n <= C*n for n in 1..9 for some c, C"),
        ("e^x = 1 + O(x) for x in (0, 1) as x → 0+", "e^x - 1 <= C*x for x in (0, 1) as x -> 0 for some C"),
        ("n >= n - O(1) for n in 1..oo", "n >= n - C*1 for n in 1..oo as n -> oo for some C"),
        ("9 <= n for sufficiently large n in 1..oo", "9 <= n for n in 1..oo as n -> oo"),
        ("9*x <= 1 for x in (0, 1), for x small enough", "9*x <= 1 for x in (0, 1) as x -> 0"),
        ("x <= K for x in [0, 1] for some constant K > 0", "x <= K for x in [0, 1] for some K"),
    ],
)
def test_the_notation_is_read_as_a_statement_with_constants(text, reading):
    assert reading_of(fields_of(read_notation(text).claim())) == reading
    assert reading_of(fields_of(read_notation(reading).claim())) == reading


@pytest.mark.parametrize("text", ["O(2) <= 5 where O(x) = x^2", "Theta*(2) <= Omega_1 for Theta, Omega_1 in [2, 3]"])
def test_an_author_may_use_these_letters_for_other_things(text):
    assert read_notation(text) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n = O(n) + O(1) for n in 1..oo", "may stand once"),
        ("n >= O(n) for n in 1..oo", "cannot follow"),
        ("n = O_q(n) for n in 1..oo", "q has no domain"),
        ("n = O_n(n) for n in 1..oo as n -> oo", "cannot depend on it"),
        ("n^2 = O(n) for n in 1..10 as n -> oo", "its domain ends at 10"),
        ("x = O(x) for x in [0, 1] as x -> log(0)", "not a limit"),
        ("x <= 2 for x in [0, C] for some C", "a domain may not use a constant"),
        ("n = O(1/) for n in 1..oo", "reading it as"),
    ],
)
def test_bad_notation_is_refused(text, message):
    with pytest.raises(verify.InputError, match=message):
        verify.prove(text)


@pytest.mark.parametrize(
    ("text", "values", "thresholds"),
    [
        ("n^2 + 10*n = O(n^2) for n in 1..oo", {"C": "11"}, {}),
        ("n + 5 = O(n*log(n)) for n in 1..oo", {"C": "5.1"}, {"n": "2"}),
        ("log(log(log(n))) = O(log(log(n))) for n in 3..oo", {"C": "26"}, {}),
        ("log(T)^d = O_d(T) for T in 1..oo, d in 1..oo", {"C": "exp(-d)*d^d"}, {}),
        ("n*m = O(n^2 + m^2) for n in 1..oo, m in 1..oo", {"C": "1/2"}, {}),
        ("n*(2 + sin(n)) = Theta(n) for n in 1..oo", {"c": "1", "C": "3"}, {}),
        ("log(n)^3 <= sqrt(n) for sufficiently large n in 1..oo", {}, {"n": "24128092"}),
        ("n^2 <= exp(C*sqrt(n)) for n in 1..oo for some C", {"C": "1.48"}, {}),
    ],
)
def test_a_true_claim_gets_explicit_constants(text, values, thresholds):
    result = verify.prove(text)
    assert replay(result.certificate).verdict == "proved"
    assert (result.asymptotic.get("values", {}), result.asymptotic.get("thresholds", {})) == (values, thresholds)


@pytest.mark.parametrize(
    ("text", "sequence"),
    [
        ("n*log(n) = O(n) for n in 1..oo", {"n": "k"}),
        ("log(log(log(n))) = O(1) for n in 16..oo", {"n": "k"}),
        ("log(T)^d = O(T) for T in 1..oo, d in 1..oo", {"T": "k", "d": "k"}),
        ("log(T)^(d + 1) = O_d(log(T)^d) for T in 2..oo, d in 1..oo", {"T": "k", "d": "1"}),
        ("n + m = O(n) for n in 1..oo, m in 1..oo", {"n": "k", "m": "k^2"}),
        ("n = Theta(n^2) for n in 1..oo", {"n": "k"}),
        ("exp(x) = 1 + O(x^2) for x in R as x -> 0", {"x": "1/k"}),
        ("(-1)^n*n >= 0 for n in 1..oo for n large enough", {"n": "2*k + 1"}),
        ("n <~ n*log(n) for n in 1..oo", {"n": "1"}),
    ],
)
def test_a_false_claim_gets_a_sequence(text, sequence):
    result = verify.prove(text)
    assert (replay(result.certificate).verdict, result.witness) == ("refuted", sequence)


def test_a_claim_about_the_whole_domain_must_be_defined_on_it():
    assert verify.prove("1/log(n) <~ 1 for n in 1..oo").verdict == "undefined"
    assert verify.prove("1/log(n) = O(1) for n in 1..oo").verdict == "proved"


def test_an_author_s_choices_replace_the_search_and_decide_nothing():
    text = "(n + 1)^d = O_d(n^d) for n in 1..oo, d in 1..oo"
    assert verify.prove(text, constants={"C": "3^d"}).verdict == "proved"
    assert verify.prove(text, constants={"C": 100}).verdict == "open"
    assert verify.prove(text, sequence={"n": "k", "d": 2}).verdict == "open"
    with pytest.raises(verify.InputError, match="depends on more than the parameters"):
        verify.prove(text, constants={"C": "(n + 1)^d"})


LARGE = {"claim": "d*n <= C*n for n in 1..oo, d in 1..oo", "constants": ["C"], "limits": {"n": "oo"}}
SMALL = {"claim": "x <= C*x^2 for x in (0, oo)", "constants": ["C"], "limits": {"x": "0"}}
GUARDED = {"claim": "x <= 0 for x in [1, 2] if x <= C", "constants": ["C"]}


@pytest.mark.parametrize(
    ("fields", "verdict", "message"),
    [
        (LARGE | {"values": {"C": "d"}}, "proved", "more than the parameters"),
        (LARGE | {"values": {"C": "1"}, "thresholds": {"n": "n + 1"}}, "proved", "more than the parameters"),
        (LARGE | {"values": {"C": "1"}, "thresholds": {"d": "5"}}, "proved", "tends nowhere"),
        (LARGE | {"values": {"C": "1"}, "thresholds": {"n": "oo"}}, "proved", "not a number"),
        (LARGE | {"parameters": ["n"], "values": {"C": "1"}}, "proved", "cannot tend"),
        (LARGE, "proved", "needs a value"),
        (SMALL | {"values": {"C": "1"}, "thresholds": {"x": "-1"}}, "proved", "positive fraction"),
        (GUARDED | {"values": {"C": "-1"}}, "proved", "positive fraction"),
        (LARGE | {"parameters": ["d"], "sequence": {"n": "k", "d": "k"}}, "refuted", "must keep one value"),
        (LARGE | {"parameters": ["d"], "sequence": {"n": "k", "d": "ceil(C) + 1"}}, "refuted", "must keep one value"),
        (LARGE | {"sequence": {"n": "1", "d": "k"}}, "refuted", "not shown to fail"),
        (LARGE | {"sequence": {"n": "k", "d": "10^100"}}, "refuted", "not shown to fail"),
        (LARGE | {"sequence": {"n": "k"}}, "refuted", "a value to each variable"),
        (SMALL | {"claim": "x^2 <= C*x for x in (0, oo)", "sequence": {"x": "k"}}, "refuted", "not shown to fail"),
        (SMALL | {"claim": "x != 0 for x in R", "sequence": {"x": "0"}}, "refuted", "not shown to fail"),
    ],
)
def test_each_side_condition_of_the_reduction(fields, verdict, message):
    with pytest.raises(Rejected, match=message):
        statement_needed(fields, verdict)


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"claim": "C*x <= -x for x in [1, 2]", "constants": ["C"], "values": {"C": "-1"}}, "proved"),
        ({"claim": "x <= C for x in [0, 1]", "constants": ["C"], "sequence": {"x": "k"}}, "refuted"),
        ({"claim": "sin(pi*n)^2 <= 0 for n in Z", "sequence": {"n": "1/2"}}, "refuted"),
    ],
)
def test_a_wrong_sign_or_an_inadmissible_sequence_leaves_a_false_statement_to_prove(fields, verdict):
    assert verify.prove(str(statement_needed(fields, verdict))).verdict == "refuted"


def test_a_certificate_does_not_serve_another_claim():
    proved = replay(verify.prove("n + 1 = O(n) for n in 1..oo").certificate)
    refuted = replay(verify.prove("n^2 = O(n) for n in 1..oo").certificate)
    for certificate, other in ((proved, refuted), (refuted, proved)):
        swapped = replace(certificate, asymptotic={**certificate.asymptotic, "claim": other.asymptotic["claim"]})
        with pytest.raises(Rejected):
            replay(str(swapped))


def test_the_command(verify_command):
    run = verify_command("prove", "n*log(n) = O(n) for n in 1..oo", "--out", "kept")
    assert run.status == 1 and run.out.startswith("refuted: it fails along n = k as k -> oo")
    assert [row["verdict"] for row in verify_command("replay", "kept", "--json").rows] == ["refuted"]
    [row] = verify_command("prove", "n + 1 = O(n) for n in 1..oo", "--json").rows
    assert (row["verdict"], row["statement"]) == ("proved", "n + 1 <= 2*n for n in 1..oo")
