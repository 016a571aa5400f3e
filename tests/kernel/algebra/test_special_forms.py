"""Normal forms of sums, integrals and special functions against those worked out on paper: see special_forms.txt."""

from math import factorial

import pytest
from written_forms import given, poly, rows, signs, term

from verify.kernel.algebra import Algebra, orthogonal
from verify.kernel.algebra.facts import Facts
from verify.kernel.algebra.orthogonal import basis_values, with_values
from verify.kernel.algebra.polys import constant, single
from verify.kernel.algebra.signs import ATOM_SIGNS
from verify.kernel.clock import watched_by
from verify.kernel.terms import NEG_OO, OO, ZERO, make

TABLE = "special_forms.txt"


def stop():
    raise TimeoutError


@pytest.mark.parametrize(("text", "form", "facts"), rows(TABLE, "normal"))
def test_normal_form(text, form, facts):
    assert given(facts).normal(term(text)) == poly(form)


@pytest.mark.parametrize(("text", "facts"), rows(TABLE, "atom"))
def test_no_law_applies(text, facts):
    assert given(facts).normal(term(text)) == single(term(text))


@pytest.mark.parametrize(("a", "b", "facts"), rows(TABLE, "equal"))
def test_identity(a, b, facts):
    assert given(facts).are_equal(term(a), term(b))


@pytest.mark.parametrize(("a", "b", "facts"), rows(TABLE, "unequal"))
def test_false_identity(a, b, facts):
    assert not given(facts).are_equal(term(a), term(b))


@pytest.mark.parametrize(("text", "sign", "facts"), rows(TABLE, "sign"))
def test_sign_from_the_body_and_the_range(text, sign, facts):
    assert ATOM_SIGNS[term(text).op](given(facts), term(text)) == signs(sign)


@pytest.mark.parametrize("ends", [(OO, ZERO), (ZERO, NEG_OO)])
@pytest.mark.parametrize(("op", "index"), [("sum", "k"), ("prod", "k"), ("integral", "t")])
def test_nothing_is_said_of_a_range_with_an_infinite_end_on_the_wrong_side(op, index, ends):
    t = make(op, term("1"), term(index), *ends)
    assert given().normal(t) == single(t)
    assert ATOM_SIGNS[op](given(), t) == signs("-0+")


def test_a_large_factorial_is_a_number():
    assert given().normal(term("gamma(100)")) == constant(factorial(99))


@pytest.mark.parametrize("text", ["gegenbauer(9, a, x)", "besselj(9/2, x)"])
def test_a_recurrence_that_grows_too_long_leaves_an_atom(text, monkeypatch):
    monkeypatch.setattr(orthogonal, "MAX_TERMS", 1)
    assert Algebra(given("x > 0").facts).normal(term(text)) == single(term(text))


@pytest.mark.parametrize(
    ("degrees", "options", "expected"),
    [
        (["n", "n + 1"], {}, {}),
        (["n", "n + 2"], {}, {"n + 2": "2*x*hermite(n + 1, x) - 2*(n + 1)*hermite(n, x)"}),
        (["n + 50", "n", "n + 2"], {}, {"n + 2": "2*x*hermite(n + 1, x) - 2*(n + 1)*hermite(n, x)"}),
        (["n", "n + 2"], {"offset": 1}, {"n": "(2*x*hermite(n + 1, x) - hermite(n + 2, x))/(2*(n + 1))"}),
    ],
)
def test_neighbours_are_written_through_two_consecutive_members(degrees, options, expected):
    algebra = given("n >= 0")
    found = basis_values(algebra, [term(f"hermite({n}, x)") for n in degrees], **options)
    assert found == {term(f"hermite({n}, x)"): algebra.normal(term(value)) for n, value in expected.items()}


def test_a_function_with_no_neighbour_is_kept():
    assert basis_values(given("n >= 0"), [term("chebyshevt(n, x)"), term("chebyshevt(n, y)")]) == {}


@pytest.mark.parametrize(
    ("p", "value", "expected"),
    [
        ("x*y + x*z", "a/b", "a*y/b + a*z/b"),
        ("x^2 + y", "a + 1/b", "a^2 + 2*a/b + 1/b^2 + y"),
        ("x^2*a^2 + 2*x^2*a + x^2", "1/(a + 1)", "1"),
        ("y/x + x^(1/2)*z", "a", "y/x + x^(1/2)*z"),
        ("x/(y + 1) + x*y/(y + 1) - x", "a", "0"),
    ],
)
def test_a_value_is_put_for_whole_positive_powers(p, value, expected):
    assert with_values(given(), poly(p), {term("x"): poly(value)}) == poly(expected)


def test_a_sum_may_show_a_denominator_only_when_it_is_multiplied_out():
    """An atom that comes from an earlier fact is not in normal form under the later ones."""
    algebra, value = given("0 < y < 1"), poly("a/(max(1/y, 1) + 2)")
    assert with_values(algebra, poly("x + z"), {term("x"): value}) == algebra.normal(
        term("(a*y + z*(1 + 2*y))/(1 + 2*y)")
    )


def test_writing_out_nested_sums_can_be_stopped():
    with watched_by(stop), pytest.raises(TimeoutError):
        Algebra(Facts()).normal(term("sum(sum(k*m, k, 1, 3), m, 1, 3)"))


def test_putting_in_values_can_be_stopped():
    with watched_by(stop), pytest.raises(TimeoutError):
        with_values(given(), poly("x^3"), {term("x"): poly("a")})
