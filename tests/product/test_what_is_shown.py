"""Each case once told a user something that the kernel had not established, lost a certificate, or gave a traceback."""

import json
from dataclasses import replace
from pathlib import Path

import numpy
import pytest

import verify
from verify import InputError, Paper
from verify.certificates import readings
from verify.certificates.checking import replay
from verify.certificates.format import Certificate, digest_of, loads
from verify.decide import replayed
from verify.kernel.errors import Rejected
from verify.kernel.goals import Proof
from verify.kernel.parser import parse

SPIKE = "floor(exp(-10^40*(x - 0.123456789*pi)^2) + 1/2)"  # 1 at a point that no search finds, and otherwise 0


@pytest.fixture(scope="module", autouse=True)
def searches_imported():
    """Once here, and not again in each forked worker."""
    verify.repair("x^2 < 2 for x in [0, 2]", count=1, timeout=0.5)
    verify.fuzz("x >= 0 for x in [0, 1]", examples=2)
    verify.grid("exp(x) > 0 for x in [0, 1]", points=4)


def audited(paper, out=None, **options):
    return paper.audit(out, jobs=1, timeout=options.pop("timeout", 2), **options)


def write_audit(*lines, path="audit.py", name="mine"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("\n".join(["from verify import Paper", f"paper = Paper({name!r})", *lines]))


def contents(folder):
    return {path.name: path.read_text() for path in Path(folder).rglob("*.json")}


def test_a_bound_or_a_threshold_outside_a_paper_takes_no_assumption_as_true():
    false = Paper("toy").assume("A", f"{SPIKE} <= 0 for x in [0, 1]", source="a rumour")
    assert verify.bound(sup=f"{SPIKE} for x in [0, 1]", using=[false], timeout=0.5).upper != "0"
    assert verify.threshold(false.text, using=[false], timeout=0.3).verdict == "open"


def test_a_proof_may_cite_only_what_it_was_offered():
    false = parse("1 > 2")
    assert replayed(false, Proof("cite")).verdict == "open"
    assert replayed(false, Proof("cite"), [false.formula]).cited == (false.formula,)


@pytest.mark.parametrize("binding", ["for x in [1, 3] where e = 3", "for e in [3, 3], x in [1, 3]"])
def test_eulers_number_is_not_shown_as_the_authors_e(binding):
    text = f"log(x) <= 1 + 0*e {binding}"
    repairs = verify.repair(text, timeout=3).repairs
    assert repairs and all(parse(repair.statement).formula is repair.settled.statement.formula for repair in repairs)
    assert verify.threshold(text, variable="x").range == "x in [1, e()]"
    assert verify.bound(sup=f"exp(1/x) + 0*e {binding}").closed_form == "e()"


def test_a_strict_threshold_is_no_flaw_of_the_paper():
    paper = Paper("toy")
    paper.threshold("Lemma 1", "x0", "x^2 > 2 for x in [0, oo)", variable="x")
    audit = audited(paper)
    assert (audit["Lemma 1"].verdict, audit.values["x0"]) == ("proved", "1.41422")


def test_a_variable_that_a_standing_hypothesis_brings_in_is_not_sent_to_infinity():
    paper = Paper("toy")
    paper.variables("T in 1..oo, eta in (0, 1], L in (0, oo)")
    paper.suppose("eta*L <= 1")
    paper.check("(1)", "T*(1 - 2*eta) = Omega(T)")
    result = audited(paper, timeout=0.5)["(1)"]
    assert result.verdict != "proved" and "(as T -> oo)" in repr(result)


def test_a_standing_hypothesis_may_name_its_variables_through_a_definition():
    paper = Paper("toy")
    paper.variables("eta in (0, 1], L in (0, oo)")
    paper.define("step", "eta*L")
    paper.suppose("step <= 1")
    paper.check("(1)", "eta*L <= 2")
    assert audited(paper)["(1)"].verdict == "proved"


def test_what_the_toolkit_writes_is_not_read_with_the_papers_own_log_or_e():
    paper = Paper("toy")
    paper.variables("T in 2..oo, e in (0, 1)")
    paper.define("log(x)", "log2(x)")
    paper.check("(1)", "T <= C*exp(1)*T for some C")
    paper.bound("(2)", "M", sup="exp(x) for x in [0, 1]")
    paper.threshold("(3)", "x0", "exp(x) >= 3 for x in [0, oo)", variable="x")
    audit = audited(paper)
    assert audit.counts == {"proved": 3}
    assert [constant.value for constant in audit.constants] == ["2.71829", "1.09862"]


def test_an_item_is_not_proved_by_some_of_its_checks():
    paper = Paper("toy", items="(1)-(2)")
    paper.check("(1) first", "2 > 1")
    paper.check("(1) second", "1 > 2")
    paper.check("(2)", "3 > 1", using="(1) first")
    audit = audited(paper, only="(2)")
    assert [item.status for item in audit.items] == ["open", "proved"] and audit.is_partial
    assert audited(paper, only="(1) second").item("(1)").status == "refuted"


def test_a_report_shows_a_definition_that_replaces_the_papers(verify_command):
    write_audit(
        "paper.constant('C', '2')",
        "paper.erratum('(1)', printed='x <= C for x in [0, 3]', repaired='x <= C for x in [0, 3] where C = 317')",
    )
    reports = ["r.md", "r.tex", "r.html"]
    out = verify_command("audit", "audit.py", "--jobs", 1, *(f"--report={name}" for name in reports)).out
    assert "Repair (proved): x <= C for x in [0, 3] where C = 317" in out
    assert all("317" in Path(name).read_text() for name in [*reports[:2], "certificates/mine/SUMMARY.md"])
    assert "<mn>317</mn>" in Path("r.html").read_text().partition('id="mine-Items"')[0]


def test_a_report_lists_an_item_that_has_only_extra_checks_and_says_that_it_is_partial(verify_command):
    write_audit("paper.items = ['(1)']", "paper.check('(1) weaker', '2 > 1', extra=True)")
    assert verify_command("audit", "audit.py", "--only", "(1)", "--jobs", 1, "--report", "r.md").status == 3
    assert all(words in Path("r.md").read_text() for words in ("No check covers: (1)", "Only some"))


def test_a_proof_that_may_be_vacuous_says_so_wherever_it_is_shown(verify_command):
    empty = "n < 0 for n in 1..oo if n < 1"
    write_audit(f"paper.check('(1)', {empty!r})")
    assert verify_command("audit", "audit.py", "--json", "--jobs", 1).rows[0]["vacuous"]
    for command in ("replay", "explain"):
        assert "vacuously" in verify_command(command, "certificates/mine/eq-1.json", "--jobs", 1).out
    for result in (verify.repair(empty), verify.threshold(empty), verify.prove("n^2 = O(n) for n in 1..oo if n < 1")):
        assert "vacuously" in repr(result)


def test_the_sides_of_a_witness_are_the_kernels():
    certificate = loads(verify.prove("n^2 <= 2^n for n in 1..oo").certificate)[0]
    forged = replace(certificate, witness={"point": {"n": "3"}, "subterm": "1 <= 0", "sides": ["100", "1"]})
    assert replay(str(forged)) == certificate


def test_a_proved_asymptotic_claim_has_no_sequence():
    certificate = loads(verify.prove("n = O(n) for n in 1..oo").certificate)[0]
    certificate.asymptotic["sequence"] = {"n": "k"}
    with pytest.raises(Rejected, match="both values and a sequence"):
        replay(str(certificate))


def test_a_stored_verdict_does_not_carry_over_to_another_reading(monkeypatch):
    monkeypatch.setattr(readings, "parse_plainly", lambda text: parse("2 > 1"))
    stored = Certificate(statement="1 > 2", digest=digest_of(parse("2 > 1").formula))
    assert readings.read_statement(stored)[0].recorded == {"stored_as": "1 > 2"}


def test_a_kept_certificate_does_not_bring_an_old_asymptotic_claim(tmp_path):
    paper = Paper("toy")
    paper.check("(1)", "2*n = O(n) for n in 1..oo")
    explicit = audited(paper, tmp_path)["(1)"].text
    edited = Paper("toy")
    edited.check("(1)", explicit)
    audit = audited(edited, tmp_path)
    assert (audit.replayed, audit["(1)"].asymptotic) == (1, {})


def test_a_typo_costs_no_certificate_of_what_rests_on_it(tmp_path):
    paper = Paper("toy")
    paper.define("f(x)", "unknown")
    paper.assume("A", "f(x) >= 1 for x in [0, 1]", source="a textbook")
    paper.check("B", "f(0) > 0", using=["A"])
    paper.bound("C", "K", sup="x*(1 - x) for x in [0, 1]")
    paper.check("D", "K <= 1")
    audited(paper, tmp_path)
    before = contents(tmp_path)
    typos = paper.spoiled("A", ">=", ">= >=").spoiled("C", "(1 - x)", "(1 - - )")
    assert {result.verdict for result in audited(typos, tmp_path, timeout=0.2).results.values()} == {"open"}
    assert contents(tmp_path) == before
    audited(paper.spoiled("A", ">= 1", ">= 0"), tmp_path, timeout=0.2)
    assert json.loads(contents(tmp_path)["b.json"])["verdict"] == "open"


def test_a_fresh_search_that_fails_costs_no_certificate(verify_command):
    write_audit(
        "paper.assume('A', 'f(x) >= 1 for x in [0, 1] where f(x) = unknown', source='a textbook')",
        "paper.check('(1)', 'f(0) > 0 where f(x) = unknown', using=['A'])",
    )
    verify_command("audit", "audit.py", "--jobs", 1)
    before = contents("certificates")["eq-1.json"]
    assert verify_command("audit", "audit.py", "--jobs", 1, "--fresh", "--timeout", 1e-9).status == 3
    assert contents("certificates")["eq-1.json"] == before


def test_each_audit_imports_the_files_beside_itself(verify_command):
    for name, number in (("a", 2), ("b", 0)):
        lines = "from beside_an_audit import N", "paper.check('(1)', f'{N} > 1')"
        write_audit(*lines, path=f"{name}/audit.py", name=name)
        Path(name, "beside_an_audit.py").write_text(f"N = {number}")
    rows = verify_command("audit", "a/audit.py", "b/audit.py", "--json", "--jobs", 1).rows
    assert [row["status"] for row in rows] == ["proved", "refuted"]


def test_a_computation_follows_the_values_that_it_closes_over_and_may_return_false(tmp_path):
    def at_most_one(number):
        return lambda: number <= 1

    for number, status in ((1, "evidence"), (2, "open")):
        paper = Paper("toy")
        paper.computation("(1)", at_most_one(number))
        assert audited(paper, tmp_path)["(1)"].status == status


@pytest.mark.parametrize("mean", ["+ 1 <= 2/3", "<= 1/0"])
def test_a_simulation_needs_a_number_for_its_mean(mean):
    paper = Paper("toy")
    paper.simulation("(1)", lambda generator, n: generator.random(n), mean=mean, trials=10)
    assert "mean" in audited(paper)["(1)"].error


@pytest.mark.parametrize(
    "call",
    [
        lambda: verify.prove("x > 0 for x in R", given=["x > 1"]),
        lambda: verify.prove("1 > 0", timeout="3"),
        lambda: verify.grid("x > 0 for x in [1, 2]", [1, 2]),
        lambda: verify.fuzz("x > 0 for x in [1, 2]", examples=0),
        lambda: verify.repair(None),
        lambda: Paper("toy").block("x <= 1"),
        lambda: Paper("toy").define("c", 1 / 3),
        lambda: Paper("toy").check("(1)", "1 > 0", grid=[1]),
        lambda: Paper("toy").check("(1)", "1 > 0", covers=[None]),
        lambda: Paper("toy").gap("(1)", "a note", repairs=["nothing"]),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(call):
    with pytest.raises(InputError):
        call()


def test_no_result_passes_an_assert():
    false = "x > 1 for x in [0, 1]"
    for result in (verify.grid(false), verify.fuzz(false), verify.repair("1 > 0"), verify.bound(sup="1")):
        with pytest.raises(TypeError):
            bool(result)


def test_an_exception_in_an_experiment_is_the_authors():
    paper = Paper("toy")
    paper.computation("(1)", lambda: str(1 / 0))
    paper.simulation("(2)", lambda generator, n: {}["draws"], mean="<= 1", trials=10)
    audit = audited(paper)
    assert [result.status for result in audit.results.values()] == ["open", "open"]
    assert audit["(1)"].reason.startswith("its function raised ZeroDivisionError: division by zero (")
    assert audit["(2)"].reason.startswith("its function raised KeyError: 'draws' (")


def test_a_computation_that_returns_comparisons_needs_them_all():
    paper = Paper("toy")
    paper.computation("(1)", lambda: numpy.arange(3) < 2)
    paper.computation("(2)", lambda: numpy.arange(3) < 3)
    assert [result.status for result in audited(paper).results.values()] == ["open", "evidence"]


def test_a_whole_float_is_a_count_and_none_is_no_remark():
    assert verify.grid("x >= 0 for x in [0, 1]", points=1e1).points == 10
    assert Paper("toy").gap("(1)", "a note", survives=None).survives == ""
