"""The assumptions and the algorithms, tried on small instances in floats. This is evidence, and no proof cites it."""

from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.random import Generator

from . import experiment
from .learners import tube_learn
from .model import Array, Oracle, draw
from .notation import paper


def hits_the_tube(generator: Generator, trials: int) -> Any:
    """A Gaussian posterior in dimension 3, with r/E = 3/4, and the best query."""
    return np.linalg.norm(generator.normal(0, 3**-0.5, (trials, 3)), axis=1) <= 3 / 4


paper.simulation(
    "(8)", hits_the_tube, mean="<= (3/4)^2", bounds=(0, 1), note="A heuristic. Its exact counterpart is (24)."
)


def _posterior_of_u() -> tuple[Array, ...]:
    """In dimension 2 after 5 rounds, with a large eps so that the likelihood matters: J, (19) and the covariance."""
    generator = np.random.default_rng(0)
    truth = draw(generator, 2, eps=12.0, r=1.0)
    a1 = generator.uniform(-0.5, 0.5, (5, 2))
    a2 = 8 * truth.eps / truth.r * a1 @ truth.W.T + 1
    seen = truth(a1, a2) + generator.normal(size=5)
    axis = np.linspace(-1.4, 1.4, 41)
    points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

    def log_density(u: Array) -> Any:
        return -16 * u @ u - np.sum((seen - replace(truth, u=u)(a1, a2)) ** 2) / 2

    def information_less_curvature(u: Array) -> Any:
        f = replace(truth, u=u)
        return f.gradient_u(a1, a2).T @ f.gradient_u(a1, a2) - np.tensordot(seen - f(a1, a2), f.hessian_u(a1, a2), 1)

    mass = np.exp([log_density(u) for u in points])
    mass /= mass.sum()
    scores = np.array([[log_density(u + h) - log_density(u - h) for h in 1e-5 * np.eye(2)] for u in points]) / 2e-5
    formula = 32 * np.eye(2) + np.tensordot(mass, [information_less_curvature(u) for u in points], 1)
    return scores.T @ (mass[:, None] * scores), formula, np.cov(points.T, aweights=mass, ddof=0)


def fisher_identity() -> str:
    fisher, formula, covariance = _posterior_of_u()
    assert np.abs(fisher - 32 * np.eye(2)).max() > 1, "the observations carry no information"
    assert np.abs(fisher - formula).max() < 1e-6, "the two sides of (19) differ"
    assert np.linalg.eigvalsh(covariance - np.linalg.inv(fisher)).min() > 0, "Cov is not above the inverse of J"
    return "by quadrature in dimension 2, the sides of (19) agree to 1e-6, and Cov lies above the inverse of J"


paper.computation("(19) and Cramér-Rao, by quadrature", fisher_identity, extra=True)


def _posterior_of_w(seen: float) -> tuple[Array, ...]:
    """In dimension 1 after one query at (1, 0), with r = 1 and eps = 1/16: its density and score, by both routes."""
    w, u = np.linspace(-9, 9, 1800)[:, None], np.linspace(-2, 2, 81)
    slope = np.sign(w) / 16 / (1 + np.exp(1 / 2 - u - np.abs(w)))

    def residual(at: Array) -> Any:
        return seen - (np.logaddexp(np.abs(at), 1 / 2 - u) - np.log(2)) / 16

    def joint(at: Array) -> Any:
        return np.exp(-8 * u**2 - residual(at) ** 2 / 2)

    marginal = np.log(joint(w + 1e-5).sum(1) / joint(w - 1e-5).sum(1)) / 2e-5
    conditional_mean = (joint(w) * residual(w) * slope).sum(1) / joint(w).sum(1)
    mass = np.exp(-(w[:, 0] ** 2) / 2) * joint(w).sum(1)
    return w[:, 0], mass / mass.sum(), marginal, conditional_mean


def score_identity() -> str:
    w, mass, score, conditional_mean = _posterior_of_w(seen=1.0)
    fisher = mass @ (score - w) ** 2
    assert np.abs(score - conditional_mean).max() < 1e-8, "the two sides of (35) differ"
    assert fisher < 1 <= 4 * (1 + mass @ score**2), "K_1 is not below K_0"
    return f"by quadrature in dimension 1, the sides of (35) agree to 1e-8; K_1 = {fisher:.3f} < K_0, as (27) warns"


paper.computation("(35), by quadrature", score_identity, extra=True)


def trace_exponential(generator: Generator, trials: int) -> Any:
    """Tr exp(-C - V/2)/d after 4 rounds in dimension 3. Each query depends on the noise before it."""
    total, a = np.zeros((trials, 3, 3)), np.tile([1.0, 0, 0], (trials, 1))
    for _ in range(4):
        noise, step = generator.normal(size=(trials, 1, 1)), 0.4 * np.einsum("ti,tj->tij", a, a)
        total -= noise * step + step @ step / 2
        a = np.roll(a, 1, axis=1) + noise[:, 0] * a
        a /= np.linalg.norm(a, axis=1, keepdims=True)
    return np.exp(np.linalg.eigvalsh(total)).mean(axis=1)


