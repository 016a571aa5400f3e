"""`verify grid`: evaluates statements rigorously on a grid."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..budget import Budget
from ..falsify.grids import certify_grid
from ..falsify.second_opinion import Disagreement
from ..kernel.errors import InputError
from .evidence import answer_of, evaluable, show
from .options import add_json, add_latex, add_statements, add_workers, positive_integer
from .plotting import add_plot, answer_and_plot
from .rows import Answer, Row, rows_of


def configure(parser: ArgumentParser) -> None:
    add_statements(parser)
    add_latex(parser)
    parser.add_argument(
        "--axis",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help='a variable\'s values: "n=1..100", "x=linspace(0, 1, 101)", "x=geomspace(1e-9, 1, 50)" or "x=0, 1/2, pi"',
    )
    parser.add_argument(
        "--points",
        type=positive_integer,
        default=1_000,
        metavar="N",
        help="points for the other variables (default: 1000)",
    )
    parser.add_argument("--arb", action="store_true", help="use Arb alone, even on a large grid")
    add_plot(parser)
    add_json(parser)
    add_workers(parser)


def run(options: Namespace) -> int:
    _axes(options)
    return answer_and_plot(options, rows_of(options), _answer, show)


def _axes(options: Namespace) -> dict[str, str]:
    axes = {}
    for text in options.axis:
        name, equals, values = (part.strip() for part in text.partition("="))
        if not equals or name in axes:
            raise InputError(f"--axis {text!r}: give NAME=VALUES, once for each variable")
        axes[name] = values
    return axes


def _answer(row: Row, options: Namespace) -> Answer:
    statement, budget = evaluable(row, options), Budget(0.9 * options.timeout)
    try:
        grid = certify_grid(statement, _axes(options), points=options.points, budget=budget, arb_only=options.arb)
    except Disagreement as error:
        return {"error": str(error)}
    return answer_of(grid.witness, str(grid)) | {"grid": grid.to_json()}
