"""Quick evaluation in Arb balls, which do not overflow as floats do. It steers the search and decides nothing."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce

from flint import arb, ctx

from ..kernel.errors import Rejected
from ..kernel.evaluation import Evaluator, Undefined, Unknown, Work
from ..kernel.intervals import Interval
from ..kernel.terms import BINDERS, BOOL, RELATIONS, Term, is_infinite, make, rational, var
from ..kernel.values import narrowed

NO_VALUE, UNKNOWN = arb("nan"), arb(0, float("inf"))
# A formula has a signed slack for its value. One that is true with none to spare has this.
BARELY = arb((1, -(2**40)))
KERNEL_STEP = 10  # the cost of an operation of the kernel's evaluator, in steps of a tape
_MAX_NEW_TERMS = 3_000
_ARGUMENTS = [var(f"argument {i}") for i in range(3)]


class Meter:
    """Counts steps, so that a search ends alike on every machine."""

    def __init__(self, kernel_limit: int) -> None:
        self.steps, self.kernel_limit = 0, kernel_limit


class Tape:
    """Terms as a list of steps that share their subterms. It can be run a stage at a time."""

    def __init__(self, variables: Sequence[Term], meter: Meter) -> None:
        self.meter = meter
        self.slots = {x: i for i, x in enumerate(variables)}
        self.inputs = len(variables)
        self.steps: list[tuple[Callable[..., arb], tuple[int, ...]]] = []

    def add(self, term: Term) -> int:
        """The place of the term's value."""
        if term not in self.slots:
            function, operands = self.step(term)
            self.steps.append((function, tuple([self.add(operand) for operand in operands])))
            self.slots[term] = self.inputs + len(self.steps) - 1
        return self.slots[term]

    def run(self, values: list[arb], slot: int) -> arb:
        """Extends the values, which start with those of the variables, as far as the slot."""
        steps = self.steps[len(values) - self.inputs : max(slot + 1 - self.inputs, 0)]
        self.meter.steps += len(steps) * (1 + ctx.prec // 400)
        for function, places in steps:
            if len(places) == 2:
                values.append(function(values[places[0]], values[places[1]]))
            else:
                values.append(function(*[values[i] for i in places]))
        return values[slot]

    def seems_undefined(self, values: list[arb], slot: int) -> bool:
        """Whether the slot lacks a value because accurate arguments left a domain, and not by overflow."""
        if slot < self.inputs:
            return False
        function, places = self.steps[slot - self.inputs]
        if function is _choose:
            places = (places[0], places[1 if values[places[0]] > 0 else 2])
        lacking = [i for i in places if not values[i].is_finite()]
        if lacking:
            return any(self.seems_undefined(values, i) for i in lacking[:1])
        return values[slot].is_nan() and all(values[i].rel_accuracy_bits() > 20 for i in places)

    def step(self, t: Term) -> tuple[Callable[..., arb], Sequence[Term]]:
        if not t.free and (exact := rational(t)) is not None:
            return (lambda: arb(exact)), ()
        if t.op in _DIRECT:
            return _DIRECT[t.op], t.args
        if t.op in ("and", "or"):
            return (lambda *parts: reduce(arb.min if t.op == "and" else arb.max, parts)), t.args
        free = sorted(t.free, key=lambda x: x.key)
        if t.op in ("sum", "prod") and not any(map(is_infinite, t.args[2:])):
            return _Loop(t, free, self.meter), [*t.args[2:], *free]
        if t.op in BINDERS or t.sort == BOOL or not t.args:
            return _ByKernel(t, free, self.meter), free
        parameters = _ARGUMENTS[: len(t.args)]
        return _ByKernel(make(t.op, *parameters), parameters, self.meter), t.args


class _ByKernel:
    def __init__(self, term: Term, parameters: Sequence[Term], meter: Meter) -> None:
        self.term, self.parameters, self.meter = term, parameters, meter
        self.known: dict[object, arb] = {}

    def __call__(self, *arguments: arb) -> arb:
        if not all(argument.is_finite() for argument in arguments):
            return UNKNOWN
        key = self.meter.kernel_limit, _key(arguments)
        if key not in self.known:
            work = Work(self.meter.kernel_limit)
            self.known[key] = self._value(Evaluator({}, work), arguments)
            self.meter.steps += KERNEL_STEP * (5 + min(self.meter.kernel_limit - work.left, self.meter.kernel_limit))
        return self.known[key]

    def _value(self, evaluator: Evaluator, arguments: Sequence[arb]) -> arb:
        for parameter, argument in zip(self.parameters, arguments, strict=True):
            evaluator = evaluator.at(parameter, narrowed(Interval.around(argument)))
        try:
            if self.term.sort == BOOL:
                return {True: arb(1), False: arb(-1), None: arb(0, 1)}[evaluator.truth(self.term)]
            interval = evaluator.interval(self.term)
        except Undefined:
            return NO_VALUE
        except (Unknown, Rejected):
            return UNKNOWN
        return interval.ball() if interval.is_bounded() else UNKNOWN


class _Loop:
    """A finite sum or product. It keeps its partial results, so that a scan over the upper end takes linear time."""

    def __init__(self, term: Term, free: Sequence[Term], meter: Meter) -> None:
        body, index = term.args[:2]
        self.used = [i for i, x in enumerate(free) if x in body.free and x is not index]
        self.tape = Tape([index, *(free[i] for i in self.used)], meter)
        self.slot, self.is_sum = self.tape.add(body), term.op == "sum"
        self.long = _ByKernel(term, free, meter)
        self.key: object = None
        self.partial: list[arb] = []

    def __call__(self, lo: arb, hi: arb, *free: arb) -> arb:
        first, last = (Interval.around(end).as_integer() for end in (lo, hi))
        if first is None or last is None:
            return self.long(*free)
        parameters = [free[i] for i in self.used]
        key, count = (first, _key(parameters)), max(last + 1 - first, 0)
        new = count - (len(self.partial) if key == self.key else 0)
        if new > min(_MAX_NEW_TERMS, self.tape.meter.kernel_limit // 2):
            return self.long(*free)
        if key != self.key:
            self.key, self.partial = key, [arb(0 if self.is_sum else 1)]
        meter = self.tape.meter
        limit = meter.steps + KERNEL_STEP * meter.kernel_limit
        for k in range(first + len(self.partial) - 1, last + 1):
            if meter.steps > limit:
                return UNKNOWN
            values = [arb(k), *parameters]
            meter.steps += 4
            value = self.tape.run(values, self.slot)
            if not value.is_finite():
                return NO_VALUE if self.tape.seems_undefined(values, self.slot) else UNKNOWN
            self.partial.append(self.partial[-1] + value if self.is_sum else self.partial[-1] * value)
        return self.partial[count]


def _key(arguments: Sequence[arb]) -> object:
    return ctx.prec, *[argument.mid().man_exp() if argument.is_finite() else None for argument in arguments]


def _power(base: arb, exponent: arb) -> arb:
    if not (base.is_finite() and exponent.is_finite()):
        return UNKNOWN
    if base.contains(0) and exponent.is_integer() and exponent > 0:
        return arb(0, (abs(base).upper() ** exponent).upper())
    return base**exponent


def _choose(condition: arb, then: arb, otherwise: arb) -> arb:
    return then if condition > 0 else otherwise if condition < 0 else then.union(otherwise) + 0 * condition


def _slack(op: str) -> Callable[[arb, arb], arb]:
    at_equality = BARELY if op in ("<=", ">=", "==") else -BARELY

    def slack(left: arb, right: arb) -> arb:
        gap = left - right
        if gap.is_zero():
            return at_equality
        return gap if op[0] == ">" else -gap if op[0] == "<" else -abs(gap) if op == "==" else abs(gap)

    return slack


def _moderate(function: Callable[[arb], arb]) -> Callable[[arb], arb]:
    """Arb gives NaN where the gamma function overflows, as it does at a pole."""
    return lambda x: UNKNOWN if abs(x) > 1e100 else function(x)


_DIRECT: dict[str, Callable[..., arb]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs")},
    **{op: getattr(arb, op) for op in ("exp", "log", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "pi")},
    **{op: getattr(arb, op) for op in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc")},
    **{op: getattr(arb, op) for op in ("digamma", "lambertw", "min", "max")},
    "floor": lambda x: x.floor() if x.is_finite() else x,
    "ceil": lambda x: x.ceil() if x.is_finite() else x,
    **{op: _slack(op) for op in RELATIONS},
    "div": operator.truediv,
    "pow": _power,
    "gamma": _moderate(arb.gamma),
    "factorial": _moderate(lambda x: (x + 1).gamma()),
    "loggamma": arb.lgamma,
    "piecewise": _choose,
}


@lru_cache(maxsize=1 << 10)
def _tape_of(term: Term) -> tuple[list[Term], Tape, int]:
    free = sorted(term.free, key=lambda x: x.key)
    tape = Tape(free, Meter(5_000))
    return free, tape, tape.add(term)


def value_of(term: Term, values: dict[Term, arb]) -> arb:
    """A small term, such as the end of a domain, at the working precision."""
    if term.op == "num":
        return arb(term.value)
    free, tape, slot = _tape_of(term)
    return tape.run([values[x] for x in free], slot)
