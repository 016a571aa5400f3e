import os
import statistics
import sys
from functools import partial
from pathlib import Path

import pytest

from verify import Paper, workers
from verify.cli.audit import status_of

# About an unknown function, so that no search can ever settle it.
UNPROVABLE = "f(x) >= 0 for x in [0, 1]"


@pytest.fixture
def paper():
    paper = Paper("toy")
    paper.define("f(x)", "unknown")
    return paper


def audited(paper, out=None, **options):
    return paper.audit(out, jobs=1, timeout=options.pop("timeout", 2), **options)


def statuses(audit):
    return {item.name: item.status for item in audit.items}


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path(folder).rglob("*") if path.is_file()}


def test_each_item_takes_the_worst_status_of_what_is_printed():
    paper = Paper("toy", items=["(1)-(9)", "Lemma 1"])
    paper.define("g(x)", "x^2", label="(1)")
    paper.check("(2)-(3)", "g(x) >= 0 for x in [-1, 1]")
    paper.check("(3)", "g(x) <= x for x in [0, 2]")
    paper.check("(4)", "1/g(x) > 0 for x in [0, 1]")
    paper.assume("(5)", source="a textbook")
    paper.check("(5) core", "2 > 1")
    paper.check("(6)", "2 > 1")
    paper.check("(6) sharper", "1 > 1", extra=True)
    paper.computation("(7)", lambda: "agrees to 30 digits")
    paper.check("two at once", "3 > 1", covers=["(8)", "Lemma 1"])
    expected = ["definition", "proved", "refuted", "undefined", "assumed", "proved", "evidence", "proved", "open"]
    assert list(statuses(audited(paper)).values()) == [*expected, "proved"]


def test_an_erratum_needs_a_witness_and_its_repair_a_proof(paper):
    paper.erratum("(1)", "x^2 <= 1 for x in [0, oo)", printed="x <= 2", repaired="x <= 1", survives="All of it.")
    audit = audited(paper)
    assert (statuses(audit), audit["(1) repaired"].verdict, status_of(audit)) == ({"(1)": "refuted"}, "proved", 0)
    assert [finding.label for finding in audit.findings] == ["(1)"]
    paper.erratum("(2)", printed="2 > 1")
    assert status_of(audited(paper)) == 1


def test_the_graph_holds_what_the_kernel_cited_and_not_what_was_listed(paper):
    needed = paper.assume("A", UNPROVABLE, source="a textbook")
    idle = paper.assume("B", "f(7) == 7", source="a textbook")
    prose = paper.assume("C", reason="measure theory")
    first = paper.check("(1)", "f(x) + 1 > 0 for x in [0, 1]", using=[needed, idle])
    paper.check("(2)", "f(1/2) + 2 > 0", using=[first.at(x="1/2"), prose])
    paper.check("(3)", "2 > 1", using=[needed])
    audit = audited(paper)
    assert (audit["(1)"].cites, audit["(2)"].cites) == (("A",), ("(1)", "C"))
    assert (audit["(2)"].verdict, set(audit.item("(2)").assumes)) == ("proved", {"A", "C"})
    assert not audit["(2)"].is_complete and audit["(3)"].is_complete


def test_a_lemma_follows_from_its_steps_and_an_open_step_becomes_an_assumption(paper):
    @paper.lemma("Lemma 1", "f(x) + 1 >= x for x in [0, 1]")
    def lemma(proof):
        """By a chain."""
        chain = proof.chain("f(x) + 1")
        chain.step(None, ">= 1")
        chain.step("(2)", ">= x")

    audit = audited(paper, timeout=0.5)
    result = audit["Lemma 1"]
    assert (result.verdict, result.unproved, result.note) == ("proved", ("Lemma 1, step 1",), "By a chain.")
    assert (statuses(audit), status_of(audit)) == ({"Lemma 1": "open", "(2)": "proved"}, 3)


def test_green_steps_do_not_carry_a_conclusion_that_does_not_follow(paper):
    lemma = paper.lemma("Lemma 1", "x^2 <= 1/2 for x in [0, 1]")
    lemma.chain("x^2").step("(1)", "<= x")
    assert statuses(audited(paper)) == {"Lemma 1": "refuted", "(1)": "proved"}


def test_nothing_is_proved_from_a_refuted_step(paper):
    false = paper.check("(1)", "1 > 2")
    paper.check("(2)", "f(0) > 0", using=[false])
    audit = audited(paper, timeout=0.5)
    assert statuses(audit) == {"(1)": "refuted", "(2)": "open"}


def test_circular_citations_prove_nothing(paper, tmp_path, verify_command):
    paper.check("(1)", "f(0) >= 1", using=["(2)"])
    paper.check("(2)", "2*f(0) >= 2", using=["(1)"])
    audit = audited(paper, tmp_path)
    assert (statuses(audit), status_of(audit)) == ({"(1)": "open", "(2)": "open"}, 1)
    assert audit.problems == ["these cite each other in a circle: (1), (2)"]
    assert verify_command("replay", tmp_path).out.count("run in a circle") == 2


