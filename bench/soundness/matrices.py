"""Small exact vectors and matrices, as numpy arrays of fractions."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np


class Undefined(Exception):
    """The text has no value at the point."""


class Unsure(Exception):
    """The reference cannot tell."""


def require(is_defined: object) -> None:
    if not is_defined:
        raise Undefined


def minor(a: Any, row: int, column: int) -> Any:
    return np.delete(np.delete(a, row, 0), column, 1)


def det(a: Any) -> Fraction:
    require(a.shape[0] == a.shape[1])
    return sum((-1) ** j * a[0, j] * det(minor(a, 0, j)) for j in range(len(a)) if a[0, j]) + Fraction(
        0 if len(a) else 1
    )


def inv(a: Any) -> Any:
    require(det(a))
    return np.array([[(-1) ** (i + j) * det(minor(a, j, i)) for j in range(len(a))] for i in range(len(a))]) / det(a)


def eye(n: Fraction) -> Any:
    return np.eye(int(n), dtype=int).astype(object) * Fraction(1)


def power(a: Any, n: Fraction) -> Any:
    return np.linalg.matrix_power(inv(a) if n < 0 else a, abs(int(n))) * Fraction(1)


def operation(op: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    if not all(isinstance(x, np.ndarray | Fraction) for x in (a, b)):
        raise Unsure
    if isinstance(a, Fraction) or isinstance(b, Fraction):
        return op(np.asarray(a), np.asarray(b))
    require(a.shape[-1] == len(b) if op is operator.mul else a.shape == b.shape)
    return a @ b if op is operator.mul else op(a, b)


def compare(op: ast.cmpop, a: Any, b: Any) -> bool:
    """Equality, or the Loewner order by principal minors. A number can only be 0."""
    require(np.shape(a) == np.shape(b) or not (np.shape(a) and np.shape(b)))
    gap = np.asarray(b - a) * (-1 if isinstance(op, ast.Gt | ast.GtE) else 1)
    if isinstance(op, ast.Eq):
        return not gap.any()
    subsets = [list(rows) for size in range(len(gap)) for rows in combinations(range(len(gap)), size + 1)]
    least = min(det(gap[rows][:, rows]) for rows in subsets)
    return bool((gap == gap.T).all() and (least > 0 if isinstance(op, ast.Lt | ast.Gt) else least >= 0))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "det": det,
    "inv": inv,
    "eye": eye,
    "dot": lambda u, v: u @ v,
    "outer": np.outer,
    "kron": np.kron,
    "trace": np.trace,
    "transpose": np.transpose,
    "vec": np.ravel,
    "total": np.sum,
    "array": lambda *entries: np.array(entries, dtype=object),
    "zeros": lambda n: eye(n)[0] * 0,
    "rows": lambda a: Fraction(len(a)),
    "cols": lambda a: Fraction(a.shape[1]),
    "partial_trace": lambda a, n: sum(a[i : i + int(n), i : i + int(n)] for i in range(0, len(a), int(n))),
}
