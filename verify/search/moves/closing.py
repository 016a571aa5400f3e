"""Moves that leave nothing to search: exact roots of a polynomial in one atom, and interval bisection."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import lcm

from flint import fmpq, fmpq_poly

from ...kernel.algebra import polys
from ...kernel.errors import Rejected
from ...kernel.rules.arithmetic import MAX_DEGREE, has_sign
from ...kernel.terms import NEG_OO, OO, Term, num
from ..holes import Hole
from ..problem import AS_WRITTEN, CLOSING, INEQUALITIES, Option, Problem, move
from .contacts import inner_contacts

LEAVES = {0: 24, 1: 150, 2: 1_500, 4: 30_000}  # by cost
CORNER_COST = 3  # where the margin tends to 0, only exact arithmetic at the ends can close a box


@move(*INEQUALITIES, order=CLOSING)
def exact_roots(problem: Problem) -> Iterator[Option]:
    if len(problem.atoms) != 1 or not problem.atoms[0].free:
        return
    (atom,) = problem.atoms
    by_power = polys.by_powers(problem.poly, atom)
    root = lcm(*(e.denominator for e in by_power))
    if min(by_power) < 0 or max(by_power) * root >= MAX_DEGREE:
        return
    coefficients = [fmpq(0)] * (int(max(by_power) * root) + 1)
    for e, coefficient in by_power.items():
        coefficients[int(e * root)] = coefficient[()]
    generator = polys.single(atom, polys.exponent_of(fmpq(1, root)))
    ends, brackets = list(problem.algebra.signs.numeric_bounds(generator)), ["[", "]"]
    for side, bounds in enumerate(problem.algebra.signs.range_of(atom)[0] if root == 1 else ()):
        for bound in bounds:
            value, end = polys.as_number(bound.value), ends[side]
            if value is not None and (end is None or (value - end) * (1 - 2 * side) >= 0):
                ends[side], brackets[side] = value, "()"[side] if bound.is_strict else brackets[side]
    lo, hi = ends
    if has_sign(fmpq_poly(coefficients), lo, hi, "".join(brackets), strictly=problem.op == ">"):
        choices = {
            "term": polys.term_of(generator),
            "lo": NEG_OO if lo is None else num(lo),
            "hi": OO if hi is None else num(hi),
            "brackets": "".join(brackets),
            "coefficients": list(map(num, coefficients)),
        }
        yield Option("exact roots", lambda hole: hole.apply("roots", **choices), 0)


def has_margin(problem: Problem) -> bool:
    """Whether the claim stays clear of equality at the samples, measured against its typical size."""
    values = [abs(v) for v in problem.samples.values(problem.term) if v.is_finite()]
    sizes = sorted(v.mid() for v in values)
    if values and not (all(v > 0 for v in values) and sizes[0] > sizes[len(sizes) // 4] * 1e-13):
        return False
    return not any(inner_contacts(problem))


def _is_tight_in_a_corner(problem: Problem) -> bool:
    if len(problem.goal.variables) < 2 or not len(problem.samples):
        return False
    sizes = sorted(abs(v).mid() for v in problem.samples.values(problem.term) if v.is_finite())
    at_corners = problem.samples.corners.values(problem.term)
    return bool(sizes) and any(abs(v) < sizes[len(sizes) // 4] * 1e-13 for v in at_corners)


def is_bounded(problem: Problem, variables: list[Term]) -> bool:
    return all(None not in problem.algebra.signs.numeric_bounds(polys.single(x)) for x in variables)


def bisect(problem: Problem, leaves: int, hole: Hole) -> None:
    from ..boxes import prove_on_box

    proof = prove_on_box(hole.goal, problem.search.budget, max_leaves=leaves)
    problem.search.budget.check()
    if proof is None:
        raise Rejected("bisection did not finish")
    hole.fill(proof)


@move(*INEQUALITIES, "!=", order=AS_WRITTEN + 5)
def bisection(problem: Problem) -> Iterator[Option]:
    is_compact = is_bounded(problem, problem.variables)
    if problem.variables and (is_compact or len(problem.variables) == 1) and has_margin(problem):
        extra = CORNER_COST * _is_tight_in_a_corner(problem)
        for cost, leaves in LEAVES.items():
            if is_compact or not cost:
                yield Option(f"bisect, {leaves} leaves", partial(bisect, problem, leaves), cost + extra)
