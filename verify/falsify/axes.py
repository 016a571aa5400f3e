"""The values that a variable takes on a grid: as an author declares them, or on many scales by default."""

from __future__ import annotations

import numbers
import re
from collections.abc import Callable, Iterable
from itertools import accumulate, islice
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from ..kernel.errors import InputError
from ..kernel.parser import Scope, parse_term
from ..kernel.terms import BOOL, INT, Term, is_infinite, lift, rational
from .recognition import rounded_within
from .space import Exact, Point, Scale, Space, closed_ends, fraction, stretched
from .tape import value_of

MAX_VALUES = 10_000_000
_FORMS = "write 1..100, linspace(0, 1, 101), geomspace(1e-9, 1, 50) or a list such as 0, 1/2, pi"


class Axis(NamedTuple):
    """The values are made on demand, so that a grid can be measured before it is built."""

    size: int
    value: Callable[[int], Exact]

    @classmethod
    def of(cls, values: list[Exact]) -> Axis:
        return cls(len(values), values.__getitem__)


def declared_axis(given: Any, scope: Scope) -> Axis:
    """From text, a range, one exact number or several. `scope` has the variables that the values may use."""
    if isinstance(given, range):
        return Axis(max(0, -((given.start - given.stop) // given.step)), lambda i: fmpq(given[i]))
    if not isinstance(given, str):
        listed = islice(given, MAX_VALUES + 1) if isinstance(given, Iterable) else [given]
        return Axis.of([_exact(value, scope) for value in listed])
    if spaced := re.fullmatch(r"\s*(lin|geom)space\s*\((.*)\)\s*", given, re.DOTALL):
        arguments = [_exact(text, scope) for text in _split(spaced[2])]
        if len(arguments) != 3 or (count := _integer(arguments[2])) < 2:
            raise InputError(f"{spaced[1]}space takes two ends and a number of values, at least 2", hint=_FORMS)
        return (_linear if spaced[1] == "lin" else _geometric)(arguments[0], arguments[1], count)
    if ".." in given:
        first, last = (_integer(_exact(text, scope)) for text in given.split("..", 1))
        return declared_axis(range(first, last + 1), scope)
    return declared_axis(_split(given), scope)


def _split(text: str) -> list[str]:
    depths = accumulate((c == "(") - (c == ")") for c in text)
    cuts = [-1, *(i for i, depth in enumerate(depths) if depth == 0 and text[i] == ","), len(text)]
    return [text[start + 1 : stop] for start, stop in zip(cuts, cuts[1:], strict=False)]


def _exact(value: Any, scope: Scope) -> Exact:
    if isinstance(value, fmpq):
        return value
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if not isinstance(value, str):
        raise InputError(f"{value!r} is not an exact number", hint='write it as text, such as "0.1"')
    try:
        term = parse_term(value, scope)
    except InputError as error:
        raise InputError(f"in {value.strip()!r}: {error.message}", hint=error.hint or _FORMS) from None
    if term.sort == BOOL or is_infinite(term):
        raise InputError(f"{term} is not a number", hint=_FORMS)
    return term if (exact := rational(term)) is None else exact


def _integer(value: Exact) -> int:
    if not isinstance(value, fmpq) or value.q != 1:
        raise InputError(f"{value} is not an integer", hint=_FORMS)
    return int(value.p)


def _linear(a: Exact, b: Exact, count: int) -> Axis:
    if isinstance(a, fmpq) and isinstance(b, fmpq):
        step = (b - a) / (count - 1)
        return Axis(count, lambda i: a + step * i)
    start, stop = lift(a), lift(b)
    return Axis(count, lambda i: a if i == 0 else b if i == count - 1 else start + (stop - start) * fmpq(i, count - 1))


def _geometric(a: Exact, b: Exact, count: int) -> Axis:
    """The inner values are rounded to ten digits."""
    ends = [arb(0) if end.free else value_of(end, {}) for end in map(lift, (a, b))]
    if not (ends[0] * ends[1] > 0 and all(arb("1e-1000") < abs(end) < arb("1e1000") for end in ends)):
        raise InputError("the ends of geomspace are numbers of the same sign, with sizes from 1e-1000 to 1e1000")

    def value(i: int) -> Exact:
        if i in (0, count - 1):
            return b if i else a
        with ctx.workprec(64):
            inner = fraction(ends[0] * (ends[1] / ends[0]) ** fmpq(i, count - 1))
        assert inner is not None
        return rounded_within(inner, (None, None), 10)

    return Axis(count, value)


def default_axis(space: Space, x: Term, point: Point, count: int, reach: float) -> Axis:
    """The closed ends and simplest values, then short decimals whose distances from the ends span many scales."""
    lo, hi = ends = space.ends(x, point)
    if x.sort == INT:
        return _integers(lo, hi, count, reach)
    if lo is not None and hi is not None and lo >= hi:
        return Axis.of(space.landmarks(x, point)[: lo == hi])
    simple = space.landmarks(x, point)[: min(max(count // 4, len(closed_ends(space.domains[x]))), 12)]
    rest, sides = max(count - len(simple), 0), space.sides(x)

    def value(i: int) -> Exact:
        if i >= rest:
            return simple[i - rest]
        placed = space.point({**point, x: Scale(reach * stretched((2 * i + 1) / rest - 1), sides[i % len(sides)])})[x]
        assert isinstance(placed, fmpq)
        return rounded_within(placed, ends, 1 + len(str(count)))

    return Axis(rest + len(simple), value)


def _integers(lo: fmpq | None, hi: fmpq | None, count: int, reach: float) -> Axis:
    """Half of them are the first integers, with none left out. The others grow ever faster."""
    if lo is None:
        natural = _integers(fmpq(0), None, count if hi is not None else count // 2 + 1, reach).value
        return Axis(count, lambda i: hi - natural(i) if hi is not None else natural((i + 1) // 2) * (-1) ** i)
    if hi is not None and hi - lo < count:
        return Axis(max(0, int(hi - lo) + 1), lambda i: lo + i)

    def value(i: int) -> Exact:
        t = max(0, 2 * (i + 1) / count - 1)
        if hi is not None and t == 1:
            return hi
        size = arb(reach * stretched(t)).sinh().exp() if hi is None else arb(hi - lo - count + 2) ** t
        extra = fmpq((fraction(size) or fmpq(1)).floor() - 1)
        exact = lo + i + extra
        return exact if extra < 10**6 * count else rounded_within(exact, (lo, hi), 2 + len(str(count)))

    return Axis(count, value)
