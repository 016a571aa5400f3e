"""Changes to one place of a false statement that seem to make it true. They keep the author's spelling."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from flint import arb, fmpq

from ..audit.vocabulary import Clauses, outermost
from ..budget import Budget
from ..kernel.definedness import own_conditions
from ..kernel.errors import InputError, Rejected
from ..kernel.parser import parse, parse_term
from ..kernel.statements import Domain, Statement
from ..kernel.syntax import Token, tokens_of
from ..kernel.terms import NEG_OO, OO, ZERO, Term, is_infinite, num, relation, var
from ..kernel.witness import Witness
from .charts import end_of
from .decimals import decimal_text, value_of
from .frontier import Cut, Frontier
from .points import point_of
from .proving import Prover, Settled
from .thresholds import domains_text, narrowed

MAX_LITERALS = 12
Proved = tuple[str, str, Settled]  # what changed, the new text, and its proof
_OTHER_SIGNS = {"<": ("<=", ">"), ">": (">=", "<"), "<=": (">=",), ">=": ("<=",), "==": ("<=", ">="), "=": ("<=", ">=")}


class Original(NamedTuple):
    text: str
    statement: Statement
    witness: Witness

    @property
    def clauses(self) -> Clauses:
        return Clauses.of(self.text)

    def with_domains(self, statement: Statement) -> str:
        return str(self.clauses._replace(domains=domains_text(*statement.domains)))


class Edit(NamedTuple):
    """`distance` is about the relative change. `prove` takes which of its ever looser forms to try."""

    kind: str
    distance: float
    prove: Callable[[Budget, slice], Proved | None]


def edits_of(original: Original, digits: int, budget: Budget) -> list[Edit]:
    """The nearest first."""
    edits = [*_signs(original), *_exclusions(original)]
    searches = [
        *_ends(original, digits),
        *(() if original.witness.verdict == "undefined" else _numbers(original, digits)),
    ]
    for done, search in enumerate(searches):
        if budget.left > 0 and (edit := search(budget.share(min(1, 3 / (len(searches) - done))))):
            edits.append(edit)
    return sorted(edits, key=lambda edit: edit.distance)


def _fixed(kind: str, distance: float, change: str, text: str) -> Edit:
    is_refuted = False

    def prove(budget: Budget, tries: slice) -> Proved | None:
        nonlocal is_refuted
        if is_refuted or tries.start:
            return None
        try:
            settled = Prover().decide(parse(text), budget)
        except InputError:
            return None
        is_refuted = settled.decision.witness is not None
        return (change, text, settled) if settled.decision.verdict == "proved" else None

    return Edit(kind, distance, prove)


def _spliced(text: str, first: Token, last: Token, new: str) -> str:
    return text[: first.at] + new + text[last.at + len(last.text) :]


def _signs(original: Original) -> Iterator[Edit]:
    clauses = original.clauses
    for token in outermost(clauses.claim):
        for sign in _OTHER_SIGNS.get(token.kind, ()):
            is_weaker = sign[0] == token.kind[0] or token.kind[0] == "="
            text = str(clauses._replace(claim=_spliced(clauses.claim, token, token, sign)))
            yield _fixed("sign", 0 if is_weaker else 2, f"{sign} for {token.text}", text)
    for token in outermost(clauses.hypotheses):
        if token.kind in ("<=", ">="):
            text = str(clauses._replace(hypotheses=_spliced(clauses.hypotheses, token, token, token.kind[0])))
            yield _fixed("sign", 0, f"{token.kind[0]} for {token.text} in a hypothesis", text)


def _exclusions(original: Original) -> Iterator[Edit]:
    statement, witness, clauses = original.statement, original.witness, original.clauses

    def assuming(condition: Term) -> str:
        return str(clauses._replace(hypotheses=", ".join(filter(None, (clauses.hypotheses, str(condition))))))

    point = {x: witness.point[x.value] for x in statement.variables}
    for domain in statement.domains:
        x, value = domain.variable, point[domain.variable]
        sides = [side for side in (0, 1) if domain.brackets[side] in "[]" and end_of(domain, side) is value]
        if not sides:
            yield _fixed("point", 0.001, f"without {x} = {value}", assuming(relation(x, "!=", value)))
        for y in statement.variables[: statement.variables.index(x)]:
            if point[y] is value:
                yield _fixed("point", 0.002, f"without {x} = {y}", assuming(relation(x, "!=", y)))
    opened = tuple(d if d.is_integer else d._replace(brackets="()") for d in statement.domains)
    if sum(bracket in "[]" for d in statement.domains if not d.is_integer for bracket in d.brackets) > 1:
        yield _fixed("point", 0.003, "without the ends", original.with_domains(statement._replace(domains=opened)))
    if witness.verdict == "undefined" and witness.subterm is not None and witness.subterm.free <= point.keys():
        for condition in own_conditions(witness.subterm):
            yield _fixed("hypothesis", 0.5, f"where {condition}", assuming(condition))


Search = Callable[[Budget], Edit | None]


def _ends(original: Original, digits: int) -> Iterator[Search]:
    for domain in original.statement.domains:
        for side in (1, -1):
            yield partial(_moved_end, original, domain, side, digits)


def _moved_end(original: Original, domain: Domain, side: int, digits: int, budget: Budget) -> Edit | None:
    statement, x = original.statement, domain.variable
    frontier = Frontier(statement, x, side, digits, budget)
    if not frontier.start([point_of(statement, original.witness)]):
        return None
    old, kept = end_of(domain, side < 0), end_of(domain, side > 0)
    is_point = frontier.reach == frontier.first and not is_infinite(kept)

    def prove(budget: Budget, tries: slice) -> Proved | None:
        found = frontier.failing and frontier.settle(
            partial(narrowed, statement, x, side), Prover(), budget, tries=tries
        )
        if not found or (found[0].value is kept and not domain.is_integer):
            return None
        moved = found[1].statement
        return domains_text(moved.domains[frontier.index]), original.with_domains(moved), found[1]

    before, other = (None if is_infinite(end) or end.free else value_of(end) for end in (old, kept))
    if before is None:
        return Edit("range", 1.2 + is_point, prove)
    scale = abs(before - other) if other is not None else max(abs(before), abs(frontier.first), 1) + domain.is_integer
    return Edit("range", float(abs(frontier.first - before) / (scale or 1)) + is_point, prove)


_HOLE = "constant_to_find"


def _numbers(original: Original, digits: int) -> Iterator[Search]:
    """Each number that the author wrote outside the domains, then a factor and an offset that were not written."""
    clauses, literals = original.clauses, []
    for name in ("claim", "hypotheses", "definitions"):
        text = getattr(clauses, name)
        for first, last, rank in _literals(text):
            written = text[first.at : last.at + len(last.text)]
            template = clauses._replace(**{name: _spliced(text, first, last, f"\0{'*' * _is_coefficient(text, last)}")})
            literals.append((rank, str(template), written))
    for rank, template, written in sorted(literals, key=lambda literal: literal[0])[:MAX_LITERALS]:
        typed = len(re.sub(r"[eE].*|\D", "", written).strip("0"))
        for side in (1, -1):
            yield partial(
                _moved_number, original, "constant", template, written, side, max(digits, min(typed, 30)), rank / 10
            )
    signs = [token for token in outermost(clauses.claim) if token.kind in ("<", "<=", ">", ">=")]
    if len(signs) == 1:
        left, right = (
            clauses.claim[: signs[0].at + len(signs[0].text)],
            clauses.claim[signs[0].at + len(signs[0].text) :].strip(),
        )
        is_sum = any(token.kind in ("+", "-") for token in outermost(right))
        scaled = str(clauses._replace(claim=f"{left} \0*{f'({right})' if is_sum else right}"))
        shifted = str(clauses._replace(claim=f"{left} {right} {'+' if signs[0].kind[0] == '<' else '-'} \0"))
        if any(token.kind == "name" for token in tokens_of(right)):
            yield from (partial(_moved_number, original, "factor", scaled, "1", side, digits, 0.3) for side in (1, -1))
            yield partial(_moved_number, original, "offset", shifted, "0", 1, digits, 0.6)


def _is_coefficient(text: str, token: Token) -> bool:
    """As in `2x`."""
    return next(t for t in tokens_of(text) if t.at > token.at).kind in ("name", "(")


def _literals(text: str) -> Iterator[tuple[Token, Token, int]]:
    """The first and last token of each number, and a rank: a decimal is likelier to be wrong than an exponent or a 1."""
    tokens = tokens_of(text)
    for i, token in enumerate(tokens):
        before = tokens[i - 1].kind if i else ""
        if token.kind == "number" and not (before == "^" and tokens[i - 2].kind == "number"):
            is_power = tokens[i + 1].kind == "^" and tokens[i + 2].kind == "number"
            if not (before == "," and tokens[i + 1].kind in (",", ")") and token.text in ("0", "1")):
                is_plain = token.text in ("0", "1", "2")
                yield token, tokens[i + 2 * is_power], 6 if before == "^" else 2 * is_plain + (token.text == "1")


def _moved_number(
    original: Original, kind: str, template: str, written: str, side: int, digits: int, handicap: float, budget: Budget
) -> Edit | None:
    c, old = var(_HOLE), value_of(parse_term(written)) or fmpq(0)
    try:
        statement = parse(template.replace("\0", _HOLE), {_HOLE: c})
        if c not in statement.formula.free or any(c in end.free for d in statement.domains for end in (d.lo, d.hi)):
            return None
        span = Domain(c, num(old), OO, "[)") if side > 0 else Domain(c, ZERO if old else NEG_OO, num(old), "(]")
        frontier = Frontier(
            statement._replace(domains=(span, *statement.domains)), c, side, digits, budget, is_nearest=True
        )
        if not frontier.start([{c: old, **point_of(statement, original.witness)}]):
            return None
    except (InputError, Rejected):
        return None

    def spelled(cut: Cut) -> str:
        value = cut.value.value if cut.value.op == "num" else None
        is_decimal = value is not None and parse_term(decimal_text(value, 40)) is cut.value
        text = decimal_text(value, 40 if value.q > 1 or abs(value) < 10**9 else 9) if is_decimal else str(cut.value)
        text = text if parse_term(text) is cut.value else str(cut.value)
        return text if re.fullmatch(r"[\d.]+(e-?\d+)?|\w+(\([^()]*\))?", text) else f"({text})"

    def prove(budget: Budget, tries: slice) -> Proved | None:
        def build(cut: Cut) -> Statement:
            return parse(template.replace("\0", spelled(cut)))

        found = frontier.failing and frontier.settle(build, Prover(), budget, tries=tries)
        if not found or found[0].value is ZERO and kind == "factor":
            return None
        new = spelled(found[0])
        change = f"{new} for {written}" if kind == "constant" else f"the {kind} {new}"
        return change, template.replace("\0", new), found[1]

    moved = abs(float(arb(frontier.first / old).log())) if old and frontier.first * old > 0 else math.inf
    return Edit(
        kind, handicap + (min(moved, 3 + math.log1p(moved)) if old else min(float(arb(abs(frontier.first))), 3)), prove
    )
