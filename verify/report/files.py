"""Chooses a report's format by its file's suffix."""

from __future__ import annotations

from argparse import ArgumentTypeError
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ..audit.results import Audit
from ..certificates.files import store
from ..kernel.errors import InputError
from ..workers import Workers

_FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".tex": "appendix"}
# Each report starts with a comment that says so. A file without it is someone's own, such as the manuscript.
SIGNATURE = "Written by verify audit"


def report_path(text: str) -> Path:
    """Checked before the audit runs."""
    try:
        _check_target(Path(text))
    except (InputError, OSError) as error:
        raise ArgumentTypeError(str(error)) from None
    return Path(text)


def write_report(audits: Sequence[Audit], path: Path, jobs: int | None = None) -> None:
    _check_target(path)
    writer = import_module(f".{_FORMATS[path.suffix.lower()]}", __package__)
    with Workers(jobs) as workers:
        store(path, writer.render(audits, workers))


def _check_target(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path} must end in .html, .md or .tex")
    if path.exists() and path.stat().st_size and SIGNATURE.encode() not in path.read_bytes()[:200]:
        raise InputError(f"{path} exists and is not a report", hint="choose another name, or remove it")
