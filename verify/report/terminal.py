"""Results as text for a terminal."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..audit.results import Result


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def at_point(point: Mapping[str, str]) -> str:
    return " at " + ", ".join(f"{name} = {value}" for name, value in point.items()) if point else ""


def failure(verdict: str, point: Mapping[str, str], sides: Sequence[str], subterm: str) -> str:
    heading = verdict + at_point(point)
    if verdict == "undefined":
        return f"{heading}: {subterm} has no value"
    return f"{heading}: the left side is {sides[0]}, the right side {sides[1]}" if sides else heading


def status_word(result: Result) -> str:
    """An expected proof that was not found is `not proved`, whatever evidence there is."""
    if result.error:
        return "error"
    if result.kind == "gap":
        return "gap"
    is_unproved = result.kind in ("claim", "repair") and result.verdict == "open"
    return "not proved" if is_unproved else result.status


def evidence(result: Result) -> str:
    found = [result.experiment]
    if result.instances:
        found.append(f"proved at {len(result.instances)} instances")
    if result.grid and result.grid.get("held") and "grid points" not in result.reason:
        found.append(f"holds at {result.grid['held']} grid points")
    return "; ".join(filter(None, found))


def assumptions_of(result: Result) -> str:
    return f", assuming {', '.join(result.assumes)}" if result.assumes else ""


def asymptotic_sentence(result: Result) -> str:
    """The claim as it was written, with its explicit constants, its sequence, or why it is open."""
    from ..constants.wording import limits_of, settled_by

    fields = result.asymptotic
    claim, limits = fields.get("written", fields["claim"]), limits_of(fields)
    reading = f" (as {limits})" if limits and not re.search("->|→|sufficiently|enough", claim) else ""
    return "; ".join(filter(None, (claim + reading, result.reason, settled_by(fields))))


def outcome(result: Result) -> str:
    """The status with what supports it, in one line."""
    if result.error:
        return f"cannot be read: {result.error}"
    vacuous = VACUOUS if result.may_be_vacuous else ""
    if result.asymptotic:
        return f"{result.status}{assumptions_of(result)}: {asymptotic_sentence(result)}{vacuous}"
    if result.witness is not None:
        return failure(result.status, result.witness, result.sides, result.subterm)
    if result.status == "proved":
        return f"proved{assumptions_of(result)}{vacuous}"
    details = "; ".join(filter(None, (result.reason, evidence(result))))
    return f"{result.status}: {details}" if details else result.status


VACUOUS = " (perhaps vacuously: no point was found that meets the hypotheses)"
PARTIAL = "Only some of the paper's checks were run."


def describe(result: Result) -> str:
    heading = " ".join(filter(None, (result.label, result.text)))
    return printable(f"{heading}\n  {outcome(result)}")
