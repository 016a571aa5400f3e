"""Measures the kernel's branch coverage and how many of its mutants the tests kill, for docs/soundness.md."""

from __future__ import annotations

import argparse
import hashlib
import math
import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import coverage

from .mutants import Mutant, all_mutants
from .suite import KERNEL, Test, digest, load, save, traces_of, with_tests
from .trials import Judge

# Where a verdict is decided. Each of these mutants is tried.
CORE = re.compile(r"rules/.*|(replay|goals|evident|definedness|calculus|witness)\.py")
REASONS = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))


def is_explained(mutant: Mutant) -> bool:
    return any(entry in str(mutant) for entries in REASONS.values() for entry in entries)


def sample(mutants: Sequence[Mutant], size: int, seed: int) -> list[Mutant]:
    """Uniform, and nearly the same after an edit of the kernel."""
    return sorted(mutants, key=lambda mutant: hashlib.sha256(f"{seed} {mutant.key}".encode()).digest())[:size]


def survivors(mutants: Sequence[Mutant], judge: Judge, jobs: int) -> list[Mutant]:
    """Until the kernel changes, a run carries on from the last: it gives the survivors the tests that were left."""
    kernel, results, tasks = digest(*sorted(KERNEL.rglob("*.py"))), load("results"), []
    for mutant in mutants:
        tried_on, killer, harmless = results.get(mutant.key, ("", None, set()))
        if tried_on != kernel or killer not in judge.tests:
            tasks.append((mutant, killer, harmless if tried_on == kernel else set()))
    try:
        for mutant, killer, harmless in judge.try_all(tasks, jobs):
            results[mutant.key] = kernel, killer, set() if killer else harmless
            if killer is None and not is_explained(mutant):
                print(f"survived: {mutant}", flush=True)
    finally:
        save("results", results)
    return [mutant for mutant in mutants if results[mutant.key][1] is None]


def row(part: str, population: int, tried: Sequence[Mutant], alive: Sequence[Mutant]) -> str:
    killed = len(tried) - len(alive)
    share = killed / len(tried)
    margin = f" ± {196 * math.sqrt(share * (1 - share) / len(tried)):.1f}" if len(tried) < population else ""
    explained = sum(map(is_explained, alive))
    cells = (part, population, len(tried), f"{killed} ({100 * share:.1f}{margin}%)", explained, len(alive) - explained)
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.mutation", description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="the files and functions to mutate")
    parser.add_argument("--sample", type=int, default=600, help="how many mutants to try outside the core")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=1.5, help="the CPU time after which a mutant has survived")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    mutants = [mutant for mutant in all_mutants() if re.search(options.only, f"{mutant.file} {mutant.function}")]
    core = [mutant for mutant in mutants if CORE.fullmatch(mutant.file)]
    rest = [mutant for mutant in mutants if not CORE.fullmatch(mutant.file)]
    parts = [("Core", len(core), core), ("The rest", len(rest), sample(rest, options.sample, options.seed))]
    tracer = coverage.Coverage(data_file=None, branch=True, include=[str(KERNEL / "*")], config_file=False)

    def measure(tests: list[Test]) -> list[str]:
        traces = traces_of(tests, tracer)
        tracer.report(show_missing=True, skip_covered=True, precision=1)
        judge = Judge(tests, traces, options.seconds)
        return [row(part, size, tried, survivors(tried, judge, options.jobs)) for part, size, tried in parts if tried]

    tracer.start()
    rows = with_tests(measure)
    print("| Part | Mutants | Tried | Killed | Survived, with a reason | Survived, without |", *rows, sep="\n")


if __name__ == "__main__":
    main()
