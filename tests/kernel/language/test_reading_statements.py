"""Domains, hypotheses, definitions and the scope of names."""

import pytest

from verify.kernel.parser import parse, parse_definitions, parse_expression, parse_plainly, parse_term, scope_of
from verify.kernel.sorts import MATRIX, VECTOR
from verify.kernel.statements import Domain, Statement
from verify.kernel.syntax import Grammar, tokens_of
from verify.kernel.terms import INT, NEG_OO, ONE, OO, TRUE, ZERO, call, make, num, relation, var

x, y, n = var("x"), var("y"), var("n", INT)
v, A = var("v", VECTOR), var("A", MATRIX)
TWO, THREE = num(2), num(3)


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("x in [0, 1]", (x, ZERO, ONE, "[]")),
        ("x in (0, 1]", (x, ZERO, ONE, "(]")),
        ("x ∈ [0, 1)", (x, ZERO, ONE, "[)")),
        ("x in ((0), [1])", (x, ZERO, ONE, "()")),
        ("x in ([0], 1)", (x, ZERO, ONE, "()")),
        ("x in [-oo, oo]", (x, NEG_OO, OO, "()")),
        ("x in R", (x, NEG_OO, OO, "()")),
        ("x in Z", (var("x", INT), NEG_OO, OO, "()")),
        ("x in 1..n", (var("x", INT), ONE, n, "[]")),
        ("x in 1...oo", (var("x", INT), ONE, OO, "[)")),
        ("x in (max(n, 1) + 1)…(3)", (var("x", INT), call("max", n, 1) + 1, THREE, "[]")),
        ("x in (norm([1, 2]))..3", (var("x", INT), make("norm", make("array", ONE, TWO)), THREE, "[]")),
        ("v in R^n", (v, n, ONE, "[]")),
        ("v in R²", (v, TWO, ONE, "[]")),
        ("v in R^(n + 1)", (v, n + 1, ONE, "[]")),
        ("v in R^((n × 2))", (v, n * 2, ONE, "[]")),
        ("A in R^(n, 2)", (A, n, TWO, "[]")),
        ("A in R^(n x 2)", (A, n, TWO, "[]")),
        ("A in R^(2 x n)", (A, TWO, n, "[]")),
        ("A in R^(n² x (n))", (A, n**2, n, "[]")),
        ("A in R^((n + 1) x 2)", (A, n + 1, TWO, "[]")),
        ("A in R^(n×2)", (A, n, TWO, "[]")),
        ("A in R^(n×2, 3)", (A, n * 2, THREE, "[]")),
        ("A in R^(3 × n×2)", (A, THREE, n * 2, "[]")),
    ],
)
def test_domains(text, domain):
    assert parse(f"0 == 0 for n in 1..2, {text}").domains[1:] == (domain,)


def test_a_size_or_an_end_may_use_the_letters_of_the_notation():
    size, reals = var("x", INT), var("R", INT)
    assert parse("0 == 0 for x in 1..2, A in R^(x x 2*x)").domains[1] == (A, size, 2 * size, "[]")
    assert parse("0 == 0 for x in 1..2, v in R^(2*x)").domains[1] == (v, 2 * size, ONE, "[]")
    assert parse("0 == 0 for R in 1..2, n in R..3").domains[1] == (n, reals, THREE, "[]")


def test_the_parts_of_a_statement():
    statement = parse("x < n for x, y in [0, 1) and n in 1..oo if 0 < x < y and y < 1, x < 0 or y < 0")
    assert statement.domains == (Domain(x, ZERO, ONE, "[)"), Domain(y, ZERO, ONE, "[)"), Domain(n, ONE, OO, "[)"))
    either = make("or", relation(x, "<"), relation(y, "<"))
    assert statement.hypotheses == (relation(0, "<", x), relation(x, "<", y), relation(y, "<", 1), either)
    assert statement.claim is relation(x, "<", n)
    assert statement.variables == (x, y, n)
    assert Statement.of(statement.formula) == statement


def test_a_statement_is_nested_quantifiers_around_nested_implications():
    first, second = relation(x, ">"), relation(n, ">")
    statement = Statement((Domain(x, NEG_OO, ONE), Domain(n, ZERO, OO)), (first, second), TRUE)
    inner = make("forall", make("implies", first, make("implies", second, TRUE)), n, ZERO, OO, value="[)")
    assert statement.formula is make("forall", inner, x, NEG_OO, ONE, value="(]")


def test_what_a_domain_says_of_its_variable():
    real, whole = Domain(x, ZERO, ONE, "(]"), Domain(n, ZERO, OO)
    assert (real.name, real.is_integer, real.conditions) == ("x", False, [relation(x, ">"), relation(x, "<=", 1)])
    assert (whole.name, whole.is_integer, whole.conditions) == ("n", True, [relation(n, ">=")])


def test_an_inner_statement_is_one_hypothesis():
    inner = make("forall", relation(y, "<", x), y, ZERO, x, value="[]")
    assert parse("x > 0 for x in R if (y < x for y in [0, x])").hypotheses == (inner,)
    assert parse_term("y < x for y in [0, x]", scope_of([x])) is inner
    assert parse_term("x > 0 if x > 1", scope_of([x])) is make("implies", relation(x, ">", 1), relation(x, ">"))


