"""Rewrites a statement into the functions that a peer has, and onto a box."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from .statements import (
    ARITHMETIC,
    MAX_TERMS,
    Expr,
    Parser,
    Relation,
    Statement,
    Unsupported,
    Variable,
    make,
    num,
    substitute,
)

# Definitions (in a and b) used when a peer lacks the function itself.
DEFINITIONS = {
    "sinh": "(exp(a) - exp(-a))/2",
    "cosh": "(exp(a) + exp(-a))/2",
    "tanh": "1 - 2/(exp(2*a) + 1)",
    "asinh": "log(a + sqrt(a^2 + 1))",
    "acosh": "log(a + sqrt(a^2 - 1))",
    "atanh": "log((1 + a)/(1 - a))/2",
    "asin": "2*atan(a/(1 + sqrt(1 - a^2)))",
    "acos": "pi/2 - asin(a)",
    "max": "(a + b + abs(a - b))/2",
    "min": "(a + b - abs(a - b))/2",
    "ceil": "-floor(-a)",
}
ORTHOGONAL = ("gegenbauer", "legendre", "chebyshevt", "chebyshevu", "hermite")


def orthogonal_polynomial(expr: Expr) -> Expr:
    """Horner form of a classical polynomial whose degree and parameter are literals."""
    degree, x = expr.args[0].integer(), expr.args[-1]
    if degree is None or not 0 <= degree <= 100 or any(a.op != "num" for a in expr.args[:-1]):
        raise Unsupported(f"{expr.op} with a symbolic or large degree or parameter")
    a = {"legendre": Fraction(1, 2), "chebyshevu": Fraction(1)}.get(expr.op, expr.args[1].value)
    older, old = list[Fraction](), [Fraction(1)]
    for n in range(1, degree + 1):  # p[n] = u x p[n-1] - w p[n-2]
        if expr.op == "chebyshevt":
            u, w = Fraction(min(n, 2)), Fraction(1)
        elif expr.op == "hermite":
            u, w = Fraction(2), Fraction(2 * (n - 1))
        else:
            u, w = 2 * (n + a - 1) / n, (n + 2 * a - 2) / n
        pairs = zip([Fraction(0), *old], [*older, Fraction(0), Fraction(0)], strict=False)
        older, old = old, [u * p - w * q for p, q in pairs]
    return reduce(lambda acc, c: make("+", make("*", acc, x), c), map(num, reversed(old)))


def is_positive(expr: Expr, variables: Mapping[str, Variable]) -> bool:
    """A cheap sufficient test for expr > 0 on the whole domain."""
    if expr.op == "var":
        low = variables[expr.name].low if expr.name in variables else None
        return low is not None and is_positive(low, variables)
    if expr.op in ("+", "*", "/", "sqrt"):
        return all(is_positive(a, variables) for a in expr.args)
    return expr.op in ("exp", "pi", "cosh") or (expr.op == "num" and expr.value > 0)


def restrict(statement: Statement, functions: str) -> Statement:
    """Rewrite with arithmetic, positive integer powers and the named functions only."""
    allowed = {"num", "var", "neg", *ARITHMETIC, *functions.split()}
    variables = {v.name: v for v in statement.variables}

    def power(base: Expr, exponent: Expr) -> Expr:
        n = exponent.integer()
        if n is not None:
            if abs(n) > MAX_TERMS:
                raise Unsupported("a very large exponent")
            if n < 0:
                return make("/", num(1), power(base, num(-n)))
            return num(1) if n == 0 else base if n == 1 else make("^", base, exponent)
        if exponent.op == "num" and exponent.value.denominator == 2:
            return power(visit(make("sqrt", base)), num(exponent.value.numerator))
        counts = any(variables[name].is_integer for name in exponent.variables())
        if counts and not is_positive(base, variables):  # exp(n log b) would lose b <= 0
            raise Unsupported("an integer variable as exponent of a base of unknown sign")
        return visit(make("exp", make("*", exponent, make("log", base))))

    def visit(expr: Expr) -> Expr:
        if expr.op == "sum":
            body, index, first, last = expr.args
            a, b = first.integer(), last.integer()
            if a is None or b is None or b - a >= MAX_TERMS:
                raise Unsupported("a sum with symbolic, infinite or distant ends")
            terms = [visit(substitute(body, {index.name: num(k)})) for k in range(a, b + 1)]
            return reduce(lambda s, t: make("+", s, t), terms) if terms else num(0)
        if expr.op in ORTHOGONAL:
            return visit(orthogonal_polynomial(expr))
        if expr.op == "^":
            return power(*map(visit, expr.args))
        if expr.op == "var" and expr.name not in variables:
            raise Unsupported(f"unbound variable {expr.name[1:]}")
        if expr.op in allowed:
            return make(expr.op, *map(visit, expr.args)) if expr.args else expr
        if expr.op in DEFINITIONS:
            template = Parser(DEFINITIONS[expr.op]).sum()
            return visit(substitute(template, dict(zip(("_a", "_b"), expr.args, strict=False))))
        raise Unsupported(f"no {expr.op}")

    def relation(r: Relation) -> Relation:
        return Relation(visit(r.left), r.op, visit(r.right))

    def variable(v: Variable) -> Variable:
        low, high = (None if end is None else visit(end) for end in (v.low, v.high))
        return replace(v, low=low, high=high)

    return Statement(
        relation(statement.claim),
        tuple(map(variable, statement.variables)),
        tuple(map(relation, statement.hypotheses)),
    )


Box = dict[str, tuple[Fraction, Fraction]]


def doubles_around(value: Fraction) -> tuple[float, float]:
    """The tightest pair of doubles that encloses a rational."""
    x = float(value)
    return (
        x if x <= value else math.nextafter(x, -math.inf),
        x if x >= value else math.nextafter(x, math.inf),
    )


PI = (math.pi, math.nextafter(math.pi, 4))


def enclose(expr: Expr, box: Box) -> tuple[Fraction, Fraction]:
    """Rational bounds on a domain end, given bounds on the variables before it."""
    if expr.op == "num":
        return expr.value, expr.value
    if expr.op == "var":
        return box[expr.name]
    if expr.op == "pi":
        return Fraction(PI[0]), Fraction(PI[1])
    parts = [enclose(a, box) for a in expr.args]
    low, high = parts[0]
    if expr.op == "neg":
        return -high, -low
    if expr.op in ARITHMETIC and not (expr.op == "/" and parts[1][0] <= 0 <= parts[1][1]):
        corners = [ARITHMETIC[expr.op](x, y) for x in parts[0] for y in parts[1]]
        return min(corners), max(corners)
    if expr.op == "^" and low >= 0:
        return low ** int(parts[1][0]), high ** int(parts[1][0])
    if expr.op in ("sqrt", "exp", "log", "atan"):  # increasing; libm errs by an ulp or so
        function = getattr(math, expr.op)
        x, y = function(doubles_around(low)[0]), function(doubles_around(high)[1])
        return Fraction(x - 4 * math.ulp(x)), Fraction(y + 4 * math.ulp(y))
    raise Unsupported(f"cannot bound {expr.op} in a domain end")


def boxed(statement: Statement) -> tuple[Box, list[Relation]]:
    """A closed bounded box that covers the domain, and the conditions left over."""
    if statement.claim.op == "==":
        raise Unsupported("an identity")
    box: Box = {}
    conditions = list(statement.hypotheses)
    for v in statement.variables:
        if v.low is None or v.high is None:
            raise Unsupported("an unbounded domain")
        box[v.name] = enclose(v.low, box)[0], enclose(v.high, box)[1]
        conditions += [r for r in v.bounds() if r.slack().variables() != {v.name}]
    return box, conditions


def single_goal(statement: Statement, functions: str) -> tuple[Box, Relation]:
    """One relation on a box that implies the statement, for peers without hypotheses.

    "g >= 0 if h >= 0" follows from max(g, -h) > 0.
    """
    box, conditions = boxed(statement)
    if not conditions:
        return box, statement.claim
    slack = statement.claim.slack()
    for condition in conditions:
        slack = make("max", slack, make("neg", condition.slack()))
    merged = Statement(Relation(num(0), "<", slack), statement.variables, ())
    return box, restrict(merged, functions).claim


def infix(expr: Expr, forms: Mapping[str, str]) -> str:
    """Fully bracketed text; ``forms`` maps a node to a format string for its arguments."""
    if expr.op == "num":
        p, q = expr.value.numerator, expr.value.denominator
        return f"({p}/{q})" if q > 1 else f"({p})" if p < 0 else str(p)
    if expr.op == "var":
        return expr.name
    args = [infix(a, forms) for a in expr.args]
    if expr.op in forms:
        return forms[expr.op].format(*args)
    if expr.op in ARITHMETIC or expr.op == "^":
        return f"({args[0]} {expr.op} {args[1]})"
    if expr.op == "neg":
        return f"(- {args[0]})"
    return f"{expr.op}({', '.join(args)})" if args else expr.op
