"""Changes of variable: to an inner argument, or along a scaling or translation that only multiplies the margin."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import arb, ctx, fmpq

from ...kernel.algebra import algebra_of
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import product_term, term_of
from ...kernel.errors import Rejected
from ...kernel.evident import is_evident
from ...kernel.terms import INT, ZERO, Term, fresh, holds, relation, substitute, subterms, var
from ..holes import Hole
from ..lines import without_faces_where_zero
from ..problem import GENERAL, INEQUALITIES, MIXED, SPECIFIC, Option, Problem, move
from ..samples import PRECISION, Column
from ..shapes import difficulty, raw_slope, zeros

MAX_VARIABLES = 6
MAX_DENOMINATOR = 12
NEGLIGIBLE = 1e-60
MAX_ARGUMENT = 16
_FUNCTIONS = ("exp", "log", "sin", "cos", "atan", "asin", "erfc")
Weights = dict[Term, fmpq]


def _dependence(columns: list[Column]) -> list[fmpq] | None:
    """Simple weights under which the columns add up to zero, by elimination."""
    reduced: list[tuple[int, Column]] = []
    height = len(columns[0])
    for j, column in enumerate(columns):
        column = [*column, *(arb(int(i == j)) for i in range(len(columns)))]
        for pivot, earlier in reduced:
            factor = column[pivot] / earlier[pivot]
            column = [a - factor * b for a, b in zip(column, earlier, strict=True)]
        pivot = max(range(height), key=lambda i: abs(column[i]).mid())
        if abs(column[pivot]) < NEGLIGIBLE:
            weights = [Fraction(float(w)).limit_denominator(MAX_DENOMINATOR) for w in column[height:]]
            exact = [fmpq(w.numerator, w.denominator) for w in weights]
            return exact if all(abs(a - b) < 1e-30 for a, b in zip(column[height:], exact, strict=True)) else None
        reduced.append((pivot, column))
    return None


def _is_exponent(problem: Problem, x: Term) -> bool:
    powers = (m for t in problem.atoms if t.op == "exp" for m in problem.algebra.normal(t.args[0]))
    return any((x, 1) in m and any(atom.op == "log" for atom, _ in m) for m in powers)


def _symmetry(problem: Problem, is_scaling: bool) -> Weights | None:
    """Weights w such that sum(w[x]*x*df/dx), or sum(w[x]*df/dx), is f times a constant or an exponent."""
    samples, variables = problem.samples, problem.variables
    rates = [raw_slope(problem.term, x) * (x if is_scaling else 1) / problem.term for x in variables]
    exponents = [x for x in variables if _is_exponent(problem, x)]
    rows = zip(samples.moderate, *map(samples.values, (*exponents, *rates)), strict=True)
    rows_kept = [
        row[1:] for row in rows if row[0] and all(value.is_finite() and value.rad() < 1e-80 for value in row[1:])
    ]
    if len(variables) < 2 or len(rows_kept) < 2 * len(variables) + 3:
        return None
    columns = [list(column) for column in zip(*rows_kept[: 2 * len(variables) + 6], strict=True)]
    with ctx.workprec(PRECISION):
        weights = _dependence([[arb(1)] * len(columns[0]), *columns])
    found = {x: w for x, w in zip(variables, weights[-len(variables) :], strict=True) if w} if weights else {}
    return found if len(found) > 1 else None


@move(*INEQUALITIES, order=SPECIFIC + 7, depth=1)
def symmetry(problem: Problem) -> Iterator[Option]:
    if not 1 < len(problem.variables) <= MAX_VARIABLES:
        return
    for is_scaling in (True, False):
        try:
            weights = _symmetry(problem, is_scaling)
        except Rejected:
            return
        if weights is None:
            continue
        cost = 0 if any(x.sort == INT for x in weights) else -1
        if not is_scaling:
            yield Option("translate", partial(_translate, weights), cost)
            continue
        unit = min(
            weights,
            key=lambda x: (problem.samples.strict_sign(x) == MIXED, abs(weights[x]), problem.algebra.facts.rank(x)),
        )
        yield Option(
            f"scale by {unit}",
            partial(_scale, problem, weights, unit),
            1 if problem.samples.strict_sign(unit) == MIXED else cost,
        )


def _replaced(hole: Hole, x: Term, value: Term, inverse: Term, u: Term) -> Hole:
    """The bounds of the new variable are stated first, while they are evident."""
    algebra = algebra_of(hole.goal.facts)
    ends = [term_of(bound.value) for side in algebra.facts.bounds.get(x, ()) for bound in side]
    images = [ZERO, *(term_of(algebra.normal(substitute(value, {x: end}))) for end in ends)]
    bounds = []
    for image in dict.fromkeys(images):
        signs = (
            op
            for op in (">", "<", ">=", "<=")
            if is_evident(hole.goal._replace(claim=holds(relation(value, op, image))))
        )
        bounds += [relation(u, op, image) for op in signs][:1]
    return hole.apply("let", name=u.value, value=value)[1].knowing(*bounds).eliminate(x, inverse)


def _translate(weights: Weights, hole: Hole) -> None:
    *others, origin = weights
    for x in others:
        u, shift = fresh(var("u"), hole.goal.variables), product_term(weights[x] / weights[origin], ((origin, 1),))
        hole = _replaced(hole, x, x - shift, u + shift, u)


def _scale(problem: Problem, weights: Weights, unit: Term, hole: Hole) -> None:
    sign = problem.samples.strict_sign(unit)
    if sign not in (POSITIVE, NEGATIVE):
        hole.split(relation(unit, ">="))
        return
    hole = without_faces_where_zero(problem.search, hole, unit)
    for x in (x for x in weights if x is not unit):
        u, exponent = fresh(var("u"), hole.goal.variables), weights[x] / weights[unit]
        size = unit if sign == POSITIVE else -unit
        factor = size if exponent == 1 else size**exponent
        hole = _replaced(hole, x, x / factor, u * factor, u)


@move(*INEQUALITIES, order=GENERAL + 0.7, depth=1)
def inner_argument(problem: Problem) -> Iterator[Option]:
    """Takes for a variable the argument of a function, where that is not linear in the variable that it replaces."""
    algebra, u = problem.algebra, fresh(var("u"), problem.goal.variables)
    functions = [t for t in subterms(*problem.atoms) if t.op in _FUNCTIONS and t.free <= set(problem.variables)]
    arguments = [t.args[0] for t in functions] + [t for t in functions if t.op == "log" and t.args[0].op == "var"]
    counts = {x for t in problem.parts if t.op in ("sum", "prod") for end in t.args[2:] for x in end.free}
    for value in dict.fromkeys(arguments):
        for x in (x for x in problem.variables if x in value.free - counts):
            if not algebra.normal(raw_slope(raw_slope(value, x), x)) or value.size > MAX_ARGUMENT:
                continue
            for inverse in zeros(algebra, algebra.normal(value - u), x):
                gap = x - substitute(inverse, {u: value})
                changed = substitute(substitute(problem.term, {value: u}), {x: inverse})
                is_simpler = sum(x in t.free for t in functions) <= sum(value in subterms(t) for t in functions)
                if is_simpler and problem.samples.vanishes(gap) and difficulty([changed])[0] <= problem.hardness[0]:
                    yield Option(f"{u} = {value}", partial(_replaced, x=x, value=value, inverse=inverse, u=u), 1)
                    break
