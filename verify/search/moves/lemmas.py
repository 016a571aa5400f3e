"""Replaces a function by one of the library's bounds on it, where the samples say that the claim survives."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, permutations, product
from typing import NamedTuple

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Monomial, Poly, add, scale, subtract, term_of
from ...kernel.errors import Rejected
from ...kernel.terms import Term, call, conjuncts, margin, relation, substitute, subterms, var
from ...library import LEMMAS, Lemma
from ..holes import Hole
from ..problem import GENERAL, INEQUALITIES, SIGNED, SPECIFIC, Option, Problem, move
from ..shapes import difficulty, grouped, zeros

# The kind of an atom -> the lemmas to try, the plainest first.
SPECIAL = {
    "chebyshevt": ("chebyshev_cos", "chebyshev_cosh"),
    "gegenbauer": (
        "gegenbauer_sup", "gegenbauer_outside", "chebyshevu_envelope", "gegenbauer_bernstein_angle",
        "gegenbauer_bernstein", "gegenbauer_decay_angle", "gegenbauer_decay",
    ),
    "besseli": ("besseli_leading", "besseli_two_terms", "besseli_gaussian", "besseli_cosh"),
    "besselj": ("besselj_sup", "besselj_leading"),
}  # fmt: skip
CLASSICAL = {
    "gamma": ("wendel", "gamma_ratio", "gamma_midpoint", "stirling"),
    "loggamma": ("log_stirling",),
    "digamma": ("digamma_bounds",),
    "erfc": ("erfc_gaussian", "komatsu"),
}
ELEMENTARY = {
    "exp": ("exp_tangent", "exp_reciprocal", "exp_taylor", "exp_taylor_negative", "exp_quadratic"),
    "log": ("log_tangent", "log_mean"),
    "sin": ("jordan", "sin_taylor"),
    "cos": ("cos_taylor", "cos_parabola"),
    "atan": ("atan_tangent",),
}
MAX_OPTIONS = 3
MAX_POWER = 4
_SHIFTS = {"gamma": (0, 1, 2), "loggamma": (0, 1, 2), "digamma": (0, 1)}  # the normal form steps arguments down


class Bound(NamedTuple):
    """The margin is `smaller` + weight*(the margin of `fact`), and the fact is a part of the lemma at these values."""

    lemma: Lemma
    values: list[Term]
    fact: Term
    weight: Poly
    smaller: Poly


def _kind(atom: Term) -> str:
    return "loggamma" if atom.op == "log" and atom.args[0].op == "gamma" else atom.op


def _subjects(problem: Problem, p: Poly, kind: str) -> dict[Monomial, Term]:
    """The products of atoms in p that are one call of the function, and those calls."""
    if kind == "exp":
        labels = filter(None, grouped(p, lambda atom: atom.op == "exp" and bool(atom.free)))
        return {m: call("exp", term_of(problem.algebra.normal(call("log", term_of({m: fmpq(1)}))))) for m in labels}
    atoms = sorted((a for a in polys.atoms_of(p) if _kind(a) == kind and a.free), key=lambda a: (-a.size, a.key))
    return {((atom, 1),): call(kind, *atom.args[0].args) if kind == "loggamma" else atom for atom in atoms}


def _patterns(lemma: Lemma, kind: str) -> list[Term]:
    """The lemma's calls of the function, those of its plainer side first. The first few mention every variable."""
    calls = sorted((t for t in subterms(lemma.statement.claim) if t.op == kind), key=lambda t: t.size)
    if kind == "gegenbauer":
        calls += [call(kind, t.args[0], 1, t.args[1]) for t in subterms(lemma.statement.claim) if t.op == "chebyshevu"]
    return calls


def _values(problem: Problem, lemma: Lemma, patterns: list[Term], calls: list[Term]) -> list[Term] | None:
    """The values of the lemma's variables that turn the patterns into the calls."""
    algebra = problem.algebra
    found = {x: var(f"?{x.value}", x.sort) for x in lemma.statement.variables}
    unknowns = set(found.values())
    for pattern, target in zip(patterns, calls, strict=True):
        for ours, theirs in zip(pattern.args, target.args, strict=True):
            if ours.op == theirs.op == "cos":
                ours, theirs = ours.args[0], theirs.args[0]
            elif ours.op == "cos":
                return None
            gap = algebra.normal(substitute(ours, found) - theirs)
            unknown = next((atom for atom in polys.atoms_of(gap) if atom in unknowns), None)
            if unknown is not None:
                value = next(zeros(algebra, gap, unknown))
                found = {x: value if old is unknown else old for x, old in found.items()}
            elif gap:
                return None
    return list(found.values())


def _is_admitted(problem: Problem, lemma: Lemma, values: list[Term]) -> bool:
    at = dict(zip(lemma.statement.variables, values, strict=True))
    domains = lemma.statement.domains
    return all(problem.samples.allows(substitute(c, at)) for domain in domains for c in domain.conditions)


def _facts(lemma: Lemma, values: list[Term]) -> Iterator[Term]:
    """The relations of the lemma's claim. A bound on an absolute value gives two."""
    claim = substitute(lemma.statement.claim, dict(zip(lemma.statement.variables, values, strict=True)))
    for part in conjuncts(claim):
        left, right = part.args
        sides = (left.args[0], -left.args[0]) if left.op == "abs" and part.op[0] == "<" else (left,)
        yield from (relation(side, part.op, right) for side in sides)


