"""Hypothesis strategies for exact vectors and matrices, and the hunt for a witness in the least dimension."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat
from hypothesis import strategies as st

from ..budget import Budget
from ..kernel.statements import Statement
from ..kernel.terms import Term
from ..kernel.witness import Witness, confirm, is_admissible
from . import array_points
from .array_points import WORK, dimensions, draw_point, first_witness
from .fuzzing import Fuzzing, run

_SECOND_LOOK = 400


@st.composite
def _chosen(draw: st.DrawFn, build: Callable[..., Any], *args: object) -> Any:
    return build(lambda count: draw(st.integers(0, count - 1)), *args)


def vectors(size: int, *, radius: int | fmpq | None = None) -> st.SearchStrategy[fmpq_mat]:
    """Exact columns in the ball of that radius."""
    return _chosen(array_points.matrix, size, 1, radius)


def matrices(rows: int, cols: int, *, opnorm: int | fmpq | None = None) -> st.SearchStrategy[fmpq_mat]:
    """Exact matrices with at most that operator norm."""
    return _chosen(array_points.matrix, rows, cols, opnorm)


def psd_matrices(size: int, *, definite: bool = False) -> st.SearchStrategy[fmpq_mat]:
    """Exact symmetric matrices that are positive semidefinite, of any rank, or definite."""
    return _chosen(array_points.psd_matrix, size, definite)


class _Drawer(NamedTuple):
    statement: Statement
    offsets: Mapping[Term, int]

    def strategy(self) -> st.SearchStrategy[Any]:
        return _chosen(draw_point, *self)


def fuzz_arrays(statement: Statement, examples: int, seed: int, budget: Budget, *, sizes: int = 3) -> Fuzzing:
    """The examples are shared among the least dimensions, in order, so that the first witness has the least."""
    total, tried = Fuzzing(), dimensions(statement, sizes)

    def trial(point: Any) -> Witness | None:
        if point is None:
            return None
        witness = confirm(statement, point, work=WORK)
        total.held += witness is None and is_admissible(statement, point, work=WORK)
        return witness

    def hunt(offsets: Mapping[Term, int], count: int) -> Witness | None:
        report = run(_Drawer(statement, offsets), trial, count, seed, budget, shrinks=True)
        total.examples += report.examples
        return report.witness

    for index, offsets in enumerate(tried):
        if (witness := hunt(offsets, -(-examples // len(tried)))) is not None:
            # Witnesses are rarer in a lower dimension, so those get a longer and cheaper look.
            for lower in tried[:index]:
                if (glimpse := first_witness(statement, [lower], _SECOND_LOOK, budget)) is not None:
                    witness = hunt(lower, 2 * _SECOND_LOOK) or glimpse
                    break
            total.witness, total.paste = witness, repr(witness.texts)
            break
    return total
