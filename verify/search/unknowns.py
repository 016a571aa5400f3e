"""Values of unknown functions at samples: each point has a random function within the bounds that the facts give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple
from zlib import crc32

from flint import arb

from ..kernel.statements import Statement
from ..kernel.terms import RELATIONS, Term, conjuncts, margin, substitute, subterms
from .samples import NAN, SAMPLERS, Column, Pool, Samples

FEWEST = 6  # fewer points would mislead


class Limit(NamedTuple):
    """`application` lies above (1) or below (-1) the value, whatever its arguments, which are variables."""

    application: Term
    side: int
    value: Term


def names_in(*terms: Term) -> set[str]:
    return {t.value for t in subterms(*terms) if t.op == "opaque"}


def sampled(pool: Pool, facts: Sequence[Term]) -> Samples:
    """If some fact cannot be met, every unknown function is left without values: else a true goal might seem false."""
    telling = [fact for fact in facts if fact.op != "defined" and names_in(fact)]
    if not telling:
        return Samples(pool, facts)
    limits = _limits([fact for fact in telling if fact.op not in RELATIONS], facts)
    if limits is not None:
        samples = Samples(_with(pool, limits), facts)
        if len(samples) >= FEWEST and all(any(samples.signs(margin(f)[0])) for f in telling if f.op in RELATIONS):
            return samples
    return Samples(_with(pool, None), facts)


def _with(pool: Pool, limits: list[Limit] | None) -> Pool:
    other = copy(pool)
    other.limits = limits
    other.forget_values()
    return other


def _limits(quantified: list[Term], facts: Sequence[Term]) -> list[Limit] | None:
    limits = []
    for fact in quantified:
        statement = Statement.of(fact)
        if fact.op == "forall" and substitute(fact.args[0], {fact.args[1]: fact.args[3]}) in facts:
            continue  # the earlier steps of an induction
        for part in conjuncts(statement.claim) if statement.claim.op != "defined" else ():
            found = list(_read(part, set(statement.variables)))
            if not found:
                return None
            limits += found
    needs: dict[str, set[str]] = {}
    for limit in limits:
        needs.setdefault(limit.application.value, set()).update(names_in(limit.value))
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        return None
    return limits


def _read(claim: Term, variables: set[Term]) -> Iterator[Limit]:
    for (t, value), turn in ((claim.args, 1), (claim.args[::-1], -1)) if claim.op in RELATIONS else ():
        sides = {"<": [-turn], ">": [turn], "=": [1, -1], "!": []}[claim.op[0]]
        pairs = [(side, value) for side in sides]
        if t.op == "abs" and sides == [-1]:
            t, pairs = t.args[0], [(-1, value), (1, -value)]
        if t.op == "opaque" and len(t.args) == len(variables) and set(t.args) == variables:
            yield from (Limit(t, *pair) for pair in pairs)
            return


def _opaque(pool: Pool, t: Term) -> Column:
    if pool.limits is None or not t.args or (not pool.origins and pool.size < FEWEST):
        return [NAN] * pool.size
    ends: dict[int, Column] = {}
    for application, side, value in pool.limits:
        if application.value == t.value:
            column = pool.values(substitute(value, dict(zip(application.args, t.args, strict=True))))
            ends[side] = list(map(arb.max if side > 0 else arb.min, ends.get(side, column), column))
    values = []
    for i, (origin, *args) in enumerate(zip(pool.origins or range(pool.size), *map(pool.values, t.args), strict=True)):
        u = (crc32(repr((*map(float, args), t.value, origin)).encode()) * 2654435761 % 2**32 + 0.5) / 2**32
        lo, hi = (ends[side][i] if side in ends else None for side in (1, -1))
        values.append(_within(lo, hi, u) if all(arg.is_finite() for arg in args) else NAN)
    return values


def _within(lo: arb | None, hi: arb | None, u: float) -> arb:
    if lo is not None and hi is not None:
        return NAN if lo > hi else lo + (hi - lo) * u
    return lo + u / (1 - u) if lo is not None else hi - u / (1 - u) if hi is not None else arb((u - 0.5) / (u - u * u))


SAMPLERS["opaque"] = _opaque
