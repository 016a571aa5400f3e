"""Which statement a stored certificate is about, when its text has a plain reading that differs from the parser's."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ..kernel.errors import InputError, Rejected
from ..kernel.evident import is_evident
from ..kernel.goals import Goal
from ..kernel.parser import parse, parse_plainly
from ..kernel.statements import Statement
from ..kernel.terms import BINDERS, ZERO, defined, subterms
from .format import Certificate, digest_of


def read_statement(certificate: Certificate) -> tuple[Certificate, Statement]:
    """One with the digest of the plain reading comes to spell that out.

    Unless the two readings are seen to agree, its text is kept as `recorded["stored_as"]`, and has no verdict.
    """
    statement = refusal = None
    try:
        statement = parse(certificate.statement)
        if certificate.digest == digest_of(statement.formula):
            return certificate, statement
    except InputError as error:
        refusal = error
    with suppress(InputError):
        plain = parse_plainly(certificate.statement)
        if certificate.digest == digest_of(plain.formula):
            note = {} if statement and _zeros_have_values(statement) else {"stored_as": certificate.statement}
            return replace(certificate, statement=str(plain), recorded=certificate.recorded | note), plain
    if statement is None:
        raise Rejected(f"its statement cannot be read: {refusal}")
    return certificate, statement


def _zeros_have_values(statement: Statement) -> bool:
    """Whether each multiple of zero is evidently defined, given the domains and the hypotheses before it."""
    domains, hypotheses, claim = statement
    places = [(end, domains[:i], ()) for i, domain in enumerate(domains) for end in (domain.lo, domain.hi)]
    places += [(part, domains, hypotheses[:i]) for i, part in enumerate((*hypotheses, claim))]
    for part, known, given in places:
        bound = {t.args[1] for t in subterms(part) if t.op in BINDERS}
        for zero in (t for t in subterms(part) if t.op == "mul" and t.args[0] is ZERO):
            if zero.free & bound or not is_evident(Goal.of(Statement(known, given, defined(zero)).formula)):
                return False
    return True
