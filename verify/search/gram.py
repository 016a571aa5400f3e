"""Writes a polynomial exactly as weighted sums of squares, by rounding the Gram matrices of a semidefinite program.

Rounding needs room, so where the program has none it is restricted to the face on which its solutions lie.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeVar

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import qr

from ..budget import Budget

MAX_ENTRIES = 1_600
MAX_BASIS = 36
MAX_REDUCTIONS = 5
MAX_COEFFICIENT = 10**12  # beyond this, floats tell nothing
ROOM = 1e-6  # the least eigenvalue that counts as positive, when the target's coefficients are at most 1
Floats = NDArray[np.float64]
Squares = list[tuple[fmpq, fmpq_mpoly]]  # positive numbers, and the polynomials whose squares they multiply
Row = dict[int, fmpq]
Entry = TypeVar("Entry", float, fmpq)


class Block(NamedTuple):
    """`weight` times a sum of squares of combinations of the basis."""

    weight: fmpq_mpoly
    basis: list[fmpq_mpoly]


class Decomposition(NamedTuple):
    squares: list[Squares]  # for each block
    multiples: list[fmpq]  # of each free polynomial


class Program:
    """An equation for each monomial. Its unknowns are the free multiples, then the upper triangle of each block."""

    def __init__(self, target: fmpq_mpoly, blocks: list[Block], free: Sequence[fmpq_mpoly]) -> None:
        self.blocks, self.free = blocks, len(free)
        self.entries = [
            (b, i, j) for b, block in enumerate(blocks) for j in range(len(block.basis)) for i in range(j + 1)
        ]
        products = (
            blocks[b].weight * blocks[b].basis[i] * blocks[b].basis[j] * (1 + (i < j)) for b, i, j in self.entries
        )
        self.width = len(free) + len(self.entries)  # also the column of the target
        rows: dict[tuple[int, ...], Row] = defaultdict(dict)
        for column, polynomial in enumerate([*free, *products, target]):
            for exponents, c in polynomial.terms():
                rows[exponents][column] = c
        self.rows = list(rows.values())

    @cached_property
    def echelon(self) -> list[Row]:
        """Independent equations, each solved for its first unknown."""
        matrix = fmpq_mat(len(self.rows), self.width + 1)
        for r, row in enumerate(self.rows):
            for k, c in row.items():
                matrix[r, k] = c
        reduced, rank = matrix.rref()
        return [{k: c for k, c in enumerate(row) if c} for row in reduced.tolist()[:rank]]

    def without_idle_terms(self) -> list[Block]:
        """Diagonal entries that add up to zero, with coefficients of one sign, vanish with their rows and columns."""
        idle: set[tuple[int, int]] = set()
        count = -1
        while len(idle) > count:
            count = len(idle)
            for row in self.rows:
                if all(self.free <= column < self.width for column in row):
                    live = [(*self.entries[column - self.free], c) for column, c in row.items()]
                    live = [(b, i, j, c) for b, i, j, c in live if (b, i) not in idle and (b, j) not in idle]
                    if all(i == j and c * live[0][3] > 0 for _, i, j, c in live):
                        idle.update((b, i) for b, i, _, _ in live)
        return [
            block._replace(basis=[q for i, q in enumerate(block.basis) if (b, i) not in idle])
            for b, block in enumerate(self.blocks)
        ]

    def solve(self, seconds: float) -> tuple[float, Floats]:
        """The greatest t <= 1 with each Gram matrix at least t*I, and the unknowns there."""
        height, width = len(self.echelon), self.width
        triples = [(r, k, float(c)) for r, row in enumerate(self.echelon) for k, c in row.items() if k < width]
        triples.append((height, width, 1.0))
        for k, (_, i, j) in enumerate(self.entries):
            triples.append((height + 1 + k, self.free + k, -1.0 if i == j else -(2**0.5)))
            triples += [(height + 1 + k, width, 1.0)] if i == j else []
        rows, columns, values = zip(*triples, strict=True)
        sides = np.array([*(float(row.get(width, 0)) for row in self.echelon), 1.0, *[0.0] * len(self.entries)])
        matrix = sparse.csc_matrix((values, (rows, columns)), shape=(len(sides), width + 1))
        cones = [clarabel.ZeroConeT(height), clarabel.NonnegativeConeT(1)]
        cones += [clarabel.PSDTriangleConeT(len(block.basis)) for block in self.blocks if block.basis]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.time_limit, settings.max_iter, settings.max_threads = False, seconds, 60, 1
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
        gain = np.append(np.zeros(width), -1.0)
        found = clarabel.DefaultSolver(
            sparse.csc_matrix((width + 1,) * 2), gain, matrix, sides, cones, settings
        ).solve()
        x = np.array(found.x)
        is_solved = abs(x).max() < MAX_COEFFICIENT and abs(matrix @ x - sides)[:height].max() < 1e-5
        return (float(x[-1]) if is_solved else -1.0), x[:-1]

    def matrices(self, unknowns: Sequence[Entry]) -> list[list[list[Entry]]]:
        at = dict(zip(self.entries, unknowns[self.free :], strict=True))
        indices = [range(len(block.basis)) for block in self.blocks]
        return [[[at[b, min(i, j), max(i, j)] for j in span] for i in span] for b, span in enumerate(indices)]

    def rounded(self, x: Floats) -> Decomposition | None:
        """Rounds the unknowns that the equations leave free, as coarsely as will do, and solves for the others."""
        for bits in (1, 3, 6, 10, 16, 24, 34):
            exact = [fmpq(round(value * 2**bits), 2**bits) for value in x.tolist()] + [fmpq(-1)]
            for row in self.echelon:
                exact[min(row)] -= sum(c * exact[k] for k, c in row.items())
            pairs = zip(self.matrices(exact[:-1]), self.blocks, strict=True)
            squares = [found for gram, block in pairs if (found := _squares(gram, block.basis)) is not None]
            if len(squares) == len(self.blocks):
                return Decomposition(squares, exact[: self.free])
        return None

    def on_its_face(self, x: Floats) -> list[Block] | None:
        """The blocks without the directions in which the solution seems to vanish, if those seem rational."""
        spectra = [np.linalg.eigh(np.array(gram).reshape(len(gram), len(gram))) for gram in self.matrices(x.tolist())]
        sizes = np.sort(np.maximum(np.concatenate([[1.0], *(values for values, _ in spectra)]), 1e-9))
        gaps = np.where(sizes[:-1] < 1e-3, sizes[1:] / sizes[:-1], 0)
        if not len(gaps) or gaps.max() < 30:
            return None
        last_zero = sizes[gaps.argmax()]
        tolerance = min(0.03, 5 * (last_zero / sizes[gaps.argmax() + 1]) ** 0.5)
        return [
            vanishing_on(block, _rational_rows(vectors[:, values <= last_zero].T, tolerance))
            for block, (values, vectors) in zip(self.blocks, spectra, strict=True)
        ]


def _rational_rows(rows: Floats, tolerance: float) -> list[list[fmpq]]:
    """Simple rational rows with nearly the same span."""
    if not len(rows):
        return []
    pivots = np.sort(qr(rows, mode="r", pivoting=True)[1][: len(rows)])
    return [[_simple(value, tolerance) for value in row] for row in np.linalg.solve(rows[:, pivots], rows).tolist()]


def _simple(value: float, tolerance: float) -> fmpq:
    fractions = (Fraction(value).limit_denominator(2**k) for k in range(40))
    close = next(fraction for fraction in fractions if abs(fraction - value) <= tolerance)
    return fmpq(close.numerator, close.denominator)


def vanishing_on(block: Block, vectors: list[list[fmpq]]) -> Block:
    """The block with only those combinations of its basis whose coefficients are orthogonal to the vectors."""
    if not vectors or not block.basis:
        return block
    echelon, rank = fmpq_mat(vectors).rref()
    rows = {next(k for k, c in enumerate(row) if c): row for row in echelon.tolist()[:rank]}
    kept = (k for k in range(len(block.basis)) if k not in rows)
    basis = [block.basis[k] - sum(row[k] * block.basis[pivot] for pivot, row in rows.items()) for k in kept]
    return block._replace(basis=basis)


def _squares(gram: list[list[fmpq]], basis: list[fmpq_mpoly]) -> Squares | None:
    """From the factorisation L*D*L^T, or None if the matrix is not positive semidefinite."""
    squares = []
    for k, row in enumerate(gram):
        pivot = row[k]
        if pivot < 0 or (pivot == 0 and any(row[k:])):
            return None
        if pivot:
            squares.append((pivot, sum((row[j] / pivot * basis[j] for j in range(k + 1, len(row))), basis[k])))
            for i in range(k + 1, len(gram)):
                gram[i] = [c - row[i] / pivot * d for c, d in zip(gram[i], row, strict=True)]
    return squares


def is_small(blocks: list[Block], factor: int = 1) -> bool:
    sizes = [len(block.basis) for block in blocks]
    return (
        max(sizes, default=0) <= MAX_BASIS * factor and sum(n * (n + 1) // 2 for n in sizes) <= MAX_ENTRIES * factor**2
    )


def decompose(
    target: fmpq_mpoly, blocks: list[Block], free: list[fmpq_mpoly], zeros: list[list[fmpq]], budget: Budget
) -> Decomposition | None:
    """The target as a sum of the blocks and of multiples of the free polynomials.

    At the `zeros` the target and the free polynomials vanish, and no weight is negative.
    """
    if not is_small(blocks, 3):
        return None
    size = max(abs(c) for c in target.coeffs())
    target /= size
    blocks = [
        vanishing_on(block, [[q(*point) for q in block.basis] for point in zeros if block.weight(*point)])
        for block in Program(target, blocks, free).without_idle_terms()
    ]
    for _ in range(MAX_REDUCTIONS):
        budget.check()
        if not is_small(blocks):
            return None
        program = Program(target, blocks, free)
        is_solvable = all(min(row) < program.width for row in program.echelon)
        if not is_solvable or any(abs(c) > MAX_COEFFICIENT for row in program.echelon for c in row.values()):
            return None
        room, x = program.solve(max(budget.left, 0.01))
        if room < -1e3 * ROOM:
            return None
        if found := program.rounded(x):
            squares = [[(c * size, q) for c, q in block] for block in found.squares]
            return Decomposition(squares, [c * size for c in found.multiples])
        if room > 1e2 * ROOM or (face := program.on_its_face(x)) is None:
            return None
        blocks = face
    return None
