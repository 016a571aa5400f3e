"""Quantified facts that bound an unknown function, such as `0 <= a(k) <= 1 for k in 1..n`."""

from __future__ import annotations

from typing import NamedTuple

from ..statements import Statement
from ..terms import INT, REAL, RELATIONS, Term, conjuncts, make, substitute, subterms

_SIDES = {"<": (1,), "<=": (1,), ">": (0,), ">=": (0,), "==": (0, 1), "!=": ()}


class Envelope(NamedTuple):
    """Where the conditions hold, the value is a lower (0) or upper (1) bound. The arguments are bound variables."""

    application: Term
    side: int
    value: Term
    is_strict: bool
    conditions: tuple[Term, ...]

    def at(self, application: Term) -> Envelope:
        arguments = dict(zip(self.application.args, application.args, strict=True))
        value, *conditions = (substitute(t, arguments) for t in (self.value, *self.conditions))
        return Envelope(application, self.side, value, self.is_strict, tuple(conditions))

    def is_about(self, application: Term) -> bool:
        is_alike = (application.value, len(application.args)) == (self.application.value, len(self.application.args))
        return is_alike and all(arg.sort in (REAL, INT) for arg in application.args)

    @property
    def is_explicit(self) -> bool:
        return all(t.op != "opaque" for t in subterms(self.value, *self.conditions))


def envelopes_in(fact: Term) -> list[list[Envelope]]:
    """Those that each part of the fact's claim gives."""
    statement = Statement.of(fact)
    variables = statement.variables
    # An end that mentions its own or a later variable means an outer one of that name.
    is_plain = len(set(variables)) == len(variables) and all(
        x.sort in (REAL, INT) and (lo.free | hi.free).isdisjoint(variables[i:])
        for i, (x, lo, hi, _) in enumerate(statement.domains)
    )
    whole = [make("integer", x) for x in variables if x.sort == INT]
    inside = [condition for domain in statement.domains for condition in domain.conditions]
    conditions = (*whole, *inside, *statement.hypotheses)
    return [_read(part, variables, conditions) if is_plain else [] for part in conjuncts(statement.claim)]


def _read(claim: Term, variables: tuple[Term, ...], conditions: tuple[Term, ...]) -> list[Envelope]:
    for turn in (0, 1) if claim.op in RELATIONS else ():
        t, value = claim.args[turn], claim.args[1 - turn]
        bounds = [(side ^ turn, value) for side in _SIDES[claim.op]]
        if t.op == "abs" and bounds == [(1, value)]:
            t, bounds = t.args[0], [(1, value), (0, -value)]
        if t.op == "opaque" and len(t.args) == len(variables) and set(t.args) == set(variables):
            return [Envelope(t, side, bound, len(claim.op) == 1, conditions) for side, bound in bounds]
    return []
