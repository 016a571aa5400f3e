"""`verify fuzz`: hunts for a counterexample with Hypothesis."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..falsify.fuzzing import fuzz
from .evidence import answer_of, evaluable, show
from .options import add_json, add_latex, add_statements, add_workers, positive_integer
from .rows import Answer, Row, answer_rows, rows_of


def configure(parser: ArgumentParser) -> None:
    add_statements(parser)
    add_latex(parser)
    parser.add_argument("--examples", type=positive_integer, default=500, metavar="N", help="points (default: 500)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed tries other points (default: 0)")
    add_json(parser)
    add_workers(parser)


def run(options: Namespace) -> int:
    return answer_rows(options, rows_of(options), _answer, show)


def _answer(row: Row, options: Namespace) -> Answer:
    report = fuzz(evaluable(row, options), examples=options.examples, seed=options.seed, timeout=0.9 * options.timeout)
    paste = {"paste": report.paste} if report.paste else {}
    return answer_of(report.witness, str(report)) | {"fuzz": {"examples": report.examples, "held": report.held}} | paste
