"""Decides one statement, taking turns between looking for a proof and looking for a witness."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from .budget import Budget, OutOfTime
from .kernel.clock import start_up, watched_by
from .kernel.errors import Rejected, require
from .kernel.goals import Goal, Proof
from .kernel.parser import Scope
from .kernel.replay import check
from .kernel.statements import Statement
from .kernel.terms import Term
from .kernel.witness import Witness

if TYPE_CHECKING:
    from .falsify import Suspect
    from .search.hints import Hint, Instance

# A turn: the depth of the proof search and its share of the time left; then the effort and share of the refuter.
TURNS = ((2, 0.3, 1, 0.2), (9, 0.25, 2, 0.3), (9, 0.95, 0, 0.0))


class Decision(NamedTuple):
    verdict: str  # "proved", "refuted", "undefined" or "open"
    proof: Proof | None = None
    cited: tuple[Term, ...] = ()  # the statements in `using` that the proof rests on
    witness: Witness | None = None
    reason: str = ""  # what is known of an open statement


def decide(
    statement: Statement,
    budget: Budget,
    *,
    using: Sequence[Term | Instance] = (),
    by: Hint | Sequence[Hint] | None = None,
    scope: Scope | None = None,
    describes: bool = False,
) -> Decision:
    """`scope` holds the definitions that the texts in hints may use.

    With `describes`, a little of the time goes to saying what is known of a statement that stays open.
    """
    whole, budget = budget, budget.share(0.95 if describes else 1)
    with start_up():
        from .search.boxes import HASTY, Outcome, prove_box_statement, search_box_statement

    on_box = Outcome() if by else search_box_statement(statement, budget.share(0.8), HASTY)
    if on_box.proof is not None:
        return replayed(statement, on_box.proof)
    if (witness := _witness(statement, budget.share(0.2), 0, [on_box.point] if on_box.point else [])) is not None:
        return Decision(witness.verdict, witness=witness)
    with start_up():
        from .search.attempt import Attempt

    attempt = Attempt(Goal.of(statement.formula), using, by, scope or {})
    for depth, share, effort, refuting_share in TURNS:
        if (proof := attempt.run(budget.share(share), depth)) is not None:
            return replayed(statement, proof, using)
        refuting = budget.share(0.9 if attempt.is_hopeless() and effort > 1 else refuting_share)
        if effort and (witness := _witness(statement, refuting, effort, attempt.suspects())):
            return Decision(witness.verdict, witness=witness)
        if (
            on_box.is_promising
            and depth == TURNS[0][0]
            and (proof := prove_box_statement(statement, budget.share(0.5)))
        ):
            return replayed(statement, proof)
    from .remainder import NOTHING_FOUND, what_is_known

    return Decision("open", reason=what_is_known(statement, attempt.obstacles(), whole) if describes else NOTHING_FOUND)


def replayed(statement: Statement, proof: Proof, using: Sequence[Term | Instance] = ()) -> Decision:
    """The kernel lets a proof cite anything, so what it cites is compared with what it was offered."""
    try:
        cited = check(statement.formula, proof)
        offered = {offer if isinstance(offer, Term) else offer.formula for offer in using}
        require(offered.issuperset(cited), "it cites a statement that was not offered")
        return Decision("proved", proof, cited)
    except Rejected as error:
        return Decision("open", reason=f"the search found a proof that the kernel rejects: {error}")


def _witness(statement: Statement, budget: Budget, effort: int, suspects: Sequence[Suspect]) -> Witness | None:
    with start_up():
        from .falsify import find_witness

    try:
        with watched_by(budget.check):
            return find_witness(statement, budget, effort=effort, suspects=suspects)
    except OutOfTime:
        return None
