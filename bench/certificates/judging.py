"""Whether the verdict of a certificate that replays stands up to the reference."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random

from verify.certificates.format import Certificate
from verify.kernel.parser import Scope, parse, parse_term, scope_of
from verify.kernel.terms import INT, fresh, is_infinite, subterms, var

from ..soundness.claims import Claim, outcome, points
from ..soundness.matrices import Undefined, Unsure
from ..soundness.reference import Point
from ..soundness.trials import CAREFUL, QUICK
from .transcribing import claim_of, name_of, text_of

AGREES, UNJUDGED, WRONG = "confirmed by mpmath", "beyond mpmath", "wrong"
POINTS = 30
TRUE, NO_OPINION = ("holds", "outside"), ("unsure", "level", "tie")
Trials = Iterator[tuple[Claim, Point, tuple[str, ...]]]  # each with the outcomes that agree with the verdict


def judge(certificate: Certificate) -> str:
    """AGREES, UNJUDGED, or WRONG and where. A point counts against a verdict if it does so at two precisions."""
    outcomes = set()
    try:
        for claim, point, expected in (_asymptotic_trials if certificate.asymptotic else _trials)(certificate):
            found = outcome(claim, point, QUICK)
            if found not in (*expected, *NO_OPINION) and outcome(claim, point, CAREFUL) == found:
                return f"{WRONG}: {found} at {point}"
            if found in expected or (found == "level" and expected == TRUE):
                outcomes.add(found)
    except (Unsure, Undefined):
        return UNJUDGED
    return AGREES if outcomes - {"outside"} else UNJUDGED


def _values(texts: Mapping[str, str], scope: Scope, point: Point) -> Point:
    return {name_of(var(name)): QUICK.at(text_of(parse_term(text, scope)), point) for name, text in texts.items()}


def _trials(certificate: Certificate) -> Trials:
    statement, random = parse(certificate.statement), Random(0)
    claim = claim_of(statement)
    if certificate.witness:
        yield claim, claim.functions(random) | _values(certificate.witness["point"], {}, {}), (certificate.verdict,)
    elif not (certificate.cites and claim.definitions):
        for values in certificate.instances if certificate.verdict != "proved" else [{}]:
            yield from ((claim, p, TRUE) for p in points(claim, POINTS, random, QUICK, _values(values, {}, {})))


def _asymptotic_trials(certificate: Certificate) -> Trials:
    """From the claim itself, and not from the statement to which the kernel reduces it."""
    fields, random = certificate.asymptotic, Random(0)
    constants = [var(name) for name in fields.get("constants", ())]
    statement = parse(fields["claim"], scope_of(constants))
    k = fresh(var("k", INT), [*statement.variables, *constants])
    claim, scope = claim_of(statement), scope_of([*statement.variables, *constants, k])
    if certificate.verdict == "refuted":
        terms = [statement.formula, *(parse_term(text, scope) for text in fields.get("sequence", {}).values())]
        if any(t.op == "num" and t.value.height_bits() > 40 for term in terms for t in subterms(term)):
            raise Unsure  # log(k)^1e-30 passes a constant later than any index that can be written
        for size in (Fraction(1, 2), Fraction(3)):
            given = {**dict.fromkeys(map(name_of, constants), size), name_of(k): Fraction(10**400)}
            yield claim, {**given, **_values(fields.get("sequence", {}), scope, given)}, ("refuted",)
        return
    for drawn in points(claim, POINTS, random, QUICK):
        parameters = {name: drawn[name] for name in map(name_of, map(var, fields.get("parameters", ())))}
        chosen, thresholds = (_values(fields.get(key, {}), scope, parameters) for key in ("values", "thresholds"))
        point = {**drawn, **chosen}
        for name, text in fields.get("limits", {}).items():
            x, end = name_of(var(name)), parse_term(text)
            if not is_infinite(end):
                step = thresholds.get(x, 1) * Fraction(random.choice([-9, -1, 1, 9]), 9)
                point[x] = QUICK.at(text_of(end), {}) + step
            elif x in thresholds:
                point[x] = QUICK.floor(thresholds[x]) + (1 + abs(point[x])) * (1 if text == "oo" else -1)
        yield claim, point, TRUE if all(c > 0 for c in chosen.values()) else ("outside",)
