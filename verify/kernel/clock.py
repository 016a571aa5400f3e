"""The CPU time that counts against a statement: that of every process, without once-a-process start-up."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_correction = 0.0
_watcher: ContextVar[Callable[[], None] | None] = ContextVar("watcher", default=None)


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system + _correction


def charge(seconds: float) -> None:
    """Counts time that was spent on another machine."""
    global _correction
    _correction += seconds


@contextmanager
def start_up() -> Iterator[None]:
    """Stops this clock, and the timer that kills a worker, while code is imported or compiled."""
    start = cpu_seconds()
    timer = signal.setitimer(signal.ITIMER_PROF, 0) if hasattr(signal, "setitimer") else None
    try:
        yield
    finally:
        charge(start - cpu_seconds())
        if timer:
            signal.setitimer(signal.ITIMER_PROF, *timer)


@contextmanager
def watched_by(check: Callable[[], None]) -> Iterator[None]:
    """Long algebra calls `check` now and then, so that it can stop the work by raising."""
    token = _watcher.set(check)
    try:
        yield
    finally:
        _watcher.reset(token)


def poll() -> None:
    if check := _watcher.get():
        check()
