"""The normal form against forms that were worked out on paper: see normal_forms.txt."""

import pytest
from flint import fmpq, fmpz
from written_forms import factored, given, poly, rows, term

from verify.kernel.algebra import Algebra, core, elementary
from verify.kernel.algebra.facts import Facts
from verify.kernel.errors import TooLarge
from verify.kernel.terms import make


@pytest.mark.parametrize(("text", "form", "facts"), rows("normal_forms.txt", "normal"))
def test_normal_form(text, form, facts):
    assert given(facts).normal(term(text)) == poly(form)


@pytest.mark.parametrize(("text", "form", "facts"), rows("normal_forms.txt", "reduced"))
def test_whole_powers_are_multiplied_out(text, form, facts):
    assert given(facts).reduced(poly(text)) == poly(form)


@pytest.mark.parametrize(("text", "form", "facts"), rows("normal_forms.txt", "tidy"))
def test_common_factors_are_cancelled(text, form, facts):
    assert given(facts).tidy(poly(text)) == poly(form)


@pytest.mark.parametrize(("text", "form", "facts"), rows("normal_forms.txt", "factor"))
def test_factors(text, form, facts):
    assert given(facts).factor(poly(text)) == factored(form)


@pytest.mark.parametrize(
    ("a", "b", "facts", "answer"),
    [
        ("1/(x + 1) + x/(x + 1)", "1", "", True),
        ("sin(x)^2", "1 - cos(x)^2", "", True),
        ("sin(x)^2", "1 + cos(x)^2", "", False),
        ("x", "y", "x == y", True),
        ("x", "y", "x >= y", False),
    ],
)
def test_equality(a, b, facts, answer):
    assert given(facts).are_equal(term(a), term(b)) is answer


def test_the_empty_product_is_one_and_a_multiple_by_zero_is_empty():
    assert given().product() == poly("1")
    assert given().expand(fmpq(0), factored("x")[1]) == {}


def test_the_opposite_of_an_atom_is_an_atom():
    assert [given().opposite(term(text)) for text in ("x - 1", "-x", "abs(x - x^2)")] == [
        term(text) for text in ("1 - x", "x", "-abs(x - x^2)")
    ]


@pytest.mark.parametrize("text", ["(x + 1)^401", "(2*x)^400000", "(x/2)^(-400000)"])
def test_a_huge_power_is_refused(text):
    with pytest.raises(TooLarge):
        given().normal(term(text))


def test_work_is_done_once():
    algebra, t = Algebra(Facts()), term("x^2 - 1")
    assert algebra.normal(t) is algebra.normal(t)
    assert algebra.split(algebra.normal(t)) is algebra.split(poly("x^2 - 1"))
    assert given("x > 0 and x > -1") is given("x > 0")


def test_normalisers_are_tried_in_the_order_of_their_registration(monkeypatch):
    monkeypatch.setattr(core, "NORMALISERS", {})
    for answer in (None, poly("2"), poly("3")):
        core.normalises("sin", "cos")(lambda algebra, t, answer=answer: answer)
    found = [Algebra(Facts()).normal(term(text)) for text in ("sin(x)", "cos(x)", "atan(x + x)")]
    assert found == [poly("2"), poly("2"), poly("atan(2*x)")]


def test_an_operation_that_is_not_known_is_an_atom():
    t = make("mystery", term("x + x"))
    assert given().normal(t) == {((t, 1),): 1}


@pytest.mark.parametrize(
    "powers",
    [[(2, 2), (11, 1), (13, 3)], [(2, 70), (3, 2), (5, 1), (7, 3)], [(7, 30), (11 * 13, 1)], [(11**20, 1)]],
)
def test_a_large_number_loses_only_its_small_primes(powers):
    n = fmpz(1)
    for base, k in powers:
        n *= base**k
    assert elementary._primes(n) == powers
