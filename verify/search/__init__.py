"""Searches for proofs. Nothing here is trusted: the kernel replays whatever is found."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..budget import Budget
    from ..kernel.goals import Goal, Proof
    from ..kernel.terms import Term
    from .hints import Hint, Instance


def prove_goal(
    goal: Goal, budget: Budget, using: Sequence[Term | Instance] = (), by: Hint | Sequence[Hint] | None = None
) -> Proof | None:
    """A proof that may cite the statements in `using`, or None if none is found within the budget."""
    from .attempt import Attempt

    return Attempt(goal, using, by).run(budget)
