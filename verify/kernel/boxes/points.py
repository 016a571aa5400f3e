"""Tests a statement at many points, in doubles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import Rejected, require
from ..intervals import Interval
from ..statements import Statement
from ..terms import NEGATED, Term, call, conjunction, conjuncts, holds
from .balls import INF
from .engines import has_doubles
from .evaluation import FALSE, TRUE, closes
from .native import Doubles, compiled
from .problems import box_and_formula
from .tape import Tape
from .workspace import Workspace, workspace

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# HOLDS and EXCLUDED are certain. A point that FAILS is a candidate for a witness.
HOLDS, EXCLUDED, FAILS, UNDECIDED = range(4)


def run_points(
    w: Workspace,
    watched: list[int],
    sides: int,
    count: int,
    ends: list[float],
    outcomes: list[int],
    margins: list[Interval],
) -> int:
    """`watched` lists the node of the hypotheses, then the nodes of the margins."""
    for point in range(count):
        for k in range(2 * w.dimension):
            w.boxes[k] = ends[2 * w.dimension * point + k]
        is_closed, admitted = closes(w, 0), w.truth[watched[0]]
        if is_closed:
            outcomes[point] = HOLDS if admitted == TRUE else EXCLUDED if admitted == FALSE else UNDECIDED
        else:
            outcomes[point] = FAILS if w.truth[w.size - 1] == FALSE else UNDECIDED
        least = Interval(INF if sides > 0 else -INF, INF)
        for k in range(sides):
            margin = w.range[watched[1 + k]]
            least = Interval(min(least.lo, margin.lo), min(least.hi, margin.hi))
        margins[point] = least
    return count


class PointTest:
    """It tests the hypotheses and the ends that depend on other variables. Points must lie within the other ends."""

    def __init__(self, tape: Tape) -> None:
        self._w = workspace(tape, (), 0, Doubles())

    @classmethod
    def of(cls, statement: Statement) -> PointTest | None:
        """None if the statement needs Arb."""
        try:
            guarded = box_and_formula(statement)[1]
        except Rejected:
            return None
        margins = [_margin(part) for part in conjuncts(guarded.claim) if part.op in NEGATED]
        tape = Tape(
            statement.variables, (), holds(guarded.formula), watched=[conjunction(guarded.hypotheses), *margins]
        )
        return cls(tape) if tape.is_elementary and has_doubles() else None

    def run(self, ends: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Each row has the lower and upper end of each variable. Returns the outcomes and the least margins."""
        import numpy as np

        ends = np.ascontiguousarray(ends, dtype=np.float64)
        require(ends.ndim == 2 and ends.shape[1] == 2 * self._w.dimension, "a point has two ends for each variable")
        lo, hi = ends[:, ::2], ends[:, 1::2]
        require(bool(((lo <= hi) & (lo < np.inf) & (hi > -np.inf)).all()), "the ends of a point enclose a number")
        outcomes, margins = np.empty(len(ends), np.int64), np.empty((len(ends), 2))
        watched = Doubles().integers(self._w.tape.watched)
        addresses = (array.ctypes.data for array in (ends, outcomes, margins))
        compiled(run_points)(self._w, watched, len(watched) - 1, len(ends), *addresses)
        return outcomes, margins


def _margin(relation: Term) -> Term:
    left, right = relation.args
    if relation.op in ("==", "!="):
        return call("abs", left - right) if relation.op == "!=" else -call("abs", left - right)
    return right - left if relation.op[0] == "<" else left - right
