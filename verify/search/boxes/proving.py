"""Proofs by the rules `enclose` and `enclose_statement`."""

from __future__ import annotations

from math import isfinite
from typing import NamedTuple

from ...budget import Budget
from ...kernel.boxes.engines import DOUBLE, MAX_TREE
from ...kernel.boxes.problems import says_more, sides_from, statement_problem, tape_of
from ...kernel.boxes.separable import Part, parts_of
from ...kernel.boxes.trees import MAX_VARIABLES
from ...kernel.errors import Rejected
from ...kernel.goals import Goal, Proof
from ...kernel.statements import Statement
from ...kernel.terms import Term, num
from .growers import DOUBLES_PER_ARB, Limits
from .growth import FINISHED, PAUSED
from .places import Point, exact_point
from .separating import separation
from .trees import Effort, find_tree

# A first try stops where a claim looks tight, for such claims yield to algebra and not to more boxes.
HASTY = Effort(Limits(MAX_TREE, deep_nodes=30_000), Limits(400, deep_nodes=4))
PATIENT = Effort(Limits(MAX_TREE), Limits(MAX_TREE, deep_nodes=2_000))
_BRIEF = Effort(Limits(600), Limits(8))


class Outcome(NamedTuple):
    proof: Proof | None = None
    point: Point | None = None  # where the claim seems false or tight
    is_promising: bool = False  # more effort may finish it


def prove_on_box(goal: Goal, budget: Budget, *, max_leaves: int = 200) -> Proof | None:
    """`max_leaves` counts leaves in Arb; a goal that doubles can run gets more of them, at the same cost."""
    variables = _variables_that_matter(goal)
    if len(variables) > MAX_VARIABLES:
        return None
    try:
        sides = sides_from(goal.variables, goal.facts)
        box = [end for x in variables for end in sides[x]]
        effort = Effort(
            Limits(2 * max_leaves * DOUBLES_PER_ARB), Limits(2 * max_leaves, deep_nodes=max_leaves // 8 + 1)
        )
        progress, precision = find_tree(tape_of(variables, goal.facts, goal.claim), box, budget, effort)
    except Rejected:
        return None
    choices = {"variables": list(variables), "box": list(map(repr, box)), "tree": progress.tree, "precision": precision}
    return Proof("enclose", choices) if progress.status == FINISHED else None


def _variables_that_matter(goal: Goal) -> tuple[Term, ...]:
    """Those of the claim, and those that facts tie to them."""
    needed, links = set(goal.claim.free), [fact.free for fact in goal.facts if says_more(fact)]
    while tied := [link for link in links if not (link <= needed or (needed and link.isdisjoint(needed)))]:
        needed.update(*tied)
    return tuple(x for x in goal.variables if x in needed)


def prove_box_statement(statement: Statement, budget: Budget) -> Proof | None:
    return search_box_statement(statement, budget, PATIENT).proof


def search_box_statement(statement: Statement, budget: Budget, effort: Effort) -> Outcome:
    """For a whole inequality on its compact box. It gives up at the first point that is tight or false."""
    try:
        parts, constant = parts_of(statement)
    except Rejected:
        return _as_a_whole(statement, budget, effort)
    outcome = _as_a_whole(statement, budget, _BRIEF)
    if not outcome.is_promising and len(statement.domains) <= MAX_VARIABLES:
        return outcome
    bounds, point = separation(parts, constant, budget.share(0.25))
    if point is not None:
        return Outcome(None, point)
    if bounds is not None:
        statements = map(Part.at_least, parts, bounds)
        proofs = [_as_a_whole(each, budget.share(0.5), effort).proof for each in statements]
        if all(proofs):
            return Outcome(Proof("separate", {"bounds": list(map(num, bounds))}, dict(enumerate(filter(None, proofs)))))
    return _as_a_whole(statement, budget, effort)


def _as_a_whole(statement: Statement, budget: Budget, effort: Effort) -> Outcome:
    if len(statement.domains) > MAX_VARIABLES or statement.claim.op == "==":
        return Outcome()
    try:
        tape, box = statement_problem(statement.formula)
        if not all(map(isfinite, box)):
            return Outcome()
        progress, precision = find_tree(tape, box, budget, effort)
    except Rejected:
        return Outcome()
    if progress.status == FINISHED:
        return Outcome(Proof("enclose_statement", {"tree": progress.tree, "precision": precision}))
    if progress.status == PAUSED:
        return Outcome(is_promising=precision == DOUBLE or progress.deep_nodes == 0)
    return Outcome(point=exact_point(statement, box, progress.point))
