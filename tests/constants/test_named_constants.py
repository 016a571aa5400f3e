"""Named constants in a paper: what they depend on, their order, and how they flow."""

from pathlib import Path

import pytest

from verify import InputError, Paper


def problems(paper):
    return paper.audit(jobs=1).problems


def test_a_constant_that_depends_on_a_forbidden_parameter():
    paper = Paper("p")
    paper.variables("d in 1..oo, T in 1..oo")
    paper.define("rate", "log(T)")
    paper.constant("A", "2^d", depends_on="d")
    paper.constant("B", "A*rate", depends_on="d")
    paper.constant("K", "unknown", depends_on=["d"])
    paper.constant("C", "2*K")
    paper.constant("D(d)", "d^2")
    paper.check("(1)", "D(d) >= 1 and D(T) >= 1")
    assert problems(paper) == [
        "B may depend only on d, but it depends on T (through rate)",
        "C is declared universal, but it depends on d (through K)",
        "D may depend only on d, but (1) applies it to T",
    ]


def test_an_unknown_constant_is_not_one_number_for_all_its_parameters():
    paper = Paper("p")
    paper.variables("d in 1..oo")
    paper.constant("K", "unknown", depends_on="d")
    assert "K_of(d)" in paper.check("(1)", "K <= K + 1").text


def circular():
    paper = Paper("p")
    paper.constant("K", "2/c")
    paper.constant("c", "1/64", such_that="c*K <= 2*d for d in 1..oo", label="(61)")
    return paper


def test_a_circular_choice():
    [problem] = problems(circular())
    assert "K is chosen after c (its value uses c), and c is chosen after K (its condition (61) uses K)" in problem


def test_a_value_that_uses_a_later_constant():
    paper = Paper("p")
    paper.constant("C", "100")
    paper.constant("c", "1/C", before="C")
    paper.constant("a", "1", after="b")
    unknown, circle = problems(paper)
    assert "b, which is no constant" in unknown and "circular" in circle and "as declared" in circle


def test_a_declared_flaw_is_a_finding_that_the_audit_must_find():
    paper = circular()
    paper.flawed_choice("Lemma C.1", "c", note="Fix c first.")
    audit = paper.audit(jobs=1)
    assert not audit.problems and [r.label for r in audit.findings] == ["Lemma C.1"]
    assert "circular" in audit["Lemma C.1"].note and audit["Lemma C.1"].note.endswith("Fix c first.")
    sound = paper.changed({"K": "2"})
    assert problems(sound) == ["Lemma C.1 declares a flaw in the choice of c, and none is found"]


def test_constants_that_are_sought_in_a_circle_get_no_values():
    paper = Paper("p")
    paper.bound("(1)", "A", sup="B*x for x in [0, 1]")
    paper.bound("(2)", "B", sup="A*x for x in [0, 1]")
    audit = paper.audit(jobs=1)
    assert "circular" in audit.problems[0] and audit.counts == {"open": 2} and not audit.values


CHAIN = """
from verify import Paper
paper = Paper("chain")
paper.variables("T in 1..oo")
paper.constant("c", "1/4")
paper.bound("Lemma 1", "C1", sup="log(1 + c*x)/sqrt(x) for x in (0, oo)", digits=4)
paper.constant("C2", "2*C1/c")
paper.threshold("Lemma 2", "T0", "C2*log(T) <= T", variable="T")
paper.define("f(T)", "unknown")
paper.assume("(1)", "f(T) <= C2", source="elsewhere")
paper.check("Lemma 3", "C2 <= 4")
paper.constant("a", such_that="a*x <= sin(x) for x in [0, 1]", label="(2)")
"""


@pytest.fixture
def chain():
    exec(CHAIN, names := {})
    return names["paper"]


def test_constants_flow_through_lemmas_and_are_kept(chain, tmp_path):
    audit = chain.audit(tmp_path, jobs=1)
    assert audit.values == {"c": "0.25", "C1": "0.4024", "C2": "3.2192", "T0": "6", "a": "0.8414"}
    assert audit.counts == {"assumed": 1, "proved": 4} and not audit.findings
    assert audit["Lemma 2 with a better constant"].witness == {"T": "5"} and audit["Lemma 1"].grid
    files = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    again = chain.audit(tmp_path, jobs=1)
    assert (again.searched, again.values, again.changes) == (0, audit.values, [])
    assert files == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}


