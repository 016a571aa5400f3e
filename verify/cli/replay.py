"""`verify replay`: checks certificates with the kernel alone."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from ..certificates.collection import Replayed, paths_under, replay_files, replay_text
from ..certificates.format import Certificate
from ..kernel.boxes.engines import replay_threads, use_arb_alone
from ..report.terminal import VACUOUS, failure, printable
from ..workers import Stopped, Workers, cores
from .options import add_json, add_workers
from .progress import Progress
from .rows import print_json
from .status import Status


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="certificate files, or folders of them")
    parser.add_argument("--arb", action="store_true", help="use Arb alone, and no floating-point arithmetic")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every certificate of a folder")
    add_json(parser)
    add_workers(parser, timeout=60)


def run(options: Namespace) -> int:
    paths = paths_under(options.paths)
    with Workers(options.jobs, options.scheduler) as workers, Progress("replaying", len(paths)) as progress:

        def replay_each(files: Iterable[tuple[Path, str]]) -> Iterator[tuple[Path, Certificate | str]]:
            work = partial(_replay, options.arb, max(1, (options.jobs or cores()) // len(paths)))
            for (path, _), outcome in workers.map(work, files, options.timeout, progress.refresh):
                progress.advance()
                yield path, outcome.reason if isinstance(outcome, Stopped) else outcome

        replayed = replay_files(paths, replay_each)
    for one in replayed:
        if options.json:
            print_json(_row(one))
        elif one.error or _is_restated(one) or _disagrees(one) or options.verbose or one.path in options.paths:
            print(printable(_describe(one)))
    if not options.json:
        counts = Counter(map(_outcome, replayed))
        print(f"{len(replayed)} in all: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    if any(one.error for one in replayed):
        return Status.FAILED
    return Status.OPEN if any(map(_is_restated, replayed)) else Status.OK


def _is_restated(one: Replayed) -> bool:
    return "stored_as" in one.certificate.recorded


def _disagrees(one: Replayed) -> bool:
    """It records an experiment that failed, or assumptions that contradict each other."""
    return one.certificate.recorded.get("agrees") is False


def _replay(in_arb: bool, threads: int, file: tuple[Path, str]) -> Certificate | str:
    replay_threads.set(threads)
    if in_arb:
        use_arb_alone()
    return replay_text(file[1])


def _outcome(one: Replayed) -> str:
    verdict = one.certificate.verdict
    if one.error:
        return "rejected"
    if _is_restated(one):
        return "restated"
    if verdict == "open" and "experiment" in one.certificate.recorded:
        return f"{'failed' if _disagrees(one) else 'evidence'} (recorded, not checked)"
    if verdict in ("open", "assumed"):
        return f"{verdict} (recorded, not checked)"
    return "proved under assumptions" if verdict == "proved" and one.assumes else verdict


def _describe(one: Replayed) -> str:
    if one.error:
        return f"{one.path}: rejected: {one.error}"
    certificate = one.certificate
    lines = [f"{one.path}: {_outcome(one)}{VACUOUS * ('vacuous' in certificate.recorded)}", certificate.statement]
    if fields := certificate.asymptotic:
        from ..constants.wording import reading_of, settled_by

        lines[1:] = [reading_of(fields), settled_by(fields) if certificate.is_settled else ""]
    if found := certificate.witness:
        lines.append(failure(certificate.verdict, found["point"], found.get("sides", ()), found.get("subterm", "")))
    if _is_restated(one):
        lines.append(f"That is {certificate.verdict}. The stored text may mean something else: decide it again.")
    if one.assumes:
        lines.append(f"assumes {', '.join(one.assumes)}")
    if certificate.instances:
        lines.append(f"{len(certificate.instances)} instances proved")
    if "experiment" in certificate.recorded:
        lines.append(f"recorded: {certificate.recorded['experiment']}")
    return "\n  ".join(filter(None, lines))


def _row(one: Replayed) -> dict[str, object]:
    if one.error:
        return {"file": str(one.path), "replays": False, "error": one.error}
    certificate = one.certificate
    checked = {key: value for key, value in certificate.asymptotic.items() if key != "written"}
    return {
        "file": str(one.path),
        "replays": True,
        "label": certificate.label,
        "statement": certificate.statement,
        "verdict": certificate.verdict,
        **({"asymptotic": checked} if checked else {}),
        **({"agrees": False} if _disagrees(one) else {}),
        "assumes": one.assumes,
        "instances": len(certificate.instances),
        "recorded": list(certificate.recorded),
    }
