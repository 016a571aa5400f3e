"""Looks for standing hypotheses and assumptions that contradict each other, since anything would follow from them."""

from __future__ import annotations

import pickle
from contextlib import suppress
from typing import NamedTuple

from ..budget import Budget, OutOfTime
from ..certificates.format import Certificate, digest_of
from ..kernel.errors import InputError, Rejected
from ..kernel.goals import Goal
from ..kernel.parser import parse
from ..kernel.replay import check
from ..kernel.statements import Statement
from ..kernel.terms import FALSE, Term, subterms
from .evidence import Finding
from .jobs import Job, Planner, fingerprint_of
from .paper import CONSISTENCY
from .vocabulary import Clauses

_SECONDS_EACH, _SECONDS_IN_ALL = 0.5, 10


class _Suspect(NamedTuple):
    """If `absurdity` is proved, the paper has the `problem`."""

    problem: str
    absurdity: Statement
    assumptions: dict[Term, str] = {}  # those that the proof may cite, with their labels


class _Hunt(NamedTuple):
    suspects: list[_Suspect]

    def run(self) -> Finding:
        seconds = min(_SECONDS_EACH, _SECONDS_IN_ALL / len(self.suspects))
        problems = sorted({problem for suspect in self.suspects if (problem := _examine(suspect, seconds))})
        return Finding(not problems, "\n".join(problems) or "no contradiction was found")


def consistency_job(planner: Planner) -> Job | None:
    """An experiment, so that its outcome is recorded and is sought again only when the assumptions change."""
    suspects = [*_hypotheses(planner), *_assumptions(planner)]
    if not suspects:
        return None
    stated = [(digest_of(s.absurdity.formula), list(s.assumptions.values())) for s in suspects]
    fingerprint = fingerprint_of(stated, list(map(digest_of, suspects[-1].assumptions)))
    heading = Certificate(planner.paper.name, CONSISTENCY)
    return Job(heading, _SECONDS_IN_ALL, 0, experiment=pickle.dumps(_Hunt(suspects)), fingerprint=fingerprint)


def problems_in(certificate: Certificate) -> list[str]:
    recorded = certificate.recorded
    return [] if recorded.get("agrees", True) else str(recorded["experiment"]).splitlines()


def _hypotheses(planner: Planner) -> list[_Suspect]:
    vocabulary = planner.paper.vocabulary
    if not vocabulary.hypotheses and all(entry.uses <= {"oo", "pi"} for entry in vocabulary.domains.values()):
        return []
    try:
        claim = " and ".join(f"defined({name})" for name in vocabulary.domains)
        whole = parse(str(vocabulary.complete(str(Clauses(claim)))[0]))
    except InputError:
        return []  # Each check that meets the mistake reports it.
    return [_Suspect("no point meets the standing domains and hypotheses", whole._replace(claim=FALSE))]


def _assumptions(planner: Planner) -> list[_Suspect]:
    """An assumption with no opaque symbol is true or false by itself, and has its own search for a witness."""
    formulas: dict[Term, str] = {}
    for assumed in planner.paper.checks.values():
        with suppress(InputError):
            if assumed.kind == "assumption" and assumed.written is not None:
                statement = planner.statement(assumed)
                is_opaque = any(term.op == "opaque" for term in subterms(statement.formula))
                if is_opaque and (assumed.is_standing or not statement.domains):
                    formulas[statement.formula] = assumed.label
    statements = [Statement.of(formula) for formula in formulas]
    absurdities = [s._replace(hypotheses=(*s.hypotheses, s.claim), claim=FALSE) for s in statements if s.domains]
    closed = [Statement((), (), FALSE)] if any(not s.domains for s in statements) else []
    return [_Suspect("these assumptions contradict each other", s, formulas) for s in closed + absurdities]


def _examine(suspect: _Suspect, seconds: float) -> str:
    from ..falsify import admissible_point
    from ..search import prove_goal

    statement, labels = suspect.absurdity, suspect.assumptions
    if not labels and admissible_point(statement) is not None:
        return ""
    # An assumption contradicts nothing on an empty domain.
    if labels and admissible_point(statement._replace(hypotheses=statement.hypotheses[:-1])) is None:
        return ""
    try:
        proof = prove_goal(Goal.of(statement.formula), Budget(seconds), using=tuple(labels))
        cited = None if proof is None else check(statement.formula, proof)
    except (OutOfTime, Rejected):
        return ""
    if cited is None:
        return ""
    own = [statement._replace(hypotheses=statement.hypotheses[:-1], claim=h).formula for h in statement.hypotheses[-1:]]
    culprits = [label for formula, label in labels.items() if formula in (*cited, *own)]
    return f"{suspect.problem}: {', '.join(culprits)}" if culprits else suspect.problem
