import json
from typing import NamedTuple

import pytest

from verify.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def verify_command(tmp_path, monkeypatch, capfd):
    """Runs the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capfd.readouterr())

    return run
