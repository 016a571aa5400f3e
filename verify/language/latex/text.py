"""Text in the statement language, built up with no more brackets than it needs."""

from __future__ import annotations

from typing import NamedTuple

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
# symbol -> own level, least level of the left operand, least level of the right one
_LEVELS = {
    " + ": (SUM, SUM, PRODUCT),
    " - ": (SUM, SUM, PRODUCT),
    "*": (PRODUCT, PRODUCT, POWER),
    "/": (PRODUCT, PRODUCT, POWER),
    "^": (POWER, ATOM, ATOM),
}


class Text(NamedTuple):
    text: str
    level: int = ATOM
    variables: frozenset[str] = frozenset()  # the free ones
    functions: frozenset[tuple[str, int]] = frozenset()  # those that the language lacks, with their arities
    bound: frozenset[str] = frozenset()

    def at(self, least: int) -> str:
        return self.text if self.level >= least else f"({self.text})"


def joined(text: str, level: int, *parts: Text) -> Text:
    return Text(
        text,
        level,
        frozenset().union(*(part.variables for part in parts)),
        frozenset().union(*(part.functions for part in parts)),
        frozenset().union(*(part.bound for part in parts)),
    )


def infix(left: Text, symbol: str, right: Text) -> Text:
    level, least_left, least_right = _LEVELS[symbol]
    return joined(left.at(least_left) + symbol + right.at(least_right), level, left, right)


def negated(operand: Text) -> Text:
    return operand._replace(text="-" + operand.at(PRODUCT), level=PRODUCT if operand.level == PRODUCT else SIGNED)


def applied(name: str, *arguments: Text) -> Text:
    return joined(f"{name}({', '.join(argument.text for argument in arguments)})", ATOM, *arguments)


def binding(name: str, body: Text, index: str, lo: Text, hi: Text) -> Text:
    inner = body._replace(variables=body.variables - {index}, bound=body.bound | {index})
    return applied(name, inner, Text(index), lo, hi)
