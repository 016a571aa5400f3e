"""Rigorous evaluation. Unlike an enclosure, a value also shows that the term is defined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from flint import ctx, fmpq

from .calculus import derivative
from .clock import poll
from .definedness import own_conditions
from .enclosures import RANGES
from .errors import Rejected, TooLarge
from .functions import FUNCTIONS
from .goals import Goal
from .intervals import ONE_ONLY, UNIT, Interval
from .sorts import SIGNATURES
from .special_ranges import MAX_ORDER
from .terms import BOOL, INT, NEGATED, Term, between, is_infinite, num, relation, substitute, subterms
from .values import Value, apply, as_interval, compare

MAX_WORK = 1_500_000
PRECISIONS = (64, 256, 1024, 4096)
Result = TypeVar("Result")


class Undefined(Exception):
    """The subterm certainly has no value."""

    def __init__(self, subterm: Term) -> None:
        self.subterm = subterm


class Unknown(Exception):
    """Evaluation at this precision settles nothing."""


class Work:
    """A count of operations, so that an evaluation ends alike on every machine. `interrupt` may raise to end it."""

    def __init__(self, limit: int = MAX_WORK, interrupt: Callable[[], None] = poll) -> None:
        self.left, self.interrupt = limit, interrupt

    def spend(self, operations: int) -> None:
        before, self.left = self.left, self.left - operations * (1 + ctx.prec // 512)
        if before >> 10 != self.left >> 10:
            self.interrupt()
        if self.left < 0:
            raise TooLarge("this takes too many operations to evaluate")


class Evaluator:
    """Values at the working precision. A variable may stand for an interval: each answer then holds all over it.

    `point` gives variables as closed terms. With `exact`, two sides that intervals cannot tell apart are compared
    by the kernel's normal form.
    """

    def __init__(self, point: Mapping[Term, Term], work: Work | None = None, *, exact: bool = False) -> None:
        self.point, self.work, self.exact = point, work or Work(), exact
        self.known: dict[Term, Value] = {}
        self.bound: Term | None = None
        self.outer = self

    def at(self, variable: Term, value: Value) -> Evaluator:
        """The evaluator for the body of a binder. An integer variable stands for the integers in an interval."""
        inner = Evaluator({}, self.work, exact=self.exact)
        inner.known[variable], inner.bound, inner.outer = value, variable, self
        return inner

    def value(self, term: Term) -> Value:
        """Raises `Undefined` or `Unknown`."""
        if term.op == "num":
            number: fmpq = term.value
            return number
        result = self.known.get(term)
        if result is None:
            if self.bound is not None and self.bound not in term.free:
                return self.outer.value(term)
            self.work.spend(1)
            self.known[term] = result = self._compute(term)
        return result

    def interval(self, term: Term) -> Interval:
        return as_interval(self.value(term))

    def integer(self, term: Term) -> int:
        value = self.value(term)
        if not isinstance(value, fmpq) or value.q != 1:
            raise Unknown
        return int(value.p)

    def _compute(self, term: Term) -> Value:
        op, args = term.op, term.args
        if op in RANGES:
            values = each(self.value, args)
            if op not in _TOTAL:
                self._check_domain(term)
                values = [self.value(arg) for arg in args]  # an exact test may have narrowed them
            if op in _WITH_ORDER:
                self.work.spend(_cost_of_order(values[0]))
            elif op == "binomial":
                self.work.spend(min(_cost_of_order(values[1]) // (1 if Interval in map(type, values) else 8), 200))
            if op == "mul" and args[0] is args[1]:
                return apply("pow", values[0], fmpq(2))
            if op in ("floor", "ceil") and self._settle_on_integer(args[0]):
                return self.value(args[0])
            return apply(op, *values)
        if op == "var" and term in self.point:
            return self.value(self.point[term])
        if op == "piecewise":
            return self._piecewise(*args)
        if op == "diff":
            return self._derivative(*args)
        if op in ("sum", "prod"):
            from .summation import sum_or_product

            return sum_or_product(self, term)
        if op == "integral":
            from .integration import integral

            return integral(self, term)
        return self._of_arrays(term)  # type: ignore[no-any-return]

    def _of_arrays(self, term: Term) -> Any:
        """Sorts keep a matrix from reaching an operation on numbers."""
        if term.op not in SIGNATURES:
            raise Unknown
        from .arrays.values import value_of

        return value_of(self, term)

    def _check_domain(self, term: Term) -> None:
        truths = [self.truth(condition) for condition in _conditions(term)]
        if False in truths and not (term.op in FUNCTIONS and FUNCTIONS[term.op].extends):
            raise Undefined(term)
        if not all(truths):
            raise Unknown

    def _piecewise(self, condition: Term, then: Term, otherwise: Term) -> Value:
        truth = self.truth(condition)
        if truth is not None:
            return self.value(then if truth else otherwise)
        try:
            return self.interval(then).hull(self.interval(otherwise))
        except Undefined:
            raise Unknown from None

    def _derivative(self, body: Term, x: Term, at: Term) -> Value:
        inner = self.at(x, self.value(at))
        inner.value(body)
        try:
            if any(_hides_its_domain(t, x) for t in subterms(body)):
                point, step = self.interval(at), Interval.of(fmpq(1, 2 ** (ctx.prec // 2)))
                self.at(x, point + UNIT * step * (abs(point) + ONE_ONLY)).value(body)
            return inner.value(_derivative_formula(body, x))
        except (Undefined, Rejected):  # the derivative may exist where its formula does not
            raise Unknown from None

    def truth(self, formula: Term) -> bool | None:
        """None if the formula is defined but may be true or false. Raises `Undefined` or `Unknown`."""
        op, args = formula.op, formula.args
        if op in NEGATED:
            left, right = each(self.value, args)
            truth = compare(left, op, right)
            return op in ("==", "<=", ">=") if truth is None and self._are_equal(*args) else truth
        if op in ("and", "or"):
            return _combined(each(self.truth, args), decisive=op == "or")
        if op == "integer":
            value = self.value(args[0])
            if isinstance(value, fmpq):
                return bool(value.q == 1)
            if args[0].sort == INT or self._settle_on_integer(args[0]):
                return True
            return False if value.integers().is_empty() else None
        if op == "implies":
            return self._implication(*args)
        if op in ("defined", "holds"):
            try:
                truth = self.truth(args[0]) if args[0].sort == BOOL else self.value(args[0]) is not None
            except Undefined:
                return False
            except Unknown:
                return None
            return True if op == "defined" else truth
        if op == "forall":
            return self._for_all(formula)
        return self._of_arrays(formula)  # type: ignore[no-any-return]

    def _implication(self, hypothesis: Term, body: Term) -> bool | None:
        admitted = self.truth(hypothesis)
        if admitted is not None:
            return self.truth(body) if admitted else True
        try:
            return self.truth(body) or None
        except Undefined:
            raise Unknown from None

    def _for_all(self, formula: Term) -> bool | None:
        """A bounded range of integers, case by case."""
        body, variable, lo, hi = formula.args
        if variable.sort != INT or is_infinite(lo) or is_infinite(hi) or variable in lo.free | hi.free:
            raise Unknown
        ends = each(self.interval, (lo, hi))
        first, last = ends[0].rational_ends()[0], ends[1].rational_ends()[1]
        if first is None or last is None or last - first > self.work.left:
            raise Unknown

        def case(k: int) -> bool | None:
            inner = self.at(variable, fmpq(k))
            inside = _combined(each(inner.truth, between(variable, lo, hi, formula.value)), decisive=False)
            if inside is None:
                raise Unknown
            self.work.spend(1)
            return inner.truth(body) if inside else True

        return _combined(each(case, range(int(first.ceil()), int(last.floor()) + 1)), decisive=False)

    def _settle_on_integer(self, term: Term) -> bool:
        """Whether the term's interval holds one integer, which the term equals."""
        value = self.value(term)
        n = value.integers().as_integer() if self.exact and isinstance(value, Interval) else None
        return n is not None and self._are_equal(term, num(n))

    def _are_equal(self, left: Term, right: Term) -> bool:
        """For terms that have values. False means "not known to be equal"."""
        a, b = self.closed(left), self.closed(right)
        if a is None or b is None or not (a is b or (self.exact and _is_identity(a, b))):
            return False
        for one, other in ((left, right), (right, left)):
            if isinstance(exact := self.value(other), fmpq):
                self.known[one] = exact
        return True

    def closed(self, term: Term) -> Term | None:
        """The term with the point put for its variables, if it is a single point."""
        if self.bound is not None:
            if self.bound in term.free:
                value = self.known[self.bound]
                if isinstance(value, Interval):
                    return None
                term = substitute(term, {self.bound: num(value)})
            return self.outer.closed(term)
        return substitute(term, self.point) if term.free <= self.point.keys() else None


