"""Integrals at low precision: their values, their singular ends, and the gaps that leave them undefined."""

from fractions import Fraction
from itertools import combinations, count

import pytest
from binder_tools import K, X, about, calls_to, encloses, ends, evaluator, term, value
from flint import acb, arb, ctx, fmpq

from verify.kernel import integration
from verify.kernel.evaluation import Evaluator, Undefined, Unknown
from verify.kernel.integration import simplest_between
from verify.kernel.intervals import Interval
from verify.kernel.parser import parse
from verify.kernel.terms import NEG_OO, ONE, OO, ZERO, make, var
from verify.kernel.witness import confirm

BINDER = term("integral(x, x, 0, 1)")


@pytest.mark.parametrize(
    ("text", "closed_form", "bits"),
    [
        ("integral(x^2, x, 1, 2)", "7/3", 18),
        ("integral(x^2, x, 2, 1)", "-7/3", 18),
        ("integral(1/0, x, pi, pi)", "0", None),
        ("integral(abs(x), x, -1, 2)", "5/2", 16),
        ("integral(1/sqrt(x - 1), x, 1, 3)", "2*sqrt(2)", 16),
        ("integral(1/sqrt(3 - x), x, 1, 3)", "2*sqrt(2)", 16),
        ("integral(1/sqrt(x), x, 4, 0)", "-4", 16),
        ("integral(1/x^2, x, 3, oo)", "1/3", 16),
        ("integral(exp(x), x, -oo, 2)", "exp(2)", 16),
        ("integral(exp(-abs(x - 1/2)), x, -oo, oo)", "2", 16),
        ("integral(1/(x*log(x)^2), x, 2, oo)", "1/log(2)", 16),
        ("integral(exp(x)/10^90, x, 0, 1)", "(e - 1)/10^90", 18),
    ],
)
def test_an_integral_encloses_its_closed_form(text, closed_form, bits):
    assert encloses(value(text), closed_form, bits)


def test_ends_in_an_unknown_order_give_the_length_times_the_range():
    assert ends(value("integral(x, x, 2, p)", p=(1, 4))) == about((-4, 8))
    assert ends(value("integral(x, x, p, 2)", p=(2, 3))) == about((-3, 0))
    assert ends(value("integral(x, x, 2, p)", p=(2, 3))) == about((0, 3))


def test_the_variable_of_a_singular_end_captures_no_other():
    other = var("x_1")
    with ctx.workprec(32):
        used = evaluator().at(other, fmpq(3)).at(X, fmpq(4))
        found = used.value(make("integral", other * term("1/sqrt(x)"), X, ZERO, X))
    assert encloses(found, "12", 16)


@pytest.mark.parametrize(
    ("text", "middle", "starts"),
    [
        ("integral(x, x, 1, 5)", (1, 5), []),
        ("integral(1/sqrt(x - 1), x, 1, 3/2)", (9 / 8, 3 / 2), [8]),
        ("integral(1/sqrt(9 - x), x, 1, 9)", (1, 8), [1]),
        ("integral(1/x^2, x, -oo, -5/2)", (-4, -5 / 2), [4]),
        ("integral(exp(-x)/sqrt(x), x, 0, oo)", (1 / 4, 1), [4, 1]),
        ("integral(exp(-x^2), x, -oo, oo)", (-1, 1), [1, 1]),
    ],
)
def test_a_singular_end_takes_at_most_a_quarter_of_the_range(text, middle, starts, monkeypatch):
    pieces = []
    monkeypatch.setattr(integration, "_bounded", lambda *args: pieces.append(args[-2:]) or Interval.of(0))
    value(text, 16)
    assert tuple(map(float, pieces[0])) == middle and [float(start) for start, _ in pieces[1:]] == starts


