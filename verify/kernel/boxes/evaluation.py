"""Runs a tape on one box: a range for each number, a Taylor model too if the order is positive, and truth values."""

from __future__ import annotations

from ..intervals import Interval
from .balls import NONNEGATIVE, ONE, WHOLE, ZERO, around, exact, foreign
from .models import (
    add_multiple,
    copy,
    distance,
    measure,
    middle,
    model_range,
    multiply,
    set_constant,
    set_maximum,
    set_power,
    set_variable,
)  # fmt: skip
from .quadratics import constrained_bound, lower_bound
from .tape import (
    ABS,
    AND,
    CLAIM,
    CONSTANT,
    DEFINED,
    FOREIGN,
    IMPLIES,
    MAX,
    OR,
    POWER,
    PRODUCT,
    RECIPROCAL,
    SELECT,
    SIGN,
    SUM,
    VARIABLE,
)  # fmt: skip
from .unary import compose, is_defined_on, unary_range
from .workspace import Workspace

FALSE, UNDECIDED, TRUE = range(3)


def closes(w: Workspace, order: int) -> bool:
    """Whether the tape's formula is shown to be true on the box in hand, wherever it is defined."""
    w.order = order
    for node in range(w.size):
        if w.op[node] >= SIGN:
            decide(w, node)
        else:
            find_range(w, node)
            if w.is_nonnegative[node] == 1:
                assume_nonnegative(w, node)
            if order > 0:
                find_model(w, node)
    return w.truth[w.size - 1] == TRUE


def narrow(w: Workspace, node: int, bounds: Interval) -> None:
    """If the two ranges do not meet, there is no point at which either must hold."""
    both = w.range[node].intersect(bounds)
    if both.lo <= both.hi:
        w.range[node] = both


def assume_nonnegative(w: Workspace, node: int) -> None:
    narrow(w, node, NONNEGATIVE)
    start = w.first[node]
    if w.op[node] == SUM and w.first[node + 1] == start + 1:
        weight = w.weights[start]
        if weight.lo > ZERO or weight.hi < ZERO:
            narrow(w, w.args[start], (w.range[node] - w.value[node]) / weight)


def are_defined(w: Workspace, node: int) -> int:
    result = 1
    for k in range(w.first[node], w.first[node + 1]):
        result &= w.is_defined[w.args[k]]
    return result


def scaled(weight: Interval, x: Interval) -> Interval:
    """Exact for the weights 1 and -1, so that 1 - x is nonnegative up to 1."""
    if weight.lo == weight.hi and abs(weight.lo) == ONE:
        return x if weight.lo > ZERO else -x
    return weight * x


def find_range(w: Workspace, node: int) -> None:
    op, start = w.op[node], w.first[node]
    if op == CONSTANT:
        w.range[node] = w.value[node]
        return
    w.is_defined[node] = are_defined(w, node)
    if op == VARIABLE:
        at = 2 * (w.top * w.dimension + node)
        w.range[node] = Interval(exact(w.boxes[at]), exact(w.boxes[at + 1]))
    elif op == SUM:
        total = w.value[node]
        for k in range(start, w.first[node + 1]):
            total += scaled(w.weights[k], w.range[w.args[k]])
        w.range[node] = total
    elif op == PRODUCT:
        w.range[node] = w.range[w.args[start]] * w.range[w.args[start + 1]]
    elif op == POWER:
        w.range[node] = w.range[w.args[start]].power(w.whole[node])
    elif op == ABS:
        w.range[node] = abs(w.range[w.args[start]])
    elif op == MAX:
        a, b = w.range[w.args[start]], w.range[w.args[start + 1]]
        w.range[node] = Interval(max(a.lo, b.lo), max(a.hi, b.hi))
    elif op in (SELECT, FOREIGN):
        same = stand_in(w, node)
        if same >= 0:
            w.range[node] = w.range[same]
            w.is_defined[node] = w.is_defined[same] & w.is_defined[w.args[start]]
        elif op == SELECT:
            w.range[node] = w.range[w.args[start + 1]].hull(w.range[w.args[start + 2]])
        else:
            foreign(w, node)
    else:
        w.range[node] = unary_range(op, w.value[node], w.range[w.args[start]])
        if not is_defined_on(op, w.range[w.args[start]]):
            w.is_defined[node] = 0


