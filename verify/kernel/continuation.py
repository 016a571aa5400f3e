"""A real term continued to complex arguments, which quadrature needs in order to bound its error."""

from __future__ import annotations

import operator
from collections.abc import Callable

from flint import acb, arb, fmpq

from .evaluation import Evaluator, Undefined, Unknown
from .special_ranges import MAX_DEGREE, MAX_ORDER
from .terms import NEGATED, Term
from .values import COMPARISONS

_MAX_INNER_TERMS = 2_000


class Continuation:
    """Called on a complex ball, it encloses a function that is holomorphic there, or it raises `Unknown`.

    At the real points of that ball the term is defined, and it equals that function. Each branch is chosen by a
    strict inequality between real parts, so the functions of two balls that overlap agree.
    """

    def __init__(self, evaluator: Evaluator, body: Term, variable: Term) -> None:
        self.evaluator, self.body, self.variable = evaluator, body, variable
        self.constants: dict[Term, acb] = {}
        self.known: dict[Term, acb] = {}

    def __call__(self, z: acb) -> acb:
        self.known = {self.variable: z}
        try:
            return self._value(self.body)
        except Undefined:
            raise Unknown from None
        finally:
            self.evaluator.work.spend(len(self.known))

    def _value(self, term: Term) -> acb:
        table = self.known if self.variable in term.free else self.constants
        result = table.get(term)
        if result is None:
            result = self._compute(term) if table is self.known else acb(self.evaluator.interval(term).ball())
            if not result.is_finite():
                raise Unknown
            table[term] = result
        return result

    def _compute(self, term: Term) -> acb:
        op, args = term.op, term.args
        if op in _MEROMORPHIC:  # a pole in the ball leaves the result infinite
            return _MEROMORPHIC[op](*map(self._value, args))
        if op == "piecewise":
            return self._value(args[1] if self._truth(args[0]) else args[2])
        if op == "pow":
            exponent = None if self.variable in args[1].free else self.evaluator.value(args[1])
            if isinstance(exponent, fmpq) and exponent.q == 1:
                return self._value(args[0]) ** exponent.p
            return (_right_of(0, self._value(args[0])).log() * self._value(args[1])).exp()
        if op in _POLYNOMIALS:
            if self.variable in args[0].free or not 0 <= (degree := self.evaluator.integer(args[0])) <= MAX_DEGREE:
                raise Unknown
            self.evaluator.work.spend(degree)
            return _POLYNOMIALS[op](degree, *map(self._value, args[1:]))
        if op in _BRANCHED:
            return _BRANCHED[op](*map(self._value, args))
        if op in ("sum", "prod") and all(self.variable not in end.free for end in args[2:]):
            return self._finite(term)
        raise Unknown

    def _finite(self, term: Term) -> acb:
        body, index, lo, hi = term.args
        first, last = self.evaluator.integer(lo), self.evaluator.integer(hi)
        if last - first > _MAX_INNER_TERMS or index is self.variable:
            raise Unknown
        total = acb(0 if term.op == "sum" else 1)
        for k in range(first, last + 1):
            part = Continuation(self.evaluator.at(index, fmpq(k)), body, self.variable)(self.known[self.variable])
            total = total + part if term.op == "sum" else total * part
        return total

    def _truth(self, formula: Term) -> bool:
        if self.variable not in formula.free and (truth := self.evaluator.truth(formula)) is not None:
            return truth
        if formula.op in NEGATED:
            left, right = map(self._value, formula.args)
            return bool(COMPARISONS[formula.op](_sign(left - right), 0))
        if formula.op in ("and", "or"):
            parts = [self._truth(part) for part in formula.args]
            return all(parts) if formula.op == "and" else any(parts)
        raise Unknown


def _right_of(edge: int | arb, z: acb) -> acb:
    if not z.real > edge:
        raise Unknown
    return z


def _within_one(z: acb) -> acb:
    """Clear of the real cuts from -1 and 1 outward."""
    return -_right_of(-1, -_right_of(-1, z))


def _off_imaginary_cuts(z: acb) -> acb:
    """Clear of the cuts from -i and i outward."""
    if not (-1 < z.imag < 1 or z.real > 0 or z.real < 0):
        raise Unknown
    return z


def _sign(z: acb) -> int:
    if z.real > 0:
        return 1
    if z.real < 0:
        return -1
    raise Unknown


def _floor(z: acb) -> acb:
    if z.real.contains_integer():
        raise Unknown
    return acb(z.real.mid().floor())


def _order(nu: acb) -> acb:
    if not abs(nu) < MAX_ORDER:
        raise Unknown
    return nu


def _gegenbauer(n: int, a: acb, z: acb) -> acb:
    before, current = acb(0), acb(1)
    for k in range(1, n + 1):
        before, current = current, (2 * (a + (k - 1)) * z * current - (2 * a + (k - 2)) * before) / k
    return current


_MEROMORPHIC: dict[str, Callable[..., acb]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "factorial": lambda z: (z + 1).gamma(),
    "zeta": lambda z: _order(z).zeta(),
    **{name: getattr(acb, name) for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc")},
    **{name: getattr(acb, name) for name in ("gamma", "digamma")},
}
_POLYNOMIALS: dict[str, Callable[..., acb]] = {
    "gegenbauer": _gegenbauer,
    "legendre": lambda n, z: _gegenbauer(n, acb(0.5), z),
    "chebyshevu": lambda n, z: z.chebyshev_u(n),
    "chebyshevt": lambda n, z: z.chebyshev_t(n),
    "hermite": lambda n, z: z.hermite_h(n),
}
_BRANCHED: dict[str, Callable[..., acb]] = {
    "log": lambda z: _right_of(0, z).log(),
    "sqrt": lambda z: _right_of(0, z).sqrt(),
    "loggamma": lambda z: _right_of(0, z).lgamma(),
    "asin": lambda z: _within_one(z).asin(),
    "acos": lambda z: _within_one(z).acos(),
    "atanh": lambda z: _within_one(z).atanh(),
    "acosh": lambda z: _right_of(1, z).acosh(),
    "atan": lambda z: _off_imaginary_cuts(z).atan(),
    "asinh": lambda z: _off_imaginary_cuts(z).asinh(),
    "lambertw": lambda z: _right_of(-arb(-1).exp(), z).lambertw(),
    "uppergamma": lambda s, z: _right_of(0, z).gamma_upper(_order(s)),
    "besseli": lambda nu, z: _right_of(0, z).bessel_i(_order(nu)),
    "besselj": lambda nu, z: _right_of(0, z).bessel_j(_order(nu)),
    "binomial": lambda n, k: (_right_of(-1, n) + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    "abs": lambda z: _sign(z) * z,
    "min": lambda a, b: b if _sign(a - b) > 0 else a,
    "max": lambda a, b: a if _sign(a - b) > 0 else b,
    "floor": _floor,
    "ceil": lambda z: _floor(z) + 1,
}
