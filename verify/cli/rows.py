"""Reads rows from the command line or a file, and answers each on a worker, printing as the answers come."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..kernel.clock import cpu_seconds
from ..kernel.errors import InputError
from ..workers import Stopped, Workers
from .progress import Progress
from .status import Status

Answer = dict[str, Any]
MAX_LINE_LENGTH = 4_000_000


class Row(NamedTuple):
    id: Any
    fields: dict[str, Any]
    line: int | None = None  # None for a row given on the command line
    error: str = ""

    def text(self, field: str = "statement") -> str:
        value = self.fields.get(field)
        if not isinstance(value, str):
            raise InputError(f'this row needs a text "{field}"')
        return value


def rows_of(options: Namespace, field: str = "statement") -> Iterator[Row]:
    """The one row whose text is `options.<field>`, or the rows of `options.file`."""
    text = getattr(options, field)
    if (text is None) == (options.file is None):
        raise InputError(f"give either a {field} or --file F")
    if text is not None:
        return iter([Row(1, {field: text})])
    rows = read_rows(options.file, field)
    if (first := next(rows, None)) is None:
        raise InputError(f"{options.file} holds no rows")
    return chain([first], rows)


def statement_of(row: Row, options: Namespace) -> str:
    """The row's text in the statement language. It is LaTeX with `--latex`, or if the row has the field `latex`."""
    has_latex = "latex" in row.fields and "statement" not in row.fields
    if not has_latex and not getattr(options, "latex", False):
        return row.text()
    from ..language.latex import read_latex

    return read_latex(row.text("latex" if has_latex else "statement"))


def read_rows(path: Path, field: str = "statement") -> Iterator[Row]:
    """Lines of text, or JSON objects. A row with no `id` has its line number for one."""
    with open(sys.stdin.fileno() if str(path) == "-" else path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                while line and not line.endswith("\n"):
                    line = file.readline(MAX_LINE_LENGTH)
                yield Row(number, {}, number, f"line {number}: a line may have {MAX_LINE_LENGTH} characters")
                continue
            if "\0" in line:
                raise InputError(f"{path} is not UTF-8 text", number, hint="save it as UTF-8")
            content = line.strip()
            if not content or content.startswith("#"):
                continue
            if "\ufffd" in line.partition("#")[0]:
                yield Row(number, {}, number, f"line {number}: this is not UTF-8 text; save the file as UTF-8")
            elif path.suffix.lower() == ".jsonl" or content.startswith('{"'):
                yield _json_row(content, number)
            else:
                yield Row(number, {field: line.partition("#")[0].rstrip()}, number)


def _json_row(content: str, number: int) -> Row:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        return Row(number, {}, number, f"line {number}: this is not JSON: {getattr(error, 'msg', 'it is too large')}")
    if not isinstance(fields, dict):
        return Row(number, {}, number, f"line {number}: expected a JSON object")
    return Row(fields.get("id", number), fields, number)


def answer_rows(
    options: Namespace,
    rows: Iterable[Row],
    answer: Callable[[Row, Namespace], Answer],
    show: Callable[[Answer], str] | None,
    *,
    status: Callable[[Answer], Status] = lambda answer: Status.of(answer.get("verdict", "")),
    unanswered: Answer | None = None,
    collect: Callable[[Answer], None] = lambda answer: None,
) -> Status:
    """Runs `answer`, a module-level function, for each row, and prints its result as JSON or through `show`.

    `id` and `seconds` are added, and an `InputError` becomes `{"id", "error"}`. Keys that start with `_` are for
    `show` and `status` alone. A row whose worker hangs or dies gives `unanswered` with a `reason`.
    The texts in `_files` are stored under their names in `options.out`, since a worker may be on another machine.
    `collect` gets each answer too, for a plot or for a table, which needs no `show`.
    """
    worst, counts = Status.OK, Counter[str]()
    is_single = getattr(options, "file", None) is None
    workers = Workers(1 if is_single and show else options.jobs, options.scheduler)
    with workers, Progress("checking") as progress:
        for row, result in workers.map(partial(_timed, answer, options), rows, options.timeout, progress.refresh):
            if isinstance(result, Stopped):
                blank = unanswered or {"verdict": "open"}
                result = {"id": row.id, **blank, "reason": result.reason, "seconds": round(result.seconds, 6)}
            for name, text in result.get("_files", {}).items():
                _store(options.out / name, text)
            progress.advance()
            worst = worst.worse(Status.BAD_INPUT if "error" in result else status(result))
            counts["bad" if "error" in result else result.get("verdict", "answered")] += 1
            progress.clear()
            collect(result)
            print_answer(options, row, result, show)
    if not is_single and not options.json:
        print(", ".join(f"{count} {word}" for word, count in counts.most_common()))
    return worst


def _store(path: Path, text: str) -> None:
    from ..certificates.files import store

    store(path, text)


def print_answer(options: Namespace, row: Row, answer: Answer, show: Callable[[Answer], str] | None) -> None:
    if options.json:
        print_json(answer)
    elif "error" in answer:
        place = "verify" if row.line is None else options.file
        print(f"{place}: {answer['error']}{answer.get('_excerpt', '')}", file=sys.stderr, flush=True)
    elif show:
        print(show(answer) if row.line is None else f"[{row.id}] {show(answer)}", flush=True)


def print_json(answer: Answer) -> None:
    print(json.dumps({key: value for key, value in answer.items() if not key.startswith("_")}), flush=True)


def error_answer(row: Row, error: InputError) -> Answer:
    """The error, placed in the row's file, with the text around it."""
    answer = {"id": row.id, "error": str(InputError(error.message, row.line or error.line, error.column, error.hint))}
    lines = str(row.fields.get("statement", row.fields.get("latex", ""))).split("\n")
    if error.line and error.column and error.line <= len(lines) and lines[error.line - 1]:
        start = max(error.column - 60, 0)
        answer["_excerpt"] = f"\n  {lines[error.line - 1][start : start + 100]}\n  {'^':>{error.column - start}}"
    return answer


def _timed(answer: Callable[[Row, Namespace], Answer], options: Namespace, row: Row) -> Answer:
    if row.error:
        return {"id": row.id, "error": row.error}
    start = cpu_seconds()
    try:
        result = answer(row, options)
    except InputError as error:
        return error_answer(row, error)
    except OSError as error:
        return {"id": row.id, "error": f"{error.filename}: {error.strerror}"}
    return {"id": row.id, **result, "seconds": round(cpu_seconds() - start, 6)}
