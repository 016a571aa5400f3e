"""Interning, sorts, free variables, substitution and exact values."""

import pickle

import pytest
from flint import fmpq, fmpz

from verify.kernel import terms
from verify.kernel.errors import TooLarge
from verify.kernel.parser import parse_term, scope_of
from verify.kernel.sorts import BOOL, INT, MATRIX, REAL, VECTOR, SortError
from verify.kernel.terms import (
    FALSE,
    NEG_OO,
    ONE,
    OO,
    TRUE,
    ZERO,
    between,
    call,
    conjunction,
    conjuncts,
    defined,
    disjunction,
    fresh,
    holds,
    make,
    margin,
    negation,
    num,
    rational,
    relation,
    substitute,
    subterms,
    var,
)

x, y, n, m, v, A = var("x"), var("y"), var("n", INT), var("m", INT), var("v", VECTOR), var("A", MATRIX)


def read(text):
    return parse_term(text, scope_of([x, y, n, m, v, A, var("x_1"), make("opaque", x, value="f")]))


@pytest.mark.parametrize(
    ("term", "op", "args"),
    [
        (lambda: x + 1, "add", (x, ONE)),
        (lambda: 1 + x, "add", (ONE, x)),
        (lambda: x - 1, "sub", (x, ONE)),
        (lambda: 1 - x, "sub", (ONE, x)),
        (lambda: x * 0, "mul", (x, ZERO)),
        (lambda: 0 * x, "mul", (ZERO, x)),
        (lambda: x / 1, "div", (x, ONE)),
        (lambda: 1 / x, "div", (ONE, x)),
        (lambda: ONE / 0, "div", (ONE, ZERO)),
        (lambda: x**1, "pow", (x, ONE)),
        (lambda: -x, "neg", (x,)),
        (lambda: call("floor", x), "floor", (x,)),
        (lambda: relation(1, "<"), "<", (ONE, ZERO)),
        (lambda: defined(x), "defined", (x,)),
    ],
)
def test_operators_simplify_nothing(term, op, args):
    assert (term().op, term().args) == (op, args)


def test_only_the_spelling_of_a_fraction_and_the_rounding_of_an_integer_are_folded():
    assert -(num(2) / 4) is num(fmpq(-1, 2)) and num(3) / 1 is num(fmpz(3)) and ZERO / 2 is ZERO
    assert call("floor", n + 1) is call("ceil", n + 1) is n + 1
    with pytest.raises(TypeError, match="not an exact number"):
        num(0.5)


def test_terms_are_the_same_exactly_if_they_are_built_alike():
    term = read("sum(f(k)*x/3, k, 1/2, n) > 0 for t in (0, 1]")
    assert pickle.loads(pickle.dumps(term)) is term
    assert len({var("n"), n, var("m"), num(fmpq(1, 2)), num(fmpq(1, 3)), num(fmpq(2, 3))}) == 6


def test_keys_keep_the_order_in_which_stored_proofs_were_checked():
    """A number's key is 1000003*p + q. Any other starts from a CRC-32, and takes in each argument by a quadratic."""
    from zlib import crc32

    name, number = var("keyed"), num(fmpq(-7919, 7907))
    assert (name.key, number.key) == (crc32(b"var keyed"), (-7919 * 1_000_003 + 7907) % (2**61 - 1))
    key = crc32(b"add None")
    for arg in (name, number):
        key = key * (key + 1_000_003) + arg.key
    assert (name + number).key == key % (2**61 - 1)


def test_size_counts_each_occurrence_and_depth_the_longest_path():
    leaf = var("counted")
    square = leaf * leaf
    assert [(t.size, t.depth) for t in (leaf, square, square + leaf, leaf - square)] == [(1, 1), (3, 2), (5, 3), (5, 3)]


@pytest.mark.parametrize(("limit", "value"), [("MAX_DEPTH", 2), ("MAX_SIZE", 3)])
def test_a_term_past_either_limit_is_not_built(monkeypatch, limit, value):
    monkeypatch.setattr(terms, limit, value)
    largest = var(limit) + 1
    with pytest.raises(TooLarge):
        make("neg", largest)


