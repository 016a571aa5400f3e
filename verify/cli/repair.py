"""`verify repair`: the nearest true statements to a false one."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..budget import Budget
from ..constants.repairs import find_repairs
from ..constants.wording import describe_repairs
from .certified import SEARCH_SHARE, certificates_of, with_certificates
from .options import add_digits, add_json, add_latex, add_out, add_statements, add_workers, positive_integer
from .rows import Answer, Row, answer_rows, rows_of, statement_of
from .status import Status


def configure(parser: ArgumentParser) -> None:
    add_statements(parser)
    add_latex(parser)
    add_digits(parser, 4)
    parser.add_argument("--count", type=positive_integer, default=3, metavar="N", help="repairs to offer (default: 3)")
    add_out(parser)
    add_json(parser)
    add_workers(parser)


def run(options: Namespace) -> int:
    unanswered = {"verdict": "open", "repairs": []}
    return answer_rows(options, rows_of(options), _answer, _show, status=_status, unanswered=unanswered)


def _answer(row: Row, options: Namespace) -> Answer:
    found = find_repairs(
        statement_of(row, options), options.digits, options.count, Budget(SEARCH_SHARE * options.timeout)
    )
    parts = {f"repair {count}": repair.settled for count, repair in enumerate(found.repairs, 1)}
    texts = dict(zip(parts, (repair.statement for repair in found.repairs), strict=True))
    return found.to_json() | certificates_of(options, parts, texts)


def _status(answer: Answer) -> Status:
    """A repair is what was asked for, so a false statement that has one is no failure."""
    return Status.OK if answer["repairs"] else Status.of(answer["verdict"])


def _show(answer: Answer) -> str:
    return with_certificates(describe_repairs(answer), answer)