def test_an_expression_is_read_as_the_claim_that_it_is_defined():
    assert parse_expression("1/x for x in [0, 1]") == ((Domain(x, ZERO, ONE),), (), make("defined", 1 / x))
    assert parse_expression("1/x", scope_of([x])).claim is make("defined", 1 / x)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a > 0 where a = b + 1, b = 2*c and c = pi", "2*pi + 1 > 0"),
        ("f(1, 2) > 0 where f(a, b) = a - b, a = f(3, 4)", "1 - 2 > 0"),
        ("f(y, x) > 0 for x, y in R where f(x, y) = x - y", "y - x > 0 for x, y in R"),
        ("g(1) > 0 for x in R where f(u) = u + x, g(x) = f(x)", "1 + x > 0 for x in R"),
        ("X(1) > 0 where X(x) = g(2*x) + x, g(x) = x", "2*1 + 1 > 0"),
        ("x > 0 for a in R, x in [b, 1] where b = 2*a", "x > 0 for a in R, x in [2*a, 1]"),
        ("log(2) > pi + π + ln(2) where log(u) = u, pi = 3", "2 > 3 + pi + log(2)"),
        ("f(k) > 0 for k in Z where f(u) = sum(u*k, k, 1, 3)", "sum(k*k_1, k_1, 1, 3) > 0 for k in Z"),
        ("sum(f(k), k, 1, 2) > 0 where f(k) = k^2", "sum(k^2, k, 1, 2) > 0"),
        ("sum(k, k, 1, 2) > k for n in Z where k = n", "sum(k, k, 1, 2) > n for n in Z"),
        ("f(3) > 0 where f(x) = diff(x^2, x)", "diff(x^2, x, 3) > 0"),
        ("f(2) > 0 where f(unknown) = unknown", "2 > 0"),
        ("c > 0 for unknown in R where c = unknown", "unknown > 0 for unknown in R"),
        (
            "f(v, A) == v for v in R^2, A in R^(2, 2) where f(u: vector, M: matrix) = M*u",
            "A*v == v for v in R^2, A in R^(2, 2)",
        ),
        (
            "A <= I for n in Z, v in R^(n + 1), A in R^(n + 1, n+1)",
            "A <= eye(n + 1) for n in Z, v in R^(n + 1), A in R^(n + 1, n + 1)",
        ),
        ("trace(J) > 0 for x in [0, 1], v in R^3 where J = 2*I", "trace(2*eye(3)) > 0 for x in [0, 1], v in R^3"),
        ("I > 0 for v in R^2 where I = 3", "3 > 0 for v in R^2"),
    ],
)
def test_definitions_are_expanded_in_the_scope_in_which_they_stand(typed, meant):
    assert parse(typed).formula is parse(meant).formula


def test_a_variable_hides_a_built_in():
    statement = parse("e*gamma > I + eye for e, gamma, I, eye in [0, 1], v in R^2")
    assert statement.claim is relation(var("e") * var("gamma"), ">", var("I") + var("eye"))


def test_an_unknown_function_takes_values_of_any_sort():
    claim = parse("f(v, c) > g(v) for v in R^2 where f(a, b) = unknown, c = unknown, g(u) = h(u), h(u) = unknown").claim
    assert claim is relation(make("opaque", v, make("opaque", value="c"), value="f"), ">", make("opaque", v, value="h"))


def test_an_unknown_may_take_a_name_that_is_not_otherwise_used():
    assert parse("e > exp(2) where e = unknown").claim is relation(make("opaque", value="e"), ">", call("exp", 2))
    assert parse("exp(1) > e where exp(u) = unknown").claim.args == (make("opaque", ONE, value="exp"), call("exp", 1))


def test_definitions_can_be_read_once_for_several_texts():
    outer = scope_of([x])
    scope = parse_definitions("f(u) = u + a, a = 2*x", outer)
    assert parse_term("f(1)", scope) is 1 + 2 * x
    assert parse("f(y) > 0 for y in R", scope).claim is relation(y + 2 * x, ">")
    assert parse_term("a > b where b = 1", scope) is relation(2 * x, ">", 1)
    assert parse_definitions("", outer) == outer == {"x": x}


def test_an_argument_that_a_definition_passes_over_is_kept_unless_bodies_are_only_filled_in():
    text = "f(log(x)) > 0 for x in R where f(u) = 1"
    assert parse(text).claim is relation(1 + 0 * call("log", x), ">")
    assert parse_plainly(text).claim is relation(1, ">")


def test_a_term_of_a_certificate_may_have_an_unknown_beside_the_built_in_of_that_name():
    assert parse_term("e > exp(1) where e = unknown") is relation(make("opaque", value="e"), ">", call("exp", 1))
    applied = make("opaque", x, value="log")
    assert parse_term("log(x) - ln(x)", scope_of([applied, x])) is applied - call("log", x)


def test_the_tree_of_a_text_has_the_kind_and_place_of_each_part():
    """Readers outside the kernel walk it, and cut the text at these places."""
    text = "x² > 0 for x in R, y in [1, 2], n in 3..4, v in R^5 where f(u: vector) = 6"

    def walk(*nodes):
        return [entry for node in nodes for entry in (f"{node.kind} {text[node.at]}", *walk(*node.parts))]

    body, definitions = Grammar(text).whole()
    assert [", ".join(walk(node)) for node in (*body.parts, *definitions)] == [
        "> >, pow ², name x, number ², number 0",
        "domain i, neg i, name i, name i, name x",
        "domain i, number 1, number 2, name y",
        "domain i, number 3, number 4, name n",
        "domain i, number 5, number 5, name v",
        "definition f, number 6, name u, sort v",
    ]
    assert tokens_of("ℓ≤ 1") == [("name", "l", 0), ("<=", "≤", 1), ("number", "1", 3), ("end", "", 4)]
