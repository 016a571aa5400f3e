"""A polynomial in several atoms as a sum of squares times products of the hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import combinations, combinations_with_replacement, islice, product
from math import prod
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from ...kernel.algebra import polys
from ...kernel.algebra.core import is_sum
from ...kernel.algebra.facts import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import Poly, scale, subtract, term_of
from ...kernel.clock import start_up
from ...kernel.errors import Rejected
from ...kernel.terms import Term, call, num, relation
from ..holes import Hole
from ..problem import GENERAL, INEQUALITIES, SPECIFIC, Option, Problem, move

MAX_ATOMS = 9
MAX_DEGREE = 12
MAX_WEIGHTS = 80
MAX_MONOMIALS = 500
_VALUES = [fmpq(k, 60) for k in (0, 60, -60, 120, 180, -120, 420, 3600, -2400, 30, 20, 15, -30, 1, 54, 66)]
_OPS = {POSITIVE: ">", NONNEGATIVE: ">=", ZERO_SIGN: "=="}


class Constraint(NamedTuple):
    polynomial: fmpq_mpoly
    formula: Term


def _is_polynomial(p: Poly) -> bool:
    return all(e > 0 for m in p for _, e in m)


def _signs(problem: Problem) -> list[tuple[Poly, int]]:
    """What the facts and the table of bounds say of the claim's atoms, and of the atoms that the facts tie to them."""
    algebra, atoms = problem.algebra, list(problem.atoms)
    found = [
        (p, sign)
        for p, sign in algebra.facts.signs
        if sign != NONZERO and sum(map(len, p)) + sum(e != 1 for m in p for _, e in m) > 1 and _is_polynomial(p)
    ]
    found = [(p, sign) for p, sign in found if not set(atoms).isdisjoint(polys.atoms_of(p))]
    inner = [algebra.normal(atom) for atom in atoms if is_sum(atom)]
    for atom in dict.fromkeys([*atoms, *(a for p in [*inner, *(p for p, _ in found)] for a in polys.atoms_of(p))]):
        alone = polys.single(atom)
        if is_sum(atom) or atom.op == "num":
            continue
        sides = algebra.signs.range_of(atom)[0] if atom.free else ((), ())
        for side, direction, end in zip(sides, (1, -1), algebra.signs.numeric_bounds(alone), strict=True):
            bounds = [(b.value, b.is_strict) for b in side[:2] if _is_polynomial(b.value)]
            if not bounds and end is not None:
                bounds = [(polys.constant(fmpq((end * direction * 4096).floor(), 4096) * direction), False)]
            for value, is_strict in bounds:
                found.append((scale(subtract(alone, value), direction), POSITIVE if is_strict else NONNEGATIVE))
    turned = [(scale(p, -1), sign & ZERO_SIGN | POSITIVE) if sign & NEGATIVE else (p, sign) for p, sign in found]
    return list({polys.key_of(scale(p, 1 / abs(polys.primitive(p)[0]))): (p, sign) for p, sign in turned}.values())


class System:
    """The claim and its constraints as polynomials in generators, each of which is an atom or a root of one."""

    def __init__(self, problem: Problem) -> None:
        signs = _signs(problem)
        radicands = [problem.algebra.normal(atom) for atom in problem.atoms if is_sum(atom) or atom.op == "num"]
        if not all(map(_is_polynomial, [problem.poly, *radicands])):
            raise Rejected("this is not a polynomial")
        self.ring = polys.Ring(problem.poly, *radicands, *(p for p, _ in signs))
        roots, lift = self.ring.roots, self.ring.lift
        if len(roots) > MAX_ATOMS:
            raise Rejected("there are too many atoms")
        self.target, self.one, self.generators = lift(problem.poly), lift(polys.UNIT), self.ring.context.gens()
        constraints = [Constraint(lift(p), relation(term_of(p), _OPS[sign])) for p, sign in signs]
        for (atom, root), g in zip(roots.items(), self.generators, strict=True):
            if root > 1:
                constraints = [c for c in constraints if c.polynomial != g**root]
                constraints.append(self._stated(g, ">" if problem.algebra.signs.of_atom(atom) == POSITIVE else ">="))
            if atom in problem.atoms and (is_sum(atom) or atom.op == "num"):
                constraints.append(self._stated(g**root - lift(problem.algebra.normal(atom)), "=="))
            if atom.op == "sin" and (cosine := call("cos", atom.args[0])) in roots:
                constraints.append(self._stated(g ** (2 * root) + lift(polys.single(cosine, 2)) - 1, "=="))
        self.equations = [c for c in constraints if c.formula.op == "=="]
        self.inequalities = [c for c in constraints if c.formula.op != "=="]
        self.is_homogeneous = all(
            len(set(map(sum, q.monoms()))) == 1 for q in [self.target, *(c.polynomial for c in constraints)]
        )

    def _stated(self, q: fmpq_mpoly, op: str) -> Constraint:
        return Constraint(q, relation(self.term(q), op))

    def term(self, q: fmpq_mpoly) -> Term:
        return term_of(self.ring.lower(q))

    @cached_property
    def values(self) -> list[tuple[list[fmpq], fmpq]]:
        """Simple points that meet the constraints, and the target there."""
        random, count = Random(0), len(self.generators)
        points = [list(point) for point in islice(product(_VALUES[:3], repeat=count), 729)]
        points += [[value] * count for value in _VALUES] + [random.choices(_VALUES, k=count) for _ in range(600)]
        return [
            (point, self.target(*point))
            for point in points
            if all(c.polynomial(*point) >= 0 for c in self.inequalities)
            and not any(c.polynomial(*point) for c in self.equations)
        ]

    def monomials(self, degree: int) -> list[fmpq_mpoly]:
        """Those that may be needed to make up this degree, the highest first."""
        choices = combinations_with_replacement([*self.generators, *[self.one] * (not self.is_homogeneous)], degree)
        found = [prod(factors, start=self.one) for factors in islice(choices, MAX_MONOMIALS + 1)]
        if len(found) > MAX_MONOMIALS:
            raise Rejected("the degree is too high")
        return found

    def weights(self, degree: int) -> list[tuple[Constraint, ...]]:
        """Products of different inequalities, the shortest first."""
        subsets = (s for size in range(degree + 1) for s in combinations(self.inequalities, size))
        fitting = (
            s for s in islice(subsets, 20 * MAX_WEIGHTS) if sum(c.polynomial.total_degree() for c in s) <= degree
        )
        return list(islice(fitting, MAX_WEIGHTS))

    def multiplier(self) -> fmpq_mpoly:
        """Positive, except perhaps where all the generators vanish."""
        is_signed = all(any(c.polynomial == g for c in self.inequalities) for g in self.generators)
        return sum((g if is_signed else g * g for g in self.generators), self.one * int(not self.is_homogeneous))


