"""A quantified fact bounds an unknown function, but only at arguments that are shown to be in its range."""

import pytest
from written_forms import bounds, given, term

from verify.kernel.algebra.quantified import Envelope, envelopes_in
from verify.kernel.parser import parse
from verify.kernel.terms import make, var


@pytest.mark.parametrize(
    ("facts", "atom", "lower", "upper"),
    [
        ("(0 < f(t) <= t for t in R)", "f(x)", "0!", "x"),
        ("(t > f(t) >= 0 for t in R)", "f(2)", "0", "2!"),
        ("(f(t) < 1 for t in R) and (f(t) > 0 for t in R)", "f(x)", "0!", "1!"),
        ("(f(t) == t for t in R)", "f(x)", "x", "x"),
        ("(f(t) != t for t in R)", "f(x)", "", ""),
        ("(abs(f(t)) <= 2 for t in R)", "f(x)", "-2", "2"),
        ("(2 > abs(f(t)) for t in R)", "f(x)", "-2!", "2!"),
        ("(abs(f(t)) >= 2 for t in R)", "f(x)", "", ""),
        ("(abs(f(t)) == 2 for t in R)", "f(x)", "", ""),
        ("(exp(f(t)) <= 2 for t in R)", "f(x)", "", ""),
        ("(f(t) > 0 or t > 0 for t in R)", "f(x)", "", ""),
        ("(f(t) > 0 for t in R)", "g(x, y)", "", ""),
        ("(f(2*t) > 0 for t in R)", "f(x)", "", ""),
        ("(f(t) > f(t - 1) for t in R)", "f(x)", "", ""),
        ("(g(t, t) > 0 for t in R)", "g(x, y)", "", ""),
        ("(f(t) > u for t in R, u in [0, 1])", "f(x)", "", ""),
        ("(g(u, t) >= t - 2*u for t in R, u in R)", "g(x, y)", "y - 2*x", ""),
        ("(f(t) >= 1 for t in (0, 1]) and 0 < x <= 1", "f(x)", "1", ""),
        ("(f(t) >= 1 for t in (0, 1]) and 0 <= x <= 1", "f(x)", "", ""),
        ("(f(t) >= 1 for t in R if t > 2)", "f(3)", "1", ""),
        ("(f(t) >= 1 for t in R if t > 2)", "f(2)", "", ""),
        ("(f(k) >= 1 for k in 0..n) and n >= 3", "f(3)", "1", ""),
        ("(f(k) >= 1 for k in 0..n) and n >= 3", "f(1/2)", "", ""),
        ("(g(t, u) > 0 for t in R, u in [t, oo))", "g(1, 2)", "0!", ""),
        ("(g(t, u) > 0 for t in R, u in [t, oo))", "g(2, 1)", "", ""),
        # A bound ranks below its atom. The variables that a fact brings in rank lowest.
        ("x > 0 and (f(t) <= c for t in R)", "f(x)", "", "c"),
        ("x > 0 and c > 0 and (f(t) <= c for t in R)", "f(x)", "", ""),
        # No envelope helps to show the conditions of another.
        ("(f(t) > 0 for t in R) and (f(t) < 1 for t in (0, oo))", "f(f(x))", "0!", ""),
    ],
)
def test_bounds_from_envelopes(facts, atom, lower, upper):
    assert given(facts).signs.range_of(term(atom))[0] == (tuple(bounds(lower)), tuple(bounds(upper)))


def test_an_envelope_at_an_application():
    [[envelope]] = envelopes_in(term("(f(t) < 2*t for t in [1, oo))"))
    assert envelope.at(term("f(x)")) == Envelope(term("f(x)"), 1, term("2*x"), True, (term("x >= 1"),))
    assert envelope.is_about(term("f(n)"))
    assert not envelope.is_about(make("opaque", var("x"), var("y"), value="f"))
    assert not envelope.is_about(make("opaque", var("x"), value="h"))
    assert not envelope.is_about(make("opaque", term("[1, 2]"), value="f"))


def test_an_envelope_is_explicit_if_no_unknown_function_is_in_its_value_or_conditions():
    texts = ["(f(t) < t for t in R)", "(f(t) < f(0) for t in R)", "(f(t) < t for t in R if f(t) > 0)"]
    assert [envelopes_in(term(text))[0][0].is_explicit for text in texts] == [True, False, False]


def for_all(variable, lo, hi, body):
    return make("forall", body, *map(term, (variable, lo, hi)), value="[]")


@pytest.mark.parametrize(
    "fact",
    [
        for_all("t", "0", "t", term("f(t) > 0")),
        for_all("t", "t", "1", term("f(t) > 0")),
        for_all("t", "0", "u", for_all("u", "0", "1", term("g(t, u) > 0"))),
        for_all("t", "0", "1", for_all("t", "0", "2", term("g(t, t) > 0"))),
        parse("f(v) > 0 for v in R^2 where f(x) = unknown").formula,
    ],
    ids=str,
)
def test_there_is_no_envelope_over_arrays_or_where_a_name_has_two_meanings(fact):
    assert envelopes_in(fact) == [[]]
