"""Runs a paper's checks on workers and keeps their certificates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..certificates.files import certificates_in, file_names
from ..certificates.format import Certificate
from ..constants.flow import Flow
from ..kernel.errors import InputError
from ..workers import Stopped, Workers
from .assessment import Assessment
from .checks import Check, Citation, Value
from .consistency import consistency_job, problems_in
from .folder import Folder
from .jobs import Job, Planner
from .paper import CONSISTENCY, Paper
from .results import Audit
from .work import Done, work


class Settings(NamedTuple):
    out: Path | None = None  # certificates go to its folder with the paper's name
    timeout: float = 10
    only: tuple[str, ...] = ()  # labels or items
    retry: bool = False  # search again for what was left open
    fresh: bool = False  # keep no certificate
    shipped: Path | None = None  # another folder like `out`, which is only read


def run_audit(
    paper: Paper,
    workers: Workers,
    settings: Settings,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Audit:
    folder = settings.out and settings.out / paper.name
    existing = certificates_in(folder) if folder else {}
    source = settings.shipped and settings.shipped / paper.name
    shipped = certificates_in(source) if source and source.resolve() != (folder and folder.resolve()) else {}
    before = [] if settings.fresh else [*shipped.values(), *existing.values()]
    flow = Flow(paper, settings.timeout, before, settings.retry)
    flow.run(_chosen(paper, Planner(paper, settings.timeout), settings.only), workers)
    paper, outcomes = flow.paper, flow.outcomes
    planner = Planner(paper, settings.timeout)
    chosen = _chosen(paper, planner, settings.only and (*settings.only, *flow.labels))
    names = file_names([*paper.checks, CONSISTENCY])
    paths = {label: folder / name for label, name in names.items()} if folder else {}
    earlier = _Earlier(before, flow.offers, settings.retry)
    files = Folder(paths, existing, planner, flow, settings.fresh)
    for label, settled in outcomes.items():
        files.keep(label, settled)
    # Each job is planned while the workers run those before it.
    planned = chain([None if settings.only else consistency_job(planner)], _jobs(planner, chosen, outcomes))
    jobs = (earlier.offered_to(job) for job in planned if job)
    total = len(outcomes) + (not settings.only)
    total += sum(check.label not in outcomes and _has_a_job(check) for check in chosen)
    _preload(is_searching=not before)
    for job, done in workers.map(work, jobs, lambda job: job.seconds, lambda: progress(len(outcomes), total)):
        label = job.heading.label
        if isinstance(done, Stopped):
            done = _unfinished(job, done)
        outcomes[label] = done
        files.keep(label, done)
        progress(len(outcomes), total)
    current = set(outcomes)
    problems = problems_in(outcomes.pop(CONSISTENCY).certificate) if CONSISTENCY in outcomes else []
    audit = Assessment(planner, chosen, outcomes, paths).audit(problems, is_partial=bool(settings.only))
    flow.annotate(audit, {certificate.label: certificate for certificate in before})
    if folder and not settings.only:
        files.tidy(folder, audit, current)
    return audit


def run_variant(paper: Paper, values: Mapping[str, Value], workers: Workers, settings: Settings) -> Audit:
    """Audits the paper, and then a copy with other values for some constants, whose certificates are not kept."""
    variant = paper.changed(values)
    run_audit(paper, workers, settings)
    return run_audit(variant, workers, settings._replace(out=None, shipped=settings.out, fresh=False, retry=False))


def _chosen(paper: Paper, planner: Planner, only: tuple[str, ...]) -> list[Check]:
    """The checks asked for, with their repairs and all that they may cite."""
    if not only:
        return list(paper.checks.values())
    pending: list[Check] = []
    for name in only:
        named = [c for c in paper.checks.values() if name in (c.label, c.title, *paper.items_named_by(c))]
        if not named:
            raise InputError(f"{paper.name} has no check for {name}")
        pending += named
    labels = set()
    while pending:
        if (check := paper[pending.pop().label]).label not in labels:
            labels.add(check.label)
            pending += check.repairs
            try:
                pending += [offer.check for offer in planner.offers(check) if isinstance(offer, Citation)]
            except InputError:
                continue  # Reported when its job is made.
    return [check for check in paper.checks.values() if check.label in labels]


def _has_a_job(check: Check) -> bool:
    return check.written is not None or check.experiment is not None


def _jobs(planner: Planner, checks: list[Check], outcomes: dict[str, Done]) -> Iterator[Job]:
    """A check that cannot be read gets its outcome at once."""
    for check in (check for check in checks if check.label not in outcomes):
        try:
            if unknown := [item for item in planner.paper.items_named_by(check) if not planner.paper.has_item(item)]:
                raise InputError(f"it covers {unknown[0]}, which is not in the inventory")
            if _has_a_job(check):
                yield planner.job(check)
            else:
                planner.offers(check)
        except InputError as error:
            outcomes[check.label] = Done(Certificate(label=check.label), error=_with_excerpt(error, check))


def _with_excerpt(error: InputError, check: Check) -> str:
    """A column counts in the statement as completed by its lemma and its paper, so quote the place."""
    if error.line != 1 or not error.column or not isinstance(check.written, str):
        return str(error)
    text = check.written
    try:
        text = str(check.clauses)
        text = check.text
    except InputError:
        pass
    unplaced = InputError(error.message, hint=error.hint)
    return f"{unplaced} (at `{text[max(error.column - 21, 0) : error.column - 1]}▸{text[error.column - 1 :][:20]}`)"


class _Earlier:
    """Certificates of earlier runs. One with a verdict serves the same statement under any label."""

    def __init__(self, stored: list[Certificate], found: list[Certificate], retry: bool) -> None:
        """Only one that was `found` for a check in this run may say which asymptotic claim it settles."""
        usable = (c for c in (*stored, *found) if c.statement or not c.asymptotic)
        plain = [replace(c, asymptotic={}) if c.asymptotic else c for c in usable]
        settled = [c for c in plain if c.is_settled]
        self.by_label = {(c.digest, c.label): c for c in [*([] if retry else plain), *settled, *found]}
        self.by_digest = {c.digest: c for c in settled}

    def offered_to(self, job: Job) -> Job:
        found = self.by_label.get((job.heading.digest, job.heading.label)) or self.by_digest.get(job.heading.digest)
        return job._replace(previous=str(found)) if found else job


def _preload(is_searching: bool) -> None:
    """Imports once what each forked worker would import."""
    if is_searching:
        from .. import decide  # noqa: F401


def _unfinished(job: Job, stop: Stopped) -> Done:
    """A search that overran is recorded like any that failed. After another fault the next audit tries again."""
    if stop.is_overdue and not job.previous:
        return Done(replace(job.heading, recorded={"reason": stop.reason, "search": job.fingerprint}))
    return Done(replace(job.heading, verdict="open", recorded={"reason": stop.reason}))