def test_a_false_assumption_is_refuted(paper):
    paper.assume("A", "x^2 <= x for x in [0, 2]", source="a careless book")
    audit = audited(paper)
    assert (statuses(audit), status_of(audit)) == ({"A": "refuted"}, 1)


def test_contradictory_standing_hypotheses_are_flagged(paper):
    paper.variables("eps in (0, 1), B in [2, oo)")
    paper.suppose("B <= eps")
    paper.check("(1)", "eps > 5")
    audit = audited(paper)
    assert audit.problems == ["no point meets the standing domains and hypotheses"]
    assert audit["(1)"].may_be_vacuous


@pytest.mark.parametrize(
    ("first", "second", "is_flagged"),
    [
        ("f(0) > 1", "f(0) < 1", True),
        ("f(0) > 1", "f(0) < 2", False),
        ("f(x) > 1 for x in [0, 1]", "f(x) < 0 for x in [0, 1]", True),
    ],
)
def test_contradictory_standing_assumptions_are_flagged(paper, first, second, is_flagged):
    paper.assume("A", first, source="one book", standing=True)
    paper.assume("B", second, source="another", standing=True)
    assert audited(paper, timeout=0.2).problems == ["these assumptions contradict each other: A, B"] * is_flagged


def test_instances_are_proved_and_those_outside_the_domain_are_not_counted(paper, tmp_path, verify_command):
    statement = "piecewise(n <= 3, 1, f(n)) > 0 for n in 1..oo"
    paper.evidence("(1)", statement, instances={"n": range(5)})
    result = audited(paper, tmp_path, timeout=0.5)["(1)"]
    assert (result.status, result.verdict, [values["n"] for values in result.instances]) == (
        "evidence",
        "open",
        list("123"),
    )
    assert verify_command("replay", tmp_path, "--json").rows[0]["instances"] == 3


def test_a_simulation_is_evidence_that_repeats_and_is_listed_as_recorded(paper, tmp_path, verify_command):
    def heads(generator, trials):
        return generator.random(trials) < 0.5

    paper.simulation("(1)", heads, mean="<= 1/2", bounds=(0, 1))
    paper.simulation("(2)", heads, mean=">= 0.6")
    audit = audited(paper, tmp_path)
    assert (statuses(audit), status_of(audit)) == ({"(1)": "evidence", "(2)": "open"}, 1)
    assert "Hoeffding" in audit["(1)"].experiment and audited(paper)["(1)"].experiment == audit["(1)"].experiment
    assert (
        "1 evidence (recorded, not checked), 1 failed (recorded, not checked)" in verify_command("replay", tmp_path).out
    )


def test_a_computation_is_run_again_when_its_arguments_change(tmp_path):
    for number in (1, 2):
        paper = Paper("toy")
        paper.computation("(1)", partial(statistics.fmean, [number]))
        assert audited(paper, tmp_path)["(1)"].experiment == f"{number}.0"


@pytest.mark.skipif(sys.platform != "linux", reason="the cause of death is told by signal")
def test_one_bad_check_stops_no_other(paper):
    paper.check("(1)", "sinn(1) > 0")
    paper.check("(2)", "1 > 0", using=["nothing"])
    paper.check("(3)", "n > 0 for n in 1..3", instances={"n": [0.5]})
    paper.computation("(4)", lambda: os._exit(3))
    paper.computation("(5)", lambda: 1 / 0)
    paper.check("(6)", "2 > 1", using=["(1)"])
    audit = audited(paper)
    assert list(statuses(audit).values()) == ["open"] * 5 + ["proved"]
    expected = ["did you mean sin?", "no check of this paper", "Python float", "worker died", "ZeroDivisionError"]
    assert all(words in item.reason for words, item in zip(expected, audit.items, strict=False))


@pytest.mark.skipif(sys.platform != "linux", reason="the time limit is kept by a signal")
def test_a_check_that_overran_is_not_run_again(paper, tmp_path, monkeypatch):
    monkeypatch.setattr(workers.local, "_CPU_FACTOR", 0)
    monkeypatch.setattr(workers.local, "_CPU_SLACK", 0.3)
    paper.computation("(1)", partial(sum, range(10**15)))
    assert "past the time limit" in audited(paper, tmp_path)["(1)"].reason
    assert audited(paper, tmp_path).searched == 0


def test_a_second_audit_changes_no_file_and_an_edit_searches_only_what_changed(paper, tmp_path):
    paper.constant("C", "2")
    paper.check("(1)", "x^2 <= C for x in [0, 1]")
    paper.check("(2)", "x <= 1 for x in [0, 2]")
    paper.check("(3)", UNPROVABLE)
    assert audited(paper, tmp_path, timeout=0.3).searched == 3
    before = snapshot(tmp_path)
    assert audited(paper, tmp_path, timeout=0.3).searched == 0
    assert snapshot(tmp_path) == before
    audit = audited(paper.spoiled("C", "2", "1/2"), tmp_path, timeout=0.3)
    assert (audit.searched, audit["(1)"].verdict, audit["(1)"].constants) == (1, "refuted", {"C": "1/2"})


