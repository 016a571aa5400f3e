"""Finds a paper's sought and hidden constants, each after those that it uses, so that the audit has explicit checks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from ..audit.checks import Check, Citation, Options
from ..audit.jobs import Planner, fingerprint_of, texts_in
from ..audit.paper import Paper
from ..audit.results import Audit
from ..audit.vocabulary import Clauses
from ..audit.work import Done
from ..certificates.format import Certificate
from ..kernel.asymptotics import Asymptotic
from ..kernel.errors import InputError
from ..workers import Stopped, Workers
from .changes import changes_since
from .named import UNKNOWN, Constant, Sought, flaws_of, names_in, numbers_of, reached, written_names
from .notation import Notation, read_notation
from .tasks import Found, Task, work

_EXPECTED = ("claim", "repair", "erratum")
_BRIEF_SEARCH = 2.0  # CPU seconds for a claim that is not expected to be settled


class Flow:
    """`paper` is a copy that gets the values. `outcomes` settles some of its checks, and `offers` may serve others."""

    def __init__(self, paper: Paper, timeout: float, earlier: Iterable[Certificate], retry: bool) -> None:
        self.flaws = flaws_of(paper)
        self.paper, self.timeout = paper.changed(), timeout
        self.earlier = {c.label: c for c in earlier if not (retry and c.verdict == "open")}
        self.outcomes: dict[str, Done] = {}
        self.offers: list[Certificate] = []
        self.labels: list[str] = []  # of the checks that took part
        self._sought = {c.condition: c for c in paper.constants.values() if c.sought}
        self._notations: dict[str, Notation] = {}
        self._uses: dict[str, set[str]] = {}
        self._faulty: set[str] = set()  # the labels of those that have a mistake, or whose worker died

    def run(self, chosen: Iterable[Check], workers: Workers) -> None:
        pending = self._needed([check.label for check in chosen])
        while ready := [label for label in pending if pending[label].isdisjoint(pending)]:
            tasks = [task for label in ready if (task := self._task(self.paper[label]))]
            results = {task.label: found for task, found in workers.map(work, tasks, lambda task: 2 * task.seconds)}
            for label in ready:
                del pending[label]
                if isinstance(found := results.get(label), Stopped):
                    self._faulty.add(label)
                    self._settle(label, Done(Certificate(recorded={"reason": found.reason})))
                elif found is not None:
                    self._take(label, found)
        for label in pending:
            self._settle(label, Done(Certificate(recorded={"reason": "what it needs is chosen in a circle"})))

    def lacks_a_value(self, label: str) -> bool:
        """Whether a fault kept this check, or a constant in it, from being sought."""
        check = self.paper.checks.get(label)
        return label in self._faulty or not (check is None or self._faulty.isdisjoint(self._conditions_for(check)))

    @property
    def unsettled_sharpness(self) -> set[str]:
        return set(map(_sharpness_label, self._faulty))

    def _needed(self, labels: list[str]) -> dict[str, set[str]]:
        """The checks to search for, each with those that must be settled before it."""
        seen: dict[str, set[str]] = {}
        planner = Planner(self.paper, self.timeout)
        while labels:
            if (label := labels.pop()) not in seen:
                self._read_notation(self.paper[label])
                seen[label] = self._conditions_for(self.paper[label]) - {label}
                with suppress(InputError):
                    seen[label] |= {o.check.label for o in planner.offers(self.paper[label]) if isinstance(o, Citation)}
                labels += seen[label]
        searched = [
            label for label in self.paper.checks if label in seen and label in {*self._sought, *self._notations}
        ]
        self.labels += searched
        # An ordinary check that is cited needs the constants in its statement, and nothing that it cites itself.
        return {
            label: seen[label].union(*(self._conditions_for(self.paper[other]) for other in seen[label])) - {label}
            for label in searched
        }

    def _conditions_for(self, check: Check) -> set[str]:
        if not self._sought:
            return set()
        names = reached(self.paper, written_names(check))
        return {label for label, constant in self._sought.items() if constant.name in names}

    def _read_notation(self, check: Check) -> None:
        vocabulary = self.paper.vocabulary
        try:
            if isinstance(check.written, str):
                known = {*vocabulary.definitions, *vocabulary.domains}
                if notation := read_notation(check.written, known=known):
                    self._notations[check.label] = notation
                    self._uses[check.label] = reached(self.paper, written_names(check))
        except InputError as error:
            self._settle(check.label, Done(Certificate(), error=str(error)))

    def _task(self, check: Check) -> Task | None:
        for label in sorted(self._conditions_for(check) & self.outcomes.keys()):
            reason = f"it uses {self._sought[label].name}, for which no value was found"
            self._faulty |= {check.label} if label in self._faulty else set()
            self._settle(check.label, Done(Certificate(recorded={"reason": reason})))
            return None
        try:
            return self._planned(check)
        except InputError as error:
            self._settle(check.label, Done(Certificate(), error=str(error)))
            return None

    def _planned(self, check: Check) -> Task:
        constant, vocabulary = self._sought.get(check.label), self.paper.vocabulary
        if constant is not None:
            others = {name: entry for name, entry in vocabulary.definitions.items() if name != constant.name}
            vocabulary = vocabulary._replace(definitions=others)

        def complete(text: str) -> str:
            return str(vocabulary.complete(str(Clauses.of(text).within(check.context)))[0])

        problem: Sought | Asymptotic
        if constant is not None and constant.sought is not None:
            name, text = constant.name, complete(check.written)
            problem = constant.sought._replace(text=complete(constant.sought.text))
        else:
            notation = self._notations[check.label]
            name, text, problem = " ".join(check.written.split()), complete(notation.text), notation.claim(complete)
            if not notation.limits:  # O(.) does not speak of a variable that only a standing hypothesis brings in.
                own = reached(self.paper, names_in(f"{check.written} {check.context}"))
                problem = problem._replace(limits={x: end for x, end in problem.limits.items() if x.value in own})
        planner, options = Planner(self.paper, self.timeout), check.options
        using, by = tuple(planner.using(check)), options.get("by")
        choices = options.get("constants", {}), options.get("thresholds", {}), options.get("sequence", {})
        texts = [*texts_in([by, *using]), *(str(value) for given in choices for value in given.values())]
        definitions = vocabulary.definitions_for(texts, Clauses.of(text)) if texts else ""
        seconds = max(options.get("timeout", 0), self.timeout if check.kind in _EXPECTED else _BRIEF_SEARCH)
        fingerprint = fingerprint_of(name, problem, text, using, by, definitions, choices)
        old = [self.earlier.get(label) for label in (check.label, _sharpness_label(check.label))]
        kept = [c for c in old if c and c.recorded.get("task") == fingerprint]
        serves = old[0] in kept and kept[0].recorded.get("limit", seconds) >= seconds
        hints = using, planner.labels(check), by, definitions, choices
        previous, taken = tuple(map(str, kept)) * serves, frozenset([*vocabulary.domains, *vocabulary.definitions])
        return Task(check.label, name, problem, text, seconds, fingerprint, *hints, previous, taken)

    def _take(self, label: str, found: Found) -> None:
        check, certificate = self.paper[label], replace(found.certificate, paper=self.paper.name, label=label)
        if found.error or not certificate.statement or certificate.verdict == "open":
            self._settle(label, Done(certificate, found.was_kept, found.error))
            return
        if not found.was_kept:  # No grid has these axes, so the audit still gathers its evidence.
            certificate.recorded = {**certificate.recorded, "axes": "none yet"}
        self.offers.append(certificate)
        if label in self._notations:
            check.written, check.context, check.stands_alone = certificate.statement, Clauses(), True
            return
        self.paper.set_constant(self._sought[label].name, found.value)
        if found.sharpness is not None:
            options = Options(extra=True, covers=self.paper.items_named_by(check), note="So the constant is sharp.")
            sharpness = self.paper.add(Check(self.paper, _sharpness_label(label), "sharpness", None, options))
            self.labels.append(sharpness.label)
            self._settle(sharpness.label, Done(found.sharpness, found.was_kept))

    def _settle(self, label: str, done: Done) -> None:
        """What cites a check that has no statement rests on it as on prose."""
        check = self.paper[label]
        self._faulty |= {label} if done.error else set()
        check.written = check.written if done.error else None
        if done.error or check.kind != "assumption" or done.certificate.verdict != "open":
            certificate = replace(done.certificate, paper=self.paper.name, label=label)
            self.outcomes[label] = done._replace(certificate=certificate)

    def annotate(self, audit: Audit, before: Mapping[str, Certificate]) -> None:
        """Adds the flaws in the choice of constants, their values, and what changed since those certificates."""
        unexplained = list(self.flaws)
        for label, name in self.paper.flawed_choices.items():
            found = [flaw for flaw in self.flaws if name in flaw.constants]
            unexplained = [flaw for flaw in unexplained if flaw not in found]
            if not found:
                audit.problems.append(f"{label} declares a flaw in the choice of {name}, and none is found")
            elif label in audit.results:
                sentences = [f"Found: {flaw.text}." for flaw in found]
                audit[label].note = " ".join([*sentences, audit[label].note]).strip()
        audit.problems += [flaw.text for flaw in unexplained]
        audit.values = numbers_of(self.paper)
        for i, use in enumerate(audit.constants):
            hidden = [label for label, names in self._uses.items() if use.name in names and label in audit.results]
            constant = self.paper.constants[use.name]
            is_sharp = _sharpness_label(constant.condition) in audit.results
            note = _remark(constant, audit.values.get(use.name, ""), is_sharp)
            audit.constants[i] = use._replace(note=note, checks=tuple(dict.fromkeys([*use.checks, *hidden])))
        audit.changes = changes_since(before, self.paper, audit)


def _sharpness_label(label: str) -> str:
    return f"{label} with a better constant"


def _remark(constant: Constant, number: str, is_sharp: bool) -> str:
    sought: Sought | None = constant.sought if constant.value != UNKNOWN else None
    remarks = [
        f"About {number}." * bool(number and not re.fullmatch(r"-?[\d.]+([/e]-?\d+)?", constant.value)),
        f"Depends on {', '.join(constant.depends_on)}." * bool(constant.depends_on),
        f"Found for {constant.condition}, and rounded the safe way." * bool(sought),
        "It is not shown to be the best." * bool(sought and not is_sharp),
        constant.note,
    ]
    return " ".join(filter(None, remarks))
