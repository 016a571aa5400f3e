"""How the margin of a claim depends on the binders in it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import wraps

from ...kernel.algebra.binders import STANDARD_NAMES
from ...kernel.algebra.polys import Poly, atoms_of, term_of
from ...kernel.terms import Term, fresh, substitute, subterms, var
from ..problem import MoveFunction, Option, Problem
from ..shapes import raw_slope
from .bodies import Body, outer_binders
from .closed_forms import is_written_out


def open_binders(problem: Problem) -> list[Term]:
    """The outermost ones that the normal form does not evaluate."""
    return [t for t in outer_binders(problem.term) if not is_written_out(Body(problem.goal, t))]


def second_look(offer: MoveFunction) -> MoveFunction:
    """Makes a move dearer on the normal form of a claim: it has had its turn on the claim as written."""

    @wraps(offer)
    def options(problem: Problem) -> Iterator[Option]:
        binders = outer_binders(problem.term)
        extra = 2 * (bool(binders) and all(t.args[1].value.startswith(tuple(STANDARD_NAMES.values())) for t in binders))
        return (option._replace(cost=option.cost + extra) for option in offer(problem))

    return options


def new_variable(problem: Problem, *taken: Term) -> Term:
    return fresh(var("y"), [*problem.goal.variables, *taken, *(t for t in subterms(problem.term) if t.op == "var")])


def rate_in(problem: Problem, part: Term) -> tuple[Poly, bool]:
    """The derivative of the margin in one of its parts, and whether the margin is linear in it."""
    y = new_variable(problem)
    slope = problem.algebra.normal(raw_slope(substitute(problem.term, {part: y}), y))
    is_linear = all(y not in atom.free for atom in atoms_of(slope))
    return slope if is_linear else problem.algebra.normal(substitute(term_of(slope), {y: part})), is_linear
