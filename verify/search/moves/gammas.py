"""Products of factorials, binomials and gamma functions: the ratio of consecutive terms, and Legendre's duplication."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import product_term, scale, subtract, term_of
from ...kernel.axioms import axiom_statement
from ...kernel.terms import INT, ONE, OO, Term, num, relation, substitute, subterms, var
from ..families import cancelled
from ..holes import Hole
from ..problem import GENERAL, INEQUALITIES, MIXED, SIGNED, SPECIFIC, Option, Problem, move
from ..shapes import doubtful_factors, grouped, is_transcendental, range_of
from .differences import induction_step
from .factors import split_at_zero


@move(*INEQUALITIES, order=SPECIFIC + 3)
def term_ratio(problem: Problem) -> Iterator[Option]:
    """Two products whose quotient changes by a rational factor from n to n + 1, always in the same direction."""
    algebra, samples = problem.algebra, problem.samples
    for n in problem.variables:
        if n.sort != INT or not any(atom.op == "gamma" and n in atom.free for atom in problem.atoms):
            continue
        groups = grouped(problem.poly, partial(is_transcendental, x=n))
        parts = {problem.likely_sign(p := algebra.product({m: fmpq(1)}, c)): p for m, c in groups.items()}
        if len(groups) != 2 or set(parts) != {POSITIVE, NEGATIVE}:
            continue
        (c, large), (d, small) = algebra.factor(parts[POSITIVE]), algebra.factor(scale(parts[NEGATIVE], -1))
        quotient = product_term(c / d, polys.monomial(large + polys.raised(small, -1)))
        ratio = cancelled(algebra, algebra.normal(substitute(quotient, {n: n + 1}) / quotient))
        if any(is_transcendental(atom, n) for atom in polys.atoms_of(ratio)):
            continue
        gain = subtract(ratio, polys.UNIT)
        if samples.strict_sign(gain) == MIXED:
            for factor in doubtful_factors(algebra, gain):
                yield Option(f"either side of the peak in {n}", partial(split_at_zero, problem, factor), 0)
        elif samples.strict_sign(gain) != NEGATIVE:
            least = algebra.signs.numeric_bounds(polys.single(n))[0]
            line = range_of(problem, n)
            starts = [num(least.ceil())] if least is not None and not line.upper and line.end(0).term.free else []
            for start in [*starts, None] if line.lower else ():
                run = partial(_induct, problem, n, start, product_term(d, small), quotient, term_of(gain))
                yield Option(f"the ratio of terms in {n}", run, -2)


def _induct(problem: Problem, n: Term, start: Term | None, small: Term, quotient: Term, gain: Term, hole: Hole) -> None:
    """From the `start`, if one is given: there the base case may be plainer than at the end of n's own range."""
    claim = relation(quotient, problem.op, ONE)
    hole = hole.combine([relation(small, ">"), claim])[claim].stated()
    if start is None:
        step = induction_step(problem.search, hole, n)
    else:
        step = hole.apply("induct", variable=n, lo=start, hi=OO)[-1]
    step.stated().combine([claim], [relation(quotient, ">"), relation(gain, ">=")])


@move(*SIGNED, order=GENERAL - 4, depth=1)
def duplication(problem: Problem) -> Iterator[Option]:
    """Writes gamma(2*z) through gamma(z) and gamma(z + 1/2), if one of those is there too."""
    algebra = problem.algebra
    gammas = [t for t in subterms(*problem.atoms) if t.op == "gamma" and t.free and t.free <= problem.term.free]
    for double in gammas:
        gaps = (polys.as_number(algebra.normal(double.args[0] - 2 * other.args[0])) for other in gammas)
        if any(gap is not None and gap.q == 1 for gap in gaps):
            yield Option(f"halve {double}", partial(_halve, problem, double), -2 if problem.op == "==" else 1)


def _halve(problem: Problem, double: Term, hole: Hole) -> None:
    z = term_of(problem.algebra.normal(double.args[0] / 2))
    value = substitute(axiom_statement("gamma_duplication").claim.args[1], {var("x"): z})
    equation, _ = hole.restate(relation(term_of(problem.poly), problem.op)).apply("rewrite", old=double, new=value)
    equation.axiom("gamma_duplication", z)
