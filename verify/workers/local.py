"""A pool of processes on this machine, each task under a limit on its CPU time.

Each worker has a pipe of its own and the pool has no threads, so a worker may die at any moment and take nothing
but its task with it.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

_CPU_FACTOR, _CPU_SLACK = 1.5, 2
# Other programs may share the cores, so elapsed time only catches a task that sleeps or is stuck.
_WALL_FACTOR, _WALL_SLACK = 20, 10
_BEGUN = b""
_TASKS_A_PROCESS = 2_000  # A worker is then replaced, so that its caches do not grow with the length of a file.


class Stopped(NamedTuple):
    """A task that gave no result."""

    reason: str
    seconds: float = 0.0  # CPU time, where it is known
    is_overdue: bool = False  # it used up its CPU time, and would again


class _Order(NamedTuple):
    function: Callable[[Any], Any]
    task: Any
    cpu_limit: float


class _Worker:
    def __init__(self, start_method: str) -> None:
        context: Any = multiprocessing.get_context(start_method)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,))
        self.process.start()
        far_end.close()
        self.has_begun, self.tasks_done, self.deadline = False, 0, 0.0

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class LocalPool:
    def __init__(self, size: int, start_method: str = "fork" if sys.platform == "linux" else "spawn") -> None:
        self.size, self._start_method = size, start_method
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, tuple[int, _Order]] = {}

    def start(self, key: int, function: Callable[[Any], Any], task: Any, seconds: float) -> None:
        order = _Order(function, task, _CPU_FACTOR * seconds + _CPU_SLACK)
        self._assign(key, order, time.monotonic() + _WALL_FACTOR * seconds + _WALL_SLACK)

    def _assign(self, key: int, order: _Order, deadline: float) -> None:
        worker = self._idle.pop() if self._idle else _Worker(self._start_method)
        self._busy[worker] = key, order
        worker.has_begun, worker.deadline = False, deadline
        with suppress(OSError):  # A worker that has died shows at the next `finished`.
            worker.pipe.send(order)

    def finished(self, timeout: float) -> list[tuple[int, Any]]:
        wait([worker.pipe for worker in self._busy], timeout)
        return [found for worker in list(self._busy) if (found := self._collect(worker))]

    def _collect(self, worker: _Worker) -> tuple[int, Any] | None:
        key, order = self._busy[worker]
        try:
            if not worker.has_begun and worker.pipe.poll():
                worker.has_begun = worker.pipe.recv_bytes() == _BEGUN
            if worker.has_begun and worker.pipe.poll():
                outcome = worker.pipe.recv()
                del self._busy[worker]
                worker.tasks_done += 1
                if worker.tasks_done < _TASKS_A_PROCESS:
                    self._idle.append(worker)
                else:
                    worker.kill()
                return key, outcome
        except (EOFError, OSError):
            worker.process.join(1)
        exit_code = worker.process.exitcode
        if exit_code is None and time.monotonic() < worker.deadline:
            return None
        worker.kill()
        del self._busy[worker]
        if exit_code is not None and not worker.has_begun and worker.tasks_done:
            self._assign(key, order, worker.deadline)  # It died while it was idle.
            return None
        return key, _stopped_by(exit_code, order)

    def close(self) -> None:
        for worker in [*self._idle, *self._busy]:
            worker.kill()
        self._idle, self._busy = [], {}


def _stopped_by(exit_code: int | None, order: _Order) -> Stopped:
    if exit_code is None:
        return Stopped("it hung, and its worker was stopped")
    if hasattr(signal, "SIGPROF") and exit_code == -signal.SIGPROF:
        return Stopped("it ran past the time limit, and its worker was stopped", order.cpu_limit, is_overdue=True)
    return Stopped(f"its worker died ({signal.strsignal(-exit_code) if exit_code < 0 else f'exit status {exit_code}'})")


def describe(error: BaseException) -> str:
    """An unexpected exception in one line."""
    return "it ran out of memory" if isinstance(error, MemoryError) else f"internal error: {with_place(error)}"


def with_place(error: BaseException) -> str:
    from traceback import extract_tb

    places = [f" ({os.path.basename(f.filename)}, line {f.lineno})" for f in extract_tb(error.__traceback__)]
    return f"{type(error).__name__}: {error}{''.join(places[-1:])}"


def collect_rarely() -> None:
    """For a process of our own. Terms are many and live long, so each is visited once while young, and then seldom."""
    gc.set_threshold(5_000, 400)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then kills its workers.
    # Standard output belongs to the answers, and FLINT prints there as it aborts.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    collect_rarely()
    gc.freeze()  # Collections then skip what was inherited, and leave its pages shared.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while pipe.poll(None):
            start = time.process_time()
            pipe.send_bytes(_BEGUN)
            try:
                pipe.send(_run(pipe.recv()))
            except (Exception, SystemExit) as error:
                pipe.send(Stopped(describe(error), time.process_time() - start))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(order: _Order) -> Any:
    _kill_after(order.cpu_limit)
    try:
        return order.function(order.task)
    finally:
        _kill_after(0)


def _kill_after(cpu_seconds: float) -> None:
    """The signal's default action ends the process, even inside FLINT."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
