"""Whole processes under faults. VERIFY_KILLS sets how many times an audit, and a worker, is killed."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from verify.certificates.checking import replay

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and limits on resources")

KILLS = int(os.environ.get("VERIFY_KILLS", "4"))
CHECKS = 24
AUDIT = f"""
from verify import Paper
paper = Paper("toy")
for n in range({CHECKS - 2}):
    paper.check(f"({{n}})", f"x^2 + {{n}} >= x - 1 for x in [0, 2]")
paper.erratum("Lemma 1", printed="x < 1 for x in [0, 1]", repaired="log(x) <= x - 1 for x in (0, oo)")
"""


@contextmanager
def running(*arguments, module="verify", **options):
    """In a process group of its own, which ends with the block."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **options}
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def finished(*arguments, **options):
    with running(*arguments, **options) as process:
        output = process.communicate()[0]
    return process.returncode, output


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder, "toy").glob("[!.]*")}


def workers_of(process):
    return wait_until(psutil.Process(process.pid).children)


def have_ended(processes):
    def has_ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return wait_until(lambda: all(map(has_ended, processes)))


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    path = tmp_path_factory.mktemp("faults") / "audit.py"
    path.write_text(AUDIT)
    return path


@pytest.fixture(scope="module")
def clean(audit):
    assert finished("audit", audit, "--out", audit.parent, "--jobs", 1)[0] == 0
    return contents(audit.parent)


def test_an_audit_killed_at_any_moment_loses_nothing_and_the_next_carries_on(audit, clean, tmp_path):
    rng = random.Random(0)
    for _ in range(KILLS):
        for name in list(contents(tmp_path))[CHECKS // 2 :]:
            (tmp_path / "toy" / name).unlink()
        before = contents(tmp_path)
        with running("audit", audit, "--out", tmp_path, "--jobs", 2) as process:
            workers = workers_of(process)
            wait_until(lambda before=before: contents(tmp_path) != before)
            time.sleep(rng.random() ** 2 / 5)
            process.kill()
            assert have_ended(workers)
        assert before.items() <= contents(tmp_path).items() <= clean.items()
    kept = len(set(contents(tmp_path)) - {"SUMMARY.md"})
    status, output = finished("audit", audit, "--out", tmp_path)
    assert status == 0 and f"{kept} certificates replayed" in output and contents(tmp_path) == clean


def test_a_worker_that_aborts_costs_at_most_its_check_until_the_next_run(audit, clean, tmp_path):
    rng = random.Random(0)
    with running("audit", audit, "--out", tmp_path, "--jobs", 1) as process:
        for _ in range(min(KILLS, CHECKS // 2)):
            worker = workers_of(process)[0]
            time.sleep(rng.random() / 20)
            worker.send_signal(signal.SIGABRT)
            wait_until(lambda worker=worker: not worker.is_running())
        assert "its worker died" in process.communicate()[0] and process.returncode == 3
    assert sum(text != clean[name] for name, text in contents(tmp_path).items()) <= KILLS + 1
    assert finished("audit", audit, "--out", tmp_path)[0] == 0 and contents(tmp_path) == clean


def test_a_write_that_fails_midway_leaves_the_old_certificate_whole(audit, clean, tmp_path):
    import resource

    def with_no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    finished("audit", audit, "--out", tmp_path, "--only", "(1)")
    edited = tmp_path / "audit.py"
    edited.write_text(AUDIT.replace("[0, 2]", "[0, 3]"))
    no_bytecode = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    status, output = finished(
        "audit", edited, "--out", tmp_path, "--only", "(1)", preexec_fn=with_no_room, env=no_bytecode
    )
    assert status == 2 and "eq-1.json: File too large" in output and "Traceback" not in output
    assert os.listdir(tmp_path / "toy") == ["eq-1.json"] and contents(tmp_path)["eq-1.json"] == clean["eq-1.json"]


def test_two_audits_into_one_folder_give_what_one_gives(audit, clean, tmp_path):
    command = ("audit", audit, "--out", tmp_path, "--jobs", 1)
    with running(*command) as first, running(*command) as second:
        while first.poll() is None or second.poll() is None:
            assert contents(tmp_path).items() <= clean.items()
            time.sleep(0.05)
    assert (first.returncode, second.returncode) == (0, 0)
    assert contents(tmp_path) == clean and len(os.listdir(tmp_path / "toy")) == len(clean)


def test_ctrl_c_stops_a_busy_audit_and_its_workers(tmp_path):
    (tmp_path / "audit.py").write_text(
        "from pathlib import Path\nfrom verify import Paper\npaper = Paper('toy')\n"
        "paper.computation('(1)', lambda: Path('begun').touch() or str(sum(range(10**15))), timeout=1000)"
    )
    with running("audit", "audit.py", cwd=tmp_path) as process:
        workers = workers_of(process)
        wait_until((tmp_path / "begun").exists)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[0], process.returncode) == ("verify: interrupted\n", 130)
        assert not any(worker.is_running() for worker in workers)


def test_ctrl_c_is_not_lost_in_a_destructor(tmp_path):
    (tmp_path / "audit.py").write_text(
        "import signal, time, weakref\nweakref.finalize(set(), signal.raise_signal, signal.SIGINT)\ntime.sleep(20)"
    )
    assert finished("audit", "audit.py", cwd=tmp_path) == (130, "verify: interrupted\n")


@pytest.mark.parametrize(
    ("arguments", "statuses", "words"),
    [
        (["prove", "9^9^9^9 > 0"], (0,), "proved"),
        (["prove", "floor(9^9^9^9) == 1", "--timeout", "0.5"], (1, 3), ""),
        (["prove", "factorial(10^30) < 0"], (1,), "refuted"),
        (["prove", "(" * 60_000 + "1" + ")" * 60_000 + " > 0"], (2,), "may nest"),
        (["grid", "x + y + z > -1 for x, y, z in [0, 1]", "--points", 10**15], (2,), "may have"),
    ],
    ids=["tower", "floor", "factorial", "brackets", "grid"],
)
def test_huge_input_gets_an_answer_or_a_refusal_in_bounded_memory(arguments, statuses, words):
    import resource

    status, output = finished(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)))
    assert status in statuses and words in output and "worker" not in output and "error" not in output


