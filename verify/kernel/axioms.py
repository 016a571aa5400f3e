"""Textbook facts about the primitives, beyond those that the normal form and the sign test use.

DLMF is the NIST Digital Library of Mathematical Functions.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from .errors import Rejected
from .parser import parse
from .statements import Statement


class Axiom(NamedTuple):
    text: str
    source: str


AXIOMS: dict[str, Axiom] = {
    "log_reflects_le": Axiom("a <= b for a in (0, oo), b in (0, oo) if log(a) <= log(b)", "log increases"),
    "log_reflects_lt": Axiom("a < b for a in (0, oo), b in (0, oo) if log(a) < log(b)", "log increases"),
    "exp_reflects_le": Axiom("a <= b for a in R, b in R if exp(a) <= exp(b)", "exp increases"),
    "exp_reflects_lt": Axiom("a < b for a in R, b in R if exp(a) < exp(b)", "exp increases"),
    "lambertw": Axiom("lambertw(x)*exp(lambertw(x)) == x for x in [-1/e, oo)", "the definition of W"),
}


@lru_cache(maxsize=256)
def axiom_statement(name: str) -> Statement:
    if name not in AXIOMS:
        raise Rejected(f"there is no axiom {name!r}")
    return parse(AXIOMS[name].text)
