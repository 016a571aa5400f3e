"""Replaces a function by one of the library's bounds on it, where the samples say that the claim survives."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations, product
from typing import NamedTuple

from flint import fmpq

from ...kernel.algebra import Algebra, polys
from ...kernel.algebra.elementary import log_of
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Exponent, Monomial, Poly, add, scale, subtract, term_of
from ...kernel.errors import Rejected
from ...kernel.terms import INT, Term, call, conjuncts, make, margin, relation, substitute, subterms, var
from ...library import LEMMAS, Lemma
from ..families import MAX_SAMPLED_ORDER, members_of
from ..holes import Hole
from ..problem import GENERAL, INEQUALITIES, NORMAL_FORM, SIGNED, SPECIFIC, Option, Problem, move
from ..shapes import difficulty, fraction_of, grouped, zeros

# The kind of an atom -> the lemmas to try, the plainest first.
SPECIAL = {
    "chebyshevt": ("chebyshev_cos", "chebyshev_cosh"),
    "gegenbauer": (
        "gegenbauer_sup", "gegenbauer_gap", "gegenbauer_outside", "chebyshevu_envelope", "gegenbauer_bernstein_angle",
        "gegenbauer_bernstein", "gegenbauer_szego", "gegenbauer_decay_angle", "gegenbauer_decay",
    ),
    "besseli": ("besseli_leading", "besseli_two_terms", "besseli_gaussian", "besseli_cosh", "besseli_debye"),
    "besselj": ("besselj_sup", "besselj_leading"),
}  # fmt: skip
CLASSICAL = {
    "gamma": ("wendel", "gamma_ratio", "gamma_midpoint", "stirling"),
    "digamma": ("digamma_bounds",),
    "erfc": ("erfc_gaussian", "komatsu"),
}
BINOMIAL = ("binomial_total", "binomial_power", "binomial_bounds", "central_binomial", "binomial_entropy")
ELEMENTARY = {
    "exp": ("exp_tangent", "exp_reciprocal", "exp_taylor", "exp_taylor_negative", "exp_quadratic"),
    "log": ("log_tangent", "log_mean"),
    "sin": ("jordan", "sin_taylor"),
    "cos": ("cos_taylor", "cos_parabola"),
    "atan": ("atan_tangent",),
}
MAX_OPTIONS = 3
MAX_POWER = 4
MAX_APART = 12
_BOUNDED_IN_LOGARITHMS = (*SPECIAL, *CLASSICAL, "sin", "cos", "atan")
_SHIFTS = {"gamma": (0, 1, 2), "digamma": (0, 1)}  # the normal form steps arguments down


class Bound(NamedTuple):
    """The margin is `smaller` + weight*(the margin of `fact`)."""

    lemma: Lemma
    values: list[Term]
    edges: list[Term]  # its conditions that need a case of their own
    part: Term  # of the lemma at those values
    fact: Term  # that part, or its logarithm
    weight: Poly
    smaller: Poly


def _call_in(atom: Term) -> Term:
    """The logarithm of a function is bounded through that function."""
    return atom.args[0] if atom.op == "log" and atom.args[0].op in _BOUNDED_IN_LOGARITHMS else atom


def _is_exponential(atom: Term) -> bool:
    return atom.op == "exp" and bool(atom.free)


def _subjects(problem: Problem, p: Poly, kind: str) -> dict[Monomial, Term]:
    """The products of atoms in p that are one call of the function, or its logarithm; and those calls."""
    if kind == "exp":
        labels = filter(None, grouped(p, _is_exponential))
        return {m: call("exp", term_of(log_of(problem.algebra, {m: fmpq(1)}))) for m in labels}
    atoms = (atom for atom in polys.atoms_of(p) if _call_in(atom).op == kind and atom.free)
    return {((atom, 1),): _call_in(atom) for atom in sorted(atoms, key=lambda atom: (-atom.size, atom.key))}


def _patterns(lemma: Lemma, kind: str) -> list[Term]:
    """The lemma's calls of the function. Together they mention every variable."""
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
                if (value := next(zeros(algebra, gap, unknown), None)) is None:
                    return None
                found = {x: value if old is unknown else old for x, old in found.items()}
            elif gap:
                return None
    return list(found.values()) if all(unknowns.isdisjoint(value.free) for value in found.values()) else None


