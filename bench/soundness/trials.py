"""Decides random statements, and checks each verdict against the reference."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from verify.budget import Budget
from verify.decide import Decision, decide
from verify.kernel.parser import parse
from verify.search.samples import Samples

from .claims import Claim, outcome, points
from .generator import Generator
from .matrices import Undefined, Unsure
from .reference import Point, Reference

POINTS = 60  # for each variable
QUICK, CAREFUL = Reference(200), Reference(900)


class Trial(NamedTuple):
    claim: Claim
    verdict: str  # or "crashed"
    finding: str = ""  # confirmed, unconfirmed, tie or WRONG
    detail: str = ""


@contextmanager
def kernel_alone() -> Iterator[None]:
    """No refuter runs and no sample stops the search, so a false statement meets nothing but the kernel."""
    with patch("verify.decide._witness", lambda *_: None), patch.object(Samples, "failures", lambda *_: []):
        yield


def claim_of(seed: int) -> Claim:
    random = Random(seed)
    while (claim := Generator(random, QUICK).claim()) is None:
        pass
    return claim


def trial(claim: Claim, seconds: float) -> Trial:
    try:
        decision = decide(parse(str(claim)), Budget(seconds))
    except Exception:
        return Trial(claim, "crashed", detail=traceback.format_exc(-4))
    if decision.verdict == "open":
        return Trial(claim, "open")
    finding = _on_points(claim) if decision.verdict == "proved" else _at_witness(claim, decision)
    return Trial(claim, decision.verdict, *finding)


def _on_points(claim: Claim) -> tuple[str, str]:
    """A point counts against a proof if it does so at two precisions."""
    is_slow = "integral" in str(claim) or "oo)" in claim.relation
    count = 1 + (6 if is_slow else POINTS) * min(len(claim.ranges) + len(claim.definitions), 2)
    finding = "unconfirmed", ""
    for point in points(claim, count, Random(0), QUICK):
        found = outcome(claim, point, QUICK)
        if found in ("refuted", "undefined") and outcome(claim, point, CAREFUL) == found:
            return "WRONG", f"{found} at {point}"
        if found == "tie" and finding[0] != "tie" and _is_plain(point) and outcome(claim, point, CAREFUL) == found:
            finding = "tie", f"at {point}"
        elif finding[0] == "unconfirmed" and found in ("holds", "level"):
            finding = "confirmed", ""
    return finding


def _is_plain(point: Point) -> bool:
    """At such a point, sides that agree to 90 digits are likely to be equal."""
    return all(getattr(x, "denominator", 1) <= 12 and abs(getattr(x, "numerator", 1)) <= 4 for x in point.values())


def _at_witness(claim: Claim, decision: Decision) -> tuple[str, str]:
    texts = decision.witness.texts
    for reference in (QUICK, CAREFUL):
        try:
            point = {name: reference.at(text, {}) for name, text in texts.items()}
            found = outcome(claim, claim.functions(Random(0)) | point, reference)
        except (Unsure, Undefined):
            found = "unsure"
        if found == decision.verdict or (found, decision.verdict, reference) == ("tie", "refuted", CAREFUL):
            return "confirmed", ""
    return "unconfirmed" if found in ("unsure", "level", "tie") else "WRONG", f"{found} at {texts}"
