"""Tries mutants, each in a forked process, against the tests that reach them."""

from __future__ import annotations

import gc
import multiprocessing
import os
import re
import resource
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .mutants import Mutant, install, live_functions
from .suite import KERNEL, SLOW, Test, Trace, forget, passes_for

MEMORY = 3 << 30
Task = tuple[Mutant, str | None, set[tuple[str, str]]]  # a mutant, its last killer, and the tests that it has passed
_judge: Judge


def _try(task: Task) -> Task:
    return task[0], _judge.killer(*task), task[2]


class Judge:
    def __init__(
        self, tests: Sequence[Test], traces: dict[str, Trace], files: set[str], only: str, seconds: float
    ) -> None:
        self.traces, self.seconds = traces, seconds
        self.tests = {test.name: test for test in tests if traces[test.name].passed}
        self.reaching: dict[tuple[str, int], list[str]] = defaultdict(list)
        for name in filter(re.compile(only).search, self.tests):
            for file in files & traces[name].arcs.keys():
                for line in set(traces[name].arcs[file][1::2]):
                    self.reaching[file, line].append(name)
        self.kills: dict[str, Counter[str]] = defaultdict(Counter)  # by file
        self.controlled: set[str] = set()
        live_functions()
        forget()
        gc.freeze()

    def try_all(self, tasks: Sequence[Task], jobs: int) -> Iterator[Task]:
        """Each task again, with the test that killed the mutant, if one did."""
        global _judge
        _judge = self
        with multiprocessing.get_context("fork").Pool(jobs) as pool:
            yield from pool.imap_unordered(_try, tasks, chunksize=10)

    def killer(self, mutant: Mutant, likely: str | None, harmless: set[tuple[str, str]]) -> str | None:
        """A test that fails, or does not end, with the mutant and passes without it. `harmless` gains the others."""
        order = [name for name in self._by_promise(mutant, likely) if self._version(name) not in harmless]
        passed, failed = self._run(mutant, order) if order else (0, False)
        harmless.update(map(self._version, order[:passed]))
        if not failed:
            return None
        name = order[passed]
        if self._is_cut_short(name) and not all(self._run(mutant, [name])[1] for _ in range(2)):
            harmless.add(self._version(name))  # it failed only because of where it was interrupted
            return self.killer(mutant, likely, harmless)
        if name not in self.controlled and self._run(None, [name])[1]:
            del self.tests[name]
            return self.killer(mutant, likely, harmless)
        self.controlled.add(name)
        self.kills[mutant.file][name] += 1
        return name

    def _by_promise(self, mutant: Mutant, likely: str | None) -> list[str]:
        """The tests that reach it. First come the quick, those that have killed, and those that reach rare lines."""
        file, kills = str(KERNEL / mutant.file), self.kills[mutant.file]
        promise = {name: 1.0 + 9 * kills[name] for line in mutant.lines for name in self.reaching[file, line]}
        for line in range(mutant.lines.start, mutant.lines.stop + 3):
            for name in promise.keys() & self.reaching[file, line]:
                promise[name] += 300 / len(self.reaching[file, line])
        names = {*promise, likely} & self.tests.keys()
        return sorted(names, key=lambda name: (name != likely, self.traces[name].seconds / promise.get(name, 1), name))

    def _is_cut_short(self, name: str) -> bool:
        return self.traces[name].seconds > SLOW * 0.8

    def _version(self, name: str) -> tuple[str, str]:
        return name, self.tests[name].version

    def _run(self, mutant: Mutant | None, names: Sequence[str]) -> tuple[int, bool]:
        """How many tests passed in the time allowed, and whether the next one failed."""
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                self._in_child(mutant, names, writing)
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, "rb") as pipe:
            progress = pipe.read()
        os.waitpid(child, 0)
        if not progress:
            raise RuntimeError(f"{mutant} could not be put in place")
        return progress.count(b"."), not progress.endswith(b"$")

    def _in_child(self, mutant: Mutant | None, names: Sequence[str], pipe: int) -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        if mutant:
            install(mutant)
        os.write(pipe, b"^")
        for name in names:
            if time.process_time() > self.seconds:
                break
            test, seconds = self.tests[name], self.traces[name].seconds
            signal.setitimer(signal.ITIMER_PROF, 1 + 4 * seconds)  # ends the process
            if not (passes_for(test, SLOW / 2) if self._is_cut_short(name) else test.passes()):
                return
            os.write(pipe, b".")
        os.write(pipe, b"$")
