"""The audit of the GP paper, from its committed certificates."""

import re
import shutil

import pytest
from flint import arb, ctx

from verify.audit.paper import expanded
from verify.kernel.evaluation import Evaluator
from verify.kernel.parser import parse_expression
from verify.papers import CERTIFICATES
from verify.papers.gp_sphere import gp


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    out = tmp_path_factory.mktemp("certificates")
    shutil.copytree(CERTIFICATES / gp.name, out / gp.name)
    return gp.audit(out, timeout=60, jobs=2)


def test_every_item_has_its_status(audit):
    others = {
        "refuted": "(56), (62), (86), (97), (98), (108), (109), Section 1.1, Section 5, Appendix B, Appendix D.3,"
        " Appendix E.1, Appendix E.2, Appendix G.1, Appendix H.2, Appendix H.3",
        "undefined": "(8), (52)-(55), (112), (125), (126), Section 2.3.1, Lemma 2.9, Lemma H.3",
        "assumed": "(3), (7), (17), (57), (90), (102)-(104), (111), (117), Lemma 2.1, Lemma 2.3, Lemma 2.4,"
        " Theorem 2.7, Lemma H.2, Appendix G.2",
        "definition": "(1), (2), (4), (11), (12), (14), (51), (61), (73), (84), (105), Definition 2.2, Definition 2.8,"
        " Definition A.1, Definition A.2, Definition C.1, Definition C.2",
    }
    expected = dict.fromkeys(gp.items, "proved")
    expected |= {name: status for status, names in others.items() for name in expanded(names.split(", "))}
    assert set(expanded(["(1)-(143)"])) <= set(gp.items)
    assert {item.name: item.status for item in audit.items} == expected
    assert not audit.problems
    assert [label for label, result in audit.results.items() if not result.is_as_declared] == []
    assert [label for label, result in audit.results.items() if result.may_be_vacuous or result.unproved] == []


def test_each_flaw_has_a_witness_a_proved_repair_and_a_consequence(audit):
    flaws = [result for result in audit.results.values() if result.kind in ("erratum", "gap")]
    names = {f"{letter}{n}" for letter, count in (("F", 12), ("U", 4), ("G", 5)) for n in range(1, count + 1)}
    assert {flaw.note.partition(".")[0] for flaw in flaws} == names
    for flaw in flaws:
        assert flaw.kind == "gap" or flaw.status in ("refuted", "undefined")
        assert {audit[label].status for label in flaw.repairs} == {"proved"}
        assert flaw.survives


def test_the_algebra_rests_on_nothing_and_the_theorems_on_what_is_cited(audit):
    assumes = {item.name: set(item.assumes) for item in audit.items}
    algebra = ["(29)-(33)", "(38)-(41)", "(93)-(95)", "(110)", "(113)", "(114)", "(118)-(124)", "(129)-(131)"]
    assert not any(assumes[name] for name in expanded(algebra))
    assert {"(7)", "Theorem 2.7", "Lemma 2.9, eigenvalues"} <= assumes["Lemma 4.1"]
    assert {"(7)", "(57)", "(117)"} <= assumes["Lemma 4.3"]
    assert assumes["Lemma 4.1"] | assumes["Lemma 4.3"] | {"(3)", "Number of centres"} <= assumes["Theorem 3.1"]
    assert assumes["Theorem 3.2"] == assumes["Theorem 3.1"]
    for corollary in ("Corollary B.1", "Corollary B.2"):
        assert assumes[corollary] == assumes["Theorem 3.1"] | {"Markov's inequality"}
    assert assumes["Theorem 5.1"] == {"(90)", "Lemma 2.9, eigenvalues", "The unit ball", "Dilation of a ball"}
    assert assumes["Corollary 2.5"] == assumes["Corollary 2.6"] > assumes["Lemma A.3"]


def excess(audit, name, decimal):
    """The constant over the reference, less 1."""
    [text] = [constant.value for constant in audit.constants if constant.name == name]
    with ctx.workprec(200):
        return float(Evaluator({}).interval(parse_expression(text).claim.args[0]).ball() / arb(decimal) - 1)


