"""Why a mutant that no test kills cannot change a verdict: survivors/ mirrors the kernel, a file for a file."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from .mutants import Mutant

FOLDER = Path(__file__).with_name("survivors")


@cache
def _entries(file: str) -> frozenset[str]:
    path = (FOLDER / file).with_suffix(".toml")
    reasons = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    return frozenset(entry for entries in reasons.values() for entry in entries)


def has_reason(mutant: Mutant) -> bool:
    return mutant.name in _entries(mutant.file)


def idle_entries(file: str, survivors: Sequence[Mutant]) -> list[str]:
    """Those that name no survivor."""
    return sorted(_entries(file) - {mutant.name for mutant in survivors})
