"""The seeded experiment for Theorem 5.1: the risk of Algorithm 1 and its number of queries, in both regimes of r."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .learners import explore_twice
from .model import Array, Oracle, draw

ALPHA, EPS = 0.005, 1 / 256
DIMENSIONS = (16, 32, 64, 128, 256, 512, 1024)
REGIMES = {0.5: "with the first stage", 2.0: "without it"}  # r*d^(1/4)


class Row(NamedTuple):
    d: int
    risk: float  # the mean squared error, as a multiple of ALPHA
    radius: float  # of its 99% confidence interval, by the normal approximation
    queries: int


def run_once(generator: np.random.Generator, d: int, width: float) -> tuple[Array, int]:
    """The squared error of each coordinate, and the number of queries, for r = width*d^(-1/4)."""
    f = draw(generator, d, EPS, width * d**-0.25)
    oracle = Oracle(f, generator)
    return (explore_twice(oracle, ALPHA) - f.u) ** 2, oracle.queries


def measure(width: float, dimensions: Sequence[int] = DIMENSIONS, seed: int = 0) -> list[Row]:
    """Under the prior the coordinates are independent, so each is one trial. A row has at least 4096."""
    rows = []
    for d in dimensions:
        generator = np.random.default_rng([seed, d])
        runs = [run_once(generator, d, width) for _ in range(-(-4096 // d))]
        ratios = np.concatenate([errors for errors, _ in runs]) * d / ALPHA
        rows.append(Row(d, float(ratios.mean()), float(2.576 * ratios.std(ddof=1) / ratios.size**0.5), runs[0][1]))
    return rows


def exponent(rows: Sequence[Row]) -> float:
    """The slope of log queries against log d."""
    return float(np.polyfit(np.log([row.d for row in rows]), np.log([float(row.queries) for row in rows]), 1)[0])


def plot(results: dict[float, list[Row]], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    risk, cost = figure.subplots(1, 2)
    for (width, rows), marker in zip(results.items(), "os", strict=True):
        d, risks, radii, queries = np.array(rows, dtype=float).T
        risk.errorbar(
            d, risks, radii, marker=marker, capsize=3, label=f"$r = {width:g}\\,d^{{-1/4}}$, {REGIMES[width]}"
        )
        cost.plot(d, queries, marker=marker, label=f"slope {exponent(rows):.3f}")
    risk.axhline(1, color="black", linestyle="--", linewidth=1, label="the promise of Theorem 5.1")
    risk.set(ylabel=r"risk / $\alpha$, with 99% intervals", ylim=(0, 1.5))
    cost.set(ylabel="queries", yscale="log")
    for axes in (risk, cost):
        axes.set_xscale("log", base=2)
        axes.set_xticks(d, [f"{size:g}" for size in d])
        axes.set_xlabel("$d$")
        axes.legend(frameon=False, loc="upper left")
    with rc_context({"svg.hashsalt": "experiment"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
