"""What Arb's quadrature is asked for: accuracy relative to the size of the integrand, within a bounded effort."""

from types import SimpleNamespace

import pytest
from binder_tools import calls_to, encloses
from flint import acb, arb, ctx

from verify.kernel import integration
from verify.kernel.errors import TooLarge
from verify.kernel.evaluation import Unknown
from verify.kernel.intervals import Interval


def integrate(f, a, b, bits=32):
    with ctx.workprec(bits):
        return integration.quadrature(f, arb(a), arb(b))


def request(monkeypatch, f, a, b):
    """The options that Arb is given."""
    options = {}

    class Recording(acb):
        integral = staticmethod(lambda *_, **given: options.update(given) or acb(0))

    monkeypatch.setattr(integration, "acb", Recording)
    integrate(f, a, b)
    return SimpleNamespace(**options)


@pytest.mark.parametrize(
    ("f", "a", "b", "size"),
    [
        (lambda z, _: acb(-3), -10, 7, 3 * 16),
        (lambda z, _: z, 20, 37, 36 * 16),
        (lambda z, _: 1 / z**9, 3, 1703, 4**-9),  # nearly all of it lies close to the small end
        (lambda z, _: 1 / (z - 36), 20, 37, 13 / 3),
        (lambda z, _: acb(arb(0, 1)), 0, 1, 0),
        (lambda z, _: acb("nan"), 0, 1, 0),
    ],
)
def test_all_but_10_bits_are_asked_for_of_the_largest_sample_times_its_distance(f, a, b, size, monkeypatch):
    asked = request(monkeypatch, f, a, b)
    assert asked.rel_tol == 2.0**-22 and float(asked.abs_tol) == pytest.approx(size * 2**-22, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("a", "b", "extra"), [(0, 17, 0), (-3, 14, 0), (17, 34, 0), (12, 29, 1), (0.375, 17.375, 1), (-40, -23, 0)]
)
def test_the_samples_are_spread_over_the_range_and_need_not_be_holomorphic(a, b, extra, monkeypatch):
    samples = []
    request(monkeypatch, lambda z, flag: samples.append((float(z.real), flag)) or z, a, b)
    assert len({x for x, _ in samples[:5]}) == 5 and len(samples) == 5 + extra
    assert all(a < x < b and flag is False for x, flag in samples)


def test_a_range_of_many_orders_of_magnitude_is_cut_at_its_geometric_mean(monkeypatch):
    calls = calls_to(monkeypatch, integration, "quadrature")
    found = integrate(lambda z, _: acb(1), 2.0**-102, 2.0**100)
    assert [(float(a), float(b)) for _, a, b in calls[1:]] == [(2.0**-102, 0.5), (0.5, 2.0**100)]
    assert encloses(Interval.around(found.real), "2^100 - 2^(-102)", 20)
    assert encloses(Interval.around(integrate(lambda z, _: 1 / z**2, 4, 2.0**204).real), "1/4 - 2^(-204)", 12)


@pytest.mark.parametrize(("a", "b", "pieces"), [(1, 2**200, 1), (1, 2**200 + 1, 3), (2.0**-300, 1, 3), (0, 2**300, 1)])
def test_only_a_positive_range_of_over_200_binary_orders_is_cut(a, b, pieces, monkeypatch):
    calls = calls_to(monkeypatch, integration, "quadrature")
    integrate(lambda z, _: acb(1), a, b)
    assert len(calls) == pieces


def test_an_integrand_without_a_bound_gets_400_evaluations_a_bit():
    calls = []

    def nowhere_bounded(z, _):
        calls.append(z)
        raise Unknown

    with pytest.raises(Unknown):
        integrate(nowhere_bounded, 0, 1, bits=8)
    assert abs(len(calls) - 8 * 400 - 5) <= 2


def test_the_worst_piece_is_refined_first_so_that_a_hopeless_one_spoils_no_other():
    def f(z, is_analytic):
        if z.real < 0.75:
            return 1024 * z
        if is_analytic:
            raise Unknown
        return acb(arb(0, 1024))

    found = integrate(f, 0, 1, bits=24).real
    assert found.contains(288) and found.rad() < 1024 / 4 + 8


def test_after_an_error_the_integrand_is_left_alone_and_arb_ends_at_once():
    calls = []

    def failing(z, _):
        calls.append(z)
        raise MemoryError

    with pytest.raises(MemoryError):
        integrate(failing, 0, 1)
    assert len(calls) == 1


def test_the_precision_is_limited():
    with pytest.raises(TooLarge, match="1500 bits"):
        integrate(lambda z, _: acb(0), 0, 1, bits=1501)
