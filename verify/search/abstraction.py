"""Chooses the subterms that a step of bookkeeping need not look into."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from ..kernel.terms import BINDERS, INT, REAL, Term, rational, subterms

SMALL = 9  # an elementary term up to this size says more as it is than as a variable
LARGE = 30
_ARITHMETIC = frozenset({"add", "sub", "mul", "div", "neg", "abs", "min", "max"})
_ELEMENTARY = _ARITHMETIC | {"var", "num", "pi", "pow", "sqrt", "exp", "log", "sin", "cos"}
_ELEMENTARY |= {"floor", "ceil", "gamma", "factorial"}


def shared_terms(formulas: Sequence[Term], *, opens: bool) -> list[Term]:
    """The largest terms that two sides of relations have in common, and the large ones that hold none of those.

    If it `opens` them, a sum or product of terms that are chosen anyway stays, so that its relation to them is kept.
    """
    sides = [side for formula in formulas for side in _sides(formula)]
    counts = Counter(t for side in sides for t in set(_outer_terms(side)))
    opened: set[Term] = set()
    while True:
        chosen: dict[Term, None] = {}
        for side in sides:
            _choose(side, counts, opened, chosen)
        holding = {t for t in chosen if _holds_one_of(t, chosen)}
        if not holding or not opens:
            return list(chosen)
        opened |= holding


def special_terms(formulas: Sequence[Term]) -> list[Term]:
    """The outermost sums, integrals, unknown functions and special functions."""
    chosen: dict[Term, None] = {}
    pending = [side for formula in formulas for side in _sides(formula)]
    while pending:
        t = pending.pop()
        if t.op in _ELEMENTARY:
            pending += t.args
        elif t.sort in (REAL, INT):
            chosen[t] = None
    return list(chosen)


def connected(anchors: Sequence[Term], facts: Sequence[Term], terms: Sequence[Term]) -> list[Term]:
    """Without the facts that bound a term which neither the anchors nor another fact mentions."""
    chosen = set(terms)
    mentions = {
        f: {t for side in _sides(f) for t in _outer_terms(side, chosen) if t in chosen} for f in (*anchors, *facts)
    }
    kept = list(facts)
    while True:
        counts = Counter(t for formula in (*anchors, *kept) for t in mentions[formula])
        idle = [fact for fact in kept if any(counts[side] == 1 for side in map(_without_abs, fact.args))]
        if not idle:
            return kept
        kept = [fact for fact in kept if fact not in idle]


def _without_abs(t: Term) -> Term:
    return t.args[0] if t.op == "abs" else t


def _sides(formula: Term) -> Iterator[Term]:
    if formula.sort in (REAL, INT):
        yield formula
    elif formula.op not in BINDERS:
        for arg in formula.args:
            yield from _sides(arg)


def _is_closed(t: Term) -> bool:
    return t.op in BINDERS or t.op in ("opaque", "piecewise") or any(arg.sort not in (REAL, INT) for arg in t.args)


def _is_arithmetic(t: Term) -> bool:
    return t.op in _ARITHMETIC or (t.op == "pow" and rational(t.args[1]) is not None)


def _outer_terms(t: Term, closed: Container[Term] = ()) -> Iterator[Term]:
    yield t
    for arg in () if _is_closed(t) or t in closed else t.args:
        yield from _outer_terms(arg, closed)


def _is_heavy(t: Term) -> bool:
    parts = list(subterms(t))
    if any(part.op not in _ELEMENTARY for part in parts):
        return True
    return t.size > (SMALL if any(part.args and not _is_arithmetic(part) for part in parts) else 2 * LARGE)


def _choose(t: Term, counts: Counter[Term], opened: set[Term], chosen: dict[Term, None]) -> None:
    is_number = not t.free and all(part.op != "opaque" for part in subterms(t))
    if not _is_heavy(t) or (is_number and counts[t] == 1):
        return
    is_large_and_apart = t.size > LARGE and not _is_arithmetic(t) and t.op != "pow"
    if _is_closed(t) or (t not in opened and (counts[t] > 1 or is_large_and_apart)):
        chosen[t] = None
        return
    for arg in t.args:
        _choose(arg, counts, opened, chosen)


def _holds_one_of(t: Term, chosen: dict[Term, None]) -> bool:
    """Whether arithmetic, a power or a root leads from t to one of these."""
    is_open = _is_arithmetic(t) or t.op in ("pow", "sqrt")
    return is_open and any(arg in chosen or _holds_one_of(arg, chosen) for arg in t.args)
