"""The tests that judge a mutant, run one at a time in this process, and the branches of the kernel that each takes."""

from __future__ import annotations

import gc
import hashlib
import importlib
import os
import pickle
import signal
import sys
import time
from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import coverage
import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).parents[2]
KERNEL = ROOT / "verify" / "kernel"
CACHE = ROOT / ".pytest_cache" / "mutation"
# The tests that call the kernel itself. Those that search for proofs are slow: certificates stand in for them.
TESTS = """
    kernel limits arrays/test_array_kernel.py language/test_statement_language.py numbers/test_closed_values.py
    numbers/test_function_ranges.py numbers/test_random_terms.py numbers/test_witness_confirmation.py
    series/test_binder_normal_forms.py series/test_binder_random.py series/test_binder_rules.py
    special/test_special_normal_forms.py speed/test_box_rules.py speed/test_doubles.py
    speed/test_doubles_as_python.py constants/test_asymptotics.py
""".split()  # noqa: SIM905
SEARCHING = ("kernel/test_random_verdicts.py", "kernel/test_forged_certificates.py")
CERTIFICATES = ("certificates", "verify/library/certificates", "tests/product/format-1")
SLOW = 0.6  # CPU seconds after which a test is stopped: a random one has by then drawn many cases
Result = TypeVar("Result")


class Test(NamedTuple):
    name: str
    version: str  # a digest of its file and of the tables that this names
    passes: Callable[[], bool]


class Trace(NamedTuple):
    passed: bool
    seconds: float
    arcs: dict[str, array[int]]  # by file, the lines from and to which it jumps, in turn: a small process forks faster
    versions: dict[str, str]  # of the kernel's files, when it was taken


class _Slow(KeyboardInterrupt):
    pass


def with_tests(work: Callable[[list[Test]], Result]) -> Result:
    """Calls `work` inside a pytest session."""
    results = []

    class Plugin:
        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            tests = [Test(item.nodeid, _version(item.path), partial(_passes, item)) for item in session.items]
            for path in sorted(path for folder in CERTIFICATES for path in (ROOT / folder).rglob("*.json")):
                tests.append(Test(str(path.relative_to(ROOT)), digest(path), partial(_replays, path)))
            for item in session.items:
                item.repr_failure = lambda *_, **__: "failed"  # a traceback costs more than most tests
            tests[0].passes()  # sets up the session's fixtures
            results.append(work(tests))
            return True

    options = [
        "-qs",
        "--assert=plain",
        "--continue-on-collection-errors",
        *(f"--ignore={ROOT / 'tests' / path}" for path in SEARCHING),
    ]
    unused = ("logging", "warnings", "cacheprovider", "unraisableexception", "faulthandler", "verify")
    options += [f"-pno:{name}" for name in unused]
    pytest.main([*options, *(str(ROOT / "tests" / path) for path in TESTS)], [Plugin()])
    return results[0]


@cache
def _version(path: Path) -> str:
    source = path.read_text("utf-8")
    return digest(path, *(table for table in sorted(path.parent.glob("*.txt")) if table.name in source))


def _passes(item: pytest.Item) -> bool:
    try:
        return not any(report.failed for report in runtestprotocol(item, log=False, nextitem=item.session))
    finally:
        item.session._setupstate.teardown_exact(item.session)


def _replays(path: Path) -> bool:
    from verify.certificates.checking import replay

    with suppress(Exception):
        return bool(replay(path.read_text("utf-8")))
    return False


def forget() -> None:
    """Empties the kernel's caches, which would hide from a test the code that it depends on."""
    for cached in _caches(len(sys.modules)):
        cached.cache_clear()


@cache
def _caches(_modules: int) -> list[Any]:
    names = [name for name in sys.modules if name.startswith("verify.") and not name.endswith("boxes.native")]
    return [value for name in names for value in vars(sys.modules[name]).values() if type(value) is type(_caches)]


@lru_cache(maxsize=1 << 12)
def digest(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def load(name: str) -> dict[Any, Any]:
    return pickle.loads((CACHE / name).read_bytes()) if (CACHE / name).exists() else {}


def save(name: str, content: object) -> None:
    """Several runs may share the cache."""
    (CACHE / name).parent.mkdir(parents=True, exist_ok=True)
    draft = CACHE / f"{name}.{os.getpid()}"
    draft.write_bytes(pickle.dumps(content))
    draft.replace(CACHE / name)


def traces_of(tests: list[Test], files: set[str], tracer: coverage.Coverage) -> dict[str, Trace]:
    """Traces each test that has changed, or reaches one of `files` that has. `tracer` gains all their branches."""
    for module in load("modules"):  # so that no mutant pays for an import
        with suppress(ImportError):
            importlib.import_module(module)
    for path in KERNEL.rglob("[a-z]*.py"):
        importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    versions = {str(path): digest(path) for path in KERNEL.rglob("*.py")}
    gc.freeze()
    tracer.stop()
    data, known = tracer.get_data(), load("traces")

    def is_current(test: Test) -> bool:
        old = known.get((test.name, test.version))
        return bool(old and old.passed) and all(
            old.versions[file] == versions[file] for file in files & old.arcs.keys()
        )

    if new := {(test.name, test.version): _trace(test, versions, tracer) for test in tests if not is_current(test)}:
        known |= new
        stored = load("traces") | new
        save("traces", {key: stored.get(key, known[key]) for key in ((test.name, test.version) for test in tests)})
        libraries = ("verify.", "sympy", "mpmath", "numpy", "scipy", "hypothesis")
        save("modules", load("modules") | dict.fromkeys(name for name in sys.modules if name.startswith(libraries)))
    gc.unfreeze()
    traces = {test.name: known[test.name, test.version] for test in tests}
    taken: dict[str, set[tuple[int, int]]] = {file: set() for file in files}
    for trace in traces.values():
        for file in files & trace.arcs.keys():
            taken[file].update(zip(trace.arcs[file][::2], trace.arcs[file][1::2], strict=True))
    data.add_arcs(taken)
    return traces


def _trace(test: Test, versions: dict[str, str], tracer: coverage.Coverage) -> Trace:
    arcs: dict[str, array[int]] = {}
    data = tracer.get_data()
    data.add_arcs = lambda taken: arcs.update(
        {file: array("h", chain(*pairs)) for file, pairs in taken.items() if pairs}
    )
    forget()
    start = time.process_time()
    tracer.start()
    passed = passes_for(test, SLOW)
    tracer.stop()
    seconds = time.process_time() - start
    tracer.get_data()
    del data.add_arcs
    return Trace(passed, seconds, arcs, versions)


def passes_for(test: Test, seconds: float) -> bool:
    """Whether it has not failed by then."""
    signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)  # again and again, since a destructor may swallow it
    try:
        return test.passes()
    except _Slow:
        return True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _stop(*_: object) -> None:
    raise _Slow
