"""Times commands and functions, each in a fresh process."""

from __future__ import annotations

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from verify.kernel.clock import cpu_seconds

ROOT = Path(__file__).parents[1]
LIMIT = 10  # CPU seconds for a statement
Result = TypeVar("Result")


class Run(NamedTuple):
    cpu: float  # of the command and its workers
    elapsed: float
    output: str

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]


def command(*arguments: object, statuses: Sequence[int] = (0,), cache: Path | None = None) -> Run:
    """Runs `verify`, which must exit with one of the statuses."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"XDG_CACHE_HOME": str(cache)} if cache else {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "verify", *map(str, arguments)], stdout=output, env=environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        elapsed, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, elapsed, output.read())


def best_of(times: int, run: Callable[[], Run]) -> Run:
    """A long run is not repeated."""
    first = run()
    return first if first.cpu > 3 else min([first, *(run() for _ in range(times - 1))])


def timed(function: Callable[[], object]) -> float:
    start = cpu_seconds()
    function()
    return cpu_seconds() - start


def apart(function: Callable[..., Result], *arguments: object) -> Result:
    """In a new interpreter, so that no cache is warm."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def statements_in(path: Path) -> dict[str, str]:
    return {row["id"]: row["statement"] for row in map(json.loads, path.read_text("utf-8").splitlines())}


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.{1 if seconds < 100 else 0}f} s"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (head, ["---"] * len(head), *rows))