def stand_in(w: Workspace, node: int) -> int:
    """Another node that has this one's value throughout the box, or -1."""
    op, start = w.op[node], w.first[node]
    if op == SELECT and w.truth[w.args[start]] != UNDECIDED:
        return w.args[start + 1 if w.truth[w.args[start]] == TRUE else start + 2]
    if op == FOREIGN and w.whole[node] == 1 and w.range[w.args[start]].lo > ZERO:
        return w.args[start + 2]
    if op in (ABS, MAX):
        gap = w.range[w.args[start + 2]]
        return w.args[start] if gap.lo >= ZERO else w.args[start + 1] if gap.hi <= ZERO else -1
    return -1


def build_model(w: Workspace, node: int) -> bool:
    op, start = w.op[node], w.first[node]
    if op == VARIABLE:
        set_variable(w, node, node, w.range[node])
    elif op == SUM:
        set_constant(w, node, w.value[node])
        for k in range(start, w.first[node + 1]):
            add_multiple(w, node, w.weights[k], w.args[k])
    elif op == PRODUCT:
        multiply(w, node, w.args[start], w.args[start + 1])
    elif op == POWER and w.whole[node] > 0:
        set_power(w, node, w.args[start], w.whole[node])
    elif op >= RECIPROCAL:
        return compose(w, node, w.args[start])
    elif stand_in(w, node) >= 0:
        copy(w, node, stand_in(w, node))
    elif op in (ABS, MAX):
        set_maximum(w, node, w.args[start], w.args[start + 1], w.range[w.args[start + 2]])
    else:
        return False
    return True


def find_model(w: Workspace, node: int) -> None:
    """The model and the range improve each other. A model that is no better than the range gives way to it."""
    if build_model(w, node):
        if w.op[node] != PRODUCT:
            measure(w, node)
        x = w.range[node]
        if around(w.norm[node] + w.radius[node]).is_bounded():
            narrow(w, node, model_range(w, node))
            if not x.is_bounded() or w.radius[node] < distance(x, middle(x)):
                return
    set_constant(w, node, w.range[node])


def is_above_zero(x: Interval, is_strict: int) -> bool:
    return x.lo > ZERO or (is_strict == 0 and x.lo >= ZERO)


def sign(w: Workspace, node: int) -> int:
    start, end, is_strict = w.first[node], w.first[node + 1], w.whole[node]
    margin = w.args[start]
    w.is_defined[node] = w.is_defined[margin]
    w.range[node] = WHOLE
    if is_above_zero(w.range[margin], is_strict):
        return TRUE
    if is_above_zero(-w.range[margin], 1 - is_strict):
        return FALSE
    if w.op[node] == CLAIM and w.order > 0:
        w.range[node] = lower_bound(w, margin)
        if is_above_zero(w.range[node], is_strict) or is_above_zero(constrained_bound(w, start, end), is_strict):
            return TRUE
    return UNDECIDED


def decide(w: Workspace, node: int) -> None:
    op, start, end = w.op[node], w.first[node], w.first[node + 1]
    truth = UNDECIDED
    w.is_defined[node] = are_defined(w, node)
    if op in (SIGN, CLAIM):
        truth = sign(w, node)
    elif op in (AND, OR):
        truth = TRUE if op == AND else FALSE
        for k in range(start, end):
            truth = min(truth, w.truth[w.args[k]]) if op == AND else max(truth, w.truth[w.args[k]])
    elif op == IMPLIES:
        hypothesis, body = w.args[start], w.args[start + 1]
        truth = max(TRUE - w.truth[hypothesis], w.truth[body])
        if w.truth[hypothesis] == FALSE:
            w.is_defined[node] = w.is_defined[hypothesis]
    elif op == DEFINED:
        truth = TRUE if w.is_defined[node] == 1 else UNDECIDED
        w.is_defined[node] = 1
    else:
        w.is_defined[node] = 0
    w.truth[node] = truth
