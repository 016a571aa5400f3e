import faulthandler
import os
import signal
import sys
import time

import pytest

from verify.workers import Stopped, Workers, local

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the test module by fork")


def misbehave(how):
    if how == "abort":
        faulthandler.disable()
        os.abort()
    if how == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if how == "exit":
        sys.exit(4)
    if how == "raise":
        raise KeyError("lost")
    if how == "memory":
        raise MemoryError
    if how == "sleep":
        time.sleep(60)
    if how == "flint":
        from flint import arb, ctx

        ctx.prec = 3_000_000
        arb(2).sqrt().gamma()
    if how == "print":
        print("noise")
        os.write(1, b"more noise")
    return how


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ("abort", "its worker died (Aborted)"),
        ("killed", "its worker died (Killed)"),
        ("exit", "internal error: SystemExit"),
        ("raise", "internal error: KeyError: 'lost' (test_workers.py, line"),
        ("memory", "it ran out of memory"),
        ("flint", "it ran past the time limit"),
    ],
)
def test_a_task_that_fails_is_stopped_with_the_reason_and_the_others_go_on(how, reason, monkeypatch):
    monkeypatch.setattr(local, "_CPU_SLACK", 0.3)
    with Workers(1) as workers:
        outcomes = dict(workers.map(misbehave, ["before", how, "after"], 0.01))
    assert (outcomes["before"], outcomes["after"]) == ("before", "after")
    assert isinstance(outcomes[how], Stopped)
    assert outcomes[how].reason.startswith(reason)


def test_a_task_that_sleeps_is_stopped_by_the_clock(monkeypatch):
    monkeypatch.setattr(local, "_WALL_SLACK", 0.3)
    with Workers(1) as workers:
        assert dict(workers.map(misbehave, ["sleep"], 0.001))["sleep"].reason.startswith("it hung")


def process_id(_):
    return os.getpid()


def test_a_worker_killed_while_idle_costs_no_task():
    with Workers(1) as workers:
        for _ in range(5):
            outcomes = [outcome for _, outcome in workers.map(process_id, range(3), 1)]
            assert all(isinstance(outcome, int) for outcome in outcomes)
            os.kill(outcomes[-1], signal.SIGKILL)


def test_a_worker_is_replaced_after_many_tasks(monkeypatch):
    monkeypatch.setattr(local, "_TASKS_A_PROCESS", 3)
    with Workers(1) as workers:
        assert len({outcome for _, outcome in workers.map(process_id, range(9), 1)}) == 3


def test_what_a_task_prints_stays_off_standard_output(capfd):
    with Workers(1) as workers:
        list(workers.map(misbehave, ["print"], 1))
    assert capfd.readouterr().out == ""


def test_tasks_are_read_only_a_few_ahead():
    taken = []
    tasks = (taken.append(n) or n for n in range(1000))
    with Workers(2) as workers:
        next(workers.map(misbehave, tasks, 1))
    assert len(taken) <= 4


def test_leaving_the_block_kills_a_running_task():
    with Workers(1) as workers:
        [(_, worker)] = workers.map(process_id, [0], 1)
        next(workers.map(misbehave, ["quick", "sleep"], 10))
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
