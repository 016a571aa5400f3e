"""What a search that did not finish has to say: what it proved, what is left, and what was sampled there."""

from __future__ import annotations

from .attempt import Attempt


def describe(attempt: Attempt) -> str:
    return "no proof and no counterexample was found"
