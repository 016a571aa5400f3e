"""Certificates that take branches of the kernel which the shipped ones leave out."""

from pathlib import Path

import pytest

from verify.certificates.checking import replay

STORED = sorted(Path(__file__).with_name("certificates").glob("*.json"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_it_replays(path):
    assert replay(path.read_text("utf-8")).verdict != "open"
