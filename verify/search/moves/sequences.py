"""Sums and products over unknown sequences: induction along the range, and reading their values as variables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from ...kernel.algebra.polys import term_of
from ...kernel.errors import Rejected
from ...kernel.rules.spans import BINDING
from ...kernel.statements import Domain, Statement
from ...kernel.terms import (
    INT,
    NEG_OO,
    OO,
    RELATIONS,
    Term,
    conjunction,
    fresh,
    margin,
    num,
    relation,
    substitute,
    subterms,
    var,
)  # fmt: skip
from ..binders.bodies import binders_in, has_binder, is_opaque, outermost
from ..binders.occurrences import second_look
from ..holes import Hole
from ..problem import AS_WRITTEN, SIGNED, Option, Problem, move
from .hypotheses import with_instances

MAX_UNKNOWNS = 10
_PREFIX = "upto"  # names the variable of an induction, on which no second one is begun


@move(*SIGNED, order=AS_WRITTEN + 4.5, depth=1)
@second_look
def induction_along_the_range(problem: Problem) -> Iterator[Option]:
    """The claim for each m up to n. That keeps the hypotheses, which speak of the whole range."""
    sums = [t for t in binders_in(problem.term, problem.goal) if t.op != "integral" and is_opaque(t)]
    for n in problem.variables:
        least = problem.algebra.signs.numeric_bounds(problem.algebra.normal(n))[0]
        is_end = any(n in t.args[3].free for t in sums) and not any(n in t.args[0].free for t in sums)
        if n.sort == INT and is_end and least is not None and not n.value.startswith(_PREFIX):
            yield Option(f"induction up to {n}", partial(_induct, problem, n, num(least.ceil())), 0)


@move(*SIGNED, order=AS_WRITTEN + 1.5, depth=1)
def induction_on_an_index(problem: Problem) -> Iterator[Option]:
    """For a sequence that a hypothesis ties to its earlier terms."""
    quantified = [fact for fact in problem.goal.facts if fact.op == "forall" and not has_binder(fact)]
    applied = [Counter(t.value for t in subterms(fact) if t.op == "opaque") for fact in quantified]
    recurring = {name for counts in applied for name, count in counts.items() if count > 1}
    for n in (n for n in problem.variables if n.sort == INT and not n.value.startswith(_PREFIX)):
        least = problem.algebra.signs.numeric_bounds(problem.algebra.normal(n))[0]
        is_index = any(t.op == "opaque" and t.value in recurring and n in t.free for t in problem.parts)
        if least is not None and is_index:
            yield Option(f"induction up to {n}", partial(_induct, problem, n, num(least.ceil())), -1)


def _induct(problem: Problem, n: Term, start: Term, hole: Hole) -> None:
    m = fresh(var(_PREFIX, INT), problem.goal.variables)
    each = Statement((Domain(m, start, n),), (), substitute(problem.goal.claim, {n: m}))
    inner = hole.apply("use", statement=each.formula, values=[n])[0].stated().apply("intro")[0]
    inner.apply("induct", variable=m, lo=start, hi=n)


def _unknowns(*terms: Term) -> list[Term]:
    """The outermost applications of unknown functions, and binders over them."""
    return outermost(conjunction(terms), lambda t: t.op in ("opaque", *BINDING) and is_opaque(t))


@move(*SIGNED, "!=", order=AS_WRITTEN + 4.4, depth=1)
def unknowns_as_variables(problem: Problem) -> Iterator[Option]:
    """With what the hypotheses say of them, so that samples and derivatives can be taken."""
    if is_opaque(problem.term):
        yield Option("unknowns as variables", partial(_generalise, problem), 0)


def _with_all_instances(problem: Problem, hole: Hole) -> Hole:
    for statement in (Statement.of(f) for f in problem.goal.facts if f.op in ("forall", "implies")):
        if statement.claim.op != "defined" and not has_binder(statement.claim):
            hole = with_instances(problem, hole, statement)
    return hole


def _generalise(problem: Problem, hole: Hole) -> None:
    claim = relation(term_of(problem.poly), problem.op)
    hole = _with_all_instances(problem, hole)
    signs = (relation(t, op) for t in _unknowns(claim) if t.op != "opaque" for op in (">", ">=", "<", "<="))
    facts = [f for f in hole.goal.facts if f.op in RELATIONS and is_opaque(f)]
    facts += {sign.args[0]: sign for sign in reversed(list(filter(problem.algebra.signs.shows, signs)))}.values()
    spelled = [relation(term_of(problem.algebra.normal(margin(f)[0])), margin(f)[1]) for f in facts]
    unknowns = _unknowns(claim)
    linked = _unknowns(claim, *(f for f in spelled if not set(_unknowns(f)).isdisjoint(unknowns)))
    spelled = [
        f
        for f in dict.fromkeys(spelled)
        if not set(_unknowns(f)).isdisjoint(unknowns) or set(_unknowns(f)) <= set(linked)
    ]
    unknowns = _unknowns(claim, *spelled)
    if not unknowns or len(unknowns) > MAX_UNKNOWNS:
        raise Rejected("there are no unknowns, or too many")
    names: dict[Term, Term] = {}
    for t in unknowns:
        names[t] = fresh(var("y"), [*hole.goal.variables, *names.values()])
    hypotheses = [substitute(f, names) for f in sorted(spelled, key=lambda f: (f.op == "!=", f.size))]
    plain = [f for f in problem.goal.facts if f.op in RELATIONS and not is_opaque(f)]
    general = substitute(claim, names)
    variables = [x for x in problem.goal.variables if any(x in f.free for f in (general, *hypotheses, *plain))]
    domains = tuple(Domain(y, NEG_OO, OO, "()") for y in (*variables, *names.values()))
    statement = Statement(domains, (*plain, *hypotheses), general)
    source, *_, last = hole.apply("use", statement=statement.formula, values=[*variables, *unknowns])
    source.stated().apply("intro")
    last.conclude_from(claim)
