"""Draws Figure 2: `python -m verify.papers.gp_sphere.objects.figure2 FILE`. It needs matplotlib."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .arrays import hard_function

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure2(degrees: Sequence[int] = (3, 10, 30), d: int = 1, eps: float = 0.5) -> Figure:
    """The hard function against the geodesic distance from its centre, with the level of the eps-optimal points."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    angles = np.linspace(0, np.pi, 1000)
    for degree in degrees:
        axes.plot(angles, hard_function(angles, degree, d, eps), label=f"$N = {degree}$")
    axes.axhline(eps, color="0.4", linestyle="--", linewidth=0.8, label=r"$\epsilon$")
    axes.axhline(0, color="0.8", linewidth=0.8, zorder=0)
    axes.set_xticks(np.linspace(0, np.pi, 5), ["0", r"$\pi/4$", r"$\pi/2$", r"$3\pi/4$", r"$\pi$"])
    axes.set(xlim=(0, np.pi), xlabel=r"$\rho(x, z)$", ylabel=r"$f_{\epsilon,N,z}(x)$")
    axes.set_title(rf"$d = {d}$, $\epsilon = {eps}$")
    axes.legend(frameon=False, ncols=len(degrees) + 1)
    return figure


if __name__ == "__main__":
    parser = ArgumentParser(description="Draws the hard function on the circle.")
    parser.add_argument("file", type=Path, help="a .png, .svg or .pdf file to write")
    figure2().savefig(parser.parse_args().file, dpi=130)
