"""How the margin of a claim depends on the binders in it."""

from __future__ import annotations

from ...kernel.algebra.polys import Poly, atoms_of, term_of
from ...kernel.terms import Term, fresh, substitute, subterms, var
from ..problem import Problem
from ..shapes import raw_slope
from .bodies import Body, outer_binders
from .closed_forms import is_written_out


def open_binders(problem: Problem) -> list[Term]:
    """The outermost ones that the normal form does not evaluate."""
    return [t for t in outer_binders(problem.term) if not is_written_out(Body(problem.goal, t))]


def new_variable(problem: Problem, *taken: Term) -> Term:
    return fresh(var("y"), [*problem.goal.variables, *taken, *(t for t in subterms(problem.term) if t.op == "var")])


def rate_in(problem: Problem, part: Term) -> tuple[Poly, bool]:
    """The derivative of the margin in one of its parts, and whether the margin is linear in it."""
    y = new_variable(problem)
    slope = problem.algebra.normal(raw_slope(substitute(problem.term, {part: y}), y))
    is_linear = all(y not in atom.free for atom in atoms_of(slope))
    return slope if is_linear else problem.algebra.normal(substitute(term_of(slope), {y: part})), is_linear
