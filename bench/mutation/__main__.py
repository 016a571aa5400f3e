"""Measures the kernel's branch coverage and how many of its mutants the tests kill, for docs/soundness.md."""

from __future__ import annotations

import argparse
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import coverage

from .mutants import Mutant, all_mutants
from .reasons import has_reason, idle_entries
from .suite import KERNEL, Test, load, save, traces_of, with_tests
from .trials import Judge


def survivors(file: str, mutants: Sequence[Mutant], judge: Judge, options: argparse.Namespace) -> list[Mutant]:
    """A run carries on from the last: while a function is unchanged, its survivors meet the tests that were left."""
    results, tasks = load(f"results/{file}"), []
    for mutant in mutants:
        tried_on, killer, harmless = results.get(mutant.name, ("", None, set()))
        is_settled = killer in judge.tests if killer else has_reason(mutant)
        if tried_on != mutant.original or options.again or not is_settled:
            tasks.append((mutant, killer, harmless if tried_on == mutant.original else set()))
    try:
        for mutant, killer, harmless in judge.try_all(tasks, options.jobs):
            results[mutant.name] = mutant.original, killer, set() if killer else harmless
    finally:
        save(f"results/{file}", results)
    alive = [mutant for mutant in mutants if results[mutant.name][1] is None]
    for mutant in alive:
        if not has_reason(mutant):
            print(f"{file}:{mutant.lines.start} survived: {mutant.name}", flush=True)
    for entry in [] if options.functions else idle_entries(file, alive):
        print(f"{file} has a reason for what is no survivor: {entry}", flush=True)
    return alive


def row(part: str, tried: Sequence[Mutant], alive: set[Mutant]) -> str:
    left = [mutant for mutant in tried if mutant in alive]
    killed, explained = len(tried) - len(left), sum(map(has_reason, left))
    return (
        f"| {part} | {len(tried):,} | {killed:,} ({killed / len(tried):.1%}) | {explained} | {len(left) - explained} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.mutation", description=__doc__)
    parser.add_argument("--files", default="", metavar="REGEX", help="the files of the kernel to mutate")
    parser.add_argument("--functions", default="", metavar="REGEX", help="the functions to mutate")
    parser.add_argument("--tests", default="", metavar="REGEX", help="the tests to try")
    parser.add_argument("--again", action="store_true", help="also try the mutants that an earlier run has settled")
    parser.add_argument("--seconds", type=float, default=1.5, help="the CPU time after which a mutant has survived")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    mutants = [
        mutant
        for mutant in all_mutants()
        if re.search(options.files, mutant.file) and re.search(options.functions, mutant.function)
    ]
    files = {str(KERNEL / mutant.file) for mutant in mutants}
    tracer = coverage.Coverage(data_file=None, branch=True, include=[str(KERNEL / "*")], config_file=False)

    def measure(tests: list[Test]) -> set[Mutant]:
        traces = traces_of(tests, files, tracer)
        tracer.report(sorted(files) if options.files else None, show_missing=True, skip_covered=True, precision=1)
        judge = Judge(tests, traces, files, options.tests, options.seconds)
        by_file = groupby(mutants, lambda mutant: mutant.file)
        return {mutant for file, group in by_file for mutant in survivors(file, list(group), judge, options)}

    tracer.start()
    alive = with_tests(measure)
    parts: dict[str, list[Mutant]] = defaultdict(list)
    for mutant in mutants:
        parts[mutant.file if options.files else mutant.file.rpartition("/")[0] or "the rest"].append(mutant)
    print("| part | mutants | killed | survive, with a reason | survive, without |")
    print(*(row(part, tried, alive) for part, tried in [*parts.items(), ("all", mutants)]), sep="\n")


if __name__ == "__main__":
    main()
