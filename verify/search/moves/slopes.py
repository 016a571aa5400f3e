"""Monotonicity and unimodality in one variable, after dividing by whatever makes the derivative simpler."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.core import is_sum
from ...kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import Monomial, Poly, term_of
from ...kernel.errors import Rejected
from ...kernel.terms import INT, ONE, Term, is_infinite, num, relation, substitute
from ..holes import Hole
from ..lines import divided, follow_slope, follow_unimodal
from ..problem import GENERAL, INEQUALITIES, MIXED, NORMAL_FORM, Option, Problem, move
from ..shapes import (
    GROWING,
    cost_of_step,
    difficulty,
    doubtful_factors,
    fraction_of,
    grouped,
    is_transcendental,
    range_of,
    raw_slope,
    simple_between,
    zeros,
)  # fmt: skip
from .factors import split_at_zero

MAX_DIVISORS = 6
MAX_FORMS = 8
MAX_UNIMODAL = 4
MAX_CUT = 28
MAX_SLOPE_TERMS = 40


class Form:
    """The margin over a divisor, as a function of x. Samples are asked first, since normal forms cost more."""

    def __init__(self, problem: Problem, x: Term, divisor: Monomial) -> None:
        self.problem, self.x, self.divisor = problem, x, divisor
        self.term = over(problem.term, divisor)
        self.raw_slope = raw_slope(self.term, x)

    def __str__(self) -> str:
        return f"in {self.x} over {over(ONE, self.divisor)}"

    @cached_property
    def slope(self) -> Poly:
        self.problem.search.budget.check()
        return self.problem.algebra.normal(self.raw_slope)

    @cached_property
    def sign(self) -> int:
        return self.problem.samples.strict_sign(self.raw_slope) or self.problem.evident_sign(self.slope)

    @cached_property
    def doubtful(self) -> list[Term]:
        return doubtful_factors(self.problem.algebra, self.slope)

    @cached_property
    def changing(self) -> list[Term]:
        return [atom for atom in self.doubtful if self.problem.samples.strict_sign(atom) == MIXED]

    @cached_property
    def hardness(self) -> tuple[int, int]:
        return difficulty(self.doubtful)

    @property
    def cost(self) -> int:
        return cost_of_step(self.problem.hardness, self.hardness)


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
    simple = [m for m in found if not any(is_sum(atom) and difficulty([atom])[0] > 1 for atom, _ in m)]
    return sorted(simple, key=lambda m: sum(atom.size for atom, _ in m))[:MAX_DIVISORS]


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


def forms_of(problem: Problem) -> list[Form]:
    if "forms" not in problem.notes:
        forms = []
        for x in problem.variables:
            for candidate in divisors(problem, problem.poly, x):
                if not isinstance(divisor := positive_product(problem, candidate), Term):
                    try:
                        forms.append(Form(problem, x, divisor))
                    except Rejected:
                        break
        problem.notes["forms"] = forms
    return list(problem.notes["forms"])


def _mixed_forms(problem: Problem) -> list[Form]:
    mixed = sorted((form for form in forms_of(problem) if form.sign == MIXED), key=lambda form: form.term.size)
    return sorted(mixed[:MAX_FORMS], key=lambda form: form.hardness)


@move(*INEQUALITIES, order=GENERAL, depth=1)
def monotone(problem: Problem) -> Iterator[Option]:
    steady = [form for form in forms_of(problem) if form.sign != MIXED]
    tried: Counter[Term] = Counter()
    for form in sorted(steady[:MAX_FORMS], key=lambda form: form.hardness):
        # An evident slope loses nothing. A further divisor for the same variable seldom gains.
        cost = form.cost + min(tried[form.x], 2) - (not form.doubtful and not tried)
        tried[form.x] += 1
        for rising in (form.sign == POSITIVE,) if form.sign else (True, False) if not form.slope else ():
            yield Option(f"{'rises' if rising else 'falls'} {form}", partial(_monotone, form, rising), cost)


@move(*INEQUALITIES, order=NORMAL_FORM - 1, depth=1)
def monotone_as_it_stands(problem: Problem) -> Iterator[Option]:
    """Clearing denominators can spoil a simple derivative."""
    for x in problem.variables:
        if any(e < 0 and x in atom.free and is_sum(atom) for m in problem.poly for atom, e in m):
            form = Form(problem, x, ())
            if problem.samples.strict_sign(form.raw_slope) in (POSITIVE, NEGATIVE) and form.cost == 0:
                yield Option(f"monotone {form}", partial(_monotone, form, form.sign == POSITIVE), 0)


@move(*INEQUALITIES, order=NORMAL_FORM - 1, depth=1)
def two_values_of_one_function(problem: Problem) -> Iterator[Option]:
    """f(x) - f(y), where y is an end of the range of x. Clearing denominators would mix the two variables."""
    for x in (x for x in problem.variables if x.sort != INT and len(problem.variables) > 1):
        for side in (0, 1):
            y = range_of(problem, x).end(side).term
            if y.op == "var" and y in problem.variables and problem.samples.vanishes(substitute(problem.term, {x: y})):
                form = Form(problem, x, ())
                if form.sign == (POSITIVE, NEGATIVE)[side] and y not in term_of(form.slope).free:
                    yield Option(f"monotone {form}", partial(_monotone, form, side == 0), -2)
                    return


def _monotone(form: Form, rising: bool, hole: Hole) -> None:
    rival = range_of(form.problem, form.x).rivals.get(0 if rising else 1)
    for case in hole.split(rival) if rival else (hole,):
        follow_slope(form.problem.search, divided(form.problem, case, form.divisor, form.term), form.x, rising)


@move(*INEQUALITIES, order=GENERAL + 1, depth=1)
def turning_points(problem: Problem) -> Iterator[Option]:
    """Splits where a derivative changes sign, if that place can be named."""
    seen = set()
    for form in _mixed_forms(problem):
        for atom in form.changing if len(form.changing) <= 2 else ():
            p = problem.algebra.normal(atom)
            places = (zero for y in problem.variables for zero in zeros(problem.algebra, p, y))
            if atom not in seen and atom.size <= MAX_CUT and any(zero.size <= MAX_CUT for zero in places):
                seen.add(atom)
                is_enough = len(form.changing) == 1 and form.x in atom.free and form.cost <= 1
                yield Option(
                    f"split on {atom}", partial(split_at_zero, problem, atom), 0 if is_enough else form.cost + 1
                )


@move(*INEQUALITIES, order=GENERAL + 2, depth=1)
def monotone_near_an_end(problem: Problem) -> Iterator[Option]:
    for form in _mixed_forms(problem) if len(problem.goal.variables) == 1 else ():
        for side in (0, 1):
            if (cut := _cut_near_end(problem, form, side)) is not None:
                yield Option(f"monotone near end {side} {form}", partial(_near_end, form, side, *cut), form.cost or 1)


@move(*INEQUALITIES, order=GENERAL + 1, depth=1)
def concave(problem: Problem) -> Iterator[Option]:
    for form in forms_of(problem):
        if form.sign == MIXED and len(form.divisor) < 2 and problem.samples.strict_sign(_bend(form, ())) == NEGATIVE:
            yield _unimodal_option(form, [()])


@move(*INEQUALITIES, order=GENERAL + 3, depth=1)
def unimodal(problem: Problem) -> Iterator[Option]:
    algebra = problem.algebra
    for form in _mixed_forms(problem)[:MAX_UNIMODAL]:
        changing = [atom for atom in form.changing if form.x in atom.free]
        if len(changing) == 1 and len(form.slope) <= MAX_SLOPE_TERMS and _may_be_unimodal(problem, form):
            factors = algebra.split(form.slope)[1]
            others = tuple((atom, e) for atom, e in factors if atom is not changing[0] and form.x in atom.free)
            inner = divisors(problem, algebra.normal(changing[0]), form.x)[:MAX_UNIMODAL]
            turned = (positive_product(problem, polys.monomial(others + extra)) for extra in inner)
            weights = [w for w in turned if w and not isinstance(w, Term)]
            weights = [w for w in weights if problem.samples.strict_sign(_bend(form, w)) == NEGATIVE]
            if weights:
                yield _unimodal_option(form, weights)


def _bend(form: Form, weight: Monomial) -> Term:
    return raw_slope(over(form.raw_slope, weight), form.x)


def _unimodal_option(form: Form, weights: list[Monomial]) -> Option:
    algebra, slope = form.problem.algebra, polys.product_term(*form.problem.algebra.split(form.slope))
    hardness = {
        w: difficulty(doubtful_factors(algebra, algebra.normal(raw_slope(over(slope, w), form.x)))) for w in weights
    }
    best = min(weights, key=hardness.__getitem__)
    cost = cost_of_step(form.problem.hardness, hardness[best])
    return Option(f"unimodal {form}", partial(_rises_then_falls, form, polys.product_term(fmpq(1), best)), cost)


@move(*INEQUALITIES, order=GENERAL + 4, depth=1)
def pieces(problem: Problem) -> Iterator[Option]:
    """Splits where another bound takes over, or where a divisor changes sign."""
    for x in problem.variables:
        for condition in range_of(problem, x).rivals.values():
            yield Option(f"whether {condition}", methodcaller("split", condition), 1)
    found = (positive_product(problem, m) for x in problem.variables for m in divisors(problem, problem.poly, x))
    for factor in dict.fromkeys(f for f in found if isinstance(f, Term)) if len(problem.samples) else ():
        if factor.size <= MAX_CUT / 2:
            yield Option(f"split on {factor}", partial(split_at_zero, problem, factor), 1)


def _may_be_unimodal(problem: Problem, form: Form) -> bool:
    """With one variable the samples are in order, and must show a rise and then a fall."""
    signs = [sign for sign in problem.samples.signs(form.raw_slope) if sign in (POSITIVE, NEGATIVE)]
    return len(problem.goal.variables) > 1 or signs == sorted(signs, reverse=True)


def _rises_then_falls(form: Form, weight: Term, hole: Hole) -> None:
    follow_unimodal(form.problem.search, divided(form.problem, hole, form.divisor, form.term), form.x, weight)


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
    pairs = zip(problem.samples.values(form.x), problem.samples.signs(form.raw_slope), strict=True)
    line = [(value, sign) for value, sign in pairs if sign in (POSITIVE, NEGATIVE)][:: 1 - 2 * side]
    run = next(i for i, (_, sign) in enumerate(line) if sign != line[0][1])
    if run < 3:
        return None
    cut = simple_between(*sorted(fraction_of(line[i][0]) for i in (run - 3, run - 2)))
    return num(cut.ceil() if form.x.sort == INT else cut), line[0][1] == POSITIVE


def _near_end(form: Form, side: int, cut: Term, rising: bool, hole: Hole) -> None:
    end, middle = hole.split(relation(form.x, "<=" if side == 0 else ">=", cut))
    middle.refund = 3
    _monotone(form, rising, end)


@move("==", order=GENERAL, depth=1)
def constant(problem: Problem) -> Iterator[Option]:
    for form in forms_of(problem):
        is_simpler = difficulty([term_of(form.slope)])[0] < difficulty([problem.term])[0]
        if form.x.sort != INT and (is_simpler or problem.algebra.is_zero(form.slope)):
            for rising in (True, False):
                yield Option(f"constant {form}", partial(_monotone, form, rising))
