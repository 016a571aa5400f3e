"""Forms in two neighbouring functions, by the comparison principle: F' = quotient*F + remainder, with known signs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Monomial, Poly, add, product_term, scale, subtract
from ...kernel.terms import OO, ZERO, Term, relation
from ..families import argument_variables, cancelled, in_one_basis, is_member, members_of
from ..holes import Hole
from ..lines import divided, prepared, with_signs_settled, without_faces_where_zero
from ..problem import INEQUALITIES, SPECIFIC, Option, Problem, move
from ..shapes import grouped, range_of, slope_of


def _degrees(p: Poly) -> set[polys.Exponent]:
    return {sum(e for atom, e in m if is_member(atom)) for m in p}


@move(*INEQUALITIES, order=SPECIFIC - 2)
def riccati(problem: Problem) -> Iterator[Option]:
    """A polynomial F in the ratio r of two neighbours has F' = quotient*F + remainder, since r' is quadratic in r."""
    algebra, members = problem.algebra, members_of(problem.poly)
    if len(members) != 2 or any(member.op != "besseli" for member in members):
        return
    low, high = members if algebra.sign_of(members[1].args[0] - members[0].args[0]) == POSITIVE else members[::-1]
    if len(_degrees(problem.poly)) != 1 or not algebra.are_equal(high.args[0], low.args[0] + 1):
        return
    by_power = polys.by_powers(problem.poly, high)
    if any(e.denominator > 1 or e < 0 for e in by_power):
        return
    top = max(by_power)
    c, m = algebra.factor(algebra.product(by_power[top], polys.single(low, top)))
    if any(problem.likely_sign(polys.single(atom)) != POSITIVE for atom, _ in m):
        return
    f = problem.term / product_term(fmpq(1), m)
    lower_terms = algebra.product(
        {part: k for part, k in problem.poly.items() if (high, top) not in part}, {polys.raised(m, -1): fmpq(1)}
    )
    for x in argument_variables(problem, members):
        remainder, quotient = in_one_basis(algebra, [slope_of(algebra, f, x), problem.poly])[0], polys.constant(0)
        while leading := {part: k for part, k in remainder.items() if dict(part).get(high, 0) >= top}:
            step = algebra.product(leading, {polys.monomial([(high, -top), (low, top)]): 1 / c})
            quotient = add(quotient, step)
            remainder = subtract(remainder, add(leading, algebra.product(step, lower_terms)))
        yield from _options(problem, m, f, x, quotient, remainder)


@move(*INEQUALITIES, order=SPECIFIC - 2, depth=1)
def quadratic_form(problem: Problem) -> Iterator[Option]:
    """The slope of a quadratic form is another. A multiple of the first may leave of it no more than a square."""
    algebra, members = problem.algebra, members_of(problem.poly)
    if len(members) != 2 or _degrees(problem.poly) != {2}:
        return
    for x in argument_variables(problem, members):
        slope, form = in_one_basis(algebra, [slope_of(algebra, problem.term, x), problem.poly])
        rates = grouped(slope, is_member)
        for label, coefficient in grouped(form, is_member).items():
            quotient = cancelled(algebra, algebra.product(rates.get(label, {}), algebra.inverse(coefficient)))
            remainder = subtract(slope, algebra.product(quotient, form))
            if {problem.likely_sign(quotient), problem.likely_sign(remainder)} == {POSITIVE, NEGATIVE}:
                yield from _options(problem, (), problem.term, x, quotient, remainder)


def _options(
    problem: Problem, divisor: Monomial, f: Term, x: Term, quotient: Poly, remainder: Poly
) -> Iterator[Option]:
    for is_whole in (True, False):
        run = partial(_compare, problem, divisor, f, x, quotient, remainder, is_whole)
        yield Option(f"a barrier in {x}" + " > 0" * is_whole, run, -1)


def _compare(
    problem: Problem, divisor: Monomial, f: Term, x: Term, quotient: Poly, remainder: Poly, is_whole: bool, hole: Hole
) -> None:
    side = -1 if problem.likely_sign(quotient) == POSITIVE else 1
    pull, push = (product_term(*problem.algebra.factor(p)) for p in (scale(quotient, -side), scale(remainder, side)))
    if problem.op == ">":
        hole = without_faces_where_zero(problem.search, hole, push)
    fails = relation(f, "<" if problem.op == ">=" else "<=")
    for premises in _barrier(problem, divided(problem, hole, divisor, f), x, side > 0, is_whole):
        premises[2].combine([fails, relation(pull, ">=")], [relation(push, problem.op)])


def _barrier(problem: Problem, hole: Hole, x: Term, rising: bool, is_whole: bool) -> list[list[Hole]]:
    """The premises of the rule, case by case. The range is all x > 0, or else the goal's own."""
    choices: dict[str, Term | str] = {"variable": x, "lo": ZERO, "hi": OO, "brackets": "()"}
    limit = True
    if not is_whole:
        line = range_of(problem, x)
        for side in (0, 1):
            if problem.op == ">" and not line.end(side).is_open:
                hole = hole.without_face(x, "><"[side], line.end(side).term)
        hole, line = prepared(problem.search, hole, x)
        start, choices = line.end(0 if rising else 1), line.choices
        limit = start.is_open and start.term in (ZERO, OO)
    return with_signs_settled(hole, lambda case: case.apply("barrier", **choices, rising=rising, limit=limit))
