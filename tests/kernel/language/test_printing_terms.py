"""Printed text has the brackets that it needs and no others, and reads back as the same term."""

import pytest
from flint import fmpq

from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.printer import show, show_number
from verify.kernel.sorts import MATRIX, VECTOR
from verify.kernel.terms import INT, ONE, OO, PI, E, make, num, var

VARIABLES = [var("x"), var("y"), var("n", INT), var("u", VECTOR), var("v", VECTOR), var("A", MATRIX)]
SCOPE = scope_of([*VARIABLES, make("opaque", ONE, ONE, value="f"), make("opaque", value="c")])


@pytest.mark.parametrize(
    "text",
    [
        *("x + y - 1", "x - (y + 1)", "x + y*2", "x + -y", "x - -1", "(x + 1)*(y - 1)", "x/y/2", "x/(y*2)", "x*y^2"),
        *("x*(-y)", "-x*y", "-(x*y)", "-(-x)", "-x^2", "(-x)^2", "x^(-y)", "(x^y)^2", "x^(y^2)"),
        *("0^x", "1^x", "(-1)^n", "-1*x", "x^(1/2)", "1/2*x", "x*(1/2)", "(-1/2)^n", "0.123^x", "(-0.123)^x", "1/0"),
        *("pi + e + exp(2)", "oo", "-oo", "f(x + 1, c)", "besseli(n, -x)", "diff(x*y, x)", "diff(x*y, x, 1)"),
        *("sum(k*x, k, 1, n)", "integral(t, t, -oo, x)", "piecewise(x < 0 or y < 0, 1, 2)"),
        *("x + 1 < y - 1", "x < 1 and y < 1 or x == y", "(x < 1 or y < 1) and x != y"),
        *("(x < 1 and y < 1) and x > 0", "(x < 1 or y < 1) or x > 0", "holds((t > x for t in [0, 1]))"),
        *("u + v - x*v", "u - (u + v)", "u + -2*v", "u + A*v", "u + (u + v)", "A*A*v", "x*(A*v)", "-1*v", "2*v + u"),
        *("[x + 1, y]", "[[1, 2], [3, 4]]", "array(x)", "u == v", "A <= 2*A", "A < transpose(A)", "dot(u, v)"),
    ],
)
def test_terms(text):
    assert show(parse_term(text, SCOPE)) == text


@pytest.mark.parametrize(
    "text",
    [
        "1 > 0",
        "x < 1 or y < 1 for x in [0, 1), y in (x + 1, oo)",
        "k < n for n in -oo..oo, k in n + 1..2*n",
        "A*v == v for n in 1..oo, v in R^(n + 1), A in R^(2, n + 1)",
        "1 > 0 if 2 > 0 and (3 > 0 or 4 > 0) and (x > 0 for x in (0, 1] if x < 1)",
        "(x > 0 for x in (0, 1)) if 1 > 0",
        "g(c, 1) > f(2) where c = unknown, f(x1) = unknown, g(x1, x2) = unknown",
    ],
)
def test_statements(text):
    assert str(parse(text)) == text


def test_a_constant_is_called_where_a_name_would_hide_it():
    assert show(E * var("e") + PI) == "e()*e + pi"
    assert show(PI * make("opaque", value="pi") + E) == "pi()*pi + e"
    assert (show(PI, [var("pi")]), show(OO, [var("oo")]), show(E, [var("x")])) == ("pi()", "oo()", "e")


@pytest.mark.parametrize(
    "text",
    [
        *("0", "7", "-120", "100000", "1e6", "-1e6", "12000000", "12e7", "1234560000000000", "123456e11"),
        *("1/2", "7/20", "-1/3", "1/30", "1/1024", "0.01", "-0.123", "1.1", "25/2", "123.456", "9/8", "0.00001"),
        *("1e-6", "-3e-30", "0.000011", "11e-7"),
    ],
)
def test_a_number_is_a_fraction_unless_a_decimal_is_shorter(text):
    assert show_number(parse_term(text).value) == text


def test_any_number_reads_back(random):
    for _ in range(100):
        value = random.randint(-999, 999) * fmpq(2) ** random.randint(-20, 20) * fmpq(5) ** random.randint(-20, 20)
        assert parse_term(show_number(value)) is num(value)
