"""Gradients and Hessians against formulas that were worked out on paper, and where they have no value or no formula."""

import pytest
from written_arrays import DOMAINS, term, words_given

from verify.kernel.arrays.gradients import gradient, hessian
from verify.kernel.errors import Rejected
from verify.kernel.evaluation import Evaluator, Undefined
from verify.kernel.parser import parse, parse_plainly
from verify.kernel.terms import subterms

U = term("u")


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("grad(dot(v, v), u)", "0*u"),
        ("grad(t, A)", "0*A"),
        ("hessian(dot(u, v), u)", "0*A"),
        ("grad(dot(grad(dot(u, A*u), u), v), u)", "A*v + transpose(A)*v"),
        ("grad(dot(grad(dot(u, v), u), v), u)", "0*u"),
        ("grad(dot(grad(dot(u, v) + log(dot(u, u)), v), v), u)", "v"),
        ("grad(trace(A^1), A)", "eye(n)"),
        ("grad(trace(A)/cols(A) + rows(A*B), A)", "eye(n)/n"),
        ("grad(dot(u + zeros(rows(u)), v), u)", "v"),
        ("grad(trace(eye(cols(A) + 1)), A)", "0*A"),
        ("hessian(trace(outer(u, u)), u)", "2*eye(n)"),
        ("hessian(trace(outer(u, v)), u)", "0*A"),
    ],
)
def test_formula(text, formula):
    assert words_given().normal(term(text)) == words_given().normal(term(formula))


@pytest.mark.parametrize(
    ("power", "is_smooth"), [("2", True), ("4", True), ("3", False), ("1/2", False), ("0", False), ("-2", False)]
)
def test_only_an_even_positive_power_of_a_norm_is_read_as_a_polynomial(power, is_smooth):
    formula = gradient(term(f"norm(u)^({power})"), U)
    assert (term("norm(u)") not in subterms(formula)) == is_smooth


@pytest.mark.parametrize(
    ("derivative", "text", "is_defined"),
    [
        (gradient, "dot(u, v)^3", True),
        (gradient, "dot(u, v)^(3/2)", False),  # at the edge of its domain
        (gradient, "dot(grad(dot(u, v), u), 0*v)", True),
        (hessian, "dot(u, v)", True),
        (gradient, "rows(sqrt(dot(u, v))*v)", False),
        (gradient, "rows(norm(u)*v)", True),
        (gradient, "dot(grad(dot(v, v) + sqrt(-dot(u, u)), v), v)", False),
        (gradient, "dot(grad(dot(v, v) + t^dot(u, v), v), v)", False),
        (gradient, "dot(grad(dot(v, v) + trace(inv(eye(2) + norm(u)*eye(2))), v), v)", False),
        (gradient, "dot(grad(dot(v, v) + trace(inv(eye(2) + outer(u, u))), v), v)", True),
        (gradient, "dot(grad(dot(v, v) + floor(norm(u)) + sqrt(t), v), v)", True),
        (gradient, "dot(grad(dot(v, v) + log(1 + dot(u, u)), v), v)", True),
        (hessian, "dot(grad(dot(v, v) + sqrt(-dot(u, u)), v), v)", False),
        (hessian, "dot(grad(dot(u, v) + sqrt(-dot(u, u)), v), v)", False),
    ],
)
def test_whether_the_formula_has_a_value_at_zero(derivative, text, is_defined):
    evaluator = Evaluator({U: term("[0, 0]"), term("v"): term("[1, 2]"), term("t"): term("0")})
    formula = derivative(term(text), U)
    if is_defined:
        assert not any(evaluator.value(formula).entries())
    else:
        with pytest.raises(Undefined):
            evaluator.value(formula)


@pytest.mark.parametrize(
    ("derivative", "text", "message"),
    [
        (gradient, "sum(k*norm(u), k, 1, 3)", r"gradient of sum\("),
        (gradient, "piecewise(t > 0, norm(u), 0)", r"gradient of piecewise\("),
        (gradient, "norm([norm(u), 1])", r"gradient of array\("),
        (gradient, "trace(eye(dot(u, u)))", r"gradient of eye\("),
        (gradient, "rows(zeros(dot(u, u)))", r"gradient of zeros\("),
        (gradient, "dot(grad(dot(v, v) + sqrt(floor(norm(u))), v), v)", r"floor\(y\) has no formula"),
        (hessian, "norm(grad(dot(u, u), u))^2", r"Hessian through derived\("),
    ],
)
def test_what_has_no_formula_is_named(derivative, text, message):
    with pytest.raises(Rejected, match=message):
        derivative(term(text), U)


@pytest.mark.parametrize(
    ("text", "agree"),
    [
        ("grad(dot(grad(dot(v, v) + sqrt(dot(u, u)), v), v), u)", False),
        ("hessian(dot(grad(dot(v, v) + sqrt(dot(u, u)), v), v), u)", False),
        ("hessian(dot(grad(dot(v, v) + sqrt(dot(u, u)), v), v)^2, u)", False),
        ("grad(dot(grad(dot(u, A*v) + exp(norm(u)), v), v), u)", True),
        ("grad(dot(grad(sqrt(dot(u, u)), u), v), u)", True),
    ],
)
def test_the_plain_reading_differs_only_where_an_inner_gradient_hides_a_domain(text, agree):
    statement = f"{text} == 0 {DOMAINS}"
    assert (parse(statement).formula is parse_plainly(statement).formula) == agree
    assert "0*rows(" not in str(parse_plainly(statement))
    assert ("(1 + 0*rows(" not in str(parse(statement))) == agree


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("dot(u, v)", "0*outer(v, v)"),
        ("t*dot(u, u)", "t*(eye(rows(u)) + eye(rows(u)))"),
        ("exp(dot(u, v))", "outer(v, exp(dot(u, v))*v)"),
    ],
)
def test_a_hessian_keeps_the_spelling_on_which_stored_digests_depend(text, formula):
    assert hessian(term(text), U) is term(formula)


def test_an_unknown_function_is_named():
    statement = parse("f(norm(u)) > 0 for u in R^2 where f(x) = unknown")
    with pytest.raises(Rejected, match=r"^f\(y\) has no formula"):
        gradient(statement.claim.args[0], U)
