"""All that the kernel takes for granted of its primitives, against mpmath at random points and precisions."""

from contextlib import suppress
from fractions import Fraction

import pytest

from bench.soundness.claims import INTEGERS, MATRICES, VECTORS, Claim, Range, outcome, points
from bench.soundness.matrices import Undefined, Unsure
from bench.soundness.reference import Reference
from verify.kernel.algebra.atom_bounds import ATOM_BOUNDS
from verify.kernel.axioms import AXIOMS, axiom_statement
from verify.kernel.functions import FUNCTIONS
from verify.kernel.printer import show
from verify.kernel.sorts import INT, MATRIX, VECTOR

REFERENCES = [Reference(precision) for precision in (160, 200, 333)]
EDGES = [Fraction(text) for text in ("-0.368", "-0.367", "1.57", "1.58", "-1.57", "-1.58", "3.14", "3.15", "-3.14")]
EDGES += [Fraction(text) for text in ("-3.15", "4.71", "4.72", "6.28", "6.29", "0.99", "1.01", "-0.99", "-1.01")]
EDGES += [Fraction(text) for text in ("0.01", "-0.01", "0.2", "-0.2")]


def arguments(name, count, random):
    parameters = FUNCTIONS[name].parameters.split() if name in FUNCTIONS else ["a", "x"]
    call = "a^x" if name == "pow" else f"{name}({', '.join(parameters)})"

    def drawn(parameter):
        if parameter == "x" and random.random() < 0.3:
            return random.choice(EDGES)
        denominator = random.choice((1, 1, 1, 2) if parameter in ("n", "nu") else (1, 1, 2, 7))
        return Fraction(random.randint(-2 * denominator, 4 * denominator), denominator)

    for _ in range(count):
        yield call, {parameter: drawn(parameter) for parameter in parameters}, random.choice(REFERENCES)


def has_value(text, point, reference):
    try:
        reference.at(text, point)
    except Undefined:
        return False
    return True


def count_held(cases):
    """How many of the (claim, point, reference) hold. None may fail."""
    held = 0
    for claim, point, reference in cases:
        found = outcome(claim, point, reference)
        assert found not in ("refuted", "undefined"), (str(claim), point)
        held += found in ("holds", "level")
    return held


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_domain_is_where_there_is_a_value(name, random, scale):
    compared = 0
    for call, point, reference in arguments(name, 40 * scale, random):
        with suppress(Unsure):
            assert has_value(call, point, reference) == reference.at(FUNCTIONS[name].domain or "0 < 1", point), point
            compared += 1
    assert compared > 30


@pytest.mark.parametrize("name", [name for name, function in FUNCTIONS.items() if function.equals])
def test_an_equal_formula_holds_on_the_whole_domain(name, random, scale):
    function = FUNCTIONS[name]
    cases = arguments(name, 40 * scale, random)
    guards = (function.domain or "0 < 1",)
    assert count_held((Claim(f"{call} == {function.equals}", (), guards), *rest) for call, *rest in cases) > 5


@pytest.mark.parametrize("name", [name for name, function in FUNCTIONS.items() if function.derivative])
def test_a_derivative_holds_wherever_its_formula_has_a_value(name, random, scale):
    formula, compared = FUNCTIONS[name].derivative, 0
    for call, point, reference in arguments(name, 40 * scale, random):
        if has_value(call, point, reference) and has_value(formula, point, reference):
            compared += count_held([(Claim(f"diff({call}, x) == {formula}"), point, reference)])
    assert compared > 5


@pytest.mark.parametrize(
    ("name", "bound", "condition"), [(name, *b) for name in ATOM_BOUNDS for b in ATOM_BOUNDS[name]]
)
def test_a_bound_on_an_atom_holds(name, bound, condition, random, scale):
    cases = (
        (Claim(bound.replace("y", f"({call})"), (), (condition or "0 < 1",)), point, reference)
        for call, point, reference in arguments(name, 100 * scale, random)
        if has_value(call, point, reference)
    )
    assert count_held(cases) > 0


def claim_of_axiom(name):
    statement, kinds = axiom_statement(name), {INT: INTEGERS, VECTOR: VECTORS, MATRIX: MATRICES}
    ranges = [Range(x.value, show(lo), show(hi), kinds.get(x.sort, kind)) for x, lo, hi, kind in statement.domains]
    if any(r.kind in (VECTORS, MATRICES) for r in ranges):
        ranges = [r._replace(hi="2") if r.kind == INTEGERS else r for r in ranges]
    hypotheses = (f"({show(hypothesis)})" for hypothesis in statement.hypotheses)
    return Claim(show(statement.claim), tuple(ranges), tuple(hypotheses))


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_holds(name, random, scale):
    claim = claim_of_axiom(name)
    count = 8 if "integral" in name or "beta" in name or "series" in name else 150 if name == "inverse" else 40
    drawn = points(claim, count * scale, random, REFERENCES[0])
    if name.endswith("reflects_eq"):  # inexact values are never known to be equal, so the contrapositive is tried
        claim = Claim(claim.hypotheses[0].replace("==", "!="), claim.ranges, ("a != b",))
    assert count_held((claim, point, random.choice(REFERENCES)) for point in drawn) > 0
