"""Algorithms 1 and 2. They see the function through its oracle alone."""

from __future__ import annotations

import math

import numpy as np

from .model import Array, Oracle

# The paper asks for c small and C large. C must be chosen after c, and of the order of 1/c^2.
SMALL, LARGE = 1 / 16, 4096


def simplex(d: int) -> Array:
    """The d + 1 vertices of a regular simplex of radius 1/4, as rows: Helmert's basis of the plane of sum 0."""
    k = np.arange(1, d + 1)
    basis = (np.triu(np.ones((d + 1, d))) - np.eye(d + 1, d, -1) * k) / np.sqrt(k * (k + 1))
    return basis * math.sqrt((d + 1) / (16 * d))


def tube_learn(oracle: Oracle, directions: Array, accuracy: float, *, c: float = SMALL, large: float = LARGE) -> Array:
    """Algorithm 2 on each row v of `directions`: an estimate of W*v, by the formula (63)."""
    d, eps, r = oracle.d, oracle.eps, oracle.r
    vertices = simplex(d)
    repeats = math.ceil(large * d * r**2 / (eps * accuracy) ** 2)
    distances = r / eps * (oracle.table(c * directions, 8 * eps / r * vertices, repeats) + eps * math.log(2))
    return -8 * d / (c * (d + 1)) * distances**2 @ vertices


def explore_twice(oracle: Oracle, alpha: float, *, c: float = SMALL, large: float = LARGE) -> Array:
    """Algorithm 1 (E2B) in the standard basis: an estimate of u, with a mean squared error of about alpha or less."""
    d, eps, r = oracle.d, oracle.eps, oracle.r
    if not (0 < alpha <= 1 and eps <= 1 and r >= 16 * eps):
        raise ValueError("Theorem 5.1 needs 0 < alpha <= 1, eps <= 1 and r >= 16*eps")
    delta = min(max(r, d**-0.25), 1)
    basis = np.eye(d)
    images = tube_learn(oracle, basis, r / delta, c=c, large=large) if r < delta else np.zeros((d, d))
    s = c * delta / (1 + np.linalg.norm(images, axis=1))
    repeats = math.ceil(large * d / (alpha * (eps * delta) ** 2))
    a1, a2 = s[:, None] * basis, 8 * eps / r * s[:, None] * images
    plus, minus = (
        2 * np.exp(oracle(sign * a1, sign * a2, repeats) / eps - 1 / (2 * repeats * eps**2)) for sign in (1, -1)
    )
    return np.arcsinh(np.exp(-(s**2) / 2) / 2 * (minus - plus)) / s
