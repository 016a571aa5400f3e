"""Polys as data: one spelling for each, exact arithmetic, factors, and the way back to a term."""

from fractions import Fraction
from itertools import combinations, permutations

import pytest
from flint import fmpq
from written_forms import factored, poly, term

from verify.kernel.algebra import polys
from verify.kernel.clock import watched_by
from verify.kernel.errors import Rejected, TooLarge
from verify.kernel.evident import is_evident
from verify.kernel.goals import Goal
from verify.kernel.parser import parse
from verify.kernel.terms import INT, var

X, Y = var("x"), var("y")
SHARING_A_KEY = [
    (term("plumless"), term("buckeroo")),
    (term("f(2)"), term("f(1/1000004)")),
    (term("g(x, 2)"), term("g(x, 1/1000004)")),
    (X, var("x", INT)),
]


@pytest.mark.parametrize(
    "text",
    [
        "1 - 2*f(2)*f(1/1000004) + f(1/1000004)*f(2) > 0 if f(2) > 0 and f(1/1000004) > 0 where f(x) = unknown",
        "1 - 2*buckeroo*plumless + plumless*buckeroo > 0 for plumless in [0, oo), buckeroo in [0, oo)",
    ],
)
def test_no_term_is_lost_where_two_atoms_share_a_key(text):
    assert not is_evident(Goal.of(parse(text).formula))
    assert is_evident(Goal.of(parse(text.replace("2*", "", 1)).formula))


@pytest.mark.parametrize(("a", "b"), SHARING_A_KEY, ids=str)
def test_a_product_of_atoms_that_share_a_key_has_one_spelling(a, b):
    assert a.key == b.key
    assert len({polys.monomial(powers) for powers in permutations([(a, 1), (b, 2), (Y, 1)])}) == 1


def test_structure_orders_terms_like_words():
    ascending = [*map(term, ["x + 1", "x + 2", "x + y", "y + 1", "2", "f(x)", "g(x, x)"]), var("x", INT), X, Y]
    assert all((polys._compare(a, b), polys._compare(b, a)) == (-1, 1) for a, b in combinations(ascending, 2))
    assert all(polys._compare(a, a) == 0 for a in ascending)


def test_a_monomial_merges_its_powers_and_puts_shallow_atoms_first():
    half, log, deep = Fraction(1, 2), term("log(x)"), term("log(log(x))")
    m = polys.monomial([(deep, 3), (log, half), (Y, 1), (X, half), (Y, -1), (X, half)])
    assert m == ((X, 1), (log, half), (deep, 3))
    assert type(m[0][1]) is int and hash(m[1][1]) == hash(half)
    assert polys.raised(m, -2) == ((X, -2), (log, -1), (deep, -6))


def test_numbers_and_exponents():
    assert (polys.constant(0), polys.constant(3)) == ({}, {(): 3})
    assert (polys.single(X), polys.single(X, -2)) == ({((X, 1),): 1}, {((X, -2),): 1})
    assert [polys.as_number(poly(text)) for text in ("0", "2/3", "x", "x + 1")] == [0, fmpq(2, 3), None, None]
    assert polys.exponent_of(fmpq(-2, 3)) == Fraction(-2, 3) and type(polys.exponent_of(fmpq(2))) is int
    assert polys.number_of(Fraction(-2, 3)) == fmpq(-2, 3)


def test_a_poly_is_an_integer_if_it_is_a_polynomial_in_integers():
    assert all(polys.is_integer(poly(text)) for text in ("0", "n", "3*n^2*m - floor(x) + 1"))
    assert not any(polys.is_integer(poly(text)) for text in ("1/2", "n + x", "n/2", "m/n", "n^(1/2)", "n*x"))


def test_polys_have_the_same_key_only_if_they_are_equal():
    keys = [polys.key_of(poly(text)) for text in ("x + 1", "1 + x", "x + 2", "y + 1")]
    assert keys[0] == keys[1] and len(set(keys)) == 3


def test_arithmetic_drops_zeros_and_leaves_its_operands_alone():
    p, q = poly("x + y"), poly("x - y")
    assert polys.add() == polys.scale(p, 0) == polys.subtract(p, p) == {}
    assert polys.add(p, q, polys.UNIT) == poly("2*x + 1")
    assert polys.subtract(polys.scale(p, 3), q) == poly("2*x + 4*y")
    assert polys.formal_product(p, q) == poly("x^2 - y^2")
    assert polys.formal_product(poly("2*x + 3"), poly("5/x + 7")) == poly("14*x + 31 + 15/x")
    assert (p, q) == (poly("x + y"), poly("x - y"))


def series(length):
    return {((X, e + 1),): fmpq(1) for e in range(length)}


@pytest.mark.parametrize(("rows", "columns", "polls"), [(4, 5, 0), (3, 7, 1)])
def test_only_a_long_product_looks_at_the_clock(rows, columns, polls):
    calls = []
    with watched_by(lambda: calls.append(1)):
        polys.formal_product(series(rows), series(columns))
    assert len(calls) == polls


def test_a_huge_product_is_refused():
    with pytest.raises(TooLarge):
        polys.formal_product(series(501), series(500))


def with_long_coefficient(p, bits):
    return {**p, (): fmpq(1, 2 ** (bits - 1))}


