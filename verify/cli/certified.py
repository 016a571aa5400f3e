"""Answers about constants: their certificates, and asymptotic claims."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..constants.wording import reading_of, settled_by
from ..report.terminal import VACUOUS, printable
from .rows import Answer

if TYPE_CHECKING:
    from ..certificates.format import Certificate
    from ..constants.notation import Notation
    from ..constants.proving import Settled

SEARCH_SHARE = 0.9  # of the time limit. The rest is for finishing a step and reporting what is known


def file_name(certificate: Certificate) -> str:
    return f"{(certificate.digest or certificate.checksum)[:16]}.json"


def certificates_of(options: Namespace, parts: Mapping[str, Settled], texts: Mapping[str, str] = {}) -> Answer:
    """With `--out`, the path of the certificate for each part, and the files to store."""
    if not options.out or not parts:
        return {}
    certificates = {role: settled.certificate(texts.get(role, "")) for role, settled in parts.items()}
    return {
        "certificates": {role: str(options.out / file_name(c)) for role, c in certificates.items()},
        "_files": {file_name(c): str(c) for c in certificates.values()},
    }


def with_certificates(text: str, answer: Answer) -> str:
    paths = [f"certificate ({role}): {path}" for role, path in answer.get("certificates", {}).items()]
    return printable("\n  ".join([text, *paths]))


def asymptotic_answer(text: str, notation: Notation, options: Namespace) -> Answer:
    from ..constants.single import asymptotic_certificate

    certificate = asymptotic_certificate(text, notation, SEARCH_SHARE * options.timeout)
    answer: Answer = {"verdict": certificate.verdict}
    if certificate.witness:  # Something is undefined whatever the constants are.
        answer |= {"witness": certificate.witness["point"], "subterm": certificate.witness["subterm"]}
    else:
        answer["asymptotic"] = certificate.asymptotic
    if certificate.verdict == "proved":
        answer |= {"statement": certificate.statement} | (
            {"vacuous": True} if "vacuous" in certificate.recorded else {}
        )
    if certificate.verdict == "open":
        answer["reason"] = certificate.recorded["reason"]
    elif options.out:
        name = file_name(certificate)
        answer |= {"certificate": str(options.out / name), "_files": {name: str(certificate)}}
    return answer


def show_asymptotic(answer: Answer) -> str:
    fields, verdict = answer["asymptotic"], answer["verdict"]
    detail = answer.get("reason") or settled_by(fields)
    lines = [f"{verdict}{' ' if verdict == 'proved' else ': '}{detail}".strip() + VACUOUS * ("vacuous" in answer)]
    lines.append(f"read as: {reading_of(fields)}")
    lines += [f"certificate: {answer['certificate']}"] if "certificate" in answer else []
    return printable("\n  ".join(lines))
