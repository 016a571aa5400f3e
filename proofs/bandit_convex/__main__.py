"""`python -m verify.papers.bandit_convex [PLOT]` runs the experiment."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from .experiment import REGIMES, exponent, measure, plot


def main() -> None:
    parser = argparse.ArgumentParser(description="Runs Algorithm 1 in both regimes of r, for d up to 1024.")
    parser.add_argument("plot", nargs="?", type=Path, help="a .svg, .png or .pdf file to write")
    path = parser.parse_args().plot
    if path and (path.suffix not in (".svg", ".png", ".pdf") or not path.parent.is_dir()):
        parser.error(f"{path} is not a .svg, .png or .pdf file in a folder that exists")
    if path and not find_spec("matplotlib"):
        parser.error("a plot needs matplotlib: pip install matplotlib")
    results = {width: measure(width) for width in REGIMES}
    for width, rows in results.items():
        print(f"r = {width:g}*d^(-1/4), {REGIMES[width]}: the queries grow as d^{exponent(rows):.3f}")
        for row in rows:
            print(f"  d = {row.d:4}  risk/alpha = {row.risk:.3f} +- {row.radius:.3f}  queries = {row.queries:.3e}")
    if path:
        plot(results, path)


if __name__ == "__main__":
    main()
