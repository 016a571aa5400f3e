"""Replays files together with those that they cite, and works out what each rests on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from ..kernel.errors import InputError, Rejected
from .checking import flaw_as_assumption, replay
from .files import certificates_in, read_text
from .format import Certificate
from .graph import circular, foundations


@dataclass
class Replayed:
    path: Path
    certificate: Certificate = field(default_factory=Certificate)  # without its steps
    error: str = ""
    assumes: list[str] = field(default_factory=list)  # all that it rests on and that is not proved

    @cached_property
    def flaw(self) -> str:
        return flaw_as_assumption(self.certificate)


def paths_under(paths: Iterable[Path]) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        inside = sorted(path.rglob("*.json")) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"{path} holds no certificates")
        found += inside
    return list(dict.fromkeys(found))


def replay_text(text: str) -> Certificate | str:
    """The certificate without its steps, or why it is rejected."""
    try:
        return replace(replay(text), proof=[])
    except Rejected as error:
        return str(error)


def replay_files(
    paths: list[Path], replay_each: Callable[[Iterable[tuple[Path, str]]], Iterable[tuple[Path, Certificate | str]]]
) -> list[Replayed]:
    """`replay_each` applies `replay_text`. A cited certificate is sought beside the citing one."""
    done: dict[Path, Replayed] = {}
    cites: dict[Path, list[Path]] = {}
    index = cache(_index)
    pending = paths
    while pending:
        for path, outcome in replay_each(_texts(pending, done)):
            done[path] = Replayed(path, error=outcome) if isinstance(outcome, str) else Replayed(path, outcome)
        for path in pending:
            cites[path] = []
            for cited in done[path].certificate.cites:
                key = cited["digest"], cited["label"]
                if source := index(path.parent).get(key):
                    cites[path].append(source)
                else:
                    done[path].error = f"it cites {cited['label']}, whose certificate is missing, damaged or changed"
        pending = list(dict.fromkeys(cited for path in pending for cited in cites[path] if cited not in done))
    on_cycles = circular(cites)
    return [_judged(done[path], [done[other] for other in foundations(path, cites)], on_cycles) for path in paths]


def _texts(paths: list[Path], done: dict[Path, Replayed]) -> Iterator[tuple[Path, str]]:
    for path in paths:
        try:
            yield path, read_text(path)
        except (Rejected, OSError) as error:
            done[path] = Replayed(path, error=str(error))


def _index(folder: Path) -> dict[tuple[str, str], Path]:
    return {(found.digest, found.label): path for path, found in certificates_in(folder).items()}


def _judged(top: Replayed, below: list[Replayed], on_cycles: set[Path]) -> Replayed:
    if top.error:
        return top
    for other in below:
        name = other.certificate.label or other.path.name
        if other.error:
            return replace(top, error=f"it rests on {name}, which does not replay")
        if other.certificate.verdict in ("refuted", "undefined"):
            return replace(top, error=f"it rests on {name}, which is {other.certificate.verdict}")
        if other.flaw:
            return replace(top, error=f"it rests on {name}, which {other.flaw}")
        if other.path in on_cycles:
            return replace(top, error=f"it rests on {name}, whose citations run in a circle")
    unproved = [other.certificate.label for other in below if other.certificate.verdict != "proved"]
    prose = [label for other in (top, *below) for label in other.certificate.assumes]
    return replace(top, assumes=list(dict.fromkeys(unproved + prose)))
