"""A proof under construction. Moves apply the kernel's own rules to holes, so they cannot build an invalid step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..kernel.evident import is_evident
from ..kernel.goals import EVIDENT, Goal, Proof
from ..kernel.replay import premises_of
from ..kernel.statements import Statement
from ..kernel.terms import FALSE, Term, defined, holds, relation


class Hole:
    """A goal, and the rule that has been applied to it, if any. Each method raises `Rejected` if its rule does."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.refund = 0  # cost given back, for a goal that is plainly nearer to the end
        self._step: tuple[str, dict[str, Any], list[Hole]] | None = None
        self._proof: Proof | None = None

    def apply(self, rule: str, **choices: Any) -> list[Hole]:
        premises = [Hole(goal) for goal in premises_of(self.goal, rule, choices)]
        self._step = rule, choices, premises
        return premises

    def fill(self, proof: Proof) -> None:
        self._proof = proof

    def reopen(self) -> None:
        self._step = self._proof = None

    def open_holes(self) -> Iterator[Hole]:
        if self._proof is None and self._step is None:
            yield self
        elif self._proof is None and self._step is not None:
            for premise in self._step[2]:
                yield from premise.open_holes()

    def proof(self) -> Proof:
        """Holes that are still open count as evident."""
        if self._proof is not None or self._step is None:
            return self._proof or EVIDENT
        rule, choices, premises = self._step
        proofs = {index: premise.proof() for index, premise in enumerate(premises)}
        return Proof(rule, choices, {index: proof for index, proof in proofs.items() if proof.rule != "evident"})

    def stated(self) -> Hole:
        """The hole for F, from that for `holds(F)`. Its definedness is left open."""
        return self.apply("intro")[1] if self.goal.claim.op == "holds" else self

    def have(self, formula: Term) -> tuple[Hole, Hole]:
        """The hole for `holds(formula)`, and this goal with the formula as a fact."""
        lemma, rest = self.apply("have", formula=formula)
        return lemma, rest

    def knowing(self, *formulas: Term) -> Hole:
        """This goal with the formulas as facts. Their proofs are left open."""
        hole = self
        for formula in formulas:
            if formula not in hole.goal.facts:
                hole = hole.have(formula)[1]
        return hole

    def without(self, *facts: Term) -> Hole:
        kept = [index for index, fact in enumerate(self.goal.facts) if fact not in facts]
        return self.apply("generalise", facts=kept, terms=[])[0]

    def split(self, condition: Term) -> tuple[Hole, Hole]:
        _, when, unless = self.apply("split", condition=condition)
        return when, unless

    def use(self, statement: Statement, values: Sequence[Term]) -> Hole:
        """This goal with an instance of the statement as a fact. The statement and its conditions are left open."""
        return self.apply("use", statement=statement.formula, values=list(values))[-1]

    def axiom(self, name: str, *values: Term) -> Hole:
        return self.apply("axiom", name=name, values=list(values))[-1]

    def combine(self, *summands: Sequence[Term]) -> dict[Term, Hole]:
        """The hole for each factor: `holds(relation)` or `defined(term)`."""
        holes = {hole.goal.claim: hole for hole in self.apply("combine", summands=[list(s) for s in summands])}
        return {f: holes.get(holds(f)) or holes[defined(f)] for factors in summands for f in factors}

    def restate(self, claim: Term) -> Hole:
        """The hole for a relation with the same margin, in another form."""
        return self if claim is self.goal.claim else self.combine([claim])[claim].stated()

    def conclude_from(self, fact: Term) -> None:
        """Closes the goal with a fact that has the same margin."""
        if not is_evident(self.goal):
            self.combine([fact])

    def eliminate(self, variable: Term, value: Term) -> Hole:
        return self.apply("eliminate", variable=variable, value=value)[1]

    def without_face(self, variable: Term, op: str, end: Term) -> Hole:
        """The goal where `variable op end`, for op `>` or `<`. The goal at the end itself is left open."""
        inside, face = self.split(relation(variable, op, end))
        face.eliminate(variable, end)
        return inside

    def absurd(self) -> Hole:
        """The hole for showing that the facts are contradictory."""
        return self.have(FALSE)[0]
