"""What stands beside a relation: `\\forall x \\in [0, 1]`, `\\text{for } x > 0`, `\\text{where } h(u) = ...`."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .expressions import Reader
from .lexer import WIDE, Lexeme, Unreadable
from .pairing import levels, split
from .text import Text

_SETS = {
    "R": "(-oo, oo)",
    "R_gt0": "(0, oo)",
    "R_plusplus": "(0, oo)",
    "R_ge0": "[0, oo)",
    "Z": "-oo..oo",
    **dict.fromkeys(("N_plus", "N_star", "N_gt0", "N_ge1", "Z_gt0", "Z_ge1"), "1..oo"),
    **dict.fromkeys(("N_0", "Z_ge0"), "0..oo"),
}
# Authors write `n \ge 1` for integers and for reals alike, so a bound on these letters is no domain.
_OFTEN_INTEGERS = frozenset("ijklmndKMNT")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Clause(NamedTuple):
    word: str  # what introduces it: "for", "if", "where", "and", or nothing
    lexemes: list[Lexeme]


@dataclass
class Conditions:
    domains: dict[str, str] = field(default_factory=dict)
    hypotheses: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    parts: list[Text] = field(default_factory=list)


def clauses_of(lexemes: list[Lexeme]) -> list[Clause]:
    """Cuts at commas, words and wide spaces. The commas of `x, y \\in S` and of `k = 1, \\dots, n` do not cut."""
    clauses, has_relation = [Clause("", [])], False
    rows = list(levels(lexemes))
    for index, (depth, lexeme) in enumerate(rows):
        word, current = clauses[-1]
        has_relation = bool(current) and (has_relation or current[-1].kind in ("RELATION", "VAGUE", "IN"))
        is_whole = has_relation and depth == 0
        is_listing = "DOTS" in [x.kind for _, x in rows[max(index - 1, 0) : index + 4]]
        if depth == 0 and lexeme.kind == "WORD":
            introduced = word if lexeme.text == "and" and word else lexeme.text
            clauses.append(Clause(introduced, []))
        elif depth == 0 and lexeme.kind in ("COMMA", "COLON", "STOP") and (is_whole or not current) and not is_listing:
            clauses.append(Clause(word if word != "and" else "", []))
        elif is_whole and lexeme.gap == WIDE and _starts_clause(current[-1], lexemes[index:]):
            clauses.append(Clause(word, [lexeme]))
            has_relation = False
        else:
            current.append(lexeme)
    return [_unbracketed(clause) for clause in clauses if clause.lexemes]


def _starts_clause(before: Lexeme, rest: list[Lexeme]) -> bool:
    operators = ("RELATION", "VAGUE", "IN", "SIGN", "TIMES", "SLASH", "LATTICE", "COMMA")
    is_relation = any(x.kind in ("RELATION", "IN", "PROSE") for x in rest)
    return is_relation and before.kind not in operators and rest[0].kind not in operators


def _unbracketed(clause: Clause) -> Clause:
    outside = [x for depth, x in levels(clause.lexemes) if depth == 0]
    is_aside = [(x.kind, x.text) for x in outside] == [("OPEN", "("), ("CLOSE", "(")]
    has_relation = any(x.kind in ("RELATION", "IN") for x in clause.lexemes)
    return clause._replace(lexemes=clause.lexemes[1:-1]) if is_aside and has_relation else clause


def separate(lexemes: list[Lexeme]) -> tuple[list[list[Lexeme]], list[Clause]]:
    """The claims, and the clauses that say where they hold."""
    clauses = clauses_of(lexemes)
    start = 0
    while start < len(clauses) - 1 and clauses[start].word == "for" and _is_range(clauses[start].lexemes):
        start += 1
    if not clauses or (start == 0 and clauses[0].word in ("for", "if", "where")):
        return [], clauses
    if all(clause.word == "for" and _is_range(clause.lexemes) for clause in clauses):
        return [], clauses
    claims, conditions = [clauses[start].lexemes], clauses[:start]
    for clause in clauses[start + 1 :]:
        if clause.word == "and" and len(conditions) == start:
            claims.append(clause.lexemes)
        elif clause.word in ("for", "if", "where") or _is_range(clause.lexemes):
            conditions.append(clause)
        elif clause.lexemes[0].kind == "PROSE":
            raise Unreadable(clause.lexemes[0].at, clause.lexemes[0].text)
        else:
            hint = r"write \text{and} or \text{if} before it"
            raise Unreadable(clause.lexemes[0].at, "this can be a second claim or a condition", hint)
    return claims, conditions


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
    for word, lexemes in clauses:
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
        elif shape in (["=="], [":="]) and (word == "where" or shape == [":="]):
            found.definitions.append(f"{read(pieces[0], at)} = {read(pieces[1], at)}")
        else:
            bounds.append((pieces, shape, at, _is_range(lexemes)))
    for pieces, shape, at, is_range in bounds:
        listed = next((i for i, piece in enumerate(pieces) if _names(piece) and not _is_constant(piece)), 0)
        for name in _names(pieces[listed]) if is_range else [""]:
            sides = [name if name and i == listed else read(piece, at) for i, piece in enumerate(pieces)]
            is_taken = name in found.domains or name in reader.stated or name.partition("_")[0] in _OFTEN_INTEGERS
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
        steps_by_one = dots == 1 or (texts[0].isdigit() and texts[1] == str(int(texts[0]) + 1))
        if steps_by_one and len(pieces) <= dots + 2:
            return "", [pieces[0], pieces[-1] if len(pieces) > dots + 1 else [Lexeme("NUMBER", "oo", at)]], ""
    raise Unreadable(at, "this set is not read", r"write [a, b], \{1, \dots, n\} or \mathbb{R}")
