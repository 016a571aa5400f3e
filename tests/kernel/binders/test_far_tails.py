"""Bounds for the far end of a series or an integral, against those derived by hand, and the edge of divergence."""

from itertools import pairwise
from math import exp, inf, log, sin

import mpmath
import pytest
from binder_tools import K, X, about, calls_to, encloses, ends, evaluator, term
from flint import ctx, fmpq

from verify.kernel import tails
from verify.kernel.evaluation import Undefined, Unknown
from verify.kernel.growth import Growth
from verify.kernel.intervals import ZERO_ONLY
from verify.kernel.terms import var

SUM, INTEGRAL = term("sum(k, k, 1, oo)"), term("integral(x, x, 1, oo)")
L = log(16)


def far_tail(binder, text, first=0, bits=32, p=None):
    with ctx.workprec(bits):
        return tails.far_tail(evaluator(p), binder, term(text), binder.args[1], first)


def wave_tail(binder, text):
    return tails._wave_tail(evaluator(), binder, term(text), binder.args[1], 16)


@pytest.mark.parametrize(
    ("text", "is_sum", "expected"),
    [
        ("1/x^2", False, 1 / 16),
        ("1/x^2", True, (1 / 17, 1 / 16)),
        ("3/x^2 - 2/x^3", False, 3 / 16 - 1 / 256),
        ("x^(-3/2)", False, 1 / 2),
        ("1/(x*log(x)^3)", False, L**-2 / 2),
        ("1/(x*log(x)^(3/2))", True, (2 * log(17) ** -0.5, 2 * L**-0.5)),
        ("1/(x^2*log(x))", False, (0, 1 / (16 * L))),
        ("log(x)/x^9", False, (0, L * 16**-8 / 7)),  # an eighth of the spare decay pays for the logarithm
        ("exp(-x)", False, (0, 16 * exp(-16))),  # compared with 1/x^2
        ("x^(-p)", False, (0, 1 / 16)),
        ("1/(x*log(x)^p)", False, (0, 1 / L)),
        ("1/(x*log(x))", False, (-inf, inf)),
        ("1/(log(x)^2*sqrt(x))", False, (-inf, inf)),
        ("x^(1 - p)", False, (-inf, inf)),
        ("x^(1 - p)/log(x)^2", False, (-inf, inf)),
        ("log(x)^(1 - p)/x", False, (-inf, inf)),
    ],
)
def test_the_tail_from_16_on_is_that_of_a_decreasing_model(text, is_sum, expected):
    growth = Growth(evaluator(p=(2, 3)), X, 16)
    parts = tails._tails(growth, growth.expand(term(text)), 16, is_sum=is_sum)
    assert ends(sum(parts, ZERO_ONLY)) == about(expected)


@pytest.mark.parametrize(
    ("bits", "first", "cut"),
    [(14, 0, 16), (14, -2, 16), (20, 0, 64), (21, 0, 256), (28, 0, 1024), (32, 0, 8192), (14, 4, 80)],
)
def test_the_cut_is_the_first_that_gives_all_but_8_bits(bits, first, cut):
    """The tail of 1/k^2 is known to 1/(N*(N + 1)), and is measured against the largest early term."""
    found, tail = far_tail(SUM, "1/k^2", first, bits)
    assert found == cut and encloses(tail, f"polygamma(1, {cut + 1})")
    assert ends(tail) == about((1 / (cut + 1), 1 / cut), rel=1e-3)


def test_a_tail_that_is_exactly_known_ends_the_search(monkeypatch):
    tried = calls_to(monkeypatch, tails, "Growth")
    assert far_tail(SUM, "0*k")[1].certainly_zero() and len(tried) == 1


def test_the_cut_moves_past_the_last_kink():
    cut, tail = far_tail(INTEGRAL, "piecewise(x > 100, 1/x^2, 1)")
    assert cut == 256 and encloses(tail, "1/256", 24)


def test_a_later_cut_must_make_the_tail_four_times_as_narrow():
    """The width is 2/log(N). Of the cuts, 2^20 is the first after 2^4 to have over four times its logarithm."""
    assert far_tail(INTEGRAL, "sin(x^2)/(x*log(x)^2)", bits=16)[0] == 2**20


@pytest.mark.parametrize(("bits", "first", "cut"), [(31, 0, 256), (32, 0, 1024), (30, 2, 288), (40, 4, 1280)])
def test_the_cut_stays_near_if_the_terms_oscillate(bits, first, cut):
    assert far_tail(SUM, "sin(k)/k^2", first, bits)[0] == cut


@pytest.mark.parametrize(("text", "expected"), [("sin(x)", True), ("cos(x)*sin(1/x)", True), ("sin(1/x)", False)])
def test_only_an_unbounded_angle_oscillates(text, expected):
    growth = Growth(evaluator(), X, 16)
    growth.expand(term(text))
    assert tails._oscillates(growth) is expected


@pytest.mark.parametrize("bits", [3, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128])
def test_the_cuts_grow_fast_up_to_twice_the_precision(bits):
    with ctx.workprec(bits):
        cuts = list(tails._cuts(5))
    assert cuts[0] == 21 and cuts[-1] == 21 * 4**bits and all(b >= 4 * a for a, b in pairwise(cuts))