def _edges(problem: Problem, lemma: Lemma, values: list[Term]) -> list[Term] | None:
    """The lemma's conditions that fail only just: on a face, or for one integer. None if one fails outright."""
    at, samples, edges = dict(zip(lemma.statement.variables, values, strict=True)), problem.samples, []
    for condition in (substitute(c, at) for domain in lemma.statement.domains for c in domain.conditions):
        if failures := samples.failures(condition):
            gap = margin(condition)[0]
            gaps = samples.values(gap)
            if 2 * len(failures) > len(samples) or not all(gaps[k] >= -int(gap.sort == INT) for k in failures):
                return None
            edges.append(condition)
    return edges


def _facts(lemma: Lemma, values: list[Term]) -> Iterator[Term]:
    """The relations of the lemma's claim. A bound on an absolute value gives two."""
    claim = substitute(lemma.statement.claim, dict(zip(lemma.statement.variables, values, strict=True)))
    for part in conjuncts(claim):
        left, right = part.args
        sides = (left.args[0], -left.args[0]) if left.op == "abs" and part.op[0] == "<" else (left,)
        yield from (relation(side, part.op, right) for side in sides)


def _by_powers(p: Poly, subject: Monomial) -> dict[Exponent, Poly]:
    if subject[0][0].op != "exp":
        return polys.by_powers(p, subject[0][0])
    group = grouped(p, _is_exponential).get(subject, {})
    return {1: group, 0: subtract(p, polys.formal_product(group, {subject: fmpq(1)}))}


def _divided(algebra: Algebra, p: Poly, subject: Monomial, gap: Poly) -> tuple[Poly, Poly] | None:
    """The quotient and the remainder of p by a poly that is linear in the subject, or in its inverse."""
    alone, ours, theirs = {subject: fmpq(1)}, _by_powers(p, subject), _by_powers(gap, subject)
    low = min(theirs, default=0)
    if set(theirs) != {low, low + 1} or low not in (0, -1) or not set(ours) <= set(range(MAX_POWER + 1)):
        return None
    inverse = algebra.inverse(theirs[low + 1])
    root = algebra.product(scale(theirs[low], -1), inverse)
    quotient, carried = polys.constant(0), polys.constant(0)
    for e in range(int(max(ours, default=0)), -1, -1):  # Horner's scheme
        quotient = add(algebra.product(quotient, alone), carried)
        carried = add(algebra.product(carried, root), ours.get(e, {}))
    return algebra.product(quotient, inverse, alone if low else polys.UNIT), carried


def _bounds(problem: Problem, p: Poly, kind: str, subject: Monomial, lemma: Lemma) -> Iterator[Bound]:
    algebra, subjects, patterns = problem.algebra, _subjects(problem, p, kind), _patterns(lemma, kind)
    ours, atom = subjects[subject], subject[0][0]
    partners = [[]] if len(patterns) == 1 else [[t] for m, t in subjects.items() if m != subject]
    for others, shift in product(partners, _SHIFTS.get(kind, (0,))):
        for calls in permutations([call(kind, ours.args[0] + shift) if shift else ours, *others]):
            problem.search.budget.check()
            values = _values(problem, lemma, patterns, list(calls))
            if values is None or (edges := _edges(problem, lemma, values)) is None:
                continue
            for part in _facts(lemma, values):
                fact = part if _call_in(atom) is atom else _logarithm_of(problem, part)
                problem.search.work += len(p)
                division = fact and _divided(algebra, p, subject, algebra.normal(margin(fact)[0]))
                if fact and division and (starts := _starts(problem, kind, fact, *division)) is not None:
                    yield Bound(lemma, values, edges + starts, part, fact, *division)


def _logarithm_of(problem: Problem, part: Term) -> Term | None:
    is_positive = all(problem.samples.strict_sign(side) == POSITIVE for side in part.args)
    return make(part.op, *(call("log", side) for side in part.args)) if is_positive and part.op != "==" else None