SORTS = {
    INT: "3; n + m; n - m; n*m; -n; abs(n); min(n, m); max(n, m); n!; binomial(n, m); floor(x); ceil(x); n^0; n^2; "
    "piecewise(x > 0, n, m); sum(k, k, x, y); prod(k*n, k, 1, x); rows(v); eigencount(A, x)",
    REAL: "1/2; n + x; x*n; n/m; abs(x); binomial(x, n); n^m; n^-1; n^(1/2); x^2; sqrt(n); gamma(n); f(n); mod(x, 2); "
    "piecewise(n > 0, x, m); piecewise(n > 0, m, x); sum(x, k, 1, n); sum(k, k, 1, oo); prod(k, k, -oo, 1); "
    "integral(n, t, 0, 1); diff(n, t, 0); besselj(n, 2); dot(v, v)",
    BOOL: "n < m; integer(n); defined(v); v == v; n < m or m < n",
    VECTOR: "A*v; [x, 1]; [1, 2, 3]; array(x)",
    MATRIX: "[v, v]; outer(v, v)",
}


@pytest.mark.parametrize("sort", SORTS)
def test_a_term_is_an_integer_only_if_its_shape_makes_it_one(sort):
    assert [text for text in SORTS[sort].split("; ") if read(text).sort != sort] == []


@pytest.mark.parametrize(
    ("op", "args", "message"),
    [
        ("exp", (v,), "exp does not take a vector"),
        ("add", (x, A), "add does not take a matrix"),
        ("sum", (x, v, ONE, ONE), "sum does not take a vector"),
        ("forall", (TRUE, x, v, ONE), "forall does not take a vector"),
        ("times", (v, A), "times takes a matrix and a vector, or a matrix and a matrix; it has a vector and a matrix"),
        ("array", (x, v), "array takes a number, or a vector; it has a number and a vector"),
        ("array", (), "array takes a number, or a vector; it has nothing"),
        ("norm", (v, v), "norm takes a vector; it has a vector and a vector"),
        ("eye", (TRUE,), "eye takes a number; it has a relation"),
    ],
)
def test_an_array_is_never_taken_for_a_number(op, args, message):
    with pytest.raises(SortError) as refusal:
        make(op, *args)
    assert str(refusal.value) == message


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("pi + 1", set()),
        ("x*(x + y) + (x + n)*5", {x, y, n}),
        ("integral(x*y, x, n, m)", {y, n, m}),
        ("integral(x, x, 0, x)", {x}),
        ("diff(x^5, x, y)", {y}),
        ("dot(w, v) > x for w in R^n", {v, x, n}),
    ],
)
def test_free_variables(text, free):
    assert read(text).free == free


def test_connectives():
    a, b, c = (relation(t, ">") for t in (x, y, n))
    assert [conjunction(parts) for parts in ([], [a], iter([a, b]))] == [TRUE, a, make("and", a, b)]
    assert [disjunction(parts) for parts in ([], [a], iter([a, b]))] == [FALSE, a, make("or", a, b)]
    assert conjuncts(make("and", make("and", a, b), make("or", b, c))) == [a, b, make("or", b, c)]
    assert holds(holds(a)) is holds(a) is make("holds", a) and holds(defined(a)) is defined(a)


@pytest.mark.parametrize(
    ("text", "opposite"),
    [
        ("x < y", "x >= y"),
        ("x == y", "x != y"),
        ("integer(x)", "floor(x) < x"),
        ("x > 0 and (y <= 0 or n != 1)", "x <= 0 or (y > 0 and n == 1)"),
        ("x > 0 and defined(1/x)", None),
        ("t > 0 for t in R", None),
        ("v == v", None),
    ],
)
def test_negation(text, opposite):
    assert negation(read(text)) is (opposite and read(opposite))


@pytest.mark.parametrize(
    ("text", "term", "op"),
    [
        ("x < y", y - x, ">"),
        ("x <= y", y - x, ">="),
        ("x > y", x - y, ">"),
        ("x >= 0", x, ">="),
        ("x < 0", -x, ">"),
        ("0 != x", -x, "!="),
    ],
)
def test_a_margin_is_the_larger_side_less_the_smaller(text, term, op):
    assert margin(read(text)) == (term, op)


