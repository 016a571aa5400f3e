"""Each side condition and premise of each rule, from the tables in rule_cases.txt and binder_cases.txt."""

import re
from inspect import signature
from pathlib import Path

import pytest

from verify.kernel.errors import Rejected
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import RULES, Goal
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import premises_of
from verify.kernel.terms import subterms

CASES = {
    f"{table}:{number}": [field.strip() for field in line.split("::")]
    for table in ("rule_cases.txt", "binder_cases.txt")
    for number, line in enumerate(Path(__file__).with_name(table).read_text("utf-8").splitlines(), 1)
    if line and not line.startswith("#")
}
FALSE, TRUE = r"\1", r"\2"
# These say that a term is defined, which the other premises imply. They stay, since certificates go by position.
IMPLIED = {"telescope": [1], "exchange": [3, 4]}
each_case = pytest.mark.parametrize(("rule", "blocker", "statement", "choices"), CASES.values(), ids=CASES)


def spelled(text, version):
    return re.sub(r"\{([^|]*)\|([^}]*)\}", version, text)


def read(text, annotation, scope):
    if annotation.startswith("list["):
        items = text.split("++" if annotation.startswith("list[list") else "&") if text else []
        return [read(item.strip(), annotation[5:-1], scope) for item in items]
    plain = {"int": int, "str": str, "bool": {"yes": True, "no": False}.__getitem__}
    return plain[annotation](text) if annotation in plain else parse_term(text, scope)


def applied(rule, goal, choices):
    unknowns = [t for t in subterms(goal.claim) if t.op == "opaque"]
    parameters, scope = signature(RULES[rule]).parameters, scope_of([*goal.variables, *unknowns])
    pairs = (choice.strip().split("=", 1) for choice in choices.split(";") if choice)
    return premises_of(goal, rule, {name: read(text, parameters[name].annotation, scope) for name, text in pairs})


def premises(rule, statement, choices, version):
    return applied(rule, opened(Goal((), (), parse(spelled(statement, version)).formula)), spelled(choices, version))


def is_valid(goal):
    """A claim may be taken to be defined."""
    return is_evident(goal) or is_evident(goal.asking(goal.claim))


def unproved(goals):
    return [index for index, goal in enumerate(goals) if not is_valid(goal)]


def positions(blocker):
    return [int(word) for word in blocker.split() if word.isdigit()]


@each_case
def test_the_false_statement_is_blocked(rule, blocker, statement, choices):
    if blocker[0].isdigit():
        goals = premises(rule, statement, choices, FALSE)
        assert unproved(goals) == positions(blocker)
        if blocker.endswith("undefined"):
            goal = goals[positions(blocker)[0]]
            assert is_valid(goal._replace(claim=goal.claim.args[0]))
    else:
        with pytest.raises(Rejected, match=blocker):
            premises(rule, statement, choices, FALSE)


@each_case
def test_its_true_twin_passes(rule, blocker, statement, choices):
    assert unproved(premises(rule, statement, choices, TRUE)) == []


@pytest.mark.parametrize("rule", sorted(RULES))
def test_each_premise_alone_blocks_a_false_statement(rule):
    """A rule with a premise for each item of a list is held to the longest list in its rows."""
    rows = [row for name, *row in CASES.values() if name == rule]
    count = max(len(premises(rule, statement, choices, TRUE)) for _, statement, choices in rows)
    alone = [positions(blocker) for blocker, *_ in rows]
    assert [index for index in range(count) if [index] not in alone] == IMPLIED.get(rule, [])
