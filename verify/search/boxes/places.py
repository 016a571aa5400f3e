"""From the doubles of a search to exact points of a statement's domains."""

from __future__ import annotations

import math
from collections.abc import Sequence

from flint import fmpq

from ...kernel.boxes.workspace import Box
from ...kernel.statements import Domain, Statement
from ...kernel.terms import Term, rational

Point = dict[Term, fmpq]


def inside(statement: Statement, box: Box) -> list[float]:
    """The box without the ends that are open, or were rounded outward."""
    inner = []
    for domain, lo, hi in zip(statement.domains, box[::2], box[1::2], strict=True):
        for end, other, exact in zip((lo, hi), (hi, lo), _closed_ends(domain), strict=True):
            moved = math.nextafter(end, other)
            inner.append(
                end if domain.is_integer or math.isinf(end) or moved == other or exact == _fraction(end) else moved
            )
    return inner


def _closed_ends(domain: Domain) -> list[fmpq | None]:
    pairs = zip((domain.lo, domain.hi), domain.brackets, strict=True)
    return [rational(end) if bracket in "[]" and not domain.is_integer else None for end, bracket in pairs]


def exact_point(statement: Statement, box: Box, at: Sequence[float]) -> Point | None:
    """The point, moved `inside` the box. On a face of that, it takes the domain's own end if it can."""
    if not all(map(math.isfinite, at)):
        return None
    point, inner = {}, inside(statement, box)
    for domain, x, lo, hi in zip(statement.domains, at, inner[::2], inner[1::2], strict=True):
        ends = _closed_ends(domain)
        end = ends[0] if x <= lo else ends[1] if x >= hi else None
        point[domain.variable] = _fraction(min(max(x, lo), hi)) if end is None else end
    return point


def _fraction(x: float) -> fmpq:
    return fmpq(*x.as_integer_ratio())
