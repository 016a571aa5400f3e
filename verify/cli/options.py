"""The options that commands share."""

from __future__ import annotations

import argparse
from pathlib import Path

MAX_TIMEOUT = 1_000_000


def add_statements(parser: argparse.ArgumentParser) -> None:
    """`options.statement` or `options.file`, for `rows.rows_of`."""
    parser.add_argument("statement", nargs="?", help='such as "log(1 + x) <= x for x in (-1, oo)"')
    add_file(parser)


def add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--file", type=Path, metavar="F", help="one input a line, or .jsonl rows; - is standard input")


def add_latex(parser: argparse.ArgumentParser) -> None:
    """For `rows.statement_of`."""
    parser.add_argument("--latex", action="store_true", help=r'the input is LaTeX: "\sin x \le x for x in [0, 1]"')


def add_digits(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument(
        "--digits", type=_digits, default=default, metavar="N", help=f"significant digits (default: {default})"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON Lines, and nothing else, on standard output")


def add_workers(parser: argparse.ArgumentParser, timeout: float = 10) -> None:
    parser.add_argument(
        "--timeout", type=_seconds, default=timeout, metavar="S", help=f"CPU seconds for each (default: {timeout:g})"
    )
    parser.add_argument("--jobs", type=positive_integer, metavar="N", help="worker processes (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the workers of this Dask scheduler")


def add_out(parser: argparse.ArgumentParser, default: Path | None = None) -> None:
    where = f" (default: {default})" if default else ""
    parser.add_argument("--out", type=Path, default=default, metavar="DIR", help=f"where certificates go{where}")


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive integer, found {text!r}")
    return int(text)


def _digits(text: str) -> int:
    from ..constants.decimals import MAX_DIGITS

    if len(text) > 9 or positive_integer(text) > MAX_DIGITS:
        raise argparse.ArgumentTypeError(f"expected at most {MAX_DIGITS} digits, found {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= MAX_TIMEOUT:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a positive number of seconds up to {MAX_TIMEOUT}, found {text!r}")
