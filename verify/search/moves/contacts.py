"""Points and curves where the two sides touch: splitting there, and differentiating until the contact is gone."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from ...kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from ...kernel.algebra.polys import term_of
from ...kernel.errors import Rejected
from ...kernel.terms import INT, ONE, PI, ZERO, E, Term, is_infinite, num, relation, substitute
from ..holes import Hole
from ..lines import follow_slope
from ..problem import GENERAL, INEQUALITIES, MIXED, Option, Problem, move
from ..shapes import fraction_of, range_of, simple_between, slope_of, zeros

MAX_ORDER = 12
_ANGLES = ("exp", "sin", "cos", "atan", "asin", "erfc")


def _candidates(problem: Problem, x: Term) -> Iterator[Term]:
    others = [y for y in problem.variables if y is not x]
    yield from (ZERO, ONE, *others, ONE / 2, -ONE, *(-y for y in others), *(1 - y for y in others), num(2), E)
    numbers = [t.args[0] for t in problem.parts if t.op == "log" and t.args[0].op == "num"][:3]
    yield from (*numbers, *(1 / number for number in numbers if number is not ZERO))
    for t in problem.atoms:
        if x in t.free and t.op in ("log", *_ANGLES):
            yield from zeros(problem.algebra, problem.algebra.normal(t.args[0] - int(t.op == "log")), x)
            if t.op in ("sin", "cos"):
                for angle in (PI, PI / 2):
                    yield from zeros(problem.algebra, problem.algebra.normal(t.args[0] - angle), x)


def inner_contacts(problem: Problem) -> Iterator[tuple[Term, Term]]:
    """For each variable, a value inside its range at which the margin vanishes."""
    samples = problem.samples
    for i, x in enumerate(problem.variables):
        # A curve that names an earlier variable has been found from that one.
        for place in (p for p in dict.fromkeys(_candidates(problem, x)) if p.free.isdisjoint(problem.variables[:i])):
            if samples.strict_sign(x - place) == MIXED and samples.vanishes(substitute(problem.term, {x: place})):
                yield x, place
                break


@move(">=", order=GENERAL + 0.5, depth=1)
def inner_contact(problem: Problem) -> Iterator[Option]:
    for x, place in inner_contacts(problem):
        split = methodcaller("split", relation(x, ">=", place))
        yield Option(f"contact at {x} = {place}", split, int(len(problem.variables) > 2))


@move(*INEQUALITIES, order=GENERAL + 2, depth=1)
def contact_at_an_end(problem: Problem) -> Iterator[Option]:
    """Where the margin is smooth and vanishes to order k, bisection finds the sign of its k-th derivative."""
    if len(problem.goal.variables) != 1 or not problem.variables or problem.variables[0].sort == INT:
        return
    (x,) = problem.variables
    for side in (0, 1):
        end = range_of(problem, x).end(side).term
        chain = [] if is_infinite(end) else _vanishing_derivatives(problem, x, end)
        if len(chain) > 2 and (cut := _cut(problem, x, chain, side)) is not None:
            yield Option(
                f"contact of order {len(chain) - 1} at {end}", partial(_differentiate, problem, chain, side, cut)
            )


def _vanishing_derivatives(problem: Problem, x: Term, end: Term) -> list[Term]:
    """The margin and its derivatives, up to the first that is not zero at the end; or nothing."""
    chain = [problem.term]
    while len(chain) <= MAX_ORDER and chain[-1].size < 1500:
        signs = set(problem.samples.signs(substitute(chain[-1], {x: end})))
        if signs != {ZERO_SIGN}:
            return chain if signs and 0 not in signs else []
        try:
            chain.append(term_of(slope_of(problem.algebra, chain[-1], x)))
        except Rejected:
            break
    return []


def _cut(problem: Problem, x: Term, chain: list[Term], side: int) -> Term | None:
    wanted = NEGATIVE if side == 1 and len(chain) % 2 == 0 else POSITIVE
    line = list(zip(problem.samples.values(x), problem.samples.signs(chain[-1]), strict=True))[:: 1 - 2 * side]
    run = next((i for i, (value, sign) in enumerate(line) if sign != wanted or abs(value - line[0][0]) > 3), len(line))
    if run < 6:
        return None
    return num(simple_between(*sorted(fraction_of(line[i][0]) for i in (min(run - 3, 16), min(run - 2, 17)))))


def _differentiate(problem: Problem, chain: list[Term], side: int, cut: Term, hole: Hole) -> None:
    (x,) = problem.variables
    hole, middle = hole.split(relation(x, "<=" if side == 0 else ">=", cut))
    middle.refund = 1
    for order, term in enumerate(chain[1:], 1):
        hole = follow_slope(problem.search, hole, x, rising=side == 0)[0]
        op = hole.goal.claim.op[1:]
        hole = hole.restate(relation(-term if side == 1 and order % 2 else term, ">" + op))
