"""One-sided limits, read from asymptotic expansions with explicit error terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from ..algebra import algebra_of
from ..algebra.polys import term_of
from ..errors import Rejected, TooLarge, require
from ..goals import Goal
from ..terms import OO, REAL, TRUE, ZERO, Term, is_infinite, relation
from . import binders, special  # noqa: F401 (they register their expansions)
from .expansion import Expansion
from .scales import NeedsSign, Scales
from .series import Imprecise

__all__ = ["NeedsSign", "limit", "read_expansion"]

ORDERS = (1, 2, 4, 7, 12)
Reading = TypeVar("Reading")


def limit(goal: Goal, f: Term, x: Term, end: Term, *, from_above: bool) -> Term:
    """A term free of x, or OO or NEG_OO, to which f tends as x tends to the end along the points where f is defined.

    This holds wherever the goal's facts are true. They do not mention x, and the end is infinite or defined there.
    Raises NeedsSign where the answer depends on a sign that the facts do not show at a glance, else Rejected.
    """
    value = _limit(goal._replace(claim=TRUE), f, x, end, from_above)
    if isinstance(value, Rejected):
        raise value.with_traceback(None)
    return value


@lru_cache(maxsize=1 << 10)
def _limit(goal: Goal, f: Term, x: Term, end: Term, from_above: bool) -> Term | Rejected:
    try:
        return read_expansion(Expansion.limit, goal, f, x, end, from_above=from_above)
    except Rejected as failure:
        return failure


def read_expansion(
    read: Callable[[Expansion, Term], Reading], goal: Goal, f: Term, x: Term, end: Term, *, from_above: bool
) -> Reading:
    """Expands f to higher and higher orders until it can be read; then likewise its normal form near the end."""
    require(x.op == "var" and x.sort == REAL, "a limit is taken in a real variable")
    require(all(x not in term.free for term in (end, *goal.facts)), "the end or a fact depends on the variable")
    try:
        return _at_rising_orders(read, goal, f, x, end, from_above)
    except Rejected as failure:
        side = relation(x, ">" if end is OO else "<", ZERO) if is_infinite(end) else relation(x, "<>"[from_above], end)
        normal = term_of(algebra_of((*goal.facts, side)).normal(f))
        try:
            if normal is not f:
                return _at_rising_orders(read, goal, normal, x, end, from_above)
        except Rejected as second:
            if isinstance(second, NeedsSign) and not isinstance(failure, NeedsSign):
                raise
        raise


def _at_rising_orders(
    read: Callable[[Expansion, Term], Reading], goal: Goal, f: Term, x: Term, end: Term, from_above: bool
) -> Reading:
    scales, failure = Scales.of(goal), Rejected()
    for order in ORDERS:
        expansion = Expansion(goal, x, end, from_above, scales, order)
        try:
            return read(expansion, f)
        except (Imprecise, NeedsSign) as error:
            failure = error if isinstance(error, NeedsSign) else expansion.doubt or error
            if isinstance(failure, NeedsSign) and order > 2:
                break
        except TooLarge:
            if order == ORDERS[0]:
                raise
            break
    raise failure
