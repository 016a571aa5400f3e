"""`verify threshold`: the least n, or the widest range, from which a claim holds."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..budget import Budget
from ..constants.proving import Prover
from ..constants.thresholds import find_threshold
from ..constants.wording import describe_threshold
from .certified import SEARCH_SHARE, certificates_of, with_certificates
from .options import add_digits, add_json, add_latex, add_out, add_statements, add_workers
from .rows import Answer, Row, answer_rows, rows_of, statement_of


def configure(parser: ArgumentParser) -> None:
    add_statements(parser)
    add_latex(parser)
    parser.add_argument("--variable", metavar="NAME", help="whose range is sought (default: the one that is unbounded)")
    add_digits(parser, 6)
    add_out(parser)
    add_json(parser)
    add_workers(parser)


def run(options: Namespace) -> int:
    return answer_rows(options, rows_of(options), _answer, _show)


def _answer(row: Row, options: Namespace) -> Answer:
    name = row.text("variable") if "variable" in row.fields else options.variable
    budget = Budget(SEARCH_SHARE * options.timeout)
    found = find_threshold(statement_of(row, options), name, options.digits, budget, Prover())
    return found.to_json() | certificates_of(options, found.parts)


def _show(answer: Answer) -> str:
    return with_certificates(describe_threshold(answer), answer)