def test_one_check_brings_the_constants_that_it_needs(chain):
    audit = chain.audit(only=["Lemma 3"], jobs=1)
    assert audit["Lemma 3"].verdict == "proved" and "Lemma 1" in audit.results and "Lemma 2" not in audit.results


def test_a_change_shows_what_moves_and_what_breaks(verify_command):
    Path("audit.py").write_text(CHAIN)
    run = verify_command("audit", "audit.py", "--set", "c=1/8", "--jobs", 1)
    changes = [line.removeprefix("change: ") for line in run.out.splitlines() if line.startswith("change: ")]
    assert run.status == 1 and changes == [
        "c moves from 0.25 to 0.125",
        "C1 moves from 0.4024 to 0.2846",
        "C2 moves from 3.2192 to 4.5536",
        "T0 moves from 6 to 11",
        "Lemma 3 breaks: refuted: the left side is 4.5536, the right side 4",
    ]
    assert '"c": "1/4"' in Path("certificates/chain/lemma-1.json").read_text()
    assert verify_command("replay", "certificates", "--jobs", 1).status == 0
    Path("audit.py").write_text(CHAIN.replace("1/4", "1/8"))
    assert "change: Lemma 3 breaks" in verify_command("audit", "audit.py", "--jobs", 1).out
    assert "no constant z" in verify_command("audit", "audit.py", "--set", "z=1").err


def test_a_check_falls_with_what_it_rests_on():
    paper = Paper("p")
    paper.constant("c", "1")
    paper.define("f", "unknown")
    paper.check("(1)", "c <= 2")
    paper.check("(3)", "f <= 2", using=["(1)", paper.assume("(2)", "f <= c", source="elsewhere")])
    changes = paper.what_if({"c": 3}, jobs=1).changes
    assert [(change.kind, change.name) for change in changes] == [("moves", "c"), ("breaks", "(1)"), ("falls", "(3)")]


def test_a_constant_that_cannot_be_found_leaves_its_users_open():
    paper = Paper("p")
    paper.bound("(1)", "C", sup="log(x) for x in [1, oo)")
    paper.threshold("(2)", "n0", "C <= n for n in 1..oo", variable="n")
    audit = paper.audit(jobs=1)
    assert "sup = oo" in audit["(1)"].reason and "it uses C" in audit["(2)"].reason and audit.counts == {"open": 2}


def test_a_false_asymptotic_claim_in_a_paper(tmp_path):
    paper = Paper("p")
    paper.variables("T in 2..oo, d in 1..oo")
    paper.define("gain(T)", "log(T)^d")
    paper.erratum("(1)", printed="gain(T) = O(T) as T -> oo", repaired="gain(T) = O_d(T)")
    paper.check("(2)", "T*log(T) = O(T)")
    paper.check("(3)", "T <= T^2", using=["(2)"])
    for _ in range(2):
        audit = paper.audit(tmp_path, jobs=1, only=["(1)", "(3)"])
        assert audit["(1)"].witness == {"T": "k", "d": "k"} and audit["(1)"].is_as_declared
        assert audit["(1) repaired"].verdict == "proved" and audit["(1) repaired"].asymptotic["parameters"] == ["d"]
        assert audit["(2)"].verdict == "refuted" and not audit["(2)"].is_as_declared
        assert audit["(3)"].reason == "it rests on (2), which is refuted"
    assert audit.searched == 0


@pytest.mark.parametrize(
    "declare",
    [
        lambda paper: paper.constant("c"),
        lambda paper: paper.constant("c", 0.5),
        lambda paper: paper.constant("c", such_that="c <= d for d in 1..oo", depends_on="d"),
        lambda paper: paper.bound("(1)", "C"),
        lambda paper: paper.bound("(1)", "C", sup="1", digits=0),
    ],
)
def test_a_bad_declaration_is_refused(declare):
    with pytest.raises(InputError):
        declare(Paper("p"))
