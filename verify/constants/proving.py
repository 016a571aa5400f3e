"""Decides the statements to which a result is reduced, and writes their certificates."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ..budget import Budget
from ..certificates.checking import replay
from ..certificates.format import Certificate
from ..decide import Decision, decide, replayed
from ..kernel.errors import Rejected
from ..kernel.goals import Goal
from ..kernel.statements import Statement
from ..kernel.witness import Witness
from .landscape import has_binder

if TYPE_CHECKING:
    from ..search.holes import Hole


class Settled(NamedTuple):
    """A statement and its decision. With `asymptotic`, they settle that claim instead: see docs/certificates.md."""

    statement: Statement
    decision: Decision
    asymptotic: Mapping[str, Any] = {}

    @classmethod
    def refuted(cls, statement: Statement, witness: Witness) -> Settled:
        return cls(statement, Decision(witness.verdict, witness=witness))

    def certificate(self, text: str = "", labels: Mapping[str, str] = {}) -> Certificate:
        """`text` spells the statement as its author did. `labels` names what the proof may cite, by digest."""
        from ..audit.jobs import lone_job
        from ..audit.work import certificate_of

        fields = dict(self.asymptotic)
        if fields and self.decision.verdict == "open":
            return Certificate(asymptotic=fields, recorded={"reason": self.decision.reason})
        job = lone_job(text or str(self.statement), 0)._replace(labels=labels)
        certificate = replace(certificate_of(self.decision, job, self.statement), asymptotic=fields)
        if not fields or certificate.verdict == "open":
            return certificate
        if "sequence" in fields:  # It keeps the proof that the sequence is admissible, and has no statement of its own.
            certificate = replace(certificate, statement="", digest="", verdict="refuted")
        try:
            return replay(str(certificate))
        except Rejected as error:
            reason = f"internal error: its certificate does not replay: {error}"
            return Certificate(asymptotic=fields, recorded={"reason": reason})


class Prover(NamedTuple):
    """The author's citations and hints. Only a paper says what a result rests on, so only there may a proof cite."""

    using: tuple[Any, ...] = ()
    by: Any = None
    scope: Any = None
    may_cite: bool = False

    def decide(self, statement: Statement, budget: Budget) -> Settled:
        if budget.left <= 0:
            return Settled(statement, Decision("open", reason="time ran out"))
        if has_binder(statement.claim) and not (self.using or self.by):
            # It is expected to be true, and each point that a refuter tries would cost a sum or an integral.
            settled = self.complete(statement, lambda hole: None, budget.share(0.65))
            if settled.decision.verdict == "proved":
                return settled
        decision = decide(statement, budget, using=self.using, by=self.by, scope=self.scope)
        if decision.cited and not self.may_cite:
            decision = Decision("open", reason=f"it follows from {decision.cited[0]}, which has no certificate here")
        return Settled(statement, decision)

    def complete(self, statement: Statement, outline: Callable[[Hole], None], budget: Budget) -> Settled:
        """Searches for the parts that an outline of the proof leaves open."""
        from ..search.attempt import Attempt
        from ..search.holes import Hole

        attempt = Attempt(Goal.of(statement.formula))
        attempt.root = Hole(attempt.goal)
        try:
            outline(attempt.root)
            if (proof := attempt.run(budget)) is not None:
                return Settled(statement, replayed(statement, proof))
        except Rejected:
            pass
        return Settled(statement, Decision("open", reason="the outline was not completed"))