def test_a_malformed_address_is_bad_input():
    pytest.importorskip("distributed")
    status, output = finished("prove", "2 > 1", "--scheduler", "bogus://")
    assert status == 2 and "unknown address scheme" in output and "Traceback" not in output


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def test_a_cluster_that_loses_a_worker_writes_the_same_bytes(audit, clean, tmp_path):
    distributed = pytest.importorskip("distributed")
    port = free_port()
    address, quiet = f"tcp://127.0.0.1:{port}", {"module": "dask", "stdout": subprocess.DEVNULL, "cwd": tmp_path}
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        scheduler = stack.enter_context(running("scheduler", "--port", port, *loopback, **quiet))
        joining = ("worker", address, "--nthreads", 1, "--no-nanny", *loopback)
        victim, _ = [stack.enter_context(running(*joining, **quiet)) for _ in range(2)]
        with distributed.Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        with running("audit", audit, "--out", tmp_path, "--scheduler", address) as process:
            wait_until(lambda: contents(tmp_path))
            orphans = workers_of(victim)
            assert len(contents(tmp_path)) < CHECKS
            victim.kill()
            output = process.communicate()[0]
        assert process.returncode == 0, output
        assert contents(tmp_path) == clean and have_ended(orphans)
        (tmp_path / "rows.txt").write_text("2 > 1\n1 > 2\n1 >")
        status, output = finished("prove", "--file", tmp_path / "rows.txt", "--scheduler", address)
        assert status == 2 and all(f"1 {word}" in output for word in ("proved", "refuted", "bad"))
        (tmp_path / "rows.txt").write_text("2 > 1\n" * 100_000)
        with running("prove", "--file", tmp_path / "rows.txt", "--scheduler", address) as process:
            process.stdout.readline()
            scheduler.kill()
            output = process.communicate()[0]
        assert process.returncode == 2 and output.endswith("was lost\n") and "Traceback" not in output
    assert all(replay(text.decode()) for name, text in clean.items() if name.endswith(".json"))
