"""The trusted part: sorts, the normal form against exact values, gradients, the axioms and the rules."""

import re
from random import Random

import pytest
from flint import arb_mat, ctx, fmpq, fmpq_mat

from verify.falsify.array_points import literal, matrix
from verify.falsify.grids import certify_grid
from verify.kernel.algebra import algebra_of
from verify.kernel.algebra.polys import term_of
from verify.kernel.arrays.axioms import ARRAY_AXIOMS
from verify.kernel.arrays.numbers import words_of
from verify.kernel.axioms import axiom_statement
from verify.kernel.errors import InputError, Rejected, TooLarge
from verify.kernel.evaluation import Evaluator, Undefined, Unknown, certain, settle
from verify.kernel.evident import is_evident, opened
from verify.kernel.functions import FUNCTIONS
from verify.kernel.goals import RULES, Goal
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.replay import _fits, _parameters, premises_of
from verify.kernel.sorts import MATRIX, SIGNATURES, VECTOR, SortError
from verify.kernel.terms import BINDERS, FORMULAS, TRUE, make, num, substitute, var
from verify.kernel.values import as_interval

u, v, A, B, t = var("u", VECTOR), var("v", VECTOR), var("A", MATRIX), var("B", MATRIX), var("t")
SCOPE = scope_of([u, v, A, B, t])
DOMAINS = "for d in 1..oo, u, v in R^d, A, B in R^(d x d), t in R"


def goal_of(text):
    return opened(Goal((), (), parse(text).formula))


def truth(text):
    return settle(lambda evaluator: certain(evaluator.truth(parse(text).formula)), {})


@pytest.mark.parametrize(
    "op", [*FUNCTIONS, *sorted(BINDERS | FORMULAS - {"defined"}), "add", "mul", "pow", "piecewise"]
)
def test_no_operation_on_numbers_takes_an_array(op):
    for position in range(4):
        if (op, position) != ("forall", 1):
            with pytest.raises(SortError):
                make(op, *[t] * position, u, *[t] * (3 - position))


@pytest.mark.parametrize("op", SIGNATURES)
def test_no_operation_on_arrays_takes_a_relation(op):
    for args in ([TRUE], [TRUE, u], [A, TRUE], []):
        with pytest.raises(SortError):
            make(op, *args)


def test_only_instances_and_forgetting_take_an_array_for_a_choice():
    goal = Goal((u,), (), TRUE)
    choices = {(rule, name): p.annotation for rule in RULES for name, p in _parameters(rule).items()}
    taking = {key for key, kind in choices.items() if any(_fits(choice, kind, goal) for choice in (u, [u], [[u]]))}
    assert taking == {("use", "values"), ("axiom", "values"), ("forget", "variables")}


def test_an_instance_keeps_sorts_and_sizes():
    goal = goal_of("0 == 0 for m, n in 1..oo, v in R^m, t in R")
    m, n = goal.variables[:2]
    for name, values in (("square", [m, t]), ("square", [v, v]), ("exp_reflects_le", [v, v])):
        with pytest.raises(Rejected):
            premises_of(goal, "axiom", {"name": name, "values": values})
    assert is_evident(premises_of(goal, "axiom", {"name": "square", "values": [m, v]})[1])
    assert not is_evident(premises_of(goal, "axiom", {"name": "square", "values": [n, v]})[1])


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("u*v == t", "write dot(u, v)"),
        ("u + 1 == v", "add like to like"),
        ("u <= v", "compare numbers"),
        ("A >= 1", "A <= c*I"),
        ("exp(A) == B", "expected a number, found a matrix"),
        ("norm(A) >= 0", "opnorm(A) or frobenius(A)"),
        ("|u| >= 0", "write norm(v)"),
        ("u^2 >= 0", "norm(v)^2"),
        ("A^T == A", "write transpose(A)"),
        ("A^100 == A", "up to 64"),
        ("dot(u, A) == 0", "dot takes a vector and a vector"),
        ("sum(u, k, 1, 3) == v", "expected a number, found a vector"),
        ("diff(norm(u), u) == 0", "write grad(..., u)"),
        ("grad(opnorm(A), A) == B", "no formula for the gradient of opnorm"),
        ("grad(floor(norm(u)), u) == v", "no formula"),
        ("[u, t] == A", "array takes"),
    ],
)
def test_mistakes_of_sort_are_refused_with_a_column_and_a_hint(claim, message):
    with pytest.raises(InputError) as caught:
        parse(f"{claim} {DOMAINS}")
    assert message in str(caught.value)
    assert caught.value.column <= len(claim)


