"""The paper's objects: Arb against reference values and second routes, and numpy against Arb."""

from itertools import product

import numpy as np
import pytest
from flint import arb, ctx, fmpq

from verify.papers.gp_sphere.objects import arrays, balls
from verify.papers.gp_sphere.objects.packings import Packing, circle_packing, even_design, ring_packing

SETTINGS = list(product(range(1, 6), ("1/2", "1", "2")))


def agrees(ball, decimal, digits=19):
    with ctx.workprec(200):
        return abs(ball / arb(decimal) - 1) < arb(10) ** -digits


def test_dimensions_count_polynomials():
    assert [balls.dimension(n, 1) for n in range(4)] == [1, 2, 2, 2]
    assert [balls.dimension(n, 3) for n in range(4)] == [1, 4, 9, 16]
    for d in range(1, 7):
        sizes = [balls.dimension(n, d) for n in range(12)]
        assert sum(sizes) == balls.dimension(11, d + 1)
        assert arrays.dimension(np.arange(12), d) == pytest.approx(sizes)


@pytest.mark.parametrize(("d", "theta"), SETTINGS)
def test_eigenvalues_norms_and_degrees(reference, d, theta):
    key, exact = f"d={d},theta={theta}", fmpq(theta)
    for n, value in reference["eigenvalues"][key].items():
        assert agrees(balls.eigenvalue(int(n), d, exact), value)
        assert arrays.eigenvalue(int(n), d, float(exact)) == pytest.approx(float(value), rel=1e-11, abs=0)
    for n, value in reference["rkhs_norm_over_eps"][key].items():
        assert agrees(balls.rkhs_norm(int(n), d, exact), value)
        assert np.exp(arrays.log_norm(int(n), d, float(exact))) == pytest.approx(float(value), rel=1e-11)
    ratios, degrees = zip(*reference["largest_admissible_N"][key].items(), strict=True)
    assert tuple(balls.largest_degree(arb(ratio), d, exact) for ratio in ratios) == degrees
    assert tuple(arrays.largest_degree(list(map(float, ratios)), d, float(exact))) == degrees


def test_eigenvalues_far_below_the_least_double():
    expected = float(balls.eigenvalue(500, 3, 2).log())
    assert arrays.log_eigenvalue(500, 3, 2) == pytest.approx(expected, rel=1e-12)


def test_a_bound_below_every_norm_admits_no_degree():
    assert balls.largest_degree(2, 1, 1) is None
    assert arrays.largest_degree(2, 1, 1) == -1
    # Here N = 0 is too large, and N = 2 is not.
    assert balls.largest_degree(fmpq(234, 100), 1, 1) == arrays.largest_degree(2.34, 1, 1) == 2


@pytest.mark.parametrize(("degree", "d"), list(product((0, 1, 2, 7, 150), (1, 2, 5))))
def test_hard_function(degree, d):
    shape = balls.profile(degree, d)
    assert (shape(1), shape(-1)) == (1, fmpq((-1) ** degree * d, 2 * degree + d))
    angles = [fmpq(k, 4) for k in range(13)]
    enclosed = [balls.hard_function(angle, degree, d, fmpq(1, 2)) for angle in angles]
    assert all(value.rad() < 1e-60 for value in enclosed)
    floats = arrays.hard_function(list(map(float, angles)), degree, d, 0.5)
    assert floats == pytest.approx(list(map(float, enclosed)), abs=1e-12)


def test_hard_function_on_the_circle_is_dirichlets_kernel():
    assert balls.hard_function(1, 10, 1).overlaps(2 * arb(10.5).sin() / (21 * arb(0.5).sin()))


@pytest.mark.parametrize("degree", [8, 16, 32, 64])
def test_overlap_on_the_circle(reference, degree):
    packing = circle_packing(degree // 2 - 1)
    assert packing.is_certainly_separated()
    assert agrees(packing.overlap_sum(degree), reference["lemma43_sum_d1"][f"N={degree}"]["value"], 16)


@pytest.mark.parametrize("degree", [10, 20])
def test_overlap_on_the_sphere(reference, degree):
    packing, expected = ring_packing(fmpq(6, degree)), reference["lemma43_sum_d2"][f"N={degree}"]
    assert packing.is_certainly_separated()
    assert len(packing.centres) == expected["M"]
    assert agrees(packing.overlap_sum(degree), expected["value"], 8)


@pytest.mark.parametrize("packing", [circle_packing(1), circle_packing(5), ring_packing(fmpq(3, 5))])
def test_sampled_cells_stay_below_the_overlaps_and_come_close(packing):
    centres = np.array(packing.centres, dtype=float)
    points = np.random.default_rng(0).normal(size=(100_000, centres.shape[1]))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    cells = packing.cell_of(points)
    assert (cells == packing.cell_of(-points)).all()
    assert packing.cell_of(centres).tolist() == list(range(len(centres)))
    squares = arrays.hard_function(np.arccos(np.clip(points @ centres.T, -1, 1)), 10, centres.shape[1] - 1) ** 2
    sampled = np.array([squares[cells == j].max(axis=0) for j in range(len(centres))])
    shortfall = np.array(packing.overlaps(10), dtype=float) - sampled
    assert shortfall.min() > -1e-12
    assert shortfall.max() < 0.02


def test_crowded_centres_are_not_separated():
    assert not Packing(arb(1), circle_packing(5).centres).is_certainly_separated()


@pytest.mark.parametrize(("d", "theta"), SETTINGS)
def test_bounds_on_the_information_gain(reference, d, theta):
    for steps, row in reference["information_gain_bounds"][f"d={d},theta={theta}"].items():
        arguments = int(float(steps.removeprefix("T="))), d, fmpq(theta)
        assert agrees(balls.gain_bound_by_symmetry(*arguments), row["invariant_design_bound"])
        assert agrees(balls.gain_bound_90(*arguments)[1], row["eq90_best_M"])


@pytest.mark.parametrize(("d", "tolerance"), [(1, 1e-14), (2, 2e-3)])
def test_even_designs_nearly_reach_the_bound(d, tolerance):
    design = even_design(100, d)
    gain, bound = balls.information_gain(design, 1), balls.gain_bound_by_symmetry(100, d, 1)
    assert not gain > bound
    assert gain > bound * (1 - tolerance)
    assert arrays.information_gain(np.array([design] * 2, dtype=float), 1) == pytest.approx([float(gain)] * 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: balls.dimension(-1, 2),
        lambda: balls.eigenvalue(1, 2, 0),
        lambda: arrays.largest_degree(np.inf, 1, 1),
        lambda: ring_packing(0),
        lambda: circle_packing(0),
        lambda: even_design(10, 3),
    ],
)
def test_arguments_out_of_range_are_refused(call):
    with pytest.raises(ValueError):
        call()


def test_figure_2_draws_the_hard_function():
    pytest.importorskip("matplotlib")
    from verify.papers.gp_sphere.objects.figure2 import figure2

    curves = figure2().axes[0].lines[:3]
    assert np.array([curve.get_ydata()[[0, -1]] for curve in curves]) == pytest.approx(
        np.array([[1, -1 / 7], [1, 1 / 21], [1, 1 / 61]])
    )
