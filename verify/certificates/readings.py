"""Which statement a stored certificate is about, when its text has a plain reading that differs from the parser's."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ..kernel.errors import InputError, Rejected
from ..kernel.evident import is_evident
from ..kernel.goals import Goal
from ..kernel.parser import parse, parse_plainly
from ..kernel.statements import Statement
from ..kernel.terms import BINDERS, ONE, ZERO, Term, defined, make, subterms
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
            agrees = statement and _without_zeros(statement) is _without_zeros(plain) and _zeros_have_values(statement)
            note = {} if agrees else {"stored_as": certificate.statement}
            return replace(certificate, statement=str(plain), recorded=certificate.recorded | note), plain
    if statement is None:
        raise Rejected(f"its statement cannot be read: {refusal}")
    return certificate, statement


def _without_zeros(statement: Statement) -> Term:
    """With `t` for each `t + 0*u`, and for each array `(1 + 0*u)*t`."""
    bare: dict[Term, Term] = {}
    for term in subterms(statement.formula):
        args = [bare[arg] for arg in term.args]
        if term.op == "add" and _is_zero(args[1]):
            bare[term] = args[0]
        elif term.op == "scale" and args[0] is ONE:
            bare[term] = args[1]
        else:
            bare[term] = make(term.op, *args, value=term.value) if args else term
    return bare[statement.formula]


def _is_zero(term: Term) -> bool:
    return term.op == "mul" and term.args[0] is ZERO


def _zeros_have_values(statement: Statement) -> bool:
    """Whether each multiple of zero, or a sum around it, is evidently defined under the conditions before it."""
    domains, hypotheses, claim = statement
    places = [(end, domains[:i], hypotheses[:0]) for i, domain in enumerate(domains) for end in (domain.lo, domain.hi)]
    places += [(part, domains, hypotheses[:i]) for i, part in enumerate((*hypotheses, claim))]
    for part, known, given in places:
        bound = {t.args[1] for t in subterms(part) if t.op in BINDERS}
        doubtful = set[Term]()
        for t in subterms(part):
            if _is_zero(t) or not doubtful.isdisjoint(t.args):
                is_tried = (_is_zero(t) or t.op in ("sum", "prod", "integral")) and not t.free & bound
                if not (is_tried and is_evident(Goal.of(Statement(known, given, defined(t)).formula))):
                    doubtful.add(t)
        if part in doubtful:
            return False
    return True
