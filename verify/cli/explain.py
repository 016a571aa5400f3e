"""`verify explain`: a certificate's proof, or its witness, in a few lines."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from ..certificates.checking import replay
from ..certificates.collection import paths_under
from ..certificates.files import read_text
from ..constants.wording import reading_of, settled_by
from ..explanation import as_text, explain_certificate
from ..kernel.errors import Rejected
from ..report.terminal import VACUOUS, failure, printable
from ..workers import Stopped, Workers
from .options import add_json, add_workers
from .rows import print_json
from .status import Status


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="CERTIFICATE", help="files, or folders of them")
    parser.add_argument("--full", action="store_true", help="leave out no line, and shorten no formula")
    add_json(parser)
    add_workers(parser, timeout=60)


def run(options: Namespace) -> int:
    paths, status = paths_under(options.paths), Status.OK
    with Workers(options.jobs, options.scheduler) as workers:
        outcomes = dict(workers.map(partial(_explained, options.full), paths, options.timeout))
    for path in paths:
        outcome = outcomes[path]
        outcome = outcome.reason if isinstance(outcome, Stopped) else outcome
        status = Status.FAILED if isinstance(outcome, str) else status
        if options.json:
            print_json({"file": str(path), "error" if isinstance(outcome, str) else "explanation": outcome})
        elif isinstance(outcome, str):
            print(printable(f"{path}: rejected: {outcome}"))
        else:
            print(printable(f"{path}: " * (len(paths) > 1) + "\n  ".join(outcome)))
    return status


def _explained(in_full: bool, path: Path) -> list[str] | str:
    """The lines, or why the certificate does not replay."""
    try:
        certificate = replay(read_text(path))
    except (Rejected, OSError) as error:
        return str(error)
    fields = certificate.asymptotic
    lines = [certificate.statement or (reading_of(fields) if fields else certificate.label)]
    if fields and certificate.verdict == "refuted":
        return [*lines, f"refuted: {settled_by(fields)}"]
    if found := certificate.witness:
        return [*lines, failure(certificate.verdict, found["point"], found.get("sides", ()), found.get("subterm", ""))]
    if certificate.verdict != "proved":
        return [*lines, ": ".join(filter(None, (certificate.verdict, certificate.recorded.get("reason"))))]
    taken = [*(cited["label"] for cited in certificate.cites), *certificate.assumes]
    lines += [f"It takes as given: {', '.join(taken)}."] if taken else []
    lines += [f"It is proved{VACUOUS}."] * ("vacuous" in certificate.recorded)
    return lines + as_text(explain_certificate(certificate), in_full=in_full)
