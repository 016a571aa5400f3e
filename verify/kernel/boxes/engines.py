"""Replays a tree of boxes, in doubles or in Arb."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from string import ascii_lowercase

from flint import arb, ctx, fmpq

from ..errors import Rejected, TooLarge, require
from ..intervals import WHOLE, Interval
from .balls import ZERO
from .evaluation import closes
from .native import Doubles, compiled, rounds_as_assumed
from .series import closes_by_series
from .tape import Tape
from .trees import HALVE, LEAF, MAX_VARIABLES, RESCALE, SERIES_LEAF, cut, walk
from .workspace import Box, Workspace, monomials, workspace

DOUBLE = 53  # the precision that stands for doubles
ARB_FOR_DOUBLE = 128
MAX_PRECISION = 1024
MAX_TREE = 20_000_000  # characters
MAX_WORK = 10**12  # see `work`; an operation in Arb counts as ARB_COST of those in doubles
ARB_COST = 200
_WORK_OF_A_THREAD = 10**7  # at least
_SPARE_TESTS = 500

replay_threads = ContextVar("replay_threads", default=1)
_arb_alone = False


def use_arb_alone(enabled: bool = True) -> None:
    """From now on, this process replays trees without the doubles and their machine code."""
    global _arb_alone
    _arb_alone = enabled


def has_doubles() -> bool:
    return not _arb_alone and rounds_as_assumed()


class Balls:
    """Memory for Arb. Use it at the working precision at which it was made."""

    def __init__(self) -> None:
        self.precision: int = ctx.prec

    def integers(self, values: Sequence[int]) -> list[int]:
        return list(values)

    def floats(self, size: int) -> list[float]:
        return [0.0] * size

    def numbers(self, size: int) -> list[arb]:
        return [ZERO] * size

    def intervals(self, size: int) -> list[Interval]:
        return [WHOLE] * size

    def number_table(self, rows: int, size: int) -> list[list[arb]]:
        return [[ZERO] * size for _ in range(rows)]

    def float_table(self, rows: int, size: int) -> list[list[float]]:
        return [[0.0] * size for _ in range(rows)]

    def enclosures(self, values: Sequence[fmpq | Interval]) -> list[Interval]:
        return [value if isinstance(value, Interval) else Interval.around(arb(value)) for value in values]


def box_in_hand(w: Workspace) -> list[float]:
    return list(w.boxes[2 * w.dimension * w.top : 2 * w.dimension * (w.top + 1)])


def work(tape: Tape, order: int) -> int:
    """About the number of operations in the test of one leaf."""
    return (len(tape.nodes) + sum(len(node.args) for node in tape.nodes)) * (
        10 + len(monomials(len(tape.variables), order).product)
    )


def check_tree(tape: Tape, box: Box, tree: str, precision: int) -> None:
    """Returns only if the tape's formula is true on the box, wherever it is defined."""
    dimension = len(tape.variables)
    require(dimension <= MAX_VARIABLES, f"a box has at most {MAX_VARIABLES} variables")
    require(DOUBLE <= precision <= MAX_PRECISION, f"the precision is from {DOUBLE} to {MAX_PRECISION} bits")
    letters = ascii_lowercase[:dimension]
    alphabet = f"0-9{letters}{letters.upper()}{'~' if dimension == 1 else ''}"
    require(len(tree) <= MAX_TREE and re.fullmatch(f"[{alphabet}]+", tree), "the tree is too long or badly spelled")
    order = max((digit for digit in range(10) if str(digit) in tree), default=0)
    in_doubles = precision == DOUBLE and "~" not in tree
    series_work = work(tape, 0) * precision * tree.count("~")
    if (work(tape, order) * len(tree) + series_work) * (1 if in_doubles else ARB_COST) > MAX_WORK:
        raise TooLarge("this tree asks for too much work")
    if in_doubles and has_doubles():
        symbols, run = Doubles().integers(memoryview(tree.encode())), compiled(walk)
        shares = max(1, min(replay_threads.get(), work(tape, order) * len(tree) // _WORK_OF_A_THREAD))
        spaces = [workspace(tape, box, order, Doubles()) for _ in range(shares)]
        _on_threads(lambda share: _walk(run, spaces[share], symbols, share, shares), shares)
    else:
        with ctx.workprec(ARB_FOR_DOUBLE if precision == DOUBLE else precision):
            _walk(walk, workspace(tape, box, order, Balls()), tree.encode(), 0, 1, may_refine=in_doubles)


def _on_threads(function: Callable[[int], None], count: int) -> None:
    """Machine code runs without Python's lock."""
    if count == 1:
        function(0)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(count) as threads:
        list(threads.map(function, range(count)))


def _walk(
    run: Callable[..., int], w: Workspace, tree: Sequence[int], share: int, shares: int, may_refine: bool = False
) -> None:
    position, refinement = 0, _Refinement(w, len(tree) + _SPARE_TESTS if may_refine else 0)
    while (position := run(w, tree, position, len(tree), share, shares)) < len(tree):
        require(w.top >= 0, "the tree goes on after the box is covered")
        symbol, box = tree[position], box_in_hand(w)
        if symbol == SERIES_LEAF and closes_by_series(w):
            w.top -= 1
        elif symbol >= RESCALE or not refinement.covers(symbol - LEAF):
            sides = ", ".join(f"{x} in [{box[2 * i]}, {box[2 * i + 1]}]" for i, x in enumerate(w.tape.variables))
            raise Rejected(f"node {position} of the tree ({chr(symbol)}) fails" + (f" for {sides}" if sides else ""))
        position += 1
    require(w.top < 0, "the tree ends before the box is covered")


class _Refinement:
    """Arb may break a tie between two sound steps otherwise than the doubles did. It then halves that leaf."""

    def __init__(self, w: Workspace, tests_left: int) -> None:
        self.w, self.tests_left = w, tests_left

    def covers(self, order: int, depth: int = 0) -> bool:
        """If so, the box in hand is done with."""
        self.tests_left -= 1
        if self.tests_left < 0 or depth >= 4 * self.w.dimension:
            return False
        if closes(self.w, order):
            self.w.top -= 1
            return True
        parts = 2 if cut(self.w, HALVE + depth % self.w.dimension) else 1
        return all(self.covers(order, depth + 1) for _ in range(parts))
