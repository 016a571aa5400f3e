"""Local searches: along a line, and in all variables at once. They compare values and never subtract them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from flint import arb, fmpq

from ..kernel.terms import INT, Term
from .hunt import Hunt
from .probe import Reading, Score
from .recognition import closed_forms
from .space import REACH, Position, Recipe, Scale, Space, approximately

Objective = Callable[[Reading], Score]
_GOLDEN = fmpq(49, 128)


class Line:
    """One variable runs over its range, and the others keep their positions."""

    def __init__(self, hunt: Hunt, base: Recipe, x: Term) -> None:
        self.hunt, self.base, self.x = hunt, base, x

    def at(self, position: Position, *, is_special: bool = False) -> Reading:
        return self.hunt.visit({**self.base, self.x: position}, is_special=is_special)

    def scan(self, ladder: Sequence[Scale]) -> list[tuple[fmpq, Reading]]:
        found: list[tuple[fmpq, Reading]] = []
        for scale in ladder:
            value = approximately(self.hunt.space.point({**self.base, self.x: scale}), self.x)
            if value is not None and not (found and found[-1][0] == value):
                found.append((value, self.at(scale)))
        return found

    def _between(self, a: fmpq, b: fmpq, share: fmpq) -> fmpq | None:
        """A new value that share of the way from a to b, in orders of magnitude if they are far apart."""
        value = a + (b - a) * share
        if a * b > 0 and abs(octaves := (b / a).p.bit_length() - (b / a).q.bit_length()) > 4:
            value = a * fmpq(2) ** int(octaves * float(share))
        if self.x.sort == INT:
            value = fmpq(value.ceil() if a < b else value.floor())
        return value if value != a and value != b else None

    def bisect(self, a: fmpq, b: fmpq, is_like_a: Callable[[Reading], bool], steps: int = 110) -> None:
        """Closes in on a change between two values, and tries the exact numbers there."""
        for _ in range(steps):
            if (middle := self._between(a, b, fmpq(1, 2))) is None:
                return
            a, b = (middle, b) if is_like_a(self.at(middle)) else (a, middle)
        self.recognise(a)

    def minimise(self, a: fmpq, best: tuple[fmpq, Score], b: fmpq, objective: Objective, steps: int) -> None:
        """Golden-section search in a bracket."""
        middle, least = best
        for _ in range(steps):
            if abs(a - middle) > abs(b - middle):
                a, b = b, a
            if (value := self._between(middle, b, _GOLDEN)) is None:
                return
            score = objective(self.at(value))
            a, middle, b, least = (middle, value, b, score) if score < least else (a, middle, value, least)
        self.recognise(middle)

    def recognise(self, value: fmpq) -> None:
        self.hunt.meter.steps += 600
        for exact in closed_forms(value):
            self.at(exact, is_special=True)

    def explore(
        self, ladder: Sequence[Scale], objectives: Sequence[Objective], watched: Sequence[Sign], depth: int
    ) -> None:
        """Scans, and then follows up the dips of each objective and the zeros of each watched difference."""
        samples = self.scan(ladder)
        for objective in objectives:
            self._follow_dips(samples, objective, depth)
        for difference in watched:
            signed = [(value, difference(reading)) for value, reading in samples]
            changes = [(a, b, bool(f > 0)) for (a, f), (b, g) in pairwise(signed) if f * g < 0]
            for a, b, sign in sorted(changes, key=lambda change: change[0].height_bits())[:depth]:
                self.bisect(a, b, lambda reading: bool(difference(reading) > 0) == sign)  # noqa: B023
            self._follow_dips(samples, lambda reading: _size(difference(reading)), depth // 3)  # noqa: B023

    def _follow_dips(self, samples: list[tuple[fmpq, Reading]], objective: Objective, count: int) -> None:
        scores = [objective(reading) for _, reading in samples]
        dips = [i for i in range(1, len(samples) - 1) if scores[i - 1] > scores[i] < scores[i + 1]]
        for i in sorted(dips, key=scores.__getitem__)[:count]:
            best = samples[i][0], scores[i]
            self.minimise(samples[i - 1][0], best, samples[i + 1][0], objective, 70 if count < 3 else 140)


Sign = Callable[[Reading], arb]


def _size(value: arb) -> Score:
    return (0, abs(value.mid())) if value.is_finite() else (1, arb(0))


def descend(hunt: Hunt, space: Space, start: Recipe, objective: Objective, rounds: int) -> None:
    """The simplex method on the scales of the free variables."""
    scales = {x: position for x in space.free if isinstance(position := start[x], Scale)}

    def recipe(us: list[float]) -> Recipe:
        return start | {x: Scale(u, scale.side) for (x, scale), u in zip(scales.items(), us, strict=True)}

    origin = [scale.u for scale in scales.values()]
    steps = [hunt.random.choice((-0.6, 0.6)) if abs(u) < REACH else -0.7 * u for u in origin]
    lowest = nelder_mead(lambda us: objective(hunt.visit(recipe(us))), origin, steps, rounds)
    _try_exactly(hunt, recipe(lowest), list(scales))


def nelder_mead(
    score: Callable[[list[float]], Any], origin: list[float], steps: list[float], rounds: int, tolerance: float = 1e-13
) -> list[float]:
    """The positions on scales at which the least score was found."""

    def vertex(us: list[float]) -> tuple[Any, list[float]]:
        us = [max(-REACH, min(u, REACH)) for u in us]
        return score(us), us

    def beyond(centre: list[float], far: list[float], factor: float) -> tuple[Any, list[float]]:
        return vertex([c + factor * (f - c) for c, f in zip(centre, far, strict=True)])

    simplex = [vertex([u + steps[j] * (i == j) for j, u in enumerate(origin)]) for i in range(len(origin) + 1)]
    for _ in range(rounds):
        simplex.sort(key=lambda v: v[0])
        best, (worst, far) = simplex[0], simplex[-1]
        if worst == best[0] or max(abs(a - b) for a, b in zip(best[1], far, strict=True)) < tolerance:
            break
        centre = [sum(column) / len(origin) for column in zip(*(us for _, us in simplex[:-1]), strict=True)]
        new = beyond(centre, far, -1)
        if new[0] < best[0]:
            new = min(new, beyond(centre, far, -2), key=lambda v: v[0])
        elif not new[0] < simplex[-2][0]:
            new = beyond(centre, far, -0.5 if new[0] < worst else 0.5)
        if new[0] < worst:
            simplex[-1] = new
        else:
            simplex[1:] = [beyond(best[1], us, 0.5) for _, us in simplex[1:]]
    return min(simplex, key=lambda v: v[0])[1]


def _try_exactly(hunt: Hunt, recipe: Recipe, variables: list[Term]) -> None:
    """A minimum that only touches zero is a witness at the exact point alone."""
    point = hunt.space.point(recipe)
    for bits in (30, 16):
        hunt.meter.steps += 600 * len(variables)
        values = {x: value for x in variables if isinstance(value := point[x], fmpq) and x.sort != INT}
        exact = {x: next(closed_forms(value, bits), value) for x, value in values.items()}
        hunt.visit(recipe | exact, is_special=True)
