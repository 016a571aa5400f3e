"""Bounds from differential equations: Sonin's envelope of an oscillation, and barriers for ratios of Bessel's I."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller
from typing import NamedTuple

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Monomial, Poly, add, product_term, scale, subtract, term_of
from ...kernel.errors import Rejected, require
from ...kernel.terms import INT, OO, REAL, ZERO, Term, call, margin, num, relation
from ..families import POLYNOMIALS, cancelled, has_member, in_one_basis, is_member, members_of, weights_for
from ..holes import Hole
from ..lines import divided, follow_slope, prepared, without_faces_where_zero
from ..problem import AS_WRITTEN, INEQUALITIES, MIXED, SPECIFIC, Option, Problem, move
from ..samples import samples_of
from ..shapes import doubtful_factors, grouped, range_of, slope_of, zeros

MAX_GROWTH_TERMS = 8


def _arguments(problem: Problem, members: list[Term]) -> list[Term]:
    """The real variables that occur in the argument of each member, and in no degree or parameter."""
    return [
        x
        for x in problem.variables
        if x.sort == REAL
        and members
        and all(x in t.args[-1].free and all(x not in index.free for index in t.args[:-1]) for t in members)
    ]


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
    for x in _arguments(problem, members):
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
    first = add(slope, algebra.product(growth, wave))
    if members_of(wave)[0].op in POLYNOMIALS:  # degrees no lower than the wave's can be differentiated again
        first = in_one_basis(algebra, [first, wave], offset=1)[0]
    compact = product_term(*algebra.factor(first))
    first = algebra.normal(compact)
    second = add(slope_of(algebra, compact, x), algebra.product(growth, first))
    minus_p, minus_q, rest = weights_for(algebra, second, first, wave)
    require(not rest and problem.likely_sign(minus_q) == NEGATIVE, "the wave does not oscillate")
    inverse = algebra.inverse(scale(minus_q, -1))
    drift = add(slope_of(algebra, term_of(inverse), x), scale(algebra.product(minus_p, inverse), 2))
    fall = product_term(*algebra.factor(in_one_basis(algebra, [scale(drift, -1), wave])[0]))

    square, over_q = compact**2, product_term(*algebra.factor(inverse))
    inside = relation(1 - found.weight * (term_of(wave) ** 2 + over_q * square), op)
    hole = _squared(problem, found, hole) if found.power == 1 else hole
    factor = relation(found.bound ** (2 // found.power), ">")
    spare = [factor, relation(found.weight, ">="), relation(over_q, ">="), relation(square, ">=")]
    hole = hole.combine([factor, inside], spare)[inside].stated()
    for piece in _pieces(problem, hole, fall, x):
        rising = samples_of(piece.goal).strict_sign(fall) != NEGATIVE
        for sign in follow_slope(problem.search, piece, x, rising):
            signed = relation(fall, ">=" if rising else "<=")
            sign.combine([relation(found.weight, ">="), signed, relation(square, ">=")])


def _pieces(problem: Problem, hole: Hole, term: Term, x: Term) -> list[Hole]:
    """The goal on ranges of x where the term keeps its sign."""
    algebra = problem.algebra
    if problem.samples.strict_sign(term) != MIXED:
        return [hole]
    for factor in doubtful_factors(algebra, algebra.normal(term)):
        for zero in zeros(algebra, algebra.normal(factor), x):
            pieces = list(hole.split(relation(x, "<=", zero)))
            if all(samples_of(piece.goal).strict_sign(term) != MIXED for piece in pieces):
                return pieces
    raise Rejected("the envelope turns at a point that has no name")


@move(*INEQUALITIES, order=SPECIFIC - 2)
def riccati(problem: Problem) -> Iterator[Option]:
    """A polynomial F in the ratio r of two neighbours has F' = quotient*F + remainder, since r' is quadratic in r."""
    algebra, members = problem.algebra, members_of(problem.poly)
    if len(members) != 2 or any(member.op != "besseli" for member in members):
        return
    low, high = members if algebra.sign_of(members[1].args[0] - members[0].args[0]) == POSITIVE else members[::-1]
    degrees = {sum(e for atom, e in m if is_member(atom)) for m in problem.poly}
    if len(degrees) != 1 or not algebra.are_equal(high.args[0], low.args[0] + 1):
        return
    by_power = polys.by_powers(problem.poly, high)
    top = max(by_power)
    c, m = algebra.factor(algebra.product(by_power[top], polys.single(low, top)))
    if any(problem.likely_sign(polys.single(atom)) != POSITIVE for atom, _ in m):
        return
    f = problem.term / product_term(fmpq(1), m)
    lower_terms = algebra.product(
        {part: k for part, k in problem.poly.items() if (high, top) not in part}, {polys.raised(m, -1): fmpq(1)}
    )
    for x in _arguments(problem, members):
        remainder, quotient = in_one_basis(algebra, [slope_of(algebra, f, x), problem.poly])[0], polys.constant(0)
        while leading := {part: k for part, k in remainder.items() if dict(part).get(high, 0) >= top}:
            step = algebra.product(leading, {polys.monomial([(high, -top), (low, top)]): 1 / c})
            quotient = add(quotient, step)
            remainder = subtract(remainder, add(leading, algebra.product(step, lower_terms)))
        for is_whole in (True, False):
            run = partial(_compare, problem, m, f, x, quotient, remainder, is_whole)
            yield Option(f"a barrier in {x}" + " > 0" * is_whole, run, -1)


def _compare(
    problem: Problem, divisor: Monomial, f: Term, x: Term, quotient: Poly, remainder: Poly, is_whole: bool, hole: Hole
) -> None:
    side = -1 if problem.likely_sign(quotient) == POSITIVE else 1
    pull, push = (product_term(*problem.algebra.factor(p)) for p in (scale(quotient, -side), scale(remainder, side)))
    if problem.op == ">":
        hole = without_faces_where_zero(problem.search, hole, push)
    hole = _barrier(problem, divided(problem, hole, divisor, f), x, side > 0, is_whole)
    fails = relation(f, "<" if problem.op == ">=" else "<=")
    hole.combine([fails, relation(pull, ">=")], [relation(push, problem.op)])


def _barrier(problem: Problem, hole: Hole, x: Term, rising: bool, is_whole: bool) -> Hole:
    """The hole for the sign of the slope. The range is all x > 0, or else the goal's own."""
    if is_whole:
        return hole.apply("barrier", variable=x, lo=ZERO, hi=OO, brackets="()", rising=rising, limit=True)[2]
    line = range_of(problem, x)
    for side in (0, 1):
        if problem.op == ">" and not line.end(side).is_open:
            hole = hole.without_face(x, "><"[side], line.end(side).term)
    hole, line = prepared(problem.search, hole, x)
    start = line.end(0 if rising else 1)
    limit = start.is_open and start.term in (ZERO, OO)
    return hole.apply("barrier", **line.choices, rising=rising, limit=limit)[2]
