"""A whole relation: its sides, its links and its conditions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from typing import NamedTuple

from verify.kernel.errors import InputError
from verify.kernel.syntax import Grammar, Node, error_at
from verify.language.letters import GREEK

from .conditions import Clause, Conditions, hidden_by, read_conditions, separate
from .expressions import Reader
from .lexer import WIDE, Lexeme, Unreadable, lex, walk
from .pairing import levels, split
from .pasted import spelled_out
from .text import Text, joined
from .vocabulary import Vocabulary

# `for`, `if` or `where` in plain letters, outside any braces, begins a tail in the statement language.
_TAIL = re.compile(r"\\[a-zA-Z]+|\\.|[{}]|(?<=\s)(?:for|if|where)(?=\s)")
_SENTENCE = re.compile(r"\s*[A-Za-z]{2,} [^$\\]*\$")  # such as `For all $x > 0$, ...`


class Link(NamedTuple):
    """Two neighbouring sides of a chain. It has either a `relation` or a `problem`."""

    at: int
    relation: Text | None = None
    problem: Unreadable | None = None
    sides: tuple[str, str] | None = None  # of an equation, with what it defines first
    is_definition: bool = False  # it is written with `:=`


def read_latex(source: str, functions: Iterable[str] = (), variables: Iterable[str] = ()) -> str:
    """The relation in the statement language. Its domains may follow in LaTeX, or as `for x in [0, 1]`.

    `functions` and `variables` name what is already known to be one or the other.
    """
    is_sentence = "$" in source[_tail_start(source) :] or _SENTENCE.match(source)
    end = len(source) if is_sentence else _tail_start(source)
    tail = _Tail(source, end)
    latex, places = spelled_out(source[:end])
    if is_sentence:
        latex, places = rf"\text{{{latex}}}", [0] * len(r"\text{") + places + places[-1:]
    try:
        lexemes = prepare(lex(latex))
        vocabulary = Vocabulary()
        vocabulary.learn(lexemes)
        claims, clauses = separate(lexemes)
        reader = reader_for(vocabulary, clauses, {*functions, *tail.functions}, {*variables, *tail.variables})
        if not claims:
            raise Unreadable(0, "no relation stands apart from the conditions", "put the conditions after it")
        claim = " and ".join(_chain(claim, reader) for claim in claims)
        return claim + written(read_conditions(clauses, reader), tail.clauses)
    except Unreadable as error:
        raise error_at(source, places[error.at], error.message, error.hint) from None
    except RecursionError:
        raise InputError("this formula is nested too deeply") from None


def reader_for(vocabulary: Vocabulary, clauses: list[Clause], functions: Set[str], variables: Set[str]) -> Reader:
    """`functions` and `variables` are those that the user has stated outside the LaTeX."""
    own_functions, own_variables = hidden_by(clauses)
    vocabulary.declare(functions | own_functions, variables | own_variables)
    return Reader(vocabulary, frozenset({*functions, *own_functions, *variables, *own_variables}))


def prepare(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Drops braces around the whole, and reads the `\\|` of `KL(p \\| q)` as a comma."""
    while len(lexemes) == 1 and lexemes[0].kind == "GROUP" and split(lexemes[0].parts[0], "RELATION")[1]:
        lexemes = lexemes[0].parts[0]
    for row in walk(lexemes):
        waiting: set[int] = set()  # the depths of the arguments of each KL that has had no bars yet
        for index, (depth, lexeme) in enumerate(levels(row)):
            if (lexeme.kind, lexeme.text) == ("FUNCTION", "kl"):
                waiting.add(depth + 1)
            elif lexeme.kind == "NORM" and depth in waiting:
                row[index] = Lexeme("COMMA", ",", lexeme.at)
                waiting.remove(depth)
        for first, second, third in zip(row, row[1:], row[2:], strict=False):
            is_word = (first.kind, second.kind, third.kind) == ("NAME", "NAME", "OPEN") and second.at == first.at + 1
            if is_word and first.text + second.text in ("KL", "kl", "ar", "Pr", "Tr", "tr", "ov", "TV"):
                row[row.index(first)] = Lexeme("BAD", r"this can be a word or a product; write \mathrm{KL}", first.at)
    return lexemes


