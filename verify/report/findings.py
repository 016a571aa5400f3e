"""An audit as tables for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from ..audit.results import Audit, Result
from .terminal import PARTIAL, outcome, printable, status_word

_COLOURS = {"refuted": "red", "undefined": "red", "error": "red", "proved": "green", "definition": "dim"}


def print_audit(audit: Audit, *, every_check: bool = False) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    console.print(_text(audit.name if audit.title == audit.name else f"{audit.name}: {audit.title}", "bold"))
    listed = [r for r in audit.results.values() if r.kind != "definition"] if every_check else audit.findings
    if listed:
        table = _table("Check", "Status", "Finding" if not every_check else "Outcome", show_lines=True)
        for result in listed:
            table.add_row(_text(result.label), _status(status_word(result)), Group(*_details(result, audit)))
        console.print(table)
    if audit.items:
        table = _table("Status", "Count", "Items")
        for status, count in audit.counts.items():
            names = abridged(item.name for item in audit.items if item.status == status)
            table.add_row(_status(status), str(count), _text(names))
        console.print(table)
    for ground, rests_on_unproved in (("named assumptions", False), ("steps that are not proved", True)):
        resting = (i for i in audit.items if i.status == "proved" and i.assumes)
        if names := abridged(item.name for item in resting if bool(item.unproved) == rests_on_unproved):
            console.print(_text(f"Proved from {ground}: {names}"))
    if audit.constants:
        table = _table("Constant", "Number", "Value")
        for name, value, _, _ in audit.constants:
            table.add_row(_text(name), _text(audit.values.get(name, "")), _text(value))
        console.print(table)
    for change in audit.changes:
        console.print(_text(f"change: {change}", "bold" if change.kind != "moves" else ""))
    for problem in audit.problems:
        console.print(_text(f"problem: {problem}", "bold red"))
    if audit.is_partial:
        console.print(PARTIAL)
    proved = [result for result in audit.results.values() if result.status == "proved"]
    console.print(
        f"{len(proved)} checks proved, {sum(result.is_complete for result in proved)} of them with no assumption."
        f" {audit.replayed} certificates replayed, {audit.searched} checks searched."
    )


def abridged(names: Iterable[str]) -> str:
    """`(1), (2), (3)` as `(1)-(3)`."""

    def run_of(entry: tuple[int, str]) -> object:
        return int(entry[1][1:-1]) - entry[0] if re.fullmatch(r"\([0-9]{1,9}\)", entry[1]) else entry

    runs = [[name for _, name in run] for _, run in groupby(enumerate(names), run_of)]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def _details(result: Result, audit: Audit) -> Iterator[Text]:
    if result.text:
        yield _text(result.brief, "dim")
    if result.kind != "gap":
        yield _text(outcome(result))
    if result.kind == "erratum" and not result.is_as_declared and not result.error:
        yield _text("It is declared to be an erratum, but has no witness.", "bold")
    if result.note and (result.kind in ("erratum", "gap") or not result.text):
        yield _text(" ".join(result.note.split()))
    for repair in (audit[label] for label in result.repairs):
        what = repair.brief if result.kind == "erratum" else repair.label
        yield Text.assemble("Repair (", _status(status_word(repair)), "): ", _text(what))
    if result.survives:
        yield _text(result.survives, "italic")


def _table(*headers: str, show_lines: bool = False) -> Table:
    table = Table(box=box.HORIZONTALS, show_lines=show_lines, pad_edge=False)
    for header in headers:
        is_last = header == headers[-1]
        table.add_column(
            header, overflow="fold", max_width=None if is_last else 22, no_wrap=header != "Check" and not is_last
        )
    return table


def _status(word: str) -> Text:
    return Text(word, _COLOURS.get(word, "yellow"))


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