@pytest.mark.parametrize(
    ("arguments", "conditions"),
    [
        ((x, n, m), "x >= n; x <= m"),
        ((x, n, m, "(]"), "x > n; x <= m"),
        ((x, n, m, "[)"), "x >= n; x < m"),
        ((x, NEG_OO, m), "x <= m"),
        ((x, n, OO), "x >= n"),
        ((v, n, m), "rows(v) == n"),
        ((A, n, m), "rows(A) == n; cols(A) == m"),
    ],
)
def test_ranges(arguments, conditions):
    assert between(*arguments) == [*map(read, conditions.split("; "))]


def test_each_subterm_comes_once_after_its_arguments_and_from_the_left():
    assert list(subterms((x + y) * x, x + y, n)) == [x, y, x + y, (x + y) * x, n]


def test_a_fresh_variable_has_a_name_that_no_variable_of_any_sort_has():
    assert fresh(n, [x]) is n and fresh(n, [x], REAL) is var("n")
    assert fresh(n, [var("n")]) is var("n_1", INT)
    assert fresh(x, [x, var("x_1")]) is var("x_2")
    assert fresh(var("X''"), [var("X''")]) is var("X_1''")


@pytest.mark.parametrize(
    ("text", "replacements", "result"),
    [
        ("x - f(y)", {"x": "y", "y": "x"}, "y - f(x)"),
        ("sin(x)*x + pi", {"sin(x)": "y", "pi": "3"}, "y*x + 3"),
        ("sin(1)*x", {"sin(1)": "y", "x": "2"}, "y*2"),
        ("floor(x)/2", {"x": "3"}, "3/2"),
        ("integral(x*y, x, x, x + 1)", {"x": "2", "y": "3"}, "integral(x*3, x, 2, 2 + 1)"),
        ("integral(sin(x), x, 0, sin(x))", {"sin(x)": "y"}, "integral(sin(x), x, 0, y)"),
        ("integral(x*sin(y), x, 0, 1)", {"sin(y)": "2"}, "integral(x*2, x, 0, 1)"),
        ("integral(y*sin(1), x, 0, 1)", {"y": "2"}, "integral(2*sin(1), x, 0, 1)"),
        ("integral(x*y, x, 0, y)", {"y": "x"}, "integral(x_1*x, x_1, 0, x)"),
        ("integral(x*y*x_1, x, 0, 1)", {"y": "x"}, "integral(x_2*x*x_1, x_2, 0, 1)"),
        ("integral(x*y, x, 0, 1)", {"y": "x + x_1"}, "integral(x_2*(x + x_1), x_2, 0, 1)"),
        ("integral(x, x, 0, y)", {"y": "x"}, "integral(x, x, 0, x)"),
        ("sum(x*y, x, 1, 2)", {"y": "x"}, "sum(x_1*x, x_1, 1, 2)"),
        ("t > x for t in (0, 1]", {"x": "y"}, "t > y for t in (0, 1]"),
    ],
)
def test_substitution_is_simultaneous_and_captures_nothing(text, replacements, result):
    assert substitute(read(text), {read(old): read(new) for old, new in replacements.items()}) is read(result)


def test_substitution_rebuilds_only_what_has_the_variable_and_each_part_once(monkeypatch):
    shared, built = x + call("sin", y), []
    term = shared * shared
    monkeypatch.setattr(terms, "make", lambda op, *args, value: built.append(op) or make(op, *args, value=value))
    substitute(term, {x: n})
    assert built == ["add", "mul"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/2 + 1/3", fmpq(5, 6)),
        ("-(1 - 3)*5", 10),
        ("(1 + 2)/(3 - 2)", 3),
        ("(1 + 2)/(3 + 3)", fmpq(1, 2)),
        ("(-2/3)^-3", fmpq(-27, 8)),
        ("0^0", 1),
        ("0^2", 0),
        ("1^-1", 1),
        *((text, None) for text in ("0^-1", "1/(1 - 1)", "0*(1/0)", "(1/0)*0", "4^(1/2)", "0*x", "0*pi", "abs(1)")),
        *((text, None) for text in ("9^9^9", "9^-(9^9)", "2^199999*2^199999*2^199999")),
    ],
)
def test_exact_values(text, value):
    assert rational(read(text)) == value
