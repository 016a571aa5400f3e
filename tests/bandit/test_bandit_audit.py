"""The audit of the bandit paper, from its committed certificates."""

import json
import shutil
from pathlib import Path

import pytest
from flint import ctx

from verify.kernel.evaluation import Evaluator
from verify.kernel.parser import parse_expression
from verify.papers import CERTIFICATES
from verify.papers.bandit_convex import paper

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())["values"]


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    out = tmp_path_factory.mktemp("certificates")
    shutil.copytree(CERTIFICATES / paper.name, out / paper.name)
    return paper.audit(out, timeout=60, jobs=2)


def test_every_item_has_its_status(audit):
    others = {
        "open": "Conjecture 5.4",
        "evidence": "(8)",
        "assumed": "(17), (19), (35), (48), Lemma 3.1",
        "definition": "(1), (2), (5), (6), (9), (10), (18), (27), (37), (51), (55), Algorithm 1, Algorithm 2",
    }
    expected = dict.fromkeys(paper.items, "proved") | {n: s for s, names in others.items() for n in names.split(", ")}
    assert len(expected) == 65 + 22
    assert {item.name: item.status for item in audit.items} == expected
    assert not audit.problems
    assert [label for label, result in audit.results.items() if not result.is_as_declared] == []
    assert [label for label, result in audit.results.items() if result.may_be_vacuous] == []


def test_the_algebra_rests_on_nothing_and_the_theorems_on_what_is_cited(audit):
    assumes = {item.name: set(item.assumes) for item in audit.items}
    assert not any(assumes[f"({n})"] for n in (12, 13, 20, 21, 38, 49, 50, 52, 56, 57, 58, 62, 63, 64, 65))
    assert all(label.startswith("The infimum in (45)") for label in assumes["(46)"] | assumes["(53)"])
    printed, explicit = set(audit["Theorem 1.1"].assumes), set(audit["Theorem 1.1 with explicit constants"].assumes)
    assert explicit - printed == {"Cuculescu's projections"}
    assert {"The noncommutative Doob inequality", "The moments of a martingale in Hilbert space"} <= printed - explicit
    assert {"The sharp Sobolev inequality", "The Cramér-Rao inequality", "Von Neumann's trace inequality"} <= explicit


def test_the_findings_have_witnesses_and_proved_repairs(audit):
    flaws = [result for result in audit.results.values() if result.kind == "erratum"]
    assert len(flaws) == 5
    assert all(flaw.witness and audit[flaw.repairs[0]].status == "proved" for flaw in flaws)
    assert audit["The exponential moment in the proof of Lemma C.1"].status == "undefined"


def enclosure(text):
    clauses, _ = paper.vocabulary.complete(text)
    with ctx.workprec(128):
        return Evaluator({}).interval(parse_expression(str(clauses)).claim.args[0])


@pytest.mark.parametrize("text", REFERENCE)
def test_the_constants_enclose_the_reference_values(text):
    assert abs(enclosure(f"({text})/{REFERENCE[text]} - 1")).hi < 1e-18


def test_the_explicit_constants_are_at_least_the_references():
    for text in ("c0 - 1/600", "c2 - 1/840", "c_regret - 5.7e-5", "c0_free - 1/38400", "c2_free - 4096/840"):
        assert enclosure(text).certainly_positive()


# What is spoiled (a check, or a definition), the old and the new text, and the check that must notice.
SPOILED = [
    ("(7)", "8*eps", "4*eps", ""),
    ("(13): K_0 = I", "d*eye", "2*d*eye", ""),
    ("(20): the gradient", "-eps*p_t", "-eps*p_t^2", ""),
    ("(20): the Hessian", "(1 - p_t)", "(1 + p_t)", ""),
    ("(21) for one observation y", "16*d", "8*d", ""),
    ("(25): the weight decays", "-2*pos", "-3*pos", ""),
    ("(32): the constant is largest at d = 3", "sobolev(3)", "sobolev(4)", ""),
    ("Lemma 3.4: the choice of p", "<= e", "<= 2", ""),
    ("Theorem 2.3, step (a)", ">= 1 for", ">= 1.001 for", ""),
    ("Theorem 2.3: equal prefactors", "d^(3/2)", "d^(5/4)", ""),
    ("Lemma 4.2: the parameters", "1/256", "1/257", ""),
    ("Lemma 4.2: the second block of the minimiser", "2*norm(u)", "1.9*norm(u)", ""),
    ("Theorem 1.1: padding costs a constant", "10..oo", "9..oo", ""),
    ("(41)", "256*x", "255*x", ""),
    ("(52): the derivatives", "3/(2*lam)", "1.49/lam", ""),
    ("(52): the line below", "lam/2", "lam/1.99", ""),
    ("(56): the factor of the Hessian", "3*eps/2", "eps/2", ""),
    ("(63): a squared distance", "1/16) - 2*c", "1/16) - c", ""),
    ("(64)", "d^(5/2)", "d^2", ""),
    ("(65)", "/2*(B", "*(B", ""),
    ("c0", "596", "595", "Theorem 1.1: the room left by the transfer"),
    ("c1", "152", "151", "Lemma 2.1: c1 is universal"),
    ("r0", "30/31", "29/31", "(53): r0 is the least radius that it gives"),
]


@pytest.mark.parametrize(("name", "old", "new", "check"), SPOILED, ids=[row[0] for row in SPOILED])
def test_a_spoiled_constant_or_exponent_is_refuted(name, old, new, check):
    label = check or name
    assert paper.spoiled(name, old, new).audit(only=[label], timeout=5, jobs=1)[label].status == "refuted"


def test_a_lemma_is_not_proved_when_a_step_under_its_assumptions_fails():
    spoiled = paper.spoiled("Lemma 3.3: the choice of b", "dot(a1, b) == 1", "dot(a1, b) == 2")
    result = spoiled.audit(only=["(31)"], timeout=5, jobs=1)["(31)"]
    assert (result.status, result.reason) == ("open", "it rests on Lemma 3.3: the choice of b, which is refuted")
