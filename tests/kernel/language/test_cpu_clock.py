"""The clock, on a process whose times and timer are simulated."""

import signal
from types import SimpleNamespace

import pytest

from verify.kernel import clock


@pytest.fixture
def process(monkeypatch):
    state = SimpleNamespace(own=1.0, children_user=20.0, children_system=300.0, timers={"cpu": (7.0, 0.5)})

    def setitimer(which, seconds, interval=0.0):
        old, state.timers[which] = state.timers[which], (seconds, interval)
        return old

    monkeypatch.setattr(clock, "_correction", 0.0)
    monkeypatch.setattr(clock, "os", SimpleNamespace(times=lambda: state))
    monkeypatch.setattr(clock, "time", SimpleNamespace(process_time=lambda: state.own))
    monkeypatch.setattr(clock, "signal", SimpleNamespace(ITIMER_PROF="cpu", setitimer=setitimer))
    return state


def test_the_time_of_children_and_of_other_machines_counts(process):
    clock.charge(1000)
    clock.charge(3000)
    assert clock.cpu_seconds() == 4321


def test_start_up_stops_the_clock_and_the_timer_even_if_it_fails(process):
    with pytest.raises(ImportError), clock.start_up():
        process.own += 5
        during = process.timers["cpu"]
        raise ImportError
    assert (clock.cpu_seconds(), during, process.timers["cpu"]) == (321, (0, 0), (7, 0.5))


def test_start_up_on_a_system_without_timers(process, monkeypatch):
    monkeypatch.setattr(clock, "signal", SimpleNamespace(SIGINT=signal.SIGINT))
    with clock.start_up():
        process.own += 5
    assert clock.cpu_seconds() == 321


def test_only_the_innermost_watcher_is_polled():
    calls = []
    with clock.watched_by(lambda: calls.append("outer")):
        with clock.watched_by(lambda: calls.append("inner")):
            clock.poll()
        clock.poll()
    clock.poll()
    assert calls == ["inner", "outer"]
