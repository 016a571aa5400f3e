"""AND/OR search with iterative deepening on the cost of options. Goals, options and failures are remembered."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from flint import arb

from ..budget import Budget, OutOfTime
from ..kernel.errors import Rejected
from ..kernel.evident import is_evident
from ..kernel.goals import EVIDENT, Goal, Proof
from ..kernel.terms import RELATIONS, Term
from .holes import Hole
from .problem import MOVES, Move, Option, Problem
from .samples import samples_of

MAX_DEPTH = 9
MAX_LEVEL = 90
NEVER = 10**6
SMALL_CLAIM = 60
_TRACE_LEVELS = int(os.environ.get("VERIFY_TRACE", 0))


class _Attempt:
    """An option, and the holes that it left when it was run."""

    def __init__(self, option: Option) -> None:
        self.option = option
        self.root: Hole | None = None
        self.is_dead = False


class _Node:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.attempts: dict[Move, list[_Attempt]] = {}
        self.unasked: dict[Move, Iterator[Option]] = {}  # what each move has yet to offer
        self.failed_at = -1


class Search:
    def __init__(self, budget: Budget) -> None:
        from . import moves  # noqa: F401 (declares the moves)

        self.budget = budget
        self.proofs: dict[Goal, Proof] = {}
        self.suspects: list[dict[Term, arb]] = []  # points at which a subgoal was false
        self._nodes: dict[Goal, _Node] = {}
        self._active: set[Goal] = set()
        self._is_proving_definedness = False
        self._depth = 0  # that of the root

    def deepen(self, goal: Goal, max_depth: int = MAX_DEPTH) -> Proof | None:
        """May raise `OutOfTime`. What has been learnt is kept, so it can be called again with a new budget."""
        for depth in range(max_depth + 1):
            if (proof := self.solve(goal, depth)) is not None:
                return proof
        return None

    def close(self, hole: Hole, depth: int) -> bool:
        """Tries to fill all that is open under the hole, for a move that must know at once."""
        for inner in list(hole.open_holes()):
            if (proof := self.deepen(inner.goal, depth)) is None:
                return False
            inner.fill(proof)
        return True

    def is_hopeless(self, goal: Goal) -> bool:
        """Whether the goal is false at a sample, or no depth can help."""
        if goal in self._nodes:
            return self._nodes[goal].failed_at >= NEVER
        claim = goal.claim.args[0] if goal.claim.op == "holds" else goal.claim
        if claim.op == "and":
            return any(self.is_hopeless(goal._replace(claim=part)) for part in claim.args)
        if claim.op not in RELATIONS or goal in self.proofs:
            return False
        samples = samples_of(goal)
        failures = samples.failures(claim)
        if failures and len(self.suspects) < 40:
            self.suspects += map(samples.point, failures[:2])
        return bool(failures)

    def solve(self, goal: Goal, depth: int) -> Proof | None:
        if goal in self.proofs:
            return self.proofs[goal]
        self.budget.check()
        if goal not in self._nodes:
            # Samples are quicker than the sign test on a large claim, and slower on a small one.
            if not (goal.claim.size > SMALL_CLAIM and self.is_hopeless(goal)) and is_evident(goal):
                return self.proofs.setdefault(goal, EVIDENT)
            failed_at = NEVER if self.is_hopeless(goal) else -1
            self._nodes[goal] = _Node(Problem(goal, self))
            self._nodes[goal].failed_at = failed_at
        node = self._nodes[goal]
        # Definedness is a side matter, so it is not starved of depth.
        is_side_matter = goal.claim.op == "defined" and not self._is_proving_definedness
        depth += is_side_matter
        if node.failed_at >= depth or goal in self._active or len(self._active) > MAX_LEVEL:
            return None
        self._depth = self._depth if self._active else depth
        self._active.add(goal)
        self._is_proving_definedness |= is_side_matter
        try:
            return self._try_options(node, depth)
        finally:
            self._active.remove(goal)
            self._is_proving_definedness &= not is_side_matter

    def _try_options(self, node: _Node, depth: int) -> Proof | None:
        goal = node.problem.goal
        self._trace(f"[{depth}] {goal if _TRACE_LEVELS and goal.claim.op in RELATIONS else goal.claim.op}")
        for attempt in self._attempts(node, depth):
            if attempt.option.cost <= depth and not attempt.is_dead:
                self._trace(f"  {attempt.option.name}")
                if (proof := self._follow(attempt, goal, depth)) is not None:
                    self._trace("  proved")
                    return self.proofs.setdefault(goal, proof)
            if attempt.option.commits and attempt.root is not None:
                node.failed_at = NEVER if attempt.is_dead else depth
                return None
        node.failed_at = depth
        return None

    def _attempts(self, node: _Node, depth: int) -> Iterator[_Attempt]:
        for move in MOVES:
            if node.problem.op in move.ops and move.depth <= depth:
                if move not in node.attempts:
                    node.attempts[move], node.unasked[move] = [], _until_rejected(move, node.problem)
                yield from tuple(node.attempts[move])
                while (option := self._next_option(node, move)) is not None:
                    node.attempts[move].append(_Attempt(option))
                    yield node.attempts[move][-1]

    def _next_option(self, node: _Node, move: Move) -> Option | None:
        try:
            return next(node.unasked[move], None)
        except OutOfTime:
            del node.attempts[move]  # its generator is spent, so the move starts afresh
            raise

    def _follow(self, attempt: _Attempt, goal: Goal, depth: int) -> Proof | None:
        if attempt.root is None:
            root = Hole(goal)
            try:
                attempt.option.run(root)
            except (Rejected, RecursionError) as error:
                self._trace(f"    rejected: {error}")
                attempt.is_dead = True
                return None
            attempt.root = root
        holes = list(attempt.root.open_holes())
        for hole in holes if len(holes) > 1 else ():
            self.budget.check()
            if self.is_hopeless(hole.goal):
                self._trace(f"    false: {hole.goal if _TRACE_LEVELS else ''}")
                attempt.is_dead = True
                return None
        cost = attempt.option.cost
        for hole in sorted(holes, key=lambda h: len(h.goal.claim.free)):
            has_fewer_variables = len(hole.goal.variables) < len(goal.variables)
            left = depth - max(cost - (hole.refund or has_fewer_variables), 0)
            # However deep it lies, a goal in fewer variables is worth one step.
            if (proof := self.solve(hole.goal, max(left, int(has_fewer_variables and self._depth > 0)))) is None:
                attempt.is_dead = self.is_hopeless(hole.goal)
                return None
            hole.fill(proof)
        return attempt.root.proof()

    def _trace(self, text: str) -> None:
        if len(self._active) <= _TRACE_LEVELS:
            print(" " * 2 * len(self._active) + text[:400], file=sys.stderr)


def _until_rejected(move: Move, problem: Problem) -> Iterator[Option]:
    try:
        yield from move.options(problem)
    except (Rejected, RecursionError):
        return
