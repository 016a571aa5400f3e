"""What a worker does with a job: keeps the old certificate if it still serves, and searches if not."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ..budget import Budget
from ..certificates.checking import instance_of, replay, with_proofs, witness_fields
from ..certificates.format import Certificate, digest_of
from ..kernel.errors import InputError, Rejected
from ..kernel.goals import Proof
from ..kernel.parser import parse, parse_definitions, scope_of
from ..kernel.statements import Statement
from ..kernel.terms import Term
from ..kernel.witness import Witness, confirm
from ..workers.local import describe
from .evidence import ExperimentFailed
from .jobs import Job

if TYPE_CHECKING:
    from ..decide import Decision


class Done(NamedTuple):
    certificate: Certificate
    was_kept: bool = False
    error: str = ""  # a mistake in the check
    alarm: str = ""  # two parts of this toolkit disagree


def work(job: Job) -> Done:
    try:
        kept = _kept(job)
        if job.experiment:
            return Done(kept or _run_experiment(job), kept is not None)
        if kept is not None and kept.recorded.get("axes") == _axes_text(job):
            return Done(kept, was_kept=True)
        statement = parse(job.heading.statement)
        return _with_evidence(job, statement, kept or search(job, statement))
    except (InputError, Rejected) as error:
        return Done(job.heading, error=str(error))


def _kept(job: Job) -> Certificate | None:
    try:
        old = replay(job.previous)
    except Rejected:
        return None
    if old.digest != job.heading.digest:
        return None
    if not old.is_settled and old.recorded.get("search") != job.fingerprint:
        return None
    labels = {entry["digest"]: job.labels.get(entry["digest"], "") for entry in old.cites}
    if not all(labels.values()):
        return None
    cites = [{"label": label, "digest": digest} for digest, label in labels.items()]
    stated = {name: getattr(job.heading, name) for name in ("paper", "label", "statement", "constants", "assumes")}
    return replace(old, cites=cites, **stated)


def _run_experiment(job: Job) -> Certificate:
    try:
        finding = pickle.loads(job.experiment).run()
    except ExperimentFailed as error:  # No search is recorded, so the next audit runs it again.
        return replace(job.heading, recorded={"reason": str(error)})
    recorded = {"experiment": finding.text, "agrees": finding.agrees, "search": job.fingerprint}
    return replace(job.heading, recorded=recorded)


def search(job: Job, statement: Statement) -> Certificate:
    """Decides the statement or, failing that, its instances."""
    from ..decide import decide

    scope = parse_definitions(job.definitions, scope_of(statement.variables))
    decision = decide(statement, Budget(job.search_seconds), using=job.using, by=job.by, scope=scope, describes=True)
    if decision.verdict == "open" and job.instances:
        return _search_instances(job, statement, decision.reason)
    return certificate_of(decision, job, statement)


def certificate_of(decision: Decision, job: Job, statement: Statement) -> Certificate:
    if decision.witness is not None:
        return _witnessed(job, statement, decision.witness)
    if decision.proof is None:
        return _unsettled(job, decision.reason)
    recorded = {"vacuous": "no admissible point was found"} if may_be_vacuous(statement) else {}
    proved = replace(job.heading, verdict="proved", recorded=recorded)
    return _replayed(job, proved, statement, [decision.proof], decision.cited)


def may_be_vacuous(statement: Statement) -> bool:
    from ..falsify import admissible_point

    return admissible_point(statement) is None


def _unsettled(job: Job, reason: str) -> Certificate:
    return replace(job.heading, recorded={"reason": reason, "search": job.fingerprint})


def _witnessed(job: Job, statement: Statement, witness: Witness) -> Certificate:
    certificate = replace(job.heading, verdict=witness.verdict, witness=witness_fields(witness))
    return _replayed(job, certificate, statement, [witness.proof] if witness.proof else [], ())


def _replayed(
    job: Job, certificate: Certificate, statement: Statement, proofs: Sequence[Proof], cited: Iterable[Term]
) -> Certificate:
    """Adds the proofs, and replays the text: a verdict that its own certificate does not bear out is not given."""
    cites = []
    for formula in dict.fromkeys(cited):
        digest = digest_of(formula)
        if not (label := job.labels.get(digest)):
            return _unsettled(job, f"its proof cites a statement that has no certificate: {formula}")
        cites.append({"label": label, "digest": digest})
    try:
        return replay(str(with_proofs(replace(certificate, cites=cites), statement.formula, proofs)))
    except Rejected as error:
        return _unsettled(job, f"internal error: its certificate does not replay: {error}")


def _search_instances(job: Job, statement: Statement, reason: str) -> Certificate:
    from ..decide import decide

    budget, proved, proofs, cited = Budget(job.timeout), [], [], list[Term]()
    for count, values in enumerate(job.instances):
        instance = instance_of(statement, values)
        if budget.left <= 0 or may_be_vacuous(instance):
            continue
        plain = [offer if isinstance(offer, Term) else offer.formula for offer in job.using]
        decision = decide(instance, budget.share(min(1, 3 / (len(job.instances) - count))), using=plain)
        if decision.witness is not None:
            point = {**{name: parse(f"0 == {text}").claim.args[1] for name, text in values.items()}}
            if witness := confirm(statement, {**point, **decision.witness.point}):
                return _witnessed(job, statement, witness)
            raise InputError(f"it is {decision.verdict} at the instance {values}")
        if decision.proof is not None:
            proved.append(values)
            proofs.append(decision.proof)
            cited += decision.cited
    return _replayed(job, replace(_unsettled(job, reason), instances=proved), statement, proofs, cited)


def _with_evidence(job: Job, statement: Statement, certificate: Certificate) -> Done:
    """The grid and the fuzzing run on proved statements too, as a check on the toolkit."""
    recorded = {key: value for key, value in certificate.recorded.items() if key not in ("grid", "fuzz", "axes")}
    if axes := _axes_text(job):
        recorded["axes"] = axes
    alarm = ""
    for name, gather in _gatherers(statement, job.grid).items() if not certificate.witness else ():
        try:
            report = gather()
        except (InputError, Rejected):
            raise
        except Exception as error:  # It is reported, and costs no proof.
            alarm = f"in its {name}, {describe(error)}"
            continue
        if report.witness is not None:
            if certificate.verdict == "proved" and not certificate.cites:
                alarm = f"internal error: it has a proof, and the {name} has a witness against it"
            if certificate.asymptotic:  # Only these values of its hidden constants fail.
                reason = f"the constants that follow from what it cites fail {report.witness}"
                return Done(replace(job.heading, recorded={"reason": reason, "search": job.fingerprint}), alarm=alarm)
            return Done(_witnessed(job, statement, report.witness), alarm=alarm)
        if any((record := report.to_json()).get(count) for count in ("held", "tied", "examples")):
            recorded[name] = record
    return Done(replace(certificate, recorded=recorded), alarm=alarm)


def _gatherers(statement: Statement, axes: Mapping[str, Any] | None) -> dict[str, Callable[[], Any]]:
    from ..falsify.fuzzing import fuzz_statement
    from ..falsify.grids import certify_grid

    return {"grid": lambda: certify_grid(statement, axes), "fuzz": lambda: fuzz_statement(statement)}


def _axes_text(job: Job) -> str | None:
    return None if not job.grid else ", ".join(f"{name}={values}" for name, values in job.grid.items())
