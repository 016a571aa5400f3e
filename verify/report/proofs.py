"""The first lines of a certificate's proof, for a report."""

from __future__ import annotations

from itertools import islice

from ..audit.results import Result
from ..certificates.format import loads
from ..explanation import MAX_FORMULA, explain_certificate
from ..kernel.terms import Term
from .view import Maths, Prose, Sentence

MAX_SENTENCES = 6
_SHORT_DERIVATION = 15  # steps


def outline(result: Result) -> list[Sentence]:
    """Nothing for a long derivation from other checks, which is better told by what it cites."""
    certificate = loads(result.certificate)[0]
    if certificate.cites and len(certificate.proof) > _SHORT_DERIVATION:
        return []
    lines = list(islice(explain_certificate(certificate), MAX_SENTENCES + 1))
    sentences = [[_piece(part) for part in line.parts] for line in lines[:MAX_SENTENCES]]
    return sentences + [[Prose("The certificate has the rest.")] for _ in lines[MAX_SENTENCES:]]


def _piece(part: str | Term) -> Prose | Maths:
    if isinstance(part, str):
        return Prose(part)
    return Maths(text) if len(text := str(part)) <= MAX_FORMULA else Prose("(a long formula)")
