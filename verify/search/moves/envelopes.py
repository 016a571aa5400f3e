"""Sonin's envelope: a bound on an oscillating function from its differential equation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller
from typing import NamedTuple

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Poly, add, product_term, scale, subtract, term_of
from ...kernel.errors import Rejected, require
from ...kernel.terms import INT, Term, call, margin, num, relation
from ..families import (
    POLYNOMIALS,
    argument_variables,
    cancelled,
    has_member,
    in_one_basis,
    members_of,
    weights_for,
)
from ..holes import Hole
from ..lines import follow_slope
from ..problem import AS_WRITTEN, INEQUALITIES, MIXED, Option, Problem, move
from ..samples import samples_of
from ..shapes import doubtful_factors, fraction_of, grouped, range_of, simple_between, slope_of, zeros

MAX_GROWTH_TERMS = 8


class Oscillation(NamedTuple):
    """The margin is bound - size, and size/bound is at most (weight*wave^2)^(power/2)."""

    bound: Term
    size: Term
    power: int
    weight: Term
    wave: Poly


def _oscillation(problem: Problem) -> Oscillation:
    algebra = problem.algebra
    bound = grouped(problem.poly, has_member).get((), {})
    size = subtract(bound, problem.poly)
    c, m = algebra.factor(size)
    waves = [(atom, e) for atom, e in m if has_member(atom)]
    require(len(waves) == 1 and waves[0][1] in (1, 2) and problem.likely_sign(bound) == POSITIVE, "no bounded wave")
    wave, power = waves[0]
    d, n = algebra.factor(bound)
    ratio = polys.monomial([*(part for part in m if part[0] is not wave), *polys.raised(n, -1)])
    weight = product_term((c / d) ** (2 // power), polys.raised(ratio, 2 // power))
    inner = algebra.normal(wave.args[0] if wave.op == "abs" else wave)
    return Oscillation(term_of(bound), term_of(size), int(power), weight, inner)


@move(*INEQUALITIES, order=AS_WRITTEN + 4)
def sonin(problem: Problem) -> Iterator[Option]:
    """If y'' + P*y' + Q*y = 0 with Q > 0, then y^2 + y'^2/Q bounds y^2, and its slope has the sign of -(Q' + 2*P*Q)."""
    if not has_member(problem.term):
        return
    found = _oscillation(problem)
    members = members_of(found.wave)
    if not members or any(member.op == "besseli" for member in members):
        return
    known = (problem.algebra.normal(margin(fact)[0]) for fact in problem.hypotheses if has_member(fact))
    if found.power == 1 and any((members[0], 2) in m for p in known for m in p):
        yield Option("square both sides", partial(_squared, problem, found), -2)
    for x in argument_variables(problem, members):
        slope = slope_of(problem.algebra, term_of(found.wave), x)
        if not any(atom.op == "piecewise" for atom in polys.atoms_of(slope)):
            yield Option(f"Sonin's envelope in {x}", partial(_envelop, problem, found, x, slope), -2)
            continue
        for n in (n for n in problem.variables if n.sort == INT and n in members[0].args[0].free):
            end = range_of(problem, n).end(0).term
            if end.op == "num" and end.value < 4:
                yield Option(f"degree {end} apart", methodcaller("without_face", n, ">", end), 0, commits=True)


def _squared(problem: Problem, found: Oscillation, hole: Hole) -> Hole:
    """The hole for size^2 <= bound^2."""
    op, size = problem.op, call("abs", found.size)
    name = "power_reflects_" + ("lt" if op == ">" else "le")
    *_, squares, last = hole.apply("axiom", name=name, values=[size, found.bound, num(2)])
    last.combine([relation(size, op.replace(">", "<"), found.bound)], [relation(size, ">=", found.size)])
    return squares.stated()


def _envelop(problem: Problem, found: Oscillation, x: Term, slope: Poly, hole: Hole) -> None:
    algebra, op, wave = problem.algebra, problem.op, found.wave
    # y is sqrt(weight)*wave. `first` and `second` are y' and y'' over that root.
    growth = cancelled(algebra, algebra.normal(term_of(slope_of(algebra, found.weight, x)) / (2 * found.weight)))
    require(
        len(growth) <= MAX_GROWTH_TERMS and all(e % 1 == 0 for m in growth for _, e in m),
        "the bound is too far from the wave's own",
    )
    if members_of(wave)[0].op in POLYNOMIALS:  # degrees no lower than the wave's can be differentiated again
        slope = in_one_basis(algebra, [slope, wave], offset=1)[0]
    first = add(slope, algebra.product(growth, wave))
    compact = product_term(*algebra.factor(first))
    first = algebra.normal(compact)
    second = add(slope_of(algebra, compact, x), algebra.product(growth, first))
    minus_p, minus_q, rest = weights_for(algebra, second, first, wave)
    signs = (NEGATIVE, MIXED) if len(problem.goal.variables) == 1 else (NEGATIVE,)
    require(not rest and problem.likely_sign(minus_q) in signs, "the wave does not oscillate")
    inverse = algebra.inverse(scale(minus_q, -1))
    drift = add(slope_of(algebra, term_of(inverse), x), scale(algebra.product(minus_p, inverse), 2))
    fall = product_term(*algebra.factor(in_one_basis(algebra, [scale(drift, -1), wave])[0]))

    square, over_q = compact**2, product_term(*algebra.factor(inverse))
    inside = relation(1 - found.weight * (term_of(wave) ** 2 + over_q * square), op)
    hole = _beyond_its_failures(problem, hole, [inside, relation(over_q, ">=")], x)
    hole = _squared(problem, found, hole) if found.power == 1 else hole
    factor = relation(found.bound ** (2 // found.power), ">")
    spare = [factor, relation(found.weight, ">="), relation(over_q, ">="), relation(square, ">=")]
    hole = hole.combine([factor, inside], spare)[inside].stated()
    for piece in _pieces(problem, hole, fall, x):
        rising = samples_of(piece.goal).strict_sign(fall) != NEGATIVE
        for sign in follow_slope(problem.search, piece, x, rising):
            signed = relation(fall, ">=" if rising else "<=")
            sign.combine([relation(found.weight, ">="), signed, relation(square, ">=")])


def _beyond_its_failures(problem: Problem, hole: Hole, needs: list[Term], x: Term) -> Hole:
    """With one variable, the start of the range is left to other moves if the envelope fails there."""
    samples = problem.samples
    failures = sorted(k for need in needs for k in samples.failures(need))
    if not failures or len(problem.goal.variables) > 1 or failures[-1] + 2 >= len(samples):
        return hole
    ends = samples.values(x)[failures[-1] + 1 : failures[-1] + 3]
    return hole.split(relation(x, ">=", simple_between(*map(fraction_of, ends))))[0]


def _pieces(problem: Problem, hole: Hole, term: Term, x: Term) -> list[Hole]:
    """The goal on ranges of x where the term keeps its sign."""
    algebra = problem.algebra
    if samples_of(hole.goal).strict_sign(term) != MIXED:
        return [hole]
    for factor in doubtful_factors(algebra, algebra.normal(term)):
        for zero in zeros(algebra, algebra.normal(factor), x):
            pieces = list(hole.split(relation(x, "<=", zero)))
            if all(samples_of(piece.goal).strict_sign(term) != MIXED for piece in pieces):
                return pieces
    raise Rejected("the envelope turns at a point that has no name")
