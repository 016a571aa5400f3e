"""Runs a peer on a statement, each of its settings in a process of its own."""

from __future__ import annotations

import math
import os
import resource
import signal
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from .jobs import Job, Peer
from .statements import (
    Unsupported,
)

PROBE_SHARE = 1 / 20  # share of the limit that every setting gets at first
MEMORY_BYTES = 6 << 30
WALL_FACTOR = 10  # a process that uses no CPU is still stopped in the end


@dataclass
class Result:
    verdict: str
    solve_cpu: float | None = None
    process_cpu: float | None = None
    setting: str = ""
    detail: str = ""


def run_job(peer: Peer, exe: str, job: Job, limit: float) -> Result:
    """Run one setting in a fresh process and folder, with ``limit`` CPU seconds to solve."""
    allowance = limit + peer.startup

    def confine() -> None:
        signal.setitimer(signal.ITIMER_PROF, allowance)  # counts CPU time and survives exec
        hard = math.ceil(allowance) + 1  # for peers that catch the timer's signal
        resource.setrlimit(resource.RLIMIT_CPU, (hard, hard))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        Path(folder, job.filename).write_text(job.text)
        process = subprocess.Popen(
            [exe, *job.arguments, job.filename],
            cwd=folder,
            env={
                **os.environ,
                "PYTHONPATH": str(Path(__file__).parents[2]),
                "OMP_NUM_THREADS": "1",
                "OPENBLAS_NUM_THREADS": "1",
            },
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            preexec_fn=confine,
        )
        watchdog = threading.Timer(WALL_FACTOR * allowance + 10, process.kill)
        watchdog.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            watchdog.cancel()
            watchdog.join()
            process.kill()  # does nothing unless we were interrupted
        log.seek(0)
        output = log.read().decode(errors="replace").replace(folder, ".")
    total = round(usage.ru_utime + usage.ru_stime, 6)
    if -process.returncode in (signal.SIGPROF, signal.SIGXCPU, signal.SIGKILL):
        return Result("timeout", None, total, job.setting)
    verdict, seconds, detail = peer.read(output, process.returncode)
    seconds = total if seconds is None else round(min(seconds, total), 6)
    return Result(verdict, seconds, total, job.setting, detail)


def run_statement(peer: Peer, exe: str, text: str, limit: float) -> Result:
    """Try a peer's settings on one statement and keep the fastest conclusive one."""
    try:
        jobs = peer.jobs(text)
    except Unsupported as reason:
        return Result("unsupported", detail=str(reason))
    except (ArithmeticError, LookupError, RecursionError, ValueError) as error:
        return Result("unsupported", detail=f"cannot translate: {error!r}"[:200])
    best: Result | None = None
    latest: dict[Job, Result] = {}

    def attempt(job: Job, seconds: float) -> None:
        nonlocal best
        if best is not None:
            seconds = min(seconds, best.solve_cpu or 0)
        result = latest[job] = run_job(peer, exe, job, seconds)
        if result.verdict in ("proved", "refuted") and (
            best is None or (result.solve_cpu or 0) < (best.solve_cpu or 0)
        ):
            best = result

    for job in jobs:
        attempt(job, limit * PROBE_SHARE if len(jobs) > 1 else limit)
    if best is None and len(jobs) > 1:
        unfinished = [job for job in jobs if latest[job].verdict == "timeout"]
        for job in unfinished[:1]:
            attempt(job, limit)
    result = best or max(latest.values(), key=lambda r: r.process_cpu or 0)
    if (result.solve_cpu or 0) > limit:
        result = Result("timeout", None, result.process_cpu, result.setting)
    return result