@pytest.mark.parametrize(("bits", "polls"), [(10_000, 0), (10_001, 6)])
def test_each_product_of_long_coefficients_looks_at_the_clock(bits, polls):
    calls = []
    with watched_by(lambda: calls.append(1)):
        polys.formal_product(with_long_coefficient(series(1), bits), with_long_coefficient(series(2), 10_000))
    assert len(calls) == polls


@pytest.mark.parametrize(("length", "bits"), [(0, 2**24 + 1), (400, 400_000)])
def test_a_product_with_too_many_digits_is_refused(length, bits):
    p = with_long_coefficient(series(length), bits)
    with pytest.raises(TooLarge, match="digits"):
        polys.formal_product(p, p)


def test_flint_is_given_no_negative_exponent():
    p = poly("x/y^(1/2) + 1")
    with pytest.raises(Rejected, match="not a polynomial"):
        polys.Ring(p).lift(p)


def test_the_coefficients_of_one_atom():
    p = poly("2*x*y + 3*x + y/x^(1/2) + y + 5")
    assert polys.by_powers(p, X) == {1: poly("2*y + 3"), Fraction(-1, 2): poly("y"), 0: poly("y + 5")}
    assert polys.atoms_of(poly("y + x + x*y")) == [Y, X]


@pytest.mark.parametrize(
    ("text", "common"),
    [("x^2*y + x^3", "x^2"), ("x + 1", "1"), ("y + 1/x + 1/x^2", "1/x^2"), ("y*x^(1/2) + x/y", "x^(1/2)/y")],
)
def test_the_common_monomial_has_the_least_exponents(text, common):
    assert polys.common_monomial(poly(text)) == factored(common)[1]


@pytest.mark.parametrize(
    ("text", "content", "rest"),
    [
        ("4*x + 6", "2", "2*x + 3"),
        ("-2*x", "-2", "x"),
        ("1/3 - x/2", "-1/6", "3*x - 2"),
        ("x/2 - 1/3", "1/6", "3*x - 2"),
        ("x - x^2", "-1", "x^2 - x"),
        ("x^2 - x*y", "-1", "x*y - x^2"),
        ("log(x) - x", "-1", "x - log(x)"),
    ],
)
def test_a_primitive_poly_has_coprime_coefficients_and_leads_with_a_positive_one(text, content, rest):
    assert polys.primitive(poly(text)) == (fmpq(content), poly(rest))


def test_a_ring_is_generated_by_the_least_roots():
    p, q = poly("x^(1/2) + 5"), poly("x^(1/3)*y")
    ring = polys.Ring(p, q)
    assert ring.roots == {X: 6, Y: 1}
    assert (ring.lift(p).total_degree(), ring.lift(q).total_degree()) == (3, 3)
    assert ring.lower(ring.lift(p) * ring.lift(q)) == poly("x^(5/6)*y + 5*x^(1/3)*y")


@pytest.mark.parametrize(
    ("text", "content", "factors"),
    [
        ("2 - 4*x", "-2", {"2*x - 1": 1}),
        ("3*x^2/2 - 3/2", "3/2", {"x - 1": 1, "x + 1": 1}),
        ("-4*x^2 - 4*x - 1", "-1", {"2*x + 1": 2}),
        ("x - 2*x^(1/2) + 1", "1", {"x^(1/2) - 1": 2}),
        ("x^2 - 2*x^2*y + x^2*y^2 + 1", "1", {"x^2 - 2*x^2*y + x^2*y^2 + 1": 1}),
        ("3*x^4 - 6*x^3*y + 3*x^2*y^2 + 6*x^2 - 6*x*y + 3", "3", {"x*y - x^2 - 1": 2}),
        ("3*y^4 - 6*y^3*x + 3*x^2*y^2 + 6*y^2 - 6*x*y + 3", "3", {"x*y - y^2 - 1": 2}),
        ("3*x^2 - 3*x*y + 3", "-3", {"x*y - x^2 - 1": 1}),
        ("3*y^2 - 3*x*y + 3", "-3", {"x*y - y^2 - 1": 1}),
        ("2*x^101 - 2", "2", {"x^101 - 1": 1}),  # past the limit on degrees
    ],
)
def test_irreducible_factors(text, content, factors):
    c, found = polys.irreducible_factors(poly(text))
    assert c == fmpq(content)
    assert {polys.key_of(q): k for q, k in found} == {polys.key_of(poly(q)): k for q, k in factors.items()}


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("0", "0"),
        ("-2/3", "-2/3"),
        ("1 + x + x^2", "x^2 + x + 1"),
        ("x + 1/2 + x^2/2", "x^2/2 + x + 1/2"),
        ("-x^2 + x/2 - 3", "x/2 - x^2 - 3"),
        ("-1 - x", "-x - 1"),
        ("-x*log(x)", "(-x)*log(x)"),
        ("-2/3*x", "-2*x/3"),
        ("-1/x", "-1/x"),
        ("x^(-2)/3", "1/(3*x^2)"),
        ("x^(1/2)*log(x)^(-1/3)", "sqrt(x)/log(x)^(1/3)"),
        ("x^(2/3)/log(x)^(1/2)", "x^(2/3)/sqrt(log(x))"),
        ("x*exp(x)^(-1)", "x*exp(-x)"),
        ("exp(x)^(-2)", "exp(-2*x)"),
        ("exp(x)", "exp(x)"),
        ("e^(1/2)", "exp(1/2)"),
    ],
)
def test_the_term_of_a_poly(text, spelling):
    assert polys.term_of(poly(text)) is term(spelling)
