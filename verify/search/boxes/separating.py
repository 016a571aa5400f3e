"""Bounds the independent parts of a sum one by one, so that their trees add up instead of multiplying."""

from __future__ import annotations

from typing import NamedTuple

from flint import fmpq

from ...budget import Budget
from ...kernel.boxes.separable import Part
from .optima import minimum
from .places import Point

_TOLERANCES = (1e-2, 1e-5, 1e-8, 1e-11)


class Separation(NamedTuple):
    bounds: list[fmpq] | None = None  # the parts seem to exceed them, and their sum with the constant is positive
    point: Point | None = None  # here the sum of the parts and the constant is not positive


def separation(parts: list[Part], constant: fmpq, budget: Budget) -> Separation:
    for tolerance in _TOLERANCES:
        lowers, uppers, point = [], [], Point()
        for part in parts:
            found = minimum(part.term, part.at_least(fmpq(0)), budget, tolerance)
            if found is None or found.lower is None or found.upper is None:
                return Separation()
            lowers.append(found.lower)
            uppers.append(found.upper)
            point |= found.point or {}
        if (room := sum(lowers, constant)) > 0:
            return Separation([_rounded_down(lower, room / (2 * len(parts))) for lower in lowers])
        if sum(uppers, constant) <= 0:
            return Separation(point=point)
    return Separation()


def _rounded_down(value: fmpq, loss: fmpq) -> fmpq:
    """A short decimal."""
    step = fmpq(1)
    while step > loss:
        step /= 10
    return (value / step).floor() * step
