"""Values of unknown functions at samples: each point has a random function within the bounds that the facts give."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from zlib import crc32

from flint import arb

from ..kernel.algebra.quantified import Envelope, envelopes_in
from ..kernel.statements import Statement
from ..kernel.terms import RELATIONS, Term, margin, substitute, subterms
from .samples import NAN, SAMPLERS, Column, Pool, Samples

FEWEST = 6  # fewer points would mislead


def names_in(*terms: Term) -> set[str]:
    return {t.value for t in subterms(*terms) if t.op == "opaque"}


def sampled(pool: Pool, facts: Sequence[Term]) -> Samples:
    """If some fact cannot be met, every unknown function is left without values: else a true goal might seem false."""
    telling = [fact for fact in facts if fact.op != "defined" and names_in(fact)]
    if not telling:
        return Samples(pool, facts)
    limits = _limits([fact for fact in telling if fact.op not in (*RELATIONS, "or")], facts)
    if limits is not None:
        samples = Samples(_with(pool, limits), facts)
        if len(samples) >= FEWEST and all(_is_met(samples, fact) for fact in telling if fact.op != "forall"):
            return samples
    return Samples(_with(pool, None), facts)


def _is_met(samples: Samples, fact: Term) -> bool:
    if fact.op == "or":
        return any(_is_met(samples, part) for part in fact.args)
    return fact.op in RELATIONS and any(samples.signs(margin(fact)[0])) and samples.allows(fact)


def _with(pool: Pool, limits: list[Envelope] | None) -> Pool:
    other = copy(pool)
    other.limits = limits
    other.forget_values()
    return other


def _limits(quantified: list[Term], facts: Sequence[Term]) -> list[Envelope] | None:
    limits: list[Envelope] = []
    for fact in quantified:
        is_history = fact.op == "forall" and substitute(fact.args[0], {fact.args[1]: fact.args[3]}) in facts
        if not is_history and Statement.of(fact).claim.op != "defined":  # an induction's earlier steps are let be
            parts = envelopes_in(fact)
            if not all(parts):
                return None
            limits += [envelope for part in parts for envelope in part]
    needs: dict[str, set[str]] = {}
    for limit in limits:
        needs.setdefault(limit.application.value, set()).update(names_in(limit.value))
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        return None
    return limits


def _opaque(pool: Pool, t: Term) -> Column:
    if pool.limits is None or not t.args or (not pool.origins and pool.size < FEWEST):
        return [NAN] * pool.size
    envelopes = [envelope.at(t) for envelope in pool.limits if envelope.is_about(t)]
    lower, upper = ([pool.values(e.value) for e in envelopes if e.side == side] for side in (0, 1))
    may_touch = not any(envelope.is_strict for envelope in envelopes)
    values = []
    for i, (origin, *args) in enumerate(zip(pool.origins or range(pool.size), *map(pool.values, t.args), strict=True)):
        u = (crc32(repr((*map(float, args), t.value, origin)).encode()) * 2654435761 % 2**32 + 0.5) / 2**32
        lo, hi = (
            reduce(pick, [c[i] for c in side]) if side else None for pick, side in ((arb.max, lower), (arb.min, upper))
        )
        if envelopes and may_touch and origin % 4 == 3:
            u = 0 if lo is None or hi is None else round(u)
        values.append(_within(lo, hi, u) if all(arg.is_finite() for arg in args) else NAN)
    return values


def _within(lo: arb | None, hi: arb | None, u: float) -> arb:
    if lo is not None and hi is not None:
        return NAN if lo > hi else lo + (hi - lo) * u
    return lo + u / (1 - u) if lo is not None else hi - u / (1 - u) if hi is not None else arb((u - 0.5) / (u - u * u))


SAMPLERS["opaque"] = _opaque
