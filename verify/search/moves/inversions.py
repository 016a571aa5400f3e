"""An algebraic claim from a transcendental bound on one of its variables, as when a divergence is inverted."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import term_of
from ...kernel.goals import Goal
from ...kernel.terms import REAL, RELATIONS, ZERO, Term, margin, num, relation, substitute
from ..holes import Hole
from ..problem import INEQUALITIES, MIXED, SPECIFIC, Option, Problem, move
from ..samples import samples_of
from ..shapes import difficulty, raw_slope, zeros


def _is_hard(fact: Term) -> bool:
    return fact.op in RELATIONS and difficulty([fact])[0] > 1


def _without_hard_facts(hole: Hole) -> None:
    hole.without(*filter(_is_hard, hole.goal.facts))


@move(*INEQUALITIES, order=SPECIFIC - 1)
def inversion(problem: Problem) -> Iterator[Option]:
    """Solves the claim for the variable, and compares that threshold with the bound."""
    goal, algebra = problem.goal, problem.algebra
    hard = [fact for fact in problem.hypotheses if _is_hard(fact)]
    if len(hard) != 1 or hard[0].op in ("==", "!=") or difficulty([problem.term])[0]:
        return
    plain = samples_of(Goal(goal.variables, tuple(fact for fact in goal.facts if not _is_hard(fact)), goal.claim))
    if len(plain) and plain.allows(goal.claim):
        yield Option("without the hypothesis", _without_hard_facts, -1)
        return
    p = algebra.normal(margin(hard[0])[0])
    for x in (x for x in problem.variables if x.sort == REAL and problem.op == ">="):
        rate = polys.as_number(algebra.normal(raw_slope(term_of(p), x)))
        if not rate or plain.strict_sign(raw_slope(problem.term, x)) != (POSITIVE if rate > 0 else NEGATIVE):
            continue
        op, bound = ">=" if rate > 0 else "<=", term_of(algebra.normal(x - term_of(p) / rate))
        for zero in zeros(algebra, problem.poly, x):
            if plain.vanishes(substitute(problem.term, {x: zero})) and plain.allows(relation(bound, op, zero)):
                run = partial(_by_threshold, hard[0], abs(rate), relation(bound, op, zero), relation(x, op, zero))
                yield Option(f"the threshold {x} = {zero}", run, -2)
                return
        start = term_of(algebra.normal(substitute(problem.term, {x: ZERO})))
        if plain.strict_sign(start) == MIXED:
            yield Option(f"whether it holds at {x} = 0", methodcaller("split", relation(start, ">=")), -2)


def _by_threshold(fact: Term, rate: fmpq, comparison: Term, beyond: Term, hole: Hole) -> None:
    lemma, rest = hole.have(beyond)
    lemma.stated().combine([fact, relation(num(1 / rate), ">")], [comparison])
    _without_hard_facts(rest)
