"""The workers of a Dask scheduler. Each of their threads hands its tasks to a local pool of one process."""

from __future__ import annotations

import logging
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from .. import __version__
from ..kernel.errors import InputError
from .local import LocalPool, Stopped, describe

_PATIENCE = 10  # seconds to wait for the scheduler, and again for its first worker
_thread = threading.local()


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask", hint="install this package with its extra [cluster]") from None
        dask: Any = distributed
        self.address = address
        for name in ("distributed", "distributed.client"):  # They log tracebacks of what is reported here.
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        try:
            dask.comm.resolve_address(address)
            self._client = dask.Client(address, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            self.close()
            raise InputError(f"the scheduler at {address} has no workers") from None
        self.size: int = 2 * max(sum(self._client.nthreads().values()), 1)
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._keys: dict[Any, int] = {}

    def start(self, key: int, function: Callable[[Any], Any], task: Any, seconds: float) -> None:
        # In a partial, so that Dask does not take the task's tuples and lists for parts of its own graph.
        order = partial(_run, __version__, self._client.id, function, task, seconds)
        if self._client.status != "running":
            raise self._lost()
        future = self._client.submit(order, pure=False)
        self._keys[future] = key
        future.add_done_callback(self._finished.put)

    def finished(self, timeout: float) -> list[tuple[int, Any]]:
        try:
            future = self._finished.get(timeout=timeout)
        except Empty:
            return []
        return [(self._keys.pop(future), self._outcome(future))]

    def _outcome(self, future: Any) -> Any:
        try:
            return future.result()
        except (CancelledError, OSError):
            raise self._lost() from None
        except InputError:
            raise
        except Exception as error:  # Dask gives a task up once it has lost several workers to it.
            return Stopped(describe(error))

    def _lost(self) -> InputError:
        return InputError(f"the connection to the scheduler at {self.address} was lost")

    def close(self) -> None:
        self._client.close()


def _run(version: str, client: str, function: Callable[[Any], Any], task: Any, seconds: float) -> Any:
    if version != __version__:
        raise InputError(f"a Dask worker has verify {__version__}, and this machine has {version}")
    if not hasattr(_thread, "pool"):
        # A daemon may have no children. Ours end with their parent, which is what that rule is for.
        multiprocessing.current_process().daemon = False
        _thread.pool, _thread.client = LocalPool(1, "spawn"), client
    if _thread.client != client:  # No state of one command, such as `replay --arb`, reaches the next.
        _thread.pool.close()
        _thread.client = client
    _thread.pool.start(0, function, task, seconds)
    while not (finished := _thread.pool.finished(timeout=1)):
        pass
    return finished[0][1]
