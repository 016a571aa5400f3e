"""The normal form, the sign test, derivatives, definedness and printing, on random texts and against mpmath."""

import re
from contextlib import suppress
from itertools import product

from bench.soundness.claims import INTEGERS, Claim, Range, outcome, points
from bench.soundness.generator import Generator
from bench.soundness.matrices import Undefined, Unsure
from bench.soundness.trials import CAREFUL, QUICK, claim_of
from verify.kernel.algebra import algebra_of
from verify.kernel.algebra.facts import NEGATIVE, POSITIVE, ZERO_SIGN
from verify.kernel.algebra.polys import term_of
from verify.kernel.calculus import derivative
from verify.kernel.definedness import conditions
from verify.kernel.errors import Rejected
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import Goal
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.printer import show
from verify.kernel.replay import premises_of
from verify.kernel.terms import BINDERS, ONE, RELATIONS, margin, subterms, var

FIRST_SEED = 10**6
SIGNS = {NEGATIVE: "<", ZERO_SIGN: "==", POSITIVE: ">"}


def scalar_cases(count, random):
    """A claim, its goal, and the points that meet its hypotheses. Quadrature would be too slow."""
    for claim in map(claim_of, range(FIRST_SEED, FIRST_SEED + count)):
        if re.search(r"R\^|integral|k, [^ ]*, oo\)", str(claim)):
            continue
        goal = opened(Goal((), (), parse(str(claim)).formula))
        if goal.claim.op in RELATIONS:
            drawn = points(claim, 10, random, QUICK)
            yield claim, goal, [p for p in drawn if outcome(claim._replace(relation="0 < 1"), p, QUICK) == "holds"]


def fails(relation, point):
    return all(outcome(Claim(relation), point, reference) in ("refuted", "undefined") for reference in (QUICK, CAREFUL))


def where_defined(term, drawn):
    for point in drawn:
        with suppress(Undefined, Unsure):
            QUICK.at(show(term), point)
            yield point


def test_the_normal_form_keeps_values_and_the_sign_test_is_right(random, scale):
    compared = 0
    for claim, goal, admitted in scalar_cases(250 * scale, random):
        algebra = algebra_of(goal.facts)
        assert not (admitted and algebra.facts.are_contradictory), str(claim)
        for term in (margin(goal.claim)[0], goal.claim.args[0]):
            with suppress(Rejected):
                p = algebra.normal(term)
                signs = [f"({term}) {op} 0" for sign, op in SIGNS.items() if sign & algebra.sign(p)]
                for point in list(where_defined(term, admitted)):
                    assert not fails(f"{term} == {term_of(p)}", point), (str(claim), point)
                    assert signs and not fails(" or ".join(signs), point), (str(claim), point)
                    compared += 1
    assert compared > 1000


def test_a_derivative_is_right_wherever_both_are_defined(random, scale):
    compared = 0
    for _, goal, admitted in scalar_cases(200 * scale, random):
        term = goal.claim.args[0]
        with suppress(Rejected):
            if var("x") in term.free and "diff" not in show(term):
                slope = derivative(term, var("x"), two_sided=True)
                for point in list(where_defined(term + slope, admitted)):
                    assert not fails(f"diff({term}, x) == {slope}", point), (term, point)
                    compared += 1
    assert compared > 200


def is_met(condition, point):
    if condition.op == "implies":
        return not is_met(condition.args[0], point) or is_met(condition.args[1], point)
    if condition.op == "defined":
        return all(is_met(part, point) for part in conditions(condition.args[0]))
    return QUICK.at(show(condition), point)


def test_the_conditions_hold_exactly_where_a_term_has_a_value(random, scale):
    seen = []
    for _ in range(250 * scale):
        generator = Generator(random, QUICK)
        text, ranges = generator.term(2, special=0.4), tuple(Range(x, "-oo", "oo", "()") for x in generator.names)
        ranges = tuple(r._replace(kind=INTEGERS) if r.name in "nm" else r for r in ranges)
        term = parse(str(Claim(f"{text} > 0", ranges))).claim.args[0]
        for point in (
            () if any(t.op in BINDERS for t in subterms(term)) else points(Claim("", ranges), 8, random, QUICK)
        ):
            with suppress(Unsure):
                if (found := outcome(Claim(f"0*{text} == 0"), point, QUICK)) != "unsure":
                    seen.append(all(is_met(condition, point) for condition in conditions(term)))
                    assert seen[-1] == (found != "undefined"), (text, point)
    assert seen.count(True) > 300 and seen.count(False) > 100


def test_what_is_printed_reads_back_the_same(scale):
    for claim in map(claim_of, range(FIRST_SEED, FIRST_SEED + 200 * scale)):
        statement = parse(str(claim))
        assert parse(str(statement)).formula is statement.formula
        unknowns = [t for t in subterms(statement.claim) if t.op == "opaque"]
        assert parse_term(show(statement.claim), scope_of([*statement.variables, *unknowns])) is statement.claim


def ways_along(domain):
    line = {"variable": domain.variable, "lo": domain.lo, "hi": domain.hi}
    brackets, both = {"brackets": domain.brackets}, (False, True)
    yield "descend", {"variable": domain.variable, "lo": domain.lo, **brackets}
    for a, b, c in product(both, repeat=3):
        yield "monotone", {**line, **brackets, "rising": a, "limit": b, "strictly": c}
        yield "unimodal", {**line, **brackets, "weight": ONE, "limits": [a, b], "strictly": c}
    for a, b in product(both, repeat=2):
        yield "barrier", {**line, **brackets, "rising": a, "limit": b}
    yield from (("induct", {**line, "rising": a}) for a in both)


def test_no_rule_of_analysis_closes_a_goal_that_is_false_somewhere(random, scale):
    applied = 0
    for claim, goal, admitted in scalar_cases(150 * scale, random):
        if any(outcome(claim, p, QUICK) == "refuted" == outcome(claim, p, CAREFUL) for p in admitted):
            assert not is_evident(goal), str(claim)
            for rule, choices in (way for domain in parse(str(claim)).domains for way in ways_along(domain)):
                with suppress(Rejected):
                    assert not all(map(is_evident, premises_of(goal, rule, choices))), (str(claim), rule, choices)
                    applied += 1
    assert applied > 100
