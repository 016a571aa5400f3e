"""The sorts of terms, and the only operations that take or give a vector or a matrix (an array).

`terms.make` refuses an array under any other operation, so no term treats one as a number. Sizes are no part of a
sort: `rows(x)` and `cols(x)` are integer terms, and a sum of vectors of different sizes is undefined, as 1/0 is.

op                  args        value
plus, scale, times              x + y;  a number times x;  a matrix times x
array               entries     a vector of numbers, or a matrix of rows
derived             G, f        G, a formula for a gradient or Hessian of f. Where only f is defined, nothing is known
preceq, prec        A, B        B - A is symmetric, and positive semidefinite or definite
equals              x, y
vec                 A           its rows, one after another
partial_trace       A, n        the sum of its diagonal blocks of size n
eigenvalue          A, i        the i-th largest of a symmetric matrix
eigencount          A, t        how many eigenvalues of a symmetric matrix are at least t
"""

from __future__ import annotations

from .errors import Rejected

REAL, INT, BOOL, VECTOR, MATRIX = "real", "int", "bool", "vector", "matrix"
ARRAYS = frozenset({VECTOR, MATRIX})

# op -> the sorts of the arguments (number, vector, matrix) -> the sort of the result
SIGNATURES: dict[str, dict[str, str]] = {
    "plus": {"vv": VECTOR, "mm": MATRIX},
    "scale": {"nv": VECTOR, "nm": MATRIX},
    "times": {"mv": VECTOR, "mm": MATRIX},
    "array": {"n": VECTOR, "v": MATRIX},
    "derived": {"vn": VECTOR, "mn": MATRIX},
    "zeros": {"n": VECTOR},
    "vec": {"m": VECTOR},
    "eye": {"n": MATRIX},
    "outer": {"vv": MATRIX},
    "transpose": {"m": MATRIX},
    "inv": {"m": MATRIX},
    "kron": {"mm": MATRIX},
    "partial_trace": {"mn": MATRIX},
    "rows": {"v": INT, "m": INT},
    "cols": {"m": INT},
    "dot": {"vv": REAL},
    "norm": {"v": REAL},
    "trace": {"m": REAL},
    "det": {"m": REAL},
    "opnorm": {"m": REAL},
    "eigenvalue": {"mn": REAL},
    "eigencount": {"mn": INT},
    "equals": {"vv": BOOL, "mm": BOOL},
    "preceq": {"mm": BOOL},
    "prec": {"mm": BOOL},
}
ARRAY_RELATIONS = ("equals", "preceq", "prec")
_LETTERS = {REAL: "n", INT: "n", VECTOR: "v", MATRIX: "m", BOOL: "r"}
_NOUNS = {"n": "a number", "v": "a vector", "m": "a matrix", "r": "a relation"}


class SortError(Rejected):
    """An operation was given a kind of argument that it does not take."""


def noun(sort: str) -> str:
    return _NOUNS[_LETTERS[sort]]


def array_sort(op: str, sorts: list[str]) -> str:
    """The sort that an operation in SIGNATURES gives. An `array` has any number of entries of one kind."""
    letters = "".join(_LETTERS[sort] for sort in sorts)
    result = SIGNATURES[op].get(letters[0] if op == "array" and len(set(letters)) == 1 else letters)
    if result is None:
        wanted = ", or ".join(" and ".join(_NOUNS[letter] for letter in key) for key in SIGNATURES[op])
        raise SortError(f"{op} takes {wanted}; it has {' and '.join(map(noun, sorts)) or 'nothing'}")
    return result


def check_takes_array(op: str, position: int, sort: str) -> None:
    """An opaque function is total on values of every sort, and `for` may bind an array."""
    if op not in SIGNATURES and op not in ("defined", "opaque") and (op, position) != ("forall", 1):
        raise SortError(f"{op} does not take {noun(sort)}")
