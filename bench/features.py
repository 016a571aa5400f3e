"""Each feature on a small and a large input, through the command line and through Python."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import log
from pathlib import Path
from typing import Any, NamedTuple

import hypothesis
from mpmath import iv

import verify
from verify.audit.loading import load_papers
from verify.certificates.checking import replay
from verify.report.files import write_report

from . import peers
from .measuring import LIMIT, ROOT, apart, best_of, command, duration, statements_in, table, timed
from .race import SPEED

ROWS = statements_in(SPEED)
SIMPLE = "exp(x) >= 1 + x for x in [0.1, 2]"
PINSKER = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2 for p in (0, 1), q in (0, 1)"
HARTMAN, _, _rest = ROWS["opt-hartman-6"].partition(" <= ")
HARTMAN_BOX = _rest[_rest.index(" for ") :]
PAPERS = {"3 checks": str(ROOT / "bench" / "small_audit.py"), "gp-sphere": "gp-sphere"}


class Case(NamedTuple):
    feature: str
    input: str
    arguments: tuple[object, ...]
    call: Callable[..., Any]
    peer: Callable[[], str] = str
    statuses: tuple[int, ...] = (0,)
    prepare: Callable[[], Any] | None = None  # not timed; its result is passed to `call`


def fastest_prover(statement: str, verdict: str) -> str:
    results = [(run(statement, LIMIT), name) for name, run in peers.installed().items()]
    found = [
        (result.process_cpu or 0, result.solve_cpu or 0, name) for result, name in results if result.verdict == verdict
    ]
    return (
        "{2}: process {0}, call {1}".format(*map(duration, min(found)[:2]), min(found)[2]) if found else "none does it"
    )


def pinsker_axes(points: int) -> dict[str, str]:
    columns = min(points // 10, 1000)
    return {"p": f"linspace(0.001, 0.998, {points // columns})", "q": f"linspace(0.00151, 0.9995, {columns})"}


def grid_arguments(points: int) -> tuple[str, ...]:
    return (
        "grid",
        PINSKER,
        "--timeout",
        "100",
        *(f"--axis={x}={values}" for x, values in pinsker_axes(points).items()),
    )


def certified_grid(points: int) -> None:
    assert verify.grid(PINSKER, pinsker_axes(points), timeout=100).held == points


def loop_over_mpmath(points: int) -> str:
    """Timed on 10,000 points, and scaled."""
    ps, qs = ([iv.mpf(2 * k + shift) / 203 for k in range(100)] for shift in (1, 2))

    def loop() -> None:
        for p, q in product(ps, qs):
            assert p * iv.log(p / q) + (1 - p) * iv.log((1 - p) / (1 - q)) >= 2 * (p - q) ** 2

    return f"a loop over `mpmath.iv`: {duration(timed(loop) * points / 10_000)}"


def plain_hypothesis(examples: int) -> str:
    unit = hypothesis.strategies.floats(0.001, 0.999)

    @hypothesis.settings(max_examples=examples, database=None, deadline=None)
    @hypothesis.given(unit, unit)
    def holds(p: float, q: float) -> None:
        assert p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) >= 2 * (p - q) ** 2 - 1e-12

    return f"Hypothesis on floats: {duration(timed(holds))}"


def audit(source: str, out: Path | None = None) -> Any:
    return load_papers(source)[0].audit(out, jobs=1)


def replay_folder(folder: Path) -> None:
    for path in folder.rglob("*.json"):
        replay(path.read_text("utf-8"))


def report(folder: Path, result: Any) -> None:
    write_report([result], folder / "report.html")


def cases(folder: Path) -> Iterator[Case]:
    for verdict, feature, size, text in (
        ("proved", "prove", "one variable", SIMPLE),
        ("proved", "prove", "tight, unbounded", "log(1 + x) <= x for x in (-1, oo)"),
        ("proved", "prove", "Paviani, 6 variables", ROWS["opt-paviani-6"]),
        ("refuted", "refute", "a cubic", "x^3 - x + 0.38 >= 0 for x in [0, 1]"),
        ("refuted", "refute", "Hartman, 6 variables", f"{HARTMAN} <= 3.32{HARTMAN_BOX}"),
    ):
        peer, status = partial(fastest_prover, text, verdict), int(verdict == "refuted")
        yield Case(feature, size, ("prove", text), partial(verify.prove, text), peer, (status,))
    for size, text in (
        ("one variable", "x*exp(-x^2) + x/9 for x in [0, 2]"),
        ("Hartman, 6 variables", HARTMAN + HARTMAN_BOX),
    ):
        yield Case("bound", size, ("bound", "--sup", text), partial(verify.bound, sup=text))
    for n in (1_000, 1_000_000):
        grid, peer = partial(certified_grid, n), partial(loop_over_mpmath, n)
        yield Case("grid", f"{n:,} points", grid_arguments(n), grid, peer, (3,))
    arguments: tuple[object, ...]
    for n in (100, 3_000):
        call = partial(verify.fuzz, PINSKER, examples=n, timeout=100)
        arguments = ("fuzz", PINSKER, "--examples", n, "--timeout", 100)
        yield Case("fuzz", f"{n:,} examples", arguments, call, partial(plain_hypothesis, n), (3,))
    for size, source in PAPERS.items():
        out = folder / size
        arguments = ("audit", source, "--out", out)
        yield Case("audit, afresh", size, (*arguments, "--fresh"), partial(audit, source), statuses=(0, 3))
        yield Case("replay", size, ("replay", out), partial(replay_folder, out))
        arguments = (*arguments, "--report", out / "report.html")
        yield Case("report", size, arguments, partial(report, out), str, (0, 3), partial(audit, source, out))


def python_seconds(case: Case) -> float:
    """After one use of each part on other input, so that imports are left out."""
    for text in ("x^2 + 1 > x for x in [0, 3]", "exp(x) > x for x in [0, oo)", "x^2 > x for x in [0, 3]"):
        verify.prove(text)
    verify.grid("x > 0 for x in [1, 2]", points=30_000)
    verify.fuzz("x > 0 for x in [1, 2]", examples=5)
    verify.bound(sup="x*(1 - x) for x in [0, 1]")
    return timed(partial(case.call, case.prepare()) if case.prepare else case.call)


def features() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(Path(folder)):
            run = best_of(3, partial(command, *case.arguments, "--jobs", 1, statuses=case.statuses))
            in_python = duration(apart(python_seconds, case))
            rows.append((case.feature, case.input, duration(run.cpu), in_python, case.peer()))
    return table(("feature", "input", "command", "Python", "peer"), rows)
