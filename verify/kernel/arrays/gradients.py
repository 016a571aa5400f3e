"""Formulas for gradients and Hessians, by the chain rule.

Where f and the formula are defined, each operation in f is differentiable at its arguments. So f is too, and the
formula is its derivative. Nothing that depends on the variable is dropped, so a kink leaves the formula undefined.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import cache, lru_cache

from ..calculus import derivative
from ..definedness import conditions, own_conditions
from ..sorts import ARRAYS, MATRIX, VECTOR, SortError
from ..terms import BINDERS, ONE, ZERO, Term, fresh, make, num, rational, substitute, var
from .notation import MINUS_ONE, dot, plus, scale, times, transpose
from .shapes import rows


def gradient(f: Term, x: Term, is_wary: bool = True) -> Term:
    """For a matrix x, the matrix of partial derivatives.

    Unless it `is_wary`, it takes an inner gradient for its formula alone, as a stored certificate may.
    """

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
            case "rows" | "cols":
                return kept_inside(t, scale(ZERO, x))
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
            case "eye" | "zeros" if not _varies(first, x):
                return scale(ZERO, x)
            case "derived":
                slope = pull(first, weight) if x in first.free else scale(ZERO * _inner(y, weight), x)
                return kept_inside(last, slope, conditions(y)) if is_wary else slope
        raise SortError(f"there is no formula for the gradient of {y.op}(...)")

    def kept_inside(dropped: Term, slope: Term, known: Collection[Term] = ()) -> Term:
        """The slope, with no value at an edge of the domain of a term that has no other part in it.

        In the gradient in x of dot(x, x) + sqrt(-dot(u, u)) nothing varies with u, but it exists at u = 0 alone.
        """
        for guard in edges(dropped):
            if not set(conditions(guard)).issubset(known):
                slope = scale(ONE + ZERO * make("rows", guard), slope)
        return slope

    @cache
    def edges(t: Term) -> tuple[Term, ...]:
        """The gradients of its outermost parts whose domain varies. Where t and they are defined, t is so nearby."""
        if any(_varies(condition, x) for condition in own_conditions(t)):
            return (pull(t, t) if t.sort in ARRAYS else of_number(t),)
        return tuple(dict.fromkeys(guard for arg in t.args if x in arg.free for guard in edges(arg)))

    return of_number(f) if x in f.free else scale(ZERO, x)


def hessian(f: Term, x: Term, is_wary: bool = True) -> Term:
    @cache
    def jacobian(y: Term) -> Term:
        if y is x:
            return make("eye", rows(x))
        if x not in y.free:
            return scale(ZERO, make("outer", y, x))
        first, last = y.args[0], y.args[-1]
        if y.op == "plus":
            return plus(*(jacobian(part) for part in y.args if x in part.free))
        if y.op == "scale":
            parts = [make("outer", last, gradient(first, x, is_wary))] if x in first.free else []
            return plus(*parts, *([scale(first, jacobian(last))] if x in last.free else []))
        if y.op == "times" and x not in first.free:
            return times(first, jacobian(last))
        if y.op == "times":
            return jacobian(_applied(first, last))
        raise SortError(f"there is no formula for a Hessian through {y.op}(...)")

    slope = gradient(f, x, is_wary)
    # A constant gradient stays in the formula, which must be undefined wherever that is.
    return jacobian(slope) if x in slope.free else scale(ZERO, make("outer", slope, slope))


@lru_cache(maxsize=1 << 12)
def _varies(t: Term, x: Term) -> bool:
    """Whether more of x than its size may matter."""
    if x not in t.free or (t.op in ("rows", "cols") and t.args[0] is x):
        return False
    return t is x or any(_varies(arg, x) for arg in t.args)


def _inner(x: Term, y: Term) -> Term:
    return dot(x, y) if x.sort == VECTOR else make("trace", times(transpose(x), y))


def _applied(matrix: Term, y: Term, is_transposed: bool = False) -> Term:
    """The product with a vector, with the matrix's outermost operation moved outside it."""
    if matrix.op == "transpose":
        return _applied(matrix.args[0], y, not is_transposed)
    if matrix.op == "eye":  # a gradient has none whose size varies
        return y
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
