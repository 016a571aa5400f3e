"""Case distinctions that let the normal form go further: kinks, branches, zero bases, residues and short ranges."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import lcm
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import term_of
from ...kernel.statements import Domain, Statement
from ...kernel.terms import INT, OO, RELATIONS, Term, call, fresh, margin, negation, relation, substitute, subterms, var
from ..holes import Hole
from ..problem import AS_WRITTEN, CASES, CLOSING, GENERAL, INEQUALITIES, MIXED, SIGNED, Option, Problem, move
from ..shapes import difficulty
from .factors import named_zero, split_at_zero

KINKS = ("abs", "min", "max")
MAX_MODULUS = 12
FEW_VALUES = 40
MANY_VALUES = 2_000


def _unresolved(problem: Problem) -> list[Term]:
    """The subterms of the normal form, inner ones first, that mention no bound variable."""
    known = set(problem.goal.variables)
    return [t for t in subterms(*problem.atoms[::-1]) if t.free <= known]


@move(*SIGNED, "!=", order=CASES)
def kinks(problem: Problem) -> Iterator[Option]:
    for t in _unresolved(problem):
        if t.op in KINKS:
            gap = _gap(problem, t)
            # A bound on a variable is of more use than the sign of a transcendental term.
            if difficulty([gap])[0] and named_zero(problem, gap):
                yield Option(f"either side of the zero of {gap}", partial(split_at_zero, problem, gap), 0)
            yield Option(f"the sign of {gap}", methodcaller("split", relation(gap, ">=")), 0, commits=True)
            return


@move(*SIGNED, "!=", order=CASES - 2)
def branches(problem: Problem) -> Iterator[Option]:
    """Outer conditions first, since they guard what is inside. Before a compound equation, those on one variable."""
    conditions = [_open_condition(problem, t) for t in reversed(_unresolved(problem)) if t.op == "piecewise"]
    if conditions and conditions[0].op == "==" and not _is_plain(conditions[0]):
        conditions = [*filter(_is_plain, conditions), *conditions]
    for condition in conditions[:1]:
        yield from _whether(problem, condition)


def _open_condition(problem: Problem, piecewise: Term) -> Term:
    pieces = (p for p in subterms(piecewise.args[0]) if p.op in RELATIONS and not _is_settled(problem, p))
    return next(pieces, piecewise.args[0])


def _is_plain(condition: Term) -> bool:
    return condition.op in RELATIONS and all(side.op in ("var", "num") for side in condition.args)


def _whether(problem: Problem, condition: Term) -> Iterator[Option]:
    """A case in which a compound equation holds has no samples, so it is kept small, or shown to be empty."""
    if condition.op == "==" and not _is_plain(condition):
        gap = margin(condition)[0]
        if (turn := _inner_turn(problem, gap)) is not None:
            yield Option(f"whether {turn}", methodcaller("split", turn), 0, commits=True)
            return
        if (face := _touching_face(problem, gap)) is not None:
            yield Option(f"{face[0]} = {face[2]} apart", methodcaller("without_face", *face), 0, commits=True)
            return
    yield Option(f"whether {condition}", methodcaller("split", condition), 0, commits=True)


def _inner_turn(problem: Problem, term: Term) -> Term | None:
    """The condition that settles the innermost kink of a term. As a fact it must come before those about the term."""
    atoms = polys.atoms_of(problem.algebra.normal(term))
    kinks = (t for t in subterms(*atoms) if t.op in KINKS and t.free <= set(problem.goal.variables))
    return next((relation(_gap(problem, t), ">=") for t in kinks), None)


def _touching_face(problem: Problem, term: Term) -> tuple[Term, str, Term] | None:
    """A closed face of the domain, if the term keeps one sign and may vanish only for the sake of such faces."""
    if problem.samples.strict_sign(term) not in (POSITIVE, NEGATIVE):
        return None
    for x in (x for x in problem.variables[::-1] if x in term.free and x.sort != INT):
        for op, bounds in zip("><", problem.algebra.facts.bounds.get(x, ((), ())), strict=True):
            for end in (term_of(bound.value) for bound in bounds if not bound.is_strict):
                if not problem.algebra.signs.shows(relation(x, op, end)):
                    return x, op, end
    return None


@move(*SIGNED, "!=", order=AS_WRITTEN + 0.5)
def kinks_among_the_facts(problem: Problem) -> Iterator[Option]:
    """A hypothesis is read once, when it is met. So one with a kink is split into cases, and stated anew in each."""
    algebra = problem.algebra
    if any(t.op == "piecewise" for t in problem.parts):
        return  # these facts are likely to be the conditions under which the claim is defined
    for fact in problem.goal.facts:
        if fact.op not in RELATIONS or not _has_kink(fact) or fact not in problem.hypotheses:
            continue
        term, op = margin(fact)
        plain = term_of(algebra.normal(term))
        pieces = [t for t in subterms(plain) if t.op == "piecewise" and t.free <= set(problem.goal.variables)]
        if pieces:
            yield from _whether(problem, _open_condition(problem, pieces[-1]))
        elif (turn := _inner_turn(problem, term)) is not None:
            yield Option(f"whether {turn}", methodcaller("split", turn), 1)
        elif not _has_kink(plain):
            yield Option(f"restate {fact}", partial(_restated, fact, relation(plain, op)), 0, commits=True)
        return


def _has_kink(term: Term) -> bool:
    return any(t.free and t.op in (*KINKS, "piecewise") for t in subterms(term))


def _restated(old: Term, new: Term, hole: Hole) -> None:
    lemma, hole = hole.have(new)
    lemma.stated().conclude_from(old)
    hole.without(old)


def _is_settled(problem: Problem, condition: Term) -> bool:
    shows = problem.algebra.signs.shows
    return shows(condition) or shows(negation(condition) or condition)


def _gap(problem: Problem, kink: Term) -> Term:
    return kink.args[0] if kink.op == "abs" else term_of(problem.algebra.normal(kink.args[0] - kink.args[1]))


@move(*SIGNED, "!=", order=CASES - 1)
def kinks_not_reached(problem: Problem) -> Iterator[Option]:
    """A kink whose argument keeps one sign: prove that. And `abs(u) <= v` is two claims with no hypothesis."""
    for t in _unresolved(problem):
        if t.op in KINKS:
            gap = _gap(problem, t)
            sign = problem.samples.strict_sign(gap)
            fact = relation(gap, ">=" if sign == POSITIVE else "<=")
            if sign in (POSITIVE, NEGATIVE) and fact not in problem.goal.facts:
                yield Option(f"{fact}", methodcaller("knowing", fact), 0)
            elif sign == MIXED and problem.op in (">", ">=") and t in problem.atoms:
                yield from _branch_by_branch(problem, term_of(problem.poly), t, gap)
            return


@move(*INEQUALITIES, order=CASES - 1.2)
def size_of_a_series(problem: Problem) -> Iterator[Option]:
    """As it is written, since the normal form moves the first terms out of a tail."""
    for t in problem.parts:
        if t.op == "abs" and any(part.op == "sum" and part.args[3] is OO for part in subterms(t)):
            yield from _branch_by_branch(problem, problem.term, t, t.args[0])


def _branch_by_branch(problem: Problem, term: Term, kink: Term, gap: Term) -> Iterator[Option]:
    branches = (kink.args[0], -kink.args[0]) if kink.op == "abs" else kink.args
    claims = [relation(substitute(term, {kink: branch}), problem.op) for branch in branches]
    allowed = [claim for claim in claims if problem.samples.allows(claim)]

    def run(hole: Hole) -> None:
        for case, claim in zip(hole.knowing(*allowed).split(relation(gap, ">=")), ordered, strict=True):
            case.conclude_from(claim)

    ordered = claims[::-1] if kink.op == "min" else claims
    if len(allowed) == 2:
        yield Option("both branches", run, 0)
    for claim in allowed if len(allowed) == 1 else ():
        excess = relation(term - claim.args[0], ">=")
        yield Option("one branch", methodcaller("combine", [claim], [excess]), 0)


@move(*SIGNED, "!=", order=CASES - 1.5)
def zero_bases(problem: Problem) -> Iterator[Option]:
    """u^v and binomials have a normal form once it is known on which side of an edge they are."""
    sign_of = problem.algebra.sign_of
    for t in _unresolved(problem):
        if t.op == "pow" and t.args[1].op != "num":
            edges = [t.args[1] if sign_of(t.args[0]) == ZERO_SIGN else t.args[0]]
        elif t.op == "binomial":
            edges = [t.args[1] + 1, t.args[0] - t.args[1] + 1]
        else:
            continue
        for edge in edges:
            sign = sign_of(edge)
            if sign & ZERO_SIGN and sign != ZERO_SIGN:
                if (turn := _inner_turn(problem, edge)) is not None:
                    yield Option(f"whether {turn}", methodcaller("split", turn), 0, commits=True)
                    return
                is_one_sided = sign & MIXED != MIXED or problem.samples.strict_sign(edge) != MIXED
                yield Option(f"whether {edge} vanishes", partial(_off_zero, problem, edge), 0, commits=is_one_sided)
                return


def _off_zero(problem: Problem, edge: Term, hole: Hole) -> None:
    if not problem.samples.touches_zero(edge) and (sign := problem.samples.strict_sign(edge)) in (POSITIVE, NEGATIVE):
        zero_free = relation(edge, ">" if sign == POSITIVE else "<")
        if all(x.sort == INT for x in edge.free):
            hole.knowing(zero_free)
            return
    hole.split(relation(edge, ">" if problem.algebra.sign_of(edge) & POSITIVE else "<"))


@move(*SIGNED, "!=", "integer", order=CASES + 2)
def residues(problem: Problem) -> Iterator[Option]:
    """floor(n/m) and (-1)^n go by the residue of n."""
    for t in problem.parts if problem.op == "integer" else _unresolved(problem):
        if t.op == "pow" and t.args[0].op == "num" and t.args[0].value == -1:
            inner = polys.scale(problem.algebra.normal(t.args[1]), fmpq(1, 2))
        elif t.op in ("floor", "integer"):
            inner = problem.algebra.normal(t.args[0])
        else:
            continue
        modulus = lcm(*(int(c.q) for m, c in inner.items() if m))
        atoms = [atom for m, c in inner.items() if c.q != 1 for atom, _ in m]
        if atoms and modulus <= MAX_MODULUS and all(map(polys.is_integer_monomial, inner)) and atoms[0].op == "var":
            yield Option(
                f"{atoms[0]} mod {modulus}", partial(by_residue, atoms[0], modulus), 1 if t.op == "pow" else -1
            )
            return


def by_residue(n: Term, modulus: int, hole: Hole) -> list[Hole]:
    """The goal with n = modulus*m + r, for each r."""
    m = fresh(var("m", INT), hole.goal.variables)
    hole = hole.apply("let", name=m.value, value=call("floor", n / modulus))[1]
    hole = hole.knowing(relation(modulus * m, "<=", n), relation(n, "<=", modulus * m + (modulus - 1)))
    cases = []
    for r in range(modulus):
        value = modulus * m + r if r else modulus * m
        case, hole = hole.split(relation(n, "<=", value)) if r < modulus - 1 else (hole, hole)
        cases.append(case.eliminate(n, value))
    return cases


@move(*SIGNED, "!=", "integer", "defined", order=CLOSING + 1)
def short_ranges(problem: Problem) -> Iterator[Option]:
    counted = []
    for n in problem.variables:
        first, last = problem.algebra.signs.numeric_bounds(polys.single(n))
        if n.sort == INT and first is not None and last is not None and last - first < MANY_VALUES:
            counted.append((int(last.floor() - first.ceil()), n.key, n, int(first.ceil())))
    for count, _, n, start in sorted(counted)[:1]:
        is_opaque = any(n in t.free and t.op in _NEEDS_A_NUMBER for t in problem.parts)
        is_cheap = count < FEW_VALUES and (is_opaque or len(problem.variables) == 1)
        run = methodcaller("apply", "enumerate_values", variable=n, first=start, last=start + count)
        yield Option(f"each value of {n}", run, 0 if is_cheap else 2 if count < FEW_VALUES else 3)


_NEEDS_A_NUMBER = ("sum", "prod", "integral", "gegenbauer", "legendre", "chebyshevt", "chebyshevu", "hermite")


@move(">", ">=", order=GENERAL + 5, depth=1)
def floor_as_a_variable(problem: Problem) -> Iterator[Option]:
    """A claim about floor(u) may hold for every k in (u - 1, u]."""
    for t in _unresolved(problem):
        if t.op == "floor" and t.free:
            k = fresh(var("k"), [*problem.goal.variables, *(s for s in subterms(problem.term) if s.op == "var")])
            least = problem.algebra.signs.numeric_bounds(polys.single(t))[0]
            if (least is None or least < 1) and problem.algebra.signs.shows(relation(t, ">=", 1)):
                least = fmpq(1)
            hypotheses = () if least is None else (relation(k, ">=", least),)
            claim = relation(substitute(term_of(problem.poly), {t: k}), problem.op)
            general = Statement((Domain(k, t.args[0] - 1, t.args[0], "(]"),), hypotheses, claim)
            yield Option(f"any value of {t}", methodcaller("use", general, [t]), 1)