@pytest.mark.parametrize("d", range(1, 6))
def test_the_constants_enclose_the_reference_values(audit, reference, d):
    for name, theta in (("half", "1/2"), ("1", "1"), ("2", "2")):
        for equation, table in (("8", "eq8_best_lower_constant"), ("91", "eq91_best_upper_constant")):
            value = reference[table][f"d={d},theta={theta}"]
            assert abs(excess(audit, f"C_{equation}_d{d}_theta_{name}", value)) < 1e-18
    assert abs(excess(audit, f"C_H10_d{d}", reference["H10_best_constant"][f"d={d}"]["limit_and_sup"])) < 1e-18
    assert 0 < excess(audit, f"half_width_d{d}", reference["property2_half_width"][f"d={d}"]) < 5e-4


def test_the_overlaps_and_gains_enclose_the_reference_values(audit, reference):
    for degree in (8, 16, 32, 64):
        assert 0 < excess(audit, f"overlap_d1_N{degree}", reference["lemma43_sum_d1"][f"N={degree}"]["value"]) < 1e-5
    for degree in (10, 20):
        [enclosure] = re.findall(r"\[.*\]", audit[f"Overlap, rings, N = {degree}"].experiment)
        assert arb(enclosure).overlaps(arb(reference["lemma43_sum_d2"][f"N={degree}"]["value"], "5e-9"))
    for d in (1, 2):
        for steps, row in reference["information_gain_bounds"][f"d={d},theta=1"].items():
            for name, column in (("90", "eq90_best_M"), ("symmetry", "invariant_design_bound")):
                assert -1e-18 < excess(audit, f"gain_{name}_d{d}_{steps.replace('=', '')}", row[column]) < 1e-5
    assert excess(audit, "c_T_d1", "0.671") > 0


# What is spoiled (a check, or a definition), the old and the new text, and the check that must then be refuted.
SPOILED = [
    ("Lemma 2.3, the constant 2.4", "2.4", "2.38", ""),
    ("C_8", "exp(-1/6)", "1.01", "(8) repaired"),
    ("decay", "d/2", "d/3", "(8), factors"),
    ("(23), one term", "i^(-2)", "i^(-3)", ""),
    ("(29)", "sine_ratio(N, t)", "sine_ratio(N + 1/2, t)", ""),
    ("(32)", "(2/pi)", "(2.1/pi)", ""),
    ("(33)", "1/2", "0.499", ""),
    ("(39)", "(n + eta_d)", "(n + 2*eta_d)", ""),
    ("(41)", "N - 1", "N + 1", ""),
    ("(44)", "2*eta_d - d + 1", "2*eta_d - d", ""),
    ("(56) repaired", "<= 0", "<= 0.01", ""),
    ("last_68", "pi^2/6", "pi^2/7", "(68)"),
    ("Appendix E.1, separation repaired", "1/3", "0.34", ""),
    ("(80), confidence", "/5", "/4.9", ""),
    ("(86) repaired", "K/2", "K/3", ""),
    ("(88)", "3^(d/2)", "3^(d/4)", ""),
    ("C_91", "exp(1/theta^2)", "1", "(91)"),
    ("tail_95", "(-M)", "(-M - 1)", "(95)"),
    ("(97) repaired", "log(c) +", "log(c)/2 +", ""),
    ("(108) repaired", "N + 1", "N + 2", ""),
    ("(110)", "eta + 1", "eta + 2", ""),
    ("(122)", "i^(d - 1)", "i^(d - 2)", ""),
    ("(131)", "N^d", "3*N^d", ""),
    ("C_133", "4*", "3*", "(138)"),
    ("Remark 4.2, large degrees", "2*N > d", "2*N >= d", ""),
    ("c_equator", "2^d", "1.99^d", "Best H.10, equator, even degrees"),
]


@pytest.mark.parametrize(("name", "old", "new", "label"), SPOILED)
def test_a_spoiled_step_is_refuted(name, old, new, label):
    result = gp.spoiled(name, old, new).audit(only=[label or name], timeout=30, jobs=1)[label or name]
    assert result.status == "refuted"


@pytest.mark.parametrize(("name", "old", "new"), [("(16)", "4*eps^2", "3*eps^2"), ("(20)", "C_115*", "C_115/2*")])
def test_a_spoiled_step_about_unknown_functions_is_not_proved(name, old, new):
    result = gp.spoiled(name, old, new).audit(only=[name], timeout=1, jobs=1)[name]
    assert (result.verdict, result.error) == ("open", "")
