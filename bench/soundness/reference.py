"""The value of a text at a point, from fractions and mpmath. Python's own grammar reads the text, which is never run.

Values stay exact for as long as they can. An inexact one that is too near a threshold raises `Unsure`.
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from math import factorial, floor, isqrt, prod
from typing import Any, NamedTuple

import mpmath
import numpy as np

from . import matrices
from .matrices import Undefined, Unsure, require

Point = Mapping[str, Any]
MAX_EXACT_BITS = 20_000
MAX_TERMS = 400
COMPARISONS = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge, ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}  # fmt: skip
ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
# name -> where it is defined, if not everywhere
DOMAINS = {
    **dict.fromkeys(("log", "loggamma"), "x > 0"),
    **dict.fromkeys(("asin", "acos"), "-1 <= x <= 1"),
    **dict.fromkeys(("gamma", "digamma"), "x > 0 or floor(x) != x"),
    **dict.fromkeys(("besseli", "besselj"), "piecewise(x > 0, 1, floor(a) == a, 1, x == 0 and a > 0, 1, 0) == 1"),
    "tan": "cos(x) != 0",
    "acosh": "x >= 1",
    "atanh": "-1 < x < 1",
    "lambertw": "x >= -1/e",
    "zeta": "x != 1",
    "polygamma": "floor(a) == a and a >= 1 and x > 0",
    "uppergamma": "x > 0 or (x == 0 and a > 0)",
}
# name -> the argument at which it is rational, and its value there
EXACT = {
    **dict.fromkeys(("sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf", "lambertw"), (0, 0)),
    **dict.fromkeys(("exp", "cos", "cosh", "erfc"), (0, 1)),
    **dict.fromkeys(("log", "acos", "acosh", "loggamma"), (1, 0)),
}
# name -> its value, in x or in a and x
FORMULAS = {
    "sqrt": "x^(1/2)",
    "ceil": "-floor(-x)",
    "abs": "max(x, -x)",
    "factorial": "gamma(x + 1)",
    "pos": "max(x, 0)",
    "sign": "piecewise(x == 0, 0, x/abs(x))",
    "log2": "log(x)/log(2)",
    "log10": "log(x)/log(10)",
    "cot": "cos(x)/sin(x)",
    "sec": "1/cos(x)",
    "csc": "1/sin(x)",
    "coth": "1/tanh(x)",
    "normpdf": "1/sqrt(2*pi*exp(x^2))",
    "lowergamma": "piecewise(a > 0, gamma(a) - uppergamma(a, x), 1/0)",
    "mod": "a - x*floor(a/x)",
    "beta": "gamma(a)*gamma(x)/gamma(a + x)",
    "normcdf": "(1 + erf(x/sqrt(2)))/2",
    "legendre": "gegenbauer(a, 1/2, x)",
    "chebyshevu": "gegenbauer(a, 1, x)",
    "chebyshevt": "piecewise(a == 0, 1, gegenbauer(a, 1, x) - x*gegenbauer(a - 1, 1, x))",
    "entropy": "-piecewise(x == 0, 0, x*log(x)) - piecewise(x == 1, 0, (1 - x)*log(1 - x))",
    "kl": "piecewise(0 <= a <= 1 and 0 <= x <= 1, piecewise(a == 0, 0, a*log(a/x))"
    " + piecewise(a == 1, 0, (1 - a)*log((1 - a)/(1 - x))), 1/0)",
}


class Function(NamedTuple):
    """The meaning of a name from `where`, which a point holds beside the values of the variables."""

    parameters: tuple[str, ...]
    body: str


class Tie(Unsure):
    """The sides of a relation agree to all the digits that are trusted. The argument is its truth if they are equal."""


@lru_cache(maxsize=1 << 12)
def tree_of(text: str) -> ast.expr:
    """Decimals are quoted, so that they stay exact."""
    quoted = re.sub(r"(?<![\w.])\d+(\.\d+)?(e-?\d+)?", lambda m: f"'{m[0]}'" if m[1] or m[2] else m[0], text)
    quoted = re.sub(r"in (-?\w+)\.\.(\w+)", r"in integers(\1, \2)", quoted)
    return ast.parse(quoted.replace("^", "**"), mode="eval").body


class Reference:
    def __init__(self, precision: int = 200) -> None:
        self.mp = mpmath.mp.clone()
        self.mp.prec = precision
        self.tolerance = self.finest = self.mp.ldexp(1, -precision // 3)

    def at(self, text: str, point: Point) -> Any:
        """A number, an array or a truth value."""
        self.tolerance, self.outermost = self.finest, point
        try:
            return self.value(tree_of(text), point)
        except (ArithmeticError, ValueError, RecursionError, mpmath.libmp.NoConvergence) as error:
            raise Unsure from error

    def inexact(self, x: Any) -> Any:
        return self.mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x

    def order(self, a: Any, b: Any = Fraction(0)) -> int:
        """The sign of a - b."""
        if not (isinstance(a, Fraction) and isinstance(b, Fraction)):
            a, b = self.inexact(a), self.inexact(b)
            if abs(a - b) <= self.tolerance * max(1, abs(a), abs(b)):
                raise Unsure
        return (a > b) - (a < b)

    def value(self, node: ast.expr, point: Point) -> Any:
        match node:
            case ast.Constant(value):
                return Fraction(value)
            case ast.Name(name) if isinstance(point.get(name), Function):
                return self.value(tree_of(point[name].body), self.outermost)
            case ast.Call(ast.Name(name), arguments) if isinstance(point.get(name), Function):
                parameters, body = point[name]
                values = zip(parameters, (self.value(argument, point) for argument in arguments), strict=True)
                return self.value(tree_of(body), {**self.outermost, **dict(values)})
            case ast.Name(name):
                return point[name] if name in point else +getattr(self.mp, name)
            case ast.UnaryOp(ast.USub(), operand):
                return -self.value(operand, point)
            case ast.BinOp(left, op, right):
                return self.operation(type(op), self.value(left, point), self.value(right, point))
            case ast.List(entries):
                return np.array([self.value(entry, point) for entry in entries], dtype=object)
            case ast.Compare(first, ops, rest):
                sides = [self.value(side, point) for side in (first, *rest)]
                return _joined(
                    ast.And(), [lambda i=i: self.compare(ops[i], *sides[i : i + 2]) for i in range(len(ops))]
                )
            case ast.BoolOp(op, parts):
                return _joined(op, [lambda part=part: self.value(part, point) for part in parts])
            case ast.GeneratorExp(body, [ast.comprehension(ast.Name(name), domain, guards)]):
                points = ({**point, name: x} for x in self.lattice(domain, point))
                admitted = (p for p in points if all(self.surely(guard, p) for guard in guards))
                return _joined(ast.And(), [lambda p=p: self.value(body, p) for p in admitted])
            case ast.IfExp(guard, then, otherwise):
                return self.value(then if self.surely(guard, point) else otherwise, point)
            case ast.Call(ast.Name("piecewise"), [*branches, otherwise]):
                pairs = zip(branches[::2], branches[1::2], strict=True)
                return self.value(next((then for guard, then in pairs if self.surely(guard, point)), otherwise), point)
            case ast.Call(ast.Name("sum" | "prod" | "integral" | "diff" as name), [body, ast.Name(bound) as x, *ends]):
                values = [{"oo": 1e999, "-oo": -1e999}.get(ast.unparse(e)) or self.value(e, point) for e in ends or [x]]
                return getattr(self, name)(lambda t: self.value(body, {**point, bound: t}), *values)
            case ast.Call(ast.Name(name), arguments):
                return self.function(name, *(self.value(argument, point) for argument in arguments))
        raise NotImplementedError(ast.dump(node))

    def lattice(self, domain: ast.expr, point: Point) -> list[Any]:
        """Where an inner statement is tried: all of a range of integers, and a lattice of numbers or vectors."""
        match domain:
            case ast.Call(ast.Name("integers"), ends):
                return list(self._indices(*(self.value(end, point) for end in ends)))
            case ast.List(ends):
                lo, hi = (self.value(end, point) for end in ends)
                width = self.operation(ast.Sub, hi, lo)
                steps = (self.operation(ast.Mult, width, Fraction(i, 24)) for i in range(25))
                return [self.operation(ast.Add, lo, step) for step in steps] if self.order(width) >= 0 else []
            case ast.BinOp(_, _, size):
                entries = product(map(Fraction, range(-4, 5)), repeat=int(self.value(size, point)))
                return [np.array(vector, dtype=object) for vector in entries]
        raise NotImplementedError(ast.dump(domain))

    def surely(self, condition: ast.expr, point: Point) -> bool:
        try:
            return self.value(condition, point)
        except Tie:
            raise Unsure from None

    def compare(self, op: ast.cmpop, a: Any, b: Any) -> bool:
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            return matrices.compare(op, a, b)
        try:
            return COMPARISONS[type(op)](self.order(a, b), 0)
        except Unsure:
            raise Tie(COMPARISONS[type(op)](0, 0)) from None

    def operation(self, op: type, a: Any, b: Any) -> Any:
        if op is ast.Pow:
            return matrices.power(a, b) if isinstance(a, np.ndarray) else self.power(a, b)
        require(op is not ast.Div or self.order(b) != 0)
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            return matrices.operation(ARITHMETIC[op], a, b)
        if op in (ast.Mult, ast.Div) and any(isinstance(x, Fraction) and x == 0 for x in (a, b)):
            return Fraction(0)
        if isinstance(a, Fraction) and isinstance(b, Fraction):
            return ARITHMETIC[op](a, b)
        a, b = self.inexact(a), self.inexact(b)
        if op in (ast.Add, ast.Sub) and min(abs(a), abs(b)) > 1e6 * max(1, abs(ARITHMETIC[op](a, b))):
            self.tolerance = max(self.tolerance, self.finest**2 * abs(a))  # large values cancel, and their errors stay
        return ARITHMETIC[op](a, b)

    def power(self, a: Any, b: Any) -> Any:
        if abs(b) > 5_000:
            raise Unsure
        if isinstance(b, Fraction) and b.denominator == 1:
            require(b >= 0 or self.order(a) != 0)
            is_short = isinstance(a, Fraction) and abs(b) * (a.numerator * a.denominator).bit_length() < MAX_EXACT_BITS
            return Fraction(1) if b == 0 else a**b if is_short else self.inexact(a) ** int(b)
        if self.order(a) <= 0:
            require(self.order(a) == 0 and self.order(b) > 0 or self.floor(b) == b)
            return Fraction(0)
        if isinstance(a, Fraction):
            root = Fraction(isqrt(a.numerator), isqrt(a.denominator))
            if root**2 == a and (a == 1 or (isinstance(b, Fraction) and b.denominator == 2)):
                return a if a == 1 else self.power(root, 2 * b)
        return self.inexact(a) ** self.inexact(b)

    def floor(self, x: Any) -> Fraction:
        if isinstance(x, Fraction):
            return Fraction(floor(x))
        if abs(x) > 1e15:
            raise Unsure
        nearest = Fraction(int(self.mp.nint(x)))
        return nearest - (self.order(x, nearest) < 0)

    def whole(self, x: Any) -> int | None:
        """The value if it is an integer."""
        if self.floor(x) != x:
            return None
        if abs(x) > MAX_TERMS:
            raise Unsure
        return int(x)

    def function(self, name: str, *args: Any) -> Any:
        x, named = args[-1], {"a": args[0], "x": args[-1]}
        if name in matrices.FUNCTIONS:
            return matrices.FUNCTIONS[name](*args)
        if name in FORMULAS:
            return self.value(tree_of(FORMULAS[name]), named)
        if name in ("min", "max"):
            return {"min": min, "max": max}[name](args, key=self.inexact if len(set(map(type, args))) > 1 else None)
        if name in ("floor", "integer", "norm", "opnorm", "binomial", "gegenbauer", "hermite"):
            return getattr(self, name)(*args)
        require(name not in DOMAINS or self.surely(tree_of(DOMAINS[name]), named))
        if isinstance(x, Fraction) and name in EXACT and x == EXACT[name][0]:
            return Fraction(EXACT[name][1])
        if name == "gamma" and isinstance(x, Fraction) and (n := self.whole(x)):
            return Fraction(factorial(n - 1))
        if name not in ("log", "atan") and any(abs(a) > (1e4 if name in EXACT else MAX_TERMS) for a in args):
            raise Unsure
        if name.startswith("bessel") and args[0] < 0 and (n := self.whole(args[0])):
            return (-1 if name == "besselj" and n % 2 else 1) * self.function(name, -args[0], x)
        result = getattr(self.mp, "gammainc" if name == "uppergamma" else name)(*map(self.inexact, args))
        if not self.mp.isfinite(result):
            raise Unsure
        return result.real

    def integer(self, x: Any) -> bool:
        return self.floor(x) == x

    def norm(self, v: Any) -> Any:
        return self.power(v @ v, Fraction(1, 2))

    def opnorm(self, a: Any) -> Any:
        entries = self.mp.matrix([[self.inexact(entry) for entry in row] for row in a])
        return max(self.mp.svd_r(entries, compute_uv=False)) if a.any() else Fraction(0)

    def fold(self, op: type, start: int, values: Any) -> Any:
        return reduce(lambda a, b: self.operation(op, a, b), values, Fraction(start))

    def binomial(self, n: Any, x: Any) -> Any:
        if (k := self.whole(x)) is not None:
            falling = self.fold(ast.Mult, 1, (self.operation(ast.Sub, n, Fraction(j)) for j in range(k)))
            return Fraction(0) if k < 0 else self.operation(ast.Div, falling, Fraction(factorial(k)))
        require(self.order(n, Fraction(-1)) > 0)
        if abs(n) + abs(self.inexact(x)) > MAX_TERMS:
            raise Unsure
        return self.mp.binomial(self.inexact(n), self.inexact(x))

    def gegenbauer(self, degree: Any, a: Any, x: Any) -> Any:  # DLMF 18.5.10
        return self._explicit(degree, x, a, lambda a, n, k: prod(a + j for j in range(n - k)))

    def hermite(self, degree: Any, x: Any) -> Any:  # DLMF 18.5.13
        return self._explicit(degree, x, x, lambda _, n, k: factorial(n))

    def _explicit(self, degree: Any, x: Any, a: Any, weight: Callable[[Any, int, int], Any]) -> Any:
        n = self.whole(degree)
        require(n is not None and n >= 0)
        if n > 60:
            raise Unsure
        a, x = (a, x) if type(a) is type(x) else map(self.inexact, (a, x))
        return sum(
            (-1) ** k * weight(a, n, k) * (2 * x) ** (n - 2 * k) / (factorial(k) * factorial(n - 2 * k))
            for k in range(n // 2 + 1)
        )

    def _indices(self, lo: Any, hi: Any) -> Any:
        if isinstance(lo, float) or isinstance(hi, float):
            raise Unsure
        first, last = -self.floor(-lo), self.floor(hi)
        if last - first > MAX_TERMS:
            raise Unsure
        return map(Fraction, range(int(first), int(last) + 1))

    def prod(self, body: Callable[[Any], Any], lo: Any, hi: Any) -> Any:
        return self.fold(ast.Mult, 1, map(body, self._indices(lo, hi)))

    def sum(self, body: Callable[[Any], Any], lo: Any, hi: Any) -> Any:
        if not isinstance(hi, float):
            return self.fold(ast.Add, 0, map(body, self._indices(lo, hi)))
        terms = []
        for k in self._indices(lo, -self.floor(-lo) + 150):
            terms.append(self.inexact(body(k)))
            if len(terms) > 12 and max(map(abs, terms[-6:])) < self.tolerance / 1000:
                return self.mp.fsum(terms)
        # Levin's transform is trusted on terms that alternate, or that fall like a power of k beyond the first.
        near, middle, far = (abs(self.inexact(body(Fraction(2**j)))) for j in (10, 11, 12))
        if 1e100 < far < middle**1.99:  # huge, but slowing, as (c*k)^(-k) is for a small c
            raise Unsure
        require(not (far > 0.01 and far >= middle))
        is_power = abs(near * far - middle**2) < middle**2 / 100 and far < 0.45 * middle
        if not is_power and terms[-1] * terms[-2] >= 0:
            raise Unsure
        first = int(-self.floor(-lo))
        with self.mp.workprec(120):
            sums = [
                self.mp.nsum(lambda k: self.inexact(body(Fraction(int(k)))), [first, self.mp.inf], **options)
                for options in ({"method": "levin", "maxterms": 40}, {"method": "levin", "maxterms": 60})
            ]
        if abs(sums[0] - sums[1]) > 1e-14:
            raise Unsure
        self.tolerance = max(self.tolerance, 1e-10)
        return sums[1]

    def integral(self, body: Callable[[Any], Any], lo: Any, hi: Any) -> Any:
        if isinstance(lo, Fraction) and isinstance(hi, Fraction):
            if lo == hi:
                return Fraction(0)
            if lo < 0 < hi or hi < 0 < lo:
                body(zero := Fraction(0))
                return self.operation(ast.Add, self.integral(body, lo, zero), self.integral(body, zero, hi))
        outer, self.tolerance = self.tolerance, 0  # the nodes come very near the ends
        try:
            with self.mp.workprec(70):
                ends = [self.inexact(lo), self.inexact(hi)]
                total, error = self.mp.quad(lambda t: self.inexact(body(t)), ends, error=True, maxdegree=4)
        except Undefined:  # at a node, which rounding may have moved
            raise Unsure from None
        finally:
            self.tolerance = max(outer, 1e-9)
        if not error < 1e-13 * max(1, abs(total)) or abs(total) > 1e6:  # the estimate is at most 1, even if it diverges
            raise Unsure
        return total

    def diff(self, body: Callable[[Any], Any], at: Any) -> Any:
        h = Fraction(1, 2 ** (self.mp.prec // 4))
        if 0 < abs(self.inexact(at)) < self.mp.sqrt(self.inexact(h)):  # a step would cross 0, where a domain may end
            raise Unsure
        below, here, above = (self.inexact(body(self.operation(ast.Add, at, step))) for step in (-h, 0 * h, h))
        left, right = (here - below) / self.inexact(h), (above - here) / self.inexact(h)
        if abs(left - right) > self.mp.sqrt(self.inexact(h)) * max(1, abs(left)) or abs(here) > 1e9:
            raise Unsure
        self.tolerance = max(self.tolerance, self.inexact(h))
        return (left + right) / 2


def _joined(op: ast.boolop, parts: list[Callable[[], bool]]) -> bool:
    """Every part must be defined. One that is sure may settle the whole."""
    decisive, doubts, truths = isinstance(op, ast.Or), [], []
    for part in parts:
        try:
            truths.append(part())
        except Unsure as doubt:
            doubts.append(doubt)
    if not all(isinstance(doubt, Tie) for doubt in doubts):  # that part may have no value
        raise Unsure
    if doubts and decisive not in truths:
        raise doubts[0] if not decisive else Unsure
    return decisive if decisive in truths else not decisive
