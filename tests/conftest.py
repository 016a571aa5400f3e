import json
from typing import NamedTuple

import pytest

from verify.cli import main
from verify.kernel.boxes.native import compiled
from verify.kernel.boxes.points import run_points
from verify.kernel.boxes.trees import walk
from verify.search.boxes.growth import grow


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


@pytest.fixture(scope="session", autouse=True)
def machine_code():
    """Compiled beforehand, so that the notice of a first run appears in no test's output."""
    for function in (walk, grow, run_points):
        compiled(function)
