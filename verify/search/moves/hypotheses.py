"""Using facts: linear combinations, eliminating an atom with a hypothesis, and instances of quantified facts."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from functools import partial
from operator import methodcaller

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import Poly, scale, subtract, term_of
from ...kernel.errors import Rejected
from ...kernel.statements import Statement
from ...kernel.terms import INT, ONE, RELATIONS, Term, conjuncts, margin, negation, num, relation, substitute, subterms
from ..holes import Hole
from ..linear import nonnegative_combination
from ..matching import instances
from ..problem import AS_WRITTEN, GENERAL, INEQUALITIES, SIGNED, Option, Problem, move
from ..shapes import difficulty, doubtful_factors, zeros
from .structure import refute_hypothesis

MAX_COLUMNS = 120
CONDITION_DEPTH = 2
_LINEAR = ("var", "add", "sub", "neg", "mul")


def _is_bound(fact: Term) -> bool:
    is_linear = all(
        t.op in _LINEAR and (t.op != "mul" or not all(a.free for a in t.args)) for t in subterms(*fact.args) if t.free
    )
    return fact.op != "==" and len(fact.free) == 1 and is_linear


def _usable(problem: Problem) -> list[tuple[Term, Poly]]:
    facts = [fact for fact in problem.goal.facts if fact.op in RELATIONS and fact.op != "!=" and fact.size < 3000]
    return [(fact, p) for fact in facts if (p := problem.algebra.normal(margin(fact)[0]))]


@move(*SIGNED, order=AS_WRITTEN)
def linear_combination(problem: Problem) -> Iterator[Option]:
    """The margin as a sum of facts and of monomials of evident sign, with numbers for weights."""
    if all(map(_is_bound, problem.hypotheses)):
        return
    columns: list[tuple[list[Term], Poly]] = []
    for fact, p in _usable(problem):
        if fact.op == "==":
            columns += [([fact], p), ([fact, -ONE], scale(p, -1))]
        elif problem.op != "==":
            columns.append(([fact], p))
    for m in (
        dict.fromkeys(m for p in (problem.poly, *(p for _, p in columns)) for m in p) if problem.op != "==" else ()
    ):
        sign = problem.algebra.signs.of_product(fmpq(1), m)
        if sign & (POSITIVE | NEGATIVE) in (POSITIVE, NEGATIVE):
            signed = {m: fmpq(1 if sign & POSITIVE else -1)}
            columns.append(([relation(term_of(signed), ">=" if sign & ZERO_SIGN else ">")], signed))
    if len(columns) > MAX_COLUMNS:
        return
    matrix: list[dict[Hashable, fmpq]] = [dict(p.items()) for _, p in columns]
    target: dict[Hashable, fmpq] = dict(problem.poly.items())
    if problem.op == ">":
        # A multiple of the margin, of which strict facts make up a weight of 1.
        for column, (factors, _) in zip(matrix, columns, strict=True):
            column["strict"] = fmpq(int(factors[0].op in ("<", ">")))
        matrix, target = [*matrix, dict(scale(problem.poly, -1).items())], {"strict": fmpq(1)}
    weights = nonnegative_combination(matrix, target)
    if weights is not None and (multiple := weights.pop() if problem.op == ">" else fmpq(1)):
        summands = [
            [*factors, *([relation(num(w / multiple), ">")] if w != multiple else [])]
            for (factors, _), w in zip(columns, weights, strict=True)
            if w
        ]
        yield Option("add up the facts", methodcaller("combine", *summands), 0)


@move(*SIGNED, order=AS_WRITTEN + 1, depth=1)
def subtract_a_hypothesis(problem: Problem) -> Iterator[Option]:
    """Subtracts the multiple of a hypothesis that removes an atom, or the leading power of one."""
    algebra, found = problem.algebra, {}
    for fact, p in _usable(problem) if problem.poly else ():
        if _is_bound(fact) or fact not in problem.hypotheses or (problem.op == "==" and fact.op != "=="):
            continue
        weights = [polys.constant(problem.poly[m] / c) for m, c in p.items() if m and m in problem.poly]
        for atom in (atom for atom in polys.atoms_of(p) if atom.free or atom.op == "opaque"):
            (e, ours), (d, theirs) = (max(polys.by_powers(q, atom).items()) for q in (problem.poly, p))
            if e >= d > 0:
                power = polys.single(atom, e - d) if e > d else polys.UNIT
                weights.append(algebra.product(ours, power, algebra.inverse(theirs)))
        for weight in {polys.key_of(w): w for w in weights}.values():
            if (
                fact.op == "=="
                or problem.likely_sign(weight) == POSITIVE
                or (not len(problem.samples) or not any(problem.samples.signs(term_of(weight))))
                and algebra.sign(weight) & POSITIVE
            ):
                rest = subtract(problem.poly, algebra.product(weight, p))
                is_strict = problem.op == ">" and fact.op in ("<", ">") and algebra.sign(weight) == POSITIVE
                claim = relation(term_of(rest), ">=" if is_strict else problem.op)
                if problem.samples.allows(claim):
                    factor = (
                        term_of(weight) if fact.op == "==" else relation(term_of(weight), ">" if is_strict else ">=")
                    )
                    left = [claim.args[0]] if problem.op == "==" else doubtful_factors(algebra, rest)
                    found[claim] = difficulty(left), [fact, factor]
    here = difficulty([term_of(problem.poly)])
    for claim, (hardness, used) in sorted(found.items(), key=lambda item: item[1][0])[:4]:
        yield Option(f"subtract {used[0]}", methodcaller("combine", used, [claim]), 1 if hardness < here else 2)


@move(*SIGNED, "!=", order=GENERAL - 3)
def solve_an_equation(problem: Problem) -> Iterator[Option]:
    for fact in problem.hypotheses:
        if fact.op != "==":
            continue
        for side, other in (fact.args, fact.args[::-1]):
            if side.op != "num" and side in problem.parts and side not in subterms(other) and side.size >= other.size:
                yield Option(f"rewrite {side}", methodcaller("apply", "rewrite", old=side, new=other), 1)
        for x in sorted(fact.free, key=problem.algebra.facts.rank, reverse=True):
            for value in zeros(problem.algebra, problem.algebra.normal(margin(fact)[0]), x):
                if x not in value.free and (x.sort != INT or value.sort == INT):
                    yield Option(f"{x} = {value}", methodcaller("eliminate", x, value), 1)


def with_instances(problem: Problem, hole: Hole, statement: Statement, given: Mapping[Term, Term] = {}) -> Hole:
    """Adds the instances of a quantified fact that match the goal and whose conditions can be shown."""
    for values in instances(problem, statement, given):
        claim = substitute(statement.claim, dict(zip(statement.variables, values, strict=True)))
        if not all(part in hole.goal.facts for part in conjuncts(claim)):
            *conditions, _ = Hole(hole.goal).apply("use", statement=statement.formula, values=values)
            search = problem.search
            if not any(search.is_hopeless(c.goal) for c in conditions) and all(
                search.close(c, CONDITION_DEPTH) for c in conditions
            ):
                hole = hole.use(statement, values)
    return hole


@move(*SIGNED, "!=", "integer", "defined", order=AS_WRITTEN + 2, depth=1)
def instantiate(problem: Problem) -> Iterator[Option]:
    statements = [Statement.of(f) for f in problem.goal.facts if f.op in ("forall", "implies")]
    statements = [statement for statement in statements if statement.claim.op != "defined"]
    if statements:
        yield Option("instantiate", partial(_instantiate_all, problem, statements))


def _instantiate_all(problem: Problem, statements: list[Statement], hole: Hole) -> None:
    last = hole
    for statement in statements:
        last = with_instances(problem, last, statement)
    if last is hole:
        raise Rejected("there is no new instance")


@move(*INEQUALITIES, order=GENERAL - 0.7, depth=1)
def contrapositive(problem: Problem) -> Iterator[Option]:
    """Proves a hypothesis false from the claim's negation: best where only the claim can be solved for a variable."""
    opposite = negation(problem.goal.claim)
    hard = [fact for fact in problem.hypotheses if not _is_bound(fact) and fact.op not in ("==", "!=")]
    for fact in hard[-2:] if opposite not in problem.goal.facts else ():
        p = problem.algebra.normal(margin(fact)[0])
        last = [x for x in problem.variables if x in fact.free][:1]
        unsolved = [x for x in last if not any(zeros(problem.algebra, p, x))]
        is_implicit = any(any(zeros(problem.algebra, problem.poly, x)) for x in unsolved)
        if is_implicit or difficulty([fact]) > difficulty([problem.goal.claim]):
            cost = 0 if is_implicit and len(hard) == 1 else 3
            yield Option(f"against {fact}", partial(refute_hypothesis, problem, fact, opposite), cost)
