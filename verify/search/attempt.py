"""The search for one goal: the author's hints first, then the moves. It can be paused and taken up again."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..kernel.clock import watched_by
from ..kernel.errors import InputError, Rejected
from ..kernel.goals import Goal, Proof
from ..kernel.parser import Scope
from ..kernel.replay import check_goal
from ..kernel.statements import Statement
from ..kernel.terms import Term
from ..library.proofs import self_contained
from .derivations import Derivation
from .engine import MAX_DEPTH, Search
from .hints import Hint, Instance, follow, read_in
from .holes import Hole
from .problem import Problem

DERIVATION_DEPTHS = (2, 3)


class Attempt:
    def __init__(
        self,
        goal: Goal,
        using: Sequence[Term | Instance] = (),
        by: Hint | Sequence[Hint] | None = None,
        scope: Scope | None = None,
    ) -> None:
        self.goal, self.scope = goal, scope or {}
        self.using = [hint if isinstance(hint, Instance) else Instance(hint) for hint in using]
        self.by = [by] if isinstance(by, Hint) else list(by or ())
        self.search = Search(Budget(0))
        self.root: Hole | None = None
        self.derivation = Derivation(self.search, goal, self.using, self.by, self.scope)
        self.derivation_depths = list(DERIVATION_DEPTHS) if self.using else []

    def run(self, budget: Budget, max_depth: int = MAX_DEPTH) -> Proof | None:
        self.search.budget = budget
        with suppress(OutOfTime), watched_by(budget.check):
            while self.derivation_depths:
                if (proof := self.derivation.run(self.derivation_depths[0])) is not None:
                    return self_contained(proof)
                del self.derivation_depths[0]
            self._work(max_depth)
        if self.root is None or self.open_goals():
            return None
        return self_contained(self._without_idle_citations(self.root.proof()))

    def _work(self, max_depth: int) -> None:
        self.root = self.root or self._follow_hints()
        for depth in range(max_depth + 1):
            for hole in list(self.root.open_holes()):
                if (proof := self.search.solve(hole.goal, depth)) is not None:
                    hole.fill(proof)
            if not self.open_goals() or self.is_hopeless():
                return

    def open_goals(self) -> list[Goal]:
        return [hole.goal for hole in self.root.open_holes()] if self.root else [self.goal]

    def obstacles(self) -> list[Goal]:
        """The open goals, each taken apart as far as the relation at which the search stopped."""
        found = []
        for goal in self.open_goals():
            while (node := self.search.nodes.get(goal)) and not node.problem.is_relation and node.stuck_at:
                goal = node.stuck_at
            found.append(goal)
        return found

    def suspects(self) -> list[dict[Term, fmpq]]:
        """Points at which a subgoal was false."""
        points = [p for p in self.search.suspects if all(v.is_finite() and abs(v) < 1e300 for v in p.values())]
        return [{x: fmpq(*float(value).as_integer_ratio()) for x, value in point.items()} for point in points]

    def is_hopeless(self) -> bool:
        return any(map(self.search.is_hopeless, self.open_goals()))

    def _follow_hints(self) -> Hole:
        root = hole = Hole(self.goal)
        for formula in dict.fromkeys(hint.formula for hint in self.using):
            citation, hole = hole.have(formula)
            citation.apply("cite")
        if not self.using and not self.by:
            return root
        # Cited statements may be what makes the claim defined, so they are instantiated before that is asked.
        while hole.goal.claim.op == "holds" and hole.goal.claim.args[0].op in ("forall", "implies"):
            hole = hole.apply("intro")[1].apply("intro")[0]
        try:
            for last in follow(self.search, self._with_instances(hole).stated(), self.by, self.scope):
                if self.by:
                    self._with_instances(last)
        except Rejected as error:
            raise InputError(f"the hint {self.by} does not apply: {error}") from None
        return root

    def _with_instances(self, hole: Hole) -> Hole:
        from .moves.hypotheses import with_instances

        claim = hole.goal.claim.args[0] if hole.goal.claim.op == "holds" else hole.goal.claim
        for hint in self.using:
            statement = Statement.of(hint.formula)
            if statement.claim is hint.formula:
                continue
            texts = dict(hint.values)
            given = {x: read_in(hole, texts[x.value], self.scope) for x in statement.variables if x.value in texts}
            problem = Problem(hole.goal._replace(claim=claim), self.search)
            try:
                hole = with_instances(problem, hole, statement, given)
            except Rejected:
                continue
        return hole

    def _without_idle_citations(self, proof: Proof) -> Proof:
        for formula in dict.fromkeys(hint.formula for hint in self.using):
            if self.search.budget.left > 0:
                shorter = _without(proof, formula)
                try:
                    check_goal(self.goal, shorter)
                except Rejected:
                    continue
                proof = shorter
        return proof


def _without(proof: Proof, formula: Term) -> Proof:
    """The proof without the steps that cite the statement or take instances of it."""
    if formula is proof.choices.get({"have": "formula", "use": "statement"}.get(proof.rule, "")):
        statement = Statement.of(formula)
        last = 1 if proof.rule == "have" else 1 + len(statement.domains) + len(statement.hypotheses)
        return _without(proof.premises.get(last, Proof("evident")), formula)
    return proof._replace(premises={index: _without(premise, formula) for index, premise in proof.premises.items()})
