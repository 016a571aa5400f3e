"""Each side condition and premise of the rules on logic, arithmetic and analysis, from the table in rule_cases.txt."""

import re
from inspect import signature
from pathlib import Path

import pytest

from verify.kernel.errors import Rejected
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import RULES, Goal
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import premises_of

LINES = Path(__file__).with_name("rule_cases.txt").read_text("utf-8").splitlines()
CASES = {
    f"line {number}": [field.strip() for field in line.split("::")]
    for number, line in enumerate(LINES, 1)
    if line and not line.startswith("#")
}
FALSE, TRUE = r"\1", r"\2"
each_case = pytest.mark.parametrize(("rule", "blocker", "statement", "choices"), CASES.values(), ids=CASES)


def spelled(text, version):
    return re.sub(r"\{([^|]*)\|([^}]*)\}", version, text)


def read(text, annotation, scope):
    if annotation.startswith("list["):
        items = text.split("++" if annotation.startswith("list[list") else "&") if text else []
        return [read(item.strip(), annotation[5:-1], scope) for item in items]
    plain = {"int": int, "str": str, "bool": {"yes": True, "no": False}.__getitem__}
    return plain[annotation](text) if annotation in plain else parse_term(text, scope)


def unproved(rule, statement, choices, version):
    goal = opened(Goal((), (), parse(spelled(statement, version)).formula))
    parameters, scope = signature(RULES[rule]).parameters, scope_of(goal.variables)
    pairs = (choice.strip().split("=", 1) for choice in spelled(choices, version).split(";") if choice)
    chosen = {name: read(text, parameters[name].annotation, scope) for name, text in pairs}
    return [index for index, premise in enumerate(premises_of(goal, rule, chosen)) if not is_evident(premise)]


@each_case
def test_the_false_statement_is_blocked(rule, blocker, statement, choices):
    if blocker[0].isdigit():
        assert unproved(rule, statement, choices, FALSE) == list(map(int, blocker.split()))
    else:
        with pytest.raises(Rejected, match=blocker):
            unproved(rule, statement, choices, FALSE)


@each_case
def test_its_true_twin_passes(rule, blocker, statement, choices):
    assert unproved(rule, statement, choices, TRUE) == []
