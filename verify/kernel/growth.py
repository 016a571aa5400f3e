"""How a term grows or decays on [start, oo), with explicit constants: enough to bound tails and to see divergence.

An expansion is a short sum of `c * exp(a1*B1(x) + a2*B2(x) + ...)`. Each scale B is x^p log(x)^q, or log(log(x)).
A coefficient c or a that is an interval stands for some function of x with values in that interval.
An expansion of a term also shows that the term is defined from the start on.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cmp_to_key, lru_cache, reduce

from flint import fmpq

from .calculus import derivative
from .errors import Rejected
from .evaluation import Evaluator, Undefined, Unknown, certain
from .functions import FUNCTIONS
from .intervals import INF, ONE_ONLY, UNIT, ZERO_ONLY, Interval
from .parser import instance
from .ranges import exp, log, pi, power
from .terms import INT, NEGATED, Term, call, make, var
from .values import Value, apply, as_interval, compare, total

Scale = tuple[fmpq, fmpq]  # (p, q). The pair (0, 0) names log(log(x)), so that pairs compare as their scales grow.
Monomial = dict[Scale, Value]  # the exponent. No coefficient is exactly 0.
Expansion = Sequence[tuple[Value, Monomial]]

_0, _1 = fmpq(0), fmpq(1)
LINEAR, LOG, LOGLOG = (_1, _0), (_0, _1), (_0, _0)
MIN_START = 16  # from here on log(log(x)) exceeds 1, and its ratio to log(x) falls
_MAX_TERMS, _TAYLOR_ORDER = 5, 4
_Y, _Z = var("growth y"), var("growth z")
_FRACTION = Interval.between(0, 1)


def monomial(of_x: Value = _0, of_log: Value = _0) -> Monomial:
    """x^a log(x)^b."""
    return _product({LOG: of_x}, {LOGLOG: of_log})


def _product(a: Monomial, b: Monomial) -> Monomial:
    merged = {scale: apply("add", a.get(scale, _0), b.get(scale, _0)) for scale in sorted({*a, *b}, reverse=True)}
    return {scale: c for scale, c in merged.items() if c != 0}


def _raised(m: Monomial, exponent: Value) -> Monomial:
    return _product({scale: apply("mul", c, exponent) for scale, c in m.items()}, {})


def quotient(a: Monomial, b: Monomial) -> Monomial:
    return _product(a, _raised(b, -_1))


def _is_exact(m: Monomial) -> bool:
    return Interval not in map(type, m.values())


def _by_size(a: tuple[Value, Monomial], b: tuple[Value, Monomial]) -> int:
    """A guess at which term leads. No bound depends on it being right."""
    for c in quotient(a[1], b[1]).values():
        if (is_larger := compare(c, ">", _0)) is not None:
            return -1 if is_larger else 1
    return 0


class Growth:
    """Expansions in `variable`, from `start` on. Its methods raise `Unknown`."""

    def __init__(self, evaluator: Evaluator, variable: Term, start: int) -> None:
        assert start >= MIN_START
        self.evaluator, self.start = evaluator, Interval.of(start)
        self.variable, self.log_start = variable, log(self.start)
        self.known: dict[Term, Expansion] = {variable: [(_1, monomial(_1))]}

    def expand(self, term: Term) -> Expansion:
        if term not in self.known:
            self.evaluator.work.spend(50)
            try:
                is_constant = self.variable not in term.free
                self.known[term] = self._constant(self.evaluator.value(term)) if is_constant else self._compute(term)
            except Undefined:
                raise Unknown from None
        return self.known[term]

    def range(self, f: Expansion, over: Monomial | None = None) -> Interval:
        """The range of f, or of its ratio to a monomial."""
        parts = (as_interval(c) * self._monomial_range(quotient(m, over or {})) for c, m in f)
        return reduce(Interval.__add__, parts, ZERO_ONLY)

    def collapse(self, f: Expansion) -> tuple[Interval, Monomial]:
        """f as a single term."""
        return (as_interval(f[0][0]) + self.range(f[1:], f[0][1]), f[0][1]) if f else (ZERO_ONLY, {})

    def _monomial_range(self, m: Monomial) -> Interval:
        if not m:
            return ONE_ONLY
        top = max(m)
        parts = (as_interval(c) * self._scale_ratio(scale, top) for scale, c in m.items())
        least = log(self.log_start) if top == LOGLOG else self._at_start(*top)
        return exp(Interval(least.lo, INF) * reduce(Interval.__add__, parts))

    def _at_start(self, p: fmpq, q: fmpq) -> Interval:
        return power(self.start, Interval.of(p)) * power(self.log_start, Interval.of(q))

    def _scale_ratio(self, scale: Scale, top: Scale) -> Interval:
        if scale == top:
            return ONE_ONLY
        if scale == LOGLOG:
            return _FRACTION * log(self.log_start) / self.log_start * self._scale_ratio(LOG, top)
        p, q = top[0] - scale[0], scale[1] - top[1]
        # log(x)^q / x^p falls once p*log(x) passes q. Its largest value, there, is below (q/p)^q.
        if (Interval.of(p) * self.log_start).certainly(">=", Interval.of(q)):
            return _FRACTION * self._at_start(-p, q)
        return _FRACTION * power(Interval.of(q / p), Interval.of(q))

    def _constant(self, value: Value) -> Expansion:
        return self._sum([(value, {})])

    def _sum(self, terms: Expansion) -> Expansion:
        merged: list[tuple[Value, Monomial]] = []
        for c, m in terms:
            like = next(
                (i for i, (_, other) in enumerate(merged) if _is_exact(m) and _is_exact(other) and m == other), -1
            )
            if like < 0:
                merged.append((c, m))
            else:
                merged[like] = apply("add", merged[like][0], c), m
        kept = sorted(((c, m) for c, m in merged if c != 0), key=cmp_to_key(_by_size))
        return kept if len(kept) <= _MAX_TERMS else [*kept[: _MAX_TERMS - 1], self.collapse(kept[_MAX_TERMS - 1 :])]

    def _times(self, f: Expansion, g: Expansion) -> Expansion:
        self.evaluator.work.spend(10 * len(f) * len(g))
        return self._sum([(apply("mul", a, b), _product(m, n)) for a, m in f for b, n in g])

    def _compute(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        if op == "piecewise":
            return self.expand(args[1] if self._truth(args[0]) else args[2])
        if op == "pow":
            return self._general_power(*args)
        if op not in ("add", "sub", "mul", "div", "neg", *FUNCTIONS):
            raise Unknown
        f, g = self.expand(args[0]), self.expand(args[-1])
        if op in ("add", "sub", "neg"):
            return self._sum([*(f if op != "neg" else []), *(g if op == "add" else self._times(g, [(-_1, {})]))])
        if op in ("mul", "div"):
            return self._times(f, g if op == "mul" else self._power(g, -_1))
        if op == "sqrt":
            return self._power(f, _1 / 2)
        if op in ("exp", "log"):
            return self._exp(f) if op == "exp" else self._log(f)
        if op in ("floor", "ceil"):
            return self._sum([*f, (-_FRACTION if op == "floor" else _FRACTION, {})])
        if op == "abs":
            c, m = self.collapse(f)
            return (
                f
                if c.certainly_nonnegative()
                else self.expand(-args[0])
                if c.certainly_nonpositive()
                else [(abs(c), m)]
            )
        if op in ("min", "max"):
            is_first_larger = compare(self.collapse(self.expand(args[0] - args[1]))[0], ">=", _0)
            if is_first_larger is not None:
                return f if is_first_larger == (op == "max") else g
        if not (self.range(f).is_bounded() and self.range(g).is_bounded()) and (large := self._at_infinity(term)):
            return large
        if len(args) == 2 and self.variable in args[0].free:
            return self._constant(self.evaluator.at(_Y, self.range(f)).at(_Z, self.range(g)).value(make(op, _Y, _Z)))
        if any(self.variable in arg.free for arg in args[:-1]):
            raise Unknown
        return self._compose(make(op, *args[:-1], _Y), g)

    def _at_infinity(self, term: Term) -> Expansion | None:
        op, y = term.op, term.args[-1]
        if op == "binomial":  # expanding the logarithms shows that all three arguments are positive
            n, k = term.args
            return self.expand(
                call("exp", call("loggamma", n + 1) - call("loggamma", k + 1) - call("loggamma", n - k + 1))
            )
        if op in ("factorial", "sinh", "cosh", "asinh"):
            return self.expand(instance(FUNCTIONS[op].parameters, FUNCTIONS[op].equals, y))
        if not self.range(self.expand(y)).certainly_positive():
            return None
        if op == "gamma":
            return self.expand(call("exp", call("loggamma", y)))
        if op == "loggamma":  # DLMF 5.6.1
            main = self.expand((y - _1 / 2) * call("log", y) - y)
            error = self._times([(_FRACTION, {})], self.expand(1 / (12 * y)))
            return self._sum([*main, (log(pi() + pi()) / Interval.of(2), {}), *error])
        if op == "erfc":  # DLMF 7.8.3
            return self._times([(_FRACTION, {})], self.expand(call("exp", -(y * y))))
        return None

    def _truth(self, formula: Term) -> bool:
        if self.variable not in formula.free:
            return certain(self.evaluator.truth(formula))
        if formula.op in NEGATED:
            return certain(compare(self.collapse(self.expand(formula.args[0] - formula.args[1]))[0], formula.op, _0))
        if formula.op not in ("and", "or"):
            raise Unknown
        parts = [self._truth(part) for part in formula.args]
        return all(parts) if formula.op == "and" else any(parts)

    def _compose(self, outer: Term, f: Expansion) -> Expansion:
        """`outer`, a term in _Y, of f: by Taylor's theorem if f stays near its constant term, else by its range."""
        centre = total(c for c, m in f if not m)
        step = [(c, m) for c, m in f if m]
        reach = self.range(step).hull(ZERO_ONLY)
        if UNIT.contains(reach):
            try:
                return self._taylor(outer, centre, step, as_interval(centre) + reach)
            except (Unknown, Undefined):
                pass
        return self._constant(self.evaluator.at(_Y, self.range(f)).value(outer))

    def _taylor(self, outer: Term, centre: Value, step: Expansion, between: Interval) -> Expansion:
        at_centre, anywhere = self.evaluator.at(_Y, centre), self.evaluator.at(_Y, between)
        terms: list[tuple[Value, Monomial]] = []
        rising = self._constant(_1)
        for order, formula in enumerate(_derivatives(outer)):
            coefficient = anywhere.value(formula)
            terms += self._times([(coefficient if order == _TAYLOR_ORDER else at_centre.value(formula), {})], rising)
            rising = self._times(rising, self._times(step, [(_1 / (order + 1), {})]))
        return self._sum(terms)

    def _factored(self, f: Expansion) -> tuple[Value, Monomial, Expansion]:
        """f = c * m * g, where c is not 0 and g is near 1 if it can be."""
        if not self.collapse(f)[0].certainly_nonzero():
            raise Unknown
        c, m = f[0]
        if not as_interval(c).certainly_nonzero():
            return *self.collapse(f), [(_1, {})]
        return c, m, self._sum([(_1, {}), *self._times(f[1:], [(apply("div", _1, c), _raised(m, -_1))])])

    def _power(self, f: Expansion, exponent: Value) -> Expansion:
        if isinstance(exponent, fmpq) and exponent.q == 1 and 0 <= exponent <= 8 and len(f) > 1:
            return reduce(self._times, [f] * int(exponent.p), self._constant(_1))
        try:
            c, m, near_one = self._factored(f)
        except Unknown:
            (c, m), near_one = self.collapse(f), [(_1, {})]
        formula = _Y**exponent if isinstance(exponent, fmpq) else _Y**_Z
        leading = self.evaluator.at(_Z, exponent).at(_Y, c).value(formula), _raised(m, exponent)
        if len(near_one) == 1 and compare(near_one[0][0], "==", _1) and not near_one[0][1]:
            return self._sum([leading])
        if isinstance(exponent, fmpq):
            return self._times([leading], self._compose(formula, near_one))
        return self._times([leading], self._exp(self._times([(exponent, {})], self._log(near_one))))

    def _general_power(self, base: Term, exponent: Term) -> Expansion:
        f = self.expand(base)
        if self.variable not in exponent.free:
            return self._power(f, self.evaluator.value(exponent))
        if not f and self.range(self.expand(exponent)).certainly_positive():
            return []
        if exponent.sort == INT and self.collapse(f)[0].certainly_negative():
            return self._times([(UNIT, {})], self.expand((-base) ** exponent))
        return self._exp(self._times(self.expand(exponent), self._log(f)))

    def _log(self, f: Expansion) -> Expansion:
        c, m, near_one = self._factored(f)
        terms = [(self.evaluator.at(_Y, c).value(call("log", _Y)), monomial())]
        for scale, a in m.items():
            if scale == LOGLOG:
                terms.append((as_interval(a) * self._scale_ratio(LOGLOG, LOG), monomial(_0, _1)))
            else:
                terms.append((a, monomial(*scale)))
        return self._sum([*terms, *self._compose(call("log", _Y), near_one)])

    def _exp(self, f: Expansion) -> Expansion:
        exponent: Monomial = {}
        rest: list[tuple[Value, Monomial]] = []
        for c, m in f:
            p, q = m.get(LOG, _0), m.get(LOGLOG, _0)
            if self._monomial_range(m).is_bounded():
                rest.append((c, m))
            elif set(m) <= {LOG, LOGLOG} and isinstance(p, fmpq) and isinstance(q, fmpq) and _is_scale(p, q):
                exponent = _product(exponent, {(p, q): c})
            else:
                exponent = _product(exponent, {LINEAR: self.range([(c, m)], monomial(_1))})
        return self._times([(_1, exponent)], self._compose(call("exp", _Y), rest))


def _is_scale(p: fmpq, q: fmpq) -> bool:
    """x^p log(x)^q must increase from MIN_START on, and be at least as large in the end as log(x)."""
    return bool(q >= 1 if p == 0 else p > 0 and 2 * p + q >= 0)


@lru_cache(maxsize=256)
def _derivatives(outer: Term) -> list[Term]:
    formulas = [outer]
    try:
        for _ in range(_TAYLOR_ORDER):
            formulas.append(derivative(formulas[-1], _Y, two_sided=True))
    except Rejected:
        raise Unknown from None
    return formulas
