"""Changes to one place of a false statement that seem to make it true. They keep the author's spelling."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, permutations
from typing import NamedTuple

from flint import fmpq

from ..audit.vocabulary import Clauses, outermost
from ..budget import Budget
from ..kernel.definedness import own_conditions
from ..kernel.errors import InputError
from ..kernel.parser import parse
from ..kernel.statements import Domain, Statement
from ..kernel.syntax import Token, tokens_of
from ..kernel.terms import Term, is_infinite, relation
from ..kernel.witness import Witness
from .charts import end_of
from .decimals import value_of
from .frontier import Frontier
from .points import names_bound_in, point_of, witness_at
from .proving import Prover, Settled
from .thresholds import domains_text, narrowed

Proved = tuple[str, str, Settled]  # what changed, the new text, and its proof
_OTHER_SIGNS = {"<": ("<=", ">"), ">": (">=", "<"), "<=": (">=",), ">=": ("<=",), "==": ("<=", ">="), "=": ("<=", ">=")}


class Original(NamedTuple):
    text: str
    statement: Statement
    witness: Witness

    @property
    def clauses(self) -> Clauses:
        return Clauses.of(self.text)

    def assuming(self, condition: Term) -> str:
        hypotheses = filter(None, (self.clauses.hypotheses, str(condition)))
        return str(self.clauses._replace(hypotheses=", ".join(hypotheses)))

    def with_domains(self, statement: Statement) -> str:
        return str(self.clauses._replace(domains=domains_text(*statement.domains, scope=names_bound_in(self.text))))


class Edit(NamedTuple):
    """`distance` is about the relative change. `prove` takes which of its ever looser forms to try."""

    kind: str
    distance: float
    prove: Callable[[Budget, slice], Proved | None]


Search = Callable[[Budget], Edit | None]


def plain_edits(original: Original) -> list[Edit]:
    """Those that need no search."""
    return [*_signs(original), *_exclusions(original), *_hypotheses(original), *_starts(original)]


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


def spliced(text: str, first: Token, last: Token, new: str) -> str:
    return text[: first.at] + new + text[last.at + len(last.text) :]


def _signs(original: Original) -> Iterator[Edit]:
    clauses = original.clauses
    for token in outermost(clauses.claim):
        for sign in _OTHER_SIGNS.get(token.kind, ()):
            is_weaker = sign[0] == token.kind[0] or token.kind[0] == "="
            text = str(clauses._replace(claim=spliced(clauses.claim, token, token, sign)))
            yield _fixed("sign", 0 if is_weaker else 2, f"{sign} for {token.text}", text)
    for token in outermost(clauses.hypotheses):
        if token.kind in ("<=", ">="):
            text = str(clauses._replace(hypotheses=spliced(clauses.hypotheses, token, token, token.kind[0])))
            yield _fixed("sign", 0, f"{token.kind[0]} for {token.text} in a hypothesis", text)


def _exclusions(original: Original) -> Iterator[Edit]:
    """Of the witness, along each variable in which its neighbours do not fail."""
    statement = original.statement
    point = {x: original.witness.point[x.value] for x in statement.variables}
    for count, domain in enumerate(statement.domains):
        x, value = domain.variable, point[domain.variable]
        step = fmpq(1, 1 if domain.is_integer else 10**6)
        if any(witness_at(statement, {**point, x: value + move}) for move in (step, -step)):
            continue
        if not any(domain.brackets[side] in "[]" and end_of(domain, side) is value for side in (0, 1)):
            yield _fixed("point", 0.001, f"without {x} = {value}", original.assuming(relation(x, "!=", value)))
        elif not domain.is_integer:
            opened = tuple(d if d.is_integer else d._replace(brackets="()") for d in statement.domains)
            yield _fixed("point", 0.003, "without the ends", original.with_domains(statement._replace(domains=opened)))
        for y in statement.variables[:count]:
            if point[y] is value:
                yield _fixed("point", 0.002, f"without {x} = {y}", original.assuming(relation(x, "!=", y)))


def _hypotheses(original: Original) -> Iterator[Edit]:
    """What the subterm that has no value needs; and an order between two variables that the witness breaks."""
    witness, variables = original.witness, original.statement.variables
    if witness.verdict == "undefined" and witness.subterm is not None and witness.subterm.free <= set(variables):
        for condition in (c.args[0] if c.op == "or" else c for c in own_conditions(witness.subterm)):
            yield _fixed("hypothesis", 0.5, f"where {condition}", original.assuming(condition))
    for first, second in permutations(original.statement.domains[:4], 2):
        x, y = first.variable, second.variable
        is_tied = {x, y} & (first.lo.free | first.hi.free | second.lo.free | second.hi.free)
        if not is_tied and (value_of(witness.point[x.value] - witness.point[y.value]) or 0) > 0:
            yield _fixed("hypothesis", 1.1, f"where {x} <= {y}", original.assuming(relation(x, "<=", y)))


def _starts(original: Original) -> Iterator[Edit]:
    """A sum or a product without its first term."""
    clauses = original.clauses
    for match in re.finditer(r",\s*[^\W\d]\w*\s*,\s*(\d{1,9})\s*,", clauses.claim):
        if _innermost_call(clauses.claim[: match.start()]) not in ("sum", "prod", "product"):
            continue
        start = str(int(match[1]) + 1)
        text = str(clauses._replace(claim=clauses.claim[: match.start(1)] + start + clauses.claim[match.end(1) :]))
        distance = 0.3 if original.witness.verdict == "undefined" else 1.5
        yield _fixed("range", distance, f"from {start} in place of {match[1]}", text)


def _innermost_call(start: str) -> str:
    """The name before the last bracket that the start of a text leaves open."""
    names = [""]
    for before, token in pairwise([Token("end", "", 0), *tokens_of(start)]):
        names = [*names, before.text] if token.kind == "(" else names[:-1] if token.kind == ")" else names
    return names[-1] if names else ""


def end_searches(original: Original, digits: int) -> Iterator[Search]:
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
        if not found or found[0].value is kept:
            return None
        moved = found[1].statement
        change = domains_text(moved.domains[frontier.index], scope=names_bound_in(original.text))
        return f"the range {change}", original.with_domains(moved), found[1]

    before, other = (None if is_infinite(end) or end.free else value_of(end) for end in (old, kept))
    if before is None:
        return Edit("range", 1.2 + is_point, prove)
    scale = (
        abs(before - other) if other is not None else max(abs(before), abs(frontier.first), fmpq(1)) + domain.is_integer
    )
    return Edit("range", float(abs(frontier.first - before) / (scale or 1)) + is_point, prove)
