"""Rigorous values of given arrays: exact while the entries are rationals of moderate size, else Arb's balls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from ..errors import Rejected
from ..evaluation import Evaluator, Undefined, Unknown, certain, each
from ..intervals import Interval
from ..sorts import VECTOR
from ..terms import MAX_EXACT_BITS, Term
from ..values import Value, apply, as_interval, compare, narrowed
from .notation import minus, transpose
from .shapes import array_conditions

Matrix = Any  # an fmpq_mat or an arb_mat; a vector is a column


def value_of(evaluator: Evaluator, t: Term) -> Any:
    """Of an operation in `SIGNATURES`: a matrix, a `Value`, or for a relation what `Evaluator.truth` gives."""
    if t.op == "derived":
        evaluator.value(t.args[1])
        try:
            return evaluator.value(t.args[0])
        except Undefined:  # the derivative may exist where its formula does not
            raise Unknown from None
    args: list[Any] = each(evaluator.value, t.args)
    for condition in array_conditions(t):
        if not certain(evaluator.truth(condition)):
            raise Undefined(t)
    first, last = args[0], args[-1]
    if t.op in ("eye", "zeros", "partial_trace", "eigenvalue"):
        last = evaluator.integer(t.args[-1])
    evaluator.work.spend(last * last if t.op in ("eye", "zeros") else _cost(t.op, args))
    match t.op:
        case "rows" | "cols":
            return fmpq(first.nrows() if t.op == "rows" else first.ncols())
        case "array":
            return matrix_of([[x] for x in args] if t.sort == VECTOR else [_entries(row) for row in args])
        case "eye":
            return fmpq_mat([[int(i == j) for j in range(last)] for i in range(last)])
        case "zeros":
            return fmpq_mat(last, 1)
        case "scale":
            return last * first if isinstance(first, fmpq) else arb_mat(last) * _ball(first)
        case "transpose":
            return first.transpose()
        case "vec":
            return matrix_of([[x] for x in _entries(first)])
        case "inv":
            try:
                return first.inv()
            except ZeroDivisionError:
                raise Unknown from None
        case "det":
            return _value(first.det())
        case "trace":
            return _value(sum(first[i, i] for i in range(first.nrows())))
        case "partial_trace":
            starts = range(0, first.nrows(), last)
            return type(first)([[sum(first[k + i, k + j] for k in starts) for j in range(last)] for i in range(last)])
        case "norm":
            return _root(_value((first.transpose() * first)[0, 0]))
        case "opnorm":
            return _root(eigenvalues(evaluator, first.transpose() * first)[0])
        case "eigenvalue":
            return eigenvalues(evaluator, first)[last - 1]
        case "eigencount":
            return fmpq(sum(certain(compare(x, ">=", last)) for x in eigenvalues(evaluator, first)))
    if type(first) is not type(last):
        first, last = arb_mat(first), arb_mat(last)
    match t.op:
        case "plus":
            return first + last
        case "times":
            return _moderate(first * last)
        case "outer":
            return first * last.transpose()
        case "dot":
            return _value((first.transpose() * last)[0, 0])
        case "kron":
            blocks = [[x * y for x in a for y in b] for a in first.tolist() for b in last.tolist()]
            return _moderate(type(first)(blocks))
        case "equals":
            return _vanishes(evaluator, minus(*t.args), first - last)
    return _is_positive(evaluator, minus(t.args[1], t.args[0]), last - first, ">=" if t.op == "preceq" else ">")


def _cost(op: str, args: list[Any]) -> int:
    """The entries that are read and written, and a share of the products, which FLINT forms quickly."""
    first, last = args[0], args[-1]
    sizes = [x.nrows() * x.ncols() for x in args if isinstance(x, fmpq_mat | arb_mat)]
    if op in ("kron", "outer"):
        return int(sizes[0] * sizes[1])
    if op in ("times", "opnorm", "det", "inv"):
        written = (first.nrows() if op == "times" else first.ncols()) * last.ncols()
        return int(sum(sizes) + written + sizes[0] * last.ncols() // 16)
    return int(sum(sizes))


def matrix_of(table: Sequence[Sequence[Value]]) -> Matrix:
    if all(isinstance(x, fmpq) for row in table for x in row):
        return fmpq_mat([[x for x in row if isinstance(x, fmpq)] for row in table])
    return arb_mat([[_ball(x) for x in row] for row in table])


def _ball(x: Value) -> arb:
    return as_interval(x).ball()


def _is_too_long(x: fmpq) -> bool:
    """Nested powers and determinants multiply the length of exact numbers."""
    return x.height_bits() > MAX_EXACT_BITS


def _moderate(matrix: Matrix) -> Matrix:
    return arb_mat(matrix) if isinstance(matrix, fmpq_mat) and any(map(_is_too_long, matrix.entries())) else matrix


def _value(x: Any) -> Value:
    if isinstance(x, arb):
        return narrowed(Interval.around(x))
    return Interval.of(x) if _is_too_long(x) else fmpq(x)


def _entries(matrix: Matrix) -> list[Value]:
    return [_value(x) for x in matrix.entries()]


def _root(square: Value) -> Value:
    return apply("sqrt", apply("max", square, fmpq(0)))


def _vanishes(evaluator: Evaluator, term: Term, matrix: Matrix) -> bool | None:
    """Balls cannot show that an entry is zero, so the normal form is asked as well."""
    from ..algebra import algebra_of
    from .numbers import words_of

    truths = {compare(x, "==", fmpq(0)) for x in _entries(matrix)}
    if False in truths or None not in truths:
        return False not in truths
    closed, algebra = evaluator.closed(term) if evaluator.exact else None, algebra_of(())
    try:
        return (closed is not None and all(map(algebra.is_zero, words_of(algebra).normal(closed).values()))) or None
    except Rejected:
        return None


def _is_positive(evaluator: Evaluator, term: Term, matrix: Matrix, op: str) -> bool | None:
    truths = [compare(eigenvalues(evaluator, matrix)[-1], op, fmpq(0))]
    if truths[0] is not False:
        truths.append(_vanishes(evaluator, minus(term, transpose(term)), matrix - matrix.transpose()))
    return False if False in truths else None if None in truths else True


def eigenvalues(evaluator: Evaluator, matrix: Matrix) -> list[Value]:
    """Those of the symmetric part, the largest first. One that is rational is exact if the matrix is.

    They are the isolated roots of the characteristic polynomial of an exact matrix. By Weyl's inequality, a change
    of the matrix moves each by at most the sum of the changes of the entries.
    """
    size = matrix.nrows()
    evaluator.work.spend(size**3)
    ends = [_ends(x) for x in _entries(matrix)]
    centre = fmpq_mat(size, size, [(lo + hi) / 2 for lo, hi in ends])
    radius = sum(((hi - lo) / 2 for lo, hi in ends), fmpq(0))
    roots: list[tuple[fmpq, fmpq]] = []
    for factor, multiplicity in ((centre + centre.transpose()) / 2).charpoly().factor()[1]:
        if factor.degree() == 1:
            roots += [_ends(-factor[0] / factor[1])] * multiplicity
        else:
            isolated: Any = factor.complex_roots()  # pairs of a root and its multiplicity, which the stubs miss
            roots += [_ends(Interval.around(root.real)) for root, _ in isolated] * multiplicity
    lower, upper = (sorted(side, reverse=True) for side in zip(*roots, strict=True))
    pairs = [(lo - radius, hi + radius) for lo, hi in zip(lower, upper, strict=True)]
    return [lo if lo == hi else Interval.between(lo, hi) for lo, hi in pairs]


def _ends(x: Value) -> tuple[fmpq, fmpq]:
    lo, hi = (x, x) if isinstance(x, fmpq) else x.rational_ends()
    if lo is None or hi is None:
        raise Unknown
    return lo, hi
