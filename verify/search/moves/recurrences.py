"""Orthogonal polynomials and Bessel functions by their recurrences: a common basis, and induction on the degree."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import term_of
from ...kernel.errors import require
from ...kernel.functions import FUNCTIONS
from ...kernel.terms import (
    INT,
    ONE,
    OO,
    PI,
    RELATIONS,
    ZERO,
    Term,
    call,
    conjunction,
    margin,
    relation,
    substitute,
    subterms,
)
from ..families import POLYNOMIALS, argument_variables, has_member, in_one_basis, is_member, members_of, weights_for
from ..holes import Hole
from ..lines import follow_slope, without_faces_where_zero
from ..problem import AS_WRITTEN, CASES, INEQUALITIES, MIXED, NORMAL_FORM, SIGNED, SPECIFIC, Option, Problem, move
from ..shapes import range_of, slope_of
from .cases import by_residue
from .differences import induction_step


@move(*SIGNED, order=AS_WRITTEN - 1)
def a_hypothesis_in_other_members(problem: Problem) -> Iterator[Option]:
    for fact in problem.goal.facts if has_member(problem.term) else ():
        if fact.op in RELATIONS and has_member(fact) and problem.samples.vanishes(problem.term - margin(fact)[0]):
            yield Option(f"the same as {fact}", methodcaller("combine", [fact]), -3)


@move(*SIGNED, order=SPECIFIC - 3)
def common_basis(problem: Problem) -> Iterator[Option]:
    """Writes the claim and the hypotheses through the same two members."""
    if not members_of(problem.poly):
        return
    algebra = problem.algebra
    facts = [fact for fact in problem.hypotheses if fact.op != "!=" and has_member(fact)]
    ps = [problem.poly, *(algebra.normal(margin(fact)[0]) for fact in facts)]
    if len(members_of(*ps)) < 2:
        return
    higher = in_one_basis(algebra, ps[:1], offset=1)[0]
    if higher != problem.poly and algebra.sign(higher) & MIXED != MIXED:
        yield Option("raise the degrees", methodcaller("restate", relation(term_of(higher), problem.op)), 0)
    claim, *reduced = in_one_basis(algebra, ps)
    restated = {relation(term_of(p), margin(fact)[1]): fact for fact, p in zip(facts, reduced, strict=True)}
    restated = {new: old for new, old in restated.items() if algebra.normal(new.args[0]) not in ps}

    def run(hole: Hole) -> None:
        for new, old in restated.items():
            lemma, hole = hole.have(new)
            lemma.stated().conclude_from(old)
        hole.restate(relation(term_of(claim), problem.op))

    if restated or claim != problem.poly:
        yield Option("by the recurrences", run, -2 if len(members_of(*ps)) > len(members_of(claim, *reduced)) else 0)


@move(*INEQUALITIES, order=SPECIFIC - 1, depth=1)
def slope_of_one_member(problem: Problem) -> Iterator[Option]:
    """The slope looks harder than the claim, but it is one member again, which a lemma may bound."""
    for x in problem.variables:
        members = [member for member in members_of(problem.poly) if x in member.free]
        if len(members) != 1 or x not in argument_variables(problem, members):
            continue
        slope = slope_of(problem.algebra, problem.term, x)
        if any(atom.op == "piecewise" for atom in polys.atoms_of(slope)):
            yield Option("degree 0 apart", methodcaller("split", relation(members[0].args[0], ">=", 1)), 0)
        elif len(members_of(slope)) == 1 and (sign := problem.likely_sign(slope)) in (POSITIVE, NEGATIVE):
            run = partial(follow_slope, problem.search, x=x, rising=sign == POSITIVE)
            yield Option(f"monotone in {x}", run, -1)


def _degree_variables(problem: Problem) -> list[Term]:
    members = [t for t in subterms(*problem.atoms) if t.op in POLYNOMIALS]
    return [
        n
        for n in problem.variables
        if n.sort == INT and any(n in t.args[0].free for t in members) and range_of(problem, n).lower
    ]


def _is_in_an_induction(problem: Problem) -> bool:
    return any(fact.op == "forall" and fact.free and has_member(fact) for fact in problem.goal.facts)


@move(*SIGNED, order=NORMAL_FORM - 1, depth=1)
def induction_on_the_degree(problem: Problem) -> Iterator[Option]:
    if not members_of(problem.poly) or _is_in_an_induction(problem):
        return
    is_quadratic = any(e > 1 and is_member(atom) for m in problem.poly for atom, e in m)
    for n in _degree_variables(problem):
        yield Option(f"two steps in {n}", partial(_two_steps, problem, n, False), 0)
        if problem.op != "==":
            yield Option(f"growth in {n}", partial(_two_steps, problem, n, True), 1)
        yield Option(
            f"induction on {n}", partial(_one_step, problem, n), 1 if problem.op == "==" else 2 if is_quadratic else 3
        )


def _one_step(problem: Problem, n: Term, hole: Hole) -> None:
    induction_step(problem.search, hole, n).refund = 1


def _two_steps(problem: Problem, n: Term, grows: bool, hole: Hole) -> None:
    """F(n + 2) = a*F(n + 1) + b*F(n) + rest.

    If b is negative, what carries over is F(n + 1) >= r*F(n). The rate r is 1 or, if F `grows`, half of a.
    """
    algebra, op = problem.algebra, problem.op
    now = problem.term
    following = substitute(now, {n: n + 1})
    last = substitute(following, {n: n + 1})
    a, b, rest = map(term_of, weights_for(algebra, *map(algebra.normal, (last, following, now))))
    here, ahead = relation(now, op), relation(following, op)
    is_falling = op != "==" and problem.samples.strict_sign(b) == NEGATIVE
    require(is_falling or not grows, "no rate is needed")
    if is_falling:
        next_rate = a / 2 if grows else ONE
        rate = substitute(next_rate, {n: n - 1})
        second, weights = relation(following - rate * now, ">="), (a - next_rate + b / rate, -b / rate)
    else:
        second, weights = ahead, (a, b)
    pair = hole.have(conjunction([here, second]))[0]
    first_step, second_step = induction_step(problem.search, pair, n).stated().apply("intro")
    if is_falling:
        first_step.combine([here, relation(rate, ">")], [second])
    factors = [weight if op == "==" else relation(weight, ">=") for weight in weights]
    second_step.combine([ahead, factors[0]], [second if is_falling else here, factors[1]], [relation(rest, second.op)])


@move(*SIGNED, order=CASES + 2)
def quarter_turns(problem: Problem) -> Iterator[Option]:
    """cos(n*pi/2), as in the values of the polynomials at 0, goes by the parity of n."""
    for t in subterms(*problem.atoms):
        if t.op in ("sin", "cos"):
            for n in (n for n in problem.variables if n.sort == INT and t.free == {n}):
                if problem.algebra.are_equal(t.args[0], n * PI / 2):
                    yield Option(f"{n} mod 2", partial(by_residue, n, 2), 0, commits=True)
                    return


@move(*SIGNED, order=CASES + 2, depth=1)
def regions_of_the_first_kind(problem: Problem) -> Iterator[Option]:
    """T_n is a cosine on [-1, 1] and a hyperbolic one outside. Inside another function it is put so at once."""
    for member in (t for t in problem.parts if t.op == "chebyshevt" and t.args[0].free):
        n, x = member.args
        edges = [edge for edge in (1, -1) if problem.samples.strict_sign(x - edge) == MIXED]
        if edges:
            yield Option(f"{x} against {edges[0]}", methodcaller("split", relation(x * edges[0], ">", 1)), 0)
            return
        is_inner = any(member in t.args for t in problem.parts if t.op in FUNCTIONS and t.op != "abs")
        if is_inner and problem.samples.allows(relation(x * x, "<=", 1)):
            cosine = call("cos", n * call("acos", x))
            yield Option(f"{member} as a cosine", methodcaller("apply", "rewrite", old=member, new=cosine), -1)


@move(*SIGNED, order=CASES + 2, depth=1)
def poles_of_the_second_kind(problem: Problem) -> Iterator[Option]:
    """U_n(cos(t)) is a quotient of sines, except where sin(t) vanishes."""
    for member in members_of(problem.poly):
        if member.op == "gegenbauer" and member.args[1] is ONE and member.args[2].op == "cos":
            sine = call("sin", member.args[2].args[0])
            if problem.samples.strict_sign(sine) == POSITIVE:
                yield Option(f"{sine} > 0", partial(_off_the_poles, problem, sine), 0)
                return


def _off_the_poles(problem: Problem, sine: Term, hole: Hole) -> None:
    without_faces_where_zero(problem.search, hole, sine).knowing(relation(sine, ">"))


@move(*SIGNED, order=AS_WRITTEN + 3, depth=1)
def bessel_representations(problem: Problem) -> Iterator[Option]:
    """Beside an integral or a series, the integral or the series of a Bessel function."""
    for function in (t for t in problem.parts if t.op in ("besseli", "besselj")):
        for name, op, ends in (("integral", "integral", (ZERO, PI)), ("series", "sum", (ZERO, OO))):
            is_there = any(t.op == op and t.args[2:] == ends for t in problem.parts)
            if is_there and not any(function in subterms(fact) for fact in problem.hypotheses):
                run = methodcaller("axiom", f"{function.op}_{name}", *function.args)
                yield Option(f"the {name} of {function}", run)
