"""Hypothesis strategies for the points of a statement: exact, on all scales, and inside its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from flint import fmpq
from hypothesis import assume
from hypothesis import strategies as st

from ..kernel.errors import InputError
from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..kernel.terms import FALSE, INT, Term, rational
from ..kernel.witness import is_admissible
from . import admissible_point
from .faces import main_spaces
from .probe import OUTSIDE, Probe
from .recognition import rounded_within
from .space import REACH, Point, Scale, Space, approximately, closed, nearest_integer
from .tape import Meter

_RESOLUTION = 2**19  # positions on a scale


def points(statement: str) -> st.SearchStrategy[dict[str, int | Fraction]]:
    """A strategy for the rational points that lie in the domains and meet the hypotheses. The claim is ignored.

    Integer variables are `int` and real ones `Fraction`. `"x in [0, 1], n in 1..oo if n*x <= 2"` will do as well.
    """
    is_whole = " for " in f" {' '.join(statement.split())} "
    parsed = parse(statement) if is_whole else _parse_domains(statement)
    drawer = Drawer(parsed)
    if drawer.anchor is None:
        raise InputError("no point was found that lies in the domains and meets the hypotheses")

    def rational_point(point: Point) -> dict[str, int | Fraction]:
        values = {x: _as_fraction(point, x) for x in parsed.variables}
        exact = next((p for p in drawer.toward_anchor(dict(values)) if _is_rational_and_admissible(parsed, p)), None)
        assume(exact is not None)
        assert exact is not None
        return {x.value: _plain(value, x) for x, value in exact.items() if isinstance(value, fmpq)}

    return drawer.strategy().map(rational_point)


def _parse_domains(text: str) -> Statement:
    prefix = "0 == 0 for "
    try:
        return parse(prefix + text)
    except InputError as error:
        column = error.column and error.column - len(prefix) * (error.line == 1)
        raise InputError(error.message, error.line, column, error.hint) from None


def _as_fraction(point: Point, x: Term) -> fmpq:
    exact = rational(closed(point)[x.value])
    return exact if exact is not None else rounded_within(approximately(point, x) or fmpq(0), (None, None), 20)


def _is_rational_and_admissible(statement: Statement, point: Point) -> bool:
    return all(isinstance(v, fmpq) for v in point.values()) and is_admissible(statement, closed(point), work=20_000)


def _plain(value: fmpq, x: Term) -> int | Fraction:
    return int(value.p) if x.sort == INT else Fraction(int(value.p), int(value.q))


class Drawer:
    """Draws points that seem admissible. Each shrinks toward a closed end or a simple number, and fewer digits."""

    def __init__(self, statement: Statement, reach: float = REACH) -> None:
        self.statement, self.reach = statement, reach
        self.spaces = main_spaces(statement)
        self.probe = Probe(statement._replace(claim=FALSE), Meter(2_000))

    @cached_property
    def anchor(self) -> Point | None:
        found = admissible_point(self.statement)
        if found is None:
            return None
        terms = {x: found[x.value] for x in self.statement.variables}
        return {x: term if (exact := rational(term)) is None else exact for x, term in terms.items()}

    def strategy(self) -> st.SearchStrategy[Point]:
        along = st.integers(-_RESOLUTION, _RESOLUTION).map(lambda i: i / _RESOLUTION)
        position = st.tuples(st.integers(0, 7), st.integers(0, 45), st.integers(1, 16), along)
        choices = st.tuples(*[position] * len(self.statement.domains))
        return st.builds(self._point, st.sampled_from(self.spaces), choices)

    def _point(self, space: Space, choices: tuple[tuple[int, int, int, float], ...]) -> Point:
        point: Point = {}
        for x, (kind, rank, digits, t) in zip(space.order, choices, strict=True):
            if x in space.pins:
                point[x] = space.pins[x]
            elif kind < 2 and (landmarks := space.landmarks(x, point)):
                point[x] = landmarks[rank % (3 if kind == 0 else len(landmarks)) % len(landmarks)]
            else:
                sides = space.sides(x)
                scale = Scale(t * (self.reach if kind > 5 else 2.2), sides[rank % len(sides)])
                value = space.point({**point, x: scale})[x]
                if isinstance(value, fmpq) and x.sort != INT and abs(scale.u) < REACH:
                    value = rounded_within(value, space.ends(x, point), digits)
                point[x] = value
        return next((p for p in self.toward_anchor(point) if self.probe.read(p).outcome != OUTSIDE), point)

    def toward_anchor(self, point: Point) -> Iterator[Point]:
        """The point, and then points ever nearer to an admissible one. So a narrow hypothesis rejects no draw."""
        yield point
        if self.anchor is None:
            return
        ends = {x: (approximately(self.anchor, x), approximately(point, x)) for x in self.statement.variables}
        for halvings in (1, 2, 4, 8, 16, 32, 64, 128, 512):
            nearer: Point = {}
            for x, (start, stop) in ends.items():
                value = (start or fmpq(0)) + ((stop or fmpq(0)) - (start or 0)) / 2**halvings
                nearer[x] = nearest_integer(value) if x.sort == INT else value
            yield nearer
        yield self.anchor
