"""Monotonicity and unimodality in one variable, after dividing by whatever makes the derivative simpler."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller
from typing import NamedTuple

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import Monomial, Poly, term_of
from ...kernel.errors import Rejected
from ...kernel.terms import INT, ONE, Term, is_infinite, num, relation, substitute
from ..holes import Hole
from ..lines import divided, follow_slope, follow_unimodal
from ..problem import GENERAL, INEQUALITIES, MIXED, Option, Problem, move
from ..shapes import (
    GROWING, difficulty, doubtful_factors, fraction_of, grouped, is_transcendental, range_of, simple_between, slope_of,
    zeros,
)  # fmt: skip
from .factors import split_at_zero

MAX_DIVISORS = 6
MAX_FORMS = 8


class Form(NamedTuple):
    """The margin over a divisor, as a function of x."""

    x: Term
    divisor: Monomial
    term: Term
    slope: Poly
    doubtful: list[Term]


def divisors(problem: Problem, p: Poly, x: Term) -> list[Monomial]:
    """1, and products of factors by which one group of terms becomes constant, or a bare logarithm or the like."""
    algebra = problem.algebra
    found: dict[Monomial, None] = {(): None}
    for groups in (grouped(p, lambda atom: is_transcendental(atom, x)), grouped(p, lambda atom: x not in atom.free)):
        for label, coefficient in groups.items() if len(groups) > 1 else ():
            growing = tuple((a, e) for a, e in label if x in a.free and a.op in (*GROWING, "sin", "cos"))
            factors = tuple((a, e) for a, e in algebra.factor(coefficient)[1] if x in a.free)
            whole = tuple((a, e) for a, e in label if x in a.free) if len(label) > 1 else growing
            found.update(dict.fromkeys(map(polys.monomial, (factors + growing, growing, factors + whole))))
    return sorted(found, key=lambda m: sum(atom.size for atom, _ in m))[:MAX_DIVISORS]


def positive_product(problem: Problem, m: Monomial) -> Monomial | Term:
    """The product with each factor turned to be positive, or a factor that changes sign."""
    powers = []
    for atom, e in m:
        sign = POSITIVE if e.denominator > 1 else problem.likely_sign(polys.single(atom))
        if sign not in (POSITIVE, NEGATIVE):
            return atom
        powers.append((atom if sign == POSITIVE else problem.algebra.opposite(atom), e))
    return tuple(powers)


def over(term: Term, divisor: Monomial) -> Term:
    return term / polys.product_term(fmpq(1), divisor) if divisor else term


@move(*INEQUALITIES, order=GENERAL, depth=1)
def slopes(problem: Problem) -> Iterator[Option]:
    algebra = problem.algebra
    forms: list[Form] = []
    splits: dict[Term, None] = {}
    for x in problem.variables:
        for candidate in divisors(problem, problem.poly, x):
            problem.search.budget.check()
            divisor = positive_product(problem, candidate)
            if isinstance(divisor, Term):
                splits[divisor] = None
                continue
            term = over(problem.term, divisor)
            try:
                slope = slope_of(algebra, term, x)
                forms.append(Form(x, divisor, term, slope, doubtful_factors(algebra, slope)))
            except Rejected:
                break
    forms.sort(key=lambda form: difficulty(form.doubtful))
    options = [option for form in forms[:MAX_FORMS] for option in _options(problem, form)]
    options += [Option(f"split on {f}", partial(split_at_zero, problem, f), 2) for f in splits if len(problem.samples)]
    for x in problem.variables:
        options += [Option(f"whether {c}", methodcaller("split", c), 1) for c in range_of(problem, x).rivals]
    named = {option.name: option for option in reversed(options)}
    yield from sorted((option for option in options if named[option.name] is option), key=lambda option: option.cost)


def _options(problem: Problem, form: Form) -> Iterator[Option]:
    x, here, there = form.x, difficulty([problem.term]), difficulty(form.doubtful)
    cost = 1 if there < here else 2 if there[0] <= here[0] and there[1] < 3 * here[1] else 3
    sign = problem.likely_sign(form.slope)
    name = f"in {x} over {over(ONE, form.divisor)}"
    if sign != MIXED:
        for rising in (sign == POSITIVE,) if sign else (True, False) if not form.slope else ():
            yield Option(f"{'rises' if rising else 'falls'} {name}", partial(_monotone, problem, form, rising), cost)
        return
    changing = [atom for atom in form.doubtful if problem.samples.strict_sign(atom) == MIXED]
    for atom in changing if len(changing) <= 2 else ():
        if any(True for y in problem.variables for _ in zeros(problem.algebra, problem.algebra.normal(atom), y)):
            is_enough = len(changing) == 1 and x in atom.free
            yield Option(f"split on {atom}", partial(split_at_zero, problem, atom), cost - is_enough)
    yield from _unimodal(problem, form, name, cost)
    if len(problem.goal.variables) == 1:
        for side in (0, 1):
            if (cut := _cut_near_end(problem, form, side)) is not None:
                yield Option(f"monotone near end {side} {name}", partial(_near_end, problem, form, side, *cut), cost)


def _monotone(problem: Problem, form: Form, rising: bool, hole: Hole) -> None:
    follow_slope(problem.search, divided(problem, hole, form.divisor, form.term), form.x, rising)


def _unimodal(problem: Problem, form: Form, name: str, cost: int) -> Iterator[Option]:
    algebra, x = problem.algebra, form.x
    m = algebra.factor(form.slope)[1]
    changing = [atom for atom in form.doubtful if x in atom.free and problem.samples.strict_sign(atom) == MIXED]
    if len(changing) != 1 or not _may_be_unimodal(problem, form):
        return
    others = tuple((atom, e) for atom, e in m if atom is not changing[0] and x in atom.free)
    inner = divisors(problem, algebra.normal(changing[0]), x)
    found = []
    for candidate in dict.fromkeys([(), *(polys.monomial(others + extra) for extra in inner[:4])]):
        weight = positive_product(problem, candidate)
        if not isinstance(weight, Term):
            bend = slope_of(algebra, over(term_of(form.slope), weight), x)
            if problem.likely_sign(bend) == NEGATIVE:
                found.append((difficulty(doubtful_factors(algebra, bend)), polys.product_term(fmpq(1), weight)))
    for hardness, weight_term in sorted(found, key=lambda pair: pair[0])[:1]:
        run = partial(_rises_then_falls, problem, form, weight_term)
        yield Option(f"unimodal {name}", run, 1 if hardness < difficulty([problem.term]) else cost + 1)


def _may_be_unimodal(problem: Problem, form: Form) -> bool:
    """With one variable the samples are in order, and must show a rise and then a fall."""
    signs = [sign for sign in problem.samples.signs(term_of(form.slope)) if sign in (POSITIVE, NEGATIVE)]
    return len(problem.goal.variables) > 1 or signs == sorted(signs, reverse=True)


def _rises_then_falls(problem: Problem, form: Form, weight: Term, hole: Hole) -> None:
    follow_unimodal(problem.search, divided(problem, hole, form.divisor, form.term), form.x, weight)


def is_hard_end(problem: Problem, x: Term, side: int) -> bool:
    """Whether bisection would fail there: the end is infinite, or the margin vanishes or has no value."""
    end = range_of(problem, x).end(side).term
    if is_infinite(end):
        return True
    return any(sign in (0, ZERO_SIGN) for sign in problem.samples.signs(substitute(problem.term, {x: end}))[:1])


def _cut_near_end(problem: Problem, form: Form, side: int) -> tuple[Term, bool] | None:
    """A point such that the slope keeps one sign from there to a hard end, and whether it is positive."""
    if not is_hard_end(problem, form.x, side):
        return None
    pairs = zip(problem.samples.values(form.x), problem.samples.signs(term_of(form.slope)), strict=True)
    line = [(value, sign) for value, sign in pairs if sign in (POSITIVE, NEGATIVE)][:: 1 - 2 * side]
    run = next(i for i, (_, sign) in enumerate(line) if sign != line[0][1])
    if run < 3:
        return None
    cut = simple_between(*sorted(fraction_of(line[i][0]) for i in (run - 3, run - 2)))
    return num(cut.ceil() if form.x.sort == INT else cut), line[0][1] == POSITIVE


def _near_end(problem: Problem, form: Form, side: int, cut: Term, rising: bool, hole: Hole) -> None:
    end, middle = hole.split(relation(form.x, "<=" if side == 0 else ">=", cut))
    middle.refund = 3
    _monotone(problem, form, rising, end)


@move("==", order=GENERAL, depth=1)
def constant(problem: Problem) -> Iterator[Option]:
    for x in problem.variables:
        for candidate in divisors(problem, problem.poly, x):
            divisor = positive_product(problem, candidate)
            if x.sort != INT and not isinstance(divisor, Term):
                term = over(problem.term, divisor)
                try:
                    slope = slope_of(problem.algebra, term, x)
                except Rejected:
                    break
                if problem.algebra.is_zero(slope) or difficulty([term_of(slope)])[0] < difficulty([problem.term])[0]:
                    for rising in (True, False):
                        yield Option(f"constant in {x}", partial(_monotone, problem, Form(x, divisor, term, slope, []), rising))
