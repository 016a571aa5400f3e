"""What moves know about a goal, and how they are declared."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..kernel.algebra import Algebra, algebra_of
from ..kernel.algebra.facts import NEGATIVE, POSITIVE
from ..kernel.algebra.polys import Poly, atoms_of
from ..kernel.evident import is_evident
from ..kernel.goals import Goal
from ..kernel.terms import INT, REAL, RELATIONS, Term, margin, subterms
from .holes import Hole
from .samples import Samples, samples_of

if TYPE_CHECKING:
    from .engine import Search
    from .shapes import Range

INEQUALITIES = (">", ">=")
SIGNED = (">", ">=", "==")
MIXED = POSITIVE | NEGATIVE


class Problem:
    """A goal. If its claim is a relation, it reads `term op 0`, with op one of `> >= == !=`; else op is the claim's."""

    def __init__(self, goal: Goal, search: Search) -> None:
        self.goal, self.search = goal, search
        self.ranges: dict[Term, Range] = {}  # filled by `shapes.range_of`
        self.notes: dict[str, Any] = {}  # what one move works out for another
        self.is_relation = goal.claim.op in RELATIONS
        self.term, self.op = margin(goal.claim) if self.is_relation else (goal.claim, goal.claim.op)

    @cached_property
    def algebra(self) -> Algebra:
        return algebra_of(self.goal.facts)

    @cached_property
    def samples(self) -> Samples:
        return samples_of(self.goal)

    @cached_property
    def poly(self) -> Poly:
        return self.algebra.normal(self.term)

    @cached_property
    def atoms(self) -> list[Term]:
        """The atoms of the normal form, the highest in rank first."""
        return sorted(atoms_of(self.poly), key=self.algebra.facts.rank, reverse=True)

    @cached_property
    def hardness(self) -> tuple[int, int]:
        from .shapes import difficulty, doubtful_factors

        return difficulty(doubtful_factors(self.algebra, self.poly))

    @cached_property
    def parts(self) -> list[Term]:
        """The subterms of the claim that mention no bound variable, inner ones first."""
        known = set(self.goal.variables)
        return [t for t in subterms(self.term) if t.free <= known]

    @cached_property
    def variables(self) -> list[Term]:
        """The scalar variables of the claim, the last first."""
        scalars = (x for x in self.term.free if x.sort in (REAL, INT))
        return sorted(scalars, key=self.algebra.facts.rank, reverse=True)

    @cached_property
    def hypotheses(self) -> list[Term]:
        """The relations among the facts that are not evident from those before them."""
        goal = self.goal
        return [
            fact
            for i, fact in enumerate(goal.facts)
            if fact.op in RELATIONS and not is_evident(Goal(goal.variables, goal.facts[:i], fact))
        ]

    def likely_sign(self, p: Poly) -> int:
        """POSITIVE, NEGATIVE, MIXED or 0 (none is known), leaving zeros aside. Samples decide if there are any."""
        return self.samples.strict_sign(p) or self.evident_sign(p)

    def evident_sign(self, p: Poly) -> int:
        sign = self.algebra.sign(p) & MIXED
        return 0 if sign == MIXED else sign


class Option(NamedTuple):
    """One way on. `run` applies rules to a hole for the goal; the holes that it leaves open are searched.

    Each unit of `cost` cuts its share of the work. If the option `commits`, no later option is tried.
    `run` may raise `Rejected`.
    """

    name: str
    run: Callable[[Hole], object]
    cost: int = 1
    commits: bool = False


class Move(NamedTuple):
    options: Callable[[Problem], Iterable[Option]]
    ops: tuple[str, ...]
    order: float
    depth: int


MOVES: list[Move] = []
MoveFunction = Callable[[Problem], Iterable[Option]]

# Orders. Before NORMAL_FORM a move sees the claim as written. From then on an inequality is `irreducible sum op 0`.
STRUCTURE, AS_WRITTEN, CASES, NORMAL_FORM, CLOSING, SPECIFIC, GENERAL, LAST_RESORT = range(0, 80, 10)


def move(*ops: str, order: float = SPECIFIC, depth: int = 0) -> Callable[[MoveFunction], MoveFunction]:
    """Declares a move for problems with these ops. The greater its `depth`, the later it is asked."""

    def register(function: MoveFunction) -> MoveFunction:
        MOVES.append(Move(function, ops, order, depth))
        MOVES.sort(key=lambda m: (m.order, m.options.__module__, m.options.__code__.co_firstlineno))
        return function

    return register
