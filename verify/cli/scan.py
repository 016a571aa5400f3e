"""`verify scan`: lists a manuscript's displayed relations and writes a starter audit."""

from __future__ import annotations

import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..manuscript.chains import Reading, read_links
from ..manuscript.document import Display, Document, read_document
from ..manuscript.starter import starter_audit
from .options import add_json
from .rows import Answer, print_json
from .status import Status


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("manuscript", type=Path, help="a .tex file, or Markdown or text with $$")
    parser.add_argument(
        "--out", type=Path, metavar="PATH", help="the starter audit, or its folder (default: audit_NAME.py)"
    )
    parser.add_argument("--no-audit", action="store_true", help="only list the relations")
    add_json(parser)


def run(options: Namespace) -> int:
    document = read_document(options.manuscript)
    readings = read_links(document)
    own: dict[str, list[Reading]] = {display.name: [] for display in document.displays}
    for reading in readings:
        for name in reading.covers:
            own[name].append(reading)
    for display in document.displays:
        if options.json:
            print_json(_record(display, own[display.name]))
        else:
            print("\n".join(map(_printable, _lines(display, own[display.name]))))
    for place, phrase in document.flags:
        if options.json:
            print_json({"file": place.file, "line": place.line, "flag": phrase})
        else:
            print(_printable(f'{place}: "{phrase}" leaves a constant unstated'))
    for place, problem in document.problems:
        if options.json:
            print_json({"file": place.file, "line": place.line, "error": problem})
        print(_printable(f"{place}: {problem}"), file=sys.stderr)
    closing = [_summary(document, readings)]
    if document.displays and not options.no_audit:
        closing.append(_write_audit(document, readings, options.out))
    print("\n".join(closing), file=sys.stderr if options.json else sys.stdout)
    return Status.BAD_INPUT if document.problems else Status.OK


def _printable(line: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in line)


def _record(display: Display, readings: list[Reading]) -> Answer:
    links = [
        {"label": r.label, "line": r.place.line, **({"unread": r.problem} if r.problem else {"statement": r.statement})}
        for r in readings
    ]
    return {
        "item": display.name,
        "number": display.number or None,
        "label": display.label or None,
        "file": display.place.file,
        "line": display.place.line,
        "within": display.within[0] if display.within else None,
        "latex": r" \\ ".join(row.text for row in display.rows),
        "links": links,
        "flags": _flags(display, readings),
    }


def _flags(display: Display, readings: list[Reading]) -> list[str]:
    return list(dict.fromkeys([*display.flags, *(flag for reading in readings for flag in reading.flags)]))


def _lines(display: Display, readings: list[Reading]) -> list[str]:
    words = [display.name, f"({display.number})" if display.label and display.number else "", str(display.place)]
    words += [f"{'proof of ' * display.is_in_proof}{title}" for title in display.within[:1]]
    lines = ["  ".join(filter(None, [*words, *(f"[{flag}]" for flag in _flags(display, readings))]))]
    for reading in readings:
        if reading.display is not display:
            lines.append(f"    part of {reading.label}")
        else:
            link = reading.label.removeprefix(display.name).strip()
            lines.append(f"    {link}{': ' * bool(link)}{reading.statement or f'not read: {reading.problem}'}")
    return lines


def _summary(document: Document, readings: list[Reading]) -> str:
    displays = document.displays
    if not displays:
        return r"no displays found: they are written with $$...$$, \[...\] or an environment such as equation or align"
    numbered, unread = sum(bool(d.number) for d in displays), sum(bool(r.problem) for r in readings)
    return f"displays: {len(displays)} ({numbered} numbered); links: {len(readings) - unread} read, {unread} not read"


def _write_audit(document: Document, readings: list[Reading], out: Path | None) -> str:
    name = "audit_" + "".join(c if c.isalnum() else "_" for c in document.path.stem) + ".py"
    path = out if out and out.suffix == ".py" else (out or Path()) / name
    text = starter_audit(document, readings, path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return f"kept {path} as it is: an audit reads its manuscript again each time that it runs"
    except OSError:
        path.unlink(missing_ok=True)  # Half a file would be kept by the next scan.
        raise
    return f"wrote {path}: fill in its domains, then run `verify audit {shlex.quote(str(path))}`"
