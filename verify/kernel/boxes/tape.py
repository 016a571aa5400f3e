"""A goal as straight-line code, with each distinct subterm computed once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add, mul
from typing import Any, NamedTuple

from flint import fmpq

from ..parser import instance
from ..terms import BINDERS, BOOL, INT, NEGATED, ONE, Term, call, num, rational, substitute

# Numbers. SUM is a constant plus multiples of its arguments. POWER has a whole exponent, ROOT any other positive one.
# ABS and MAX have the arguments a, b and a - b. SELECT is `piecewise`. FOREIGN is left to the kernel's table of ranges.
VARIABLE, CONSTANT, SUM, PRODUCT, POWER, ABS, MAX, SELECT, FOREIGN = range(9)
RECIPROCAL, SQRT, ROOT, EXP, LOG, SIN, COS, ATAN = range(9, 17)
# Formulas. SIGN and CLAIM say that their first argument is positive, or nonnegative.
# The other arguments of a CLAIM are nonnegative wherever its truth matters.
SIGN, CLAIM, AND, OR, IMPLIES, DEFINED, UNKNOWN = range(17, 24)

MAX_POWER = 1 << 20
MAX_CASES = 16
MAX_TERMS, MAX_WRITTEN_OUT = 200, 10_000  # of one sum; the size of all that are written out
_UNARY = {"sqrt": SQRT, "exp": EXP, "log": LOG, "sin": SIN, "cos": COS, "atan": ATAN}
# Each formula has the function's value and exactly its domain.
_DERIVED = {
    "tan": "sin(x)/cos(x)",
    "asin": "2*atan(x/(1 + sqrt(1 - x^2)))",
    "acos": "pi/2 - asin(x)",
    "sinh": "(exp(x) - exp(-x))/2",
    "cosh": "(exp(x) + exp(-x))/2",
    "tanh": "1 - 2/(exp(2*x) + 1)",
    "asinh": "log(x + sqrt(x^2 + 1))",
    "acosh": "log(x + sqrt(x - 1)*sqrt(x + 1))",
    "atanh": "(log(1 + x) - log(1 - x))/2",
}
_0, _1 = fmpq(0), fmpq(1)

Summands = dict[Term, fmpq]


class Node(NamedTuple):
    op: int
    args: tuple[int, ...] = ()
    whole: int = 0  # a POWER's exponent; 1 if a SIGN or CLAIM is strict, or a FOREIGN node is a power
    value: fmpq | Term = _0  # a SUM's constant, a ROOT's exponent, or the term of a CONSTANT or FOREIGN node
    weights: tuple[fmpq, ...] = ()


def summands(*weighted: tuple[Term, fmpq]) -> Summands:
    """A sum of multiples of terms, opened up. ONE carries the constant. A term that cancels stays, with weight 0."""
    found: Summands = {ONE: _0}
    stack = list(reversed(weighted))
    while stack:
        term, weight = stack.pop()
        op = term.op
        if not term.free and (value := rational(term)) is not None:
            found[ONE] += weight * value
        elif op in ("add", "sub"):
            stack += (term.args[1], weight if op == "add" else -weight), (term.args[0], weight)
        elif (scaled := _scaled(term)) is not None:
            stack.append((scaled[1], weight * scaled[0]))
        else:
            found[term] = found[term] + weight if term in found else weight
    return found


def _scaled(term: Term) -> tuple[fmpq, Term] | None:
    """The term as a rational multiple of one of its arguments."""
    if term.op == "neg":
        return -_1, term.args[0]
    if term.op in ("mul", "div"):
        left, right = term.args
        if not right.free and (value := rational(right)) is not None and (term.op == "mul" or value != 0):
            return value if term.op == "mul" else 1 / value, left
        if term.op == "mul" and not left.free and (value := rational(left)) is not None:
            return value, right
    return None


def operands(term: Term) -> tuple[Term, ...]:
    """What the value of a FOREIGN node depends on, in the same order in every process. Keys alone may tie."""
    if term.op in BINDERS:
        return tuple(sorted(term.free, key=lambda variable: (variable.key, variable.value, variable.sort)))
    return term.args


def _pieces(kink: Term) -> Iterator[Term]:
    """The terms of which an absolute value or a nested maximum is the largest, or a nested minimum the least."""
    if kink.op == "abs":
        yield from (kink.args[0], -kink.args[0])
        return
    for arg in kink.args:
        yield from _pieces(arg) if arg.op == kink.op else (arg,)


class Tape:
    """The first nodes are the variables. The last is the formula "one of the facts is false, or the claim is true"."""

    def __init__(
        self, variables: Sequence[Term], facts: Sequence[Term], claim: Term, watched: Sequence[Term] = ()
    ) -> None:
        self.variables = tuple(variables)
        self.nodes = [Node(VARIABLE)] * len(variables)
        self._of_term = {variable: position for position, variable in enumerate(variables)}
        self._room = MAX_WRITTEN_OUT
        self._multiples: dict[Term, tuple[fmpq, int]] = {}
        self._of_key: dict[tuple[Any, ...], int] = {}
        # These nodes are nonnegative wherever the facts are true.
        self.nonnegative = tuple(margin for fact in facts for margin in self._margins(fact))
        given = self._emit(AND, *[self._formula(fact, None) for fact in facts])
        self.claim = self._formula(claim, self.nonnegative)
        self.watched = tuple(map(self._node, watched))
        self.nodes.append(Node(IMPLIES, (given, self.claim)))

    def __getstate__(self) -> dict[str, Any]:
        """A finished tape travels without the tables that built it."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @property
    def is_elementary(self) -> bool:
        """Whether doubles can run it. They know a power only where its base is positive."""
        return not any(node.op == FOREIGN and not node.whole for node in self.nodes)

    def _emit(
        self, op: int, *args: int, whole: int = 0, value: fmpq | Term = _0, weights: tuple[fmpq, ...] = ()
    ) -> int:
        exact = value if isinstance(value, Term) else (value.p, value.q)
        key = (op, args, whole, exact, *[(weight.p, weight.q) for weight in weights])
        index = self._of_key.setdefault(key, len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(Node(op, args, whole, value, weights))
        return index

    def _node(self, term: Term) -> int:
        return self._formula(term, None) if term.sort == BOOL else self.number(term)

    def number(self, term: Term) -> int:
        index = self._of_term.get(term)
        if index is None:
            index = self._of_term[term] = self._new_number(term)
        return index

    def _new_number(self, term: Term) -> int:
        op, args = term.op, term.args
        if op in ("add", "sub", "neg") and term.free or rational(term) is not None:
            return self._sum(summands((term, _1)))
        if not term.free:
            return self._emit(CONSTANT, value=term)
        if op in ("mul", "div"):
            return self._sum(summands((term, _1)))
        if op in _UNARY:
            return self._emit(_UNARY[op], self.number(args[0]))
        if op in _DERIVED:
            return self.number(instance("x", _DERIVED[op], *args))
        if op == "pow":
            return self._power(term)
        if op in ("abs", "max"):
            a, b = args[0], args[1] if op == "max" else -args[0]
            return self._emit(MAX if op == "max" else ABS, self.number(a), self.number(b), self._difference(a, b))
        if op == "min":
            return self.number(-call("max", -args[0], -args[1]))
        if op == "piecewise":
            return self._emit(SELECT, self._formula(args[0], None), self.number(args[1]), self.number(args[2]))
        if op in ("sum", "prod") and (written := self._written_out(term)) is not None:
            return self.number(written)
        return self._foreign(term)

    def _written_out(self, binder: Term) -> Term | None:
        """A short sum or product between two integers."""
        body, index, *ends = binder.args
        if not all(end.op == "num" and end.sort == INT for end in ends):
            return None
        first, last = (int(end.value.p) for end in ends)
        if not 0 <= last - first < MAX_TERMS or (last - first + 1) * body.size > self._room:
            return None
        self._room -= (last - first + 1) * body.size
        terms = (substitute(body, {index: num(k)}) for k in range(first, last + 1))
        return reduce(add if binder.op == "sum" else mul, terms)

    def _foreign(self, term: Term) -> int:
        return self._emit(FOREIGN, *map(self.number, operands(term)), value=term)

    def _power(self, term: Term) -> int:
        base, exponent = term.args
        value = rational(exponent)
        if value is None and not base.free and (fixed := rational(base)) is not None and fixed > 0:
            return self.number(call("exp", exponent * call("log", base)))
        if value is None or abs(value) > MAX_POWER:
            # Where the base is positive, the last argument has the same value.
            args = map(self.number, (base, exponent, call("exp", exponent * call("log", base))))
            return self._emit(FOREIGN, *args, whole=1, value=term)
        size, index = abs(value), self.number(base)
        if size.q != 1:
            index = self._emit(SQRT, index) if 2 * size == 1 else self._emit(ROOT, index, value=size)
        elif size != 1:
            index = self._emit(POWER, index, whole=int(size.p))
        return self._emit(RECIPROCAL, index) if value < 0 else index

    def _multiple(self, term: Term) -> tuple[fmpq, int]:
        """The term as a rational multiple of a node."""
        if term not in self._multiples:
            self._multiples[term] = self._new_multiple(term)
        return self._multiples[term]

    def _new_multiple(self, term: Term) -> tuple[fmpq, int]:
        if (scaled := _scaled(term)) is not None:
            weight, index = self._multiple(scaled[1])
            return weight * scaled[0], index
        if term.op not in ("mul", "div") or not term.free:
            return _1, self.number(term)
        left_weight, left = self._multiple(term.args[0])
        if term.op == "mul":
            right_weight, right = self._multiple(term.args[1])
        else:
            right_weight, right = _1, self._emit(RECIPROCAL, self.number(term.args[1]))
            if term.args[0] is ONE:
                return _1, right
        product = self._emit(POWER, left, whole=2) if left == right else self._emit(PRODUCT, *sorted((left, right)))
        return left_weight * right_weight, product

    def _sum(self, parts: Summands) -> int:
        weights: dict[int, fmpq] = {}
        for term, weight in parts.items():
            if term is not ONE:
                factor, index = self._multiple(term)
                weights[index] = weights[index] + weight * factor if index in weights else weight * factor
        args = sorted(weights)
        if len(args) == 1 and weights[args[0]] == 1 and parts[ONE] == 0:
            return args[0]
        return self._emit(SUM, *args, value=parts[ONE], weights=tuple([weights[index] for index in args]))

    def _difference(self, a: Term, b: Term) -> int:
        return self._sum(summands((a, _1), (b, -_1)))

    def _margins(self, formula: Term) -> tuple[int, ...]:
        """Nodes that are defined and nonnegative wherever the formula is true."""
        op, args = formula.op, formula.args
        if op in ("and", "holds"):
            return tuple(margin for part in args for margin in self._margins(part))
        above = (self._difference(*args),) if op in (">", ">=", "==") else ()
        return above + ((self._difference(*reversed(args)),) if op in ("<", "<=", "==") else ())

    def _formula(self, formula: Term, assumed: tuple[int, ...] | None) -> int:
        """A claim matters only where the nodes `assumed` are nonnegative. A hypothesis has None there."""
        op, args = formula.op, formula.args
        if op in ("<", "<=", ">", ">="):
            small, large = args if op[0] == "<" else reversed(args)
            return self._sign(summands((large, _1), (small, -_1)), int(len(op) == 1), assumed, MAX_CASES)
        if op in ("==", "!="):
            signs = [self._sign(summands((args[0], w), (args[1], -w)), int(op == "!="), assumed, 1) for w in (_1, -_1)]
            return self._emit(AND if op == "==" else OR, *signs)
        if op == "and":
            return self._emit(AND, *[self._formula(part, assumed) for part in args])
        if op == "or":
            return self._emit(
                OR, *[self._formula(part, self._if_none(args[:i], assumed)) for i, part in enumerate(args)]
            )
        if op == "implies":
            inner = None if assumed is None else assumed + self._margins(args[0])
            return self._emit(IMPLIES, self._formula(args[0], None), self._formula(args[1], inner))
        if op == "holds":
            inner_index = self._formula(args[0], assumed)
            return self._emit(AND, self._emit(DEFINED, inner_index), inner_index)
        if op == "defined":
            return self._emit(DEFINED, self._node(args[0]))
        if op == "integer" and args[0].sort == INT:
            return self._sign(summands((args[0], _0), (ONE, _1)), 1, None, 1)
        return self._emit(UNKNOWN)

    def _if_none(self, earlier: Sequence[Term], assumed: tuple[int, ...] | None) -> tuple[int, ...] | None:
        """A later part of a disjunction matters only where the earlier parts are false."""
        if assumed is None:
            return None
        failed = [part for part in earlier if part.op in NEGATED and part.op not in ("==", "!=")]
        return assumed + tuple(self._difference(*(p.args if p.op[0] == "<" else reversed(p.args))) for p in failed)

    def _sign(self, margin: Summands, is_strict: int, assumed: tuple[int, ...] | None, cases: int) -> int:
        """A claim whose margin has a kink as a summand becomes one claim for each smooth piece."""
        if assumed is None:
            return self._emit(SIGN, self._sum(margin), whole=is_strict)
        for kink in margin:
            if kink.op in ("abs", "min", "max") and kink.free and len(pieces := list(_pieces(kink))) <= cases:
                branches = []
                for chosen, piece in enumerate(pieces):
                    pairs = [(other, piece) if kink.op == "min" else (piece, other) for other in pieces]
                    guards = tuple(self._difference(*pair) for i, pair in enumerate(pairs) if i != chosen)
                    inner = summands(*[(piece if term is kink else term, weight) for term, weight in margin.items()])
                    given = self._emit(AND, *[self._emit(SIGN, guard) for guard in guards])
                    body = self._sign(inner, is_strict, assumed + guards, cases // len(pieces))
                    branches.append(self._emit(IMPLIES, given, body))
                return self._emit(AND, *branches)
        return self._emit(CLAIM, self._sum(margin), *assumed, whole=is_strict)
