"""Terms that may have a value where the rules give them none: `diff(x*abs(x), x, 0)`, or `polygamma(1, -1/2)`.

The rules take a defined derivative to have a defined formula, and a defined function to be in its listed domain. That
is so wherever they showed it defined. A hypothesis `defined(...)` or `holds(...)` grants definedness unshown, and so
does a statement that is assumed.
"""

from __future__ import annotations

from collections.abc import Iterator

from .calculus import value_of_diff
from .definedness import own_conditions
from .errors import Rejected, TooLarge
from .evident import is_evident
from .functions import FUNCTIONS
from .goals import Goal
from .terms import (
    BINDERS,
    BOOL,
    Term,
    between,
    conjunction,
    defined,
    holds,
    is_infinite,
    make,
    negation,
    relation,
    substitute,
    subterms,
)  # fmt: skip

Facts = tuple[Term, ...]
_CLAIMED, _SUPPOSED, _GRANTED = range(3)


def gap_in(formula: Term, *, is_assumed: bool = False) -> Term | None:
    """Such a term, if the formula grants that one is defined."""
    return next(_gaps(formula, (), _GRANTED if is_assumed else _CLAIMED), None)


def _gaps(t: Term, facts: Facts, standing: int) -> Iterator[Term]:
    if standing == _GRANTED:
        if not _is_plain(t, facts):
            yield t
    elif t.sort != BOOL:
        return
    elif standing == _SUPPOSED and t.op in ("defined", "holds"):
        standing = _GRANTED
    for position, (part, known) in enumerate(_parts(t, facts)):
        is_hypothesis = t.op == "implies" and position == 0
        yield from _gaps(part, known, max(standing, _SUPPOSED) if is_hypothesis else standing)


def _parts(t: Term, facts: Facts) -> list[tuple[Term, Facts]]:
    """The arguments, each with what is true wherever its value is needed."""
    if t.op in ("implies", "piecewise"):
        guards = [[], [t.args[0]], filter(None, [negation(t.args[0])])]
        return [(arg, (*facts, *guard)) for arg, guard in zip(t.args, guards, strict=False)]
    if t.op not in BINDERS:
        return [(arg, facts) for arg in t.args]
    body, bound, *ends = t.args
    if t.op == "diff":
        return [(substitute(body, {bound: ends[0]}), facts), (ends[0], facts)]
    lo, hi = ends
    inside = [fact for fact in facts if bound not in fact.free]
    if bound not in lo.free | hi.free:
        if t.op != "integral":
            inside += between(bound, lo, hi, t.value or "[]")
        elif any(map(is_infinite, ends)) or _shows(relation(lo, "<=", hi), facts):
            inside += between(bound, lo, hi, "()")
    return [(body, tuple(inside)), (lo, facts), (hi, facts)]


def _is_plain(t: Term, facts: Facts) -> bool:
    """Whether the outermost operation has a value only where the rules give it one, if that is so of its parts."""
    if t.op == "diff":
        return _is_plain_derivative(t, facts)
    if t.op == "derived":
        return _shows(defined(t.args[0]), (*facts, defined(t.args[1])))
    if t.op in FUNCTIONS and FUNCTIONS[t.op].extends:
        return _shows(conjunction(own_conditions(t)), facts)
    return True


def _is_plain_derivative(t: Term, facts: Facts) -> bool:
    body, x, at = t.args
    try:
        formula = value_of_diff(t)
    except Rejected as error:
        # It has no formula. Values for its parameters might give it one, if it is too large or has nested integrals.
        return not isinstance(error, TooLarge) and sum(part.op == "integral" for part in subterms(body)) < 2
    claims = [defined(formula)]
    if body.op in ("abs", "sqrt", "min", "max"):
        # Such a formula fails at the zeros of this term alone. At a simple one there is no derivative either.
        inner = body.args[0] - body.args[1] if body.op in ("min", "max") else body.args[0]
        claims.append(holds(relation(make("diff", inner, x, at), "!=")))
    return any(_shows(claim, (*facts, defined(substitute(body, {x: at})))) for claim in claims)


def _shows(claim: Term, facts: Facts) -> bool:
    return is_evident(Goal.about(claim, *facts))
