"""Random statements that are tight, barely false, or undefined at a few points."""

from __future__ import annotations

import re
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from .claims import INFINITE, INTEGERS, MATRICES, VECTORS, Claim, Range, outcome, points
from .matrices import Undefined, Unsure
from .reference import Function, Reference

LAWS = [line for line in Path(__file__).with_name("laws.txt").read_text("utf-8").splitlines() if " ~ " in line]
ARRAY_LAWS = [law for law in LAWS if re.search("[UVPQ]", law)]
SCALAR_LAWS = [law for law in LAWS if law not in ARRAY_LAWS]


def calls(names: str, arguments: str) -> list[str]:
    return [f"{name}({arguments})" for name in names.split()]


CONSTANTS = ["0", "1", "1", "1", "2", "2", "3", "-1", "-2", "1/2", "1/2", "-1/2", "3/2", "1/3", "pi", "e"]
ENDS = ("-oo", "-2", "-1", "-1", "0", "0", "0", "1/2", "1", "1", "pi/2", "2", "3", "pi", "oo", "oo")
RELATIONS = ("<", "<=", "<=", ">", ">=", ">=", "==", "!=")
# In a shape, A and B are terms, N and M are often integers, R is a relation, and F(k) is a term in k.
ELEMENTARY = (
    *("A + B", "A - B", "A*B", "A/B") * 3,
    *("-A", "A^2", "A^2", "A^3", "1/A", "A^B", "A^N", "A^(3/2)", "A^(-1/2)", "A^(1/3)", "2^A", "(-1)^N"),
    *("1 + A", "1 - A"),
    *calls("exp exp log log sqrt sqrt abs sin cos atan floor", "A"),
    *("min(A, B)", "max(A, B)", "log(1 + A)", "exp(-A)", "piecewise(R, A, B)"),
)
SPECIAL = (
    *calls("tan asin acos sinh cosh tanh asinh acosh atanh ceil sign pos log2 entropy", "A"),
    *calls("cot sec csc coth log10 normpdf", "A"),
    *calls("beta lowergamma", "A, B"),
    *calls("gamma factorial loggamma digamma erf erfc normcdf lambertw zeta", "A"),
    *calls("besseli besselj legendre chebyshevt chebyshevu hermite polygamma", "N, A"),
    *("binomial(N, M)", "binomial(A, B)", "mod(A, B)", "kl(A, B)", "uppergamma(A, B)", "gegenbauer(N, A, B)"),
    *("sum(F(k), k, M, N)", "sum(F(k), k, 1, N)", "prod(F(k), k, 1, N)", "diff(F(t), t, A)", "integral(F(t), t, 0, A)"),
)
WHOLE = ("N + 1", "N - 1", "2*N", "N + M", "N - M", "N*M", "-N", "floor(A)", "ceil(A)", "N/2", "abs(N)")
VECTOR_SHAPES = ("u", "u", "v", "v", "U + V", "U - V", "A*U", "P*U")
MATRIX_SHAPES = ("X", "X", "X", "Y", "Y", "transpose(P)", "P*Q", "P + Q", "A*P", "outer(U, V)", "eye(d)", "inv(P)")
UNKNOWN_HYPOTHESES = (
    "(f(t) >= 0 for t in [0, 1])", "(f(t) >= 0 for t in [-1, 2])", "(abs(f(t)) <= 1 for t in [-2, 2])",
    "(f(t) <= t for t in [0, 2])", "(f(t) > 0 for t in [0, 3] if t > 0)", "(f(k) <= f(k + 1) for k in 0..3)",
    "(f(k) >= k for k in -1..4)", "(f(t) == t^2 for t in [0, 1])", "(f(-t) == f(t) for t in [0, 2])", "f(0) == 0",
    "f(A) >= B", "f(A) == f(B)",
)  # fmt: skip
ARRAY_HYPOTHESES = (
    "X >= 0", "X > 0", "Y >= 0", "X <= Y", "X == transpose(X)", "det(X) != 0", "opnorm(X) <= 1", "norm(u) <= 1",
    "dot(u, v) == 0", "dot(u, u) > 0", "X*X == X", "X*u == v",
)  # fmt: skip


