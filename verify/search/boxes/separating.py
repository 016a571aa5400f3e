"""Bounds the independent parts of a sum one by one, so that their trees add up instead of multiplying."""

from __future__ import annotations

from flint import fmpq

from ...budget import Budget
from ...kernel.boxes.separable import Part
from .optima import minimum

_TOLERANCES = (1e-2, 1e-5, 1e-8, 1e-11)


def lower_bounds(parts: list[Part], constant: fmpq, budget: Budget) -> list[fmpq] | None:
    """Numbers that the parts seem to exceed, and whose sum with the constant is positive."""
    for tolerance in _TOLERANCES:
        lowers, uppers = [], []
        for part in parts:
            found = minimum(part.term, part.at_least(fmpq(0)), budget, tolerance)
            if found is None or found.lower is None or found.upper is None:
                return None
            lowers.append(found.lower)
            uppers.append(found.upper)
        if (room := sum(lowers, constant)) > 0:
            return [_rounded_down(lower, room / (2 * len(parts))) for lower in lowers]
        if sum(uppers, constant) <= 0:
            break
    return None


def _rounded_down(value: fmpq, loss: fmpq) -> fmpq:
    """A short decimal."""
    step = fmpq(1)
    while step > loss:
        step /= 10
    return (value / step).floor() * step