def fourth_moment(generator: Generator, trials: int) -> Any:
    """|S_n|^4/n^2 for 8 Gaussian steps of unit size, each along the sum so far: the worst direction."""
    return np.sum(generator.normal(size=(trials, 8)), axis=1) ** 4 / 64


def large_operator_norm(generator: Generator, trials: int) -> Any:
    return np.linalg.norm(generator.normal(size=(trials, 2, 2)), 2, axis=(1, 2)) > 2 * 2**0.5 + 1


paper.simulation("(23), simulated", trace_exponential, mean="<= 1", extra=True)
paper.simulation("(32), simulated", hits_the_tube, mean="<= (2/(3*pi))^(2/3)*3*(3/4)^2", bounds=(0, 1), extra=True)
paper.simulation("(36), simulated", fourth_moment, mean="<= 3", extra=True)
paper.simulation("Lemma 4.1, simulated", large_operator_norm, mean="<= exp(-1/2)", bounds=(0, 1), extra=True)


def _meet(p: Array, q: Array) -> Any:
    """The projection onto the common part of two ranges."""
    values, vectors = np.linalg.eigh(p + q)
    return vectors[:, values > 2 - 1e-9] @ vectors[:, values > 2 - 1e-9].T


def _cuculescu(path: Array, level: float) -> Array:
    """The last of the projections q, each under the one before, with q*X_t*q <= level*q."""
    q = np.eye(len(path[0]))
    for x in path:
        values, vectors = np.linalg.eigh(q @ x @ q)
        q = _meet(q, vectors[:, values <= level] @ vectors[:, values <= level].T)
    return q


def envelope() -> str:
    """A martingale of 3 x 3 matrices on the 64 paths of 6 coin tosses, and the matrix Y that lies above all of it."""
    d, generator = 3, np.random.default_rng(0)
    scores = generator.normal(size=(64, d)) * generator.exponential(size=(64, 1)) ** 0.5
    last = np.einsum("pi,pj->pij", scores, scores)
    paths = np.stack([last.reshape(2**t, -1, d, d).mean(1).repeat(2 ** (6 - t), 0) for t in range(7)], axis=1)
    traces = np.trace(last, axis1=1, axis2=2)
    budget = max(traces.mean(), (np.mean(traces**2) / 3) ** 0.5)
    levels = 6 * budget / d * 6.0 ** np.arange(6)
    blocks = []
    for path in paths:
        projections = [_cuculescu(path, level) for level in levels]
        blocks.append(np.diff([0 * last[0], *(reduce(_meet, projections[j:]) for j in range(6))], axis=0))
    roots = np.sqrt(np.maximum(levels * np.trace(blocks, axis1=2, axis2=3).mean(0), 0))
    above = np.einsum("j,pjab->pab", levels * roots.sum() / np.maximum(roots, 1e-3), blocks)
    assert np.linalg.eigvalsh(above[:, None] - paths).min() > -1e-9, "Y is not above the martingale"
    ratio = np.trace(above, axis1=1, axis2=2).mean() / (9 / 4 * (np.log(d) + 3.85) ** 2 * budget)
    assert ratio <= 1, "the trace of Y is above the bound"
    return f"Cuculescu's matrix lies above a 3 x 3 martingale on all 64 paths, with {ratio:.0%} of the trace allowed"


paper.computation("(34), on a small martingale", envelope, extra=True)


def tube_error(generator: Generator, trials: int) -> Any:
    """|b_hat - b|^2/E^2 in dimension 8, for E = 1/2."""
    functions = [draw(generator, 8, 1 / 256, 8**-0.25 / 2) for _ in range(trials)]
    estimates = [tube_learn(Oracle(f, generator), np.eye(8)[:1], 1 / 2)[0] for f in functions]
    return 4 * np.sum((np.array(estimates) - [f.W[:, 0] for f in functions]) ** 2, axis=1)


def learner_error(width: float, generator: Generator, trials: int) -> Any:
    """|u_hat - u|^2/alpha in dimension 64."""
    return [experiment.run_once(generator, 64, width)[0].sum() / experiment.ALPHA for _ in range(trials)]


paper.simulation("Algorithm 2, simulated", tube_error, mean="<= 1", trials=300, extra=True)
for _width, _regime in experiment.REGIMES.items():
    paper.simulation(
        f"Algorithm 1, simulated {_regime}", partial(learner_error, _width), mean="<= 1", trials=100, extra=True
    )
