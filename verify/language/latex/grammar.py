"""The grammar of one side of a relation. A product stays a flat row, since its meaning depends on its factors."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedToken

from .lexer import MAX_NESTING, Lexeme, Unreadable
from .pairing import levels, pair_bars, pair_differentials

_GRAMMAR = """
start: lattice (INFIX lattice)?
lattice: sum (LATTICE sum)*
sum: SIGN? product (SIGN product)*
product: factor (factor | (TIMES | SLASH) SIGN? factor)*
factor: (NUMBER | NAME | SET | FUNCTION | BIG | GROUP | FRACTION | BINOMIAL | ROOT) scripts -> simple
      | OPEN lattice (COMMA lattice)* CLOSE scripts -> bracketed
      | INTEGRAL lattice? DIFFERENTIAL -> integral
scripts: (SUPER | SUB | BANG)*

%declare INFIX LATTICE SIGN TIMES SLASH NUMBER NAME SET FUNCTION BIG GROUP FRACTION BINOMIAL ROOT OPEN COMMA CLOSE
%declare INTEGRAL DIFFERENTIAL SUPER SUB BANG
"""


class Row(NamedTuple):
    """Operands, with the operators between them. `rule` names the level of the grammar."""

    rule: str
    items: list[Any]


class Factor(NamedTuple):
    head: Lexeme
    scripts: list[Lexeme]
    inside: list[Row]
    tail: Lexeme | None = None  # the closing bracket, or the differential


def _values(children: list[Any]) -> list[Any]:
    return [child.value if isinstance(child, Token) else child for child in children]


class _Builder(Transformer[Token, Row]):
    def __default__(self, data: Any, children: list[Any], meta: Any) -> Any:
        if str(data).startswith("_"):
            return super().__default__(data, children, meta)  # type: ignore[no-untyped-call]
        return Row(str(data), _values(children))

    def scripts(self, children: list[Any]) -> list[Lexeme]:
        return _values(children)

    def simple(self, children: list[Any]) -> Factor:
        return Factor(children[0].value, children[1], [])

    def bracketed(self, children: list[Any]) -> Factor:
        head, *inside, tail, scripts = _values(children)
        return Factor(head, scripts, inside[::2], tail)

    def integral(self, children: list[Any]) -> Factor:
        head, *inside, tail = _values(children)
        return Factor(head, [], inside, tail)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def parse_side(lexemes: list[Lexeme], at: int) -> Row:
    """`at` is the place to blame if there are no lexemes."""
    for depth, lexeme in levels(lexemes):
        if lexeme.kind in ("BAD", "VAGUE", "NORM", "PROSE"):
            raise Unreadable(lexeme.at, lexeme.text)
        if lexeme.kind == "DOTS":
            raise Unreadable(lexeme.at, "dots leave the terms to the reader", r"write a \sum or a \prod")
        if depth > 0 and lexeme.kind in ("RELATION", "IN"):
            raise Unreadable(lexeme.at, "a relation in brackets is out of place: probabilities and sets are not read")
        if depth > MAX_NESTING:
            raise Unreadable(lexeme.at, f"brackets may nest {MAX_NESTING} deep")
    parser = _parser().parse_interactive("")
    for lexeme in pair_bars(pair_differentials(lexemes)):
        token, at = Token(lexeme.kind, lexeme.text), lexeme.at
        token.value = lexeme
        try:
            parser.feed_token(token)
        except UnexpectedToken:
            found = "closing bracket" if lexeme.kind == "CLOSE" else repr(lexeme.text)
            raise Unreadable(at, f"this {found} is out of place") from None
    try:
        row: Row = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        problem = "a bracket is still open" if "CLOSE" in error.expected else "an expression is missing"
        raise Unreadable(at, problem) from None
    return row
