"""What every peer's adapter provides."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    """One setting of one peer: the file it reads and the arguments before that file."""

    setting: str
    filename: str
    text: str
    arguments: tuple[str, ...] = ()


Answer = tuple[str, float | None, str]  # verdict, CPU seconds of solving if known, detail


@dataclass(frozen=True)
class Peer:
    """How to drive a prover. ``jobs`` lists its settings, the lead setting first."""

    variable: str
    default_exe: str
    startup: float  # CPU seconds granted on top of the limit
    jobs: Callable[[str], list[Job]]
    read: Callable[[str, int], Answer]  # from the output and the exit status


def last_words(output: str) -> str:
    return " ".join(output.split())[-200:]
