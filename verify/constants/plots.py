"""Draws curves with matplotlib."""

from __future__ import annotations

import math
from pathlib import Path
from textwrap import fill, shorten
from typing import TYPE_CHECKING

from .curves import Drawing, Panel

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Told apart without colour too.
_STYLES = (("#0072b2", "-", "o"), ("#d55e00", "--", "s"), ("#009e73", "-.", "^"), ("#cc79a7", ":", "D"))
_NO_DATE = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def save(drawing: Drawing, path: Path) -> None:
    from matplotlib import rc_context

    with rc_context({"text.usetex": False, "svg.hashsalt": "verify", "font.size": 9}):
        figure_of(drawing).savefig(path, dpi=150, metadata=_NO_DATE[path.suffix.lower()])


def figure_of(drawing: Drawing) -> Figure:
    from matplotlib.figure import Figure

    columns = len(drawing.rows[0])
    width = max(7.0, 4.4 * columns)
    figure = Figure((width, 0.9 + 2.9 * len(drawing.rows)), layout="constrained")
    lines = [fill(shorten(text, 260, placeholder=" ..."), int(12 * width)) for text in drawing[:2]]
    figure.suptitle("\n".join(lines), parse_math=False, fontsize=10)
    for panels, row in zip(drawing.rows, figure.subplots(len(drawing.rows), columns, squeeze=False), strict=True):
        for panel, axes in zip(panels, row, strict=True):
            _draw(panel, axes)
    return figure


def _draw(panel: Panel, axes: Axes) -> None:
    marked = []
    for count, (name, ys) in enumerate(panel.curves.items()):
        colour, dashes, marker = _STYLES[count % len(_STYLES)]
        known = [(x, y) for x, y in zip(panel.xs, ys, strict=True) if y != math.inf]
        style = {"marker": marker, "markersize": 3.5, "linewidth": 0.6} if panel.is_discrete else {"linewidth": 1.6}
        label = name if len(name) <= 48 else f"{name[:45]}..."
        axes.plot([x for x, _ in known], [y for _, y in known], dashes, color=colour, label=label, **style)
        marked += [y for x, y in known if panel.mark and x == panel.mark[1] and math.isfinite(y)]
    if panel.level is not None:
        axes.axhline(panel.level[1], color="0.35", linewidth=0.8, linestyle=":", label=panel.level[0] or None)
    if panel.mark is not None and marked:
        axes.plot([panel.mark[1]] * len(marked), marked, "k*", markersize=9, label=panel.mark[0], clip_on=False)
    elif panel.mark is not None:
        axes.axvline(panel.mark[1], color="k", linewidth=1, label=panel.mark[0])
    if panel.is_logarithmic:
        axes.set_xscale("log")
    elif panel.is_discrete:
        axes.locator_params("x", integer=True)
    _scale_heights(panel, marked, axes)
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    axes.grid(color="0.92")
    axes.legend(fontsize=8, framealpha=0.85)


def _scale_heights(panel: Panel, marked: list[float], axes: Axes) -> None:
    """A shallow dip below zero, or a range of many decades, needs a logarithmic scale."""
    heights = sorted(y for ys in panel.curves.values() for y in ys if math.isfinite(y))
    if not heights:
        return
    dip, typical = min(marked, default=0), abs(heights[len(heights) // 2])
    if panel.y_label == "margin" and dip < 0 and heights[-1] > -30 * heights[0]:
        axes.set_yscale("symlog", linthresh=10 ** math.floor(math.log10(-heights[0]) + 1))
    elif heights[0] > 0 and heights[-1] > 1e3 * heights[0] and (panel.is_logarithmic or heights[-1] > 100 * typical):
        axes.set_yscale("log")
