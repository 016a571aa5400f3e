"""`verify audit`: audits papers, keeps their certificates and prints the findings."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import papers
from ..audit.loading import load_papers
from ..audit.paper import Paper
from ..audit.results import Audit, Item, Result
from ..audit.runner import Settings, run_audit, run_variant
from ..kernel.errors import InputError
from ..report.files import report_path, write_report
from ..report.terminal import printable
from ..workers import Workers
from ..workers.local import collect_rarely
from .options import add_json, add_out, add_workers
from .progress import Progress
from .rows import print_json
from .status import Status


def configure(parser: ArgumentParser) -> None:
    bundled = ", ".join(papers.names())
    parser.add_argument("sources", nargs="*", metavar="NAME|PATH", help=f"a Python file or folder (default: {bundled})")
    parser.add_argument(
        "--only", action="append", default=[], metavar="LABEL", help="this check or item, with what it cites"
    )
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="show what another value of a constant changes"
    )
    parser.add_argument("--retry", action="store_true", help="search again for what was left open")
    parser.add_argument("--fresh", action="store_true", help="search again for everything")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every check, not only the findings")
    parser.add_argument(
        "--report", action="append", default=[], type=report_path, metavar="FILE", help="write FILE.html, .md or .tex"
    )
    add_out(parser, Path("certificates"))
    add_json(parser)
    add_workers(parser)


def run(options: Namespace) -> int:
    collect_rarely()
    audits = [_audit(paper, options) for paper in _papers(options)]
    for audit in audits:
        _print(audit, options)
    for path in options.report:
        write_report(audits, path, options.jobs)
        print(f"Wrote {path}.", file=sys.stderr if options.json else sys.stdout)
    status = Status.OK
    for audit in audits:
        status = status.worse(status_of(audit))
    return status


def _papers(options: Namespace) -> list[Paper]:
    loaded = list(dict.fromkeys(paper for source in options.sources or papers.names() for paper in load_papers(source)))
    names = [paper.name for paper in loaded]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two papers are called {repeated[0]}", hint="their certificates would share a folder")
    return loaded


def _audit(paper: Paper, options: Namespace) -> Audit:
    only = tuple(options.only)
    settings = Settings(options.out, options.timeout, only, options.retry, options.fresh, papers.CERTIFICATES)
    with Workers(options.jobs, options.scheduler) as workers, Progress(paper.name) as progress:
        if options.set:
            return run_variant(paper, _values(options.set), workers, settings)
        return run_audit(paper, workers, settings, progress.update)


def _values(assignments: list[str]) -> dict[str, str]:
    pairs = [[part.strip() for part in text.partition("=")] for text in assignments]
    if not all(name and value for name, _, value in pairs):
        raise InputError("--set takes NAME=VALUE", hint="write, say, --set c=1/32")
    return {name: value for name, _, value in pairs}


def _print(audit: Audit, options: Namespace) -> None:
    if not options.json:
        from ..report.findings import print_audit

        print_audit(audit, every_check=options.verbose)
        print(f"Certificates are in {options.out / audit.name}.\n")
        return
    for item in audit.items:
        print_json(_row(audit, item))
    # What sets the exit status and may belong to no item.
    unexpected = [f"{r.label}: {r.error or r.status}" for r in audit.results.values() if not r.is_as_declared]
    for message in unexpected + audit.problems + list(map(str, audit.changes)):
        print(printable(f"{audit.name}: {message}"), file=sys.stderr)


def _row(audit: Audit, item: Item) -> dict[str, object]:
    results = [audit[label] for label in item.checks]
    witnesses = [r.witness for r in results if r.is_printed and r.witness is not None and r.status == item.status]
    known = {
        "unproved": item.unproved,
        "reason": item.reason,
        "witness": witnesses and witnesses[0],
        "vacuous": any(result.is_printed and result.may_be_vacuous for result in results),
    }
    return {
        "paper": audit.name,
        "item": item.name,
        "status": item.status,
        "assumes": item.assumes,
        **{key: value for key, value in known.items() if value},
        "checks": {result.label: "gap" if result.kind == "gap" else result.status for result in results},
    }


def status_of(audit: Audit) -> Status:
    """An erratum that fails, evidence and a conjecture are as declared, and leave the status 0."""
    status = Status.FAILED if audit.problems else Status.OK
    for result in audit.results.values():
        status = status.worse(_status_of_check(result))
    return status.worse(Status.OPEN) if audit.uncovered else status


def _status_of_check(result: Result) -> Status:
    if result.is_as_declared:
        return Status.OK
    if result.error:
        return Status.BAD_INPUT
    return Status.OPEN if result.verdict == "open" and not result.experiment else Status.FAILED
