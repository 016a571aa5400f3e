"""`python -m verify.library.build` proves again each lemma whose certificate is missing or no longer replays."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from itertools import takewhile

from ..budget import Budget
from ..certificates.checking import replay, with_proofs
from ..certificates.files import read_text, store
from ..certificates.format import Certificate, digest_of
from ..kernel.errors import Rejected
from ..kernel.goals import Goal
from ..kernel.replay import check
from ..search.attempt import Attempt
from .hints import BY, USING
from .lemmas import Lemma
from .proofs import citing, lemma_of
from .statements import LEMMAS

SECONDS = 10


def is_current(lemma: Lemma) -> bool:
    try:
        certificate = replay(read_text(lemma.path))
    except Rejected:
        return False
    return (certificate.statement, certificate.verdict) == (lemma.text, "proved") and all(
        cited["label"] in LEMMAS and cited == _citation(LEMMAS[cited["label"]]) for cited in certificate.cites
    )


def _citation(lemma: Lemma) -> dict[str, str]:
    return {"label": lemma.name, "digest": digest_of(lemma.formula)}


def certify(lemma: Lemma) -> Certificate | None:
    """Searches for a proof from the lemmas before it that have a certificate."""
    attempt = Attempt(Goal.of(lemma.formula), USING.get(lemma.name, ()), BY.get(lemma.name))
    earlier = takewhile(lambda name: name != lemma.name, LEMMAS)
    attempt.search.lemmas = {name for name in earlier if LEMMAS[name].path.exists()}
    if (found := attempt.run(Budget(SECONDS))) is None:
        return None
    proof = citing(found, attempt.search.lemmas)
    cites = [_citation(other) for other in map(lemma_of, check(lemma.formula, proof)) if other]
    heading = Certificate("library", lemma.name, lemma.text, "proved", cites=cites)
    return replay(str(with_proofs(heading, lemma.formula, [proof])))


def main(names: Sequence[str]) -> int:
    """Lemmas that are named are proved again in any case."""
    status = 0
    for lemma in [LEMMAS[name] for name in names] or (lemma for lemma in LEMMAS.values() if not is_current(lemma)):
        if certificate := certify(lemma):
            store(lemma.path, str(certificate))
        else:
            status = 1
        print(f"{lemma.name}: {f'{len(certificate.proof)} steps' if certificate else 'open'}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
