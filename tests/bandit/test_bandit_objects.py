"""The numpy objects against the statements that the audit proves, and against finite differences."""

from dataclasses import replace

import numpy as np
import pytest

from verify.papers.bandit_convex import experiment
from verify.papers.bandit_convex.learners import explore_twice, simplex, tube_learn
from verify.papers.bandit_convex.model import LAMBDA, HardFunction, Oracle, action_norm, cone, draw, hinge, tube_width


@pytest.fixture
def generator():
    return np.random.default_rng(1)


@pytest.fixture
def f(generator):
    return draw(generator, 4, eps=1 / 32, r=tube_width(4), bounded=True)


def test_the_priors_have_their_scales(generator):
    f = draw(generator, 400, 0.01, 1)
    assert np.linalg.norm(f.u) == pytest.approx(1 / 4, rel=0.1)
    assert np.linalg.norm(f.W, 2) == pytest.approx(2, rel=0.05)
    assert not all(draw(generator, 1, 0.01, 1).is_bounded for _ in range(60))
    assert all(draw(generator, 1, 0.01, 1, bounded=True).is_bounded for _ in range(60))


def test_derivatives_agree_with_differences(f, generator):
    a1, a2, h = generator.normal(size=(3, 4)) / 4
    big_h, step = generator.normal(size=(4, 4)), 1e-6

    def slope(function):
        return (function(step) - function(-step)) / (2 * step)

    assert slope(lambda s: replace(f, u=f.u + s * h)(a1, a2)) == pytest.approx(f.gradient_u(a1, a2) @ h)
    assert slope(lambda s: replace(f, u=f.u + s * h).gradient_u(a1, a2)) == pytest.approx(f.hessian_u(a1, a2) @ h)
    assert slope(lambda s: replace(f, W=f.W + s * big_h)(a1, a2)) == pytest.approx(np.sum(f.gradient_w(a1, a2) * big_h))
    first, second = f.gradient(a1, a2)
    assert slope(lambda s: f(a1 + s * h, a2 - s * h)) == pytest.approx((first - second) @ h)
    s = np.linspace(-2, 1, 7) * LAMBDA
    for order in (0, 1):
        assert slope(lambda t, order=order: hinge(s + t / 1000, order)) * 1000 == pytest.approx(
            hinge(s, order + 1), abs=1e-3
        )


def test_the_gap_is_quadratic_for_f_and_for_its_extension(f, generator):
    a1, a2 = generator.normal(size=(2, 2000, 4)) * generator.uniform(0, 0.7, (2000, 1))
    assert np.all(f(a1, a2) - f(*f.minimiser) >= 0.2412 * f.eps * np.sum((a1 - f.u) ** 2, axis=1))
    g, shrink = f.extension(), np.maximum(1, action_norm(a1, a2))[:, None]
    assert np.all(g(a1, a2) - g(*f.minimiser) >= LAMBDA * (f(a1 / shrink, a2 / shrink) - f(*f.minimiser)) - 1e-15)
    far = action_norm(a1, a2) >= 30 / 31
    assert 100 < far.sum() < 1900
    assert np.array_equal(g(a1, a2)[far], cone(a1, a2)[far])
    assert f.table(a1[:3], a2[:5]) == pytest.approx(f(a1[:3, None], a2[None, :5]))


@pytest.mark.parametrize("d", [1, 2, 7])
def test_the_simplex_meets_the_hypotheses_of_63(d):
    z = simplex(d)
    assert z.sum(axis=0) == pytest.approx(0)
    assert z.T @ z == pytest.approx((d + 1) / (16 * d) * np.eye(d))
    assert np.linalg.norm(z, axis=1) == pytest.approx(1 / 4)


def test_tube_learn_finds_the_matrix_and_counts_its_queries(generator):
    f = draw(generator, 8, 1 / 4096, 1 / 256)
    oracle = Oracle(f, generator)
    assert tube_learn(oracle, np.eye(8), 1 / 64) == pytest.approx(f.W.T, abs=0.02)
    assert oracle.queries == 8 * 9 * (4096 * 8 * 16**2 * 64**2)


@pytest.mark.parametrize("width", experiment.REGIMES)
def test_the_risk_is_below_alpha_and_the_queries_grow_as_promised(width):
    rows = experiment.measure(width, (16, 128, 1024) if width > 1 else (16, 64, 256))
    assert all(0.05 < row.risk + row.radius < 1 for row in rows)
    assert experiment.exponent(rows) == pytest.approx(2.5, abs=0.01)


def test_bad_input_is_refused(f, generator):
    with pytest.raises(ValueError, match="unit ball"):
        Oracle(f, generator)(np.eye(4)[0], np.eye(4)[1] / 10)
    with pytest.raises(ValueError, match="shape"):
        HardFunction(np.eye(3), np.zeros(4), 0.1, 1)
    with pytest.raises(ValueError, match="event"):
        replace(f, W=5 * np.eye(4)).extension()
    with pytest.raises(ValueError, match="r >= 16"):
        explore_twice(Oracle(replace(f, r=0.1), generator), 0.1)
