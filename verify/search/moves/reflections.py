"""Without loss of generality: a claim that a reflection or a swap leaves as it is need only be proved on one side."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from ...kernel.algebra.polys import scale, subtract, term_of
from ...kernel.statements import Domain, Statement
from ...kernel.terms import INT, NEG_OO, ONE, OO, RELATIONS, Term, relation, substitute
from ..holes import Hole
from ..problem import GENERAL, INEQUALITIES, MIXED, Option, Problem, move
from ..shapes import grouped, zeros

MAX_VARIABLES = 4


def _mirrors(problem: Problem) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """One side of a mirror, and the map to the other."""
    variables = problem.variables
    for x in variables:
        yield relation(x, ">="), {x: -x}
        if x.sort != INT:
            yield relation(x, "<=", ONE / 2), {x: 1 - x}
    for y, x in combinations(variables, 2):
        if x.sort == y.sort:
            yield relation(y, ">=", x), {x: y, y: x}
            yield relation(y, ">=", x), {x: 1 - x, y: 1 - y}
            yield relation(y, ">=", x), {x: -x, y: -y}
    for x, centre in _balances(problem):
        yield relation(x, "<=", centre), {x: 2 * centre - x}


def _balances(problem: Problem) -> Iterator[tuple[Term, Term]]:
    """Up to a linear term, log(a*exp(x) + b) is even about the point where its two terms are equal."""
    algebra = problem.algebra
    for inner in (algebra.normal(atom.args[0]) for atom in problem.atoms if atom.op == "log"):
        groups = grouped(inner, lambda atom: atom.op == "exp" and bool(atom.free))
        if len(groups) == 2 and () in groups:
            gap = subtract(inner, scale(groups[()], 2))
            for x in (x for x in problem.variables if x.sort != INT and x not in term_of(groups[()]).free):
                yield from ((x, zero) for zero in zeros(algebra, gap, x))


@move(*INEQUALITIES, order=GENERAL + 0.4, depth=1)
def mirror(problem: Problem) -> Iterator[Option]:
    samples, facts = problem.samples, problem.goal.facts
    if len(problem.variables) > MAX_VARIABLES or not all(fact.op in RELATIONS for fact in facts):
        return
    for side, image in _mirrors(problem):
        if (
            samples.strict_sign(side.args[0] - side.args[1]) == MIXED
            and all(samples.allows(substitute(fact, image)) for fact in facts)
            and samples.vanishes(substitute(problem.term, image) - problem.term)
        ):
            yield Option(f"by symmetry, {side}", partial(_on_one_side, side, image), -1)
            return


def _on_one_side(side: Term, image: dict[Term, Term], hole: Hole) -> None:
    variables, facts, claim = hole.goal
    half = Statement(tuple(Domain(x, NEG_OO, OO, "()") for x in variables), (*facts, side), claim)
    near, far = hole.knowing(half.formula).split(side)
    near.use(half, variables)
    far.use(half, [image.get(x, x) for x in variables]).conclude_from(substitute(claim, image))
