"""What a relation asks of a constant that enters it linearly, and shapes for a constant that depends on parameters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from ..kernel.algebra import algebra_of
from ..kernel.asymptotics import Asymptotic, Values
from ..kernel.calculus import derivative
from ..kernel.errors import Rejected
from ..kernel.goals import Goal
from ..kernel.limits import limit
from ..kernel.statements import Domain
from ..kernel.terms import ONE, TRUE, ZERO, Term, call, conjuncts, is_infinite, num, rational, relation, substitute, var
from ..search.samples import samples_of
from ..search.shapes import slope_of, zeros
from .charts import end_of, is_open
from .decimals import DOWN, rounded
from .recognition import simplified


class Demand(NamedTuple):
    """The claim holds where the ratio is at most the constant or, if that `is_small`, at most its reciprocal."""

    claim: Term
    constant: Term
    ratio: Term
    is_small: bool

    def value(self, factor: fmpq, shape: Term) -> Term:
        if not self.is_small:
            return num(factor) if shape is ONE else shape if factor == 1 else num(factor) * shape
        small = 1 / factor if factor.q == 1 and factor < 100 else rounded(1 / factor, 2, DOWN)
        return num(small) if shape is ONE else num(small) / shape


def demands_of(claim: Asymptotic) -> list[Demand] | None:
    """One for each constant, if each stands linearly in one relation of its own."""
    parts = [part for part in conjuncts(claim.statement.claim) if part.free & set(claim.constants)]
    demands = [demand for part in parts if (demand := _demand(part, claim))]
    is_each_once = len(parts) == len(demands) == len({demand.constant for demand in demands}) == len(claim.constants)
    return demands if is_each_once else None


def _demand(part: Term, claim: Asymptotic) -> Demand | None:
    constants = part.free & set(claim.constants)
    if len(constants) != 1 or part.op not in ("<", "<=", ">", ">="):
        return None
    (c,), (small, large) = constants, part.args[:: 1 if part.op[0] == "<" else -1]
    goal = _goal(claim, claim.statement.domains)
    try:
        slope = derivative(large - small, c)
    except Rejected:
        return None
    if c in slope.free:
        return None
    is_small = sum(int(value < 0) - int(value > 0) for value in samples_of(goal).values(slope)) > 0
    fixed, scaled = (large, small) if is_small else (small, large)
    offset = simplified(substitute(scaled, {c: ZERO}), goal.facts)
    rest = substitute(fixed if offset is ZERO else fixed - offset, {c: ZERO})
    if not is_small:
        return Demand(part, c, rest / slope, False)
    return Demand(part, c, (slope.args[0] if slope.op == "neg" else -slope) / rest, True)


def _goal(claim: Asymptotic, domains: tuple[Domain, ...]) -> Goal:
    variables = tuple(domain.variable for domain in domains)
    facts = [c for domain in domains for c in domain.conditions if c.free <= set(variables)]
    return Goal(variables, (), TRUE).knowing(
        *facts, *(h for h in claim.statement.hypotheses if h.free <= set(variables))
    )


def general_shapes(claim: Asymptotic) -> list[Term]:
    """1, and ever faster growing functions of a size that is large wherever a parameter nears an open end."""
    sizes = [size for d in claim.statement.domains if d.variable in claim.parameters for size in _sizes(d)]
    if not sizes:
        return [ONE]
    p = reduce(Term.__add__, sizes)
    return [
        ONE,
        p,
        p**2,
        p**4,
        num(2) ** p,
        num(16) ** p,
        p**p,
        (2 * p) ** (2 * p),
        (10 * p) ** (10 * p),
        call("exp", p**3),
    ]


def _sizes(domain: Domain) -> Iterator[Term]:
    x, lo = domain.variable, rational(domain.lo)
    if is_infinite(domain.lo) or is_infinite(domain.hi) or domain.hi.free:
        yield x if lo is not None and lo >= 1 else 1 + (x if lo is not None and lo >= 0 else call("abs", x))
    for side in (0, 1):
        end = end_of(domain, side)
        if is_open(domain, side) and not is_infinite(end) and not end.free:
            yield 1 / (end - x if side else x if end is ZERO else x - end)


def particular_shapes(ratio: Term, claim: Asymptotic, thresholds: Values) -> list[Term]:
    """The ratio at the ends of its one other variable, and where its slope is 0."""
    others = [d for d in claim.statement.domains if d.variable not in claim.parameters]
    if not claim.parameters or len(others) != 1:
        return []
    (domain,), x = others, others[0].variable
    goal = _goal(claim, tuple(d for d in claim.statement.domains if d is not domain))
    real, shapes = var(x.value), []
    places = [end_of(domain, side) for side in (0, 1) if not is_open(domain, side)]
    with suppress(Rejected):
        algebra = algebra_of(_goal(claim, claim.statement.domains).facts)
        for factor, power in algebra.factor(slope_of(algebra, ratio, x))[1]:
            places += zeros(algebra, algebra.normal(factor), x) if power > 0 and x in factor.free else ()
    for side in (0, 1):
        with suppress(Rejected):
            if is_open(domain, side):
                shapes.append(
                    limit(goal, substitute(ratio, {x: real}), real, end_of(domain, side), from_above=side == 0)
                )
    shapes += [substitute(ratio, {x: place}) for place in [*places, *filter(None, [thresholds.get(x)])]]
    shapes = [simplified(shape, goal.facts) for shape in shapes if not is_infinite(shape)]
    samples = samples_of(goal)
    positive = [
        s
        for s in shapes
        if s.free and s.size < 60 and samples.allows(relation(s, ">")) and 0 not in samples.signs(s)[:12]
    ]
    return positive + ([reduce(Term.__add__, positive)] if len(positive) > 1 else [])
