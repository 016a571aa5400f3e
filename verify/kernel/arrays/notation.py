"""What `+ - * / ^`, the relations and the named functions mean when they are written with arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ..sorts import ARRAYS, MATRIX, SIGNATURES, VECTOR, SortError, noun
from ..terms import ONE, ZERO, Term, call, make, num, rational
from .shapes import rows

MAX_POWER = 64
MINUS_ONE = num(-1)


def plus(*parts: Term) -> Term:
    return reduce(lambda x, y: make("plus", x, y), parts)


def minus(x: Term, y: Term) -> Term:
    return plus(x, scale(MINUS_ONE, y))


def scale(factor: Term, x: Term) -> Term:
    return make("scale", factor, x)


def times(*factors: Term) -> Term:
    return reduce(lambda x, matrix: make("times", matrix, x), reversed(factors))


def transpose(matrix: Term) -> Term:
    return make("transpose", matrix)


def dot(u: Term, v: Term) -> Term:
    return make("dot", u, v)


def operation(kind: str, *args: Term) -> Term:
    """The grammar's operation `kind` on arguments of which one at least is an array."""
    x, y = args[0], args[-1]
    if kind == "neg":
        return scale(MINUS_ONE, x)
    if kind in ("add", "sub") and x.sort == y.sort:
        return plus(x, y) if kind == "add" else minus(x, y)
    if kind == "mul" and not {x.sort, y.sort} <= ARRAYS:
        return scale(y, x) if x.sort in ARRAYS else scale(x, y)
    if kind == "mul" and x.sort == MATRIX:
        return times(x, y)
    if kind == "div" and y.sort not in ARRAYS:
        return scale(ONE / y, x)
    if kind == "pow" and x.sort == MATRIX and (n := rational(y)) is not None and n.q == 1 and 0 < abs(n) <= MAX_POWER:
        # A first power is written as a product too, so that it needs a square matrix.
        base = x if n > 0 else make("inv", x)
        return times(x, make("eye", rows(x))) if n == 1 else times(*[base] * int(abs(n.p)))
    if kind in ("==", "<", "<=", ">", ">="):
        x, y = (scale(ZERO, other) if side is ZERO else side for side, other in ((x, y), (y, x)))
        if x.sort == y.sort and (kind == "==" or x.sort == MATRIX):
            op = "equals" if kind == "==" else "preceq" if "=" in kind else "prec"
            return make(op, y, x) if ">" in kind else make(op, x, y)
    word, hint = _REFUSALS.get(kind, (kind, "compare numbers, as in norm(v) <= 1, or matrices, as in A <= c*I"))
    raise SortError(f"{word} does not take {' and '.join(noun(arg.sort) for arg in args)}; {hint}")


_REFUSALS = {
    "add": ("+", "add like to like, as in A + c*I"),
    "sub": ("-", "subtract like from like, as in A - c*I"),
    "mul": ("*", "write dot(u, v), outer(u, v) or transpose(A)*v"),
    "div": ("/", "write inv(A)"),
    "pow": ("^", f"a matrix has whole powers up to {MAX_POWER}; write norm(v)^2 for a vector"),
    "abs": ("|...|", "write norm(v), opnorm(A) or det(A)"),
    "root": ("√", "only a number has a root"),
    "factorial": ("!", "only a number has a factorial"),
    "!=": ("!=", "write norm(u - v) > 0"),
}


def _derivative(name: str, f: Term, x: Term, is_wary: bool) -> Term:
    from .gradients import gradient, hessian

    if f.sort in ARRAYS or x.op != "var" or x.sort not in (ARRAYS if name == "grad" else (VECTOR,)):
        raise SortError(f"{name} takes a number and a vector {'or matrix ' * (name == 'grad')}variable")
    return make("derived", (gradient if name == "grad" else hessian)(f, x, is_wary), f)


# Functions that stand for other terms: name -> the term for a matrix.
_SHORTHANDS: dict[str, Callable[[Term], Term]] = {
    "tr": lambda a: make("trace", a),
    "logdet": lambda a: call("log", make("det", a)),
    "frobenius": lambda a: call("sqrt", make("trace", times(transpose(a), a))),
}
_DERIVATIVES = ("grad", "hessian")
ARRAY_FUNCTIONS = (*(op for op in SIGNATURES if op not in ("plus", "scale", "times")), *_SHORTHANDS, *_DERIVATIVES)


def function(name: str, *args: Term, is_wary: bool) -> Term:
    if name == "norm" and [arg.sort for arg in args] == [MATRIX]:
        raise SortError("a matrix has several norms; write opnorm(A) or frobenius(A)")
    if name in SIGNATURES:
        return make(name, *args)
    count = 2 if name in _DERIVATIVES else 1
    if len(args) != count:
        raise SortError(f"{name} takes {count} argument{'s' * (count != 1)}, not {len(args)}")
    return _derivative(name, args[0], args[1], is_wary) if name in _DERIVATIVES else _SHORTHANDS[name](args[0])