@pytest.mark.parametrize(("end", "pole"), [("0", "{}"), ("1024", "1024*(1 - {})"), ("2^(-40)", "2^(-40)*(1 + {})")])
def test_an_end_is_regular_if_no_pole_shares_half_of_its_bits(end, pole):
    for distance, expected in (("2^(-16)", False), ("2^(-16)*9/8", True)):
        binder = term(f"integral(1/(x - {pole.format(distance)}), x, 0, 1)")
        with ctx.workprec(32):
            assert integration._is_regular(evaluator(), binder, term(end)) is expected


@pytest.mark.parametrize(
    "text",
    [
        "integral(1/x, x, 0, 1)",
        "integral(1/(1 - x), x, 0, 1)",
        "integral(1/x, x, -oo, -1)",
        "integral(piecewise(x < 0, tan(x), 1), x, -oo, oo)",
        "integral(sqrt(x), x, -2, 1)",
        "integral(sqrt(abs(x - 6) - 1)/x^2, x, 1, oo)",
        "integral(sqrt(x), x, -2, -1)",
        "integral(1/(x^2 - 2), x, 1, 2)",
        "integral((3*x - 1)/(3*x - 1), x, 0, 1)",
    ],
)
def test_an_integral_is_undefined_if_it_diverges_or_has_a_gap(text):
    with pytest.raises(Undefined) as raised:
        value(text, 16)
    assert raised.value.subterm is term(text)


@pytest.mark.parametrize(
    "binder",
    [
        *map(term, ("integral(1/x^2, x, p, oo)", "integral(1, x, 0, p)", "integral(1, x, 2^5000, oo)")),
        *map(term, ("integral(log(-x), x, 1, 1 + 1/p)", "integral(p, x, 1, 1 + 1/p)")),
        make("integral", K, K, ZERO, ONE),
        make("integral", term("exp(-x^2)"), X, OO, ONE),
        make("integral", term("exp(-x^2)"), X, ONE, NEG_OO),
    ],
    ids=str,
)
def test_an_integral_is_unknown(binder):
    with ctx.workprec(16), pytest.raises(Unknown):
        evaluator(p=(1, None)).value(binder)


def integrand_of(text, monkeypatch):
    """What Arb is given for the integral over [0, 4]."""
    given = []
    monkeypatch.setattr(integration, "quadrature", lambda f, a, b: given.append(f) or acb(0))
    integration._bounded(evaluator(), BINDER, term(text), X, arb(0), arb(4))
    return given[0]


@pytest.mark.parametrize(("x", "error"), [(-1, Unknown), (0, Unknown), (0.5, Undefined), (4, Unknown), (5, Unknown)])
def test_only_a_gap_strictly_between_the_ends_counts(x, error, monkeypatch):
    with pytest.raises(error):
        integrand_of("log(-x^2)", monkeypatch)(acb(x), False)


def test_a_kink_has_a_range_but_is_not_holomorphic(monkeypatch):
    f, around_kink = integrand_of("abs(x - 1)", monkeypatch), acb(arb(1, 1))
    assert f(acb(1), False) == 0
    assert ends(Interval.around(f(around_kink, False).real)) == pytest.approx((0, 1), abs=1e-6)
    with pytest.raises(Unknown):
        f(around_kink, True)


@pytest.mark.parametrize(("accuracy", "as_interval"), [(16, True), (17, False)])
def test_a_wide_ball_is_evaluated_as_an_interval_which_is_tighter(accuracy, as_interval, monkeypatch):
    f, calls = integrand_of("x^2", monkeypatch), calls_to(monkeypatch, Evaluator, "at")
    z = arb(1, 2.0 ** -(accuracy + 1))
    with ctx.workprec(32):
        assert z.rel_accuracy_bits() == accuracy and f(acb(z), False).contains(1) and bool(calls) is as_interval


def has_gap(text, a, b):
    try:
        with ctx.workprec(256):
            a, b = (evaluator().interval(term(end)).ball() if isinstance(end, str) else end for end in (a, b))
            integration._look_for_a_gap(evaluator(), BINDER, term(text), X, a, b)
    except Undefined as error:
        return error.subterm is BINDER
    return False


