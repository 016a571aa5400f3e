"""The option `--plot`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

from ..kernel.errors import InputError
from .rows import Answer, Row, answer_rows, rows_of, statement_of
from .status import Status

SUFFIXES = (".png", ".svg", ".pdf")
VIEWS = ("sides", "margin", "ratio")


def add_plot(parser: ArgumentParser, *, views: bool = True) -> None:
    parser.add_argument("--plot", type=_plot_path, metavar="FILE", help="draw it in FILE.png, .svg or .pdf")
    if views:
        parser.add_argument(
            "--view", action="append", choices=VIEWS, help="what to draw (default: the sides and the margin)"
        )


def _plot_path(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() not in SUFFIXES:
        raise ArgumentTypeError(f"a plot's name ends in {', '.join(SUFFIXES)}, and {text!r} does not")
    if not path.parent.is_dir():
        raise ArgumentTypeError(f"there is no folder {path.parent}")
    return path


def check_plot(options: Namespace) -> None:
    """Before any search."""
    if getattr(options, "plot", None) is None:
        return
    if options.file is not None:
        raise InputError("--plot draws one statement, not a file of them")
    if find_spec("matplotlib") is None:
        raise InputError("--plot needs matplotlib", hint="install the extra: pip install 'verify-lemmas[plot]'")


def answer_and_plot(
    options: Namespace, rows: Iterable[Row], answer: Callable[[Row, Namespace], Answer], show: Callable[[Answer], str]
) -> Status:
    """As `answer_rows`, for a command that takes statements."""
    check_plot(options)
    answers: list[Answer] = []
    status = answer_rows(
        options, rows, answer, show, collect=answers.append if getattr(options, "plot", None) else lambda _: None
    )
    if answers and "error" not in answers[0]:
        draw(options, "statement", statement_of(next(rows_of(options)), options), answers[0])
    return status


def draw(options: Namespace, subject: str, text: str, answer: Answer) -> None:
    """`subject` is `statement`, `bound` or `table`."""
    if options.plot is None or "error" in answer:
        return
    from ..constants import curves, plots

    if subject == "statement":
        drawing = curves.of_statement(text, answer, options.view)
    else:
        drawing = (curves.of_bound if subject == "bound" else curves.of_table)(text, answer)
    plots.save(drawing, options.plot)
    print(f"Wrote {options.plot}.", file=sys.stderr)
