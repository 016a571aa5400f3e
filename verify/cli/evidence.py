"""What `verify grid` and `verify fuzz` share. Without a witness their verdict is `open`."""

from __future__ import annotations

from argparse import Namespace

from ..falsify import is_opaque
from ..kernel.errors import InputError
from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..kernel.witness import Witness
from ..report.terminal import failure, printable
from .rows import Answer, Row, statement_of


def evaluable(row: Row, options: Namespace) -> Statement:
    statement = parse(statement_of(row, options))
    if is_opaque(statement):
        raise InputError("a statement about an unknown function has no values to try")
    return statement


def answer_of(witness: Witness | None, evidence: str) -> Answer:
    if witness is None:
        return {"verdict": "open", "reason": evidence}
    found = witness.to_json()
    return {"witness": found.pop("point"), **found}


def show(answer: Answer) -> str:
    if answer["verdict"] == "open":
        return printable(f"open: {answer['reason']}")
    found = failure(answer["verdict"], answer["witness"], answer.get("sides", ()), answer.get("subterm", ""))
    return printable("\n  ".join(filter(None, (found, answer.get("paste")))))
