"""Sums and products at low precision: their values, the method that gives them, and its error term."""

from math import cosh, expm1, pi

import pytest
from binder_tools import K, N, X, about, calls_to, encloses, ends, evaluator, spent, term, value
from flint import acb, arb, ctx, fmpq

from verify.kernel import summation
from verify.kernel.continuation import Continuation
from verify.kernel.evaluation import Undefined, Unknown
from verify.kernel.intervals import Interval
from verify.kernel.terms import NEG_OO, ONE, OO, make


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(k, k, -2, 4)", 7),
        ("prod(k, k, 2, 5)", 120),
        ("sum(1/0, k, 1, 0)", 0),
        ("prod(1/0, k, 9, 0)", 1),
        ("prod(k - 4, k, 1, 3)", -6),
        ("sum((-1)^k*k, k, 1, 200)", 100),
        ("sum((-1)^k*k, k, 2, 201)", -100),
        ("sum((-1)^k*k, k, 1, 201)", -101),
        ("sum(abs(k), k, -100, 100)", 10100),
    ],
)
def test_a_short_sum_or_product_of_fractions_is_exact(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "closed_form", "bits"),
    [
        ("sum(k^2, k, 1, 1000)", "1000*1001*2001/6", 12),
        ("sum(1/k, k, 1, 3000)", "digamma(3001) - digamma(1)", 12),
        ("sum((-1)^k*k, k, 3, 1001)", "-502", 4),
        ("sum(1/k^2, k, 1, oo)", "pi^2/6", 12),
        ("sum(2^(-k), k, -3, oo)", "16", 20),
        ("sum(2^k, k, -oo, 3)", "16", 20),
        ("sum(piecewise(k < 0, 2^k, 3^(-k)), k, -oo, oo)", "5/2", 20),
        ("sum((-1/2)^k, k, 3, oo)", "-1/12", 20),
        ("sum((-1)^k/k, k, 1, oo)", "-log(2)", 12),
        ("prod(1 - 1/k^2, k, 2, oo)", "1/2", 10),
        ("prod(exp(1/k^4), k, -oo, -1)", "exp(pi^4/90)", 16),
        ("prod(1 + 1/k, k, 1, 30000)", "30001", 8),
    ],
)
def test_a_long_sum_or_product_encloses_its_closed_form(text, closed_form, bits):
    assert encloses(value(text), closed_form, bits)


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("sum(1/k, k, 1, oo)", None),
        ("sum((-1)^k, k, 0, oo)", None),  # although its pairs add up to 0
        ("sum(((-1)^k + 1)/2 + 0^k, k, 1, oo)", None),
        ("sum(((-1)^k + 1)/k, k, 1, oo)", None),
        ("sum(piecewise(k > 0, tan(k), 1), k, -oo, oo)", None),
        ("sum(tan(k)/k, k, 0, oo)", "tan(k)/k"),
        ("sum(tan(k)/(k - 3), k, 0, oo)", "tan(k)/(k - 3)"),
        ("sum(1/(k - 300), k, 1, 1000)", "1/(k - 300)"),
        ("prod(1/k, k, -1, 1)", "1/k"),
    ],
)
def test_a_sum_is_undefined_if_it_diverges_or_a_term_is(text, culprit):
    with pytest.raises(Undefined) as raised:
        value(text)
    assert raised.value.subterm is term(culprit or text)


@pytest.mark.parametrize(
    "binder",
    [
        *map(term, ("sum(k, k, 1, 2^(2^40))", "prod(1/2, k, 1, oo)", "prod(k, k, 0, 10^6)")),
        make("sum", X, X, ONE, ONE),
        make("sum", term("2^(-abs(k))"), K, OO, ONE),
        make("sum", term("2^(-abs(k))"), K, ONE, NEG_OO),
    ],
    ids=str,
)
def test_a_sum_or_product_is_unknown(binder):
    with pytest.raises(Unknown):
        evaluator().value(binder)


@pytest.mark.parametrize(("text", "terms"), [("sum(1, k, 3, 9)", 7), ("sum(1, k, 9, 3)", 0)])
def test_each_term_costs_an_operation_even_if_it_is_constant(text, terms):
    used = evaluator()
    used.value(term(text))
    assert spent(used) == 1 + terms


def test_a_long_product_is_measured_by_its_length_not_by_its_ends():
    assert value("prod(-1, k, 30000, 30002)") == -1


@pytest.mark.parametrize(
    ("text", "first", "halves"),
    [
        ("(-1)^k*k", 1, ("-1*1*(1 + 2*k)", "1*1*(2 + 2*k)")),
        ("(-3)^(k + 1)", 0, ("-1*3^(0 + 2*k + 1)", "1*3^(1 + 2*k + 1)")),
        ("(-1)^(k*k - (-k))", 2, ("1*1", "1*1")),
        ("(-1)^(k + floor(pi))", 2, ("-1*1", "1*1")),
        ("sum(n*(-1)^k, n, 1, 2)", 0, ("sum(n*(1*1), n, 1, 2)", "sum(n*(-1*1), n, 1, 2)")),
        *((text, 0, None) for text in ("k", "2^k", "(-1)^3*k", "(-k)^k", "(-1)^floor(k/2)", "(-1)^(k*(1/2))")),
        *((text, 0, None) for text in ("(-1)^abs(k)", "log(-1)^k", "p^k", "(-1)^(k*n)", "(-1)^(k*(4/pi*0))")),
    ],
)
def test_alternating_signs_are_taken_out_by_parity(text, first, halves):
    used = evaluator(p=(-1, 1)).at(N, Interval.between(1, 2))
    assert summation._by_parity(used, term(text), K, first) == (halves and tuple(map(term, halves)))


