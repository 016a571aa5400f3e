"""Moves on the logical shape of a claim, and on variables that are pinned or idle."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from ...kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import subtract, term_of
from ...kernel.evident import without_redundant_facts
from ...kernel.statements import Domain, Statement
from ...kernel.terms import (
    NEG_OO,
    OO,
    REAL,
    RELATIONS,
    Term,
    call,
    conjuncts,
    make,
    negation,
    relation,
    substitute,
    subterms,
)
from ..holes import Hole
from ..lines import with_bounds_stated
from ..problem import (
    AS_WRITTEN,
    CLOSING,
    INEQUALITIES,
    LAST_RESORT,
    MIXED,
    NORMAL_FORM,
    SIGNED,
    STRUCTURE,
    Option,
    Problem,
    move,
)
from ..shapes import zeros


@move("holds", "and", "forall", "implies", "defined", order=STRUCTURE)
def take_apart(problem: Problem) -> Iterator[Option]:
    claim = problem.goal.claim
    is_binder = claim.op == "defined" and claim.args[0].op in ("sum", "prod", "integral", "diff")
    yield Option("take apart", lambda hole: hole.apply("intro"), 0, commits=not is_binder)


@move("or", order=STRUCTURE)
def alternatives(problem: Problem) -> Iterator[Option]:
    parts = problem.goal.claim.args
    for index, part in enumerate(parts):
        yield Option(f"choose {part}", methodcaller("apply", "choose", index=index), 0)

    def in_turn(hole: Hole) -> None:
        for part in parts[:-1]:
            if negation(part) is not None:
                hole = hole.split(part)[1]
        hole.apply("choose", index=len(parts) - 1)

    yield Option("each alternative in turn", in_turn, 0)
    for part in parts:
        for piece in conjuncts(part):
            if piece.op in RELATIONS and 0 < len(problem.samples.failures(piece)) < len(problem.samples):
                yield Option(f"split on {piece}", partial(Hole.split, condition=piece), 1)


@move("!=", order=AS_WRITTEN)
def nonzero(problem: Problem) -> Iterator[Option]:
    term, sign = problem.term, problem.samples.strict_sign(problem.term)
    if sign != MIXED:
        for op, side in ((">", POSITIVE), ("<", NEGATIVE)):
            if sign in (0, side):
                yield Option(f"{op} 0", methodcaller("knowing", relation(term, op)), 0)
        return
    m = problem.algebra.split(problem.poly)[1]
    if len(m) > 1:
        factors = [relation(atom, "!=") for atom, e in m if e > 0]
        yield Option("each factor", lambda hole: hole.knowing(*factors), 0)
    for x in problem.variables:
        for zero in zeros(problem.algebra, problem.poly, x):
            if problem.samples.strict_sign(x - zero) == MIXED:
                yield Option(f"either side of {zero}", partial(Hole.split, condition=relation(x, ">", zero)), 0)
    for fact in problem.hypotheses:
        if fact.op == "!=" and problem.samples.strict_sign(fact.args[0] - fact.args[1]) == MIXED:
            yield Option(f"either side of {fact}", partial(Hole.split, condition=make(">", *fact.args)), 1)


@move(*SIGNED, "!=", "integer", "or", "defined", order=STRUCTURE - 1)
def pinned_variable(problem: Problem) -> Iterator[Option]:
    """A variable whose bounds meet is replaced by its value."""
    for x, (lower, upper) in problem.algebra.facts.bounds.items():
        for lo in lower if x.op == "var" else ():
            if any(problem.algebra.sign(subtract(hi.value, lo.value)) & ~NEGATIVE == ZERO_SIGN for hi in upper):
                value = term_of(lo.value)
                if x.sort == REAL or value.sort == x.sort:
                    yield Option(f"{x} = {value}", partial(Hole.eliminate, variable=x, value=value), 0, commits=True)
                    return


@move(*SIGNED, "!=", order=STRUCTURE)
def idle_variables(problem: Problem) -> Iterator[Option]:
    """Forgets variables that the claim does not depend on, not even through the facts."""
    linked = set(problem.goal.claim.free)
    is_growing = True
    while is_growing:
        size = len(linked)
        for fact in problem.goal.facts:
            if not linked.isdisjoint(fact.free) or _has_opaque(fact):
                linked |= fact.free
        is_growing = len(linked) > size
    idle = [x for x in problem.goal.variables if x not in linked]
    if idle and len(problem.samples):
        yield Option("forget", methodcaller("apply", "forget", variables=idle), 0, commits=True)
        return
    ranges = (fact.free for fact in problem.goal.facts if fact.op == "forall" and _has_opaque(fact))
    needed = problem.goal.claim.free.union(*(ranges if _has_opaque(problem.goal.claim) else ()))
    unused = [x for x in problem.goal.variables if x not in needed]
    if unused:
        yield Option("forget", partial(_project_out, unused), 0)


def _has_opaque(term: Term) -> bool:
    return any(t.op == "opaque" for t in subterms(term))


def _project_out(unused: list[Term], hole: Hole) -> None:
    hole = with_bounds_stated(hole, unused)
    hole.apply("forget", variables=unused)


@move(*INEQUALITIES, order=NORMAL_FORM + 1)
def redundant_facts(problem: Problem) -> Iterator[Option]:
    """Goals that are reached in different ways then look alike, and are searched once."""
    if without_redundant_facts(problem.goal) != problem.goal:
        yield Option("forget", methodcaller("apply", "forget", variables=[]), 0, commits=True)


@move(*SIGNED, "!=", "integer", order=LAST_RESORT)
def alternatives_among_the_facts(problem: Problem) -> Iterator[Option]:
    facts = problem.goal.facts
    for fact in facts:
        if fact.op == "or" and not any(problem.algebra.signs.shows(part) or part in facts for part in fact.args):
            yield Option(f"cases {fact}", methodcaller("apply", "cases", alternatives=fact), 1)


@move(*SIGNED, "!=", "integer", "defined", order=LAST_RESORT, depth=1)
def contradiction(problem: Problem) -> Iterator[Option]:
    """With no sample in sight, the hypotheses may contradict each other."""
    if len(problem.samples) == 0:
        for fact in problem.hypotheses[::-1][:2]:
            yield Option(f"refute {fact}", partial(refute_hypothesis, problem, fact, None), 1)


def refute_hypothesis(problem: Problem, fact: Term, supposing: Term | None, hole: Hole) -> None:
    """Shows the negation of a hypothesis from the others and, if one is given, from the negation of the claim."""
    variables, opposite = problem.goal.variables, negation(fact)
    assert opposite is not None
    others = [other for other in problem.hypotheses if other is not fact]
    if supposing is not None:
        hole, others = hole.split(supposing)[0], [*others, supposing]
    hole.use(Statement(tuple(Domain(x, NEG_OO, OO, "()") for x in variables), tuple(others), opposite), variables)


@move("==", order=LAST_RESORT, depth=1)
def both_ways(problem: Problem) -> Iterator[Option]:
    term = problem.term
    if not any(fact in problem.goal.facts for fact in (relation(term, ">="), relation(term, "<="))):
        yield Option("both ways", lambda hole: hole.knowing(relation(term, ">="), relation(term, "<=")), 1)


@move("integer", order=STRUCTURE)
def whole_number(problem: Problem) -> Iterator[Option]:
    term = problem.term.args[0]
    whole = call("floor", term)
    if whole is not term:
        yield Option("its own floor", lambda hole: hole.apply("rewrite", old=term, new=whole), 0)


@move(">", "!=", order=CLOSING + 2)
def excluded_face(problem: Problem) -> Iterator[Option]:
    """The margin vanishes at a closed end of a range, so the other facts must rule that end out."""
    for x in problem.variables:
        for op, bounds in zip("><", problem.algebra.facts.bounds.get(x, ((), ())), strict=True):
            for end in (term_of(bound.value) for bound in bounds if not bound.is_strict):
                if problem.samples.vanishes(substitute(problem.term, {x: end})):
                    yield Option(f"{x} = {end} apart", methodcaller("without_face", x, op, end), 0)
