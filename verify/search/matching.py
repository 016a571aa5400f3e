"""Finds values for the variables of a quantified statement that make it speak of a goal's own terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..kernel.errors import Rejected
from ..kernel.statements import Statement
from ..kernel.terms import BINDERS, BOOL, INT, REAL, Term, substitute, subterms, var
from .problem import Problem
from .shapes import zeros

MAX_INSTANCES = 8
MAX_PARTIAL = 40
_PLAIN = frozenset({"var", "num", "pi", "oo", "add", "sub", "mul", "div", "neg"})
Values = dict[Term, Term]


def instances(problem: Problem, statement: Statement, given: Mapping[Term, Term] = {}) -> list[list[Term]]:
    """Values from the statement's function terms that match the goal's. A variable left over takes its namesake."""
    holes = {x: var(f"?{x.value}", x.sort) for x in statement.variables if x not in given}
    claim = substitute(statement.claim, {**given, **holes})
    unknowns = set(holes.values())
    patterns = [
        t
        for t in _function_terms(claim)
        if not unknowns.isdisjoint(t.free) and t.free - unknowns <= set(problem.goal.variables)
    ]
    targets = _targets(problem)
    partial: list[Values] = [{}]
    for side in claim.args if claim.sort == BOOL and len(claim.args) == 2 else ():
        partial += [
            v for t in problem.parts if side.op == t.op != "var" for v in _match(problem, side, t, {}, unknowns)
        ]
    for pattern in sorted(patterns, key=lambda t: (t.op != "opaque", -t.size))[:6]:
        partial += [
            new for old in partial for t in targets for new in _match(problem, pattern, t, old, unknowns) if new != old
        ]
        partial = partial[:MAX_PARTIAL]
    namesakes = {x.value: x for x in problem.goal.variables}
    found: dict[tuple[Term, ...], int] = {}
    for values in partial:
        full = [given.get(x) or values.get(holes[x]) or namesakes.get(x.value) for x in statement.variables]
        complete = tuple(value for value in full if value is not None)
        if len(complete) == len(full):
            instance = substitute(statement.claim, dict(zip(statement.variables, complete, strict=True)))
            strangers = sum(t not in targets for t in _function_terms(instance) if t.op == "opaque")
            is_namesake = not values
            found.setdefault(complete, -1 if is_namesake else strangers)
    return [list(values) for values in sorted(found, key=found.__getitem__)[:MAX_INSTANCES]]


def _function_terms(*roots: Term) -> list[Term]:
    return [t for t in subterms(*roots) if t.op not in _PLAIN and t.sort != BOOL and t.args]


def _targets(problem: Problem) -> list[Term]:
    known = set(problem.goal.variables)
    opaque_facts = [f for f in problem.hypotheses if any(t.op == "opaque" and t.args for t in subterms(f))]
    try:
        atoms = problem.atoms if problem.is_relation else []
    except Rejected:
        atoms = []
    return [t for t in _function_terms(problem.goal.claim, *atoms, *opaque_facts[:6]) if t.free <= known]


def _match(problem: Problem, pattern: Term, target: Term, values: Values, unknowns: set[Term]) -> Iterator[Values]:
    missing = [x for x in pattern.free if x in unknowns and x not in values]
    if not missing:
        filled = substitute(pattern, values)
        if filled is target or (_is_scalar(filled, target) and problem.algebra.are_equal(filled, target)):
            yield values
        return
    if pattern in unknowns:
        if target.free <= set(problem.goal.variables) and (pattern.sort == target.sort or _is_scalar(pattern, target)):
            yield {**values, pattern: target}
        return
    if (pattern.op, pattern.value, len(pattern.args)) == (target.op, target.value, len(target.args)):
        args = list(pattern.args)
        if pattern.op in BINDERS:
            args[:2] = substitute(args[0], {args[1]: target.args[1]}), target.args[1]
        found = [values]
        for inner, goal in sorted(zip(args, target.args, strict=True), key=lambda pair: pair[0].size):
            found = [new for old in found for new in _match(problem, inner, goal, old, unknowns)]
        if found:
            yield from found
            return
    if len(missing) == 1 and _is_scalar(pattern, target) and all(t.op in _PLAIN for t in subterms(pattern)):
        gap = problem.algebra.normal(substitute(pattern, values) - target)
        for zero in zeros(problem.algebra, gap, missing[0]):
            if zero.free <= set(problem.goal.variables):
                yield {**values, missing[0]: zero}
            break


def _is_scalar(*terms: Term) -> bool:
    return all(term.sort in (REAL, INT) for term in terms)
