"""Looks for points at which a statement fails. Only the kernel's `confirm` makes a verdict of one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..kernel.evaluation import MAX_WORK
from ..kernel.statements import Statement
from ..kernel.terms import FALSE, INT, Term, subterms
from ..kernel.witness import REFUTED, Witness, confirm
from .hunt import Found, Hunt
from .space import Point

# Steps for each share of the search, by effort. A whole search takes about 3 ms, 0.1 s and 2 s.
_SIZES = (2_500, 20_000, 400_000)


def find_witness(
    statement: Statement, budget: Budget, *, effort: int = 2, suspects: Sequence[Mapping[Term, fmpq]] = ()
) -> Witness | None:
    """A confirmed witness, as simple as can be found. `suspects` are points, or parts of points, to try first."""
    if is_opaque(statement):
        return None
    if not statement.domains:
        return confirm(statement, {}, work=(3_000, 100_000, MAX_WORK)[effort])
    hunt = Hunt(statement, budget, _SIZES[effort])
    try:
        _search(hunt, effort, suspects)
    except Found as found:
        return simplest(statement, found.witness, found.point, budget)
    return None


def simplest(statement: Statement, witness: Witness, point: Point, budget: Budget) -> Witness:
    from .shrinking import shrink

    return shrink(Hunt(statement, Budget(max(budget.left, 0.5)), _SIZES[1] * 5), witness, point)


def admissible_point(statement: Statement) -> dict[str, Term] | None:
    """A point that certainly lies in the domains and meets the hypotheses, as far as they name no opaque symbol."""
    hypotheses = tuple(h for h in statement.hypotheses if not is_opaque(Statement((), (), h)))
    absurd = Statement(statement.domains, hypotheses, FALSE)
    for effort in (0, 1):
        with suppress(OutOfTime):
            try:
                _search(Hunt(absurd, Budget(5), _SIZES[effort]), effort, ())
            except Found as found:
                return found.witness.point if found.witness.verdict == REFUTED else None
    return None


def is_opaque(statement: Statement) -> bool:
    return any(t.op == "opaque" for t in subterms(statement.formula))


def _search(hunt: Hunt, effort: int, suspects: Sequence[Mapping[Term, fmpq]]) -> None:
    space = hunt.space
    with hunt.allowance(1):
        for suspect in islice(reversed(suspects), 200):
            given = {x: fmpq(v.round()) if x.sort == INT else v for x, v in suspect.items() if x in space.domains}
            hunt.visit(space.draw(hunt.random, 0.3) | given)
    if effort:
        from .methods import search

        return search(hunt, is_thorough=effort > 1)
    with hunt.allowance(1):
        for recipe in islice(space.lattice(), 8 * len(space.free) + 1):
            hunt.visit(recipe, is_special=True)
    with hunt.allowance(1):
        for _ in range(12 * len(space.free)):
            hunt.visit(space.draw(hunt.random))
    return None
