"""Hidden constants and sympy input that were once read with another meaning than their author's."""

import pytest
import sympy

from verify.constants.notation import read_notation
from verify.kernel.errors import InputError
from verify.language.symbolic import statement_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 <= e^-Omega(n) for n in 1..oo", "only as a term of a sum"),
        ("1 >= 2*-O(n) for n in 1..oo", "only as a term of a sum"),
        ("x - 1 <= C*x for some C > 1 for x in [0, 1]", "not read where it stands"),
        ("x <= 1 for sufficiently large n > 5 for x in [0, 1], n in 1..oo", "not read where it stands"),
        ("(x <= C for some C) for x in R", "not read where it stands"),
        ("x^3 > 0 for x in R for sufficiently small x > 0", "needs a domain that ends there"),
        ("x <= 0 for x in [1, 2] as x -> 0", "cannot tend to 0"),
        ("x <= 0 for x in [1, 2] as x -> pi", "cannot tend to pi"),
        ("n <= 0 for n in 0..oo for sufficiently small n", "cannot tend to 0"),
        ("log(n) = o(n) for n in 1..oo", r"o\(...\) is not read"),
        ("log(n) = Õ(1) for n in 1..oo", r"Õ\(...\) is not read"),
    ],
)
def test_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        read_notation(text).claim()


@pytest.mark.parametrize(
    ("claim", "reading"),
    [
        ("1 + x = 1 - Omega(x)", "1 - (1 + x) >= c*x"),
        ("1 - x = 1 + Omega(x)", "1 - x - 1 >= c*x"),
        ("cos(x) = 1 − Theta(x^2)", "1 - cos(x) >= c*x^2 and abs(cos(x) - 1) <= C*x^2"),
        ("log(x) = Omega(x)", "abs(log(x)) >= c*x"),
        ("x^2 <= x for sufficiently small x > 0", "x^2 <= x"),
        ("x <= C (for some C)", "x <= C"),
        ("x ⩽ C for some absolute constant C > 0", "x <= C"),
    ],
)
def test_is_read(claim, reading):
    assert str(read_notation(f"{claim} for x in (0, 1)").claim().statement.claim) == reading


@pytest.mark.parametrize("text", ["o(1) >= 0 where o(t) = t", "Omega(1 + x) >= 0 for Omega, x in [0, 1]"])
def test_a_name_that_is_bound_is_no_order(text):
    assert read_notation(text) is None


def test_a_sympy_symbol_keeps_to_what_it_assumes():
    n, m = sympy.Symbol("n", integer=True), sympy.Symbol("m", even=True)
    assert statement_text(n**2 >= n, {n: sympy.Range(5)}) == "n^2 >= n for n in 0..4"
    with pytest.raises(InputError, match="n is an integer"):
        statement_text(n**2 >= n, {n: sympy.Interval(0, 4)})
    with pytest.raises(InputError, match="m is even"):
        statement_text(m**2 >= 2 * m, {m: sympy.S.Naturals})


def test_what_sympy_allows_and_the_language_does_not_is_refused():
    x, n = sympy.Symbol("x"), sympy.Symbol("n", integer=True)
    with pytest.raises(InputError, match="cannot be a name"):
        statement_text(sympy.Function("1+exp")(x) > 1)
    with pytest.raises(InputError, match="no counterpart"):
        statement_text(sympy.Derivative(x**3, (x, n)) > 0)


def test_a_sympy_name_is_not_taken_for_a_built_in():
    x, e = sympy.symbols("x e")
    with pytest.raises(InputError, match="symbol e has no domain"):
        statement_text(e > 2)
    with pytest.raises(InputError, match="name of a built-in"):
        statement_text(sympy.Function("gamma")(x) > 0, {x: "[1, 2]"})
    text = statement_text(x < sympy.E, {e: "[0, 1]", x: sympy.Interval(0, sympy.E)}, [x < sympy.E, e > 0])
    assert text == "x < e() for e in [0, 1], x in [0, e()] if x < e(), e > 0"
