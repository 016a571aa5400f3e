"""The values of given arrays, and the normal form of the numbers that are made from arrays."""

from itertools import accumulate

import pytest
from flint import ctx, fmpq, fmpq_mat

from verify.kernel.algebra import algebra_of
from verify.kernel.arrays.numbers import words_of
from verify.kernel.arrays.values import _cost, eigenvalues
from verify.kernel.evaluation import Evaluator, Unknown, Work
from verify.kernel.evident import is_evident, opened
from verify.kernel.goals import Goal
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse, parse_term, scope_of
from verify.kernel.terms import var

x = var("x")
DOMAINS = "for d in 1..oo, u, v in R^d, A, B, C in R^(d x d), t in R"


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(64):
        yield


def value(text, lo=0, hi=0):
    return Evaluator({}).at(x, Interval.between(lo, hi)).value(parse_term(text, scope_of([x])))


def goal_of(claim, clauses=""):
    return opened(Goal((), (), parse(f"{claim} {DOMAINS} {clauses}").formula))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zeros(3)", fmpq_mat([[0], [0], [0]])),
        ("outer([1, 2], [3, 4, 5])", fmpq_mat([[3, 4, 5], [6, 8, 10]])),
        ("dot([1, 2], [3, 4])", 11),
        ("rows([[1, 2, 3], [4, 5, 6]])", 2),
        ("cols([[1, 2, 3], [4, 5, 6]])", 3),
        ("eigenvalue([[1/3, 0], [0, 2/7]], 2)", fmpq(2, 7)),
        ("eigenvalue([[1, 1, 0], [1, 0, 0], [0, 0, 1/3]], 2)", fmpq(1, 3)),  # between (1 ± sqrt(5))/2
    ],
)
def test_exact_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "exact", "expected"),
    [
        ("2*eye(2) <= eye(2)", False, False),
        ("-2*eye(2) < -eye(2)", False, True),
        ("sqrt(2)^2*[1, 3] == 2*[1, 3]", False, None),
        ("sqrt(2)^2*[1, 3] == 2*[1, 3]", True, True),
        ("sqrt(2)^2*[1, 3] == (2 + 1e-50)*[1, 3]", True, None),
    ],
)
def test_relations_between_given_arrays(text, exact, expected):
    assert Evaluator({}, exact=exact).truth(parse_term(text)) is expected


def test_a_difference_too_large_to_expand_is_not_known_to_vanish():
    square = "(" + " + ".join(f"[[pi, {k}], [0, 1]]" for k in range(45)) + ")^2"
    assert Evaluator({}, exact=True).truth(parse_term(f"{square} == {square} + 1e-50*eye(2)")) is None


def test_an_inverse_that_arb_cannot_find_is_unknown():
    assert value("det([[x, x], [-1, 0]])", 1, 3).certainly_positive()
    with pytest.raises(Unknown):
        value("inv([[x, x], [-1, 0]])", 1, 3)


def test_eigenvalues_move_as_far_as_the_entries_and_no_further():
    (only,) = eigenvalues(Evaluator({}), value("x*eye(1)", 1, 3))
    lo, hi = only.rational_ends()
    assert fmpq(999, 1000) < lo <= 1 and 3 <= hi < fmpq(3001, 1000)


@pytest.mark.parametrize("entry", [2**5000, -(2**5000)], ids=["above", "below"])
def test_a_ball_matrix_with_a_huge_entry_has_unknown_eigenvalues(entry):
    with pytest.raises(Unknown):
        eigenvalues(Evaluator({}), value("x*eye(1)", entry, entry))


@pytest.mark.parametrize(
    ("start", "step"), [("3^4096", "det({}*eye(2))"), ("3^4096*eye(1)", "({})^2"), ("3^4096*eye(1)", "kron({0}, {0})")]
)
def test_repeated_squaring_is_exact_only_up_to_a_limit(start, step):
    """3^(4096*2^5) has 207,745 bits, and its square is past the limit."""
    texts = list(accumulate(range(6), lambda text, _: step.format(text), initial=start))
    assert [isinstance(value(text), fmpq | fmpq_mat) for text in texts] == [True] * 6 + [False]


@pytest.mark.parametrize(
    ("op", "shapes", "operations"),
    [
        ("plus", [(2, 3), (2, 3)], 6 + 6),
        ("kron", [(2, 3), (4, 5)], 6 * 20),
        ("outer", [(2, 1), (5, 1)], 10),
        ("times", [(8, 4), (4, 16)], 32 + 64 + 8 * 16 + 8 * 4 * 16 // 16),
        ("opnorm", [(16, 4)], 64 + 4 * 4 + 16 * 4 * 4 // 16),
        ("inv", [(3, 3)], 9 + 9 + 27 // 16),
        ("det", [(8, 8)], 64 + 64 + 8**3 // 16),
    ],
)
def test_the_work_is_the_entries_read_and_written_and_a_share_of_the_products(op, shapes, operations):
    assert _cost(op, [fmpq_mat(*shape) for shape in shapes]) == operations


def test_the_work_of_a_size_is_counted_before_the_array_is_made():
    work = Work(1000)
    Evaluator({}, work).value(parse_term("zeros(10)"))
    assert work.left == 1000 - 1 - 10**2
    eigenvalues(Evaluator({}, work := Work(1000)), fmpq_mat(4, 4))
    assert work.left == 1000 - 4**3


@pytest.mark.parametrize(
    ("claim", "clauses", "expected"),
    [
        ("norm(t*u + t*v) == abs(t)*norm(u + v)", "", True),
        ("rows(A*u) + cols(B) == 2*d", "", True),
        ("norm(u - u) == 0", "", True),
        ("det(A - A) == 0 and opnorm(A - A) == 0", "", True),
        ("det(A + B) == det(transpose(B + A))", "", True),
        ("det(A + B) == opnorm(A + B)", "", False),
        ("f(u + v) == f(v + u)", "where f(y: vector) = unknown", True),
        ("f(u) == g(u)", "where f(y: vector) = unknown, g(y: vector) = unknown", False),
    ],
)
def test_numbers_made_from_arrays(claim, clauses, expected):
    assert is_evident(goal_of(claim, clauses)) is expected


@pytest.mark.parametrize(
    ("fact", "old", "new"),
    [
        ("C == A*B", "C", "A*B"),
        ("C == A*B", "transpose(C)", "transpose(B)*transpose(A)"),
        ("A*B == C", "A*B", "C"),
        ("A == t*transpose(A)", "transpose(A)", "t*A"),  # t may be 0, so only the transpose can be solved
        ("A == A*B", "A*B", "A"),
    ],
)
def test_an_equation_defines_a_lone_letter_on_its_left_and_otherwise_shortens_words(fact, old, new):
    goal = goal_of(f"{old} == {new}", f"if {fact}")
    with_fact, without = (words_of(algebra_of(facts)) for facts in (goal.facts, ()))
    assert with_fact.normal(goal.claim.args[0]) == without.normal(goal.claim.args[1])
