"""Interval arithmetic on a tree of boxes. `boxes.trees` says how a tree is written."""

from __future__ import annotations

import math

from flint import fmpq

from ..boxes.engines import check_tree
from ..boxes.problems import sides_from, statement_problem, tape_of
from ..boxes.separable import parts_of
from ..errors import Rejected, require
from ..goals import Goal, rule
from ..statements import Statement
from ..terms import Term, num, relation


@rule
def enclose(goal: Goal, *, variables: list[Term], box: list[str], tree: str, precision: int) -> list[Goal]:
    """G |- each variable lies in the box  gives  G |- C, if on each leaf of the tree C is true or a fact is false.

    `box` lists the lower and the upper end of each variable, as doubles. There is a premise for each end that
    does not follow from the facts that compare a variable with a term. Other variables range over the whole line.
    """
    require(all(x.op == "var" for x in variables) and len(set(variables)) == len(variables), "a variable is needed")
    try:
        ends = [float(end) for end in box]
    except ValueError:
        raise Rejected("the ends of a box are numbers") from None
    require(len(ends) == 2 * len(variables), "a box has two ends for each variable")
    known, premises = sides_from(goal.variables, goal.facts), []
    for x, lo, hi in zip(variables, ends[::2], ends[1::2], strict=True):
        require(lo <= hi and lo < math.inf and hi > -math.inf, "the box is empty")
        for end, op, is_known in ((lo, ">=", lo <= known[x][0]), (hi, "<=", known[x][1] <= hi)):
            if not is_known:
                premises.append(goal.asking(relation(x, op, num(fmpq(*end.as_integer_ratio())))))
    check_tree(tape_of(tuple(variables), goal.facts, goal.claim), ends, tree, precision)
    return premises


@rule
def enclose_statement(goal: Goal, *, tree: str, precision: int) -> list[Goal]:
    """No premise, for a claim `holds(S)` with S closed, if S is defined and true on each leaf of the tree.

    The box is the least one, with doubles at its ends, that interval arithmetic puts around the domains of S.
    This follows from `intro` and `enclose`. It is a rule for speed: one pass shows definedness and the claim.
    """
    require(goal.claim.op == "holds", "the claim is not a statement")
    check_tree(*statement_problem(goal.claim.args[0]), tree, precision)
    return []


@rule
def separate(goal: Goal, *, bounds: list[Term]) -> list[Goal]:
    """holds(f_i >= b_i on its domains) for each i  gives  holds(c + f_1 + f_2 + ... > 0), if c + b_1 + b_2 + ... > 0.

    The b_i are numbers, the statement is closed, and no two f_i share a variable. This follows from `have`, `use`
    and `combine`. It is a rule for speed: each premise is left to `enclose_statement`.
    """
    require(goal.claim.op == "holds" and not goal.claim.free, "the claim is not a closed statement")
    parts, constant = parts_of(Statement.of(goal.claim.args[0]))
    require(len(bounds) == len(parts) and all(bound.op == "num" for bound in bounds), "each part needs a number")
    require(sum((bound.value for bound in bounds), constant) > 0, "the bounds add up to too little")
    return [Goal.of(part.at_least(bound.value).formula) for part, bound in zip(parts, bounds, strict=True)]
