"""Exact vectors and matrices, built to meet a statement's hypotheses from a stream of small choices.

A seeded generator makes the choices for a grid. Hypothesis makes them for fuzzing, and shrinks them toward 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, islice, product
from math import isqrt
from random import Random
from typing import Any, TypeVar

from flint import ctx, fmpq, fmpq_mat

from ..budget import Budget
from ..kernel.errors import Rejected
from ..kernel.evaluation import Evaluator, Undefined, Unknown, Work
from ..kernel.sorts import ARRAYS, MATRIX, VECTOR
from ..kernel.statements import Domain, Statement
from ..kernel.terms import Term, conjuncts, is_infinite, make, num, rational
from ..kernel.witness import Witness, confirm

MAX_SIZE = 16  # of the arrays that are drawn
WORK = 50_000
_ENTRIES = (0, 1, -1, 2, -2, 3, -3)
_SCALES = (fmpq(1), fmpq(1), fmpq(1, 2), fmpq(1, 8), fmpq(1, 100), fmpq(10), fmpq(0))
_SHARES = (fmpq(1), fmpq(1, 2), fmpq(0), fmpq(1, 4), fmpq(3, 4), fmpq(1, 16), fmpq(99, 100))
_STEPS = (fmpq(1), fmpq(0), fmpq(2), fmpq(1, 2), fmpq(3), fmpq(1, 10), fmpq(16), fmpq(1000))

Choose = Callable[[int], int]  # a number below its argument
Point = dict[Term, Term]
Item = TypeVar("Item")


def _pick(choose: Choose, items: Sequence[Item]) -> Item:
    return items[choose(len(items))]


def matrix(choose: Choose, rows: int, cols: int, opnorm: int | fmpq | None = None) -> fmpq_mat:
    """With a bound on its operator norm, it is often close to that bound."""
    whole = fmpq_mat(rows, cols, [_pick(choose, _ENTRIES) for _ in range(rows * cols)])
    scale = _pick(choose, _SCALES)
    if opnorm is None or not any(whole.entries()):
        return whole * scale
    largest = fmpq(opnorm) / fmpq((64 * _ends(make("opnorm", literal(whole, MATRIX)), {})[1]).ceil(), 64)
    return whole * (largest if choose(2) else min(scale, largest))


def orthogonal_rows(choose: Choose, rows: int, cols: int, square: fmpq) -> fmpq_mat | None:
    """An X with X*X^T == square*I exactly, if it has one row or the square has a rational root, and that is small."""
    whole, root = int(square.p * square.q), isqrt(max(int(square.p * square.q), 0))
    if root**2 == whole and rows <= cols:
        start = fmpq_mat(rows, cols, [root * (i == j) for i in range(rows) for j in range(cols)])
    else:
        tried = islice(combinations_with_replacement(range(min(root, 40) + 1), cols), 1_000 * (rows == 1))
        if (entries := next((row for row in tried if sum(x * x for x in row) == whole), None)) is None:
            return None
        start = fmpq_mat([list(entries)])
    normal = matrix(choose, cols, 1)
    length = (normal.transpose() * normal)[0, 0]
    return (start - start * normal * normal.transpose() * (2 / length) if length else start) / square.q


def psd_matrix(choose: Choose, size: int, definite: bool = False) -> fmpq_mat:
    """G*G^T for a G of any rank, with a multiple of the identity added if it is to be definite."""
    factor = matrix(choose, size, 1 + choose(size))
    identity = fmpq_mat([[int(i == j) for j in range(size)] for i in range(size)])
    return factor * factor.transpose() + identity * (_pick(choose, _SCALES[:-1]) if definite else 0)


def literal(values: fmpq_mat, sort: str) -> Term:
    rows = [make("array", *map(num, line)) for line in ([values.entries()] if sort == VECTOR else values.tolist())]
    return rows[0] if sort == VECTOR else make("array", *rows)


def _value(term: Term, point: Mapping[Term, Term]) -> Any:
    with ctx.workprec(64):
        return Evaluator(point, Work(WORK)).value(term)


def _ends(term: Term, point: Mapping[Term, Term]) -> tuple[fmpq, fmpq]:
    """Short rationals below and above a number."""
    value = _value(term, point)
    if isinstance(value, fmpq):
        return value, value
    lo, hi = value.rational_ends()
    if lo is None or hi is None:
        raise Unknown
    size = max(abs(lo), abs(hi))
    unit = fmpq(2) ** (size.p.bit_length() - size.q.bit_length() - 10)
    return (lo / unit).floor() * unit, (hi / unit).ceil() * unit


def dimensions(statement: Statement, count: int) -> list[dict[Term, int]]:
    """For the integers that set sizes, how far each is above its lower end. The least come first."""
    sizes = [end for domain in statement.domains if domain.variable.sort in ARRAYS for end in (domain.lo, domain.hi)]
    variables = [x for x in statement.variables if any(x in size.free for size in sizes)][:4]
    offsets = islice(sorted(product(range(count), repeat=len(variables)), key=sum), 3 * count)
    return [dict(zip(variables, offset, strict=True)) for offset in offsets]


def seeded_points(
    statement: Statement, count: int, offsets: Sequence[Mapping[Term, int]] = ()
) -> Iterator[dict[str, Term] | None]:
    """The same on every machine, by default in the three least dimensions."""
    random, offsets = Random(0), offsets or dimensions(statement, 3)
    for index in range(count):
        yield draw_point(lambda n: int(n * random.random()), statement, offsets[index * len(offsets) // count])


def first_witness(
    statement: Statement, offsets: Sequence[Mapping[Term, int]], count: int, budget: Budget
) -> Witness | None:
    for point in filter(None, seeded_points(statement, count, offsets)):
        if (witness := confirm(statement, point, work=WORK)) is not None or budget.left <= 0:
            return witness
    return None


def draw_point(choose: Choose, statement: Statement, offsets: Mapping[Term, int]) -> dict[str, Term] | None:
    """It may still break a hypothesis. None if an end or a size has no usable value."""
    hypotheses = [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)]
    point: Point = {}
    try:
        for domain in statement.domains:
            if (x := domain.variable).sort in ARRAYS:
                point[x] = literal(_array(choose, domain, hypotheses, point), x.sort)
            else:
                point[x] = num(_number(choose, domain, point, offsets.get(x)))
    except (Undefined, Unknown, Rejected):
        return None
    return {x.value: value for x, value in point.items()}


def _number(choose: Choose, domain: Domain, point: Point, offset: int | None) -> fmpq:
    lo = None if is_infinite(domain.lo) else _ends(domain.lo, point)[1]
    hi = None if is_infinite(domain.hi) else _ends(domain.hi, point)[0]
    if domain.is_integer:
        step = choose(4) if offset is None else offset
        return fmpq(lo.ceil() + step if lo is not None else hi.floor() - step if hi is not None else 1 + step)
    if lo is not None and hi is not None:
        share = _pick(choose, _SHARES)
        is_open_end = share in (0, 1) and domain.brackets[int(share.p)] in "()"
        return lo + (hi - lo) * (fmpq(1, 2) if is_open_end else share)
    if lo is None and hi is None:
        return _pick(choose, _STEPS) * (1 - 2 * choose(2))
    distance = _pick(choose, _STEPS) or fmpq(int(domain.brackets == "()"))
    return (hi or fmpq(0)) - distance if lo is None else lo + distance


def _array(choose: Choose, domain: Domain, hypotheses: list[Term], point: Point) -> fmpq_mat:
    """It meets the first hypothesis that bounds it by what is already drawn. Otherwise it may lie near another."""
    x = domain.variable
    rows, cols = (int(_ends(size, point)[0].floor()) for size in (domain.lo, domain.hi))
    if not (1 <= rows <= MAX_SIZE and 1 <= cols <= MAX_SIZE):
        raise Unknown
    known = {**point, x: literal(fmpq_mat(rows, cols), x.sort)}
    for hypothesis in hypotheses:
        if x in hypothesis.free <= known.keys() and len(hypothesis.args) == 2:
            for side in (0, 1):
                if (bounded := _within(choose, hypothesis, side, x, known)) is not None:
                    return bounded
    drawn = matrix(choose, rows, cols)
    others = [_value(value, {}) for y, value in point.items() if y.sort == x.sort]
    alike = [other for other in others if (other.nrows(), other.ncols()) == (rows, cols)]
    return drawn + _pick(choose, alike) if alike and choose(4) == 3 else drawn


def _within(choose: Choose, hypothesis: Term, side: int, x: Term, point: Point) -> fmpq_mat | None:
    """A value for x, if this side of the hypothesis is x or its norm."""
    own, other, op = hypothesis.args[side], hypothesis.args[1 - side], hypothesis.op
    if own.op == "scale" and own.args[1] is x and (factor := rational(own.args[0])) and factor > 0:
        own, other = x, make("scale", num(1 / factor), other)
    zero = _value(x, point)
    rows, cols = zero.nrows(), zero.ncols()
    if own is x and op == "equals" and other.op == "transpose" and other.args[0] is x and rows == cols:
        half = matrix(choose, rows, rows)
        return half + half.transpose()
    if own is x and op in ("equals", "preceq", "prec") and isinstance(base := _value(other, point), fmpq_mat):
        if op == "equals" or (base.nrows(), base.ncols()) != (rows, rows):
            return base
        return base + psd_matrix(choose, rows, op == "prec") * (2 * side - 1)
    if own.op == "times" and op == "equals" and isinstance(base := _value(other, point), fmpq_mat):
        if own.args[0] is x and own.args[1] is make("transpose", x):
            return orthogonal_rows(choose, rows, cols, base[0, 0])
        left = _value(own.args[0], point) if own.args[1] is x else None
        if isinstance(left, fmpq_mat) and left.nrows() == left.rank() == rows == base.nrows():
            return left.solve(base)
    is_norm = own.op in ("norm", "opnorm", "dot") and set(own.args) == {x}
    if is_norm and (size := _ends(other, point)[0]) >= 0:
        if op == "==" and x.sort == VECTOR:
            row = orthogonal_rows(choose, 1, rows, size if own.op == "dot" else size**2)
            return None if row is None else row.transpose()
        if op[0] == "<>"[side] and own.op != "dot":
            return matrix(choose, rows, cols, size)
    return None
