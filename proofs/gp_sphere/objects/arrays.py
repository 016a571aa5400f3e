"""The paper's objects on S^d in double precision, for plots and experiments. Array arguments broadcast."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Array = NDArray[np.float64]


def dimension(n: ArrayLike, d: int) -> Array:
    """N_{n,d+1}."""
    n = np.asarray(n)
    return np.asarray(special.comb(n + d - 1, n) + special.comb(n + d - 2, n - 1))


def area(d: int) -> float:
    return float(2 * np.pi ** ((d + 1) / 2) / special.gamma((d + 1) / 2))


def log_eigenvalue(n: ArrayLike, d: int, theta: ArrayLike) -> Array:
    """ln lambda_n. Where the Bessel function underflows, its leading term is taken out of its series."""
    order, theta = np.asarray(n) + (d - 1) / 2, np.asarray(theta, dtype=float)
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        direct = np.log(special.ive(order, 2 / theta))
        series = np.log(special.hyp0f1(order + 1, theta**-2)) - order * np.log(theta) - special.gammaln(order + 1)
    bessel = np.where(direct > -600, direct, series - 2 / theta)
    return np.asarray(np.log(2 * np.pi ** ((d + 1) / 2)) + (d - 1) / 2 * np.log(theta) + bessel)


def eigenvalue(n: ArrayLike, d: int, theta: ArrayLike) -> Array:
    return np.asarray(np.exp(log_eigenvalue(n, d, theta)))


def hard_function(angle: ArrayLike, degree: ArrayLike, d: int, eps: float = 1) -> Array:
    """f_{eps,N,z} of (12), at these geodesic distances from z. (42) is a multiple of a Jacobi polynomial."""
    value, peak = (special.eval_jacobi(degree, d / 2, d / 2 - 1, t) for t in (np.cos(angle), 1.0))
    return np.asarray(2 * eps * value / peak)


def log_norm(degree: ArrayLike, d: int, theta: float) -> Array:
    """ln of the RKHS norm (46) over eps."""
    n = np.arange(np.max(degree) + 1)
    sums = np.logaddexp.accumulate(np.log(dimension(n, d)) - log_eigenvalue(n, d, theta))
    return np.asarray((np.log(2 / dimension(n, d + 1)) + (np.log(area(d)) + sums) / 2)[np.asarray(degree)])


def largest_degree(ratio: ArrayLike, d: int, theta: float) -> NDArray[np.intp]:
    """The largest N whose hard function has a norm of at most `ratio`*eps, or -1."""
    allowed = np.log(np.asarray(ratio, dtype=float))
    if not np.isfinite(allowed).all():
        raise ValueError("B/eps is positive and finite")
    last = d + int(8 / theta) + 1
    while log_norm(last, d, theta) <= allowed.max():
        last *= 2
    least_from_here = np.minimum.accumulate(log_norm(np.arange(last, -1, -1), d, theta))[::-1]
    return np.asarray(np.searchsorted(least_from_here, allowed, side="right") - 1)


def information_gain(design: ArrayLike, theta: float, noise: float = 1) -> Array:
    """Half of ln det(I + K/noise^2), as in (14). The last two axes of `design` are its points and their coordinates."""
    points = np.asarray(design, dtype=float)
    kernel = np.exp(-np.square(points[..., :, None, :] - points[..., None, :, :]).sum(axis=-1) / theta)
    return np.asarray(np.linalg.slogdet(np.eye(points.shape[-2]) + kernel / noise**2)[1] / 2)
