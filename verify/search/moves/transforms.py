"""Applying an increasing function to both sides, and replacing an atom by a bound."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import lcm
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra import algebra_of, polys
from ...kernel.algebra.core import is_sum
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Poly, scale, subtract, term_of
from ...kernel.terms import Term, call, num, relation
from ..holes import Hole
from ..lines import without_faces_where_zero
from ..problem import GENERAL, INEQUALITIES, MIXED, SIGNED, SPECIFIC, Option, Problem, move
from ..shapes import GROWING, difficulty, grouped

_SUFFIX = {">": "lt", ">=": "le", "==": "eq"}


def _factored(problem: Problem, p: Poly) -> Term:
    return polys.product_term(*problem.algebra.factor(p))


@move(*SIGNED, order=SPECIFIC + 5)
def logarithms(problem: Problem) -> Iterator[Option]:
    """Compares the logarithms of one product of powers and of the rest."""
    groups = grouped(problem.poly, lambda atom: atom.op in ("exp", "gamma") and bool(atom.free))
    if len(groups) < 2 and not problem.term.free:
        groups = {m: polys.constant(c) for m, c in problem.poly.items()} if problem.op == "==" else {}
    labels = [atom for label in groups for atom, _ in label if atom.free]
    is_hard = any(
        atom.op == "gamma" or len(polys.atoms_of(problem.algebra.normal(atom.args[0]))) > 1 for atom in labels
    )
    for label in sorted(filter(None, groups), key=len, reverse=True)[: 1 if len(groups) == 2 else 3]:
        alone = problem.algebra.product({label: fmpq(1)}, groups[label])
        rest = subtract(problem.poly, alone)
        sign = problem.likely_sign(alone)
        if sign == MIXED:
            sign = problem.likely_sign(rest) ^ MIXED
        if sign in (POSITIVE, NEGATIVE):
            large, small = (alone, scale(rest, -1)) if sign == POSITIVE else (rest, scale(alone, -1))
            if sign == NEGATIVE and problem.op == "==":
                large, small = small, large
            has_root = any(e.denominator > 1 and is_sum(a) and difficulty([a])[0] for m in problem.poly for a, e in m)
            is_poor = len(groups) > 2 or has_root or any(atom.op in ("sum", "integral") for atom in problem.atoms)
            cost = 2 if is_poor else -2 if is_hard and _is_plainly_positive(problem, large) else 1
            yield Option("logarithms", partial(_by_logarithms, problem, small, large), cost)


def _is_plainly_positive(problem: Problem, p: Poly) -> bool:
    return not problem.algebra.sign(p) & NEGATIVE


def _by_logarithms(problem: Problem, small: Poly, large: Poly, hole: Hole) -> None:
    a, b = _factored(problem, small), _factored(problem, large)
    hole = without_faces_where_zero(problem.search, without_faces_where_zero(problem.search, hole, a), b)
    if algebra_of(hole.goal.facts).sign(small) != POSITIVE and problem.op != "==":
        hole, trivial = hole.split(relation(a, ">"))
        trivial.combine([relation(b, problem.op)], [relation(a, "<=")])
    hole.axiom(f"log_reflects_{_SUFFIX[problem.op]}", a, b)


@move(*INEQUALITIES, order=SPECIFIC - 1.5)
def logarithms_of_a_hypothesis(problem: Problem) -> Iterator[Option]:
    """For a claim about exponents, from a comparison of two powers."""
    if any(atom.op == "exp" and atom.free for atom in problem.atoms):
        return
    for fact in (fact for fact in problem.hypotheses if fact.op in ("<", "<=", ">", ">=")):
        small, large = fact.args if fact.op[0] == "<" else fact.args[::-1]
        forms = [problem.algebra.normal(side) for side in (small, large)]
        has_power = any(atom.op == "exp" and atom.free for p in forms for atom in polys.atoms_of(p))
        if has_power and all(len(p) == 1 and problem.algebra.sign(p) == POSITIVE for p in forms):
            yield Option(f"logarithms of {fact}", partial(_fact_in_logarithms, problem, fact, small, large), -1)


def _fact_in_logarithms(problem: Problem, fact: Term, small: Term, large: Term, hole: Hole) -> None:
    logarithms = [term_of(problem.algebra.normal(call("log", side))) for side in (small, large)]
    name = "exp_reflects_" + _SUFFIX[fact.op.replace("<", ">")]
    *_, exponentiated, rest = hole.apply("axiom", name=name, values=logarithms)
    exponentiated.stated().conclude_from(fact)
    rest.without(fact)


@move(*SIGNED, order=SPECIFIC + 5)
def exponentials(problem: Problem) -> Iterator[Option]:
    """Undoes logarithms that have numbers for coefficients."""
    logs: Poly = {m: c for m, c in problem.poly.items() if len(m) == 1 and m[0][0].op == "log" and m[0][1] == 1}
    rest = subtract(problem.poly, logs)
    if not any(m[0][0].free for m in logs) or any(atom.op in ("log", "gamma") for atom in polys.atoms_of(rest)):
        return
    if any(m[0][0].args[0].op == "gamma" for m in logs) or max(abs(c.p) * c.q for c in logs.values()) > 12:
        return
    large = {m: c for m, c in problem.poly.items() if c > 0}
    sides = term_of(subtract(large, problem.poly)), term_of(large)
    is_plain = all(len(m) == 1 and m[0][1] == 1 and m[0][0].op == "var" for m in rest if m)
    has_exp = any(t.op == "exp" and t.free for t in problem.parts)
    cost = 0 if not any(atom.free for atom in polys.atoms_of(rest)) else 1 if is_plain and has_exp else 3
    yield Option("exponentials", methodcaller("axiom", f"exp_reflects_{_SUFFIX[problem.op]}", *sides), cost)


@move(*SIGNED, order=SPECIFIC + 6)
def powers(problem: Problem) -> Iterator[Option]:
    """a + b*root: raises both sides to the power that removes the root."""
    is_algebraic = not any(atom.free and atom.op in (*GROWING, "log") for atom in problem.atoms)
    for atom in problem.atoms:
        by_power = polys.by_powers(problem.poly, atom)
        root = lcm(*(e.denominator for e in by_power))
        if (
            root == 1
            or root > 6
            or (problem.term.free and not atom.free)
            or atom.op == "exp"
            or len({e % 1 for e in by_power}) != 2
        ):
            continue
        with_root = {m: c for m, c in problem.poly.items() if any(a is atom and e.denominator > 1 for a, e in m)}
        rest = subtract(problem.poly, with_root)
        sign = problem.likely_sign(with_root)
        if sign == MIXED:
            condition = relation(_factored(problem, with_root), ">=")
            yield Option(f"whether {condition}", methodcaller("split", condition), 1)
        elif sign:
            large, small = (with_root, scale(rest, -1)) if sign == POSITIVE else (rest, scale(with_root, -1))
            is_deep = any(is_sum(other) and other.depth > atom.depth for other in problem.atoms)
            cost = 0 if (is_algebraic or difficulty([atom])[0]) and atom.op != "var" else 1 if atom.op != "var" else 2
            yield Option(f"raise to the power {root}", partial(_by_powers, problem, small, large, root), cost + is_deep)


def _by_powers(problem: Problem, small: Poly, large: Poly, root: int, hole: Hole) -> None:
    a, b = term_of(small), term_of(large)
    if problem.algebra.sign(small) & NEGATIVE and problem.op != "==":
        hole, trivial = hole.split(relation(a, ">="))
        trivial.combine([relation(b, ">=")], [relation(a, "<")])
    hole.axiom(f"power_reflects_{_SUFFIX[problem.op]}", a, b, num(root))


@move("==", order=SPECIFIC + 6)
def sines(problem: Problem) -> Iterator[Option]:
    """An identity between angles becomes an algebraic one."""
    angles = [m[0][0] for m in problem.poly if len(m) == 1 and m[0][1] == 1 and m[0][0].op in ("asin", "atan", "pi")]
    if len(angles) == len(problem.poly) > 1:
        whole = lcm(*(int(c.q) for m, c in problem.poly.items() if m[0][0].op != "pi"))
        yield Option("sines", methodcaller("axiom", "sin_reflects_zero", term_of(scale(problem.poly, whole))), 0)


def with_atom_replaced(problem: Problem, atom: Term, value: Poly) -> Poly:
    """Replaces an atom where it stands as a factor, and not inside other atoms."""
    algebra, term = problem.algebra, term_of(value)
    parts = polys.by_powers(problem.poly, atom).items()
    return polys.add(*(algebra.product(c, algebra.normal(term ** polys.number_of(e))) for e, c in parts))


def weakened(problem: Problem, name: str, smaller: Poly, cost: int) -> Iterator[Option]:
    """The margin is at least another, which has the sign asked."""
    excess = term_of(subtract(problem.poly, smaller))
    for ops in ((problem.op, ">="), (">=", ">"))[: 1 + (problem.op == ">")]:
        claims = [relation(term_of(smaller), ops[0]), relation(excess, ops[1])]
        if all(map(problem.samples.allows, claims)) and smaller and not problem.samples.vanishes(excess):
            if ops[0] == ">" and problem.samples.touches_zero(claims[0].args[0]):
                continue
            yield Option(name, methodcaller("combine", *([claim] for claim in claims)), cost)
            return


@move(*INEQUALITIES, order=GENERAL - 1, depth=1)
def bounded_atoms(problem: Problem) -> Iterator[Option]:
    for atom in problem.atoms:
        if atom.free and atom.op not in ("var", "add", "sub", "neg") and len(problem.samples):
            bounds = problem.algebra.signs.range_of(atom)[0]
            for value in {polys.key_of(b.value): b.value for side in bounds for b in side}.values():
                if value or min(polys.by_powers(problem.poly, atom)) >= 0:
                    smaller = with_atom_replaced(problem, atom, value)
                    yield from weakened(problem, f"{atom} by {term_of(value)}", smaller, 1)