def test_parameters_have_sorts_and_sizes_are_finite():
    assert parse(f"f(u) >= 0 {DOMAINS} where f(x: vector) = norm(x)").claim is parse_term("norm(u) >= 0", SCOPE)
    with pytest.raises(InputError, match="f\\(x: vector\\)"):
        parse(f"f(u) >= 0 {DOMAINS} where f(x) = x")
    with pytest.raises(InputError, match="finite size"):
        parse("norm(v) >= 0 for v in R^2, A in R^(2 x oo)")
    with pytest.raises(InputError, match="eye"):
        parse("A*transpose(A) >= 0*I for m, n in 1..oo, A in R^(m x n)")
    assert not is_evident(Goal.of(parse("norm(v) >= 0 for d in 0..oo, v in R^d").formula))


def test_spellings_of_sizes_agree():
    spellings = ("R^(x x n)", "R^(x×n)", "ℝ^(x, n)")
    assert len({parse(f"A == A for x, n in 1..oo, A in {space}") for space in spellings}) == 1
    assert parse("v == v for v in R²") == parse("v == v for v in R^2") == parse("v == v for v in R^(2)")


_GRAMMAR = {
    "n": ["t", "2", "(t - 1)", "dot(v,v)", "dot(v,m*v)", "trace(m)", "trace(m*m)", "norm(v)", "det(m)", "opnorm(m)"],
    "v": ["U", "V", "(v + v)", "(n*v)", "(m*v)", "(v - n*v)"],
    "m": ["A", "B", "eye(3)", "(m + m)", "(n*m)", "(m*m)", "outer(v,v)", "transpose(m)", "inv(m)", "inv(m + m)"],
}


def random_text(random, sort, depth):
    rule = random.choice(_GRAMMAR[sort][: None if depth else 2 + (sort != "v")])
    return re.sub(r"\b[nvm]\b", lambda hole: random_text(random, hole.group(), depth - 1), rule)


@pytest.mark.parametrize("facts", ["", "A == transpose(A)", "B == A + outer(u, v)", "A*u == t*u", "A*B == eye(3)"])
def test_the_normal_form_keeps_the_value_of_random_terms(facts):
    random, compared = Random(facts), 0
    goal = goal_of(f"0 == 0 for u, v in R^3, A, B in R^(3 x 3), t in R {'if' * bool(facts)} {facts}")
    algebra = algebra_of(goal.facts)
    for _ in range(120):
        a, b, x, y = (matrix(random.randrange, 3, cols) for cols in (3, 3, 1, 1))
        scalar = fmpq(random.randrange(-2, 3))
        if facts.startswith("A == "):
            a += a.transpose()
        elif facts.startswith("B"):
            b = a + x * y.transpose()
        elif facts.startswith("A*u"):
            x, a = fmpq_mat([[1], [0], [0]]), fmpq_mat([[scalar, 1, 2], [0, -1, 3], [0, 2, 1]])
        elif facts:
            a = a * a.transpose() + fmpq_mat([[1, 1, 0], [0, 1, 0], [0, 0, 1]])
            b = a.inv()
        point = {
            A: literal(a, MATRIX),
            B: literal(b, MATRIX),
            u: literal(x, VECTOR),
            v: literal(y, VECTOR),
            t: num(scalar),
        }
        text = random_text(random, sort := random.choice("nvm"), 3)
        term = parse_term(text.replace("U", "u").replace("V", "v"), SCOPE)
        with ctx.workprec(200):
            normal = None
            try:
                value = Evaluator(point, exact=True).value(term)
                normal = term_of(algebra.normal(term)) if sort == "n" else words_of(algebra).spelled(term)
                other = Evaluator(point, exact=True).value(normal)
            except Undefined as error:
                assert normal is None, f"{term} has a value, and {error.subterm} in its normal form has none"
                continue
            except (Unknown, TooLarge):
                continue
            if sort == "n":
                assert not as_interval(value).certainly("!=", as_interval(other)), term
            else:
                assert arb_mat(value).overlaps(arb_mat(other)), term
            compared += 1
    assert compared > 80


@pytest.mark.parametrize(
    "claim",
    [
        "trace(A*B) == trace(A*transpose(B))",
        "dot(u, A*v) == dot(v, A*u)",
        "dot(u, A*u) >= 0",
        "dot(u, A*A*u) >= 0",
        "norm(t*u) == t*norm(u)",
        "det(t*A) == t*det(A)",
        "opnorm(t*A) == t*opnorm(A)",
        "det(A + B) == det(A) + det(B)",
        "dot(u, u) > 0",
        "trace(I) == 1",
        "trace(inv(A)) >= 0",
    ],
)
def test_false_claims_are_not_evident(claim):
    assert not is_evident(goal_of(f"{claim} {DOMAINS}"))