@pytest.mark.parametrize(
    ("binder", "text", "bound"),
    [
        (INTEGRAL, "sin(x)/x", 2 / 16),
        (INTEGRAL, "-cos(1 - 3*x)/sqrt(x)", 2 / 3 / 4),
        (INTEGRAL, "log(x)^(-1/16)*sin(x/2)", 4 * L ** (-1 / 16)),
        (INTEGRAL, "sin(x)*(1/x - 1/x^2)", 2 * (1 / 16 + 1 / 256)),
        (SUM, "sin(k)/k", 1 / 16 / sin(1 / 2)),
        (SUM, "cos(pi*k)/k", 1 / 16),
    ],
)
def test_the_tail_of_a_wave_is_bounded_by_parts(binder, text, bound):
    assert ends(wave_tail(binder, text)) == about((-bound, bound))


def test_the_bound_for_a_wave_is_attained_to_a_factor_of_two():
    actual = float(mpmath.pi / 2 - mpmath.si(16))
    assert 0.47 < abs(actual) / ends(wave_tail(INTEGRAL, "sin(x)/x"))[1] < 1


@pytest.mark.parametrize(
    ("binder", "text"),
    [
        (SUM, "sin(pi*k)"),
        (SUM, "cos(2*pi*k)/k"),
        (SUM, "cos(k)*floor(sqrt(k))/k"),
        (INTEGRAL, "cos(0*x)/x"),
        (INTEGRAL, "sin(x)*log(x)^(-1/17)"),
        (INTEGRAL, "sin(x)*(1 + cos(x))"),
        (INTEGRAL, "sin(x + 1/0)/x"),
    ],
)
def test_a_wave_needs_a_frequency_and_a_smooth_amplitude_that_decays(binder, text):
    with pytest.raises(Unknown):
        wave_tail(binder, text)


def test_the_amplitude_of_a_wave_keeps_its_other_variables():
    other = var("k_1")
    used, body = evaluator().at(other, fmpq(3)), other * term("sin(k)/k")
    assert ends(tails._wave_tail(used, SUM, body, K, 16))[1] == pytest.approx(3 / 16 / sin(1 / 2))


@pytest.mark.parametrize(
    ("text", "amplitude", "angle"),
    [
        ("cos(x)", "1", "x"),
        ("x*sin(-x + p)", "x*1", "-x + p"),
        ("sin(p - x/3)*x", "1*x", "p - x/3"),
        ("-(sin(p)*cos(2*x*p))/x", "-(sin(p)*1)/x", "2*x*p"),
        ("sin(x^2)*sin(x + x)", "sin(x^2)*1", "x + x"),
    ],
)
def test_a_wave_is_found_among_the_factors(text, amplitude, angle):
    assert tails._wave_factor(term(text), X) == (term(amplitude), term(angle))


@pytest.mark.parametrize(
    "text",
    ["1/sin(x)", "sin(x) + 1", "sin(x)^2", "tan(x)", "sin(x*x)", "sin(1/x)", "sin(x/x)", "sin(x + x^2)", "sin(abs(x))"],
)
def test_what_is_no_multiple_of_a_plain_wave(text):
    with pytest.raises(Unknown):
        tails._wave_factor(term(text), X)


@pytest.mark.parametrize(
    ("binder", "text"),
    [
        *((SUM, text) for text in ("1/(k*log(k))", "-1/k", "(2 + sin(k))/k", "sin(k)", "k*cos(3*k)")),
        *((INTEGRAL, text) for text in ("1/(x - 100)", "sin(pi*x)", "-x*cos(x)")),
    ],
)
def test_a_divergent_tail_is_blamed_on_its_binder(binder, text):
    with pytest.raises(Undefined) as raised:
        far_tail(binder, text)
    assert raised.value.subterm is binder


@pytest.mark.parametrize("text", ["x^(-p)", "(p - 1)/x", "sin(x^2)", "tan(x)/x^2"])
def test_a_tail_that_may_converge_or_not_is_unknown(text):
    with pytest.raises(Unknown):
        far_tail(INTEGRAL, text, bits=12, p=(1, 2))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1/(x - 100)", True), ("log(x)^(-1/16)", True), ("x/(x - 100)", False), ("20 - x", False), ("sin(x) + 2", False)],
)
def test_whether_a_term_tends_to_zero(text, expected):
    assert tails.tends_to_zero(evaluator(), term(text), X, 0) is expected


@pytest.mark.parametrize(
    ("text", "size"),
    [("-1/x", 1 / 11), ("1/(x - 11)", 1), ("x", 15), ("log(-x)", 0), ("1/(x - 12)^2 + 1/(x - 11)", 13 / 36), ("p", 1)],
)
def test_the_typical_size_is_that_of_the_largest_early_term_with_a_value(text, size):
    assert float(tails.typical_size(evaluator(p=(0, None)), term(text), X, 10)) == pytest.approx(size)
