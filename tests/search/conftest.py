import pytest

from verify.kernel.errors import Rejected
from verify.search import engine


@pytest.fixture(autouse=True)
def faults_in_moves_are_raised(monkeypatch):
    monkeypatch.setattr(engine, "MOVE_FAILURES", (Rejected, RecursionError))
