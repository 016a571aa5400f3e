"""Brings a claim to its normal form and reads its sign factor by factor."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import Exponent, product_term
from ...kernel.errors import Rejected
from ...kernel.terms import ONE, ZERO, Term, num, relation, substitute, subterms
from ..holes import Hole
from ..lines import without_faces_where_zero
from ..problem import INEQUALITIES, MIXED, NORMAL_FORM, Option, Problem, move
from ..shapes import zeros


def _power(atom: Term, e: Exponent) -> Term:
    return product_term(fmpq(1), ((atom, e),))


@move(*INEQUALITIES, order=NORMAL_FORM)
def factor_by_factor(problem: Problem) -> Iterator[Option]:
    algebra = problem.algebra
    c, m = algebra.factor(problem.poly)
    doubtful = [atom for atom, e in m if e % 2 == 1 and algebra.signs.of_atom(atom) & MIXED == MIXED]
    signs = {atom: problem.samples.strict_sign(atom) for atom in doubtful}
    changing = sorted((atom for atom in doubtful if signs[atom] == MIXED), key=lambda atom: atom.size)
    if changing and len(m) > 1:
        yield Option(f"split on {changing[0]}", partial(split_at_zero, problem, changing[0]), 0, commits=True)
        return
    for atom, e in m:
        signs.setdefault(atom, algebra.signs.of_atom(atom) & MIXED)
        if signs[atom] == MIXED and atom not in doubtful and problem.op == ">" and e > 0:
            signs[atom] = problem.samples.strict_sign(atom)
    # With no samples to go by, the largest doubtful factor takes the sign that the claim needs.
    unknown = sorted((atom for atom in doubtful if signs[atom] in (0, MIXED)), key=lambda atom: atom.size)
    signs.update(dict.fromkeys(unknown, POSITIVE))
    if unknown and (c < 0) != (sum(e % 2 == 1 and signs[atom] == NEGATIVE for atom, e in m) % 2 == 1):
        signs[unknown[-1]] = NEGATIVE
    factors = [relation(num(abs(c)), ">")] if abs(c) != 1 else []
    for atom, e in m:
        if e.denominator > 1 or (e % 2 == 0 and (problem.op == ">=" or e < 0 or signs[atom] == MIXED)):
            factors.append(relation(_power(atom, e), problem.op))
        elif not algebra.signs.of_power(atom, e) & (ZERO_SIGN | NEGATIVE):
            factors.append(relation(_power(atom, e), ">"))
        else:
            positive = atom if signs[atom] != NEGATIVE else algebra.opposite(atom)
            factors.append(relation(positive, problem.op))
            if e % 2 == 0:
                factors.append(factors[-1])
                e -= 1
            factors += [relation(_power(atom, e - 1), problem.op)] if e != 1 else []
    if len(m) == 1 and m[0][1] % 2 == 0 and signs[m[0][0]] == MIXED and problem.op == ">":
        yield Option("a nonzero square", lambda hole: hole.knowing(relation(m[0][0], "!=")), 0, commits=True)
    elif factors and factors != [problem.goal.claim]:
        yield Option("factor", lambda hole: hole.combine(factors), 0, commits=True)


def named_zero(problem: Problem, factor: Term) -> tuple[Term, Term] | None:
    """A variable, and the value of it at which the factor changes sign."""
    samples = problem.samples
    signs = samples.signs(factor)
    variables = [x for x in problem.variables if x in factor.free]
    solved = ((x, zero) for x in variables for zero in zeros(problem.algebra, problem.algebra.normal(factor), x))
    plain = ((x, zero) for x in variables for zero in (ZERO, ONE, ONE / 2, *variables) if zero is not x)
    for x, zero in chain(solved, ((x, zero) for x, zero in plain if samples.vanishes(substitute(factor, {x: zero})))):
        pairs = {pair for pair in zip(signs, samples.signs(x - zero), strict=True) if ZERO_SIGN not in pair}
        if len(pairs) == 2 and {a for a, _ in pairs} == {b for _, b in pairs} == {POSITIVE, NEGATIVE}:
            return x, zero
    return None


def split_at_zero(problem: Problem, factor: Term, hole: Hole) -> None:
    """Splits on the sign of a factor, as a bound on a variable if its zero can be named."""
    if (found := named_zero(problem, factor)) is not None:
        x, zero = found
        for t in subterms(zero):
            hole = without_faces_where_zero(problem.search, hole, t.args[1]) if t.op == "div" else hole
        hole.split(relation(x, ">=", zero))
        return
    if relation(factor, ">=") in hole.goal.facts or relation(factor, "<") in hole.goal.facts:
        raise Rejected("the sign is known")
    hole.split(relation(factor, ">="))


@move("==", order=NORMAL_FORM)
def vanishing_factor(problem: Problem) -> Iterator[Option]:
    c, m = problem.algebra.factor(problem.poly)
    candidates = [atom for atom, e in m if e >= 1 and problem.algebra.signs.of_atom(atom) & ZERO_SIGN]
    candidates = [atom for atom in candidates if not problem.samples.strict_sign(atom)]
    for atom in candidates:
        zero = relation(atom, "==")
        if zero is not problem.goal.claim:
            rest = product_term(c, tuple((a, e - (a is atom)) for a, e in m if e != 1 or a is not atom))
            yield Option("factor", methodcaller("combine", [zero, rest]), 0, commits=len(candidates) == 1)
