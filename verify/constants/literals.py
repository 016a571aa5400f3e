"""Repairs that change a number: one that the author wrote, or a factor or an offset that is added."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from flint import arb, fmpq

from ..audit.vocabulary import Clauses, outermost
from ..budget import Budget
from ..kernel.errors import InputError, Rejected
from ..kernel.parser import parse, parse_term
from ..kernel.statements import Domain, Statement
from ..kernel.syntax import Token, tokens_of
from ..kernel.terms import BINDERS, NEG_OO, OO, ZERO, Term, num, subterms, var
from .decimals import decimal_text, value_of
from .edits import Edit, Original, Proved, Search, spliced
from .frontier import Cut, Frontier
from .points import point_of
from .proving import Prover

MAX_PLACES = 14
_HOLE, _UNKNOWN = "\0", var("constant_to_find")
_PLAIN = ("0", "1", "2")


class Place(NamedTuple):
    """A statement's text with holes where one number stood. A `handicap` marks it as less likely to be the mistake."""

    kind: str
    template: str
    written: str
    handicap: float

    def filled(self, text: str) -> str:
        return self.template.replace(_HOLE, text)

    @property
    def statement(self) -> Statement | None:
        try:
            statement = parse(self.filled(_UNKNOWN.value), {_UNKNOWN.value: _UNKNOWN})
        except InputError:
            return None
        is_in_domain = any(_UNKNOWN in d.lo.free | d.hi.free for d in statement.domains)
        return statement if _UNKNOWN in statement.formula.free and not is_in_domain else None


def number_searches(original: Original, digits: int) -> Iterator[Search]:
    places = []
    for place in (*_written(original.clauses), *_added(original.clauses)):
        if (statement := place.statement) is not None:
            is_bound = any(t.op in BINDERS and _UNKNOWN in t.free for t in subterms(statement.claim))
            places.append((place._replace(handicap=place.handicap + is_bound / 2), statement))
    for place, statement in sorted(places, key=lambda pair: pair[0].handicap)[:MAX_PLACES]:
        typed = len(re.sub(r"[eE].*|\D", "", place.written).strip("0"))
        for side in (1,) if place.kind == "offset" else (1, -1):
            yield partial(_moved, original, place, statement, side, max(digits, min(typed, 30)))


def _written(clauses: Clauses) -> Iterator[Place]:
    """A number such as 1.25 that stands in several places changes in all of them."""
    for index, text in enumerate(clauses):
        groups = defaultdict[object, list[tuple[Token, Token, float]]](list)
        for first, last, handicap in _literals(text) if Clauses._fields[index] != "domains" else ():
            written = text[first.at : last.at + len(last.text)]
            groups[first.at if written.isdecimal() and len(written) == 1 else written].append((first, last, handicap))
        for group in groups.values():
            template = text
            for first, last, _ in reversed(group):
                is_coefficient = next(t for t in tokens_of(text) if t.at > last.at).kind in ("name", "(")
                template = spliced(template, first, last, _HOLE + "*" * is_coefficient)
            first, last, handicap = group[0]
            whole = clauses._replace(**{Clauses._fields[index]: template})
            yield Place("constant", str(whole), text[first.at : last.at + len(last.text)], handicap)


def _literals(text: str) -> Iterator[tuple[Token, Token, float]]:
    """The first and the last token of each number, such as 10^20, with its handicap."""
    tokens, brackets = tokens_of(text), list[bool]()
    for i, token in enumerate(tokens):
        before = tokens[i - 1].kind if i else ""
        brackets += [before == "^"] * (token.kind == "(")
        del brackets[len(brackets) - (token.kind == ")") :]
        if token.kind == "number" and not (before == "^" and tokens[i - 2].kind == "number"):
            is_power = tokens[i + 1].kind == "^" and tokens[i + 2].kind == "number"
            is_factor = before in ("*", "/") or tokens[i + 1].kind in ("*", "name", "(")
            if not (before == "," and token.text in _PLAIN):
                plain = 0.0 if token.text not in _PLAIN or is_power else 0.2 if is_factor else 0.7
                yield token, tokens[i + 2 * is_power], 0.8 if before == "^" or any(brackets) else plain


def _added(clauses: Clauses) -> Iterator[Place]:
    signs = [token for token in outermost(clauses.claim) if token.kind in ("<", "<=", ">", ">=")]
    if len(signs) != 1:
        return
    cut = signs[0].at + len(signs[0].text)
    left, right = clauses.claim[:cut], clauses.claim[cut:].strip()
    kinds = [token.kind for token in outermost(right)]
    is_sum = "+" in kinds or "-" in kinds
    if not re.fullmatch(r"-?[\d.e^+-]+", right) or right == "e":
        has_factor = not is_sum and any(b == "number" and a != "^" for a, b in zip(["", *kinds], kinds, strict=False))
        scaled = f"{left} {_HOLE}*{f'({right})' if is_sum else right}"
        yield from [Place("factor", str(clauses._replace(claim=scaled)), "1", 0.3)] * (not has_factor)
        shifted = f"{left} {right} {'+' if signs[0].kind[0] == '<' else '-'} {_HOLE}"
        yield Place("offset", str(clauses._replace(claim=shifted)), "0", 0.6)
    elif parse_term(right) is ZERO:
        yield Place("offset", str(clauses._replace(claim=f"{left} {'-' * (signs[0].kind[0] == '>')}{_HOLE}")), "0", 0.3)


def _moved(
    original: Original, place: Place, statement: Statement, side: int, digits: int, budget: Budget
) -> Edit | None:
    c, old = _UNKNOWN, value_of(parse_term(place.written)) or fmpq(0)
    span = Domain(c, num(old), OO, "[)") if side > 0 else Domain(c, ZERO if old else NEG_OO, num(old), "(]")
    family = statement._replace(domains=(span, *statement.domains))
    try:
        frontier = Frontier(family, c, side, digits, budget, is_nearest=True)
        if not frontier.start([{c: old, **point_of(statement, original.witness)}]):
            return None
    except Rejected:
        return None

    def build(cut: Cut) -> Statement:
        return parse(place.filled(_spelled(cut.value)))

    def prove(budget: Budget, tries: slice) -> Proved | None:
        found = frontier.failing and frontier.settle(build, Prover(), budget, tries=tries)
        if not found or (found[0].value is ZERO and old):
            return None
        new = _spelled(found[0].value)
        change = f"{new} for {place.written}" if place.kind == "constant" else f"the {place.kind} {new}"
        return change, place.filled(new), found[1]

    if not old:
        return Edit(place.kind, place.handicap + min(float(arb(abs(frontier.first))), 3), prove)
    moved = abs(float(arb(frontier.first / old).log())) if frontier.first * old > 0 else math.inf
    return Edit(place.kind, place.handicap + min(moved, 1 + math.log1p(moved)), prove)


def _spelled(value: Term) -> str:
    """As a decimal if it is one, and in brackets unless it can stand anywhere."""
    decimals = [decimal_text(value.value, digits) for digits in (9, 40)] if value.op == "num" else []
    text = next((text for text in decimals if parse_term(text) is value), str(value))
    return text if re.fullmatch(r"[\d.]+(e-?\d+)?|\w+(\([^()]*\))?", text) else f"({text})"
