"""Statements that were once read with another meaning than their author's, and so got the wrong verdict."""

import pytest

from verify.kernel.errors import InputError
from verify.kernel.parser import parse, parse_plainly
from verify.kernel.syntax import Grammar
from verify.kernel.terms import E, num
from verify.kernel.witness import confirm


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2ⁿ <= 2*n for n in 1..oo", "raised letter"),
        ("x²ⁿ == n*x² for x in R, n in 1..oo", "raised letter"),
        ("pⁱ > 3 for p in [0, 1], i in 1..oo", "raised letter"),
        ("(x)ₙ == x*n for x in R, n in 1..oo", "follows no name"),
        ("2 ³√8 == 8*sqrt(8)", "two ways"),
        ("pᵢ > 3 for p in [0, 1], i in 1..oo", "pᵢ has no domain"),
        ("pi <= 1 for pᵢ in [0, 1]", "the same name"),
        ("e <= 1 for 𝐞 in [0, 1]", "the same name"),
        ("ln(2) == 2 where lₙ(x) = x", "the same name"),
        ("sum(l, ℓ, 1, 3) == 6 for l in [0, 1]", "the same name"),
        ("f(2) == 2 for ε in [0, 1] where f(ϵ) = ε", "the same name"),
        ("|2|x| - 1| >= 1 for x in [1/2, 1]", "paired in two ways"),
        ("|x - 2|y| + 1| == 0 for x in [2, 2], y in [0, 1]", "paired in two ways"),
        ("|2|x|y - 1| == 0 for x in [0, 0], y in [0, 1]", "paired in two ways"),
        ("|2|(x + 1)|y| == 0 for x in R, y in [0, 0]", "paired in two ways"),
        ("|2|-x| + 1| == 2 - x for x in R", "paired in two ways"),
        ("||2|x| - 1| - 1| == 0 for x in R", "paired in two ways"),
        ("x <= 3 for x in R where oo = 3", "cannot be bound"),
        ("f(1) == 1 where f(oo) = integral(1, t, 0, ∞)", "cannot be bound"),
        ("‖v‖ == 1 for v in R^2 where norm(u: vector) = 1", "stands for the built-in norm"),
        ("⟨v, v⟩ == 1 for v in R^2 where dot(a: vector, b: vector) = 1", "stands for the built-in dot"),
        ("[1, 2] == 3 where array(a, b) = a + b", "stands for the built-in array"),
        ("trace(I) == 0 for v in R^2 where eye(n) = [[0, 0], [0, 0]]", "I has no domain"),
        ("g(x) == 0 for x in R where y = x^2, g(x) = diff(y, x)", "y uses the outer x"),
        ("g(x) == 0 for x in R^2 where y = dot(x, x), g(x: vector) = grad(y, x)", "y uses the outer x"),
        ("g(x) == 0 for x in R^2 where y = dot(x, x), g(x: vector) = hessian(y, x)", "y uses the outer x"),
    ],
)
def test_a_false_statement_that_was_read_as_a_true_one_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        parse(text)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rows(v) == 2 for x in 1..3, v in R^(2x + 1)", "rows(v) == 2 for x in 1..3, v in R^(2*x + 1)"),
        ("rows(v) == 2 for x in 1..3, v in R^(2x - 1)", "rows(v) == 2 for x in 1..3, v in R^(2*x - 1)"),
        ("rows(A) == 6 for A in R^(max(1, 2) × 3)", "rows(A) == 6 for A in R^(max(1, 2), 3)"),
        ("rows(A) == 6 for A in R^(2! × 3)", "rows(A) == 6 for A in R^(2!, 3)"),
        ("0 > 1 if (v == v for v in R^(2)) and 1 > 2 × 0 >= 0", "0 > 1 if (v == v for v in R^2) and 1 > 2*0 >= 0"),
    ],
)
def test_only_a_cross_between_two_sizes_makes_a_matrix(typed, meant):
    assert parse(typed).formula is parse(meant).formula


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("pᵢ <= 1 for pᵢ in [0, 1]", "pi <= 1 for pi in [0, 1]"),
        ("x₁ <= log₂(𝑒*𝜋) for x1 in [0, 1]", "x1 <= log2(e*pi) for x1 in [0, 1]"),
        ("ϵ <= sum(ℓ, ℓ, 1, 2) + sum(ℓ, ℓ, 1, 3) for ε in ℝ", "ε <= sum(l, l, 1, 2) + sum(l, l, 1, 3) for ε in R"),
        ("2³√8 > 2 ³ √8", "2^3*sqrt(8) > 2^3*sqrt(8)"),
        ("2|-1| + 3|4||5| > |6|e", "2*abs(-1) + 3*abs(4)*abs(5) > abs(6)*e"),
        ("|1|e + |2|e > 3|4|", "abs(1)*e + abs(2)*e > 3*abs(4)"),
        ("(|1|e)|2| > |3|e*(4|-5|)", "abs(1)*e*abs(2) > abs(3)*e*(4*abs(-5))"),
        ("g(1) > 0 for x in R where y = x^2, g(t) = diff(y*t, t)", "diff(x^2*t, t, 1) > 0 for x in R"),
        ("diff(y, x) > 0 for x in R where y = x^2", "diff(x^2, x) > 0 for x in R"),
    ],
)
def test_their_neighbours_with_one_meaning_are_read(typed, meant):
    assert parse(typed).formula is parse(meant).formula


def test_a_name_may_not_have_two_domains():
    for text in ("(x >= 1 for x in [0, 1]) for x in [1, 2]", "(x > 0 for x in Z) for x in R"):
        with pytest.raises(InputError, match="^line 1, column 1: x is given two domains; rename one$"):
            parse(text)


def test_a_witness_tells_the_constant_e_from_a_variable():
    witness = confirm(parse("x < e for e in [0, 1], x in [0, 3]"), {"e": num(0), "x": E})
    assert witness.texts == {"e": "0", "x": "e()"}


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        ("‖v‖ >= 0 for v in R^2 where norm(u: vector) = 1", "1 >= 0 for v in R^2"),
        ("1 <= oo where oo = 3", "1 <= 3"),
        ("f(1) == 1 where f(oo) = oo", "1 == 1"),
        ("pᵢ > 3", "pi > 3"),
        ("sum(l, ℓ, 1, 3) == 6 for l in [0, 1]", "sum(l, l, 1, 3) == 6 for l in [0, 1]"),
        ("I == I for v in R^2 where eye(n) = n", "2 == 2 for v in R^2"),
        ("cols(A) == 3 for x in 1..3, A in R^(2x + 3)", "cols(A) == 3 for x in 1..3, A in R^(2, +3)"),
    ],
)
def test_a_stored_text_keeps_its_plain_reading(stored, meant):
    assert parse_plainly(stored).formula is parse(meant).formula


@pytest.mark.parametrize("text", ["oo <= 1 for oo in [0, 1]", "sum(1, oo, 1, 2) == 2"])
def test_no_reading_has_a_variable_named_oo(text):
    with pytest.raises(InputError, match="cannot be bound"):
        parse_plainly(text)


def test_the_grammar_alone_refuses_a_raised_letter():
    with pytest.raises(InputError, match="raised letter"):
        Grammar("2ⁿ")
