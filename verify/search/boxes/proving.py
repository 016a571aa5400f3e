"""Proofs by the rules `enclose` and `enclose_statement`."""

from __future__ import annotations

from math import isfinite
from typing import NamedTuple

from flint import fmpq

from ...budget import Budget
from ...kernel.boxes.problems import says_more, sides_from, statement_problem, tape_of
from ...kernel.boxes.trees import MAX_VARIABLES
from ...kernel.errors import Rejected
from ...kernel.goals import Goal, Proof
from ...kernel.statements import Statement
from ...kernel.terms import Term
from .growth import FINISHED, REFUTED
from .trees import find_tree

MAX_STATEMENT_LEAVES = 10**6


class Outcome(NamedTuple):
    """Without a proof, `point` is where the search stopped. It `is_false` if the claim seems to fail there."""

    proof: Proof | None = None
    point: dict[Term, fmpq] | None = None
    is_false: bool = False


def prove_on_box(goal: Goal, budget: Budget, *, max_leaves: int = 200) -> Proof | None:
    return search_box(goal, budget, max_leaves=max_leaves).proof


def search_box(goal: Goal, budget: Budget, *, max_leaves: int = 200) -> Outcome:
    """`max_leaves` counts leaves in Arb; a goal that doubles can run gets more of them, at the same cost."""
    variables = _variables_that_matter(goal)
    if len(variables) > MAX_VARIABLES:
        return Outcome()
    try:
        sides = sides_from(goal.variables, goal.facts)
        box = [end for x in variables for end in sides[x]]
        attempt = find_tree(tape_of(variables, goal.facts, goal.claim), box, budget, max_leaves)
    except Rejected:
        return Outcome()
    if attempt.status == FINISHED:
        choices = {"variables": list(variables), "box": list(map(repr, box))}
        return Outcome(Proof("enclose", {**choices, "tree": attempt.tree, "precision": attempt.precision}))
    point = {x: fmpq(*at.as_integer_ratio()) for x, at in zip(variables, attempt.point, strict=False) if isfinite(at)}
    return Outcome(None, point or None, attempt.status == REFUTED)


def _variables_that_matter(goal: Goal) -> tuple[Term, ...]:
    """Those of the claim, and those that facts tie to them."""
    needed, links = set(goal.claim.free), [fact.free for fact in goal.facts if says_more(fact)]
    while tied := [link for link in links if not (link <= needed or (needed and link.isdisjoint(needed)))]:
        needed.update(*tied)
    return tuple(x for x in goal.variables if x in needed)


def prove_box_statement(statement: Statement, budget: Budget) -> Proof | None:
    """A proof of the whole statement on its compact box. It gives up at the first point that is tight or false."""
    if len(statement.domains) > MAX_VARIABLES:
        return None
    try:
        tape, box = statement_problem(statement.formula)
        if not all(map(isfinite, box)):
            return None
        attempt = find_tree(tape, box, budget, MAX_STATEMENT_LEAVES if tape.is_elementary else 200)
    except Rejected:
        return None
    choices = {"tree": attempt.tree, "precision": attempt.precision}
    return Proof("enclose_statement", choices) if attempt.status == FINISHED else None
