"""From certificates to the status of each check and each item. The graph of citations comes from the kernel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ..certificates.checking import flaw_as_assumption
from ..certificates.format import Certificate
from ..certificates.graph import foundations
from .checks import Check
from .jobs import Planner
from .results import STATUSES, UNCOVERED, Audit, ConstantUse, Item, Result
from .work import Done

_FAILED = ("refuted", "undefined")
_PROSE_STATUS = {"assumption": "assumed", "definition": "definition"}


def result_of(certificate: Certificate) -> Result:
    recorded, witness = certificate.recorded, certificate.witness
    has_evidence = certificate.instances or recorded.get("agrees") or recorded.get("grid", {}).get("held")
    return Result(
        label=certificate.label,
        text=certificate.statement,
        status="evidence" if certificate.verdict == "open" and has_evidence else certificate.verdict,
        reason=recorded.get("reason", "the experiment goes against it" if recorded.get("agrees") is False else ""),
        witness=witness.get("point", certificate.asymptotic.get("sequence")),
        asymptotic=certificate.asymptotic,
        sides=tuple(witness.get("sides", ())),
        subterm=witness.get("subterm", ""),
        may_be_vacuous="vacuous" in recorded,
        constants=certificate.constants,
        grid=recorded.get("grid"),
        fuzz=recorded.get("fuzz"),
        instances=tuple(certificate.instances),
        experiment=recorded.get("experiment", ""),
        certificate=str(certificate),
    )


class Assessment:
    def __init__(
        self, planner: Planner, checks: list[Check], outcomes: Mapping[str, Done], paths: Mapping[str, Path]
    ) -> None:
        self.planner, self.paper, self.outcomes, self.paths = planner, planner.paper, outcomes, paths
        self.problems = [f"{label}: {outcomes[label].alarm}" for label in sorted(outcomes) if outcomes[label].alarm]
        self.results = {check.label: self._result(check) for check in checks}
        self._follow_citations()
        for check in checks:
            self.results[check.label].is_as_declared = self._is_as_declared(check)

    def _result(self, check: Check) -> Result:
        done = self.outcomes.get(check.label)
        if done is None:
            status = _PROSE_STATUS.get(check.kind, "open")
            result = Result(check.label, status=status, cites=tuple(self.planner.prose_cited(check)))
        elif done.error:
            result = Result(check.label, text=check.written if isinstance(check.written, str) else "", error=done.error)
        else:
            certificate = done.certificate
            cites = [entry["label"] for entry in certificate.cites]
            result = replace(result_of(certificate), path=self.paths.get(check.label))
            result.local = "" if check.written is None else self.planner.local_definitions(check)
            result.cites = () if certificate.witness else (*cites, *certificate.assumes)
        return replace(
            result,
            kind=check.kind,
            reason=check.source if result.status == "assumed" else result.reason,
            is_printed=check.is_printed,
            items=tuple(self.paper.items_named_by(check)),
            lemma=check.lemma,
            note=check.options.get("note", ""),
            survives=check.survives,
            repairs=tuple(repair.label for repair in check.repairs),
        )

    def _follow_citations(self) -> None:
        cites = {label: result.cites for label, result in self.results.items()}
        below = {label: foundations(label, cites) for label in cites}
        circular = [label for label in cites if label in below[label]]
        cited = {entry["label"] for done in self.outcomes.values() for entry in done.certificate.cites}
        cited &= self.outcomes.keys()
        flaws = dict.fromkeys(circular, "is circular")
        for label, result in self.results.items():
            if result.status in _FAILED:
                flaws[label] = f"is {result.status}"
            elif label in cited and not result.error and (why := flaw_as_assumption(self.outcomes[label].certificate)):
                flaws[label] = why
        if circular:
            self.problems.append(f"these cite each other in a circle: {', '.join(circular)}")
        for label, result in self.results.items():
            flaw = next((other for other in below[label] if other in flaws), None)
            if flaw and result.status in ("proved", "evidence"):
                result.status, result.reason = "open", f"it rests on {flaw}, which {flaws[flaw]}"
        for label, result in self.results.items():
            result.assumes = tuple(other for other in below[label] if self.results[other].status != "proved")
            result.unproved = tuple(other for other in result.assumes if self.results[other].status != "assumed")

    def _is_as_declared(self, check: Check) -> bool:
        result, done = self.results[check.label], self.outcomes.get(check.label)
        if check.kind in ("claim", "repair"):
            return result.status == "proved"
        if check.kind in ("erratum", "sharpness"):
            return result.status in _FAILED
        if done and check.experiment:
            return result.status == "evidence"
        was_stopped = done is not None and result.verdict == "open" and "search" not in done.certificate.recorded
        return result.status not in _FAILED and not was_stopped

    def audit(self, problems: list[str], is_partial: bool) -> Audit:
        covering = defaultdict[str, list[Result]](list)
        for result in self.results.values():
            for name in result.items:
                covering[name].append(result)
        names = self.paper.items or list(covering)
        skipped = (check for check in self.paper.checks.values() if check.label not in self.results)
        unfinished = {name for check in skipped if check.is_printed for name in self.paper.items_named_by(check)}
        constants = [
            ConstantUse(
                *constant[:3], tuple(label for label, r in self.results.items() if constant.name in r.constants)
            )
            for constant in self.paper.constants.values()
        ]
        definitions = self.paper.vocabulary.definitions
        kept = sum(done.was_kept for done in self.outcomes.values())
        return Audit(
            self.paper.name,
            self.paper.title,
            [
                self._item(name, covering[name], name in unfinished)
                for name in names
                if covering[name] or not is_partial
            ],
            self.results,
            constants,
            [entry.text for name, entry in definitions.items() if name not in self.paper.constants],
            self.problems + problems,
            replayed=kept,
            searched=len(self.outcomes) - kept,
            is_partial=is_partial,
        )

    def _item(self, name: str, results: list[Result], is_unfinished: bool) -> Item:
        printed = [result for result in results if result.is_printed]
        # A lemma that leans on an unproved step of its own is no better than that step.
        lemmas = {result.label for result in printed}
        own_steps = [self.results[label] for result in printed for label in result.unproved]
        counted = printed + [step for step in own_steps if step.lemma in lemmas and step.status not in _FAILED]
        labels = tuple(result.label for result in results)
        if is_unfinished and not any(result.status in _FAILED for result in printed):
            return Item(name, "open", labels, (), (), "not all of its checks were run")
        if not counted:
            return Item(name, "open", labels, (), (), UNCOVERED)
        worst = min(counted, key=lambda result: STATUSES.index(result.status))
        assumes = _merged(result.assumes for result in printed)
        reason = worst.error or worst.reason or (worst.note if worst.status in ("open", "definition") else "")
        return Item(name, worst.status, labels, assumes, _merged(result.unproved for result in printed), reason)


def _merged(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(label for group in groups for label in group))
