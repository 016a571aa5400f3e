"""Two variables that act only through one index, as a degree n and a dimension d do through n + d/2."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.algebra import polys
from ...kernel.statements import Domain, Statement
from ...kernel.terms import NEG_OO, OO, Term, fresh, num, relation, substitute, subterms, var
from ..holes import Hole
from ..problem import INEQUALITIES, SPECIFIC, Option, Problem, move


@move(*INEQUALITIES, order=SPECIFIC - 5)
def one_index(problem: Problem) -> Iterator[Option]:
    algebra, variables = problem.algebra, set(problem.goal.variables)
    arguments = (t.args[0] for t in problem.atoms if t.op in ("log", "gamma", "besseli", "besselj"))
    forms = (algebra.normal(argument) for argument in arguments if len(argument.free) == 2)
    for form in forms:
        rates = {m[0][0]: c for m, c in form.items() if len(m) == 1 and m[0][0] in variables and m[0][1] == 1}
        if len(rates) != 2 or len(form) > 2 + (() in form):
            continue
        (x, a), (y, b) = rates.items()
        index, term = x + b / a * y, polys.term_of(problem.poly)
        lo, hi = algebra.signs.numeric_bounds(algebra.normal(index))
        if problem.samples.vanishes(substitute(term, {x: x + b, y: y - a}) - term):
            u = fresh(var("u"), [*variables, *(t for t in subterms(term) if t.op == "var")])
            start = algebra.signs.numeric_bounds(polys.single(y))[0] or 0
            claim = relation(substitute(term, {x: u - b / a * start, y: num(start)}), problem.op)
            domain = Domain(u, NEG_OO if lo is None else num(lo), OO if hi is None else num(hi))
            yield Option(
                f"one variable for {index}", partial(_for_any_index, Statement((domain,), (), claim), index), -2
            )
        return


def _for_any_index(general: Statement, index: Term, hole: Hole) -> None:
    hole.use(general, [index]).conclude_from(substitute(general.claim, {general.variables[0]: index}))