def each(function: Callable[..., Result], items: Iterable[object]) -> list[Result]:
    """Applies the function to all the items. One that is undefined outweighs any that are unknown."""
    results, is_known = [], True
    for item in items:
        try:
            results.append(function(item))
        except Unknown:
            is_known = False
    if not is_known:
        raise Unknown
    return results


def rising_precision(
    point: Mapping[Term, Term],
    work: int | Work = MAX_WORK,
    precisions: Iterable[int] = PRECISIONS,
) -> Iterator[tuple[int, Evaluator]]:
    """Precisions, each with a fresh evaluator. They share the work, and get more bits for long numbers."""
    shared = work if isinstance(work, Work) else Work(work)
    longest = max((t.value.height_bits() for t in subterms(*point.values()) if t.op == "num"), default=0)
    for prec in precisions:
        yield prec if prec < PRECISIONS[-1] else prec + min(4 * longest, 30_000), Evaluator(point, shared, exact=True)


def settle(
    question: Callable[[Evaluator], Result],
    point: Mapping[Term, Term],
    work: int | Work = MAX_WORK,
    precisions: Iterable[int] = PRECISIONS,
) -> Result | None:
    """The answer at the first precision at which the question does not raise `Unknown`."""
    for prec, evaluator in rising_precision(point, work, precisions):
        try:
            with ctx.workprec(prec):
                return question(evaluator)
        except Unknown:
            continue
        except TooLarge:
            break
    return None