@pytest.mark.parametrize(
    "function",
    [
        "exp(dot(u, A*u))*norm(u - v) + max(dot(u, v), 0)^3",
        "trace(inv(A + outer(u, u))*B) + logdet(transpose(A)*A + outer(u, v))",
        "norm(dot(u, v)*A*u)^4 + frobenius(t*A*B*A)/norm(u) + norm((A*outer(u, v) + B)*u)",
    ],
)
def test_gradients_and_hessians_agree_with_differences(function):
    texts = {"u": "[1/3, 1/2]", "v": "[1, -1/5]", "A": "[[1, 1/2], [-1/3, 2]]", "B": "[[0, 1], [2, 1/7]]", "t": "3/2"}
    point = {SCOPE[name]: parse_term(text) for name, text in texts.items()}
    h, big_h = "[2, 3]", "[[1, -2], [3, 5]]"
    pairs = [(function, u, h, f"dot(grad({function}, u), {h})")]
    pairs += [(function, A, big_h, f"trace(transpose(grad({function}, A))*{big_h})")]
    if "inv" not in function:
        pairs += [(f"dot(grad({function}, u), [1, 7])", u, h, f"dot([1, 7], hessian({function}, u)*{h})")]
    for text, x, direction, slope in pairs:
        f = parse_term(text, SCOPE)
        moved = substitute(f, {x: parse_term(f"{x} + 1e-30*{direction}", SCOPE)})
        with ctx.workprec(300):
            assert abs(Evaluator(point).interval((moved - f) * 10**30 - parse_term(slope, SCOPE))).hi < 1e-20


@pytest.mark.parametrize("name", [name for name, (text, _) in ARRAY_AXIOMS.items() if " for z in " not in text])
def test_axioms_hold_on_given_matrices(name):
    """The three that quantify over vectors are definitions."""
    grid = certify_grid(axiom_statement(name), points=240)
    assert grid.witness is None
    assert grid.held


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[1, 1], [1, 1]] >= 0", True),
        ("[[1, 1], [1, 1]] > 0", False),
        ("[[1, 1], [1, 1 - 1e-40]] >= 0", False),
        ("[[1, 1], [0, 1]] >= 0", False),
        ("[[pi, e], [e, pi]] > 0", True),
        ("[[e, pi], [pi, e]] >= 0", False),
        ("[[1, sqrt(2)], [sqrt(2), 2]] >= 0", None),
        ("[[2, pi], [pi + 1e-50, 9]] >= 0", False),
        ("opnorm([[3, 0], [4, 0]]) == 5", True),
        ("eigencount([[2, 1], [1, 2]], 1) == 2 and eigencount([[2, 1], [1, 2]], 1 + 1e-30) == 1", True),
        ("1.618 < eigenvalue([[1, 1], [1, 0]], 1) < 1.6181", True),
        ("partial_trace(kron([[1, 2], [3, 4]], [[0, 1], [2, 0]]), 2) == [[0, 5], [10, 0]]", True),
        ("vec([[1, 2], [3, 4]]) == [1, 2, 3, 4]", True),
        ("defined(inv([[1, 2], [2, 4]])) or defined([1, 2] + [1, 2, 3]) or defined([[1, 2], [1, 2, 3]])", False),
        ("defined(eigenvalue([[1, 0], [0, 1]], 3)) or defined(partial_trace(eye(3), 2)) or defined(eye(0))", False),
        ("trace(eye(10^9)) > 0", None),
    ],
)
def test_given_matrices(text, expected):
    assert truth(text) is expected
    goal = Goal.of(parse(text).formula)
    if expected:
        assert premises_of(goal, "compute", {}) == []
    else:
        with pytest.raises(Rejected):
            premises_of(goal, "compute", {})


def test_compare_words_asks_for_each_coefficient():
    premises = premises_of(goal_of(f"A*B + t*A == B*A {DOMAINS}"), "compare_words", {})
    assert len(premises) == 3
    assert not any(map(is_evident, premises))
    with pytest.raises(Rejected):
        premises_of(goal_of(f"A <= A {DOMAINS}"), "compare_words", {})


def numbers_of(text, expand_norms=False):
    return premises_of(goal_of(text), "to_numbers", {"expand_norms": expand_norms})[0]


def test_to_numbers_leaves_no_array_and_takes_no_name():
    goal = numbers_of("dot(u, v) <= dot_*norm(u - v) for d in 1..oo, u, v in R^d, dot_ in R if u == v or norm(u) <= 1")
    assert all(x.sort not in (VECTOR, MATRIX) for x in goal.variables)
    assert len({x.value for x in goal.variables}) == len(goal.variables)
    assert all(fact.op != "or" for fact in goal.facts)


@pytest.mark.parametrize(
    "claim",
    ["defined(trace(inv(A)))", "holds(trace(inv(A))^2 >= 0)", "A == A", "(dot(u, u) <= 1 for u in R^d) or t < t"],
)
def test_to_numbers_refuses_definedness_and_bound_arrays(claim):
    with pytest.raises(Rejected):
        numbers_of(f"{claim} {DOMAINS}")


def test_to_numbers_does_not_read_a_bound_variable_as_the_free_one():
    goal = numbers_of(f"norm(t*u) <= 1 {DOMAINS} if (norm(t*u) <= 1 for t in [0, 1])")
    assert all(fact.op != "forall" for fact in goal.facts)
    assert certify_grid(parse(f"{goal.claim} for t, norm_ in [0, 9]")).witness is not None
