"""Results as text, from their JSON."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..report.terminal import VACUOUS

Json = Mapping[str, Any]


def assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def along(sequence: Mapping[str, str], index: str) -> str:
    return f"along {assignments(sequence)} as {index} -> oo"


def _vacuity(found: Json) -> str:
    return VACUOUS if found.get("vacuous") else ""


def describe_bound(bound: Json) -> str:
    goal, verdict, point = bound.get("goal", "it"), bound["verdict"], assignments(bound.get("point", {}))
    if verdict == "empty":
        return f"the domain is empty, so the {goal} is {bound['lower']}"
    if verdict == "undefined":
        return f"undefined{' at ' * bool(point)}{point}: {bound['reason']}"
    enclosure = f"in [{bound['lower']}, {bound['upper']}]"
    if verdict == "unbounded":
        lines = [f"{goal} = {bound['lower']}"]
    elif "closed_form" not in bound:
        lines = [f"{goal} {enclosure}"]
    else:
        lines = [
            f"{goal} = {bound['closed_form']}"
            + f", {enclosure}" * ("oo" not in enclosure and bound["lower"] != bound["upper"])
        ]
    if "sequence" in bound:
        lead = "approached" if verdict == "unbounded" or "closed_form" in bound else "its inner end is approached"
        lines.append(f"{lead} {along(bound['sequence'], bound['index'])}")
    elif point:
        lines.append(f"{'attained at' if bound.get('attained') else 'near'} {point}")
    if verdict == "open":
        lines.append(f"open: this is the enclosure so far; {bound['reason']}")
    return "\n  ".join(lines)


def describe_threshold(found: Json) -> str:
    witnesses = [assignments(point) for point in found.get("witnesses", ())]
    if found["verdict"] == "open":
        return f"open: {found['reason']}"
    if found["verdict"] != "proved":
        return f"{found['verdict']} at {witnesses[0]}, and {found['reason']}"
    if "start" not in found and "stop" not in found:
        return f"proved on its whole range, {found['range']}{_vacuity(found)}"
    lines = [f"proved for {found['range']}{_vacuity(found)}", *(f"fails at {point}" for point in witnesses)]
    return "\n  ".join(lines + ["a wider range may hold"] * (not found.get("sharp")))


def limits_of(fields: Json) -> str:
    return ", ".join(f"{name} -> {end}" for name, end in fields.get("limits", {}).items())


def reading_of(fields: Json) -> str:
    """A claim with hidden constants, in the notation that leaves nothing to convention."""
    constants, parameters = (", ".join(fields.get(key, ())) for key in ("constants", "parameters"))
    phrases = {"as": limits_of(fields), "for some": constants, "depending on": parameters}
    return str(fields["claim"]) + "".join(f" {words} {text}" for words, text in phrases.items() if text)


def settled_by(fields: Json) -> str:
    """The explicit constants and thresholds of an asymptotic claim, or the sequence against it."""
    if "sequence" in fields:
        names = {*fields["sequence"], *fields.get("constants", ())}
        index = next(name for name in ("k", *(f"k_{n + 1}" for n in range(len(names)))) if name not in names)
        moves = any(re.search(rf"\b{index}\b", text) for text in fields["sequence"].values())
        place = along(fields["sequence"], index) if moves else f"at {assignments(fields['sequence'])}"
        return f"it fails {place}" + ", whatever the constants are" * ("constants" in fields)
    near = [_nearness(name, fields["limits"][name], text) for name, text in fields.get("thresholds", {}).items()]
    given = ", ".join(filter(None, (assignments(fields.get("values", {})), *near)))
    return given and f"with {given}"


def _nearness(name: str, end: str, threshold: str) -> str:
    if end in ("oo", "-oo"):
        return f"{name} {'>=' if end == 'oo' else '<='} {threshold}"
    return f"{name} within {threshold} of {end}"


def describe_repairs(found: Json) -> str:
    if found["verdict"] == "proved":
        return f"proved as it stands{_vacuity(found)}"
    if found["verdict"] == "open":
        return f"open, so there is nothing to repair yet: {found['reason']}"
    point = assignments(found.get("witness", {}))
    lines = [f"{found['verdict']}{' at ' * bool(point)}{point}", *filter(None, [found.get("reason")])]
    for repair in found["repairs"]:
        lines += [f"proved: {repair['statement']}", f"  ({repair['change']})"]
    return "\n  ".join(lines)
