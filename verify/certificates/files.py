"""Certificates on disk."""

from __future__ import annotations

import os
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..kernel.errors import Rejected, require
from .format import MAX_BYTES, Certificate, loads

_PARTIAL = ".partial"
_ABANDONED_AFTER = 600  # seconds


def read_text(path: Path) -> str:
    require(path.is_file(), "it is not a file")
    require(path.stat().st_size <= MAX_BYTES, f"a certificate may have {MAX_BYTES} bytes")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Rejected("it is not UTF-8 text") from None


def certificates_in(folder: Path) -> dict[Path, Certificate]:
    """The files of a folder that are undamaged certificates. None has been replayed."""
    found = {}
    for path in sorted(folder.glob("*.json")):
        with suppress(Rejected, OSError):
            certificate, checksum = loads(read_text(path))
            if checksum == certificate.checksum:
                found[path] = certificate
    return found


def store(path: Path, text: str) -> None:
    """Replaces the file in one step, so that it is always whole. A file that has this text already is not touched."""
    with suppress(OSError, Rejected):
        if read_text(path) == text:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(6).hex()}{_PARTIAL}")
    try:
        with open(partial, "x", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Removes what a killed run was writing. A recent file may belong to a run that is still going."""
    for partial in folder.glob(f".*{_PARTIAL}"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER:
                partial.unlink()


def file_names(labels: Iterable[str]) -> dict[str, str]:
    """A distinct, portable file name for each label: `(30)` is `eq-30.json`."""
    stems = {label: stem_of(label) for label in labels}
    uses = Counter(stems.values())
    return {
        label: f"{stem}.json" if uses[stem] == 1 else f"{stem}-{sha256(ascii(label).encode()).hexdigest()[:8]}.json"
        for label, stem in stems.items()
    }


def stem_of(label: str) -> str:
    plain = unicodedata.normalize("NFKD", re.sub(r"^\(", "eq ", label)).lower()
    return "-".join(re.findall(r"[a-z0-9]+(?:\.[a-z0-9]+)*", plain))[:80] or "check"
