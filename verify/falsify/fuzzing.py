"""Hunts for a counterexample with Hypothesis, steered by the margin. Finding none is evidence, and never a proof."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import product
from operator import itemgetter
from typing import Any, Protocol

import hypothesis
from flint import arb, fmpq
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from ..arguments import as_count, as_mapping, as_seconds, as_text
from ..budget import Budget, OutOfTime
from ..kernel.parser import parse
from ..kernel.statements import Statement
from ..kernel.terms import INT, rational
from ..kernel.witness import Witness
from ..truth import NoTruthValue
from . import has_arrays, is_opaque, simplest
from .hunt import Found, Hunt
from .probe import HOLDS, TIE
from .recognition import decade
from .space import REACH, Point
from .strategies import Drawer


@dataclass
class Fuzzing(NoTruthValue):
    examples: int = 0  # the points that were tried
    held: int = 0  # those that were admissible, and at which the claim held or its sides could not be told apart
    witness: Witness | None = None
    paste: str = ""  # Python that repeats the failure

    def to_json(self) -> dict[str, Any]:
        """Hypothesis's draws depend on its version and on the modules loaded, so only their number is recorded."""
        return {"examples": self.examples} if self.held else {}

    def __str__(self) -> str:
        if self.witness is not None:
            return f"{self.witness.verdict} {self.witness}\n{self.paste}"
        return f"no counterexample in {self.examples} examples; at {self.held} it holds or is too close to call"


# Tries a point. Returns a witness, or the margin if the claim holds there, or None.
Trial = Callable[[Point], Witness | arb | None]


def fuzz(
    statement: str | Statement,
    *,
    functions: Mapping[str, Callable[..., Any]] | None = None,
    examples: int = 500,
    seed: int = 0,
    timeout: float = 10,
) -> Fuzzing:
    """Tries exact points on all scales, and shrinks the first counterexample.

    `functions` are Python functions that the statement calls by name. They get floats, or ints for integer terms.
    """
    budget, examples = Budget(as_seconds(timeout)), as_count("examples", examples)
    if functions:
        from .programs import fuzz_programs

        return fuzz_programs(str(statement), as_mapping("functions", functions), examples, seed, budget)
    statement = statement if isinstance(statement, Statement) else parse(as_text(statement))
    return fuzz_statement(statement, examples, seed, budget)


def fuzz_statement(statement: Statement, examples: int = 25, seed: int = 0, budget: Budget | None = None) -> Fuzzing:
    """With no budget each point gets little work, as befits a check on every step of an audit."""
    if is_opaque(statement):
        return Fuzzing()
    if has_arrays(statement):
        from .arrays import fuzz_arrays

        return fuzz_arrays(statement, examples, seed, budget or Budget(math.inf))
    hunt = Hunt(statement, budget or Budget(math.inf), 100_000 if budget else 15_000)
    found: list[Found] = []

    def trial(point: Point) -> Witness | arb | None:
        hunt.doubts = 1
        try:
            reading = hunt.visit(dict(point), is_special=bool(budget) and hunt.held < 20)
        except Found as failure:
            found.append(failure)
            return failure.witness
        scores = [hunt.probe.score(reading, part, is_relative=True)[1] for part in range(len(hunt.probe.parts))]
        return min(scores) if reading.outcome in (HOLDS, TIE) else None

    drawer = Drawer(statement, 3.5 if hunt.probe.is_costly else REACH)
    report = run(drawer, trial, examples, seed, hunt.budget, shrinks=False)
    if found:
        report.witness = simplest(statement, found[0].witness, found[0].point, hunt.budget)
        report.paste = _example(report.witness, statement)
    return report


class Draws(Protocol):
    def strategy(self) -> hypothesis.strategies.SearchStrategy[Any]: ...


def run(drawer: Draws, trial: Trial, examples: int, seed: int, budget: Budget, *, shrinks: bool) -> Fuzzing:
    report = Fuzzing()
    margins: list[tuple[arb, Point]] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        phases=[Phase.generate, Phase.target, *[Phase.shrink] * shrinks],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
    )
    @hypothesis.given(drawer.strategy())
    def test(point: Point) -> None:
        try:
            budget.check()
            outcome = trial(point)
        except OutOfTime:
            raise _Stop from None
        report.examples += report.witness is None
        if isinstance(outcome, Witness):
            report.witness = outcome
            raise AssertionError if shrinks else _Stop
        if outcome is not None:
            report.held += report.witness is None
            margins.append((outcome, point))
            hypothesis.target(-float(outcome.min(arb(1e300)).max(arb(0)).mid()))

    with _without_storage(), suppress(_Stop, AssertionError, hypothesis.errors.Flaky):
        test()
    with suppress(OutOfTime):
        report.witness = report.witness or _downhill(margins, trial, examples // 2, budget)
    return report


def _downhill(margins: list[tuple[arb, Point]], trial: Trial, steps: int, budget: Budget) -> Witness | None:
    """Hypothesis's own steering seldom reaches the bottom of a dip, so its best points are moved digit by digit."""
    starts = [min(margins[i::5], key=itemgetter(0)) for i in range(min(len(margins), 5))]
    for least, point in starts:
        for digit, x, sign in product(range(16), point, (1, -1)):
            while steps and isinstance(value := point[x], fmpq):
                step = fmpq(10) ** ((decade(value) if value else 0) - digit)
                if x.sort == INT and step < 1:
                    break
                budget.check()
                moved, steps = point | {x: value + sign * step}, steps - 1
                if isinstance(outcome := trial(moved), Witness):
                    return outcome
                if outcome is None or not outcome < least:
                    break
                least, point = outcome, moved
    return None


@contextmanager
def _without_storage() -> Iterator[None]:
    """Even with no database, Hypothesis would leave a folder of caches in the working directory."""
    home = storage_directory(intent_to_write=False)
    set_hypothesis_home_dir(os.devnull)
    try:
        yield
    finally:
        set_hypothesis_home_dir(getattr(home, "path", str(home)))


class _Stop(BaseException):
    """Hypothesis lets this through, where it would shrink an `Exception`."""


def _example(witness: Witness, statement: Statement) -> str:
    """A decorator for a test under `@given(verify.points(...))`, or the texts of a point that is not rational."""
    values = {}
    for domain in statement.domains:
        text, value = witness.texts[domain.name], rational(witness.point[domain.name])
        if value is None:
            return repr(witness.texts)
        is_plain = witness.point[domain.name].op == "num"
        whole = text if text == str(value) else f"int(Fraction({text!r}))" if is_plain else str(value)
        values[domain.name] = whole if domain.is_integer else f"Fraction({text if is_plain else str(value)!r})"
    return "@example({" + ", ".join(f"{name!r}: {value}" for name, value in values.items()) + "})"
