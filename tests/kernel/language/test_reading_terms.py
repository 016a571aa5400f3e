"""The term that a text stands for, against terms that are built without the parser."""

from fractions import Fraction

import pytest
from flint import fmpq

from verify.kernel.parser import instance, parse_term, scope_of
from verify.kernel.terms import INT, NEG_OO, ONE, OO, PI, E, call, make, num, relation, var

x, y, t, n, k = var("x"), var("y"), var("t"), var("n", INT), var("k", INT)
TWO = num(2)
SCOPE = scope_of([x, y, n, make("opaque", x, x, value="f"), make("opaque", value="c")])


def check(text, term):
    assert parse_term(text, SCOPE) is term


@pytest.mark.parametrize(
    "text",
    ["0", "007", "0.1", ".5", "12.50", "1e3", "1E3", "2.5e-3", "2.5e+3", "1e−2", "1e+00000002", "-7/21", "1/2/3"],
)
def test_a_number_is_exact(text):
    first, *divisors = map(Fraction, text.replace("−", "-").split("/"))
    for divisor in divisors:
        first /= divisor
    assert parse_term(text) is num(fmpq(first.numerator, first.denominator))


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("x - y - 1", (x - y) - 1),
        ("x + y*2", x + (y * 2)),
        ("x/y/2*n", ((x / y) / 2) * n),
        ("x^y^2", x ** (y**2)),
        ("-x^2", -(x**2)),
        ("-x*y", (-x) * y),
        ("+x - +y", x - y),
        ("2^-x*y", TWO ** (-x) * y),
        ("x^n!", x ** call("factorial", n)),
        ("n!^2", call("factorial", n) ** 2),
        ("√x^2/y", call("sqrt", x**2) / y),
        ("x¹⁰ + y⁻²", x**10 + y**-2),
        ("[x + y]*(2)", (x + y) * 2),
        ("|x - |y||", call("abs", x - call("abs", y))),
        ("|x|*2|y|", call("abs", x) * 2 * call("abs", y)),
        ("2x y", (2 * x) * y),
        ("-2x^2", -2 * x**2),
        ("x²y", x**2 * y),
        ("2(x + 1)(y)", 2 * (x + 1) * y),
        ("2√x", 2 * call("sqrt", x)),
        ("x/2*3y", x / 2 * 3 * y),
        ("(x^2)y", x**2 * y),
        ("x**2 − y×2 – x·y ⋅ 3 ∗ 4 ÷ 5", x**2 - y * 2 - x * y * 3 * 4 / 5),
        ("\ufeffx\u00a0+\r\n\ty\u200b", x + y),
    ],
)
def test_precedence(text, term):
    check(text, term)


@pytest.mark.parametrize(
    ("spellings", "op"),
    [("< ≺", "<"), ("<= ≤ ⩽ ⪯ ≼", "<="), ("> ≻", ">"), (">= ≥ ⩾ ⪰ ≽", ">="), ("== =", "=="), ("!= ≠", "!=")],
)
def test_relations(spellings, op):
    for spelling in spellings.split():
        check(f"x {spelling} y", relation(x, op, y))


def test_a_chain_is_its_links_and_and_binds_tighter_than_or():
    a, b, c = relation(0, "<", x), relation(x, "<=", y), relation(y, "==", 1)
    check("0 < x <= y = 1", make("and", a, b, c))
    check("0 < x or x <= y and y == 1 or 0 < x", make("or", a, make("and", b, c), a))
    check("(0 < x or x <= y) and y == 1", make("and", make("or", a, b), c))


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("pi + π + e", PI + PI + E),
        ("pi() + e()", PI + E),
        ("∞", OO),
        ("-inf", NEG_OO),
        ("-x", -x),
        ("ln(x)", call("log", x)),
        ("Γ(x)", call("gamma", x)),
        ("log2(x)", call("log", x) / call("log", 2)),
        ("mod(y, x)", y - x * call("floor", y / x)),
        ("besseli(n, x)", call("besseli", n, x)),
        ("min(x, y)", call("min", x, y)),
        ("min(x, y, 1)", call("min", call("min", x, y), 1)),
        ("max(x, y, 1, 2)", call("max", call("max", call("max", x, y), 1), 2)),
        ("f(y, c)", make("opaque", y, make("opaque", value="c"), value="f")),
        ("integer(x)", make("integer", x)),
        ("defined(1/x)", make("defined", 1 / x)),
        ("defined(x < 1)", make("defined", relation(x, "<", 1))),
        ("holds(x < 1)", make("holds", relation(x, "<", 1))),
        ("piecewise(x < 0, y, 1)", make("piecewise", relation(x, "<"), y, ONE)),
        (
            "piecewise(x < 0, y, x < 1, 2, n)",
            make("piecewise", relation(x, "<"), y, make("piecewise", relation(x, "<", 1), TWO, n)),
        ),
    ],
)
def test_names_and_calls(text, term):
    check(text, term)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("sum(k*x, k, 1, n)", make("sum", k * x, k, ONE, n)),
        ("product(k, k, x, y)", make("prod", k, k, call("ceil", x), call("floor", y))),
        ("sum(k, k, -oo, oo)", make("sum", k, k, NEG_OO, OO)),
        ("sum(x, x, 1, x)", make("sum", var("x", INT), var("x", INT), ONE, call("floor", x))),
        ("integral(t, t, x, y)", make("integral", t, t, x, y)),
        ("diff(x*y, x)", make("diff", x * y, x, x)),
        ("diff(t*y, t, x)", make("diff", t * y, t, x)),
        ("diff(floor(n), n, n)", make("diff", call("floor", var("n")), var("n"), n)),
    ],
)
def test_a_binder_binds_in_its_body_alone_and_a_sum_runs_over_the_integers_in_its_range(text, term):
    check(text, term)


def test_a_derivative_in_a_renamed_variable_captures_nothing():
    assert parse_term("diff(x*y, x)", {"x": t, "y": x}) is make("diff", var("x_1") * x, var("x_1"), t)


def test_a_certificate_can_name_a_built_in_that_a_variable_hides():
    gamma, pi = var("gamma"), var("pi")
    term = parse_term("gamma(gamma) + pi()*pi", scope_of([gamma, pi]), calls_are_built_in=True)
    assert term is call("gamma", gamma) + PI * pi


def test_a_template_is_filled_in_all_at_once():
    assert instance("x y", "x - y", y, x) is y - x
