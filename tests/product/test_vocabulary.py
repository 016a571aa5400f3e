import pytest

from verify import InputError, Paper
from verify.audit.vocabulary import Clauses
from verify.kernel.parser import parse


@pytest.fixture
def paper():
    paper = Paper("notation", items=["(1)-(12)", "Lemma 4.1", "Lemma 4.10"])
    paper.variables("N, d in 1..oo, k in 0..N, eps in (0, 1), B in (0, oo), delta in (0, 1)")
    paper.suppose("eps < B")
    paper.define("eta", "(d - 1)/2")
    paper.define("h(u)", "u + eta")
    paper.define("grow(u)", "e^u")
    return paper


@pytest.mark.parametrize(
    ("written", "completed"),
    [
        ("x >= 0 for x in [0, 1]", "x >= 0 for x in [0, 1]"),
        ("k >= 0", "k >= 0 for N in 1..oo, k in 0..N"),
        ("k >= 0 for N in 5..9", "k >= 0 for N in 5..9, k in 0..N"),
        ("eps > 0", "eps > 0 for eps in (0, 1), B in (0, oo) if eps < B"),
        ("eps > 0 for eps in [2, 3]", "eps > 0 for eps in [2, 3]"),
        ("h(1) > 0", "h(1) > 0 for d in 1..oo where eta = (d - 1)/2, h(u) = u + eta"),
        ("sum(k, k, 1, 3) == 6", "sum(k, k, 1, 3) == 6"),
        ("h > 0 for h in (0, 1)", "h > 0 for h in (0, 1)"),
        ("g(1) > 0 where g(delta) = delta", "g(1) > 0 where g(delta) = delta"),
    ],
)
def test_a_check_gets_the_domains_hypotheses_and_definitions_that_it_needs(paper, written, completed):
    assert paper.check("(1)", written).text == completed


@pytest.mark.parametrize("written", ["h(eta) > 0 for eta in [0, 1]", "grow(1) > 2 for e in [0, 1]"])
def test_a_variable_cannot_change_the_meaning_of_a_definition(paper, written):
    with pytest.raises(InputError, match="is bound here"):
        paper.check("(1)", written).statement  # noqa: B018


def test_clauses_are_cut_outside_brackets_only():
    text = "(a > 0 for a in (0, 1]) or x > 0\n for x in [0, 1) if x > 0 or x < 1 where f(u) = u"
    assert Clauses.of(text) == ("(a > 0 for a in (0, 1]) or x > 0", "x in [0, 1)", "x > 0 or x < 1", "f(u) = u")


def test_steps_inherit_the_clauses_of_their_lemma(paper):
    lemma = paper.lemma("Lemma 4.1", "f(x) <= 2 for x in [0, 1] if x > 0 or x < 1 where f(u) = u^2")
    chain = lemma.chain("f(x)")
    first, second = chain.step("(2)", "<= x"), chain.step(None, "<= 1 + y for y in [0, 1] if y > x")
    assert first.formula is parse("x^2 <= x for x in [0, 1] if x > 0 or x < 1").formula
    assert second.formula is parse("x <= 1 + y for x in [0, 1], y in [0, 1] if (x > 0 or x < 1) and y > x").formula
    assert second.label == "Lemma 4.1, step 2"


@pytest.mark.parametrize(
    ("label", "items"),
    [
        ("(1)", ["(1)"]),
        ("(12) at the ends", ["(12)"]),
        ("(3)-(5)", ["(3)", "(4)", "(5)"]),
        ("Lemma 4.10", ["Lemma 4.10"]),
        ("Lemma 4.1, property 2", ["Lemma 4.1"]),
        ("Lemma 4.1.2", []),
        ("a sharper bound", []),
    ],
)
def test_a_label_names_its_items(paper, label, items):
    assert paper.items_named_by(paper.check(label, "1 > 0")) == items


def test_mistakes_in_a_declaration_are_named(paper):
    with pytest.raises(InputError, match="Python float"):
        paper.constant("C", 0.1)
    with pytest.raises(InputError, match="already has"):
        paper.define("N", "3")
    with pytest.raises(InputError, match="unknown keyword usnig"):
        paper.check("(1)", "1 > 0", usnig=[])
    with pytest.raises(InputError, match="needs a source or a reason"):
        paper.assume("(1)", "1 > 0")
    with pytest.raises(InputError, match="cannot name"):
        Paper("../elsewhere")
