"""What the operators, the relations and the shorthands mean between arrays."""

import pytest

from verify.kernel.arrays.gradients import gradient, hessian
from verify.kernel.errors import InputError
from verify.kernel.parser import parse_term, scope_of
from verify.kernel.sorts import MATRIX, VECTOR
from verify.kernel.terms import ONE, ZERO, call, make, var

x, u, v, A, B = var("x"), var("u", VECTOR), var("v", VECTOR), var("A", MATRIX), var("B", MATRIX)
SCOPE = scope_of([x, u, v, A, B])
COMPARE = "compare numbers, as in norm(v) <= 1, or matrices, as in A <= c*I"
GRADIENT = "grad takes a number and a vector or matrix variable"
POWER = "a matrix has whole powers up to 64; write norm(v)^2 for a vector"


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("u + v", call("plus", u, v)),
        ("A - B", call("plus", A, call("scale", -1, B))),
        ("-v", call("scale", -1, v)),
        ("x*v", call("scale", x, v)),
        ("A*x", call("scale", x, A)),
        ("v/x", call("scale", 1 / x, v)),
        ("A*B*v", call("times", call("times", A, B), v)),
        ("A^1", call("times", A, call("eye", call("rows", A)))),
        ("A^(1 + 2)", call("times", A, call("times", A, A))),
        ("A^-1", call("inv", A)),
        ("A^-2", call("times", call("inv", A), call("inv", A))),
        ("u == v", call("equals", u, v)),
        ("v == 0", call("equals", v, call("scale", ZERO, v))),
        ("A <= B", call("preceq", A, B)),
        ("A >= B", call("preceq", B, A)),
        ("0 < A", call("prec", call("scale", ZERO, A), A)),
        ("A > B", call("prec", B, A)),
        ("‖v‖", call("norm", v)),
        ("⟨u, v⟩", call("dot", u, v)),
        ("[x, 1, 2]", call("array", x, ONE, 2)),
        ("tr(A)", call("trace", A)),
        ("logdet(A)", call("log", call("det", A))),
        ("frobenius(A)", call("sqrt", call("trace", call("times", call("transpose", A), A)))),
    ],
)
def test_meanings(text, term):
    assert parse_term(text, SCOPE) is term


def test_a_derivative_is_its_formula_beside_its_function():
    f = call("dot", v, call("times", A, v))
    for text, formula in [
        ("grad(f, v)", gradient(f, v)),
        ("grad(f, A)", gradient(f, A)),
        ("hessian(f, v)", hessian(f, v)),
    ]:
        assert parse_term(text, {**SCOPE, "f": f}) is make("derived", formula, f)


@pytest.mark.parametrize(
    ("text", "message", "hint"),
    [
        ("A + 1", "+ does not take a matrix and a number", "add like to like, as in A + c*I"),
        ("v - A", "- does not take a vector and a matrix", "subtract like from like, as in A - c*I"),
        ("v*A", "* does not take a vector and a matrix", "write dot(u, v), outer(u, v) or transpose(A)*v"),
        ("1/A", "/ does not take a number and a matrix", "write inv(A)"),
        ("v^2", "^ does not take a vector and a number", POWER),
        *((f"A^{n}", "^ does not take a matrix and a number", POWER) for n in ("0", "65", "-65", "(3/2)", "x")),
        ("|v|", "|...| does not take a vector", "write norm(v), opnorm(A) or det(A)"),
        ("u != v", "!= does not take a vector and a vector", "write norm(u - v) > 0"),
        ("u <= v", "<= does not take a vector and a vector", COMPARE),
        ("A >= 1", ">= does not take a matrix and a number", COMPARE),
        ("A == v", "== does not take a matrix and a vector", COMPARE),
        ("norm(A)", "a matrix has several norms", "write opnorm(A) or frobenius(A)"),
        ("tr(A, B)", "tr takes 1 argument, not 2", ""),
        *((f"grad({args})", GRADIENT, "") for args in ("v, v", "x, x", "x, 2*v")),
        ("hessian(tr(A), A)", "hessian takes a number and a vector variable", ""),
    ],
)
def test_mixed_kinds_are_refused(text, message, hint):
    with pytest.raises(InputError) as refusal:
        parse_term(text, SCOPE)
    assert (refusal.value.message, refusal.value.hint) == (message, hint)
