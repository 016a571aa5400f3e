"""Looks for points at which a statement fails. Only the kernel's `confirm` makes a verdict of one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice

from flint import fmpq

from ..budget import Budget, OutOfTime
from ..kernel.arrays.shapes import mentions_arrays
from ..kernel.clock import start_up, watched_by
from ..kernel.errors import Rejected
from ..kernel.evaluation import MAX_WORK, Work
from ..kernel.goals import Goal
from ..kernel.statements import Domain, Statement
from ..kernel.terms import FALSE, INT, NEG_OO, OO, Term, defined, subterms
from ..kernel.witness import REFUTED, Witness, confirm, failure, is_admissible
from .hunt import Found, Hunt
from .space import Point, closed, nearest_integer

Suspect = Mapping[Term, fmpq]
# Steps for each share of the search, by effort. A whole search takes about 3 ms, 0.1 s and 2 s.
_SIZES = (2_500, 20_000, 400_000)


def find_witness(
    statement: Statement, budget: Budget, *, effort: int = 2, suspects: Sequence[Suspect] = ()
) -> Witness | None:
    """A confirmed witness, as simple as can be found. `suspects` are points, or parts of points, to try first."""
    if is_opaque(statement):
        return None
    if not statement.domains:
        witness = confirm(statement, {}, work=Work((3_000, 60_000, MAX_WORK)[effort], budget.check))
        return witness or (_by_proof(statement, [{}], budget) if effort > 1 else None)
    if has_arrays(statement):
        return _among_arrays(statement, budget, effort)
    hunt = Hunt(statement, budget, _SIZES[effort])
    try:
        with suppress(OutOfTime):
            _search(hunt, effort, suspects)
        if effort > 1 and not hunt.probe.is_costly and (point := _in_boxes(statement, budget.share(0.5))):
            _try_suspects(hunt, [point])
    except Found as found:
        return simplest(statement, found.witness, found.point, budget)
    return _by_proof(statement, hunt.unsettled, budget) if effort > 1 else None


def _among_arrays(statement: Statement, budget: Budget, effort: int) -> Witness | None:
    """A first look needs no Hypothesis, which is then called only to find a simpler witness."""
    from .array_points import first_witness

    glimpse = None if effort else first_witness(statement, (), 18, budget)
    if not effort and glimpse is None:
        return None
    with start_up():
        from .arrays import fuzz_arrays

    examples, sizes = (150, 3) if effort < 2 else (2_000, 4)
    return fuzz_arrays(statement, examples, effort, budget, sizes=sizes).witness or glimpse


def simplest(statement: Statement, witness: Witness, point: Point, budget: Budget) -> Witness:
    from .shrinking import shrink

    budget = Budget(max(budget.left, 0.5))
    with watched_by(budget.check):
        return shrink(Hunt(statement, budget, 100_000), witness, point)


def admissible_point(statement: Statement) -> dict[str, Term] | None:
    """A point that certainly lies in the domains and meets the hypotheses, as far as they name no opaque symbol."""
    hypotheses = tuple(h for h in statement.hypotheses if not is_opaque(Statement((), (), h)))
    domains = tuple(map(_without_opaque_ends, statement.domains))
    absurd = Statement(domains, hypotheses, FALSE)
    if has_arrays(absurd):
        from .array_points import seeded_points

        return next((point for point in seeded_points(absurd, 900) if point and is_admissible(absurd, point)), None)
    try:
        for effort in (0, 1):
            _search(Hunt(absurd, Budget(5), _SIZES[effort]), effort, ())
    except Found as found:
        return found.witness.point if found.witness.verdict == REFUTED else None
    except OutOfTime:
        pass
    return None


def _without_opaque_ends(domain: Domain) -> Domain:
    if is_opaque(Statement((), (), defined(domain.lo))):
        domain = domain._replace(lo=NEG_OO, brackets="(" + domain.brackets[1])
    if is_opaque(Statement((), (), defined(domain.hi))):
        domain = domain._replace(hi=OO, brackets=domain.brackets[0] + ")")
    return domain


def has_arrays(statement: Statement) -> bool:
    return mentions_arrays(statement.formula)


def is_opaque(statement: Statement) -> bool:
    return any(t.op == "opaque" for t in subterms(statement.formula))


def _search(hunt: Hunt, effort: int, suspects: Sequence[Suspect]) -> None:
    """Raises `Found`."""
    space = hunt.space
    with hunt.allowance(1):
        for recipe in islice(space.lattice(), 8 * len(space.free) + 1):
            hunt.visit(recipe, is_special=True)
    _try_suspects(hunt, suspects)
    if effort:
        from .methods import search

        search(hunt, is_thorough=effort > 1)
    else:
        with hunt.allowance(1):
            for _ in range(12 * len(space.free)):
                hunt.visit(space.draw(hunt.random))


def _try_suspects(hunt: Hunt, suspects: Sequence[Suspect]) -> None:
    with hunt.allowance(1):
        for suspect in suspects:
            given = {
                x: nearest_integer(v) if x.sort == INT else v for x, v in suspect.items() if x in hunt.space.domains
            }
            hunt.visit(hunt.space.draw(hunt.random, 0.3) | given)


def _in_boxes(statement: Statement, budget: Budget) -> Suspect | None:
    """Discarding the boxes on which the claim holds finds a dip that is too narrow to be sampled."""
    from ..search.boxes import false_point

    try:
        return false_point(statement, budget, max_boxes=50_000)
    except OutOfTime:
        return None


def _by_proof(statement: Statement, points: Sequence[Point], budget: Budget) -> Witness | None:
    """No precision shows that two sides are equal, or compares numbers that overflow, but a proof may."""
    from ..search import prove_goal

    for point in map(closed, points):
        if (formula := failure(statement, point)) is not None:
            with suppress(OutOfTime, Rejected):
                if proof := prove_goal(Goal.of(formula), Budget(min(budget.left / 2, 0.5))):
                    return confirm(statement, point, proof)
    return None
