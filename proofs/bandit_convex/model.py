"""The paper's hard functions, priors and noisy oracle, in numpy. They are floats, and prove nothing.

An action is a pair of blocks (a1, a2). Each block is an array whose last axis has length d, and leading axes broadcast.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Array = Any  # of float64. numpy's own annotations lose the type at einsum and at ufuncs
LAMBDA = 1 / 64


def tube_width(d: int) -> float:
    """The r of (10)."""
    return float(np.sqrt(np.log(np.e * d) / np.sqrt(d)))


def _square(x: Array) -> Array:
    return np.einsum("...i,...i->...", x, x)


def action_norm(a1: Array, a2: Array) -> Array:
    return np.sqrt(_square(a1) + _square(a2))


def hinge(s: ArrayLike, derivative: int = 0) -> Array:
    """Psi of (51), or its first or second derivative."""
    q = np.clip(np.asarray(s) / LAMBDA + 1, 0, 1)
    return (LAMBDA * (q**3 - q**4 / 2) + np.maximum(s, 0), 3 * q**2 - 2 * q**3, 6 * q * (1 - q) / LAMBDA)[derivative]


def cone(a1: Array, a2: Array) -> Array:
    """Gamma of (45)."""
    return LAMBDA + (action_norm(a1, a2) - 1) / 2


@dataclass(frozen=True)
class HardFunction:
    """f_theta of (6), for theta = (W, u)."""

    W: Array
    u: Array
    eps: float
    r: float

    def __post_init__(self) -> None:
        if self.u.ndim != 1 or self.W.shape != (self.d, self.d):
            raise ValueError(f"W has shape {self.W.shape} and u has shape {self.u.shape}, not (d, d) and (d,)")
        if not (self.eps > 0 and self.r > 0):
            raise ValueError(f"eps and r must be positive, and are {self.eps} and {self.r}")

    @property
    def d(self) -> int:
        return len(self.u)

    @property
    def is_bounded(self) -> bool:
        """The event (37)."""
        return bool(np.linalg.norm(self.u) <= 3 / 8 and np.linalg.norm(self.W, 2) <= 4)

    @property
    def minimiser(self) -> tuple[Array, Array]:
        """(49)."""
        return self.u, 8 * self.eps / self.r * (self.W @ self.u)

    def mismatch(self, a1: Array, a2: Array) -> Array:
        """The vector whose length is r times the first branch."""
        return a1 @ self.W.T - self.r / (8 * self.eps) * a2

    def branches(self, a1: Array, a2: Array) -> tuple[Array, Array]:
        return np.sqrt(_square(self.mismatch(a1, a2))) / self.r, self._second_branch(a1)

    def _second_branch(self, a1: Array) -> Array:
        return _square(a1) / 2 - a1 @ self.u

    def _joined(self, first: Array, second: Array) -> Array:
        return self.eps * (np.logaddexp(first, second) - np.log(2))

    def __call__(self, a1: Array, a2: Array) -> Array:
        return self._joined(*self.branches(a1, a2))

    def table(self, a1: Array, a2: Array) -> Array:
        """The value at (a1[i], a2[j]) for every i and j, by one product of matrices."""
        images, targets = a1 @ self.W.T, self.r / (8 * self.eps) * a2
        squares = _square(images)[:, None] - 2 * images @ targets.T + _square(targets)
        return self._joined(np.sqrt(np.maximum(squares, 0)) / self.r, self._second_branch(a1)[:, None])

    def weight(self, a1: Array, a2: Array) -> Array:
        """p of (11)."""
        first, second = self.branches(a1, a2)
        return np.exp(second - np.logaddexp(first, second))

    def gradient_u(self, a1: Array, a2: Array) -> Array:
        """(20)."""
        return -self.eps * self.weight(a1, a2)[..., None] * a1

    def hessian_u(self, a1: Array, a2: Array) -> Array:
        """(20)."""
        p = self.weight(a1, a2)
        return np.einsum("...,...i,...j->...ij", self.eps * p * (1 - p), a1, a1)

    def _pull(self, a1: Array, a2: Array) -> Array:
        """The gradient in the mismatch. At the centre of the tube, where f has a kink, it is the subgradient 0."""
        mismatch = self.mismatch(a1, a2)
        length = np.maximum(np.sqrt(_square(mismatch)), np.finfo(float).tiny)
        return self.eps / self.r * (1 - self.weight(a1, a2))[..., None] * (mismatch / length[..., None])

    def gradient_w(self, a1: Array, a2: Array) -> Array:
        return np.einsum("...i,...j->...ij", self._pull(a1, a2), a1)

    def gradient(self, a1: Array, a2: Array) -> tuple[Array, Array]:
        """In the two blocks of the action."""
        pull = self._pull(a1, a2)
        second = self.eps * self.weight(a1, a2)[..., None] * (a1 - self.u)
        return pull @ self.W + second, -self.r / (8 * self.eps) * pull

    def auxiliary_mean(self, a1: Array, a2: Array) -> Array:
        """mu_theta of (47)."""
        outer = cone(a1, a2)
        return outer + np.where(action_norm(a1, a2) < 1, hinge(LAMBDA * self(a1, a2) - outer - 2 * LAMBDA), 0)

    def extension(self) -> Callable[[Array, Array], Array]:
        """g_theta of (45). It is defined on the event (37) alone, where the audit of (47) shows that it is mu."""
        if not (self.is_bounded and 16 * self.eps <= min(self.r, 1)):
            raise ValueError("the extension needs the event (37) and 16*eps <= min(r, 1)")
        return self.auxiliary_mean


def draw(generator: np.random.Generator, d: int, eps: float, r: float, *, bounded: bool = False) -> HardFunction:
    """From the prior (9) or, if `bounded`, from that prior given the event (37)."""
    if d < 1:
        raise ValueError(f"the dimension is at least 1, not {d}")
    while True:
        f = HardFunction(generator.normal(0, d**-0.5, (d, d)), generator.normal(0, d**-0.5 / 4, d), eps, r)
        if not bounded or f.is_bounded:
            return f


class Oracle:
    """Observations (1) of f on the unit ball. The mean of m observations is drawn at once, with variance 1/m."""

    def __init__(self, f: HardFunction, generator: np.random.Generator) -> None:
        self._f, self._generator = f, generator
        self.d, self.eps, self.r = f.d, f.eps, f.r
        self.queries = 0

    def __call__(self, a1: Array, a2: Array, repeats: int = 1) -> Array:
        return self._observed(self._f(a1, a2), _square(a1) + _square(a2), repeats)

    def table(self, a1: Array, a2: Array, repeats: int = 1) -> Array:
        """At (a1[i], a2[j]) for every i and j."""
        return self._observed(self._f.table(a1, a2), _square(a1)[:, None] + _square(a2), repeats)

    def _observed(self, values: Array, squared_norms: Array, repeats: int) -> Array:
        if repeats < 1 or not np.all(squared_norms <= 1 + 1e-12):
            raise ValueError("a query lies in the unit ball, and is made at least once")
        self.queries += repeats * values.size
        return values + self._generator.normal(0, float(repeats) ** -0.5, values.shape)
