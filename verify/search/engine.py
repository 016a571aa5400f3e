"""AND/OR search that shares its work among the options of each goal, in proportion to their promise.

Work is counted from the sizes of goals, never from the clock, so the same proof is found on every machine.
"""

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
from ..library import LEMMAS
from .holes import Hole
from .problem import MOVES, Move, Option, Problem
from .samples import samples_of

MAX_DEPTH = 12
MAX_LEVEL = 150
SMALL_CLAIM = 60
MAX_CYCLES = 2
MAX_SUSPECTS = 40
STEP_WORK = 15  # of any step, beside the size of its claim
HEAD_START = 150  # the work that each option is taken to need
COST_FACTOR = 3  # an option that costs one more gets this many times less work
# A move that meets a number out of its range loses only itself.
MOVE_FAILURES = (Rejected, RecursionError, ArithmeticError, LookupError, ValueError)
_TRACE_LEVELS = int(os.environ.get("VERIFY_TRACE", 0))


class Branch:
    """An option, and the holes that it has yet to fill."""

    def __init__(self, option: Option, move: Move) -> None:
        self.option, self.move = option, move
        self.root: Hole | None = None
        self.holes: list[Hole] = []
        self.work = 0  # spent on the first of the holes
        self.cycles = 0


class Node:
    """A goal that is not evident."""

    def __init__(self, problem: Problem, is_dead: bool) -> None:
        self.problem, self.is_dead = problem, is_dead
        self.branches: list[Branch] = []  # the live ones
        self.moves = [move for move in MOVES if problem.op in move.ops]  # those that may have more to offer
        self.offers: dict[Move, Iterator[Option]] = {}
        self.work = 0
        self.stuck_at: Goal | None = None  # the first premise left open by an option that commits


