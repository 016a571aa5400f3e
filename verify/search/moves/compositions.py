"""Convexity and Lipschitz bounds of a function of arrays, by composition.

The claim holds one expression at two or three points. It is cut into an outer function of numbers, about which the
scalar search proves a lemma, and inner expressions, about which the claim is asked again.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce

from ...kernel.arrays.notation import minus
from ...kernel.arrays.shapes import mentions_arrays
from ...kernel.calculus import derivative
from ...kernel.errors import Rejected, require
from ...kernel.evident import is_evident, opened
from ...kernel.goals import Goal
from ...kernel.sorts import ARRAYS
from ...kernel.statements import Domain, Statement
from ...kernel.terms import BINDERS, NEG_OO, ONE, OO, ZERO, Term, call, fresh, make, relation, substitute, var
from ..holes import Hole
from ..problem import STRUCTURE, Option, Problem, move

MAX_CUT = 3
Row = tuple[Term, ...]  # one subterm at each of the points


def _is_alike(row: Row) -> bool:
    """Whether the same operation on numbers is outermost at each point."""
    first = row[0]
    is_scalar = first.args and first.op not in (*BINDERS, "piecewise") and ARRAYS.isdisjoint(a.sort for a in first.args)
    return bool(is_scalar) and all(
        (t.op, t.value, len(t.args)) == (first.op, first.value, len(first.args)) for t in row
    )


def _cut(row: Row, depth: int, inner: dict[Row, Term], taken: Sequence[Term]) -> Term:
    """The outer function. `inner` gets a new variable for each part that varies and lies `depth` levels down."""
    if len(set(row)) == 1:
        return row[0]
    if depth and _is_alike(row):
        parts = zip(*(t.args for t in row), strict=True)
        return make(row[0].op, *(_cut(part, depth - 1, inner, taken) for part in parts), value=row[0].value)
    return inner.setdefault(row, fresh(var("p"), [*taken, *inner.values()]))


class _Outer:
    """A function of the variables p, with a second copy q of them for lemmas about two points."""

    def __init__(self, goal: Goal, row: Row, depth: int) -> None:
        inner: dict[Row, Term] = {}
        self.at_p = _cut(row, depth, inner, goal.variables)
        self.rows, self.p = list(inner), list(inner.values())
        self.q = [fresh(var(f"q_{p.value}"), goal.variables) for p in self.p]
        self.at_q = self.at(self.q)
        self.ranges = [_range(goal, part) for part in self.rows]

    def at(self, values: Sequence[Term]) -> Term:
        return substitute(self.at_p, dict(zip(self.p, values, strict=True)))

    def lemma(self, claim: Term, *hypotheses: Term, first: Sequence[Domain] = ()) -> Statement:
        domains = [Domain(x, *ends) for xs in (self.p, self.q) for x, ends in zip(xs, self.ranges, strict=True)]
        return Statement((*first, *domains), hypotheses, claim)

    def values(self, point: int) -> list[Term]:
        return [row[point] for row in self.rows]


def _range(goal: Goal, row: Row) -> tuple[Term, Term, str]:
    for op, brackets in ((">", "()"), (">=", "[)")):
        if all(is_evident(goal.asking(relation(t, op))) for t in row):
            return ZERO, OO, brackets
    return NEG_OO, OO, "()"


def _is_false(problem: Problem, lemma: Statement) -> bool:
    return not lemma.formula.free and problem.search.is_hopeless(opened(Goal((), (), lemma.formula)))


def _mixed(weight: Term, a: Term, b: Term) -> Term:
    return weight * a + (1 - weight) * b


def _sides(claim: Term) -> tuple[Term, Term]:
    return (claim.args[0], claim.args[1]) if claim.op == "<=" else (claim.args[1], claim.args[0])


@move(">=", order=STRUCTURE - 2.5)
def convex_composition(problem: Problem) -> Iterator[Option]:
    """For `F(m) <= t*F(a) + (1 - t)*F(b)`: a convex function that increases in each inner part that is not affine."""
    middle, mean = _sides(problem.goal.claim)
    if mean.op != "add" or any(part.op != "mul" for part in mean.args) or not mentions_arrays(middle):
        return
    (weight, a), (rest, b) = (_weighted(part) for part in mean.args)
    if not problem.algebra.are_equal(weight + rest, ONE) or not _is_alike(row := (middle, a, b)):
        return
    for outer in {o.at_p: o for o in (_Outer(problem.goal, row, k + 1) for k in range(MAX_CUT))}.values():
        halfway = outer.at([(p + q) / 2 for p, q in zip(outer.p, outer.q, strict=True)])
        if len(outer.p) <= 2 and not _is_false(
            problem, outer.lemma(relation(2 * halfway, "<=", outer.at_p + outer.at_q))
        ):
            yield Option(f"{outer.at_p} is convex", partial(_compose, outer, weight), -2)


def _weighted(product: Term) -> tuple[Term, Term]:
    """The first factor of a product as it is written, and the rest."""
    left, right = product.args
    if left.op != "mul":
        return left, right
    weight, rest = _weighted(left)
    return weight, rest * right


def _compose(outer: _Outer, weight: Term, hole: Hole) -> None:
    means = [_mixed(weight, a, b) for _, a, b in outer.rows]
    is_affine = [is_evident(hole.goal.asking(relation(r[0], "==", m))) for r, m in zip(outer.rows, means, strict=True)]
    middle, chord = _sides(hole.goal.claim)
    hole = hole.knowing(
        *(relation(r[0], "<=", m) for r, m, flat in zip(outer.rows, means, is_affine, strict=True) if not flat)
    )
    if not all(is_affine):
        order = [relation(p, "==" if flat else "<=", q) for p, q, flat in zip(outer.p, outer.q, is_affine, strict=True)]
        hole = hole.use(outer.lemma(relation(outer.at_p, "<=", outer.at_q), *order), [*outer.values(0), *means])
    rise = relation(middle, "<=", outer.at(means))
    if (tangent := _tangent(outer, hole.goal)) is None:
        h = fresh(var("h"), hole.goal.variables)
        inside = outer.at([_mixed(h, p, q) for p, q in zip(outer.p, outer.q, strict=True)])
        convex = outer.lemma(relation(inside, "<=", _mixed(h, outer.at_p, outer.at_q)), first=[Domain(h, ZERO, ONE)])
        hole = hole.use(convex, [weight, *outer.values(1), *outer.values(2)])
        hole.combine([rise], [relation(outer.at(means), "<=", chord)])
        return
    summands = [[rise]]
    for point, share in ((1, weight), (2, 1 - weight)):
        values = [*means, *outer.values(point)]
        hole = hole.use(tangent, values)
        instance = substitute(tangent.claim, dict(zip(tangent.variables, values, strict=True)))
        summands.append([relation(share, ">="), instance])
    hole.combine(*summands)


def _tangent(outer: _Outer, goal: Goal) -> Statement | None:
    """That the function lies above its tangent planes, if it is evidently smooth."""
    try:
        rises = [derivative(outer.at_p, p) * (q - p) for p, q in zip(outer.p, outer.q, strict=True)]
    except Rejected:
        return None
    lemma = outer.lemma(relation(outer.at_q, ">=", sum(rises, outer.at_p)))
    return lemma if is_evident(goal.asking(make("defined", lemma.formula))) else None


@move(">=", order=STRUCTURE - 2.5)
def lipschitz_composition(problem: Problem) -> Iterator[Option]:
    """For `F(a) - F(b) <= ...`, with or without abs: bounds the change of each part, from the inside out."""
    change, limit = _sides(problem.goal.claim)
    difference = change.args[0] if change.op == "abs" else change
    if difference.op == "sub" and mentions_arrays(difference) and _is_alike(difference.args):

        def run(hole: Hole) -> None:
            hole, bound = _change(problem, hole, difference.args)
            hole.combine([relation(change, "<=", bound)], [relation(bound, "<=", limit)])

        yield Option("the change of each part", run, -2)


def _change(problem: Problem, hole: Hole, row: Row) -> tuple[Hole, Term]:
    """A bound, and the goal knowing that the two values differ by at most that."""
    a, b = row
    if a is b:
        return hole, ZERO
    if a.op == b.op == "norm":
        bound = make("norm", minus(a.args[0], b.args[0]))
    elif a.op == b.op == "dot" and any(x is y for x, y in zip(a.args, b.args, strict=True)):
        norms = [make("norm", x if x is y else minus(x, y)) for x, y in zip(a.args, b.args, strict=True)]
        bound = norms[0] * norms[1]
    else:
        return _outer_change(problem, hole, row)
    return hole.knowing(relation(a - b, "<=", bound), relation(b - a, "<=", bound)), bound


def _outer_change(problem: Problem, hole: Hole, row: Row) -> tuple[Hole, Term]:
    """The outer function is linear, or else changes by no more than the most that an inner part does."""
    require(_is_alike(row), "the two values have different shapes")
    for depth in range(1, MAX_CUT + 1):
        outer = _Outer(hole.goal, row, depth)
        limits = [fresh(var(f"m_{p.value}"), hole.goal.variables) for p in outer.p]
        slopes = _constant_slopes(outer)
        if slopes is None:
            limit = reduce(partial(call, "max"), limits)
        else:
            limit = sum((call("abs", slope) * m for slope, m in zip(slopes, limits, strict=True)), ZERO)
        near = [
            relation(x - y, "<=", m)
            for *pair, m in zip(outer.p, outer.q, limits, strict=True)
            for x, y in (pair, pair[::-1])
        ]
        claim = relation(outer.at_p - outer.at_q, "<=", limit)
        lemma = outer.lemma(claim, *near, first=[Domain(m, ZERO, OO, "[)") for m in limits])
        gaps = {m: call("abs", p - q) for m, p, q in zip(limits, outer.p, outer.q, strict=True)}
        if slopes is not None or not _is_false(problem, outer.lemma(substitute(claim, gaps))):
            with suppress(Rejected):  # a deeper cut may still serve
                last, bounds = hole, []
                for part in outer.rows:
                    last, bound = _change(problem, last, part)
                    bounds.append(bound)
                for one, other in ((0, 1), (1, 0)):
                    last = last.use(lemma, [*bounds, *outer.values(one), *outer.values(other)])
                return last, substitute(limit, dict(zip(limits, bounds, strict=True)))
    raise Rejected("an outer function changes faster than its arguments")


def _constant_slopes(outer: _Outer) -> list[Term] | None:
    if outer.at_p.op not in ("add", "sub", "neg", "mul", "div"):
        return None
    slopes = [derivative(outer.at_p, p) for p in outer.p]
    return slopes if all(slope.free.isdisjoint(outer.p) for slope in slopes) else None
