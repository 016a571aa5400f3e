"""What each rule asks, and what the calculus and definedness give it, written out in premises.txt.

A false statement shows that a premise is needed. This table shows that none has become weaker or gained a fact.
"""

import re
from pathlib import Path

import pytest
from test_rule_conditions import applied

from verify.kernel import calculus, definedness
from verify.kernel.errors import Rejected
from verify.kernel.evident import opened
from verify.kernel.goals import Goal
from verify.kernel.parser import parse_term, scope_of
from verify.kernel.terms import BOOL, var

CASES = re.findall(r"^(\w.*)\n((?:  .*\n)*)", Path(__file__).with_name("premises.txt").read_text("utf-8"), re.MULTILINE)
X = var("x")
SCOPE = scope_of([X, var("a"), var("b"), var("n", "int")])
QUESTIONS = {
    "derivative": lambda term: [calculus.derivative(term, X)],
    "two_sided": lambda term: [calculus.derivative(term, X, two_sided=True)],
    "value_of_diff": lambda term: [calculus.value_of_diff(term)],
    "continuity": lambda term: calculus.continuity_conditions(term, X),
    "conditions": definedness.conditions,
    "binder_conditions": definedness.binder_conditions,
    "consequences": definedness.consequences,
}


def changes(old, new, show=str):
    return [f"-({show(t)})" for t in old if t not in new] + [f"+({show(t)})" for t in new if t not in old]


def described(premise, goal):
    assert premise.claim.sort == BOOL
    variables = changes(goal.variables, premise.variables, lambda x: f"{x}: {x.sort}")
    claim = "the same" if premise.claim is goal.claim else premise.claim
    return " ".join([*variables, *changes(goal.facts, premise.facts), f"|- {claim}"])


def answer(case):
    name, text, *choices = (field.strip() for field in case.split("::"))
    try:
        if name in QUESTIONS:
            return list(map(str, QUESTIONS[name](parse_term(text, SCOPE))))
        goal = Goal((), (), parse_term(text))
        goal = goal if name == "intro" else opened(goal)
        return [described(premise, goal) for premise in applied(name, goal, ";".join(choices))]
    except Rejected as error:
        return [f"rejected: {error}"]


@pytest.mark.parametrize(("case", "expected"), CASES, ids=[case for case, _ in CASES])
def test_it_gives_what_is_written(case, expected):
    assert answer(case) == [line.strip() for line in expected.splitlines()]
