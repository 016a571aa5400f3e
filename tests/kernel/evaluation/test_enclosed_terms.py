"""The ranges of terms, and the truth of formulas, over a box."""

from math import inf

import pytest
from flint import arb, fmpq

from verify.kernel import enclosures
from verify.kernel.enclosures import Encloser, enclose
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse_term, scope_of
from verify.kernel.terms import INT, var

SCOPE = scope_of([var("x"), var("y"), var("n", INT), var("m", INT)])
LINE = (-inf, inf)


def term(text):
    return parse_term(text, SCOPE)


def box_of(ends):
    return {term(text): Interval(arb(lo), arb(hi)) for text, (lo, hi) in ends.items()}


@pytest.mark.parametrize(
    ("text", "box", "expected"),
    [
        ("n", {"n": (0.5, 2.5)}, (1, 2)),
        ("x", {"x": (0.5, 2.5)}, (0.5, 2.5)),
        ("abs(x)", {"abs(x)": (-2, -1)}, LINE),  # no point is left, and no range is empty
        ("piecewise(x > 0, 2, 5)", {"x": (1, 2)}, (2, 2)),
        ("piecewise(x > 0, 2, 5)", {"x": (-1, 0)}, (5, 5)),
        ("piecewise(x > 0, 2, 5)", {"x": (0, 1)}, (2, 5)),
        # The number of terms, or the signed length, times the range of the body.
        ("sum(x, k, 2, n)", {"x": (1, 2), "n": (4, 5)}, (3, 8)),
        ("sum(x, k, 2, n)", {"x": (1, 2), "n": (-5, 3)}, (0, 4)),
        ("sum(k, k, m, n)", {"m": (2, 3), "n": (4, 5)}, (4, 20)),
        ("integral(t, t, 2, x)", {"x": (4, 5)}, (4, 15)),
        ("integral(t, t, 4, x)", {"x": (1, 2)}, (-12, -2)),
        ("integral(x, x, 2, 2*x)", {"x": (2, 2)}, (4, 8)),
        ("integral(exp(-t), t, x, oo)", {"x": (0, 1)}, (0, inf)),
        ("integral(exp(t), t, -oo, x)", {"x": (0, 1)}, (0, inf)),
        ("prod(x, k, 1, n)", {"x": (2, 4), "n": (0, 2)}, (1, 16)),
        ("prod(x, k, 1, 2)", {"x": (0, 4)}, (0, 16)),
        ("prod(k, k, m, m + 1)", {"m": (-1, 1)}, LINE),
        ("prod(x*(-1)^k, k, 1, 2)", {"x": (1, 1)}, LINE),
        # Partial sums, and values of closed binders.
        ("sum(k, k, 1, n)", {"n": (3, 4)}, (6, 10)),
        ("sum(k, k, 1, n)", {"n": (-3, 2)}, (0, 3)),
        ("sum(k*(3 - k), k, 1, n)", {"n": (1, 5)}, (-10, 4)),
        ("prod(k, k, 1, 4)", {}, (24, 24)),
        ("diff(t^3, t, 2)", {}, (12, 12)),
        ("sum(piecewise(pi == pi, k, 0), k, 1, 3)", {}, (6, 6)),
    ],
)
def test_ranges_of_terms(text, box, expected):
    result = enclose(term(text), box_of(box))
    assert (float(result.lo), float(result.hi)) == expected


def test_partial_sums_are_kept_apart_by_their_terms_and_their_start():
    texts = ("sum(k, k, 1, n)", "sum(k^2, k, 1, n)", "sum(k, k, 2, n)")
    assert [enclose(term(text), box_of({"n": (3, 3)})).as_integer() for text in texts] == [6, 14, 5]


@pytest.mark.parametrize("text", ["1/3", "sum(1/k, k, 1, n)", "sum(1/k, k, 1, 3)"])
def test_a_range_is_as_narrow_as_the_precision_asked_for(text):
    box = box_of({"n": (3, 3)})
    for prec in (32, 64, 256):
        assert abs(enclose(term(text), box, prec).rational_ends()[0].height_bits() - prec) < 5
    assert enclose(term(text), box).rational_ends() == enclose(term(text), box, 64).rational_ends()


def test_a_shared_subterm_is_enclosed_once():
    encloser = Encloser({})
    assert encloser.range(term("exp(x)")) is encloser.range(term("exp(x)"))


def test_the_work_on_a_closed_binder_is_limited(monkeypatch):
    monkeypatch.setattr(enclosures, "CLOSED_BINDER_WORK", 3)
    assert enclose(term("sum(k, k, 11, 14)"), {}).rational_ends() == (fmpq(4 * 11), fmpq(4 * 14))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x <= 2", True),
        ("x < 2", None),
        ("x > 2", False),
        ("x >= 2", None),
        ("x >= 1 and x <= 2", True),
        ("x >= 1 and x < 2", None),
        ("x > 2 and x < 2", False),
        ("x >= 1 or x < 2", True),
        ("x > 2 or x < 2", None),
        ("x > 2 or x < 1", False),
        ("integer(n)", True),
        ("integer(y)", True),
        ("integer(x)", None),
        ("integer(x/4)", False),
        ("defined(log(x))", None),
    ],
)
def test_truth_over_a_box(text, expected):
    assert Encloser(box_of({"x": (1, 2), "y": (3, 3)})).truth(term(text)) is expected
