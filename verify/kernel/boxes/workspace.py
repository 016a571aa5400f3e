"""The memory in which a tape is run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple, Protocol

from flint import arb, ctx, fmpq

from ..definedness import conditions
from ..enclosures import Encloser
from ..errors import TooLarge
from ..intervals import WHOLE, Interval
from ..terms import INT, Term
from .tape import CONSTANT, SUM, Tape

MAX_ORDER = 9
MAX_TERMS = 500  # of a Taylor polynomial
MAX_COEFFICIENTS = 5_000_000  # of all the models of a tape
MAX_PENDING = 400  # boxes that wait while a tree is walked
SCRATCH = 4  # models besides those of the nodes

Box = Sequence[float]  # lo, hi, lo, hi and so on


class Memory(Protocol):
    """Lists for an arithmetic. A table is a list of lists."""

    precision: int

    def integers(self, values: Sequence[int]) -> list[int]: ...
    def floats(self, size: int) -> list[float]: ...
    def numbers(self, size: int) -> list[arb]: ...
    def intervals(self, size: int) -> list[Interval]: ...
    def number_table(self, rows: int, size: int) -> list[list[arb]]: ...
    def float_table(self, rows: int, size: int) -> list[list[float]]: ...
    def enclosures(self, values: Sequence[fmpq | Interval]) -> list[Interval]: ...


class Monomials(NamedTuple):
    """The monomials in some variables up to an order, by rising degree: 1, then the variables, and so on."""

    factors: list[tuple[int, ...]]
    up_to: list[int]  # how many have at most a given degree
    is_square: list[int]
    row: list[int]  # product[row[i] + j] is monomial i times monomial j, if that is within the order
    product: list[int]


@lru_cache(maxsize=64)
def monomials(dimension: int, order: int) -> Monomials:
    count = [comb(dimension + degree, degree) for degree in range(order + 1)]
    if order > MAX_ORDER or count[-1] > MAX_TERMS:
        raise TooLarge(f"a Taylor model may have order {MAX_ORDER} and {MAX_TERMS} terms")
    factors = [m for degree in range(order + 1) for m in combinations_with_replacement(range(dimension), degree)]
    codes = [sum(1 << 4 * variable for variable in m) for m in factors]
    position = {code: index for index, code in enumerate(codes)}
    row, product = [], list[int]()
    for m, code in zip(factors, codes, strict=True):
        row.append(len(product))
        product += [position[code + other] for other in codes[: count[order - len(m)]]]
    return Monomials(factors, count, [int(m[::2] == m[1::2]) for m in factors], row, product)


@dataclass(slots=True)
class Workspace:
    """What is known of a node holds at those points of the box where the facts are true and the node is defined."""

    # The tape: see `Node`. The arguments of node i, and their weights, stand from first[i] up to first[i + 1].
    tape: Tape
    size: int
    dimension: int
    op: list[int]
    first: list[int]
    args: list[int]
    weights: list[Interval]
    whole: list[int]
    value: list[Interval]
    is_integer: list[int]
    is_nonnegative: list[int]
    # The boxes that wait, one after another. The one in hand is number `top`.
    boxes: list[float]
    top: int
    # What is known of each node. It `is_defined` if it is so wherever the facts are true.
    range: list[Interval]
    is_defined: list[int]
    truth: list[int]
    # Taylor models: see `models` and `Monomials`.
    order: int
    count: list[int]
    is_square: list[int]
    row: list[int]
    product: list[int]
    coefficients: list[list[arb]]
    degree: list[int]
    radius: list[arb]
    norms: list[list[arb]]
    norm: list[arb]
    # Scratch.
    series: list[Interval]
    quadratic: list[Interval]
    remaining: list[int]
    multipliers: list[float]


@lru_cache(maxsize=1 << 12)
def constant(term: Term, precision: int) -> tuple[Interval, bool]:
    """The range of a closed term, and whether it is certainly defined."""
    with ctx.workprec(precision):
        encloser = Encloser({})
        return encloser.range(term), all(map(encloser.truth, conditions(term)))


def workspace(tape: Tape, box: Box, order: int, memory: Memory) -> Workspace:
    nodes, dimension = tape.nodes, len(tape.variables)
    table, models = monomials(dimension, order), len(nodes) + SCRATCH
    if models * table.up_to[-1] > MAX_COEFFICIENTS:
        raise TooLarge(f"the Taylor models of a statement may have {MAX_COEFFICIENTS} terms in all")
    first, args, weights = [0], list[int](), list[fmpq]()
    for node in nodes:
        args += node.args
        weights += node.weights if node.op == SUM else [fmpq(0)] * len(node.args)
        first.append(len(args))
    values, is_defined = list[fmpq | Interval](), [1] * len(nodes)
    for index, node in enumerate(nodes):
        if not isinstance(node.value, Term):
            values.append(node.value)
        else:
            value, is_defined[index] = constant(node.value, memory.precision) if node.op == CONSTANT else (WHOLE, False)
            values.append(value)
    nonnegative, boxes = set(tape.nonnegative), memory.floats(2 * dimension * (MAX_PENDING + 2))
    for position, end in enumerate(box):
        boxes[position] = end
    return Workspace(
        tape=tape,
        size=len(nodes),
        dimension=dimension,
        op=memory.integers([node.op for node in nodes]),
        first=memory.integers(first),
        args=memory.integers(args),
        weights=memory.enclosures(weights),
        whole=memory.integers([node.whole for node in nodes]),
        value=memory.enclosures(values),
        is_integer=memory.integers([int(variable.sort == INT) for variable in tape.variables]),
        is_nonnegative=memory.integers([int(index in nonnegative) for index in range(len(nodes))]),
        boxes=boxes,
        top=0,
        range=memory.intervals(models),
        is_defined=memory.integers(is_defined),
        truth=memory.integers([0] * len(nodes)),
        order=0,
        count=memory.integers(table.up_to),
        is_square=memory.integers(table.is_square),
        row=memory.integers(table.row),
        product=memory.integers(table.product),
        coefficients=memory.number_table(models, table.up_to[-1]),
        degree=memory.integers([0] * models),
        radius=memory.numbers(models),
        norms=memory.number_table(models, order + 1),
        norm=memory.numbers(models),
        series=memory.intervals(MAX_ORDER + 1),
        quadratic=memory.intervals((dimension + 1) ** 2),
        remaining=memory.integers([0] * (dimension + 1)),
        multipliers=memory.floats(len(args) + dimension),
    )
