"""Steps that put other terms for the binders of a claim, and the case distinctions that they call for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernel.algebra import algebra_of
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import product_term
from ...kernel.axioms import axiom_statement
from ...kernel.definedness import conditions
from ...kernel.errors import Rejected
from ...kernel.evident import is_evident
from ...kernel.goals import Goal
from ...kernel.limits import NeedsSign
from ...kernel.replay import premises_of
from ...kernel.terms import ONE, RELATIONS, Term, defined, margin, negation, relation, substitute
from ..holes import Hole
from ..problem import MIXED
from ..samples import samples_of
from ..shapes import zeros
from .bodies import Body


class NeedsCase(Rejected):
    """The way on depends on a condition."""

    def __init__(self, condition: Term) -> None:
        super().__init__(f"it depends on whether {condition}")
        self.condition = condition


def axiom_instance(name: str, *values: Term) -> Term:
    statement = axiom_statement(name)
    return substitute(statement.claim, dict(zip(statement.variables, values, strict=True)))


class Rewriting:
    """`hole` is that of the claim as rewritten so far."""

    def __init__(self, hole: Hole) -> None:
        self.hole = hole.have(hole.goal.claim)[0] if hole.goal.claim.op in RELATIONS else hole

    @classmethod
    def of_term(cls, goal: Goal, term: Term) -> Rewriting:
        """A rehearsal, whose steps are thrown away."""
        return cls(Hole(goal.asking(defined(term))))

    @property
    def term(self) -> Term:
        """What the claim is about."""
        return self.hole.goal.claim.args[0]

    def body(self, binder: Term) -> Body:
        return Body(self.hole.goal, binder)

    def apply(self, rule: str, old: Term, **choices: Any) -> Term:
        """Returns what now stands for the old term."""
        self.hole = self.hole.apply(rule, old=old, **choices)[-1]
        alone = self.hole.goal._replace(claim=defined(old))
        return premises_of(alone, rule, {"old": old, **choices})[-1].claim.args[0]

    def put(self, old: Term, new: Term) -> Hole:
        """Returns the hole for their equation."""
        lemma, self.hole = self.hole.apply("rewrite", old=old, new=new)
        return lemma

    def by_axiom(self, old: Term, name: str, *values: Term, weight: Term = ONE) -> None:
        """The old binder is a multiple of the one that the axiom evaluates."""
        binder, value = axiom_instance(name, *values).args
        if old is not binder:
            self.apply("linearity", old, weights=[weight], parts=[binder])
        self.put(binder, value).axiom(name, *values)

    def average(self, binder: Term) -> Term:
        """A term is the mean of two neighbours, less a part that telescopes. Returns the sum of the means."""
        body = self.body(binder)
        following = body.at(body.body, body.x + 1)
        mean = product_term(*body.algebra.factor(body.algebra.normal((body.body + following) / 2)))
        parts = [body.of(following - body.body), body.of(mean)]
        self.apply("linearity", binder, weights=[-ONE / 2, ONE], parts=parts)
        self.apply("telescope", parts[0])
        return parts[1]

    def truth(self, condition: Term) -> bool:
        """What the facts or the samples say of a relation."""
        goal, opposite = self.hole.goal, negation(condition)
        assert opposite is not None
        for value, claim in ((True, condition), (False, opposite)):
            if is_evident(goal._replace(claim=claim)):
                return value
        samples, gap = samples_of(goal), margin(condition)[0]
        may_vanish = condition.op == "!=" and (samples.touches_zero(gap) or samples.strict_sign(gap) == MIXED)
        if samples.allows(condition) and not may_vanish and any(samples.signs(gap)):
            return True
        raise NeedsCase(condition)

    def require_nonzero_divisors(self, term: Term) -> None:
        for condition in conditions(term):
            if condition.op == "!=" and condition.free <= set(self.hole.goal.variables):
                algebra = algebra_of(self.hole.goal.facts)
                factors = algebra.factor(algebra.normal(condition.args[0]))[1]
                if not all(self.truth(relation(atom, "!=")) for atom, e in factors if e > 0):
                    raise Rejected(f"{condition} is false")


def or_in_cases(run: Callable[[Hole], object], hole: Hole) -> None:
    """Runs a step. If it asks a question, splits on that instead, and the search takes up each case."""
    try:
        run(hole)
        return
    except NeedsCase as question:
        condition = question.condition
    except NeedsSign as question:
        sign = algebra_of(hole.goal.facts).sign_of(question.term)
        seen = samples_of(hole.goal).strict_sign(question.term) or sign
        condition = relation(question.term, ">" if sign & seen & POSITIVE or not sign & NEGATIVE else "<")
    take_case(condition, hole)


def take_case(condition: Term, hole: Hole) -> None:
    """Proves the condition if the samples vouch for it, and else splits on it."""
    if condition in hole.goal.facts or negation(condition) in hole.goal.facts:
        raise Rejected(f"{condition} is settled, to no avail")
    samples, gap = samples_of(hole.goal), margin(condition)[0]
    if condition.op != "!=" and samples.allows(condition) and any(samples.signs(gap)) and not samples.touches_zero(gap):
        hole.knowing(condition)
    else:
        hole.split(_as_bound(hole.goal, condition))


def _as_bound(goal: Goal, condition: Term) -> Term:
    """The condition solved for a variable, if the samples agree."""
    algebra, samples, (gap, op) = algebra_of(goal.facts), samples_of(goal), margin(condition)
    for x in sorted(gap.free, key=algebra.facts.rank, reverse=True):
        for zero in zeros(algebra, algebra.normal(gap), x):
            for side, bound in ((x - zero, relation(x, op, zero)), (zero - x, relation(zero, op, x))):
                if samples.signs(side) == samples.signs(gap) and negation(bound) not in goal.facts:
                    return condition if bound in goal.facts else bound
    return condition
