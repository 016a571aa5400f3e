"""`verify read`: shows how an input is read, in the statement language."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..kernel.errors import InputError
from ..kernel.parser import parse
from .options import add_json, add_latex, add_statements
from .rows import Answer, Row, error_answer, print_answer, rows_of, statement_of
from .status import Status


def configure(parser: ArgumentParser) -> None:
    add_statements(parser)
    add_latex(parser)
    add_json(parser)


def run(options: Namespace) -> int:
    worst = Status.OK
    for row in rows_of(options):
        answer = _answer(row, options)
        print_answer(options, row, answer, lambda answer: str(answer["statement"]))
        worst = Status.BAD_INPUT if "error" in answer else worst
    return worst


def _answer(row: Row, options: Namespace) -> Answer:
    if row.error:
        return {"id": row.id, "error": row.error}
    try:
        text = statement_of(row, options)
        return {
            "id": row.id,
            "statement": str(parse(text)) if text == row.fields.get("statement") and not options.latex else text,
        }
    except InputError as error:
        return error_answer(row, error)
