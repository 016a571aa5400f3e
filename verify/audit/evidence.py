"""Evidence that needs an author's code: seeded simulations and other computations. It is recorded, never proof."""

from __future__ import annotations

import ast
import inspect
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from ..kernel.errors import InputError, Rejected
from ..workers.local import with_place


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
        generator = numpy.random.default_rng(self.seed)
        with _running_authors_code():
            samples = numpy.asarray(self.function(generator, self.trials), dtype=float)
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
        from ..kernel.terms import ZERO

        claim = parse(f"0 {self.mean}").formula
        is_relation = claim.op in ("<", "<=", ">", ">=", "==") and claim.args[0] is ZERO
        if not is_relation or not 0 < self.confidence < 1:
            raise InputError('a simulation needs a mean such as "<= 1/2", and a confidence between 0 and 1')
        if not (bound := enclose(claim.args[1], {})).is_bounded():
            raise InputError(f"the mean {self.mean} is no finite number")
        return claim.op, float(bound.ball())


class Computation(NamedTuple):
    function: Callable[[], str]

    def run(self) -> Finding:
        with _running_authors_code():
            try:
                found: Any = self.function()
            except AssertionError as error:
                return Finding(False, str(error) or "an assertion failed")
        is_truth_table = str(getattr(found, "dtype", "")) == "bool"
        if str(found) == "False" or (is_truth_table and not found.all()):  # of Python, numpy or sympy
            return Finding(False, "it returned False")
        return Finding(True, "its assertions held" if found is None else str(found) or "its assertions held")


Experiment = Simulation | Computation


class ExperimentFailed(Exception):
    """The author's function raised an exception, so the experiment found nothing."""


@contextmanager
def _running_authors_code() -> Iterator[None]:
    try:
        yield
    except (InputError, Rejected, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise ExperimentFailed(f"its function raised {with_place(error)}") from None


def identity(experiment: Experiment) -> str:
    """Changes with the experiment's settings and with the code, but not the comments, of the file that defines it.

    An author's own also changes with the values and the files that its function names, directly or not.
    """
    function: Any = experiment.function
    arguments = "".join(f" {text}" for text in _reached(function, {}))
    while isinstance(function, partial):
        arguments += re.sub(r" at 0x\w+", "", f" {function.args} {function.keywords}")
        function = function.func
    try:
        code = _code_of(Path(inspect.getfile(function)).read_bytes())
    except (OSError, TypeError):
        code = repr(function)  # holds an address, so that it is run again
    return f"{experiment[1:]}{arguments} {code}"


def _reached(value: Any, seen: dict[int, Any]) -> Iterator[str]:
    if id(value) in seen:
        return
    seen[id(value)] = value
    parts: Iterable[Any] = ()
    if isinstance(value, partial):
        parts = (value.func, *value.args, *value.keywords.values()) if _is_authors(value.func) else ()
    elif inspect.ismethod(value):
        parts = (value.__func__, value.__self__)
    elif inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value):
        if _is_authors(value):
            with suppress(OSError, TypeError):
                yield _code_of(Path(inspect.getfile(value)).read_bytes())
            parts = _named_by(value) if inspect.isfunction(value) else ()
    elif _is_authors(type(value)) and hasattr(value, "__dict__"):
        parts = (type(value), *vars(value).values())
    else:
        yield re.sub(r" at 0x\w+", "", repr(value))
    for part in parts:
        yield from _reached(part, seen)


def _named_by(function: FunctionType) -> Iterator[Any]:
    codes = [function.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        yield from (function.__globals__[name] for name in code.co_names if name in function.__globals__)
    yield from (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It is empty.
            yield cell.cell_contents


def _is_authors(value: Any) -> bool:
    """Not of Python, of an installed package, or of this one with its bundled audits."""
    name = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None) or "builtins"
    is_installed = "-packages" in (getattr(sys.modules.get(name), "__file__", None) or "")
    return not is_installed and name.partition(".")[0] not in ("verify", *sys.stdlib_module_names)


@lru_cache(maxsize=64)
def _code_of(source: bytes) -> str:
    return ast.unparse(ast.parse(source))
