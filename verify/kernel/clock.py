"""The CPU time that counts against a statement: that of every process, without once-a-process start-up."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

_correction = 0.0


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
