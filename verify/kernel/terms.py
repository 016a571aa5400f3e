"""Terms and formulas. They are immutable and interned, so `is` compares them and equal subterms are shared.

op                      args                    value
num                                             an fmpq
var                                             its name; `sort` is REAL, INT, VECTOR or MATRIX
pi, oo                                          (`oo` and `-oo` stand only at the ends of ranges)
add sub mul div pow     left, right
neg                     operand
a name in FUNCTIONS     its arguments
opaque                  its arguments           its name: a total real function about which nothing is known
piecewise               condition, then, else
sum prod integral       body, var, lo, hi
diff                    body, var, at
< <= > >= == !=         left, right
and, or                 parts                   (every part must be defined)
implies                 hypothesis, body        (the body need only be defined where the hypothesis holds)
forall                  body, var, lo, hi       its brackets, such as "[)". For an array, lo and hi are its sizes
integer                 a term
defined, holds          a term or formula       (`holds`: defined and true. Both have a truth value everywhere)
a name in SIGNATURES    its arguments           (vectors and matrices: see `sorts`)
"""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from .errors import TooLarge
from .sorts import ARRAYS, MATRIX, SIGNATURES, array_sort, check_takes_array
from .sorts import BOOL as BOOL
from .sorts import INT as INT
from .sorts import REAL as REAL

RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
BINDERS = frozenset({"sum", "prod", "integral", "diff", "forall"})
FORMULAS = frozenset({*RELATIONS, "and", "or", "implies", "forall", "integer", "defined", "holds"})
MAX_DEPTH = 2_000
MAX_SIZE = 2_000_000
MAX_EXACT_BITS = 400_000
MAX_QUOTIENT_BITS = 4_000_000  # more than two numbers that are typed out can have

# Terms are walked recursively, a few frames to a level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10 * MAX_DEPTH))

_KEY_MODULUS = 2**61 - 1


