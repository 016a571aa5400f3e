"""The goals that need no proof: those that an enclosure, the normal form or the sign test settles at once."""

from __future__ import annotations

from functools import lru_cache

from .algebra import algebra_of
from .definedness import binder_conditions, conditions
from .errors import Rejected
from .goals import Goal
from .statements import Domain
from .terms import RELATIONS, Term, defined, fresh, holds, margin, substitute


@lru_cache(maxsize=1 << 14)
def is_evident(goal: Goal) -> bool:
    try:
        return _is_evident(goal)
    except (Rejected, RecursionError):
        return False


def _is_evident(goal: Goal) -> bool:
    claim = goal.claim

    def shows(formula: Term) -> bool:
        return is_evident(goal._replace(claim=formula))

    if claim in goal.facts or (claim.op == "holds" and claim.args[0] in goal.facts):
        return True
    if claim.op in RELATIONS:
        algebra = algebra_of(goal.facts)
        term, op = margin(claim)
        if algebra.facts.are_contradictory or algebra.signs.enclose(term).certainly(op):
            return True
        return algebra.signs.shows(claim)
    if claim.op == "holds":
        is_shown = shows(defined(claim.args[0])) and shows(claim.args[0])
    elif claim.op == "defined":
        is_shown = all(map(shows, unfolded_conditions(claim.args[0])))
    elif claim.op in ("and", "or"):
        is_shown = (all if claim.op == "and" else any)(map(shows, claim.args))
    elif claim.op in ("forall", "implies"):
        is_shown = is_evident(opened(goal))
    else:
        is_shown = algebra_of(goal.facts).signs.shows(claim)
    return is_shown or algebra_of(goal.facts).facts.are_contradictory


def unfolded_conditions(term: Term) -> list[Term]:
    """Claims that make a term defined. Each is itself defined where those before it are true."""
    return [
        part
        for condition in conditions(term)
        for part in (map(holds, binder_conditions(term)) if condition is defined(term) else [condition])
    ]


def opened(goal: Goal) -> Goal:
    """Moves the claim's leading quantifiers and hypotheses into the goal, renaming a variable whose name is taken."""
    while goal.claim.op in ("forall", "implies"):
        claim = goal.claim
        if claim.op == "implies":
            goal = goal.knowing(claim.args[0])._replace(claim=claim.args[1])
        else:
            body, bound, lo, hi = claim.args
            variable = fresh(bound, goal.variables)
            body = body if variable is bound else substitute(body, {bound: variable})
            goal = goal.introducing(variable, Domain(variable, lo, hi, claim.value).conditions, body)
    return goal


def without_redundant_facts(goal: Goal) -> Goal:
    kept: tuple[Term, ...] = ()
    for fact in goal.facts:
        if not is_evident(Goal(goal.variables, kept, fact)):
            kept = (*kept, fact)
    return goal._replace(facts=kept)
