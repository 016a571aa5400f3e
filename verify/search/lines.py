"""Applying the rules that follow one variable: the range, the faces to set aside, and values or limits at the ends."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

from flint import fmpq

from ..kernel.algebra import algebra_of
from ..kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ..kernel.algebra.polys import Monomial, product_term, single, term_of
from ..kernel.errors import Rejected
from ..kernel.evident import is_evident
from ..kernel.goals import Goal
from ..kernel.terms import INT, REAL, Term, defined, is_infinite, relation, substitute
from .holes import Hole
from .problem import Problem
from .samples import samples_of
from .shapes import Range, range_of

if TYPE_CHECKING:
    from .engine import Search

MAX_SIGN_QUESTIONS = 3


def without_faces_where_zero(search: Search, hole: Hole, term: Term) -> Hole:
    """Sets aside each closed face of the domain on which the term vanishes."""
    problem = Problem(hole.goal, search)
    if not problem.algebra.sign_of(term) & ZERO_SIGN:
        return hole
    for x in sorted(term.free, key=problem.algebra.facts.rank):
        for side in (0, 1):
            end = range_of(problem, x).end(side)
            if not end.is_open and problem.samples.vanishes(substitute(term, {x: end.term})):
                hole = hole.without_face(x, "><"[side], end.term)
    return hole


def divided(problem: Problem, hole: Hole, divisor: Monomial, quotient: Term) -> Hole:
    """The hole for the claim about the quotient of the margin by a product of positive factors."""
    if not divisor:
        return hole
    for atom, _ in divisor:
        hole = without_faces_where_zero(problem.search, hole, atom)
        if not is_evident(hole.goal._replace(claim=relation(atom, ">"))):
            hole = hole.knowing(relation(atom, ">"))
    claim = relation(quotient, problem.op)
    return hole.combine([relation(product_term(fmpq(1), divisor), ">"), claim])[claim].stated()


def with_bounds_stated(hole: Hole, leaving: list[Term]) -> Hole:
    """States the bounds on the other variables that would be lost with the facts about those that are leaving."""
    goal = hole.goal
    algebra, rest = algebra_of(goal.facts), reduce(Goal.without, leaving, goal)
    tied = frozenset().union(*(fact.free for fact in goal.facts if not fact.free.isdisjoint(leaving)))
    for y in (y for y in rest.variables if y in tied and y.sort in (REAL, INT)):
        sides = zip("><", algebra.facts.bounds.get(y, ((), ())), algebra.signs.numeric_bounds(single(y)), strict=True)
        for op, bounds, end in sides:
            found = [relation(y, op + ("" if b.is_strict else "="), term_of(b.value)) for b in bounds]
            found += [relation(y, op + "=", end)] if end is not None and end.q < 10**6 else []
            for bound in (*found, relation(y, op)):
                is_lost = bound.free.isdisjoint(leaving) and not is_evident(rest._replace(claim=bound))
                if is_lost and is_evident(goal._replace(claim=bound)):
                    hole, rest = hole.knowing(bound), rest.knowing(bound)
    return hole


def prepared(search: Search, hole: Hole, x: Term) -> tuple[Hole, Range]:
    """States what the bounds of x say of the other variables, before the facts about x are forgotten."""
    line = range_of(Problem(hole.goal, search), x)
    hole = with_bounds_stated(hole, [x])
    rest = hole.goal.without(x)
    for i, lo in enumerate(line.lower):
        for j, hi in enumerate(line.upper):
            gap = relation(hi.term, ">" if lo.is_open or hi.is_open else ">=", lo.term)
            if (i or j) and not is_evident(rest._replace(claim=gap)):
                hole, rest = hole.knowing(gap), rest.knowing(gap)
    return hole, line


def _needs_limit(hole: Hole, line: Range, side: int) -> bool:
    end = line.end(side).term
    if is_infinite(end):
        return True
    at_end = substitute(hole.goal.claim.args[0] - hole.goal.claim.args[1], {line.variable: end})
    samples = samples_of(hole.goal)
    if len(samples):
        return samples.signs(at_end).count(0) > len(samples) * 0.9
    return not is_evident(hole.goal._replace(claim=defined(at_end)))


def with_signs_settled(
    hole: Hole, apply: Callable[[Hole], list[Hole]], questions: int = MAX_SIGN_QUESTIONS
) -> list[list[Hole]]:
    """Runs a step that takes a limit, splitting first on each sign that the limit needs. The premises, case by case."""
    try:
        return [apply(hole)]
    except Rejected as error:
        term = getattr(error, "term", None)
        if term is None or not questions:
            raise
        sign = algebra_of(hole.goal.facts).sign_of(term)
        seen = samples_of(hole.goal).strict_sign(term)
        cases = []
        for op, side in ((">", POSITIVE), ("<", NEGATIVE)):
            if sign & side:
                case, hole = hole.split(relation(term, op))
                if seen & side or not seen:
                    cases += with_signs_settled(case, apply, questions - 1)
        return cases


def follow_slope(search: Search, hole: Hole, x: Term, rising: bool) -> list[Hole]:
    """Applies `monotone`. The holes for the sign of the slope."""
    hole, line = prepared(search, hole, x)
    side = 0 if rising else 1
    limit, end = _needs_limit(hole, line, side), line.end(side)
    strictly = False
    if hole.goal.claim.op in (">", "<") and end.is_open:
        margin = hole.goal.claim.args[0] - hole.goal.claim.args[1]
        strictly = limit or samples_of(hole.goal).touches_zero(substitute(margin, {x: end.term}))
    options = {name: True for name, is_on in (("limit", limit), ("strictly", strictly)) if is_on}
    cases = with_signs_settled(hole, lambda h: h.apply("monotone", **line.choices, rising=rising, **options))
    return [premises[2] for premises in cases]


def follow_unimodal(search: Search, hole: Hole, x: Term, weight: Term) -> None:
    hole, line = prepared(search, hole, x)
    limits = [_needs_limit(hole, line, side) for side in (0, 1)]
    strictly = hole.goal.claim.op == ">" and (line.end(0).is_open or line.end(1).is_open)
    with_signs_settled(
        hole, lambda h: h.apply("unimodal", **line.choices, weight=weight, limits=limits, strictly=strictly)
    )
