"""Replays one certificate from its text, and writes the certificate of a decision."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..kernel.errors import Rejected, require
from ..kernel.gaps import gap_in
from ..kernel.goals import Proof
from ..kernel.replay import Reader, StepRejected, check
from ..kernel.statements import Statement
from ..kernel.terms import INT, Term, is_infinite, substitute
from ..kernel.witness import Witness, confirm
from .format import Certificate, Json, digest_of, loads
from .readings import read_statement
from .steps import placed, read_steps, read_term, reader, write_steps


def replay(text: str) -> Certificate:
    """The certificate, if the kernel confirms its verdict given what it cites. Otherwise raises `Rejected`.

    The sides and the subterm of its witness are the kernel's own, whatever the file says.
    """
    certificate, checksum = loads(text)
    proofs, checked = read_steps(certificate.proof), certificate
    if certificate.asymptotic and certificate.verdict != "open":
        checked = _check_asymptotic(certificate, proofs)
    elif certificate.statement:
        checked = _check_verdict(certificate, proofs)
    else:
        require(certificate.verdict == "open" and not proofs and not certificate.digest, "it has no statement")
        require(not certificate.cites and not certificate.instances, "it has no statement")
    require(checksum == certificate.checksum, "its checksum does not match: the file was edited or damaged")
    return checked


def flaw_as_assumption(certificate: Certificate) -> str:
    """Why nothing may rest on a statement that is not proved, in words that follow "which"; or no words."""
    if certificate.verdict not in ("assumed", "open") or not certificate.statement:
        return ""
    gap = gap_in(read_statement(certificate)[1].formula, is_assumed=True)
    return f"is not proved, and may use {gap} where no rule gives it a value" if gap else ""


def _check_asymptotic(certificate: Certificate, proofs: list[Proof]) -> Certificate:
    from .asymptotic import statement_needed

    require(certificate.verdict in ("proved", "refuted"), "an asymptotic claim is proved, refuted or open")
    needed = statement_needed(certificate.asymptotic, certificate.verdict)
    digest = digest_of(needed.formula)
    unused = ("sequence", "from") if certificate.verdict == "proved" else ("values", "thresholds")
    require(certificate.asymptotic.keys().isdisjoint(unused), "its asymptotic claim has both values and a sequence")
    if certificate.verdict == "proved":
        require(certificate.digest == digest, "its statement is not its asymptotic claim with those values")
        return _check_verdict(certificate, proofs)
    require(not (certificate.statement or certificate.digest or certificate.cites), "a sequence stands alone")
    _check_verdict(replace(certificate, statement=str(needed), verdict="proved", digest=digest), proofs)
    return certificate


def _check_verdict(certificate: Certificate, proofs: list[Proof]) -> Certificate:
    certificate, statement = read_statement(certificate)
    read, cited = reader(certificate.symbols), set[Term]()
    is_witnessed = certificate.verdict in ("refuted", "undefined")
    require(bool(certificate.witness) == is_witnessed, "a witness goes with the verdicts refuted and undefined alone")
    if is_witnessed:
        require(len(proofs) <= 1 and not certificate.instances, "a witness has at most one proof and no instances")
        witness = _confirmed(certificate, statement, proofs[0] if proofs else None, read)
        certificate = replace(certificate, witness=witness_fields(witness) | {"point": certificate.witness["point"]})
    else:
        claims = [instance_of(statement, values) for values in certificate.instances]
        if certificate.verdict == "proved":
            claims.insert(0, statement)
        require(len(proofs) == len(claims), f"it should hold {len(claims)} proofs, and holds {len(proofs)}")
        for claim, proof in zip(claims, proofs, strict=True):
            try:
                cited.update(check(claim.formula, proof, read))
            except StepRejected as error:
                raise placed(error, proof) from None
    require(certificate.digest == digest_of(statement.formula), "its digest is not that of its statement")
    listed = {entry["digest"] for entry in certificate.cites}
    for formula in cited:
        if digest_of(formula) not in listed:
            raise Rejected(f"its proof cites a statement that it does not list: {formula}")
    require(len(listed) == len(cited), "it lists a citation that its proof does not make")
    return certificate


def _confirmed(certificate: Certificate, statement: Statement, proof: Proof | None, read: Reader) -> Witness:
    point = {name: read_term(text, {}, f"the value of {name}") for name, text in certificate.witness["point"].items()}
    witness = confirm(statement, point, proof, read=read)
    if witness is None or witness.verdict != certificate.verdict:
        raise Rejected(f"the statement is not shown to be {certificate.verdict} at its witness")
    return witness


def instance_of(statement: Statement, values: Mapping[str, str]) -> Statement:
    """The statement at these values of some of its variables, whose ranges become hypotheses."""
    domains = {domain.name: domain for domain in statement.domains}
    fixed = {}
    for name, text in values.items():
        require(name in domains, f"an instance gives a value to {name}, which is not a variable of the statement")
        fixed[domains[name].variable] = value = read_term(text, {}, f"the value of {name}")
        is_number = value.sort == INT or (value.sort == domains[name].variable.sort and not is_infinite(value))
        require(is_number, f"{name} cannot take the value {text}")
    ranges = [condition for name in values for condition in domains[name].conditions]
    rest = tuple(domain for domain in statement.domains if domain.name not in values)
    return Statement.of(substitute(Statement(rest, (*ranges, *statement.hypotheses), statement.claim).formula, fixed))


def with_proofs(certificate: Certificate, formula: Term, proofs: Sequence[Proof]) -> Certificate:
    steps, symbols = write_steps(formula, proofs)
    return replace(certificate, digest=digest_of(formula), proof=steps, symbols=symbols if steps else {})


def witness_fields(witness: Witness) -> Json:
    return {key: value for key, value in witness.to_json().items() if key != "verdict"}
