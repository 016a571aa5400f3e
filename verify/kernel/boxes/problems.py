"""The box and the tape of a goal, or of a whole statement."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from flint import arb

from ..enclosures import enclose
from ..errors import require
from ..intervals import Interval
from ..statements import Statement
from ..terms import INT, REAL, Term, conjunction, holds, is_infinite, rational
from .native import doubles_around
from .tape import Tape
from .workspace import Box, constant

Sides = dict[Term, tuple[float, float]]
_PRECISION = 128
_PASSES = 3
_LARGEST_INTEGER = 2.0**52
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def _range_of(term: Term, sides: Mapping[Term, tuple[float, float]]) -> tuple[float, float]:
    if (value := rational(term)) is not None:
        return doubles_around(value)
    box = {x: Interval(arb(sides[x][0]), arb(sides[x][1])) for x in term.free if x in sides}
    return doubles_around(enclose(term, box, _PRECISION))


def _narrow(sides: Sides, x: Term, op: str, bound: Term) -> None:
    """Takes in the fact `x op bound`."""
    (lo, hi), (least, most) = sides[x], _range_of(bound, sides)
    if x.sort == INT and abs(least) < _LARGEST_INTEGER:
        least = float(math.floor(least) + 1 if op == ">" else math.ceil(least))
    if x.sort == INT and abs(most) < _LARGEST_INTEGER:
        most = float(math.ceil(most) - 1 if op == "<" else math.floor(most))
    narrowed = lo if op[0] == "<" else max(lo, least), hi if op[0] == ">" else min(hi, most)
    if narrowed[0] <= narrowed[1]:
        sides[x] = narrowed


def sides_from(variables: Sequence[Term], facts: Sequence[Term]) -> Sides:
    """Bounds on the variables that hold wherever the facts are true."""
    sides = dict.fromkeys(variables, (-math.inf, math.inf))
    bounds = [
        (x, op, bound)
        for fact in facts
        if fact.op in _MIRRORED
        for x, op, bound in ((fact.args[0], fact.op, fact.args[1]), (fact.args[1], _MIRRORED[fact.op], fact.args[0]))
        if x in sides
    ]
    for x, op, bound in bounds + _PASSES * [each for each in bounds if each[2].free]:
        _narrow(sides, x, op, bound)
    return sides


def says_more(fact: Term) -> bool:
    """Whether a fact can tell more than a box does: it is about several variables, or bounds a compound term."""
    if fact.op in ("forall", "defined", "integer"):
        return False
    return fact.op not in _MIRRORED or all(side.free for side in fact.args) or all(x.op != "var" for x in fact.args)


@lru_cache(maxsize=16)
def tape_of(variables: tuple[Term, ...], facts: tuple[Term, ...], claim: Term) -> Tape:
    return Tape(variables, [fact for fact in facts if fact.free.issubset(variables) and says_more(fact)], claim)


def box_and_formula(statement: Statement) -> tuple[Box, Statement]:
    """A box around the domains, and what is to hold on it.

    An end that depends on earlier variables becomes a hypothesis, which must then be defined.
    """
    domains, variables = statement.domains, statement.variables
    require(len(set(variables)) == len(variables), "the variables must differ")
    require(all(x.sort in (REAL, INT) for x in variables), "the variables must be numbers")
    sides = dict.fromkeys(variables, (-math.inf, math.inf))
    for x, lo, hi, brackets in domains:
        for end, op in ((lo, ">=" if brackets[0] == "[" else ">"), (hi, "<=" if brackets[1] == "]" else "<")):
            if not is_infinite(end):
                require(end.free or end.op == "num" or constant(end, _PRECISION)[1], "an end may be undefined")
                _narrow(sides, x, op, end)
    dependent = [conjunction(domain.conditions) for domain in domains if domain.lo.free or domain.hi.free]
    box = [end for x in variables for end in sides[x]]
    return box, Statement((), (*dependent, *statement.hypotheses), statement.claim)


@lru_cache(maxsize=16)
def statement_problem(formula: Term) -> tuple[Tape, Box]:
    """The formula is defined and true if the tape's formula is true on the box."""
    require(not formula.free, "a closed statement is needed")
    statement = Statement.of(formula)
    box, guarded = box_and_formula(statement)
    return Tape(statement.variables, (), holds(guarded.formula)), box
