"""Reads terms, facts, polys and signs from text. k, m and n are integers, and f and g are unknown functions."""

from pathlib import Path

from flint import fmpq

from verify.kernel.algebra import algebra_of
from verify.kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN, Bound
from verify.kernel.algebra.polys import exponent_of, monomial
from verify.kernel.parser import parse_term, scope_of
from verify.kernel.terms import INT, conjuncts, make, rational, var

VARIABLES = [*map(var, [*"abcdtuvwxyz", "plumless", "buckeroo"]), *(var(name, INT) for name in "kmn")]
SCOPE = scope_of([*VARIABLES, make("opaque", var("x"), value="f"), make("opaque", var("x"), var("y"), value="g")])


def term(text):
    return parse_term(text, SCOPE)


def given(facts=""):
    """The algebra of facts that are joined by `and`. A variable ranks above those that appear before it."""
    return algebra_of(tuple(conjuncts(term(facts))) if facts else ())


def poly(text):
    """The poly exactly as it is written: the base of a rational power is an atom, and so is a sum in a product."""
    return {m: c for c, m in _summands(term(text)) if c}


def factored(text):
    """A number and a monomial."""
    c, powers = _factors(term(text))
    return c, monomial(powers)


def _summands(t):
    if t.op in ("add", "sub"):
        c, powers = _factors(t.args[1])
        return [*_summands(t.args[0]), (c if t.op == "add" else -c, monomial(powers))]
    c, powers = _factors(t)
    return [(c, monomial(powers))]


def _factors(t):
    if (value := rational(t)) is not None:
        return value, []
    if t.op == "neg":
        c, powers = _factors(t.args[0])
        return -c, powers
    if t.op in ("mul", "div"):
        (c, left), (d, right), side = *map(_factors, t.args), 1 if t.op == "mul" else -1
        return c * d**side, left + [(atom, e * side) for atom, e in right]
    if t.op == "pow" and (e := rational(t.args[1])) is not None:
        return fmpq(1), [(t.args[0], exponent_of(e))]
    return fmpq(1), [(t, 1)]


def signs(text):
    """A set of signs, such as `0+`."""
    return sum({"-": NEGATIVE, "0": ZERO_SIGN, "+": POSITIVE}[character] for character in text)


def bounds(text):
    """Bounds joined by `;`. Each strict one ends in `!`."""
    return [Bound(poly(part.strip(" !")), part.strip().endswith("!")) for part in text.split(";") if part]


def rows(table, question):
    lines = Path(__file__).with_name(table).read_text("utf-8").splitlines()
    return [[field.strip() for field in line.split("::")[1:]] for line in lines if line.startswith(f"{question} ::")]
