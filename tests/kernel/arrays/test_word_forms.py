"""The normal form of arrays against forms that were worked out on paper."""

import pytest
from written_arrays import term, words_given

from verify.kernel.algebra.polys import UNIT
from verify.kernel.arrays import words
from verify.kernel.arrays.words import Letter, Words
from verify.kernel.clock import watched_by
from verify.kernel.errors import TooLarge

A, U = Letter(term("A")), Letter(term("u"))


@pytest.mark.parametrize(
    ("text", "form", "facts"),
    [
        ("u - u", "zeros(n)", ""),
        ("A - A", "0*(A - A)", ""),
        ("transpose([[1, 2], [3, t]])", "[[1, 3], [2, t]]", ""),
        ("transpose([u, v])", "transpose([u, v])", ""),
        ("[t + t, 1]", "[t + t, 1]", ""),
        ("kron(A + A, transpose(transpose(B)))", "kron(2*A, B)", ""),
        ("partial_trace(A + A, m)", "2*partial_trace(A, m)", ""),
        ("partial_trace(eye(6), 2)", "3*eye(2)", ""),
        ("inv(t*eye(n))", "(1/t)*eye(n)", ""),
        ("inv(t*A)", "(1/t)*inv(A)", ""),
        ("inv(inv(A))", "A", ""),
        ("inv(transpose(A))", "transpose(inv(A))", ""),
        ("inv(2*eye(n) + 4*A)", "(1/2)*inv(eye(n) + 2*A)", ""),
        ("inv(t*eye(n) + A)", "inv(t*eye(n) + A)", ""),
        ("inv(t*eye(n) + A)", "(1/t)*inv(eye(n) + (1/t)*A)", "t > 0"),
        ("inv(A - A)", "inv(0*(A - A))", ""),
        ("A*inv(A) + inv(A)*A", "2*eye(n)", ""),
        ("transpose(A)*transpose(inv(A))", "eye(n)", ""),
        ("transpose(A)*inv(A)", "transpose(A)*inv(A)", ""),
        ("A", "B*B", "A == B*B"),
        ("trace(A*B*inv(A))", "trace(B)", ""),
        ("trace(outer(u, v)*A)", "0", "A*u == 0"),
        ("trace(W*V)", "n", "V*W == eye(n)"),
        ("trace(V*W)", "m", "W*V == eye(m)"),
        ("trace(W*transpose(W))", "n", "transpose(W)*W == eye(n)"),
        ("trace(transpose(W)*W)", "m", "W*transpose(W) == eye(m)"),
        ("trace(A*B*A) - trace(B*A*A)", "0", "A*B == B*A"),
        ("dot(u, A*v) - dot(v, A*u)", "0", "A == transpose(A)"),
    ],
)
def test_normal_form(text, form, facts):
    assert words_given(facts).spelled(term(text)) is term(form)


@pytest.mark.parametrize("fact", ["A == inv(A)", "A == inv(eye(n) + A)", "transpose(A) == transpose(inv(A))"])
def test_an_equation_that_gives_a_matrix_through_its_own_inverse_is_left_out(fact):
    assert words_given(fact).rules == ()


def test_an_equation_is_solved_only_for_a_word_that_it_has_and_never_for_the_identity():
    solver = words_given()
    zero = solver.normal(term("A - eye(n)"))
    assert solver.oriented(zero) == [((A,), {(): UNIT})]
    assert solver.oriented(zero, ()) == solver.oriented(zero, (A, A)) == solver.oriented({}) == []


@pytest.mark.parametrize("reduce", [Words.reduced, lambda solver, word: solver.product({word: UNIT}, {(): UNIT})])
@pytest.mark.parametrize(("part", "value"), [((A,), "1"), ((Letter(U.term, True), U), "dot(u, u)^3")])
def test_each_rewrite_and_each_inner_product_counts_against_the_limit(reduce, part, value, monkeypatch):
    monkeypatch.setattr(words, "MAX_REWRITES", 3)
    algebra, rules = words_given().algebra, (((A,), {(): UNIT}),)
    assert reduce(Words(algebra, rules), part * 3) == {(): algebra.normal(term(value))}
    with pytest.raises(TooLarge, match="without end"):
        reduce(Words(algebra, rules), part * 4)


def test_work_on_a_long_word_can_be_stopped():
    def stop():
        raise TimeoutError

    solver = Words(words_given().algebra, ())
    known = solver.normal(term("A^9 + transpose(A)^9"))
    for work in (lambda: solver.reduced((A,) * 10), lambda: solver.trace(known, term("n"))):
        with watched_by(stop), pytest.raises(TimeoutError):
            work()
