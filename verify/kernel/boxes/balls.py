"""The primitives of the box tests, in Arb. `floats` has the same names for doubles.

A computed number is a ball that holds the exact result, so there is no rounding to allow for.
"""

from __future__ import annotations

from flint import arb

from ..definedness import own_conditions
from ..enclosures import Encloser
from ..intervals import INF, NONNEGATIVE, ONE_ONLY, UNIT, WHOLE, ZERO_ONLY, Interval, above
from ..ranges import ELEMENTARY, atan, exp, log, sqrt
from ..terms import BINDERS, Term
from .tape import operands
from .workspace import Workspace

__all__ = [
    "INF", "NONNEGATIVE", "ONE", "ONE_ONLY", "UNIT", "WHOLE", "ZERO", "ZERO_ONLY", "around", "atan", "centre", "cos",
    "exact", "exp", "foreign", "is_zero", "log", "padded", "rough", "rounding", "sin", "sqrt",
]  # fmt: skip

ZERO, ONE = arb(0), arb(1)
sin, cos = ELEMENTARY["sin"], ELEMENTARY["cos"]
around = Interval.around
centre = arb.mid
is_zero = arb.is_zero


def exact(x: float) -> arb:
    return arb(x)


def rough(x: arb) -> float:
    """An approximation, for choices that cannot affect soundness."""
    return float(x)


def padded(size: arb) -> arb:
    """An exact upper bound on a number that was computed by adding and multiplying nonnegative ones."""
    return above(size)


def rounding(size: arb, steps: int) -> arb:
    """The error of sums of at most `steps` products each, if the sizes of all the products add up to `size`."""
    return ZERO


def foreign(w: Workspace, node: int) -> None:
    """The range and definedness of a node for which the tape has no operation."""
    term, args = w.tape.nodes[node].value, w.tape.nodes[node].args
    assert isinstance(term, Term)
    encloser = Encloser({operand: w.range[arg] for operand, arg in zip(operands(term), args, strict=False)})
    encloser.known.update(encloser.box)
    w.range[node] = encloser.range(term)
    has_operands = term.op not in BINDERS and all(w.is_defined[arg] for arg in args[: len(term.args)])
    w.is_defined[node] = int(has_operands and all(map(encloser.truth, own_conditions(term))))
