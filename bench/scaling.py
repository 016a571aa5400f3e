"""How the cost grows with points and leaves, what more cores give, and what a first run costs."""

from __future__ import annotations

import resource
import sys
import tempfile
from functools import partial
from pathlib import Path

from verify.budget import Budget
from verify.kernel.clock import cpu_seconds
from verify.kernel.parser import parse
from verify.kernel.replay import check
from verify.search.boxes import prove_box_statement
from verify.workers import cores

from .features import ROWS, SIMPLE, certified_grid
from .measuring import apart, best_of, command, duration, table, timed


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def row(name: str, count: int, seconds: float, replay: str = "") -> tuple[object, ...]:
    return name.format(count), duration(seconds), f"{1e6 * seconds / count:.2f} µs", replay, peak_megabytes()


def grid_row(points: int) -> tuple[object, ...]:
    certified_grid(100_000)
    return row("grid of {:,} points", points, timed(partial(certified_grid, points)))


def tree_row(length: int) -> tuple[object, ...]:
    statement, start = parse(f"sin(x)^2 + cos(x)^2 > 0.99 for x in [0, {length}]"), cpu_seconds()
    proof = prove_box_statement(statement, Budget(600))
    assert proof is not None
    search, replay = cpu_seconds() - start, timed(partial(check, statement.formula, proof))
    return row("tree of {:,} leaves", (len(proof.choices["tree"]) + 1) // 2, search, duration(replay))


def scaling() -> str:
    rows = [apart(grid_row, n) for n in (10**6, 10**7)] + [apart(tree_row, n) for n in (10**5, 10**6)]
    return table(("input", "time", "for each", "replay", "peak MB"), rows)


def spreading() -> str:
    runs = {jobs: best_of(3, partial(command, "prove", ROWS["opt-paviani-6"], "--jobs", jobs)) for jobs in (1, cores())}
    rows = [(jobs, duration(run.elapsed), duration(run.cpu)) for jobs, run in runs.items()]
    return table(("`--jobs`", "elapsed", "CPU"), rows)


def first_run() -> str:
    with tempfile.TemporaryDirectory() as folder:
        run = partial(command, "prove", SIMPLE, cache=Path(folder))
        first, later = run(), best_of(3, run)
    return (
        f"The first such proof takes {duration(first.cpu)} as a whole process, and a later one {duration(later.cpu)}."
    )
