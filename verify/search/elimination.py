"""Chains facts together: each removes one atom from the margin, until the sign of the rest is evident."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..kernel.algebra import Algebra, algebra_of, polys
from ..kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ..kernel.algebra.polys import Poly, subtract, term_of
from ..kernel.errors import Rejected
from ..kernel.evident import is_evident
from ..kernel.goals import Goal, Proof
from ..kernel.terms import RELATIONS, Term, margin, relation, subterms
from .holes import Hole

MAX_NODES = 40
MAX_TERMS = 80


class _Fact(NamedTuple):
    formula: Term
    poly: Poly


class _Step(NamedTuple):
    fact: _Fact
    factor: Term  # the fact's weight, or that the weight has its sign
    rest: Poly
    op: str  # that the rest must have


def by_elimination(goal: Goal) -> Proof | None:
    if goal.claim.op not in RELATIONS or goal.claim.op == "!=":
        return None
    algebra, (term, op) = algebra_of(goal.facts), margin(goal.claim)
    try:
        facts = [_Fact(formula, algebra.normal(margin(formula)[0])) for formula in _usable(goal, op)]
        seen: set[object] = set()
        for steps in _chains(algebra, algebra.normal(term), op, facts, seen):
            hole, last = Hole(goal), steps[-1]
            rest = relation(term_of(last.rest), last.op)
            factors = hole.combine(*([step.fact.formula, step.factor] for step in steps), [rest])
            for formula in (step.fact.formula for step in steps if step.fact.formula not in goal.facts):
                # |u| >= u needs no facts, and other bounds on |u| may hide it from the sign test.
                factors[formula].stated().apply("generalise", facts=[], terms=[])
            if all(is_evident(part.goal) for part in hole.open_holes()):
                return hole.proof()
    except Rejected:
        pass
    return None


def _usable(goal: Goal, op: str) -> list[Term]:
    """Bounds on a variable by a number are left to the sign test."""
    facts = [
        fact
        for fact in goal.facts
        if fact.op == "==" or (op != "==" and fact.op in RELATIONS and fact.op != "!=" and not _is_bound(fact))
    ]
    moduli = [t for t in subterms(*facts) if t.op == "abs" and t.free <= set(goal.variables)] if op != "==" else []
    return facts + [relation(t, ">=", side) for t in moduli for side in (t.args[0], -t.args[0])]


def _is_bound(fact: Term) -> bool:
    return any(side.op == "var" and other.op == "num" for side, other in (fact.args, fact.args[::-1]))


def _chains(algebra: Algebra, p: Poly, op: str, facts: list[_Fact], seen: set[object]) -> Iterator[list[_Step]]:
    steps = [step for step in _steps(algebra, p, op, facts) if len(step.rest) <= MAX_TERMS]
    for step in sorted(steps, key=lambda step: (step.fact.formula.op != "==", len(step.rest))):
        key = polys.key_of(step.rest), step.op
        if key in seen or len(seen) > MAX_NODES:
            continue
        seen.add(key)
        if algebra.signs.shows(relation(term_of(step.rest), step.op)):
            yield [step]
        others = [fact for fact in facts if fact is not step.fact]
        yield from ([step, *later] for later in _chains(algebra, step.rest, step.op, others, seen))


def _steps(algebra: Algebra, p: Poly, op: str, facts: list[_Fact]) -> Iterator[_Step]:
    """A fact is solved for an atom that the fewest others mention: a parameter is mentioned by many."""
    atoms = [set(polys.atoms_of(fact.poly)) for fact in facts]
    for fact, own in zip(facts, atoms, strict=True):
        shared = [atom for atom in polys.atoms_of(p) if atom in own and (atom.free or atom.op == "opaque")]
        shared.sort(key=lambda atom: (sum(atom in others for others in atoms), -algebra.facts.rank(atom)[0][0]))
        for atom in shared[:3]:
            (e, ours), (d, theirs) = (max(polys.by_powers(q, atom).items()) for q in (p, fact.poly))
            if not e >= d > 0 or algebra.sign(theirs) & ZERO_SIGN:
                continue
            power = polys.single(atom, e - d) if e > d else polys.UNIT
            weight = algebra.tidy(algebra.product(ours, power, algebra.inverse(theirs)))
            sign = algebra.sign(weight)
            if fact.formula.op != "==" and sign & NEGATIVE:
                continue
            is_strict = op == ">" and fact.formula.op in ("<", ">") and sign == POSITIVE
            factor = (
                term_of(weight) if fact.formula.op == "==" else relation(term_of(weight), ">" if is_strict else ">=")
            )
            rest = algebra.tidy(subtract(p, algebra.product(weight, fact.poly)))
            yield _Step(fact, factor, rest, ">=" if is_strict else op)