@pytest.mark.parametrize(
    ("text", "a", "b", "expected"),
    [
        *((f"1/(x - {pole})^2", "1", "2", True) for pole in ("3/2", "8/7", "13/7", "1001/1000")),
        *((f"1/(x - {pole})^2", "1", "2", False) for pole in ("1", "2", "5/2", "1/2")),
        ("sqrt((x^2 - 2)^2 - 10^(-9))", "1", "2", True),
        ("1/(x^2 - 2)", "1", "2", True),
        ("1/(x*x - 2*x + 1.1) + 1/(x - 13/7)^2", "1", "2", True),  # after false alarms on the left
        ("1/x", "0", "0", False),
        ("1/x", "1", "-1", False),
        ("1/x", arb("nan"), "1", False),
        ("1/x", "-1", arb("nan"), False),
        ("1/(x - 1)", arb(1, 0.25), "2", False),
        ("1/(x - 2)", "1", arb(2, 0.25), False),
        # A fraction cannot hold these ends.
        ("1/(x - 2^(-4100))", "2^(-4010)", "1", False),
        ("1/(x + 2^(-4100))", "-1", "-2^(-4010)", False),
    ],
)
def test_a_gap_is_looked_for_strictly_inside_the_range(text, a, b, expected):
    assert has_gap(text, a, b) is expected


def test_the_search_for_a_gap_ends(monkeypatch):
    tried = calls_to(monkeypatch, integration, "simplest_between")
    assert not has_gap("sqrt(x - x)", "0", "1") and len(tried) == 200


def test_a_pole_just_outside_a_tiny_end_does_not_make_an_integral_undefined(monkeypatch):
    def give_up(*_):
        raise Unknown

    monkeypatch.setattr(integration, "quadrature", give_up)  # as it does, slowly, at the jump
    body = "exp(t^2)/piecewise(t^2 < 1/2, -1, 1) + 2^(-5000)/(t + 2^(-4100))"
    assert confirm(parse(f"integral({body}, t, -1, -2^(-4010)) < 0"), {}, work=2_000) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/(x^2 - 2)", True),
        ("1/x + tan(x)", True),
        ("1/(2^x - 3)", True),
        ("1/(log(x) - log(3 - x))", True),
        ("1/(floor(x) - 3/2) + 1/(2 - x^2)", True),
        ("1/(x - 1)", False),  # at an end
        ("1/(x - 2 + abs(sqrt(2)*sqrt(3) - sqrt(6)))", False),  # the same, blurred
        ("1/(x^2 - 2)^2", False),
        ("sqrt(x^2 - 2)", False),
        ("1/(floor(x) - 3/2)", False),
        ("1/(0^(x - 1) - 1/2)", False),
        ("1/log(-x)", False),
        ("zeta(x - 3/2)", False),
        ("1/(x - 3/2 + 0*sqrt((x - 3/2)^2 - 1/9))", False),  # undefined, but not for this reason
    ],
)
def test_a_continuous_denominator_that_changes_sign_has_a_zero(text, expected):
    assert integration._crosses_a_pole(evaluator(), term(text), X, fmpq(1), fmpq(2)) is expected


def test_the_simplest_fraction_is_the_first_that_a_search_finds():
    fractions = sorted({Fraction(p, q) for q in (1, 2, 3, 5) for p in range(-2 * q, 3 * q + 1)})
    for lo, hi in combinations(fractions, 2):
        inside = ([Fraction(p, q) for p in range(-2 * q, 3 * q) if lo * q < p < hi * q] for q in count(1))
        found = simplest_between(fmpq(lo.numerator, lo.denominator), fmpq(hi.numerator, hi.denominator))
        assert Fraction(int(found.p), int(found.q)) == min(next(filter(None, inside)), key=abs)
