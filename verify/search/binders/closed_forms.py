"""Replaces a sum, a product or an integral by its value, step by step."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.algebra.facts import NEGATIVE, NONNEGATIVE, POSITIVE
from ...kernel.algebra.polys import Poly, add, atoms_of, term_of
from ...kernel.errors import Rejected
from ...kernel.goals import Goal
from ...kernel.terms import (
    NEG_OO,
    ONE,
    OO,
    PI,
    RELATIONS,
    ZERO,
    Term,
    call,
    is_infinite,
    make,
    margin,
    relation,
    substitute,
    subterms,
)  # fmt: skip
from ..holes import Hole
from ..shapes import zeros
from .bodies import Body, binders_in, has_binder, is_opaque, outer_binders
from .primitives import Split, split_off_exact_part
from .rewriting import NeedsCase, Rewriting
from .tables import from_table, open_ends

MAX_CUTS = 4
Proposer = Callable[[Body, Poly], Split | None]


def value_of(goal: Goal, term: Term) -> Term:
    """What `evaluate` would make of the binders in a term."""
    rewriting = Rewriting.of_term(goal, term)
    evaluate_all(rewriting, term)
    return rewriting.term


def evaluate_some(binders: list[Term], fallback: Proposer | None, hole: Hole) -> None:
    """As many as have a closed form, outer ones first."""
    rewriting, failure = Rewriting(hole), Rejected("there is nothing to evaluate")
    start = rewriting.hole
    for binder in reversed(binders):
        before = rewriting.hole
        try:
            evaluate(rewriting, binder, fallback)
        except Rejected as error:
            if type(error) is not Rejected:
                raise
            rewriting.hole, failure = before, error
            before.reopen()
    if rewriting.hole is start:
        raise failure


def evaluate_all(rewriting: Rewriting, term: Term, fallback: Proposer | None = None, cuts: int = MAX_CUTS) -> None:
    """Each outermost binder of the term."""
    for binder in outer_binders(term):
        evaluate(rewriting, binder, fallback, cuts)


def evaluate(rewriting: Rewriting, binder: Term, fallback: Proposer | None = None, cuts: int = MAX_CUTS) -> None:
    """Leaves what the normal form evaluates by itself. Raises `Rejected` if there is no closed form."""
    body = rewriting.body(binder)
    if binder not in subterms(rewriting.term) or is_written_out(body):
        return
    if any(is_opaque(t) and body.varies(t) for t in outer_binders(body.body)):
        raise Rejected(f"{binder} has no closed form")
    if body.op == "prod":
        if body.algebra.sign_of(body.body) != POSITIVE and body.samples.strict_sign(body.body) != POSITIVE:
            raise Rejected("a factor may not be positive")
        evaluate(rewriting, rewriting.apply("exponentiate", binder).args[0], fallback, cuts)
        return
    p = body.algebra.tidy(body.algebra.normal(_with_inner_values(body)))
    if cuts and (point := inner_kink(rewriting, body, p)) is not None:
        evaluate_all(rewriting, rewriting.apply("cut", binder, at=point), fallback, cuts - 1)
        return
    p = _without_kinks(body, p)
    if not any(map(is_infinite, body.ends)) and not rewriting.truth(relation(body.lo, "<=", body.hi)):
        if body.is_discrete:
            rewriting.apply("linearity", binder, weights=[], parts=[])
        else:
            evaluate_all(rewriting, rewriting.apply("reverse", binder), fallback, cuts)
        return
    start = rewriting.hole
    try:
        _by_parts(rewriting, body, p, split_off_exact_part(body, p), cuts)
    except Rejected as failure:
        rewriting.hole = start
        for base in (t.args[0] for t in atoms_of(p) if t.op == "pow" and t.args[0].free and not body.varies(t.args[0])):
            if body.outer.sign_of(base) == NONNEGATIVE:
                raise NeedsCase(relation(base, ">")) from None
        if type(failure) is not Rejected or fallback is None or (split := fallback(body, p)) is None:
            raise
        _by_parts(rewriting, body, p, split, cuts)


def is_written_out(body: Body) -> bool:
    return not any(map(is_infinite, body.ends)) and not has_binder(term_of(body.outer.normal(body.binder)))


def _with_inner_values(body: Body) -> Term:
    inner = [t for t in binders_in(body.body, body.inner) if body.varies(t)]
    return substitute(body.body, {t: value_of(body.inner, t) for t in inner})


def _without_kinks(body: Body, p: Poly) -> Poly:
    """Takes the branch that the samples are on. The search then has to show that it is the right one."""
    branches = {}
    for t in (t for t in atoms_of(p) if t.op in ("abs", "min", "max") and body.varies(t)):
        a, b = (t.args[0], -t.args[0]) if t.op == "abs" else t.args
        if (sign := body.samples.strict_sign(a - b)) in (POSITIVE, NEGATIVE):
            branches[t] = a if (sign == POSITIVE) != (t.op == "min") else b
    return body.algebra.normal(substitute(term_of(p), branches)) if branches else p


def inner_kink(rewriting: Rewriting, body: Body, p: Poly) -> Term | None:
    return next((point for point in _kinks(body, p) if _is_inside(rewriting, body, point)), None)


def _kinks(body: Body, p: Poly) -> Iterator[Term]:
    """Points at which the body changes its formula. For a sum: the first index after such a point."""
    known = set(body.inner.variables)
    for t in (t for t in subterms(*atoms_of(p)) if body.varies(t) and t.free <= known):
        if t.op in ("abs", "min", "max"):
            gaps = [t.args[0] if t.op == "abs" else t.args[0] - t.args[1]]
        elif t.op == "piecewise":
            gaps = [margin(part)[0] for part in subterms(t.args[0]) if part.op in RELATIONS]
        elif t.op == "pow":
            gaps = [t.args[1]] if t.args[0] is ZERO else [] if body.is_discrete else [t.args[0]]
        else:
            gaps = [t.args[0] - t.args[1], t.args[1]] if t.op == "binomial" else []
        for gap in gaps:
            for factor, _ in body.algebra.split(body.algebra.normal(gap))[1]:
                for zero in zeros(body.algebra, body.algebra.normal(factor), body.x):
                    if not body.varies(zero) and (any(body.samples.signs(zero)) or not body.samples):
                        yield from (call("floor", zero) + 1, call("ceil", zero)) if body.is_discrete else (zero,)


def _is_inside(rewriting: Rewriting, body: Body, point: Term) -> bool:
    sides = [(body.lo, "<", point), (point, "<=" if body.is_discrete else "<", body.hi)]
    return all(rewriting.truth(relation(a, op, b)) for a, op, b in sides if a is not NEG_OO and b is not OO)


def _by_parts(rewriting: Rewriting, body: Body, p: Poly, split: Split, cuts: int) -> None:
    f, g = term_of(split.f), term_of(split.g)
    if not split.f and not split.g and len(split.rests) == 1:
        _from_table(rewriting, body, cuts)
        return
    unknown = [rest for rest in split.rests if is_opaque(term_of(rest))]
    if unknown and (not split.f or any(map(is_infinite, body.ends))):
        raise Rejected(f"{body.binder} has no closed form")
    rests = [rest for rest in split.rests if rest not in unknown] + ([add(*unknown)] if unknown else [])
    exact = body.of(g - f if body.is_discrete else make("diff", f, body.x, body.x))
    parts = [exact] * bool(split.f or split.g) + [body.of(term_of(rest)) for rest in rests]
    rewriting.apply("linearity", body.binder, weights=[ONE] * len(parts), parts=parts)
    for part in parts:
        if part is not exact and not is_opaque(part):
            _from_table(rewriting, rewriting.body(part), cuts)
    if exact in parts:
        rewriting.require_nonzero_divisors(f)
        apply_exact(rewriting, exact)


def apply_exact(rewriting: Rewriting, exact: Term) -> Term:
    """The value of a sum of differences, or of the integral of a derivative."""
    body = rewriting.body(exact)
    if body.is_discrete:
        return rewriting.apply("telescope", exact)
    limits = open_ends(body, exact.args[0].args[0])
    if any(limits) and not any(map(is_infinite, body.ends)) and not rewriting.truth(relation(body.lo, "<", body.hi)):
        raise Rejected("the range is a point")
    return rewriting.apply("antiderivative", exact, limits=limits)


def _from_table(rewriting: Rewriting, body: Body, cuts: int) -> None:
    """A range that is too wide for the table is cut at 0, or into quarter turns."""
    if from_table(rewriting, body.binder):
        return
    is_finite = not any(map(is_infinite, body.ends))
    quarters = body.outer.normal((body.hi - body.lo) / (PI / 2)).get(()) if is_finite else None
    if body.is_discrete or not cuts or not (body.ends == (NEG_OO, OO) or quarters in (2, 3, 4)):
        raise Rejected(f"{body.binder} has no closed form")
    point = term_of(body.outer.normal(body.lo + PI / 2)) if is_finite else ZERO
    evaluate_all(rewriting, rewriting.apply("cut", body.binder, at=point), None, cuts - 1)
