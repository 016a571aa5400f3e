"""Finds the partners that LaTeX does not mark: the two bars of `|x|`, and an integral's differential."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from .lexer import Lexeme, Unreadable

MAX_BARS = 24
_ENDS_OPERAND = frozenset({"NUMBER", "NAME", "SET", "CLOSE", "GROUP", "FRACTION", "BINOMIAL", "ROOT", "BANG", "SUPER",
                           "SUB", "DIFFERENTIAL"})  # fmt: skip
_STARTS_OPERAND = frozenset({"NUMBER", "NAME", "SET", "OPEN", "GROUP", "FRACTION", "BINOMIAL", "ROOT", "FUNCTION",
                             "BIG", "INTEGRAL", "BAR"})  # fmt: skip


def levels(lexemes: list[Lexeme]) -> Iterator[tuple[int, Lexeme]]:
    """Each lexeme with the number of brackets around it. A bracket is outside itself."""
    depth = 0
    for lexeme in lexemes:
        depth -= lexeme.kind == "CLOSE"
        yield depth, lexeme
        depth += lexeme.kind == "OPEN"


def split(lexemes: list[Lexeme], *kinds: str) -> tuple[list[list[Lexeme]], list[Lexeme]]:
    """The pieces between the lexemes of these kinds that stand outside all brackets, and those lexemes."""
    pieces: list[list[Lexeme]] = [[]]
    marks = []
    for depth, lexeme in levels(lexemes):
        if depth == 0 and lexeme.kind in kinds:
            pieces.append([])
            marks.append(lexeme)
        else:
            pieces[-1].append(lexeme)
    return pieces, marks


def pair_bars(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Turns each bar into an opening or a closing bracket, if there is exactly one way to."""
    paired = list(lexemes)
    groups: list[list[int]] = [[]]
    enclosing = [groups[0]]
    for index, lexeme in enumerate(lexemes):
        if lexeme.kind == "OPEN":
            groups.append([])
            enclosing.append(groups[-1])
        elif lexeme.kind == "CLOSE" and len(enclosing) > 1:
            enclosing.pop()
        elif lexeme.kind == "BAR":
            enclosing[-1].append(index)
    for bars in filter(None, groups):
        ways = list(islice(_pairings(lexemes, bars, ()), 2)) if len(bars) <= MAX_BARS else []
        if len(ways) != 1:
            problem = "can be paired in two ways" if ways else "do not pair up"
            raise Unreadable(lexemes[bars[0]].at, f"these bars {problem}", r"write \lvert x \rvert")
        for index, kind in zip(bars, ways[0], strict=True):
            paired[index] = lexemes[index]._replace(kind=kind)
    return paired


def _pairings(lexemes: list[Lexeme], bars: list[int], chosen: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    depth = 2 * chosen.count("OPEN") - len(chosen)
    if depth > len(bars) - len(chosen):
        return
    if len(chosen) == len(bars):
        yield chosen
        return
    index = bars[len(chosen)]
    before = lexemes[index - 1].kind if index else ""
    follows_operand = (chosen[-1] if before == "BAR" else before) in _ENDS_OPERAND
    after = lexemes[index + 1] if index + 1 < len(lexemes) else None
    if depth and follows_operand:
        yield from _pairings(lexemes, bars, (*chosen, "CLOSE"))
    # In |a| - 2|b| nobody means the inner pair |-2|.
    if after and (after.kind in _STARTS_OPERAND or (after.text == "-" and not (depth and follows_operand))):
        yield from _pairings(lexemes, bars, (*chosen, "OPEN"))


def pair_differentials(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Turns the `dt` that ends each integral into one lexeme. That of `\\frac{dt}{t}` moves behind the fraction."""
    if not any(lexeme.kind == "INTEGRAL" for lexeme in lexemes):
        return lexemes
    paired: list[Lexeme] = []
    open_at: list[int] = []
    skip = False
    for index, (depth, lexeme) in enumerate(levels(lexemes)):
        is_open = open_at[-1:] == [depth]
        if skip:
            skip = False
        elif _is_differential(lexemes[index : index + 3]) and (is_open or _ends_integral(paired)):
            if not is_open:
                raise Unreadable(lexeme.at, "this d can be a variable or a differential", r"write \mathrm{d}t")
            paired.append(lexemes[index + 1]._replace(kind="DIFFERENTIAL"))
            open_at.pop()
            skip = True
        elif is_open and lexeme.kind == "FRACTION" and _is_differential(lexeme.parts[0][-2:]):
            above, below = lexeme.parts
            if len(split(above[1:], "SIGN")[0]) > 1:
                raise Unreadable(lexeme.at, "this differential belongs to only one term of the numerator")
            paired.append(lexeme._replace(parts=(above[:-2] or [Lexeme("NUMBER", "1", lexeme.at)], below)))
            paired.append(above[-1]._replace(kind="DIFFERENTIAL"))
            open_at.pop()
        else:
            paired.append(lexeme)
            open_at += [depth] * (lexeme.kind == "INTEGRAL")
    if open_at:
        at = next(lexeme.at for lexeme in lexemes if lexeme.kind == "INTEGRAL")
        raise Unreadable(at, "this integral has no differential", r"end it with \,\mathrm{d}t")
    return paired


def _is_differential(lexemes: list[Lexeme]) -> bool:
    kinds = [lexeme.kind for lexeme in lexemes]
    return kinds[1:2] == ["NAME"] and lexemes[0].text == "d" and kinds[2:] != ["SUPER"] and lexemes[1].text != "d"


def _ends_integral(lexemes: list[Lexeme]) -> bool:
    """Whether the product that ends here holds a differential."""
    return any(lexeme.kind == "DIFFERENTIAL" for lexeme in split(lexemes, "SIGN")[0][-1])