class Generator:
    """Draws ranges at once. Terms and claims are then drawn over them."""

    def __init__(self, random: Random, reference: Reference) -> None:
        self.random, self.reference = random, reference
        self.ranges: tuple[Range, ...] = ()
        self.names: list[str] = []
        self.definitions: tuple[tuple[str, Function], ...] = ()
        for name in random.choice(("", "x", "x", "x", "x", "x", "n", "n", "xy", "xy", "nx", "nx", "xn", "nm", "nxy")):
            self.ranges += (self._range(name),)
            self.names.append(name)

    def _definition(self) -> tuple[str, Function]:
        """A parameter may share its name with a variable or with the index of a sum."""
        parameters = self.random.choice(((), ("t",), ("x",), ("k",), ("y", "x"), ("n", "t")))
        outer, self.names = self.names, [*parameters, *parameters, *self.names]
        body, self.names = self.term(self.random.randint(1, 2)), outer
        return "h", Function(parameters, body)

    def _range(self, name: str) -> Range:
        random = self.random
        if name in "nm":
            lo = random.choice(("-oo", "-2", "-1", "0", "0", "0", "1", "1", "2"))
            hi, kind = random.choice(("2", "5", "oo", "oo")), INTEGERS
        else:
            first = random.randrange(ENDS.index("2"))
            lo, hi = ENDS[first], random.choice(ENDS[max(first, 1) :])
            kind = random.choice("[[(") + random.choice("]])")
        if self.names and random.random() < 0.3:
            lo, hi = random.choice(((self.term(random.randrange(2)), hi), (lo, self.term(random.randrange(2)))))
        return Range(name, lo, hi, kind)

    def term(self, depth: int, special: float = 0.15) -> str:
        random = self.random
        if self.definitions and random.random() < (0.3 if depth >= 0 else 0):
            name, (parameters, _) = random.choice(self.definitions)
            return f"{name}({', '.join(self.term(depth - 1) for _ in parameters)})".removesuffix("()")
        if depth <= 0:
            is_variable = self.names and random.random() < 0.75
            return random.choice(self.names) if is_variable else f"({random.choice(CONSTANTS)})"
        return f"({self.filled(random.choice(SPECIAL if random.random() < special else ELEMENTARY), depth - 1)})"

    def whole(self, depth: int) -> str:
        if depth > 0 and self.random.random() < 0.6:
            return f"({self.filled(self.random.choice(WHOLE), depth - 1)})"
        names = [name for name in self.names if name in "nmk" or self.random.random() < 0.15]
        return self.random.choice(names) if names and self.random.random() < 0.8 else self.random.choice("0123")

    def relation(self, depth: int) -> str:
        return f"{self.term(depth)} {self.random.choice(RELATIONS)} {self.term(0)}"

    def filled(self, shape: str, depth: int) -> str:
        """The shape with a random text for each capital letter."""
        random, parts = self.random, {}

        def part(match: re.Match[str]) -> str:
            letter = match[0][0]
            if letter not in parts:
                shallower = random.randint(0, depth) if depth < 2 else depth - random.randrange(2)
                parts[letter] = self._part(letter, shallower)
            if letter != "F":
                return parts[letter]
            return re.sub(r"\bk\b", f"({re.sub('[ABNM]', part, match[1])})", parts["F"])

        return re.sub(r"F\(([^)]*)\)|[ABCNMRUVPQ]", part, shape)

    def _part(self, letter: str, depth: int) -> str:
        if letter in "UVPQ":
            shapes = VECTOR_SHAPES if letter in "UV" else MATRIX_SHAPES
            return f"({self.filled(self.random.choice(shapes if depth else shapes[:4]), 0)})"
        if letter == "F":
            outer, self.names = self.names, [*self.names, "k", "k"]
            while "sum" in (body := self.term(max(depth, 1))) or "prod" in body or "t," in body:
                pass
            self.names = outer
            return body
        return self.relation(depth) if letter == "R" else self.whole(depth) if letter in "NM" else self.term(depth)

    def claim(self) -> Claim | None:
        """None for most of those that seem to admit no point."""
        random = self.random
        if random.random() < 0.12:
            self.definitions += (("f", Function(("t",), "unknown")),)
        if random.random() < 0.15:
            self.definitions += (self._definition(),)
        hypotheses = [self.relation(random.randrange(2)) for _ in range(random.choice((0, 0, 0, 0, 1, 1, 2)))]
        if "f" in dict(self.definitions):
            hypotheses += [self.filled(shape, 0) for shape in random.sample(UNKNOWN_HYPOTHESES, random.randrange(3))]
        elif random.random() < 0.04:
            hypotheses.append(self.filled(random.choice(("integer(A)", "(F(k) >= A for k in 0..2)")), 1))
        kind = random.random()
        if kind < 0.07:
            arrays = [Range(x, "d", "1", VECTORS) for x in "uv"] + [Range(x, "d", "d", MATRICES) for x in "XY"]
            self.ranges += (Range("d", "1", "oo", INTEGERS), *arrays)
            hypotheses = random.sample(ARRAY_HYPOTHESES, random.randrange(3))
        draft = Claim("0 == 0", self.ranges, tuple(hypotheses if self.ranges else ()), self.definitions)
        trials = [p for p in points(draft, 8, random, self.reference) if outcome(draft, p, self.reference) == "holds"]
        if not trials and random.random() < 0.85:
            return None
        for _ in range(6):
            if kind < 0.55:
                law = random.choice(ARRAY_LAWS if kind < 0.07 else SCALAR_LAWS)
                left, right = self.filled(law, random.choice((0, 1, 1))).split(" ~ ")
            else:
                left = self.term(random.choice((1, 2, 2, 3)))
                right = self._right_side(left, trials)
            gaps = self._values(f"{left} - ({right})", trials)
            if len(gaps) >= len(trials) - (random.random() < 0.3):
                break
        return draft._replace(relation=self._likely(left, right, gaps))

    def _values(self, text: str, trials: list[Any]) -> list[Any]:
        values = []
        for point in trials:
            with suppress(Undefined, Unsure):
                values.append(self.reference.inexact(self.reference.at(text, point)))
        return values

    def _right_side(self, left: str, trials: list[Any]) -> str:
        """Zero, another term, the value at an end, or a number at the edge of the values seen."""
        random, kind = self.random, self.random.random()
        ends = [(r.name, end) for r in self.ranges for end in (r.lo, r.hi) if end not in INFINITE]
        if kind < 0.3 and ends:
            name, end = random.choice(ends)
            return re.sub(rf"\b{name}\b", f"({end})", left)
        if kind < 0.6 and (values := [value for value in self._values(left, trials) if abs(value) < 1e9]):
            edge = Fraction(float(random.choice((min, max))(values))).limit_denominator(random.choice((2, 10**6)))
            return f"{edge}{random.choice(('', '', ' + 1e-3', ' - 1e-3', ' + 1e-12', ' - 1e-12'))}"
        return "0" if kind < 0.8 else self.term(random.randrange(3))

    def _likely(self, left: str, right: str, gaps: list[Any]) -> str:
        """A relation that most trials meet."""
        random = self.random
        if any(isinstance(gap, np.ndarray) for gap in gaps) or re.match(r"[(inv]*[XY]|outer|transpose", left):
            is_equal = not any(np.any(gap) for gap in gaps)
            return f"{left} {'==' if is_equal else random.choice(RELATIONS[:-1])} {right}"
        above, below = (sum(side * gap > 1e-14 for gap in gaps) for side in (1, -1))
        if not above and not below:
            op = random.choice(("==", "==", "==", "==", "<=", ">=", ">", "<"))
        else:
            op = random.choice((*[">=" if above > below else "<="] * 5, *[">" if above > below else "<"] * 4, "!="))
        relation, kind = f"{left} {op} {right}", random.random()
        if kind < 0.06:
            return f"{relation} {random.choice(('and', 'or', 'or'))} {self.relation(1)}"
        if kind < 0.09 and op != "!=" and not any(r.kind == MATRICES for r in self.ranges):
            return f"{relation} {op} {right} {'+' if '<' in op else '-'} {self.term(0)}"
        return relation
