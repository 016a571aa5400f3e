"""Takes a root or an exponential off a long argument, before the normal form spreads the one over the other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import term_of
from ...kernel.parser import parse
from ...kernel.statements import Statement
from ...kernel.terms import ONE, ZERO, Term, relation, substitute, subterms
from ..binders.bodies import has_binder, outermost
from ..binders.occurrences import rate_in
from ..holes import Hole
from ..problem import AS_WRITTEN, MIXED, Option, Problem, move
from ..shapes import difficulty

# The function, and the sign of its coefficient -> what bounds it by w.
_INVERSIONS = {
    ("sqrt", POSITIVE): "sqrt(y) >= w for y in R, w in R if y >= w^2",
    ("sqrt", NEGATIVE): "sqrt(y) <= w for y in [0, oo), w in [0, oo) if y <= w^2",
    ("exp", POSITIVE): "exp(y) >= w for y in R, w in (0, oo) if y >= log(w)",
    ("exp", NEGATIVE): "exp(y) <= w for y in R, w in (0, oo) if y <= log(w)",
}


def _is_long_call(t: Term) -> bool:
    return t.op in ("sqrt", "exp") and difficulty([t.args[0]])[0] > 2


@move(">=", order=AS_WRITTEN + 0.7)
def peel(problem: Problem) -> Iterator[Option]:
    calls = outermost(problem.term, _is_long_call)
    if len(calls) != 1 or has_binder(problem.term) or any(t.op == "piecewise" for t in subterms(*problem.atoms)):
        return
    (outer,) = calls
    rate, is_linear = rate_in(problem, outer)
    sign, rest = problem.likely_sign(rate), substitute(problem.term, {outer: ZERO})
    if not is_linear or sign not in (POSITIVE, NEGATIVE) or difficulty([rest])[0] >= difficulty([outer])[0] - 1:
        return
    size = term_of(problem.algebra.normal(term_of(rate) * (1 if sign == POSITIVE else -1)))
    bound = term_of(problem.algebra.normal((-rest if sign == POSITIVE else rest) / size))
    if sign == POSITIVE and problem.samples.strict_sign(bound) == MIXED:
        yield Option(f"the sign of {bound}", methodcaller("split", relation(bound, ">")), 0)
    elif problem.samples.strict_sign(bound) == POSITIVE:
        lemma = parse(_INVERSIONS[outer.op, sign])
        yield Option(f"undo {outer.op}", partial(_invert, lemma, outer, size, bound), -2)


def _invert(lemma: Statement, outer: Term, size: Term, bound: Term, hole: Hole) -> None:
    fact = relation(outer, lemma.claim.op, bound)
    hole.use(lemma, [outer.args[0], bound]).combine([fact, relation(size, ">")] if size is not ONE else [fact])
