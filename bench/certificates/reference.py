"""The truth of a formula at a point, from fractions and mpmath. It shares only the parser with the kernel.

It is a judge of likely faults, and not rigorous: a comparison that is close raises `Doubt`.
"""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import mpmath

from verify.kernel.sorts import ARRAYS, MATRIX, SIGNATURES
from verify.kernel.statements import Domain, Statement
from verify.kernel.terms import INT, NEG_OO, OO, Term

mp = mpmath.mp.clone()
Point = dict[Term, Any]
DIGITS, ROUGH_DIGITS = 60, 15
MAX_OPERATIONS, MAX_TERMS = 40_000, 300

_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
_EXACT = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
_EXACT |= {"neg": operator.neg, "abs": abs, "min": min, "max": max}
_RENAMED = {"uppergamma": "gammainc", "chebyshevt": "chebyt", "chebyshevu": "chebyu", "polygamma": "psi"}
_ORDINARY = ("log", "sqrt", "atan", "asinh", "acosh", "loggamma", "tanh")  # quick at any argument
_PARTIAL = ("log", "sqrt", "asin", "acos", "acosh", "atanh", "lambertw", "gamma", "factorial", "digamma", "zeta")
_ON_ARRAYS = {
    "plus": operator.add,
    "scale": lambda c, x: real(c) * x,
    "times": operator.mul,
    "outer": lambda u, v: u * v.T,
    "transpose": lambda a: a.T,
    "inv": lambda a: a**-1,
    "derived": lambda formula, _: formula,
    "eye": lambda n: mp.eye(min(int(n), 9)),
    "rows": lambda x: Fraction(x.rows),
    "cols": lambda x: Fraction(x.cols),
    "dot": lambda u, v: (u.T * v)[0],
    "norm": mp.norm,
    "trace": lambda a: mp.fsum(a[i, i] for i in range(a.rows)),
    "det": mp.det,
    "opnorm": lambda a: max(mp.svd_r(a, compute_uv=False)),
    "array": lambda *xs: mp.matrix([list(x) if isinstance(x, mp.matrix) else real(x) for x in xs]),
}


class NoValue(Exception):
    pass


class Doubt(Exception):
    pass


def real(x: Any) -> Any:
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