def links_of(claim: list[Lexeme], reader: Reader) -> list[Link]:
    """A side that cannot be read costs only the links that touch it."""
    marks, sides = split(claim, "RELATION", "VAGUE")[1], _sides(claim, reader)
    links = []
    for left, mark, right in zip(sides, marks, sides[1:], strict=False):
        if mark.kind == "VAGUE":
            links.append(Link(mark.at, problem=Unreadable(mark.at, mark.text)))
        elif isinstance(left, Unreadable) or isinstance(right, Unreadable):
            links.append(Link(mark.at, problem=next(side for side in (left, right) if isinstance(side, Unreadable))))
        else:
            relation = joined(f"{left.text} {'==' if ':' in mark.text else mark.text} {right.text}", 0, left, right)
            pair = (right.text, left.text) if mark.text == "=:" else (left.text, right.text)
            links.append(
                Link(mark.at, relation, None, pair if mark.text in ("==", ":=", "=:") else None, ":" in mark.text)
            )
    return links


def _sides(claim: list[Lexeme], reader: Reader) -> list[Text | Unreadable]:
    pieces, marks = split(claim, "RELATION", "VAGUE")
    sides: list[Text | Unreadable] = []
    for piece, mark in zip(pieces, [*(marks or claim)[:1], *marks], strict=False):
        try:
            sides.append(reader.read(piece, mark.at))
        except Unreadable as error:
            sides.append(error)
    for index in range(1, len(marks)):
        # x > 0 \wedge y > 0 is no chain. A relation that starts a row, or follows a tab, does go on with one.
        for lattice in split(pieces[index], "LATTICE")[1][:1] if marks[index].gap != WIDE else ():
            hint = r"write \text{and} between claims, or put brackets around a minimum or maximum"
            sides[index] = Unreadable(lattice.at, r"this \wedge or \vee can join two numbers or two claims", hint)
    return sides


def _chain(claim: list[Lexeme], reader: Reader) -> str:
    marks = split(claim, "RELATION", "VAGUE")[1]
    for lexeme in claim:
        if lexeme.kind in ("VAGUE", "BAD"):
            raise Unreadable(lexeme.at, lexeme.text)
        if lexeme.kind == "LOGIC":
            raise Unreadable(lexeme.at, "an implication is not read", "put the hypothesis after `if`")
    texts = []
    for side in _sides(claim, reader):
        if isinstance(side, Unreadable):
            raise side
        texts.append(side.text)
    if not marks:
        raise Unreadable(0, "this is not a relation", r"compare two sides with \le, <, \ge, >, = or \ne")
    signs = ("==" if ":" in mark.text else mark.text for mark in marks)
    return texts[0] + "".join(f" {sign} {text}" for sign, text in zip(signs, texts[1:], strict=True))


def written(conditions: Conditions, more: dict[str, str] | None = None) -> str:
    """The conditions as the tail of a statement, each clause after what `more` has under its keyword."""
    domains = [f"{name} in {domain}" for name, domain in conditions.domains.items()]
    text = ""
    for keyword, items in (("for", domains), ("if", conditions.hypotheses), ("where", conditions.definitions)):
        if listed := list(filter(None, [(more or {}).get(keyword), *items])):
            text += f" {keyword} {', '.join(listed)}"
    return text


def _tail_start(source: str) -> int:
    depth = 0
    for match in _TAIL.finditer(source):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0 and match[0].isalpha():
            return match.start()
    return len(source)


class _Tail:
    """The clauses after the LaTeX, and the names that they bind. `\\delta` and `\\infty` may be used in them."""

    def __init__(self, source: str, start: int) -> None:
        def plain(match: re.Match[str]) -> str:
            word = {"infty": "oo", "in": "in", "le": "<=", "leq": "<=", "ge": ">=", "geq": ">="}.get(match[1])
            return (word or (match[1] if match[1] in GREEK else match[0])).rjust(len(match[0]))

        # Padded so that an error in the tail has its true line and column.
        text = re.sub(r"[^\n]", " ", source[:start]).replace(" ", "0", 1) + re.sub(
            r"\\([a-zA-Z]+)", plain, source[start:]
        )
        self.clauses: dict[str, str] = {}
        self.functions: set[str] = set()
        self.variables: set[str] = set()
        if start == len(source):
            return
        grammar = Grammar(text)
        body, definitions = grammar.whole()
        for node in definitions:
            (self.functions if len(node.parts) > 1 else self.variables).add(node.value)
        domains: tuple[Node, ...] = body.parts[1 : 1 + body.value] if body.kind == "statement" else ()
        self.variables |= {name.value for domain in domains for name in domain.parts[2:]}
        starts, depth = {}, 0
        for token in grammar.tokens:
            depth += (token.kind in ("(", "[")) - (token.kind in (")", "]"))
            if depth == 0 and token.kind in ("for", "if", "where", "end"):
                starts[token.kind] = token.at
        places = list(starts.items())
        for (keyword, at), (_, end) in zip(places, places[1:], strict=False):
            self.clauses[keyword] = " ".join(text[at + len(keyword) : end].split())
