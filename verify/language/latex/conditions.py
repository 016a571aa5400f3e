"""What stands beside a relation: `\\forall x \\in [0, 1]`, `\\text{for } x > 0`, `\\text{where } h(u) = ...`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .expressions import BUILT_IN, Reader
from .lexer import WIDE, Lexeme, Unreadable, walk
from .pairing import levels, split
from .text import Text

_SETS = {
    "R": "(-oo, oo)",
    "R_gt0": "(0, oo)",
    "R_plusplus": "(0, oo)",
    "R_ge0": "[0, oo)",
    "Z": "-oo..oo",
    **dict.fromkeys(("N_plus", "N_star", "N_gt0", "Z_gt0"), "1..oo"),
    "N_0": "0..oo",
}
# Authors write `n \ge 1` for integers and for reals alike, so a bound on these letters is no domain.
_OFTEN_INTEGERS = frozenset("ijklmndKMNT")
_MAY_COUNT = re.compile("[a-wA-Z]|ell|tau")  # so is one on these, if they end a sum or stand in a factorial
_INTEGER = re.compile(r"-?[0-9]{1,100}")
_CONDITIONS = ("for", "if", "where")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Clause(NamedTuple):
    word: str  # what introduces it: "for", "if", "where", "and", "then", or nothing
    lexemes: list[Lexeme]
    is_apart: bool = False  # a wide space, a semicolon or a full stop stands before it


@dataclass
class Conditions:
    domains: dict[str, str] = field(default_factory=dict)
    hypotheses: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    parts: list[Text] = field(default_factory=list)


def clauses_of(lexemes: list[Lexeme]) -> list[Clause]:
    """Cuts at commas, words and wide spaces. The commas of `x, y \\in S` and of `k = 1, \\dots, n` do not cut."""
    clauses, has_relation = [Clause("", [])], False
    lexemes = _without_brackets_around_words(lexemes)
    rows = list(levels(lexemes))
    for index, (depth, lexeme) in enumerate(rows):
        word, current, is_apart = clauses[-1]
        is_apart = lexeme.gap == WIDE or lexeme.text in (".", ";") or (is_apart and not current)
        has_relation = bool(current) and (has_relation or current[-1].kind in ("RELATION", "VAGUE", "IN"))
        is_whole = has_relation and depth == 0
        is_listing = "DOTS" in [x.kind for _, x in rows[max(index - 1, 0) : index + 4]]
        if depth == 0 and lexeme.kind == "WORD":
            clauses.append(Clause(lexeme.text, [], is_apart))
        elif depth == 0 and lexeme.kind in ("COMMA", "COLON", "STOP") and (is_whole or not current) and not is_listing:
            clauses.append(Clause("" if current else word, [], is_apart))
        elif is_whole and lexeme.gap == WIDE and _starts_clause(current[-1], lexemes[index:]):
            clauses.append(Clause("", [lexeme]))
            has_relation = False
        else:
            current.append(lexeme)
    return [_unbracketed(clause) for clause in clauses if clause.lexemes]


def _without_brackets_around_words(lexemes: list[Lexeme]) -> list[Lexeme]:
    """`(\\text{for } x > 0)` is the clause inside."""
    outside = [index for index, (depth, _) in enumerate(levels(lexemes)) if depth == 0]
    pairs = [(i, j) for i, j in pairwise(outside) if lexemes[i].text == "(" == lexemes[j].text and j > i + 1]
    dropped = {index for pair in pairs if lexemes[pair[0] + 1].kind == "WORD" for index in pair}
    return [lexeme for index, lexeme in enumerate(lexemes) if index not in dropped]


def _starts_clause(before: Lexeme, rest: list[Lexeme]) -> bool:
    operators = ("RELATION", "VAGUE", "IN", "SIGN", "TIMES", "SLASH", "LATTICE", "COMMA")
    is_relation = any(x.kind in ("RELATION", "IN", "PROSE") for x in rest)
    return is_relation and before.kind not in operators and (rest[0].kind not in operators or rest[0].text == "-")


def _unbracketed(clause: Clause) -> Clause:
    outside = [x for depth, x in levels(clause.lexemes) if depth == 0]
    is_aside = [(x.kind, x.text) for x in outside] == [("OPEN", "("), ("CLOSE", "(")]
    has_relation = any(x.kind in ("RELATION", "IN") for x in clause.lexemes)
    return clause._replace(lexemes=clause.lexemes[1:-1]) if is_aside and has_relation else clause


def separate(lexemes: list[Lexeme]) -> tuple[list[list[Lexeme]], list[Clause]]:
    """The claims, and the clauses that say where they hold."""
    clauses = clauses_of(lexemes)
    words = [clause.word for clause in clauses]
    start = 0
    if "then" in words:
        start = words.index("then")
    elif words[:1] == ["for"]:
        start = next((i for i, clause in enumerate(clauses) if not _is_range(clause.lexemes)), len(clauses))
    if start == len(clauses) or words[start] in _CONDITIONS or (start and words[start] == "and"):
        if start < len(clauses) and "" in words[1:start]:
            raise Unreadable(clauses[1].lexemes[0].at, "this can be the claim or a condition", "put the claim first")
        return [], _conditions(clauses)
    if start and words[0] not in _CONDITIONS:
        raise Unreadable(clauses[0].lexemes[0].at, "an implication is not read", r"write \text{if} before its premise")
    end = next((i for i in range(start + 1, len(clauses)) if words[i] != "and"), len(clauses))
    for clause in clauses[end : end + 1]:
        if not clause.word and not _is_apart(clause):
            _check_shares_no_bounds(clauses[end - 1].lexemes, clause.lexemes)
    conditions = _conditions(clauses[:start], may_hold_claims=False) + _conditions(clauses[end:])
    return [claim.lexemes for claim in clauses[start:end]], conditions


def _is_apart(clause: Clause) -> bool:
    return clause.is_apart or clause.lexemes[0].gap == WIDE


def _conditions(clauses: list[Clause], *, may_hold_claims: bool = True) -> list[Clause]:
    """Each with the word that governs it. A second claim must not pass for a condition of the first."""
    found, word, limited = [], "", set[str]()
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        first, is_range = clause.lexemes[0], _is_range(clause.lexemes)
        if clause.word in _CONDITIONS:
            word = clause.word
        elif first.kind == "PROSE":
            raise Unreadable(first.at, first.text)
        elif not any(x.kind in ("IN", "DOTS") for x in clause.lexemes):
            is_premise = not may_hold_claims or (word, clause.word) == ("if", "and")
            is_limit = is_premise or _defined_by(clause._replace(word=word)) or _is_a_limit(clause, limited)
            stands_alone = not word or clause.word == "then" or not is_limit
            if (stands_alone and not is_range) or (following and following.word == (word or None)):
                hint = r"write \text{if} before a condition, or state each claim alone"
                raise Unreadable(first.at, "this can be a second claim or a condition", hint)
        found.append(clause._replace(word=word))
        limited |= _variables(clause.lexemes)
    return found


def _is_a_limit(clause: Clause, limited: set[str]) -> bool:
    """Whether it has the look of `y \\ge 2x`, `|x| < 1` or `a + b = 1`, and not of `\\sin x \\le x` or `e^x \\ge 1`.

    `limited` has the variables of the conditions before it.
    """
    sides = split(clause.lexemes, "RELATION")[0]
    names, count = _variables(clause.lexemes), sum(len(_variables(side)) for side in sides)
    if count > len(names):
        return False
    if any(_names([x for x in side if x.text != "abs"]) and not _is_constant(side) for side in sides):
        return True
    lexemes = (x for row in walk(clause.lexemes) for x in row)
    has_function = any(x.kind in ("FUNCTION", "BIG", "INTEGRAL") or x.text == "e" for x in lexemes)
    return not (has_function or _is_apart(clause)) and (count > 1 or names.isdisjoint(limited))


def _variables(lexemes: list[Lexeme]) -> set[str]:
    """Without those in subscripts."""
    inner = (_variables(part) for x in lexemes if x.kind != "NAME" for part in x.parts)
    return {x.text for x in lexemes if x.kind == "NAME"}.union(*inner) - {"e", "pi"}


def _defined_by(clause: Clause) -> list[Lexeme]:
    """The head of a definition, or nothing."""
    pieces, marks = split(clause.lexemes, "RELATION", "IN")
    shape = [mark.text for mark in marks]
    return pieces[0] if shape == [":="] or (shape == ["=="] and clause.word == "where") else []


def hidden_by(clauses: list[Clause]) -> tuple[set[str], set[str]]:
    """The built-in functions and the constants to which these clauses give another meaning."""
    heads = [head for clause in clauses if (head := _defined_by(clause))]
    lists = [pieces[0] for clause in clauses if len(pieces := split(clause.lexemes, "IN")[0]) > 1]
    names = {name for lexemes in (*heads, *lists) for name in _names(lexemes)}
    return {head[0].stem for head in heads if len(head) > 1} & BUILT_IN, names & {"e", "pi"}


def _is_range(lexemes: list[Lexeme]) -> bool:
    """A membership, or variables compared with constants."""
    pieces, marks = split(lexemes, "RELATION", "IN")
    if [mark.kind for mark in marks] == ["IN"] or any(x.kind == "DOTS" for x in lexemes):
        return True
    varying = [piece for piece in pieces if not _is_constant(piece)]
    return bool(marks) and len(varying) == 1 and bool(_names(varying[0])) and all(m.text in _MIRRORED for m in marks)


def _is_constant(lexemes: list[Lexeme]) -> bool:
    return all(x.text in ("e", "pi") if x.kind == "NAME" else all(map(_is_constant, x.parts)) for x in lexemes)


def _names(lexemes: list[Lexeme]) -> list[str]:
    """The names of `x, y, z`, or none if it is anything else."""
    is_list = all(x.kind == ("COMMA" if i % 2 else "NAME") for i, x in enumerate(lexemes))
    return [x.text for x in lexemes[::2]] if is_list else []


def read_conditions(clauses: list[Clause], reader: Reader) -> Conditions:
    found = Conditions()

    def read(lexemes: list[Lexeme], at: int) -> str:
        found.parts.append(reader.read(lexemes, at))
        return found.parts[-1].text

    for first, second in pairwise(clauses):
        _check_shares_no_bounds(first.lexemes, second.lexemes)
    bounds = []
    for clause in clauses:
        lexemes = clause.lexemes
        pieces, marks = split(lexemes, "RELATION", "IN")
        at, shape = lexemes[0].at, [mark.text for mark in marks]
        if _names(pieces[0]) and (shape == ["in"] or (shape == ["=="] and split(pieces[1], "DOTS")[1])):
            for name in _names(pieces[0]):
                if name in found.domains:
                    raise Unreadable(at, f"{name} is given two domains")
                left, ends, right = _set(pieces[1], at)
                found.domains[name] = (
                    left + (", " if left[:1] in ("(", "[") else "..").join(read(end, at) for end in ends) + right
                )
        elif not marks or "in" in shape:
            read(lexemes, at)
            raise Unreadable(at, "this condition is not read", r"write x \in [a, b] or x > 0")
        elif head := _defined_by(clause):
            left, parameters = read(head, at), _names(head[2:-1])
            if head[0].kind != "NAME" or not (len(head) == 1 or (parameters and left.endswith(")"))):
                raise Unreadable(at, "this equation defines no name", r"write \text{if} before a condition")
            reader.indices += parameters  # In h(k) = x_k, x is a sequence.
            try:
                found.definitions.append(f"{left} = {read(pieces[1], at)}")
            finally:
                del reader.indices[len(reader.indices) - len(parameters) :]
        else:
            bounds.append((pieces, shape, at, _is_range(lexemes)))
    for pieces, shape, at, is_range in bounds:
        listed = next((i for i, piece in enumerate(pieces) if _names(piece) and not _is_constant(piece)), 0)
        for name in _names(pieces[listed]) if is_range else [""]:
            sides = [name if name and i == listed else read(piece, at) for i, piece in enumerate(pieces)]
            letter = name.partition("_")[0]
            may_count = letter in _OFTEN_INTEGERS or (name in reader.counts and _MAY_COUNT.fullmatch(letter))
            is_taken = name in found.domains or name in reader.stated or may_count
            if name and not is_taken and (interval := _interval(sides, shape, listed)):
                found.domains[name] = interval
            else:
                found.parts.append(Text(name, variables=frozenset({name} if name else ())))
                found.hypotheses.append(
                    sides[0] + "".join(f" {op} {s}" for op, s in zip(shape, sides[1:], strict=True))
                )
    return found


def _check_shares_no_bounds(first: list[Lexeme], second: list[Lexeme]) -> None:
    """`0 < x, y < 1` may bound each variable on one side, or both on both."""
    (before, opening), (after, closing) = split(first, "RELATION"), split(second, "RELATION")
    if not opening or not closing or opening[-1].text[0] != closing[0].text[0] or closing[0].text not in _MIRRORED:
        return
    last, following = _names(before[-1]), _names(after[0])
    if last and following and last != following and not _is_constant(before[-1]) and not _is_constant(after[0]):
        raise Unreadable(second[0].at, "these bounds can be read in two ways", r"write x, y \in (0, 1), or use `if`")


def _interval(sides: list[str], shape: list[str], place: int) -> str:
    """The interval that `0 < x \\le 1` describes, where x is the side at `place`."""
    ends = {}
    for i, op in enumerate(shape):
        if place not in (i, i + 1):
            return ""
        op, other = (op, sides[i + 1]) if i == place else (_MIRRORED[op], sides[i])
        if op[0] in ends:
            return ""
        ends[op[0]] = f"{'[' if '=' in op else '('}{other}" if op[0] == ">" else f"{other}{']' if '=' in op else ')'}"
    return f"{ends.get('>', '(-oo')}, {ends.get('<', 'oo)')}"


def _set(lexemes: list[Lexeme], at: int) -> tuple[str, list[list[Lexeme]], str]:
    """A domain as the text before its ends, the ends, and the text after them."""
    if len(lexemes) == 1 and lexemes[0].kind == "SET":
        if lexemes[0].text in _SETS:
            return _SETS[lexemes[0].text], [], ""
        if least := re.fullmatch(r"[NZ]_ge(\d+)", lexemes[0].text):
            return f"{least[1]}..oo", [], ""
        if lexemes[0].text in ("N", "R_plus", "Z_plus"):
            hint = r"write \mathbb{N}_0, \mathbb{N}_+, [0, \infty) or (0, \infty)"
            raise Unreadable(at, "authors differ on whether this set holds 0", hint)
    is_bracketed = len(lexemes) > 2 and (lexemes[0].kind, lexemes[-1].kind) == ("OPEN", "CLOSE")
    shape = lexemes[0].text + lexemes[-1].text if is_bracketed else ""
    pieces = split(lexemes[1:-1] if is_bracketed else lexemes, "COMMA")[0]
    if len(pieces) == 2 and shape in ("[[", "[(", "([", "(("):
        return shape[0], pieces, "]" if shape[1] == "[" else ")"
    if len(pieces) == 1 and shape == "[[":
        return "", [[Lexeme("NUMBER", "1", at)], pieces[0]], ""
    texts = ["".join(x.text for x in piece) for piece in pieces]
    if shape in ("", "{{") and "..." in texts[1:3]:
        dots = texts.index("...")
        steps_by_one = dots == 1 or (_INTEGER.fullmatch(texts[0]) and texts[1] == str(int(texts[0]) + 1))
        first, last = pieces[0], pieces[-1] if len(pieces) > dots + 1 else [Lexeme("NUMBER", "oo", at)]
        if steps_by_one and len(pieces) <= dots + 2 and first and last and _may_be_integers(first, last):
            return "", [last, first] if dots == 1 and _descends(texts[0], texts[-1]) else [first, last], ""
    raise Unreadable(at, "this set is not read", r"write [a, b], \{1, \dots, n\} or \mathbb{R}")


def _may_be_integers(first: list[Lexeme], last: list[Lexeme]) -> bool:
    """Not the ends of a grid, as in `1/n, \\dots, 1`, nor those of a list, as in `x_1, \\dots, x_n`."""
    above = first[0].parts[0] if first[0].kind == "FRACTION" else first[:1] * (len(split(first, "SLASH")[0]) > 1)
    has_decimals = any(x.kind == "NUMBER" and "." in x.text for x in (*first, *last))
    indices = [[x.kind for part in end[0].parts for x in part] for end in (first, last)]
    is_list = first[0].stem == last[0].stem != "" and indices == [["NUMBER"], ["NAME"]]
    return not (is_list or has_decimals or [x.kind for x in above] == ["NUMBER"])


def _descends(first: str, last: str) -> bool:
    """`5, \\dots, 1` and `T, \\dots, 0` count down. Read upwards they would be empty."""
    if _INTEGER.fullmatch(first) and _INTEGER.fullmatch(last):
        return int(first) > int(last)
    if first.startswith("-"):
        return first == "-1" and last.startswith("-")
    return last in ("0", "1", "2") or last.startswith("-")
