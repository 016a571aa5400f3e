"""What it takes for a term or a formula to be defined."""

from __future__ import annotations

from functools import lru_cache

from .arrays.shapes import array_conditions, size_conditions
from .calculus import continuity_conditions, derivative
from .errors import Rejected
from .functions import FUNCTIONS
from .parser import instance
from .sorts import ARRAYS, SIGNATURES
from .statements import Domain, Statement
from .terms import (
    BINDERS,
    FALSE,
    INT,
    Term,
    conjunction,
    conjuncts,
    defined,
    disjunction,
    holds,
    is_infinite,
    make,
    negation,
    rational,
    relation,
    substitute,
    subterms,
)  # fmt: skip


@lru_cache(maxsize=1 << 12)
def conditions(term: Term) -> tuple[Term, ...]:
    """Formulas that are all true exactly where the term is defined. Each is defined where those before it are true.

    A sum, a product, an integral or a derivative `t` gives `defined(t)` itself: see `binder_conditions`.
    """
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def visit(t: Term) -> None:
        if t in seen or t.op in ("defined", "holds", "var", "num"):
            return
        seen.add(t)
        if t.op in BINDERS:
            unguarded = [end for end in t.args[2:] if t.op == "diff" or not is_infinite(end)]
        else:
            unguarded = list(t.args[:1] if t.op in ("piecewise", "implies") else t.args)
        for arg in unguarded:
            visit(arg)
        found.update(dict.fromkeys(own_conditions(t)))

    visit(term)
    return tuple(found)


def own_conditions(t: Term) -> list[Term]:
    """What the outermost operation asks, once its arguments (or its ends, or its guard) are defined."""
    if t.op == "oo":
        return [FALSE]
    if t.op == "div":
        return [] if rational(t.args[1]) else [relation(t.args[1], "!=")]
    if t.op == "pow":
        return _power_conditions(*t.args)
    if t.op in FUNCTIONS:
        function = FUNCTIONS[t.op]
        return conjuncts(instance(function.parameters, function.domain, *t.args)) if function.domain else []
    if t.op == "implies":
        return _guarded(*t.args)
    if t.op == "piecewise":
        condition, then, otherwise = t.args
        opposite = negation(condition)
        assert opposite is not None
        return _guarded(condition, then) + _guarded(opposite, otherwise)
    if t.op == "forall":
        inner = [make("forall", defined(t.args[0]), *t.args[1:], value=t.value)] if conditions(t.args[0]) else []
        return [*size_conditions(*t.args[2:]), *inner] if t.args[1].sort in ARRAYS else inner
    if t.op in SIGNATURES:
        return array_conditions(t)
    return [defined(t)] if t.op in BINDERS else []


def _guarded(guard: Term, body: Term) -> list[Term]:
    return [make("implies", guard, defined(body))] if conditions(body) else []


def _power_conditions(base: Term, exponent: Term) -> list[Term]:
    value = rational(exponent)
    if value is not None:
        if value.q == 1:
            return [] if value >= 0 else [relation(base, "!=")]
        return [relation(base, ">=" if value > 0 else ">")]
    if exponent.sort == INT:
        return [disjunction([relation(base, "!="), relation(exponent, ">=")])]
    at_zero = conjunction([relation(base, ">="), relation(exponent, ">=")])
    negative = conjunction([relation(base, "!="), make("integer", exponent)])
    return [disjunction([relation(base, ">"), at_zero, negative])]


def binder_conditions(t: Term) -> list[Term]:
    """Formulas that, if true, make a binder with defined ends defined. Improper ones need a rule of their own.

    A finite sum or product has integer ends and defined terms. A proper integral has an integrand that is defined
    and continuous on the closed range. A derivative exists where its formula is defined.
    """
    body, bound = t.args[:2]
    if t.op == "diff":
        at = {bound: t.args[2]}
        if any(s.op == "integral" and bound in s.free for s in subterms(body)):
            raise Rejected("the derivative of an integral needs a rule of its own")
        return [defined(substitute(body, at)), defined(substitute(derivative(body, bound, two_sided=True), at))]
    lo, hi = t.args[2:]
    if is_infinite(lo) or is_infinite(hi):
        raise Rejected(f"the convergence of {t} needs a rule of its own")
    if t.op == "integral":
        needs = conjunction([defined(body), *map(holds, continuity_conditions(body, bound))])
        return [Statement((Domain(bound, a, b),), (), needs).formula for a, b in ((lo, hi), (hi, lo))]
    return [make("integer", lo), make("integer", hi), Statement((Domain(bound, lo, hi),), (), defined(body)).formula]


def consequences(fact: Term) -> list[Term]:
    """The unguarded conditions that a true formula brings with it, for use as facts."""
    inner = fact.args[0] if fact.op in ("defined", "holds") else fact
    return [c for c in conditions(inner) if c.op not in ("forall", "implies")]
