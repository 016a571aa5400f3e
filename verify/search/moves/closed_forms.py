"""Sums, products and integrals: their values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

from ...kernel.errors import Rejected
from ...kernel.goals import Goal
from ...kernel.limits import NeedsSign
from ...kernel.terms import OO, RELATIONS, TRUE, ZERO, Term, is_infinite, substitute, subterms
from ..binders import sampling  # noqa: F401 (enters the samplers)
from ..binders.bodies import Body, binders_in, has_binder, is_opaque
from ..binders.closed_forms import Proposer, evaluate, evaluate_some
from ..binders.majorants import size_of_alternating
from ..binders.occurrences import open_binders
from ..binders.rewriting import NeedsCase, Rewriting, or_in_cases
from ..binders.symbolic import ask_sympy
from ..holes import Hole
from ..problem import AS_WRITTEN, GENERAL, INEQUALITIES, SIGNED, Option, Problem, move
from ..shapes import difficulty
from .cases import short_ranges


@lru_cache(maxsize=1 << 10)
def _rehearsed(goal: Goal, binder: Term, fallback: Proposer | None) -> Term | None:
    """The value; the binder itself, if that depends on a case; or None. One binder is met in many claims."""
    try:
        evaluate(rewriting := Rewriting.of_term(goal, binder), binder, fallback)
    except Rejected as failure:
        return binder if isinstance(failure, NeedsCase | NeedsSign) else None
    return None if rewriting.term is binder else rewriting.term


def _is_mere_name(t: Term) -> bool:
    """These make an inequality no simpler than the integral or the product that they stand for."""
    is_named = t.op == "uppergamma" or (t.op == "log" and t.args[0].op == "gamma")
    return is_named and all(arg.free for arg in t.args)


def _closed_forms(problem: Problem, fallback: Proposer | None) -> Iterator[Option]:
    plain = Goal(problem.goal.variables, tuple(f for f in problem.goal.facts if f.op in RELATIONS), TRUE)
    binders = [t for t in binders_in(problem.term, plain) if fallback is None or not _rehearsed(plain, t, None)]
    values = {t: value for t in binders if (value := _rehearsed(plain, t, fallback)) is not None}
    if values:
        is_uncertain = any(t is value for t, value in values.items())
        cost = 2 if any(map(_is_mere_name, subterms(*values.values()))) else 1 if is_uncertain else -1
        run = partial(or_in_cases, partial(evaluate_some, list(values), fallback))
        yield Option("closed form", run, cost if problem.op != "==" else -1)


@move(*SIGNED, "!=", order=AS_WRITTEN - 1)
def closed_forms(problem: Problem) -> Iterator[Option]:
    yield from _closed_forms(problem, None)


@move(*SIGNED, "!=", order=GENERAL + 5, depth=2)
def closed_forms_by_sympy(problem: Problem) -> Iterator[Option]:
    yield from _closed_forms(problem, ask_sympy)


@move(*INEQUALITIES, order=AS_WRITTEN + 2.6, depth=1)
def remainder(problem: Problem) -> Iterator[Option]:
    """A partial sum is the whole series less its tail, which serves if the claim has the value of that series."""
    for binder in open_binders(problem):
        body = Body(problem.goal, binder)
        if body.op != "sum" or any(map(is_infinite, body.ends)) or not body.hi.free or is_opaque(binder):
            continue
        if not body.hi.free.isdisjoint(body.body.free | body.lo.free) or difficulty([problem.term])[0] < 2:
            continue
        whole = body.of(body.body, body.lo, OO)
        value = _rehearsed(problem.goal, whole, None)
        if value is not None and value is not whole:
            before, after = (problem.algebra.normal(substitute(problem.term, {binder: t})) for t in (ZERO, value))
            if len(after) < len(before):
                # The tail of an alternating series with no factorial may converge only just.
                has_factorial = any(t.op in ("factorial", "gamma") for t in subterms(binder))
                is_slow = not has_factorial and size_of_alternating(body) is not None
                yield Option(f"{value} less a tail", partial(_as_remainder, binder), 3 if is_slow else -2)


def _as_remainder(binder: Term, hole: Hole) -> None:
    rewriting = Rewriting(hole)
    whole = rewriting.apply("widen", binder, lo=binder.args[2], hi=OO).args[0]
    evaluate(rewriting, whole)


@move("==", order=AS_WRITTEN - 0.5)
def few_values_first(problem: Problem) -> Iterator[Option]:
    """An identity with a binder is plain once its few integers are numbers, and gains nothing before."""
    if has_binder(problem.term):
        yield from (option._replace(cost=-1) for option in short_ranges(problem) if option.cost == 0)
