"""Replaces a witness by the simplest one that can be found near it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from ..budget import OutOfTime
from ..kernel.evaluation import MAX_WORK
from ..kernel.printer import show
from ..kernel.terms import INT, Term, is_infinite, num
from ..kernel.witness import Witness
from .hunt import Hunt
from .probe import BLANK, CLOSE, FAILS, TIE
from .recognition import closed_forms, convergents, decade, roundings
from .space import Exact, Point, approximately, closed, nearest_integer

_MAX_DIGITS = 45


def shrink(hunt: Hunt, witness: Witness, point: Point) -> Witness:
    shrinker = _Shrinker(hunt, witness, point)
    with suppress(OutOfTime), hunt.allowance(2_000_000 / hunt.size):
        shrinker.run()
    return shrinker.witness


def complexity(value: Term) -> tuple[int, fmpq, fmpq]:
    """The length of its text; then its denominator, then its size."""
    number = value.value if value.op == "num" else fmpq(1, 10**9)
    return len(show(value)), fmpq(number.q), abs(number)


class _Shrinker:
    def __init__(self, hunt: Hunt, witness: Witness, point: Point) -> None:
        self.hunt, self.witness, self.point = hunt, witness, point
        self.is_subtle = hunt.probe.read(point).outcome != FAILS  # the probe cannot see this failure

    def run(self) -> None:
        self._round_together()
        for _ in range(4):
            before = self.witness
            for x in list(self.point):
                self._simplify(x)
            if self.witness is before:
                return

    def _round_together(self) -> None:
        values = {x: value for x, value in self.point.items() if isinstance(value, fmpq)}
        for digits in range(1, 12) if len(values) > 1 else ():
            if self._adopt(self.point | {x: roundings(value, digits)[0] for x, value in values.items()}):
                return

    def _simplify(self, x: Term) -> None:
        value = approximately(self.point, x)
        if value is None:
            return
        landmarks = self.hunt.space.landmarks(x, self._before(x))
        if self._adopt_simplest(x, landmarks):
            return
        lo, hi = self.hunt.space.ends(x, self._before(x))
        if x.sort == INT:
            self._adopt_simplest(x, [*roundings(value, 1)])
            value = self._least_integer(x, value, max(lo or 0, min(hi or 0, 0)) * fmpq(1))
        nearby: list[Exact] = [*convergents(value), *closed_forms(value), *self._decades(x, value)]
        nearby += [rounded for digits in range(1, _MAX_DIGITS) for rounded in roundings(value, digits)]
        self._adopt_simplest(x, [v for v in nearby if x.sort != INT or (isinstance(v, fmpq) and v.q == 1)])

    def _before(self, x: Term) -> Point:
        """The values that the variable's range may depend on."""
        terms, variables = closed(self.point), self.hunt.statement.variables
        return {y: terms[y.value] for y in variables[: variables.index(x)]}

    def _least_integer(self, x: Term, failing: fmpq, holding: fmpq) -> fmpq:
        """By bisection, to three digits. It is the least one if all beyond it fail too."""
        while abs(failing - holding) > max(fmpq(1), abs(failing) / 1000):
            middle = fmpq(((failing + holding) / 2).floor())
            if failing > 16 * (holding + 1) > 0:
                middle = fmpq((failing * (holding + 1)).p.isqrt())
            failing, holding = (middle, holding) if self._fails(self._with(x, middle)) else (failing, middle)
        return failing

    def _decades(self, x: Term, value: fmpq) -> Iterator[Exact]:
        """Powers of ten away from 0, from an end or from the nearest integer, as near to 1 as will do."""
        domain, (lo, hi) = self.hunt.space.domains[x], self.hunt.space.ends(x, self._before(x))
        anchors = {num(0): fmpq(0), num(whole := nearest_integer(value)): whole}
        anchors |= {
            end: at for end, at in ((domain.lo, lo), (domain.hi, hi)) if at is not None and not is_infinite(end)
        }
        for anchor, at in anchors.items():
            if at == value or (at != 0 and abs(value - at) * 1000 > abs(at)):
                continue
            failing, holding = decade(value - at) + (abs(value - at) > 1), 0

            def away(k: int, anchor: Term = anchor, is_above: bool = value > at) -> Exact:
                step = fmpq(10) ** k
                return (
                    (step if is_above else -step) if anchor is num(0) else anchor + step if is_above else anchor - step
                )

            while abs(failing - holding) > 1:
                middle = (failing + holding) // 2
                failing, holding = (middle, holding) if self._fails(self._with(x, away(middle))) else (failing, middle)
            yield away(failing)

    def _with(self, x: Term, value: Exact) -> Point:
        if isinstance(value, Term) and value.free:
            earlier = list(self.point)[: list(self.point).index(x)]
            if not value.free <= set(earlier):
                return self.point
        return self.point | {x: value}

    def _adopt_simplest(self, x: Term, values: list[Exact]) -> bool:
        current = complexity(self.witness.point[x.value])
        ranked = {}
        for value in values:
            point = self._with(x, value)
            self.hunt.meter.steps += 40
            ranked[num(value) if isinstance(value, fmpq) else closed(point)[x.value]] = point
        simpler = sorted((term for term in ranked if complexity(term) < current), key=complexity)
        return any(self._adopt(ranked[term]) for term in simpler)

    def _fails(self, point: Point) -> bool:
        outcome = self.hunt.read(point).outcome
        return outcome in (FAILS, CLOSE) or (self.is_subtle and outcome in (TIE, BLANK))

    def _adopt(self, point: Point) -> bool:
        """Takes the point if the kernel confirms it, and it is no longer to write."""
        witness = self.hunt.confirm(point, MAX_WORK) if self._fails(point) else None
        if witness is None or _length(witness) > _length(self.witness):
            return False
        if witness.verdict != self.witness.verdict == "refuted":
            return False
        self.witness, self.point = witness, point
        return True


def _length(witness: Witness) -> int:
    return sum(map(len, witness.texts.values()))
