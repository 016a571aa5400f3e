"""A reader of the statement language that runs in the peers' interpreter, where this package is not installed."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

MAX_TERMS = 500  # longest finite sum, and highest degree, that is written out


class Unsupported(Exception):
    """The statement has no translation for the peer at hand."""


@dataclass(frozen=True)
class Expr:
    """A tree node: ``num``, ``var``, ``pi``, ``oo``, ``neg``, an operator or a function."""

    op: str
    args: tuple[Expr, ...] = ()
    value: Fraction = Fraction(0)
    name: str = ""

    def walk(self) -> Iterator[Expr]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def variables(self) -> set[str]:
        return {e.name for e in self.walk() if e.op == "var"}

    def integer(self) -> int | None:
        """The value of an integer literal, and None for anything else."""
        return int(self.value) if self.op == "num" and self.value.denominator == 1 else None


@dataclass(frozen=True)
class Relation:
    left: Expr
    op: str
    right: Expr

    def slack(self) -> Expr:
        """An expression that is >= 0 (> 0 if strict) exactly where the relation holds."""
        if self.op == "==":
            return make("neg", make("abs", make("-", self.left, self.right)))
        if self.op in ("<", "<="):
            return make("-", self.right, self.left)
        return make("-", self.left, self.right)


@dataclass(frozen=True)
class Variable:
    """A quantified variable; an end is None where it is infinite."""

    name: str
    low: Expr | None
    high: Expr | None
    low_open: bool = False
    high_open: bool = False
    is_integer: bool = False

    def bounds(self) -> list[Relation]:
        me, found = Expr("var", name=self.name), []
        if self.low is not None:
            found.append(Relation(self.low, "<" if self.low_open else "<=", me))
        if self.high is not None:
            found.append(Relation(me, "<" if self.high_open else "<=", self.high))
        return found


@dataclass(frozen=True)
class Statement:
    claim: Relation
    variables: tuple[Variable, ...]
    hypotheses: tuple[Relation, ...]

    def assumptions(self) -> list[Relation]:
        return [r for v in self.variables for r in v.bounds()] + list(self.hypotheses)


ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
}  # fmt: skip
RELATIONS = ("<=", "<", ">=", ">", "==")


def num(value: int | Fraction) -> Expr:
    return Expr("num", value=Fraction(value))


def make(op: str, *args: Expr) -> Expr:
    """Build a node, doing exact rational arithmetic on literals."""
    if args and all(a.op == "num" for a in args):
        x, y = args[0].value, args[-1].value
        if op == "neg":
            return num(-x)
        if op in ARITHMETIC and not (op == "/" and y == 0):
            return num(ARITHMETIC[op](x, y))
        size = x.numerator.bit_length() + x.denominator.bit_length()
        if op == "^" and y.denominator == 1 and abs(y) * size <= 8000 and (x or y >= 0):
            return num(x ** int(y))
        if all(a.integer() is not None and 0 <= a.value <= MAX_TERMS for a in args):
            if op == "factorial":
                return num(math.factorial(int(x)))
            if op == "binomial":
                return num(math.comb(int(x), int(y)))
    if op in ("+", "-") and args[1] == num(0):
        return args[0]
    return Expr(op, args)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    if expr.op == "var":
        return values.get(expr.name, expr)
    return make(expr.op, *(substitute(a, values) for a in expr.args)) if expr.args else expr


class Parser:
    """Recursive-descent parser of the statement language.

    Quantified variables are renamed v0, v1, ... so that no name clashes with a
    peer's keywords.
    """

    TOKEN = re.compile(r"\.\.|(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|\w+|[<>=]=|\S", re.ASCII)

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = self.TOKEN.findall(text)
        self.position = 0
        names = [a for a, b in zip(self.tokens, self.tokens[1:], strict=False) if b == "in"]
        self.renamed = {name: f"v{i}" for i, name in enumerate(names)}

    def peek(self) -> str:
        return self.tokens[self.position] if self.position < len(self.tokens) else ""

    def accept(self, *choices: str) -> str:
        token = self.peek()
        if token not in choices:
            return ""
        self.position += 1
        return token

    def expect(self, *choices: str) -> str:
        if token := self.accept(*choices):
            return token
        raise Unsupported(f"syntax: expected {' or '.join(choices)}, found {self.peek()!r}")

    def statement(self) -> Statement:
        claim, variables, hypotheses = self.relation(), list[Variable](), list[Relation]()
        while self.accept("," if variables else "for"):
            variables.append(self.variable())
        while self.accept("and" if hypotheses else "if"):
            hypotheses.append(self.relation())
        if self.peek():
            raise Unsupported(f"syntax: unexpected {self.peek()!r}")
        return Statement(claim, tuple(variables), tuple(hypotheses))

    def relation(self) -> Relation:
        return Relation(self.sum(), self.expect(*RELATIONS), self.sum())

    def variable(self) -> Variable:
        name = self.renamed[self.expect(*self.renamed)]
        self.expect("in")
        start = self.position
        if opening := self.accept("[", "("):
            low = self.end()
            if self.accept(","):
                high = self.end()
                return Variable(name, low, high, opening == "(", self.expect("]", ")") == ")")
            self.position = start  # the bracket began an integer range, as in (n+1)..oo
        low = self.end()
        self.expect("..")
        return Variable(name, low, self.end(), is_integer=True)

    def end(self) -> Expr | None:
        expr = self.sum()
        return None if expr in (Expr("oo"), make("neg", Expr("oo"))) else expr

    def sum(self) -> Expr:
        expr = self.product()
        while op := self.accept("+", "-"):
            expr = make(op, expr, self.product())
        return expr

    def product(self) -> Expr:
        expr = self.power()
        while op := self.accept("*", "/"):
            expr = make(op, expr, self.power())
        return expr

    def power(self) -> Expr:
        if sign := self.accept("-", "+"):
            return make("neg", self.power()) if sign == "-" else self.power()
        base = self.atom()
        if not self.accept("^"):
            return base
        exponent = self.power()
        return make("exp", exponent) if base == make("exp", num(1)) else make("^", base, exponent)

    def atom(self) -> Expr:
        token = self.peek()
        self.position += 1
        if token == "(":
            expr = self.sum()
            self.expect(")")
            return expr
        if re.match(r"\.?\d", token):
            if re.search(r"[eE][-+]?\d{5}", token):
                raise Unsupported("a literal is too long to write out")
            return num(Fraction(token))
        if not token.isidentifier():
            raise Unsupported(f"syntax: unexpected {token!r}")
        if self.accept("("):
            args = [self.sum()]
            while self.accept(","):
                args.append(self.sum())
            self.expect(")")
            if token in ("min", "max"):
                return reduce(lambda a, b: make(token, a, b), args)
            return make(token, *args)
        if token == "e":
            return make("exp", num(1))
        if token in ("pi", "oo"):
            return Expr(token)
        return Expr("var", name=self.renamed.get(token, "_" + token))
