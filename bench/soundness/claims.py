"""Statements as plain text, the points at which they are tried, and what the reference finds there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

import numpy as np

from .matrices import Undefined, Unsure
from .reference import Function, Point, Reference, Tie

INTEGERS, VECTORS, MATRICES = "..", "vector", "matrix"
INFINITE = ("-oo", "oo")
# What an unknown function may be, as a term in the sum of its arguments. Most have a kink, a jump or a spike.
UNKNOWNS = (
    *("0", "1", "-1", "s", "s", "-s", "s/2", "s^2", "1 - s^2", "s^3", "abs(s)", "floor(s)", "sign(s)", "1/(1 + s^2)"),
    *("piecewise(s == 0, 1, 0)", "piecewise(s == 1, -1, s)", "piecewise(s > 1, -s, s)", "piecewise(s == 0, 0, 1/s)"),
)
LANDMARKS = [Fraction(text) for text in ["0", "0", "1", "-1", "1/2", "-1/2", "2", "-2", "3", "-3", "3/2", "1/3"]]


class Range(NamedTuple):
    name: str
    lo: str
    hi: str
    kind: str  # brackets, INTEGERS, or VECTORS or MATRICES, whose ends are their sizes

    def __str__(self) -> str:
        shapes = {INTEGERS: "{}..{}", VECTORS: "R^({})", MATRICES: "R^({}, {})"}
        shape = shapes.get(self.kind) or self.kind[0] + "{}, {}" + self.kind[1]
        return f"{self.name} in {shape.format(self.lo, self.hi)}"


class Claim(NamedTuple):
    relation: str
    ranges: tuple[Range, ...] = ()
    hypotheses: tuple[str, ...] = ()
    definitions: tuple[tuple[str, Function], ...] = ()

    def __str__(self) -> str:
        heads = [f"{name}({', '.join(f.parameters)}) = {f.body}".replace("()", "") for name, f in self.definitions]
        clauses = {"for": map(str, self.ranges), "if": self.hypotheses, "where": heads}
        return " ".join([self.relation, *(f"{word} {text}" for word in clauses if (text := ", ".join(clauses[word])))])

    def functions(self, random: Random) -> dict[str, Function]:
        """The definitions, with some function for each unknown."""
        found = dict(self.definitions)
        for name, (parameters, body) in self.definitions:
            if body == "unknown":
                s = " + ".join(f"{i}*total({x})" for i, x in enumerate(parameters, 1)) or random.choice(LANDMARKS)
                found[name] = Function(parameters, re.sub(r"\bs\b", f"({s})", random.choice(UNKNOWNS)))
        return found


def outcome(claim: Claim, point: Point, reference: Reference) -> str:
    """One of holds, refuted, undefined, outside and unsure; or where the sides agree, level or, if strict, tie."""
    try:
        for name, lo, hi, kind in claim.ranges:
            if kind in (VECTORS, MATRICES):
                continue
            signs = ["<" if bracket in "()" else "<=" for bracket in kind]
            bounds = [
                f"{a} {sign} {b}"
                for a, sign, b in ((lo, signs[0], name), (name, signs[1], hi))
                if a not in INFINITE and b not in INFINITE
            ]
            bounds += [f"integer({name})"] * (kind == INTEGERS)
            if bounds and not reference.at(" and ".join(bounds), point):
                return "outside"
        if not all(reference.at(hypothesis, point) for hypothesis in claim.hypotheses):
            return "outside"
    except Unsure:
        return "unsure"
    except Undefined:
        return "undefined"
    try:
        return "holds" if reference.at(claim.relation, point) else "refuted"
    except Tie as tie:
        return "level" if tie.args[0] else "tie"
    except Unsure:
        return "unsure"
    except Undefined:
        return "undefined"


def points(claim: Claim, count: int, random: Random, reference: Reference, fixed: Point = {}) -> Iterator[Point]:  # noqa: B006
    """Distinct points in or at the ends of the ranges: ends, simple numbers, their near neighbours, and any others."""
    seen, ranges = set(), [r for r in claim.ranges if r.name not in fixed]
    sizes = {end for r in ranges if r.kind in (VECTORS, MATRICES) for end in (r.lo, r.hi)}
    for _ in range(count):
        point: dict[str, Any] = {**claim.functions(random), **fixed}
        with suppress(Unsure):
            for r in ranges:
                try:
                    point[r.name] = _drawn(r, r.name in sizes, point, random, reference)
                except Undefined:
                    point |= {later.name: Fraction(0) for later in ranges if later.name not in point}
                    break
            if (key := repr(point)) not in seen:
                seen.add(key)
                yield point


def _drawn(r: Range, is_size: bool, point: Point, random: Random, reference: Reference) -> Any:
    lo, hi = (None if end in INFINITE else reference.at(end, point) for end in (r.lo, r.hi))
    if r.kind in (VECTORS, MATRICES):
        if not 1 <= min(lo, hi) <= max(lo, hi) <= 4:
            raise Unsure
        return _array(int(lo), int(hi), r.kind, random)
    # An inexact end gives way to a fraction just inside it.
    lo, hi = (
        end if end is None or isinstance(end, Fraction) else reference.floor(end * 2**30 + inward) / 2**30
        for end, inward in ((lo, 1.5), (hi, -0.5))
    )
    if r.kind == INTEGERS:
        lo, hi = lo if lo is None else -reference.floor(-lo), hi if hi is None else reference.floor(hi)
    inside = [x for x in LANDMARKS if (lo is None or lo <= x) and (hi is None or x <= hi)]
    ends = [end for end in (lo, hi) if end is not None]
    kind = random.random()
    if is_size:
        return max(lo or 1, 1) + Fraction(random.randrange(3))
    if kind < 0.55:
        x = random.choice(inside + 2 * ends)
        if kind < 0.15 and r.kind != INTEGERS:
            x += Fraction(1 if x == lo else -1 if x == hi else random.choice((1, -1)), 10 ** random.choice((1, 3, 7)))
    elif len(ends) == 2:
        x = lo + (hi - lo) * Fraction(random.randint(1, 239), 240)
    else:
        side = random.choice((1, -1)) if not ends else 1 if hi is None else -1
        x = sum(ends) + side * Fraction(random.randint(1, 60), 12) * random.choice((1, 1, 1, 1, 6, 200))
    return reference.floor(x) if r.kind == INTEGERS else x


def _array(rows: int, columns: int, kind: str, random: Random) -> Any:
    scale = Fraction(random.choice((0, 1, 1, 1, 1, 2, 2, 3)), 2)
    a = np.array([[scale * random.randint(-2, 2) for _ in range(columns)] for _ in range(rows)])
    if kind == VECTORS:
        return a[:, 0]
    return random.choice((a, a + a.T, a @ a.T, a @ a.T)) if rows == columns else a
