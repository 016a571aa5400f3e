"""A pool of processes on this machine, each task under a limit on its CPU time."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any, NamedTuple

import pebble

pebble.CONSTS.sleep_unit = 0.01  # how often the pool looks at its workers, and so how long it takes to close
pebble.CONSTS.term_timeout = 0.2

# Other programs may share the cores, so elapsed time only catches a task that sleeps or is stuck.
_WALL_FACTOR, _WALL_SLACK = 20, 10


class Stopped(NamedTuple):
    """A task that gave no result."""

    reason: str
    seconds: float = 0.0  # CPU time, where it is known


class LocalPool:
    def __init__(self, size: int, start_method: str = "fork" if sys.platform == "linux" else "spawn") -> None:
        self.size, self._context = size, multiprocessing.get_context(start_method)
        self._pool = self._new_pool()
        self._limits: dict[Future[Any], float] = {}

    def _new_pool(self) -> pebble.ProcessPool:
        context: Any = self._context
        return pebble.ProcessPool(self.size, initializer=_start_worker, context=context)

    def submit(self, function: Callable[[Any], Any], task: Any, seconds: float) -> Future[Any]:
        limit = 1.5 * seconds + 2
        if not self._pool.active:
            self.close()
            self._pool = self._new_pool()
        wall_limit = _WALL_FACTOR * seconds + _WALL_SLACK
        future = self._pool.schedule(_run_limited, (function, task, limit), timeout=wall_limit)
        self._limits[future] = limit
        return future

    def outcome(self, future: Future[Any]) -> Any:
        error, limit = future.exception(), self._limits.pop(future)
        if error is None:
            return future.result()
        if isinstance(error, TimeoutError):
            return Stopped("it hung, and its worker was stopped")
        if isinstance(error, BrokenExecutor):
            return Stopped("its worker was killed")
        if not isinstance(error, pebble.ProcessExpired):
            return Stopped(describe(error))
        if hasattr(signal, "SIGPROF") and error.exitcode == -signal.SIGPROF:
            return Stopped("it ran past the time limit, and its worker was stopped", limit)
        cause = signal.strsignal(-error.exitcode) if error.exitcode < 0 else f"exit status {error.exitcode}"
        return Stopped(f"its worker died ({cause})")

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()


def describe(error: BaseException) -> str:
    """An unexpected exception in one line, with the place that raised it."""
    if isinstance(error, MemoryError):
        return "it ran out of memory"
    places = [f" ({Path(f.filename).name}, line {f.lineno})" for f in traceback.extract_tb(error.__traceback__)]
    return f"internal error: {type(error).__name__}: {error}{''.join(places[-1:])}"


def _start_worker() -> None:
    # The default action works even while the interpreter is inside FLINT.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Standard output belongs to the answers, and FLINT prints there as it aborts.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_limited(function: Callable[[Any], Any], task: Any, limit: float) -> Any:
    start = time.process_time()
    _kill_after(limit)
    try:
        return function(task)
    except (Exception, SystemExit) as error:
        return Stopped(describe(error), time.process_time() - start)
    finally:
        _kill_after(0)


def _kill_after(cpu_seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
