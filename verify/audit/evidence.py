"""Evidence that needs an author's code: seeded simulations and other computations. It is recorded, never proof."""

from __future__ import annotations

import ast
import inspect
import math
import re
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from ..kernel.errors import InputError


class Finding(NamedTuple):
    agrees: bool
    text: str


class Simulation(NamedTuple):
    function: Callable[[Any, int], Any]
    mean: str
    trials: int
    seed: int
    confidence: float
    bounds: tuple[float, float] | None

    def run(self) -> Finding:
        """It agrees unless the whole confidence interval is on the wrong side of the claimed bound."""
        from statistics import NormalDist

        import numpy

        op, bound = self._claim()
        samples = numpy.asarray(self.function(numpy.random.default_rng(self.seed), self.trials), dtype=float)
        if samples.shape != (self.trials,) or self.trials < 2 or not numpy.isfinite(samples).all():
            raise InputError(f"a simulation needs 2 trials or more, and a finite number for each of {self.trials}")
        if self.bounds is None:
            method = "normal approximation"
            radius = NormalDist().inv_cdf((1 + self.confidence) / 2) * samples.std(ddof=1) / math.sqrt(self.trials)
        elif self.bounds[0] <= samples.min() and samples.max() <= self.bounds[1]:
            method, width = "Hoeffding", self.bounds[1] - self.bounds[0]
            radius = width * math.sqrt(math.log(2 / (1 - self.confidence)) / (2 * self.trials))
        else:
            raise InputError(f"a sample lies outside the bounds {self.bounds}")
        lo, hi = samples.mean() - radius, samples.mean() + radius
        agrees = (op[0] == ">" or lo <= bound) and (op[0] == "<" or hi >= bound)
        return Finding(
            bool(agrees),
            f"simulated mean in [{lo:.5g}, {hi:.5g}] with confidence {self.confidence:g}"
            f" ({method}, {self.trials} trials, seed {self.seed}); claimed {self.mean}",
        )

    def _claim(self) -> tuple[str, float]:
        from ..kernel.enclosures import enclose
        from ..kernel.parser import parse

        claim = parse(f"0 {self.mean}").formula
        if claim.op not in ("<", "<=", ">", ">=", "==") or not 0 < self.confidence < 1:
            raise InputError('a simulation needs a mean such as "<= 1/2", and a confidence between 0 and 1')
        return claim.op, float(enclose(claim.args[1], {}).ball())


class Computation(NamedTuple):
    function: Callable[[], str]

    def run(self) -> Finding:
        try:
            return Finding(True, str(self.function() or "its assertions held"))
        except AssertionError as error:
            return Finding(False, str(error) or "an assertion failed")


Experiment = Simulation | Computation


def identity(experiment: Experiment) -> str:
    """Changes with the experiment's settings and with the code, but not the comments, of the file that defines it."""
    function: Any = experiment.function
    arguments = ""
    while isinstance(function, partial):
        arguments += re.sub(r" at 0x\w+", "", f" {function.args} {function.keywords}")
        function = function.func
    try:
        code = _code_of(Path(inspect.getfile(function)).read_bytes())
    except (OSError, TypeError):
        code = repr(function)  # holds an address, so that it is run again
    return f"{experiment[1:]}{arguments} {code}"


@lru_cache(maxsize=64)
def _code_of(source: bytes) -> str:
    return ast.unparse(ast.parse(source))