class Term:
    """Build terms with the functions of this module, or with `+ - * / **`, which simplify nothing."""

    __slots__ = ("__weakref__", "args", "depth", "free", "key", "op", "size", "sort", "value")

    op: str
    args: tuple[Term, ...]
    value: Any
    sort: str  # INT: an integer wherever it is defined, by its shape alone
    free: frozenset[Term]
    key: int  # depends on the structure alone, so it orders terms alike in every process
    size: int
    depth: int

    def __add__(self, other: Operand) -> Term:
        return make("add", self, lift(other))

    def __radd__(self, other: Operand) -> Term:
        return make("add", lift(other), self)

    def __sub__(self, other: Operand) -> Term:
        return make("sub", self, lift(other))

    def __rsub__(self, other: Operand) -> Term:
        return make("sub", lift(other), self)

    def __mul__(self, other: Operand) -> Term:
        return make("mul", self, lift(other))

    def __rmul__(self, other: Operand) -> Term:
        return make("mul", lift(other), self)

    def __truediv__(self, other: Operand) -> Term:
        return make("div", self, lift(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return make("div", lift(other), self)

    def __pow__(self, other: Operand) -> Term:
        return make("pow", self, lift(other))

    def __neg__(self) -> Term:
        return make("neg", self)

    def __repr__(self) -> str:
        from .printer import show

        return show(self)

    def __reduce__(self) -> tuple[Callable[..., Term], tuple[Any, ...]]:
        return _intern, (self.op, self.args, self.value, self.sort)


Operand = Term | int | fmpq
_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


def _intern(op: str, args: tuple[Term, ...], value: Any, sort: str) -> Term:
    identity = (op, args, (int(value.p), int(value.q)) if op == "num" else value, sort)
    term = _interned.get(identity)
    if term is not None:
        return term
    term = Term()
    term.op, term.args, term.value, term.sort = op, args, value, sort
    key = int(value.p) * 1_000_003 + int(value.q) if op == "num" else zlib.crc32(f"{op} {value}".encode())
    size, depth = 1, 0
    free: frozenset[Term] = frozenset()
    for position, arg in enumerate(args):
        if arg.sort in ARRAYS:
            check_takes_array(op, position, arg.sort)
        key = (key * key + 1_000_003 * key + arg.key) % _KEY_MODULUS
        size += arg.size
        depth = max(depth, arg.depth)
        if not arg.free <= free:
            free = free | arg.free if free else arg.free
    if op == "var":
        free = frozenset((term,))
    elif op in BINDERS:
        free = (args[0].free - {args[1]}).union(*(end.free for end in args[2:]))
    if depth >= MAX_DEPTH or size > MAX_SIZE:
        raise TooLarge(f"a term may be {MAX_DEPTH} operations deep and have {MAX_SIZE} in all")
    term.free, term.key, term.size, term.depth = free, key % _KEY_MODULUS, size, depth + 1
    _interned[identity] = term
    return term


def num(value: int | fmpz | fmpq) -> Term:
    if not isinstance(value, int | fmpz | fmpq):
        raise TypeError(f"{value!r} is not an exact number")
    return _number(int(value.numerator), int(value.denominator))


@lru_cache(maxsize=1 << 12)
def _number(numerator: int, denominator: int) -> Term:
    return _intern("num", (), fmpq(numerator, denominator), INT if denominator == 1 else REAL)


def var(name: str, sort: str = REAL) -> Term:
    return _intern("var", (), name, sort)


def lift(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else num(operand)


@lru_cache(maxsize=1 << 16)
def make(op: str, *args: Term, value: Any = None) -> Term:
    """The term `op(args)`. It folds `-c` and `c/d`, which spell rational numbers, and the rounding of an integer."""
    if op in ("floor", "ceil") and args[0].sort == INT:
        return args[0]
    if op == "neg" and args[0].op == "num":
        return num(-args[0].value)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].value != 0:
        if args[0].value.height_bits() + args[1].value.height_bits() > MAX_QUOTIENT_BITS:
            raise TooLarge(f"a quotient of numbers may have {MAX_QUOTIENT_BITS} bits")
        return num(args[0].value / args[1].value)
    return _intern(op, args, value, _sort_of(op, args))


def _sort_of(op: str, args: tuple[Term, ...]) -> str:
    if op in FORMULAS:
        return BOOL
    if op in SIGNATURES:
        return array_sort(op, [arg.sort for arg in args])
    if op in ("floor", "ceil"):
        return INT
    if op in ("add", "sub", "mul", "neg", "abs", "min", "max", "factorial", "binomial"):
        deciding = args
    elif op == "piecewise":
        deciding = args[1:]
    elif op in ("sum", "prod") and not (is_infinite(args[2]) or is_infinite(args[3])):
        deciding = args[:1]
    elif op == "pow" and args[1].op == "num" and args[1].value >= 0:
        deciding = args
    else:
        return REAL
    return INT if all(arg.sort == INT for arg in deciding) else REAL


def call(name: str, *args: Operand) -> Term:
    return make(name, *map(lift, args))


def relation(left: Operand, op: str, right: Operand = 0) -> Term:
    return make(op, lift(left), lift(right))


def conjunction(parts: Iterable[Term]) -> Term:
    listed = tuple(parts)
    return listed[0] if len(listed) == 1 else make("and", *listed) if listed else TRUE


def disjunction(parts: Iterable[Term]) -> Term:
    listed = tuple(parts)
    return listed[0] if len(listed) == 1 else make("or", *listed) if listed else FALSE


def conjuncts(formula: Term) -> list[Term]:
    return [part for arg in formula.args for part in conjuncts(arg)] if formula.op == "and" else [formula]


def defined(term: Term) -> Term:
    return make("defined", term)


def holds(formula: Term) -> Term:
    return formula if formula.op in ("defined", "holds") else make("holds", formula)


def negation(formula: Term) -> Term | None:
    """The formula that is true wherever this one is defined and false, if the language has one."""
    if formula.op in NEGATED:
        return make(NEGATED[formula.op], *formula.args)
    if formula.op == "integer":
        return relation(call("floor", formula.args[0]), "<", formula.args[0])
    if formula.op in ("and", "or"):
        parts = [part for part in map(negation, formula.args) if part is not None]
        if len(parts) == len(formula.args):
            return make("or" if formula.op == "and" else "and", *parts)
    return None


def margin(formula: Term) -> tuple[Term, str]:
    """A relation as `t op 0`, with op one of `> >= == !=`."""
    left, right = formula.args
    op = formula.op
    if op in ("<", "<="):
        left, right, op = right, left, op.replace("<", ">")
    return (left if right is ZERO else -right if left is ZERO else left - right), op


def is_infinite(end: Term) -> bool:
    return end is OO or end is NEG_OO


def between(x: Term, lo: Term, hi: Term, brackets: str = "[]") -> list[Term]:
    """The relations that put `x` in a range. An infinite end gives none. For an array the ends are its sizes."""
    if x.sort in ARRAYS:
        return [
            relation(make("rows", x), "==", lo),
            *([relation(make("cols", x), "==", hi)] if x.sort == MATRIX else []),
        ]
    lower = [] if lo is NEG_OO else [relation(x, ">=" if brackets[0] == "[" else ">", lo)]
    upper = [] if hi is OO else [relation(x, "<=" if brackets[1] == "]" else "<", hi)]
    return lower + upper


def subterms(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, arguments first. The bodies of binders are included."""
    seen: set[Term] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack.extend((arg, False) for arg in reversed(term.args))


def fresh(like: Term, taken: Iterable[Term], sort: str | None = None) -> Term:
    """A variable named after `like`, whose name no variable in `taken` has."""
    names = {variable.value for variable in taken}
    name, stem, count = like.value, like.value.rstrip("'"), 0  # primes end a name
    while name in names:
        count += 1
        name = f"{stem}_{count}{like.value[len(stem) :]}"
    return var(name, sort or like.sort)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replaces variables, or whole subterms, all at once. Bound variables are renamed rather than capture."""
    variables = frozenset(replacements) if all(old.op == "var" for old in replacements) else None
    done = dict(replacements)

    def visit(t: Term) -> Term:
        if t in done:
            return done[t]
        if not t.args or (variables is not None and variables.isdisjoint(t.free)):
            return t
        if t.op in BINDERS:
            args = [*_substitute_in_body(t.args[0], t.args[1], replacements), *[visit(end) for end in t.args[2:]]]
        else:
            args = [visit(arg) for arg in t.args]
        done[t] = make(t.op, *args, value=t.value)
        return done[t]

    return visit(term)


def _substitute_in_body(body: Term, bound: Term, replacements: Mapping[Term, Term]) -> tuple[Term, Term]:
    active = {old: new for old, new in replacements.items() if bound not in old.free and old.free <= body.free}
    incoming = [variable for new in active.values() for variable in new.free]
    if any(variable.value == bound.value for variable in incoming):
        renamed = fresh(bound, [*incoming, *body.free])
        body, bound = substitute(body, {bound: renamed}), renamed
    return substitute(body, active) if active else body, bound


@lru_cache(maxsize=1 << 14)
def rational(term: Term) -> fmpq | None:
    """The value of a term made of numbers and `+ - * / ^`, if it is defined, rational and of moderate size."""
    if term.op == "num":
        exact: fmpq = term.value
        return exact
    if term.free or term.op not in ("add", "sub", "mul", "div", "neg", "pow"):
        return None
    a, b = rational(term.args[0]), rational(term.args[-1])
    if a is None or b is None or a.height_bits() + b.height_bits() > MAX_EXACT_BITS:
        return None
    if term.op == "pow":
        is_exact = b.q == 1 and (a != 0 or b >= 0) and abs(b.p) * a.height_bits() <= MAX_EXACT_BITS
        return a ** int(b.p) if is_exact else None
    if term.op == "div":
        return a / b if b != 0 else None
    return {"add": a + b, "sub": a - b, "mul": a * b, "neg": -a}[term.op]


ZERO, ONE = num(0), num(1)
PI, OO = make("pi"), make("oo")
NEG_OO = -OO
E = make("exp", ONE)
TRUE, FALSE = relation(0, "==", 0), relation(0, "<", 0)
