"""Runs functions in processes that can be killed. FLINT ignores signals, can abort, and has one precision a process."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Protocol, TypeVar

from .local import LocalPool, Stopped

__all__ = ["Stopped", "Workers", "cores"]

Task = TypeVar("Task")
Result = TypeVar("Result")


class Pool(Protocol):
    size: int  # how many tasks it takes at a time

    def start(self, key: int, function: Callable[[Any], Any], task: Any, seconds: float) -> None: ...

    def finished(self, timeout: float) -> list[tuple[int, Any]]:
        """The keys of tasks that have ended, each with its function's result or `Stopped`."""

    def close(self) -> None: ...


class Workers:
    """`jobs` local processes, or the workers of a Dask scheduler. Leaving the `with` block kills what still runs."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        self._pool: Pool
        if scheduler:
            from .cluster import ClusterPool

            self._pool = ClusterPool(scheduler)
        else:
            self._pool = LocalPool(jobs or cores())

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        seconds: float | Callable[[Task], float],
        while_waiting: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[Task, Result | Stopped]]:
        """Each task with its outcome, in the order in which they finish. Tasks are read only a few ahead.

        The function should keep to `seconds` of CPU time by itself: its process is killed some time after.
        """
        waiting, running, finished = enumerate(tasks), dict[int, Task](), list[tuple[Task, Any]]()
        while True:
            for key, task in islice(waiting, self._pool.size - len(running)):
                self._pool.start(key, function, task, seconds(task) if callable(seconds) else seconds)
                running[key] = task
            yield from finished
            if not running:
                return
            while_waiting()
            finished = [(running.pop(key), outcome) for key, outcome in self._pool.finished(timeout=0.2)]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