def _replaced(problem: Problem, p: Poly, subject: Monomial, gap: Poly) -> tuple[Poly, Poly] | None:
    """The quotient and the remainder of p by a poly that is linear in the subject."""
    algebra = problem.algebra
    if subject[0][0].op == "exp":
        ours, theirs = (
            {1: (group := grouped(q, lambda atom: atom.op == "exp" and bool(atom.free)).get(subject, {}))}
            | {0: subtract(q, algebra.product(group, {subject: fmpq(1)}))}
            for q in (p, gap)
        )
    else:
        ours, theirs = (
            {int(e) if e % 1 == 0 else -1: c for e, c in polys.by_powers(q, subject[0][0]).items()} for q in (p, gap)
        )
    if set(theirs) == {-1, 0} and (cleared := polys.by_powers(gap, subject[0][0])).keys() == {-1, 0}:
        theirs, scaling = {1: cleared[0], 0: cleared[-1]}, {subject: fmpq(1)}
    else:
        scaling = polys.UNIT
    if set(theirs) != {0, 1} or not theirs[1] or min(ours) < 0 or not 0 < max(ours) <= MAX_POWER:
        return None
    inverse = algebra.inverse(theirs[1])
    root = algebra.product(scale(theirs[0], -1), inverse)
    quotient, carried = polys.constant(0), polys.constant(0)
    for e in range(max(ours), -1, -1):  # Horner's scheme
        quotient = add(algebra.product(quotient, {subject: fmpq(1)}), carried)
        carried = add(algebra.product(carried, root), ours.get(e, {}))
    return algebra.product(quotient, inverse, scaling), carried


def _bounds(problem: Problem, p: Poly, kind: str, subject: Monomial, lemma: Lemma) -> Iterator[Bound]:
    subjects, patterns = _subjects(problem, p, kind), _patterns(lemma, kind)
    partners = [t for m, t in subjects.items() if m != subject]
    groups = [[subjects[subject]]] if len(patterns) == 1 else [[subjects[subject], other] for other in partners]
    for group, shift in product(groups, _SHIFTS.get(kind, (0,))):
        for calls in permutations([call(kind, group[0].args[0] + shift) if shift else group[0], *group[1:]]):
            problem.search.budget.check()
            values = _values(problem, lemma, patterns, list(calls))
            if values is None or not _is_admitted(problem, lemma, values):
                continue
            for fact in _facts(lemma, values):
                division = _replaced(problem, p, subject, problem.algebra.normal(margin(fact)[0]))
                if division is not None and _survives(problem, fact, *division):
                    yield Bound(lemma, values, fact, *division)


def _survives(problem: Problem, fact: Term, weight: Poly, smaller: Poly) -> bool:
    if fact.op == "==":
        return True
    samples = problem.samples
    return (
        problem.op != "==" and samples.strict_sign(weight) == POSITIVE and not samples.strict_sign(smaller) & NEGATIVE
    )


def _chains(problem: Problem, p: Poly, kind: str, lemma: Lemma) -> Iterator[list[Bound]]:
    """Ways to use the lemma: on one call, and then on as many of the others as it will bear."""
    for subject in _subjects(problem, p, kind):
        for first in sorted(_bounds(problem, p, kind, subject, lemma), key=_hardness)[:1]:
            chain = [first]
            for other in _subjects(problem, p, kind):
                if other in _subjects(problem, chain[-1].smaller, kind) and len(_patterns(lemma, kind)) == 1:
                    chain += sorted(_bounds(problem, chain[-1].smaller, kind, other, lemma), key=_hardness)[:1]
            yield chain
            if len(chain) > 1:
                return


def _hardness(bound: Bound) -> tuple[int, int]:
    return difficulty(polys.atoms_of(bound.smaller))[0], len(bound.smaller)


def _apply(problem: Problem, chain: list[Bound], hole: Hole) -> None:
    op, smaller = problem.op, term_of(chain[-1].smaller)
    strict = next((bound for bound in chain if op == ">" and bound.fact.op in ("<", ">")), None)
    if strict is not None and problem.algebra.sign(strict.weight) != POSITIVE:
        strict = None
    summands = [[relation(smaller, ">=" if strict else op)]]
    for bound in chain:
        weight = term_of(bound.weight)
        summands.append(
            [bound.fact, weight if bound.fact.op == "==" else relation(weight, ">" if bound is strict else ">=")]
        )
    holes = hole.combine(*summands)
    for bound in chain:
        statement = bound.lemma.statement
        citation, *_, last = holes[bound.fact].stated().apply("use", statement=statement.formula, values=bound.values)
        citation.apply("cite")
        if bound.fact not in last.goal.facts:
            whole = substitute(statement.claim, dict(zip(statement.variables, bound.values, strict=True)))
            last.combine([whole], [relation(whole.args[0], ">=", bound.fact.args[0])])


def _options(problem: Problem, table: dict[str, tuple[str, ...]], cost: int) -> Iterator[Option]:
    kinds = dict.fromkeys(_kind(atom) for atom in problem.atoms if atom.free)
    for kind in kinds if len(problem.samples) else ():
        for name in table.get(kind, ()):
            try:
                for chain in (
                    _chains(problem, problem.poly, kind, LEMMAS[name]) if name in problem.search.lemmas else ()
                ):
                    yield Option(f"{name} at {chain[0].values}", partial(_apply, problem, chain), cost)
            except Rejected:
                continue


@move(*SIGNED, order=SPECIFIC - 4, depth=1)
def special_bounds(problem: Problem) -> Iterator[Option]:
    yield from islice(_options(problem, SPECIAL, 1), MAX_OPTIONS)


@move(*INEQUALITIES, order=SPECIFIC + 4, depth=2)
def classical_bounds(problem: Problem) -> Iterator[Option]:
    yield from islice(_options(problem, CLASSICAL, 1), MAX_OPTIONS)


@move(*INEQUALITIES, order=GENERAL + 6, depth=2)
def elementary_bounds(problem: Problem) -> Iterator[Option]:
    yield from islice(_options(problem, ELEMENTARY, 2), MAX_OPTIONS)
