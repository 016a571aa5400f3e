"""Formulas for gradients and Hessians, by the chain rule.

Where f and the formula are defined, each operation in f is differentiable at its arguments. So f is too, and the
formula is its derivative. Nothing that depends on the variable is dropped, so a kink leaves the formula undefined.
"""

from __future__ import annotations

from functools import cache

from ..calculus import derivative
from ..sorts import ARRAYS, MATRIX, VECTOR, SortError
from ..terms import BINDERS, ONE, ZERO, Term, fresh, make, num, rational, substitute, var
from .notation import MINUS_ONE, dot, plus, scale, times, transpose
from .shapes import rows


def gradient(f: Term, x: Term) -> Term:
    """For a matrix x, the matrix of partial derivatives."""

    @cache
    def of_number(t: Term) -> Term:
        first, last = t.args[0], t.args[-1]
        if t.op == "pow" and first.op == "norm" and (n := rational(last)) is not None and n > 0 and (n / 2).q == 1:
            square = dot(first.args[0], first.args[0])  # smooth at 0, though the norm is not
            return of_number(square if n == 2 else square ** num(n / 2))
        match t.op:
            case "dot":
                return total((first, last), (last, first))
            case "norm":
                return pull(first, scale(ONE / t, first))
            case "trace":
                return pull(first, make("eye", rows(first)))
            case "det":
                return pull(first, scale(t, transpose(make("inv", first))))
        if t.op in BINDERS or t.op == "piecewise" or any(arg.sort in ARRAYS for arg in t.args):
            raise SortError(f"there is no formula for the gradient of {t.value or t.op}(...)")
        return plus(*(scale(_partial(t, i), of_number(arg)) for i, arg in enumerate(t.args) if x in arg.free))

    def total(*pairs: tuple[Term, Term]) -> Term:
        return plus(*(pull(y, weight) for y, weight in pairs if x in y.free))

    def pull(y: Term, weight: Term) -> Term:
        """The gradient of the inner product of y with a weight that is held constant."""
        if y is x:
            return weight
        first, last = y.args[0], y.args[-1]
        match y.op:
            case "plus":
                return total((first, weight), (last, weight))
            case "scale":
                parts = [scale(_inner(last, weight), of_number(first))] if x in first.free else []
                return plus(*parts, *([pull(last, scale(first, weight))] if x in last.free else []))
            case "times":
                left = make("outer", weight, last) if y.sort == VECTOR else times(weight, transpose(last))
                return total((first, left), (last, times(transpose(first), weight)))
            case "outer":
                return total((first, times(weight, last)), (last, times(transpose(weight), first)))
            case "transpose":
                return pull(first, transpose(weight))
            case "inv":
                return pull(first, scale(MINUS_ONE, times(transpose(y), weight, transpose(y))))
            case "derived":
                return pull(first, weight) if x in first.free else scale(ZERO * _inner(y, weight), x)
        raise SortError(f"there is no formula for the gradient of {y.op}(...)")

    return of_number(f) if x in f.free else scale(ZERO, x)


def hessian(f: Term, x: Term) -> Term:
    @cache
    def jacobian(y: Term) -> Term:
        if y is x:
            return make("eye", rows(x))
        first, last = y.args[0], y.args[-1]
        if y.op == "plus":
            return plus(*(jacobian(part) for part in y.args if x in part.free))
        if y.op == "scale":
            parts = [make("outer", last, gradient(first, x))] if x in first.free else []
            return plus(*parts, *([scale(first, jacobian(last))] if x in last.free else []))
        if y.op == "times" and x not in first.free:
            return times(first, jacobian(last))
        if y.op == "times":
            return jacobian(_applied(first, last))
        raise SortError(f"there is no formula for a Hessian through {y.op}(...)")

    slope = gradient(f, x)
    # A constant gradient stays in the formula, which must be undefined wherever that is.
    return jacobian(slope) if x in slope.free else scale(ZERO, make("outer", slope, slope))


def _inner(x: Term, y: Term) -> Term:
    return dot(x, y) if x.sort == VECTOR else make("trace", times(transpose(x), y))


def _applied(matrix: Term, y: Term, is_transposed: bool = False) -> Term:
    """The product with a vector, with the matrix's outermost operation moved outside it."""
    if matrix.op == "transpose":
        return _applied(matrix.args[0], y, not is_transposed)
    if matrix.op not in ("plus", "scale", "times", "outer"):
        raise SortError(f"there is no formula for a Hessian through {matrix.op}(...)")
    a, b = (transpose(arg) if is_transposed and arg.sort == MATRIX else arg for arg in matrix.args)
    if matrix.op in ("plus", "scale"):
        return plus(times(a, y), times(b, y)) if matrix.op == "plus" else scale(a, times(b, y))
    a, b = (b, a) if is_transposed else (a, b)
    return times(a, b, y) if matrix.op == "times" else scale(dot(b, y), a)


def _partial(t: Term, index: int) -> Term:
    """The derivative of a scalar operation in one argument."""
    y = fresh(var("y"), t.free)
    varied = make(t.op, *t.args[:index], y, *t.args[index + 1 :], value=t.value)
    return substitute(derivative(varied, y, two_sided=True), {y: t.args[index]})
