"""Tells `p(1-p)`, a product, from `f(x)`, a function, by how each name is used elsewhere."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from .lexer import Lexeme, Unreadable, walk
from .pairing import levels


@dataclass
class Vocabulary:
    """`outer` is consulted about the names on which this one has no evidence: a manuscript's, for one formula."""

    functions: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    outer: Vocabulary | None = None
    looks: dict[str, str] = field(default_factory=dict)  # how each name was first printed

    def learn(self, lexemes: list[Lexeme]) -> None:
        for row in walk(lexemes):
            for index, lexeme in enumerate(row):
                if lexeme.kind != "NAME":
                    continue
                start = index + 1 + (index + 1 < len(row) and row[index + 1].kind == "SUPER")
                if start == len(row) or (row[start].kind, row[start].text) != ("OPEN", "("):
                    self.variables.add(lexeme.text)
                elif _needs_no_brackets(row[start:]) and not (start > index + 1 and _is_raised(row[start:])):
                    self.functions.add(lexeme.text)

    def declare(self, functions: Iterable[str], variables: Iterable[str]) -> None:
        """What the user states overrules the evidence."""
        stated_functions, stated_variables = set(functions), set(variables)
        self.functions = (self.functions - stated_variables) | stated_functions
        self.variables = (self.variables - stated_functions) | stated_variables

    def check_is_one_symbol(self, name: str, look: str, at: int) -> None:
        """`x^*` and `x_*` are both spelled `x_star`, so only one of them can be read."""
        if self.outer:
            self.outer.check_is_one_symbol(name, look, at)
        elif self.looks.setdefault(name, look) != look:
            raise Unreadable(at, f"this symbol and an earlier one would both be read as {name}", "rename one")

    def role(self, name: str) -> str:
        """One of "function", "variable", "both" and "unknown"."""
        if name in self.functions:
            return "both" if name in self.variables else "function"
        if name in self.variables:
            return "variable"
        return self.outer.role(name) if self.outer else "unknown"


def _is_raised(lexemes: list[Lexeme]) -> bool:
    """Whether a bracketed symbol has a power, as the second factor of `a^2 (b^*)^2` has."""
    return [lexeme.kind for lexeme in lexemes[2:4]] == ["CLOSE", "SUPER"]


def _needs_no_brackets(lexemes: list[Lexeme]) -> bool:
    """Whether the bracket that opens here holds a list or a single symbol. Nobody writes a factor so."""
    for count, (depth, lexeme) in enumerate(levels(lexemes)):
        if count and depth == 0:
            return count == 2 and lexemes[1].kind in ("NAME", "NUMBER", "BAD")
        if depth == 1 and lexeme.kind == "COMMA":
            return True
    return False
