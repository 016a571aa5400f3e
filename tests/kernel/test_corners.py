"""Branches of evaluation, the normal form, limits and the parser that ordinary proofs do not take: see corners.txt."""

import re
from pathlib import Path

import pytest

from verify.kernel.algebra import algebra_of
from verify.kernel.errors import InputError, Rejected
from verify.kernel.evaluation import Undefined, certain, settle
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import Goal
from verify.kernel.limits import limit
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.terms import OO, var

HARD = "(gamma(1/7)*gamma(6/7)*sin(pi/7) - pi)"  # 0, which neither intervals nor the normal form can tell
LINES = Path(__file__).with_name("corners.txt").read_text("utf-8").splitlines()


def rows(question):
    found = [line.split("::")[1:] for line in LINES if line.startswith(f"{question} ::")]
    return [[field.strip() for field in row] for row in found]


def goal_of(text):
    return opened(Goal((), (), parse(text).formula))


@pytest.mark.parametrize(("answer", "text"), rows("truth"))
def test_truth(answer, text):
    formula = parse(text.replace("HARD", HARD)).formula
    try:
        found = str(settle(lambda evaluator: certain(evaluator.truth(formula)), {}, 8_000, [64]))
    except Undefined:
        found = "undefined"
    assert found.replace("None", "unknown") in answer.split(" or ")


@pytest.mark.parametrize(("answer", "text"), rows("evident"))
def test_evident(answer, text):
    assert str(is_evident(goal_of(text))) == answer


@pytest.mark.parametrize("text", [text for [text] in rows("twins")])
def test_only_the_true_twin_is_evident(text):
    false, true = (goal_of(re.sub(r"\{([^|]*)\|([^}]*)\}", version, text)) for version in (r"\1", r"\2"))
    assert (is_evident(false), is_evident(true)) == (False, True)


@pytest.mark.parametrize(("answer", "text"), rows("value"))
def test_value(answer, text):
    gap = settle(lambda evaluator: evaluator.interval(parse_term(text) - parse_term(answer)), {}, precisions=[40])
    assert -1e-4 < gap.lo <= 0 <= gap.hi < 1e-4


@pytest.mark.parametrize(("answer", "term", "end", "domains"), rows("limit"))
def test_limit(answer, term, end, domains):
    goal, x = goal_of(f"0 == 0 for {domains}" if domains else "0 == 0"), var("x")
    scope = scope_of([*goal.variables, x])
    arguments = goal, parse_term(term, scope), x, OO if end == "oo" else parse_term(end[:-1])
    if answer == "none":
        with pytest.raises(Rejected):
            limit(*arguments, from_above=end.endswith("+"))
    else:
        value = limit(*arguments, from_above=end.endswith("+"))
        assert algebra_of(goal.facts).are_equal(value, parse_term(answer, scope))


@pytest.mark.parametrize(("answer", "text"), rows("read"))
def test_reading(answer, text):
    try:
        found = parse(text)
    except InputError as error:
        found = error.message + error.hint
    assert answer in str(found)