class Reference:
    """An unknown function is some smooth one, which `salt` chooses."""

    def __init__(self, salt: int = 0) -> None:
        self.salt, self.operations, self.largest = salt, 0, mp.zero
        self.digits = DIGITS  # that the values so far are good for

    def outcome(self, statement: Statement, point: Point) -> str:
        """`outside`, `holds`, `refuted`, `undefined` or `doubt`."""
        try:
            with mp.workdps(DIGITS):
                conditions = [condition for domain in statement.domains for condition in domain.conditions]
                if not all(self.truth(formula, point) for formula in (*conditions, *statement.hypotheses)):
                    return "outside"
                return "holds" if self.truth(statement.claim, point) else "refuted"
        except NoValue:
            return "undefined"
        except (Doubt, ArithmeticError, ValueError, mpmath.libmp.NoConvergence):
            return "doubt"

    def truth(self, formula: Term, point: Point) -> bool:
        op, args = formula.op, formula.args
        if op in _COMPARISONS:
            return getattr(operator, _COMPARISONS[op])(self.sign(*(self.value(x, point) for x in args)), 0)
        if op in ("and", "or"):
            parts = [self.truth(part, point) for part in args]
            return all(parts) if op == "and" else any(parts)
        if op == "implies":
            return not self.truth(args[0], point) or self.truth(args[1], point)
        if op == "integer":
            return self.sign(x := self.value(args[0], point), self.floor(x)) == 0
        if op in ("equals", "preceq", "prec"):
            gap = self.value(args[1], point) - self.value(args[0], point)
            if mp.norm(gap if op == "equals" else gap - gap.T) > 1e-30:
                return False
            return op == "equals" or self.sign(min(mp.eigsy(gap, eigvals_only=True)), mp.zero) > 0
        if op == "forall" and args[1].sort == INT and args[2] is not NEG_OO and args[3] is not OO:
            cases = [{**point, args[1]: k} for k in self.indices(*args[2:], point)]
            return all(self.truth(args[0], case) for case in cases)
        raise Doubt

    def sign(self, a: Any, b: Any) -> int:
        if not (isinstance(a, Fraction) and isinstance(b, Fraction)):
            a, b = real(a), real(b)
            if abs(a - b) <= max(abs(a), abs(b), self.largest) * mp.mpf(10) ** (-2 * self.digits // 3):
                raise Doubt
        return (a > b) - (a < b)

    def floor(self, x: Any) -> Fraction:
        if not isinstance(x, Fraction):
            self.sign(x, mp.nint(x))
        return Fraction(math.floor(x) if isinstance(x, Fraction) else int(mp.floor(x)))

    def indices(self, lo: Term, hi: Term, point: Point) -> list[Fraction]:
        first, last = -self.floor(-self.value(lo, point)), self.floor(self.value(hi, point))
        if last - first > MAX_TERMS:
            raise Doubt
        return list(map(Fraction, range(int(first), int(last) + 1)))

    def value(self, t: Term, point: Point) -> Any:
        self.operations += 1
        if self.operations > MAX_OPERATIONS:
            raise Doubt
        if t.op in ("num", "var"):
            return point[t] if t.op == "var" else Fraction(int(t.value.p), int(t.value.q))
        if t.op == "piecewise":
            return self.value(t.args[1 if self.truth(t.args[0], point) else 2], point)
        if t.op in ("sum", "prod", "integral", "diff"):
            return self.binder(t, point)
        return self.operation(t, [self.value(arg, point) for arg in t.args])

    def operation(self, t: Term, args: list[Any]) -> Any:
        op = t.op
        if op == "opaque":
            phase = sum(map(ord, t.value)) + self.salt
            return 2 * mp.sin(phase + mp.fsum(mp.norm(x) if isinstance(x, mp.matrix) else real(x) for x in args))
        if op in SIGNATURES:
            if op not in _ON_ARRAYS:
                raise Doubt
            self.largest = max(self.largest, 1)
            return _ON_ARRAYS[op](*args)
        if op == "div" and self.sign(args[1], Fraction(0)) == 0:
            raise NoValue
        if op in ("floor", "ceil"):
            return self.floor(args[0]) if op == "floor" else -self.floor(-args[0])
        if op in _EXACT and all(isinstance(x, Fraction) for x in args):
            return _EXACT[op](*args)
        if op in ("add", "sub"):  # what cancellation may leave
            self.largest = max(self.largest, *(abs(real(x)) for x in args))
        if op in _EXACT:
            return _EXACT[op](*map(real, args))
        return self.power(*args) if op == "pow" else self.function(op, args)

    def power(self, base: Any, exponent: Any) -> Any:
        is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
        if abs(exponent) > 10**6:
            raise Doubt
        if not (is_whole and exponent >= 0) and (sign := self.sign(base, Fraction(0))) <= 0:
            if sign == 0 and self.sign(exponent, Fraction(0)) < 0:
                raise NoValue
            if sign < 0 and self.sign(exponent, self.floor(exponent)) != 0:
                raise NoValue
        is_short = is_whole and isinstance(base, Fraction) and abs(exponent) * len(str(base)) < 2_000
        return base**exponent if is_short else real(base) ** real(exponent)

    def function(self, op: str, args: list[Any]) -> Any:
        if op == "oo" or (op not in _ORDINARY and any(abs(x) > 400 for x in args)):
            raise Doubt
        if op in ("log", "loggamma") and self.sign(args[0], Fraction(0)) <= 0:
            raise NoValue
        try:
            result = getattr(mp, _RENAMED.get(op, op))(*map(real, args))
        except ValueError:  # a pole
            result = mp.inf
        if isinstance(result, mp.mpf) and mp.isfinite(result):
            self.largest = max(self.largest, 1) if op in ("log", "sin", "cos") or len(args) > 1 else self.largest
            return result
        raise NoValue if op in _PARTIAL and isinstance(args[0], Fraction) else Doubt

    def binder(self, t: Term, point: Point) -> Any:
        body, bound, *ends = t.args

        def at(x: Any) -> Any:
            return self.value(body, {**point, bound: x})

        if t.op in ("sum", "prod") and ends[0] is not NEG_OO and ends[1] is not OO:
            terms = [at(k) for k in self.indices(*ends, point)]
            terms = terms if all(isinstance(x, Fraction) for x in terms) else list(map(real, terms))
            self.largest = max([self.largest, *(abs(real(x)) for x in terms)])
            return sum(terms, 0 * (terms or [Fraction(0)])[0]) if t.op == "sum" else math.prod(terms or [Fraction(1)])
        places = [mp.inf if end is OO else -mp.inf if end is NEG_OO else real(self.value(end, point)) for end in ends]
        self.digits = ROUGH_DIGITS // 2
        with mp.workdps(ROUGH_DIGITS):
            if t.op == "diff":
                return mp.diff(lambda x: real(at(x)), places[0])
            if t.op == "integral":
                value, error = mp.quad(lambda x: real(at(x)), places, error=True)
            elif t.op == "sum" and ends[0] is not NEG_OO:
                terms = [real(at(self.floor(self.value(ends[0], point)) + k)) for k in range(MAX_TERMS)]
                value, error = mp.fsum(terms), MAX_TERMS**2 * max(map(abs, terms[-9:]))
            else:
                raise Doubt
        if not error < 1e-8 * min(1, abs(value)):  # mpmath caps its estimate at 1, even for a divergent integral
            raise Doubt
        return value

    def draw(self, domain: Domain, point: Point, rng: random.Random) -> Any:
        """A value near the domain: often an end, or a simple fraction."""
        x, lo, hi, _ = domain
        if x.sort in ARRAYS:
            rows, cols = (int(self.value(end, point)) for end in (lo, hi if x.sort == MATRIX else lo))
            if not 1 <= min(rows, cols) <= max(rows, cols) <= 4:
                raise Doubt
            a = mp.matrix([[rng.randint(-3, 3) for _ in range(cols if x.sort == MATRIX else 1)] for _ in range(rows)])
            return a * a.T if x.sort == MATRIX and rows == cols and rng.random() < 0.6 else a
        a, b = (None if end in (OO, NEG_OO) else self.value(end, point) for end in (lo, hi))
        a, b = (end if end is None or isinstance(end, Fraction) else Fraction(float(end)) for end in (a, b))
        step = Fraction(rng.choice([0, 1, 1, 2, 3, rng.randint(1, 40)]))
        step *= rng.choice([1, 1, 1, 10] if x.sort == INT else [1, 1, 100, Fraction(1, 7), Fraction(1, 1000)])
        if a is not None and b is not None:
            drawn = rng.choice([a + (b - a) * Fraction(rng.randint(0, 48), 48), a + step, b - step])
        else:
            drawn = a + step if a is not None else b - step if b is not None else step * rng.choice([1, -1])
        return Fraction(round(drawn)) if x.sort == INT else drawn


def points(statement: Statement, rng: random.Random, count: int, fixed: Point | None = None) -> Iterator[Point]:
    for _ in range(count if statement.domains else 1):
        point = dict(fixed or {})
        try:
            for domain in statement.domains:
                if domain.variable not in point:
                    point[domain.variable] = Reference().draw(domain, point, rng)
        except (NoValue, Doubt, ArithmeticError, ValueError):
            continue
        yield point