def test_a_proof_is_not_kept_once_its_assumption_is_withdrawn(paper, tmp_path):
    paper.assume("A", "f(0) > 1", source="a textbook")
    check = paper.check("(1)", "f(0) > 0", using=["A"])
    assert audited(paper, tmp_path, timeout=0.3)["(1)"].verdict == "proved"
    check.options["using"] = []
    assert audited(paper, tmp_path, timeout=0.3)["(1)"].verdict == "open"


def test_a_renamed_check_keeps_its_proof_and_only_its_old_file_goes(tmp_path):
    for label in ("(1)", "(2)"):
        paper = Paper("toy")
        paper.check(label, "2 > 1")
        audit = audited(paper, tmp_path)
        (tmp_path / "toy" / "notes.json").write_text("{}")
    assert audit.searched == 0
    assert sorted(path.name for path in (tmp_path / "toy").iterdir()) == ["SUMMARY.md", "eq-2.json", "notes.json"]


def test_a_typo_loses_no_certificate(paper, tmp_path):
    paper.check("(1)", "2 > 1")
    audited(paper, tmp_path)
    assert audited(paper.spoiled("(1)", "1", "("), tmp_path)["(1)"].error
    assert audited(paper, tmp_path).searched == 0


def test_a_spoiled_step_is_noticed_and_the_paper_is_left_as_it_was(paper):
    paper.block("for x in [0, 1]").chain("x*(1 - x)").step("(1)", "<= 1/4")
    paper.check("(2)", "2 > 1")
    assert statuses(audited(paper.spoiled("(1)", "1/4", "1/5"), only=["(1)"])) == {"(1)": "refuted"}
    assert statuses(audited(paper, only=["(1)"])) == {"(1)": "proved"}


AUDIT = """
from verify import Paper
paper = Paper("mine", items=["(1)-(2)"])
paper.check("(1)", "x^2 >= 0 for x in [-1, 1]")
paper.erratum("(2)", printed="x < 1 for x in [0, 1]", repaired="x <= 1 for x in [0, 1]", note="[red]<b>|x_1|")
"""


@pytest.mark.parametrize("place", ["audit.py", "proofs/audit.py", "proofs/mine/__init__.py"])
def test_the_command_audits_a_file_a_folder_or_a_folder_of_packages(verify_command, place):
    Path(place).parent.mkdir(parents=True, exist_ok=True)
    Path(place).write_text(AUDIT)
    Path(place).with_name("other.py").write_text("raise SystemExit('no audit')")
    run = verify_command("audit", Path(place).parts[0], "--json")
    assert run.status == 0
    assert [(row["paper"], row["item"], row["status"], row["assumes"]) for row in run.rows] == [
        ("mine", "(1)", "proved", []),
        ("mine", "(2)", "refuted", []),
    ]


def test_workers_that_are_spawned_as_on_macos_get_hints_and_an_authors_functions(verify_command, monkeypatch):
    monkeypatch.setattr(workers, "LocalPool", partial(workers.LocalPool, start_method="spawn"))
    Path("audit.py").write_text(
        "from verify import Paper, via\npaper = Paper('mine')\npaper.define('gap(u)', '(u - 1)^2')\n"
        "def run():\n    return 'ran'\npaper.computation('(1)', run)\n"
        "paper.check('(2)', 'x^2 + 1 >= 2*x for x in [0, 2]', by=via('gap(x) >= 0'))"
    )
    assert [row["status"] for row in verify_command("audit", "audit.py", "--json", "--jobs", 1).rows] == [
        "evidence",
        "proved",
    ]


def test_the_table_shows_the_witness_and_keeps_notes_as_text(verify_command):
    Path("audit.py").write_text(AUDIT)
    out = verify_command("audit", "audit.py").out
    assert all(words in out for words in ("refuted at x = 1", "Repair (proved)", "[red]<b>|x_1|"))
    assert r"\[red\]\<b\>\|x\_1\|" in Path("certificates/mine/SUMMARY.md").read_text()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = (", "audit.py, line 1: '(' was never closed"),
        ("\n\nundefined_name", "audit.py, line 3: NameError"),
        (AUDIT + "paper.define('f(x)', 'x +')", "audit.py, line 6: "),
        ("", "defines no Paper"),
    ],
)
def test_an_audit_that_cannot_be_loaded_gets_its_file_and_line(verify_command, source, words):
    Path("audit.py").write_text(source)
    run = verify_command("audit", "audit.py")
    assert run.status == 2 and words in run.err
