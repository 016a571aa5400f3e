"""Ctrl-C that arrives in a destructor, where Python would print it and carry on. Freeing a term runs one."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_DELAY = 0.05  # seconds, for the destructor and the hook to return


@contextmanager
def resending_lost_interrupts() -> Iterator[None]:
    report = sys.unraisablehook

    def resend(lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_type is KeyboardInterrupt:
            from threading import Timer

            timer = Timer(_DELAY, os.kill, (os.getpid(), signal.SIGINT))
            timer.daemon = True
            timer.start()
        else:
            report(lost)

    sys.unraisablehook = resend
    try:
        yield
    finally:
        sys.unraisablehook = report