def _is_in_variables_alone(problem: Problem) -> bool:
    return len(problem.atoms) > 2 and all(atom.op in ("var", "opaque") for atom in problem.atoms)


@move(*INEQUALITIES, order=SPECIFIC, depth=1)
def squares_of_variables(problem: Problem) -> Iterator[Option]:
    if _is_in_variables_alone(problem):
        yield from _options(problem, -1)


@move(*INEQUALITIES, order=GENERAL - 1, depth=2)
def squares_of_atoms(problem: Problem) -> Iterator[Option]:
    if len(problem.atoms) > 1 and not _is_in_variables_alone(problem):
        yield from _options(problem, 0)


def _options(problem: Problem, least_cost: int) -> Iterator[Option]:
    system = System(problem)
    degree = max(int(q.total_degree()) for q in [system.target, *(c.polynomial for c in system.equations)])
    is_free = all(atom.op in ("var", "opaque", "sin", "cos", "num") or is_sum(atom) for atom in system.ring.roots)
    if degree > MAX_DEGREE or not (is_free or system.values) or any(value < 0 for _, value in system.values):
        return
    degree = max(
        [degree, *(int(c.polynomial.total_degree()) for c in system.inequalities if not system.is_homogeneous)]
    )
    # Several logarithms are seldom so independent that a polynomial identity in them can serve.
    least_cost += 3 * (sum(atom.op == "log" and bool(atom.free) for atom in problem.atoms) > 2)
    one, multiplier = system.one, system.multiplier()
    levels = [(one, degree)]
    if not system.is_homogeneous and (system.inequalities or system.equations):
        levels += [(one, degree + 1), (one, degree + 2)]
    levels += [(multiplier**k, degree + k * int(multiplier.total_degree())) for k in (1, 2)]
    for factor, total in levels:
        cost = least_cost + (total - degree + 1) // 2
        yield Option(f"squares of degree {total}", partial(_certify, problem, system, factor, total), cost)


def _certify(problem: Problem, system: System, multiplier: fmpq_mpoly, degree: int, hole: Hole) -> None:
    with start_up():
        from ..gram import Block, decompose

    one, blocks, factors = system.one, [], []
    for subset in system.weights(degree):
        weight = prod((c.polynomial for c in subset), start=one)
        left = degree - int(weight.total_degree())
        if not (system.is_homogeneous and left % 2):
            blocks.append(Block(weight, system.monomials(left // 2)))
            factors.append([c.formula for c in subset])
    free = [
        (c, m)
        for c in system.equations
        if (left := degree - int(c.polynomial.total_degree())) >= 0
        for m in system.monomials(left)
    ]
    zeros = [point for point, value in system.values if value == 0]
    problem.search.work += sum(len(block.basis) ** 2 for block in blocks)
    found = decompose(
        multiplier * system.target, blocks, [c.polynomial * m for c, m in free], zeros, problem.search.budget
    )
    if found is None:
        raise Rejected("no sum of squares was found")
    summands = [
        [relation(num(c), ">"), *formulas, *([] if q == one else [_square(problem, system.term(q))])]
        for formulas, squares in zip(factors, found.squares, strict=True)
        for c, q in squares
    ]
    for equation in system.equations:
        if cofactor := sum((k * m for (c, m), k in zip(free, found.multiples, strict=True) if c is equation), 0 * one):
            summands.append([equation.formula, system.term(cofactor)])
    if multiplier == one:
        hole.combine(*summands)
        return
    scaling = system.term(multiplier)
    multiplied = relation(scaling * problem.term, problem.op)
    lemma, hole = hole.have(multiplied)
    lemma.stated().combine(*summands)
    for g in system.generators:
        if problem.algebra.sign_of(scaling) == POSITIVE:
            break
        off_zero, hole = hole.split(relation(system.term(g), "!="))
        off_zero.combine([relation(1 / scaling, ">"), multiplied])
    else:
        return
    hole.combine([relation(1 / scaling, ">"), multiplied])


def _square(problem: Problem, term: Term) -> Term:
    is_positive = problem.op == ">" and not problem.algebra.sign_of(term) & ZERO_SIGN
    return relation(term**2, ">" if is_positive else ">=")
