"""Results as text, from their JSON."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]


def assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def along(sequence: Mapping[str, str], index: str) -> str:
    return f"along {assignments(sequence)} as {index} -> oo"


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
        lines = [f"{goal} = {bound['closed_form']}" + f", {enclosure}" * (bound["lower"] != bound["upper"])]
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
        return f"proved on its whole range, {found['range']}"
    lines = [f"proved for {found['range']}", *(f"fails at {point}" for point in witnesses)]
    return "\n  ".join(lines + ["a wider range may hold"] * (not found.get("sharp")))


def describe_asymptotic(fields: Json) -> list[str]:
    """How a claim with hidden constants was read, and what settles it."""
    several = len(fields.get("constants", ())) > 1
    some = f"for some constant{'s' * several} {', '.join(fields['constants'])} > 0" if "constants" in fields else ""
    limits = ", ".join(f"{name} -> {end}" for name, end in fields.get("limits", {}).items())
    depending = f"depending on {', '.join(fields['parameters'])}" if "parameters" in fields else ""
    lines = [f"read as: {', '.join(filter(None, (fields['claim'], limits and f'as {limits}', some, depending)))}"]
    if "sequence" in fields:
        names = {*fields["sequence"], *fields.get("constants", ())}
        index = next(name for name in ("k", *(f"k_{n}" for n in range(1, len(names) + 1))) if name not in names)
        if any(re.search(rf"\b{index}\b", text) for text in fields["sequence"].values()):
            return [f"it fails {along(fields['sequence'], index)}{', whatever the constants' * bool(some)}", *lines]
        return [f"it fails at {assignments(fields['sequence'])}, whatever the constants", *lines]
    near = [_nearness(name, fields["limits"][name], text) for name, text in fields.get("thresholds", {}).items()]
    given = ", ".join(filter(None, (assignments(fields.get("values", {})), *near)))
    return [f"with {given}"] * bool(given) + lines


def _nearness(name: str, end: str, threshold: str) -> str:
    if end in ("oo", "-oo"):
        return f"{name} {'>=' if end == 'oo' else '<='} {threshold}"
    return f"{name} within {threshold} of {end}"


def describe_repairs(found: Json) -> str:
    if found["verdict"] == "proved":
        return "proved as it stands"
    if found["verdict"] == "open":
        return f"open, so there is nothing to repair yet: {found['reason']}"
    point = assignments(found.get("witness", {}))
    lines = [f"{found['verdict']}{' at ' * bool(point)}{point}", *filter(None, [found.get("reason")])]
    for repair in found["repairs"]:
        lines += [f"proved: {repair['statement']}", f"  ({repair['change']})"]
    return "\n  ".join(lines)
