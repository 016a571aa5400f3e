"""Each negative term of the margin is covered by a share of a positive one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from flint import arb, fmpq

from ...kernel.algebra import polys
from ...kernel.algebra.facts import NEGATIVE, POSITIVE
from ...kernel.algebra.polys import Poly, term_of
from ...kernel.terms import INT, num, relation
from ..holes import Hole
from ..problem import GENERAL, INEQUALITIES, Option, Problem, move
from ..shapes import fraction_of, grouped, simple_between
from .slopes import is_hard_end

MAX_TERMS = 40
TIGHT = 1e-9
Ratios = list[list[list[float]]]  # of each negative term to each positive one, at each sample
Cover = list[tuple[int, float]]  # for each negative term, a positive one and the share of it that is needed


def _signed_terms(problem: Problem) -> tuple[list[Poly], list[Poly]] | None:
    """The positive terms and the negated negative ones. Constants such as log(2) count as coefficients."""
    groups = grouped(problem.poly, lambda atom: bool(atom.free))
    terms = [problem.algebra.product({m: fmpq(1)}, coefficient) for m, coefficient in groups.items()]
    signs = [problem.samples.strict_sign(term) for term in terms[:MAX_TERMS]]
    if not 2 < len(terms) <= MAX_TERMS or set(signs) != {POSITIVE, NEGATIVE}:
        return None
    pairs = list(zip(terms, signs, strict=True))
    return [t for t, s in pairs if s == POSITIVE], [polys.scale(t, -1) for t, s in pairs if s == NEGATIVE]


def _ratio(small: arb, large: arb) -> float:
    ratio = small / large
    return float(ratio.min(arb(1e9))) if ratio.is_finite() else 1e9 if small > 0 else 0.0


def _cover(ratios: Ratios, chosen: slice) -> Cover | None:
    needs = [[max(column[chosen]) for column in row] for row in ratios]
    used = [0.0] * len(needs[0])
    cover: Cover = [(0, 0.0)] * len(needs)
    for i in sorted(range(len(needs)), key=lambda i: -min(needs[i])):
        j = min(range(len(used)), key=lambda j: used[j] + needs[i][j])
        used[j] += needs[i][j]
        cover[i] = j, needs[i][j]
    return cover if max(used) <= 1 + TIGHT else None


def _share(need: float, total: float, count: int) -> fmpq:
    """A simple fraction: the need and a part of what is to spare."""
    spare = max(1 - total, 0) / count
    lo, hi = (need + spare / 2, need + spare) if spare > TIGHT else (need - TIGHT, need + TIGHT)
    return simple_between(fraction_of(arb(lo)), fraction_of(arb(hi)))


@move(*INEQUALITIES, order=GENERAL - 0.5, depth=1)
def term_by_term(problem: Problem) -> Iterator[Option]:
    samples, terms = problem.samples, _signed_terms(problem)
    if terms is None or len(samples) < 8:
        return
    large, small = ([samples.values(term) for term in side] for side in terms)
    ratios = [[list(map(_ratio, below, above)) for above in large] for below in small]
    if (cover := _cover(ratios, slice(None))) is not None:
        yield Option("term by term", partial(_covered, problem, *terms, cover), 0)
    elif len(problem.goal.variables) == 1 and len(problem.poly) > 3:
        yield from _near_an_end(problem, ratios)


def _near_an_end(problem: Problem, ratios: Ratios) -> Iterator[Option]:
    (x,) = problem.variables
    points = problem.samples.values(x)
    for side in (side for side in (0, 1) if is_hard_end(problem, x, side)):
        for count in range(len(points) - 2, 4, -1):
            if _cover(ratios, slice(-count, None) if side else slice(count)) is not None:
                inner = points[-count : 2 - count] if side else points[count - 2 : count]
                cut = simple_between(*map(fraction_of, inner))
                condition = relation(x, ">=" if side else "<=", num(cut.ceil() if x.sort == INT else cut))
                yield Option(f"term by term where {condition}", methodcaller("split", condition), 1)
                break


def _covered(problem: Problem, large: list[Poly], small: list[Poly], cover: Cover, hole: Hole) -> None:
    margins = []
    for j, above in enumerate(large):
        needs = {i: need for i, (k, need) in enumerate(cover) if k == j}
        shares = {i: _share(need, sum(needs.values()), len(needs)) for i, need in list(needs.items())[1:]}
        shares.update(dict.fromkeys(list(needs)[:1], 1 - sum(shares.values(), fmpq(0))))
        margins += [polys.subtract(polys.scale(above, share), small[i]) for i, share in shares.items()] or [above]
    claims = [relation(term_of(margin), ">=") for margin in margins]
    if problem.op == ">":
        strict = next((i for i, c in enumerate(claims) if not problem.samples.touches_zero(c.args[0])), 0)
        claims[strict] = relation(claims[strict].args[0], ">")
    hole.combine(*([claim] for claim in claims))
