"""A progress bar on standard error. It appears only in a terminal, and only once the work has taken a while."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

_DELAY = 1.0


class Progress:
    def __init__(self, title: str, total: int | None = None) -> None:
        self.title, self.total, self.done = title, total, 0
        self._due = time.monotonic() + _DELAY
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def advance(self) -> None:
        self.update(self.done + 1, self.total)

    def update(self, done: int, total: int | None) -> None:
        self.done, self.total = done, total
        self.refresh()

    def refresh(self) -> None:
        if time.monotonic() < self._due or not sys.stderr.isatty():
            return
        self._due = time.monotonic() + 0.1
        self._bar = self._bar or self._new_bar()
        self._bar.update(self._bar.task_ids[0], completed=self.done, total=self.total)
        self._bar.start()
        self._bar.refresh()

    def clear(self) -> None:
        """Clears the bar, so that a line can be printed. The next refresh draws it again."""
        if self._bar and self._bar.live.is_started:
            self._bar.stop()

    def _new_bar(self) -> rich.progress.Progress:
        from rich import progress
        from rich.console import Console

        columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
        # No refresh thread: a worker forked while that thread held a lock would hang.
        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            *columns,
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task(self.title)
        return bar