def certain(truth: bool | None) -> bool:
    if truth is None:
        raise Unknown
    return truth


def _combined(truths: list[bool | None], *, decisive: bool) -> bool | None:
    return decisive if decisive in truths else None if None in truths else not decisive


def _cost_of_order(order: Value) -> int:
    """Time grows with the degree or the order, up to the limit past which only a crude range is given."""
    size = abs(as_interval(order)).hi
    return 10 + (int(float(size)) // 2 if size <= MAX_ORDER else 0)


_WITH_ORDER = frozenset(name for name, f in FUNCTIONS.items() if f.extends and name != "binomial") | {"zeta"}
_TOTAL = frozenset({"add", "sub", "mul", "neg", "pi", *(name for name, f in FUNCTIONS.items() if not f.domain)})
_conditions = lru_cache(maxsize=1 << 12)(own_conditions)


def _hides_its_domain(t: Term, x: Term) -> bool:
    """Whether the formula for a derivative in x may be defined at a point beside which `t` is not.

    It has an integrand at one point only. It keeps neither the point of an inner derivative, nor what is constant in
    its body: but in a repeated derivative that point is x, and those constants are free of x.
    """
    if t.op == "diff":
        body, bound, at = t.args
        return x in body.free - {bound} or (x in at.free and at is not x)
    return t.op == "integral" and bool(t.free)


@lru_cache(maxsize=256)
def _derivative_formula(body: Term, x: Term) -> Term:
    """Where this formula is defined, so are those of the inner derivatives, on a neighbourhood."""
    for inner in subterms(body):
        if inner.op == "diff" and inner.free <= body.free:
            formula = substitute(_derivative_formula(*inner.args[:2]), {inner.args[1]: inner.args[2]})
            if (replaced := substitute(body, {inner: formula})) is not body:
                return _derivative_formula(replaced, x)
    return derivative(body, x, two_sided=True)


@lru_cache(maxsize=1 << 10)
def _is_identity(left: Term, right: Term) -> bool:
    from .evident import is_evident

    try:
        return is_evident(Goal((), (), relation(left, "==", right)))
    except Rejected:
        return False
