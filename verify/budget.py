"""How much a search may do. Searches choose by counted work, so that results repeat; time is the backstop."""

from __future__ import annotations

from .kernel.clock import cpu_seconds


class OutOfTime(Exception):
    """The time limit has passed."""


class Budget:
    """CPU seconds from now."""

    def __init__(self, seconds: float) -> None:
        self.deadline = cpu_seconds() + seconds

    @property
    def left(self) -> float:
        return self.deadline - cpu_seconds()

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime

    def share(self, fraction: float) -> Budget:
        """A budget of that fraction of the time that is left."""
        return Budget(self.left * fraction)