def _starts(problem: Problem, kind: str, fact: Term, weight: Poly, smaller: Poly) -> list[Term] | None:
    """No condition if the claim survives the bound; one if it does but for a few low degrees; else None."""
    samples = problem.samples
    if fact.op == "==":
        return []
    if problem.op == "==" or samples.strict_sign(weight) != POSITIVE:
        return None
    failures = [k for k, sign in enumerate(samples.signs(smaller)) if sign == NEGATIVE]
    if not failures:
        return []
    for n in (n for n in problem.variables if n.sort == INT and kind in SPECIAL):
        values = samples.values(n)
        last = max(values[k].mid() for k in failures)
        if last < MAX_APART and sum(last < value < MAX_SAMPLED_ORDER for value in values) > len(values) / 8:
            return [relation(n, ">", fraction_of(last) + 2)]  # the samples miss some values
    return None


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
    for edge in dict.fromkeys(edge for bound in chain for edge in bound.edges):
        hole = hole.split(edge)[0]
    holes = hole.combine(*summands)
    for bound in chain:
        _from_its_lemma(bound, holes[bound.fact].stated())


def _from_its_lemma(bound: Bound, hole: Hole) -> None:
    statement, part = bound.lemma.statement, bound.part
    citation, *_, hole = hole.apply("use", statement=statement.formula, values=bound.values)
    citation.apply("cite")
    if part not in hole.goal.facts:
        whole = substitute(statement.claim, dict(zip(statement.variables, bound.values, strict=True)))
        signed, hole = hole.have(part)
        signed.stated().combine([whole], [relation(whole.args[0], ">=", part.args[0])])
    if bound.fact is not part:
        sides = bound.fact.args if part.op[0] == "<" else bound.fact.args[::-1]
        name = "exp_reflects_" + ("lt" if len(part.op) == 1 else "le")
        *_, exponentiated, hole = hole.apply("axiom", name=name, values=list(sides))
        exponentiated.stated().conclude_from(part)
        hole.conclude_from(relation(sides[0], part.op.replace(">", "<"), sides[1]))


def _options(problem: Problem, table: dict[str, tuple[str, ...]], cost: int) -> Iterator[Option]:
    kinds = dict.fromkeys(_call_in(atom).op for atom in problem.atoms if atom.free)
    names = [(kind, name) for kind in kinds for name in table.get(kind, ()) if name in problem.search.lemmas]
    for kind, name in names if names and len(problem.samples) else ():
        with suppress(Rejected):
            for chain in _chains(problem, problem.poly, kind, LEMMAS[name]):
                # Where more than the function has gone, the claim was likely made from this bound.
                fits = _hardness(chain[-1])[0] < difficulty(problem.atoms)[0] - len(chain)
                run = partial(_apply, problem, chain)
                yield Option(f"{name} at {chain[0].values}", run, max(cost - 3 * fits, -2) + 2 * bool(chain[0].edges))


@move(*INEQUALITIES, order=NORMAL_FORM - 1, depth=2)
def binomial_bounds(problem: Problem) -> Iterator[Option]:
    """The normal form takes a binomial apart, so here a variable stands for it."""
    algebra, stand_in = problem.algebra, var("?binomial")
    for binomial in (t for t in problem.parts if t.op == "binomial" and t.free):
        p = algebra.normal(substitute(problem.term, {binomial: stand_in}))
        for lemma in (LEMMAS[name] for name in BINOMIAL if name in problem.search.lemmas):
            values = _values(problem, lemma, _patterns(lemma, "binomial"), [binomial])
            if values is None or (edges := _edges(problem, lemma, values)) is None:
                continue
            for fact in _facts(lemma, values):
                calls = dict.fromkeys((side for side in fact.args if side.op == "binomial"), stand_in)
                division = _divided(algebra, p, ((stand_in, 1),), algebra.normal(substitute(margin(fact)[0], calls)))
                is_gone = division and not any(stand_in in atom.free for q in division for atom in polys.atoms_of(q))
                if division and is_gone and _starts(problem, "binomial", fact, *division) is not None:
                    bound = Bound(lemma, values, edges, fact, fact, *division)
                    yield Option(f"{lemma.name} at {values}", partial(_apply, problem, [bound]), 0)


@move(*SIGNED, order=SPECIFIC - 4)
def special_bounds(problem: Problem) -> Iterator[Option]:
    yield from islice(_options(problem, SPECIAL, -2), MAX_OPTIONS)


@move(*INEQUALITIES, order=SPECIFIC + 4, depth=1)
def classical_bounds(problem: Problem) -> Iterator[Option]:
    if not members_of(problem.poly):
        yield from islice(_options(problem, CLASSICAL, 1), MAX_OPTIONS)


@move(*INEQUALITIES, order=GENERAL + 6, depth=2)
def elementary_bounds(problem: Problem) -> Iterator[Option]:
    yield from islice(_options(problem, ELEMENTARY, 3), MAX_OPTIONS)
