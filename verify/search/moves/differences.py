"""Steps of one in a variable: induction, descent to a limit, and setting the first values aside."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import lcm
from operator import methodcaller

from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Monomial, term_of
from ...kernel.terms import INT, NEG_OO, OO, Term, call, margin, relation, substitute, subterms
from ..engine import Search
from ..holes import Hole
from ..lines import divided, prepared, with_signs_settled
from ..problem import GENERAL, INEQUALITIES, MIXED, SIGNED, Option, Problem, move
from ..shapes import difficulty, doubtful_factors, fraction_of, grouped, range_of
from .cases import MAX_MODULUS, by_residue
from .slopes import divisors, over, positive_product

_STEPPED = ("gamma", "digamma", "polygamma", "sum", "prod", "binomial", "factorial")


def _steps_well(problem: Problem, x: Term) -> bool:
    """Whether x -> x + 1 turns some part of the claim into a multiple or a translate of itself."""
    return any(x in t.free and (t.op in _STEPPED or (x.sort == INT and t.op in ("exp", "pow"))) for t in problem.parts)


def _stride(problem: Problem, x: Term) -> int:
    """The least step that moves the argument of each gamma function by an integer."""
    arguments = [t.args[-1] for t in subterms(*problem.atoms) if x in t.free and t.op in _STEPPED[:3]]
    rates = [problem.algebra.normal(argument).get(((x, 1),)) for argument in arguments]
    return min(lcm(*(int(rate.q) for rate in rates if rate is not None)), MAX_MODULUS)


def _divisors(problem: Problem, x: Term) -> list[Monomial]:
    found = divisors(problem, problem.poly, x)
    for label, coefficient in grouped(problem.poly, lambda atom: x in atom.free and atom.op in _STEPPED).items():
        found.append(tuple((a, e) for a, e in problem.algebra.factor(coefficient)[1] if x in a.free and label))
    turned = (positive_product(problem, m) for m in dict.fromkeys(found))
    return [m for m in turned if not isinstance(m, Term)]


@move(*SIGNED, order=GENERAL - 2, depth=1)
def steps(problem: Problem) -> Iterator[Option]:
    algebra = problem.algebra
    found: list[tuple[tuple[int, int], str, Callable[[Hole], object]]] = []
    here = difficulty([problem.term])
    for x in (x for x in problem.variables if _steps_well(problem, x)):
        line = range_of(problem, x)
        is_special = any(x in t.free and t.op in _STEPPED for t in problem.parts)
        to_remove = ("sum", "prod") if any(x in t.free and t.op == "sum" for t in problem.parts) else _STEPPED
        stride = _stride(problem, x)
        for divisor in _divisors(problem, x):
            problem.search.budget.check()
            term = over(problem.term, divisor)
            step = algebra.normal(substitute(term, {x: x + stride}) - term)
            rest = [a for a, _ in algebra.factor(step)[1]] if problem.op == "==" else doubtful_factors(algebra, step)
            there = difficulty(rest)
            left = any(x in t.free and t.op in to_remove for t in subterms(*rest))
            if left or (not is_special and there[0] >= here[0]):
                continue
            sign = POSITIVE if problem.op == "==" else _sign_inside(problem, x, term_of(step))
            if sign != NEGATIVE and x.sort == INT and stride > 1:
                found.append((there, f"{x} mod {stride}", partial(by_residue, x, stride)))
            elif sign != NEGATIVE and x.sort == INT and line.lower:
                found.append((there, f"induction on {x}", partial(_induct, problem, x, divisor, term, True)))
            if sign != POSITIVE and x.sort == INT and line.upper and stride == 1:
                found.append((there, f"induction down on {x}", partial(_induct, problem, x, divisor, term, False)))
            if sign != POSITIVE and not line.upper and line.lower:
                found.append((there, f"descent in {x}", partial(_descend, problem, x, divisor, term, stride)))
            if sign == MIXED and x.sort == INT:
                found += _late_start(problem, x, term_of(step), there)
    for there, name, run in sorted(found, key=lambda entry: entry[0])[:5]:
        yield Option(name, run, 1 if there[0] >= here[0] or name.startswith("from") else -1)


def _sign_inside(problem: Problem, x: Term, step: Term) -> int:
    samples, hi = problem.samples, range_of(problem, x).end(1).term
    inside = [True] * len(samples) if hi is OO else [s == POSITIVE for s in samples.signs(hi - x)]
    return sum(
        {s for s, is_inside in zip(samples.signs(step), inside, strict=True) if is_inside} & {POSITIVE, NEGATIVE}
    )


def _late_start(
    problem: Problem, n: Term, step: Term, hardness: tuple[int, int]
) -> list[tuple[tuple[int, int], str, Callable[[Hole], object]]]:
    """With one variable, splits where the steps have settled on their last sign."""
    pairs = zip(problem.samples.values(n), problem.samples.signs(step), strict=True)
    line = [(value, sign) for value, sign in pairs if sign in (POSITIVE, NEGATIVE)]
    if len(problem.goal.variables) > 1 or range_of(problem, n).upper:
        return []
    last = max(i for i, (_, sign) in enumerate(line) if sign != line[-1][1])
    start = relation(n, ">=", fraction_of(line[last + 1][0]))

    def run(hole: Hole) -> None:
        for case in hole.split(start):
            case.refund = 1

    return [(hardness, f"from {start} on", run)]


def _induct(problem: Problem, n: Term, divisor: Monomial, term: Term, rising: bool, hole: Hole) -> None:
    """The quotient moves away from zero at each step."""
    step = induction_step(problem.search, divided(problem, hole, divisor, term), n, rising).stated()
    gain = relation(margin(step.goal.claim)[0] - term, "==" if problem.op == "==" else ">=")
    step.combine([relation(term, problem.op)], [gain])


def induction_step(search: Search, hole: Hole, n: Term, rising: bool = True) -> Hole:
    hole, line = prepared(search, hole, n)
    lo, hi = line.end(0).term, line.end(1).term
    lo, hi = lo if lo is NEG_OO else call("ceil", lo), hi if hi is OO else call("floor", hi)
    return hole.apply("induct", variable=n, lo=lo, hi=hi, **({} if rising else {"rising": False}))[-1]


def _descend(problem: Problem, x: Term, divisor: Monomial, term: Term, stride: int, hole: Hole) -> None:
    hole, line = prepared(problem.search, divided(problem, hole, divisor, term), x)
    lo, brackets = line.end(0).term, line.choices["brackets"]
    with_signs_settled(hole, lambda h: h.apply("descend", variable=x, lo=lo, brackets=brackets, step=stride))


@move(*INEQUALITIES, order=GENERAL - 2.5, depth=1)
def first_value_apart(problem: Problem) -> Iterator[Option]:
    """A claim about integers may fail between the first two, or be monotone only later."""
    values = problem.samples.values(problem.term)
    starts_tight = len(problem.goal.variables) == 1 and len(values) > 2 and 0 < 30 * values[0] < values[1]
    cost = 0 if starts_tight else 3
    for n in problem.variables:
        line = range_of(problem, n)
        for side in (0, 1) if n.sort == INT else ():
            if (end := line.end(side)).term.sort == INT and not end.is_open:
                yield Option(f"{n} = {end.term} apart", methodcaller("without_face", n, "><"[side], end.term), cost)
