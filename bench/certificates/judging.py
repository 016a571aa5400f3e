"""Whether the verdict of a certificate that replays stands up to the reference."""

from __future__ import annotations

import random
from collections.abc import Iterator
from fractions import Fraction

from verify.certificates.format import Certificate
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.statements import Statement
from verify.kernel.terms import INT, fresh, is_infinite, subterms, var

from .reference import DIGITS, Doubt, NoValue, Point, Reference, mp, points

AGREES, UNJUDGED, WRONG = "confirmed by mpmath", "beyond mpmath", "wrong"
POINTS = 30


def judge(certificate: Certificate) -> str:
    """AGREES, UNJUDGED, or WRONG and where."""
    rng, outcomes = random.Random(0), set()
    try:
        with mp.workdps(DIGITS):
            for salt, (statement, point, expected) in enumerate(_trials(certificate, rng)):
                outcome = Reference(salt).outcome(statement, point)
                if outcome not in (*expected, "doubt"):
                    return f"{WRONG}: {outcome} at {point}"
                outcomes.add(outcome)
    except (Doubt, NoValue):
        return UNJUDGED
    return AGREES if outcomes - {"doubt", "outside"} else UNJUDGED


def _trials(certificate: Certificate, rng: random.Random) -> Iterator[tuple[Statement, Point, tuple[str, ...]]]:
    if certificate.asymptotic:
        yield from _asymptotic_trials(certificate, rng)
        return
    statement = parse(certificate.statement)
    variables = {x.value: x for x in statement.variables}
    if certificate.witness:
        point = {variables[name]: _closed(text) for name, text in certificate.witness["point"].items()}
        is_whole = all(x.sort != INT or value == Reference().floor(value) for x, value in point.items())
        yield statement, point, (certificate.verdict,) * is_whole
    elif not (certificate.cites and any(t.op == "opaque" for t in subterms(statement.formula))):
        for values in certificate.instances if certificate.verdict != "proved" else [{}]:
            fixed = {variables[name]: _closed(text) for name, text in values.items()}
            yield from ((statement, point, ("holds", "outside")) for point in points(statement, rng, POINTS, fixed))


def _asymptotic_trials(
    certificate: Certificate, rng: random.Random
) -> Iterator[tuple[Statement, Point, tuple[str, ...]]]:
    """From the claim itself, and not from the statement to which the kernel reduces it."""
    fields = certificate.asymptotic
    constants = [var(name) for name in fields.get("constants", ())]
    claim = parse(fields["claim"], scope_of(constants))
    k = fresh(var("k", INT), [*claim.variables, *constants])
    scope = scope_of([*claim.variables, *constants, k])

    def values(key: str, point: Point) -> Point:
        return {scope[x]: Reference().value(parse_term(text, scope), point) for x, text in fields.get(key, {}).items()}

    if certificate.verdict == "refuted":
        if any(t.op == "num" and t.value.height_bits() > 40 for t in subterms(claim.formula)):
            raise Doubt  # log(k)^1e-30 passes a constant later than any index that can be written
        for size in (Fraction(1, 2), Fraction(3)):
            given = {**dict.fromkeys(constants, size), k: Fraction(10**400)}
            yield claim, {**given, **values("sequence", given)}, ("refuted",)
        return
    for point in points(claim, rng, POINTS):
        parameters = {scope[name]: point[scope[name]] for name in fields.get("parameters", ())}
        chosen, thresholds = values("values", parameters), values("thresholds", parameters)
        for name, text in fields.get("limits", {}).items():
            x, end = scope[name], parse_term(text)
            if not is_infinite(end):
                point[x] = _closed(text) + thresholds.get(x, 1) * Fraction(rng.choice([-9, -1, 1, 9]), 9)
            elif x in thresholds:
                start = Reference().floor(thresholds[x])
                point[x] = start + (1 + abs(point[x])) * (1 if text == "oo" else -1)
        yield claim, {**point, **chosen}, ("holds", "outside") if all(c > 0 for c in chosen.values()) else ("outside",)


def _closed(text: str) -> object:
    return Reference().value(parse_term(text), {})
