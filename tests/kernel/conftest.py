import os
import sys
from pathlib import Path
from random import Random

import pytest

sys.path.append(str(Path(__file__).parents[2]))  # for bench.soundness


@pytest.fixture
def scale():
    """How many times the quick share of random cases to run."""
    return int(os.environ.get("VERIFY_RANDOM", 1))


@pytest.fixture
def random(request):
    return Random(request.node.name)