class Search:
    def __init__(self, budget: Budget) -> None:
        from . import moves  # noqa: F401 (declares the moves)

        self.budget = budget
        self.proofs: dict[Goal, Proof] = {}
        self.nodes: dict[Goal, Node] = {}
        self.suspects: list[dict[Term, arb]] = []  # points at which a subgoal was false
        self.lemmas = set(LEMMAS)  # the names of those that moves may use
        self.work = 0
        self._path: set[Goal] = set()

    def solve(self, goal: Goal, depth: int = MAX_DEPTH) -> Proof | None:
        """Gives the goal the work of 4^depth steps in all. It may raise `OutOfTime`, and be called again."""
        while goal not in self.proofs and goal not in self._path:
            node = self.nodes.get(goal)
            if node and (node.is_dead or node.work > 2 * HEAD_START * 4**depth):
                break
            self._step(goal)
        return self.proofs.get(goal)

    def close(self, hole: Hole, depth: int) -> bool:
        """Tries to fill all that is open under the hole, for a move that must know at once."""
        for inner in list(hole.open_holes()):
            if (proof := self.solve(inner.goal, depth)) is None:
                return False
            inner.fill(proof)
        return True

    def is_hopeless(self, goal: Goal) -> bool:
        """Whether the goal is false at a sample, or every option has failed."""
        if goal in self.nodes:
            return self.nodes[goal].is_dead
        claim = goal.claim.args[0] if goal.claim.op == "holds" else goal.claim
        if claim.op == "and":
            return any(self.is_hopeless(goal._replace(claim=part)) for part in claim.args)
        if claim.op not in RELATIONS or goal in self.proofs:
            return False
        samples = samples_of(goal)
        failures = samples.failures(claim)
        if failures and len(self.suspects) < MAX_SUSPECTS:
            self.suspects += map(samples.point, failures[:2])
        return bool(failures)

    def _step(self, goal: Goal) -> None:
        """One piece of work on the goal or below it."""
        self.budget.check()
        node = self.nodes.get(goal)
        if node is None:
            self._meet(goal)
            return
        before = self.work
        self._path.add(goal)
        try:
            self.work += 1
            choice = _most_promising(node)
            if choice is None:
                node.is_dead = True
            elif isinstance(choice, Branch):
                self._advance(node, choice)
            else:
                self._ask(node, choice)
        finally:
            self._path.remove(goal)
            node.work += self.work - before

    def _meet(self, goal: Goal) -> None:
        # Samples are quicker than the sign test on a large claim, and slower on a small one.
        if not (goal.claim.size > SMALL_CLAIM and self.is_hopeless(goal)) and is_evident(goal):
            self.proofs[goal] = EVIDENT
        else:
            self.nodes[goal] = Node(Problem(goal, self), self.is_hopeless(goal))
            self.work += STEP_WORK + goal.claim.size if goal.claim.op in RELATIONS else 0
            self._trace("goal", goal)

    def _ask(self, node: Node, move: Move) -> None:
        """Takes the next option from this move or, if it has none, from the next move of that depth."""
        for asked in [other for other in node.moves if other.depth == move.depth]:
            if asked not in node.offers:
                node.offers[asked] = iter(asked.options(node.problem))
                self.work += node.problem.term.size * min(asked.depth, 1) // 4
            try:
                option = next(node.offers[asked], None)
            except MOVE_FAILURES:
                option = None
            except OutOfTime:
                del node.offers[asked]  # its generator is spent, so the move starts afresh
                raise
            if option is None:
                node.moves.remove(asked)
                continue
            if option.commits:
                node.moves = node.moves[: node.moves.index(asked)]
                node.branches = [b for b in node.branches if MOVES.index(b.move) <= MOVES.index(asked)]
            node.branches.append(Branch(option, asked))
            return

    def _advance(self, node: Node, branch: Branch) -> None:
        goal, before = node.problem.goal, self.work
        is_alive = self._start(branch, goal) if branch.root is None else self._descend(branch)
        branch.work += self.work - before
        while branch.holes and branch.holes[0].goal in self.proofs:
            hole = branch.holes.pop(0)
            hole.fill(self.proofs[hole.goal])
            branch.work //= 2  # a part is done, so the rest is likelier
        if branch.option.commits and branch.holes and branch.holes[0].goal not in self._path:
            node.stuck_at = branch.holes[0].goal
        if not is_alive:
            node.branches.remove(branch)
        elif branch.root is not None and not branch.holes:
            self.proofs[goal] = branch.root.proof()
            self._trace("proved by", branch.option.name)

    def _start(self, branch: Branch, goal: Goal) -> bool:
        self._trace("try", branch.option.name)
        root = Hole(goal)
        self.work += STEP_WORK + goal.claim.size if goal.claim.op in RELATIONS else 0
        try:
            branch.option.run(root)
        except MOVE_FAILURES as error:
            self._trace("rejected:", error)
            return False
        holes = sorted(root.open_holes(), key=lambda hole: len(hole.goal.claim.free))
        for hole in holes if len(holes) > 1 else ():
            self.budget.check()
            if self.is_hopeless(hole.goal):
                self._trace("false:", hole.goal)
                return False
        branch.root, branch.holes = root, holes
        return True

    def _descend(self, branch: Branch) -> bool:
        goal = branch.holes[0].goal
        if goal in self._path or len(self._path) > MAX_LEVEL:
            branch.cycles += 1
            self.work += 10 * HEAD_START
            return branch.cycles < MAX_CYCLES
        if goal not in self.proofs and not (goal in self.nodes and self.nodes[goal].is_dead):
            self._step(goal)
        return not (goal in self.nodes and self.nodes[goal].is_dead)

    def _trace(self, event: str, subject: object) -> None:
        if len(self._path) < _TRACE_LEVELS:
            print(f"{' ' * len(self._path)}{event} {subject}"[:400], file=sys.stderr)


def _most_promising(node: Node) -> Branch | Move | None:
    """The branch that has had least of its share, or a move to ask for another."""
    best: Branch | Move | None = None
    least = float("inf")
    ahead = 0.0  # how much the branches before this one have a claim to
    for branch in node.branches:
        cost = branch.option.cost
        if branch.holes:
            hole = branch.holes[0]
            refund = hole.refund or len(hole.goal.variables) < len(node.problem.goal.variables)
            cost = max(cost - refund, min(cost, 0))
        scale = COST_FACTOR**cost
        debt = (branch.work + HEAD_START) * scale * (1 if branch.option.commits else 1 + ahead)
        ahead += 0 if branch.option.commits else 1 / scale
        if debt < least:
            best, least = branch, debt
    if node.moves:
        move = min(node.moves, key=lambda move: move.depth)
        if HEAD_START * COST_FACTOR ** max(move.depth - 1, 0) * (1 + move.depth) * (1 + ahead) < least:
            return move
    return best
