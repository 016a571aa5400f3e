"""The field `asymptotic` of a certificate: a claim with hidden constants, and the choices that settle it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..kernel.asymptotics import Asymptotic
from ..kernel.errors import InputError, Rejected, require
from ..kernel.parser import parse, scope_of
from ..kernel.printer import show, show_statement
from ..kernel.statements import Statement
from ..kernel.terms import Term, var
from .format import Json
from .steps import read_term


def fields_of(claim: Asymptotic, written: str = "", **choices: Mapping[Term, Term]) -> Json:
    """`choices` are `values` and `thresholds`, or a `sequence`."""
    fields = {
        "written": written,
        "claim": show_statement(claim.statement.formula),
        "constants": [c.value for c in claim.constants],
        "parameters": [x.value for x in claim.parameters],
        **{
            key: {x.value: show(value, claim.statement.variables) for x, value in values.items()}
            for key, values in {"limits": claim.limits, **choices}.items()
        },
    }
    return {key: value for key, value in fields.items() if value}


def statement_needed(fields: Json, verdict: str) -> Statement:
    """The statement whose proof gives the claim this verdict, which is `proved` or `refuted`."""
    constants = tuple(map(var, fields.get("constants", ())))
    try:
        statement = parse(fields.get("claim", ""), scope_of(constants))
    except InputError as error:
        raise Rejected(f"its asymptotic claim cannot be read: {error}") from None
    known = {x.value: x for x in (*statement.variables, *constants)}

    def named(name: str) -> Term:
        require(name in known, f"its asymptotic claim has no variable {name}")
        return known[name]

    def terms(key: str, *more: Any) -> dict[Term, Term]:
        scope = scope_of([*known.values(), *more])
        return {named(name): read_term(text, scope, name) for name, text in fields.get(key, {}).items()}

    claim = Asymptotic(statement, constants, tuple(map(named, fields.get("parameters", ()))), terms("limits"))
    if verdict == "proved":
        return claim.explicit(terms("values"), terms("thresholds"))
    sequence = terms("sequence", claim.counter)
    needed = claim.along(sequence, fields.get("from", 1))
    require(claim.fails_along(sequence), "its claim is not shown to fail along its sequence")
    return needed
