"""Goals about vectors and matrices. These moves come first, and end in goals about numbers for the other moves."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.polys import Poly, term_of
from ...kernel.arrays.notation import dot, plus, scale
from ...kernel.arrays.numbers import is_square
from ...kernel.arrays.shapes import mentions_arrays, rows, shape
from ...kernel.errors import Rejected, require
from ...kernel.goals import Goal
from ...kernel.sorts import ARRAY_RELATIONS, ARRAYS, VECTOR
from ...kernel.terms import RELATIONS, Term, make, margin, num, relation, subterms
from ..arrays import facts, inverses
from ..arrays.facts import Step, axiom
from ..arrays.survey import Survey
from ..holes import Hole
from ..linear import nonnegative_combination
from ..problem import SIGNED, STRUCTURE, Option, Problem, move

MAX_COLUMNS = 200


def has_arrays(goal: Goal) -> bool:
    return any(x.sort in ARRAYS for x in goal.variables) or mentions_arrays(goal.claim)


def _after(steps: Iterable[Step], hole: Hole) -> Hole:
    """Takes the steps that tell something new."""
    for step in steps:
        if step(Hole(hole.goal)).goal != hole.goal:
            hole = step(hole)
    return hole


def _learn(steps: Iterable[Step], hole: Hole) -> None:
    require(_after(steps, hole) is not hole, "nothing is new")


@move(*SIGNED, "!=", "defined", "holds", *ARRAY_RELATIONS, order=STRUCTURE - 3)
def given_arrays(problem: Problem) -> Iterator[Option]:
    if not problem.goal.claim.free and any(t.op == "array" for t in subterms(problem.goal.claim)):
        yield Option("compute", methodcaller("apply", "compute"), 0)


@move(*ARRAY_RELATIONS, order=STRUCTURE)
def array_relation(problem: Problem) -> Iterator[Option]:
    survey, (left, right) = Survey(problem), problem.goal.claim.args
    difference = plus(right, scale(num(-1), left))
    if steps := [*inverses.inverse_facts(survey), *facts.block_facts(survey)]:
        yield Option("formulas for inverses and blocks", partial(_learn, steps), 0)
    if problem.op != "equals":
        name = "order_from_forms" if problem.op == "preceq" else "strict_order_from_forms"
        yield Option("at every vector", axiom(name, rows(left), left, right), 0)
        return
    yield Option("word by word", methodcaller("apply", "compare_words"), 0)
    if left.op == "inv":
        yield Option("multiply out", axiom("inverse", rows(left), left.args[0], right))
    name = "square_vanishes" if left.sort == VECTOR else "matrix_square_vanishes"
    sizes = shape(left)[: 1 if left.sort == VECTOR else 2]
    yield Option(
        "the difference has no length", lambda hole: hole.axiom(name, *sizes, difference).apply("compare_words")
    )


@move(*SIGNED, "!=", "integer", "or", order=STRUCTURE - 2)
def numbers_of_arrays(problem: Problem) -> Iterator[Option]:
    """The last option commits, so no scalar move sees an array."""
    if not has_arrays(problem.goal):
        return
    survey = Survey(problem)
    if problem.is_relation:
        yield from _by_definition(survey)
        if steps := [*inverses.inverse_facts(survey), *facts.block_facts(survey)]:
            yield Option("formulas for inverses and blocks", partial(_learn, steps), 0)
    costs = {False: 0, True: 2 if survey.has_long_roots else 0}  # with norms whole, and expanded
    yield Option("to numbers", partial(_to_numbers, (), False), 0)
    if any(len(survey.words.normal(x)) > 1 for x in survey.normed):
        yield Option("to numbers, expanding norms", partial(_to_numbers, (), True), costs[True])
    if problem.op == ">=":
        yield Option("a sum of squares", partial(_sum_of_squares, survey), 0)
        yield from _complete_a_square(survey)
    for expands, cost in costs.items():
        yield Option("to numbers, with bounds", partial(_with_bounds, survey, expands), cost, commits=expands)


def _to_numbers(steps: Iterable[Step], expand_norms: bool, hole: Hole) -> None:
    _after(steps, hole).apply("to_numbers", expand_norms=expand_norms)


def _with_bounds(survey: Survey, expand_norms: bool, hole: Hole) -> None:
    steps = [*facts.norm_facts(survey, expand_norms=expand_norms), *facts.form_facts(survey)]
    require(steps, "no bound applies")
    _to_numbers(steps, expand_norms, hole)


def _by_definition(survey: Survey) -> Iterator[Option]:
    claim, problem = survey.goal.claim, survey.problem
    if problem.term.op == "det" and problem.op in ("!=", ">"):
        for name, step in inverses.nonsingular(survey, problem.term.args[0]):
            yield Option(name, partial(_learn, [step]), 0)
    small, large = claim.args if claim.op == "<=" else claim.args[::-1]
    if problem.op == ">=" and small.op == "opnorm":
        yield Option("at every vector", axiom("opnorm_is_least", *shape(small.args[0]), small.args[0], large))


def _sum_of_squares(survey: Survey, hole: Hole) -> None:
    """The margin as a sum of hypotheses, of forms at vectors and of traces, with numbers for weights."""
    normal = survey.algebra.normal
    signs = [*facts.squares(survey, of_sums=True), *facts.traces(survey)][:MAX_COLUMNS]
    for fact in survey.goal.facts:
        if fact.op in RELATIONS and fact.op != "!=" and mentions_arrays(fact):
            number = margin(fact)[0]
            signs += [facts.Sign(x, lambda same: same) for x in ([number, -number] if fact.op == "==" else [number])]
    columns: list[dict[Hashable, fmpq]] = [dict(normal(sign.number).items()) for sign in signs]
    weights = nonnegative_combination(columns, dict(survey.problem.poly.items()))
    if weights is None:
        raise Rejected("there is no such sum")
    used = [(sign, w) for sign, w in zip(signs, weights, strict=True) if w]
    hole = _after((sign.step for sign, _ in used), hole)
    hole.combine(*([relation(sign.number, ">="), relation(num(w), ">")] for sign, w in used))


def _complete_a_square(survey: Survey) -> Iterator[Option]:
    """a*<x, x> + <x, y> + ... is a*|x + y/(2*a)|^2 and terms without x. Only for a margin that is linear in them."""
    algebra, poly = survey.algebra, survey.problem.poly
    rows_of_gram: dict[Term, dict[Term, Poly]] = {}
    for atom in filter(mentions_arrays, polys.atoms_of(poly)):
        by_power = polys.by_powers(poly, atom)
        if atom.op != "dot" or not set(by_power) <= {0, 1} or mentions_arrays(term_of(by_power[1])):
            return
        x, y = (atom.args[0],) * 2 if is_square(algebra, atom) else atom.args
        rows_of_gram.setdefault(x, {})[y] = rows_of_gram.setdefault(y, {})[x] = by_power[1]
    for x, row in rows_of_gram.items():
        if x in row and len(row) > 1:
            twice = polys.scale(row[x], 2)
            shifted = plus(x, *(scale(term_of(survey.quotient(c, twice)), y) for y, c in row.items() if y is not x))
            if survey.is_defined(shifted):
                yield Option(f"complete the square in {x}", partial(_subtract_square, survey, row[x], shifted))
                return


def _subtract_square(survey: Survey, weight: Poly, x: Term, hole: Hole) -> None:
    square = make("mul", term_of(weight), dot(x, x))
    rest = survey.algebra.tidy(survey.algebra.normal(survey.problem.term - square))
    factors = [relation(term_of(weight), ">="), relation(dot(x, x), ">=")]
    holes = hole.combine(factors, [relation(term_of(rest), ">=")])
    holes[factors[1]].stated().axiom("square", rows(x), x)