@pytest.mark.parametrize("inner", ["sum(p^n, n, 1, 2)", "prod(n, n, 1, 2)", "integral(x, x, 0, 1)", "diff(x, x, 1)"])
def test_the_variable_of_an_inner_binder_is_never_looked_up_outside(inner):
    binder = term(inner)
    found = set(summation._outside_binders(binder + K))
    assert {binder, K} <= found and not {binder.args[0], binder.args[1]} & found


def up_to(size):
    return arb(size / 2, size / 2)


@pytest.mark.parametrize("height", [1, 2])
def test_the_error_of_the_contour_is_nearly_attained_by_a_wave_of_period_one(height):
    """Ten terms add up to 10, but every integral in the formula is 0."""
    mass = 10 * cosh(2 * pi * height)
    found = summation._by_contour(Continuation(evaluator(), term("cos(2*pi*k)"), K), 1, 10, height, up_to(mass))
    error = 2 * mass / expm1(2 * pi * height)
    assert 10 < error < 10.02 and ends(found) == about((-error, error))


def test_the_sides_of_the_contour_correct_the_integral():
    found = summation._by_contour(Continuation(evaluator(), term("k^3"), K), 2, 4, 6, arb(3 * 8**3))
    assert encloses(found, "8 + 27 + 64", 36)


def stretch(on_box, first=1, last=1000, on_line=lambda k: 1):
    """For a function with these sizes: the end, the mass, and the real parts of the boxes that were tried."""
    boxes = []

    def f(z):
        if z.is_exact():
            return acb(on_line(int(float(z.real))))
        assert ends(Interval.around(z.imag)) == about((-3, 3))
        boxes.append(tuple(round(end, 2) for end in ends(Interval.around(z.real))))
        return acb(on_box(*boxes[-1]))

    with ctx.workprec(32):
        end, mass = summation._holomorphic_stretch(f, first, last, 3)
    return end, float(mass), boxes


def test_boxes_of_doubling_length_cover_the_rectangle_of_the_contour():
    boxes = [(4.5, 36.5), (36.5, 100.5), (100.5, 110.5)]
    assert stretch(lambda lo, hi: -2 if lo < 9 else 5, 5, 110) == (110, 2 * 32 + 5 * 74, boxes)
    assert stretch(lambda lo, hi: 0, 5, 110, on_line=lambda k: 0) == (110, 0, boxes)


def test_the_mass_is_rounded_up():
    assert stretch(lambda lo, hi: up_to(4), last=10)[1] == pytest.approx(40)
    assert stretch(lambda lo, hi: 1 + 2**-31, last=31)[1] >= 31 * (1 + 2**-31)


def test_terms_that_are_lost_in_rounding_do_not_stop_the_contour():
    assert stretch(lambda lo, hi: 1, on_line=lambda k: arb(0, 1))[0] == 1000


def test_no_contour_passes_around_a_pole_off_the_real_line(monkeypatch):
    contours = calls_to(monkeypatch, summation, "_by_contour")
    total = sum(fmpq(1, 1 + (k - 300) ** 2) for k in range(1, 601))
    assert encloses(value("sum(1/(1 + (k - 300)^2), k, 1, 600)"), str(total), 12)
    assert contours and not any(first <= 300 <= last for _, first, last, *_ in contours)


def test_boxes_shrink_toward_a_singularity():
    def on_box(lo, hi):
        if hi > 140:
            raise Unknown
        return 1

    boxes = [(0.5, 32.5), (32.5, 96.5), (96.5, 224.5), (96.5, 128.5), (128.5, 192.5), (128.5, 144.5)]
    assert stretch(on_box) == (128, 128, boxes)
    assert stretch(on_box, first=120) == (119, 0, [(119.5, 151.5)])


@pytest.mark.parametrize("peak", [1, 32])
def test_a_box_may_cost_a_quarter_of_the_precision(peak):
    """Against the larger of its first and last terms, and the mass so far."""
    for size, end in ((256, 32), (257, 0)):
        assert stretch(lambda lo, hi, size=size: size, last=32, on_line=lambda k: int(k == peak))[0] == end
    for size, start in ((384, 32.5), (385, 80.5)):
        assert stretch(lambda lo, hi, size=size: size if hi - lo > 32 else 1, last=96)[2][-1][0] == start


@pytest.mark.parametrize(
    ("bits", "last", "contours"), [(32, 256, []), (32, 257, [(1, 257, 4)]), (72, 288, []), (72, 289, [(1, 289, 9)])]
)
def test_a_contour_is_used_once_it_is_cheaper_than_adding(bits, last, contours, monkeypatch):
    calls, boxes = (calls_to(monkeypatch, summation, name) for name in ("_by_contour", "_holomorphic_stretch"))
    assert encloses(value(f"sum(k, k, 1, {last})", bits), f"{last}*({last} + 1)/2", 12)
    assert [call[1:4] for call in calls] == contours
    assert all(box[-1] == bits // 8 for box in boxes)  # as high as the contour


def test_terms_near_a_kink_are_added_in_runs_and_none_is_missed(monkeypatch):
    folds, contours = (calls_to(monkeypatch, summation, name) for name in ("_fold", "_by_contour"))
    assert encloses(value("sum(abs(k - 10), k, 1, 400)"), "45 + 390*391/2", 12)
    assert [call[-2:] for call in folds] == [(1, 33)] and [call[1:3] for call in contours] == [(34, 400)]
    assert value("sum(floor(k/2), k, 1, 133)") == fmpq(66 * 67)
