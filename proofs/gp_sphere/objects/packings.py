"""Packings of the upper half of the circle and of the 2-sphere (Definition C.1), their cells (C.2), and designs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from typing import TYPE_CHECKING, cast

from flint import acb, arb, arb_poly, ctx, fmpq

from .balls import BITS, Exact, Point, precise, profile

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_NEIGHBOURS = 10  # any number gives an enclosure, and one that takes in all a cell's walls gives a tight one
_NUDGE = fmpq(1, 2**160)


@dataclass(frozen=True)
class Packing:
    """Centres above the equator, as unit vectors in the plane or in space. The last coordinate is the height."""

    width: arb
    centres: tuple[Point, ...]

    @precise
    def is_certainly_separated(self) -> bool:
        """Whether the centres are more than w apart, and more than w/2 from the equator."""
        are_apart = all(_dot(x, z) < self.width.cos() for x, z in combinations(self.centres, 2))
        return are_apart and all(z[-1] > (self.width / 2).sin() for z in self.centres)

    def cell_of(self, points: ArrayLike) -> NDArray[np.intp]:
        """The number of each point's cell, in doubles. A point below the equator is in the cell of its antipode."""
        import numpy as np

        x = np.asarray(points, dtype=float)
        upper = np.where(x[..., -1:] < 0, -x, x)
        return np.asarray(np.argmax(upper @ np.array(self.centres, dtype=float).T, axis=-1))

    def overlaps(self, degree: int) -> list[list[arb]]:
        """Row j holds, for each centre, the supremum of (f/eps)^2 over the j-th cell."""
        with ctx.workprec(BITS + 2 * degree):
            exact = profile(degree, len(self.centres[0]) - 1)
            shape = arb_poly(2 * exact)
            turns = cast("list[tuple[acb, int]]", exact.derivative().complex_roots())  # the stub omits multiplicities
            heights = [(t.real, _square(shape(t.real))) for t, _ in turns]

            def supremum(lo: arb, hi: arb) -> arb:
                # The lower half of the cell has the opposite inner products.
                best = _largest([_square(shape(t)) for t in (lo, hi, -lo, -hi)])
                for t, height in heights:
                    if lo <= t <= hi or lo <= -t <= hi:
                        best = best.max(height)
                    elif not ((t < lo or t > hi) and (-t < lo or -t > hi)):
                        best = best.union(best.max(height))
                return best

            cells = [_Cell(self.centres, j) for j in range(len(self.centres))]
            return [[supremum(-cell.reach(_scaled(z, -1)), cell.reach(z)) for z in self.centres] for cell in cells]

    @precise
    def overlap_sum(self, degree: int) -> arb:
        """The sum of Lemma 4.3 over eps^2, at the worst cell."""
        return _largest([sum(row, arb(0)) for row in self.overlaps(degree)])


class _Cell:
    """The upper half of a cell: the unit vectors with no negative inner product with the normal of a wall."""

    def __init__(self, centres: Sequence[Point], j: int) -> None:
        self.centre = centres[j]
        others = sorted((z for k, z in enumerate(centres) if k != j), key=lambda z: -float(_dot(z, self.centre)))
        self.walls: list[Point] = [[arb(0)] * (len(self.centre) - 1) + [arb(1)]]
        self.walls += [_plus(self.centre, _scaled(z, -1)) for z in others]
        self.near = self.walls[: _NEIGHBOURS + 1]
        if len(self.centre) == 2:
            rays: list[Point] = [[n[1], -n[0]] for n in self.near]
        else:
            rays = [_cross(m, n) for m, n in combinations(self.near, 2)]
        self.corners = list(self._candidates([_scaled(ray, sign) for ray in rays for sign in (1, -1)]))

    def reach(self, z: Point) -> arb:
        """The largest inner product with z. It is taken at a corner, at z, or at the nearest point of a wall."""
        feet = [_plus(z, _scaled(n, -_dot(z, n) / _dot(n, n))) for n in self.near] if len(z) == 3 else []
        # A foot too short to have a direction means that the product is within its length of 0 all along that wall.
        slack = sum((2 * _dot(x, x).abs_upper().sqrt() for x in feet if not _dot(x, x) > _NUDGE), arb(0))
        points = self.corners + list(self._candidates([z, *(x for x in feet if _dot(x, x) > _NUDGE)]))
        upper = _largest([_dot(x, z) for x, _ in points]) + slack
        return upper.union(_largest([_dot(inner, z) for _, inner in points if inner is not None] or [arb(-1)]))

    def _candidates(self, rays: Sequence[Point]) -> Iterator[tuple[Point, Point | None]]:
        """Each direction that may lie in the cell, with a point beside it that certainly does."""
        for ray in rays:
            if not any(_dot(ray, n) < 0 for n in self.near):
                point = _unit(ray)
                inner = _unit(_plus(point, _scaled(self.centre, _NUDGE)))
                yield point, inner if all(_dot(inner, n) > 0 for n in self.walls) else None


@precise
def circle_packing(size: int) -> Packing:
    """Centres at the angles pi*(2j + 1)/(2M). They are a maximum packing for w = pi/(M + 1)."""
    if size < 1:
        raise ValueError("a packing has at least one centre")
    return Packing(arb.pi() / (size + 1), tuple(_on_circle(fmpq(2 * j + 1, 2 * size)) for j in range(size)))


@precise
def ring_packing(width: Exact) -> Packing:
    """On the 2-sphere: the pole, and as many centres as fit on parallels 1.001*w apart. It need not be maximum."""
    w = arb(width)
    if not 0 < w < 1:
        raise ValueError(f"the width is between 0 and 1, not {width}")
    gap, ring = w * fmpq(1001, 1000), 1
    centres: list[Point] = [(arb(0), arb(0), arb(1))]
    while ring * gap < (arb.pi() - w) / 2:
        radius, height = (ring * gap).sin_cos()
        size = int(float(arb.pi() / ((gap / 2).sin() / radius).asin()))
        centres += [(*_scaled(_on_circle(fmpq(2 * j, size)), radius), height) for j in range(size)]
        ring += 1
    return Packing(w, tuple(centres))


@precise
def even_design(steps: int, d: int) -> list[Point]:
    """Equally spaced points of the circle, or Fibonacci's spiral on the 2-sphere."""
    if d == 1:
        return [_on_circle(fmpq(2 * j, steps)) for j in range(steps)]
    if d != 2:
        raise ValueError(f"there is a design for d = 1 and d = 2, not {d}")
    heights = [arb(2 * j + 1) / steps - 1 for j in range(steps)]
    return [(*_scaled(_on_circle(j * (3 - arb(5).sqrt())), (1 - h * h).sqrt()), h) for j, h in enumerate(heights)]


def _on_circle(half_turns: Exact) -> Point:
    return arb(half_turns).sin_cos_pi()[::-1]


def _square(value: arb) -> arb:
    return value * value


def _largest(values: Sequence[arb]) -> arb:
    return reduce(arb.max, values)


def _dot(x: Point, z: Point) -> arb:
    return sum(map(arb.__mul__, x, z), arb(0))


def _plus(x: Point, z: Point) -> Point:
    return list(map(arb.__add__, x, z))


def _scaled(x: Point, factor: Exact) -> Point:
    return [a * factor for a in x]


def _unit(x: Point) -> Point:
    return _scaled(x, _dot(x, x).rsqrt())


def _cross(x: Point, z: Point) -> Point:
    return [x[i - 2] * z[i - 1] - x[i - 1] * z[i - 2] for i in range(3)]
