"""The summary that is kept beside a paper's certificates: every item, constant and check, with its outcome."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..audit.results import Audit, Result
from .terminal import outcome


def summary(audit: Audit) -> str:
    counts = ", ".join(f"{count} {status}" for status, count in audit.counts.items())
    checks = [result for result in audit.results.values() if result.kind not in ("definition", "gap")]
    items = ([item.name, item.status, ", ".join(item.assumes)] for item in audit.items)
    constants = ([plain(c.name), code(c.value), plain(c.note), plain(", ".join(c.checks))] for c in audit.constants)
    sections = [
        f"# {plain(audit.title)}\n\nWritten by `verify audit` from the certificates here. Items: {counts}.\n",
        _table("Problems", ["Problem"], ([plain(problem)] for problem in audit.problems)),
        _table("Findings", ["Check", "Finding", "Repair", "Consequence"], map(_finding, audit.findings)),
        _table("Items", ["Item", "Status", "Assumes"], (list(map(plain, row)) for row in items)),
        _table("Constants", ["Name", "Value", "Note", "Used in"], constants),
        _table("Checks", ["Check", "Statement", "Outcome", "Least margin on the grid"], map(_check, checks)),
        _table("Definitions", ["Definition"], ([code(text)] for text in audit.definitions)),
    ]
    return "\n".join(filter(None, sections))


def _finding(result: Result) -> list[str]:
    found = result.note if result.kind == "gap" else f"{outcome(result)}. {result.note}"
    return list(map(plain, (result.label, found, ", ".join(result.repairs), result.survives)))


def _check(result: Result) -> list[str]:
    label = f"[{plain(result.label)}]({result.path.name})" if result.path else plain(result.label)
    statement = code(result.brief) if result.text else plain(result.note)
    return [label, statement, plain(outcome(result)), plain(str((result.grid or {}).get("margin", "")))]


def _table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in rows]
    return f"## {title}\n\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}\n{''.join(lines)}" if lines else ""


def plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", " ".join(text.split()))


def code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").replace("|", "\\|").split()) + "`"
