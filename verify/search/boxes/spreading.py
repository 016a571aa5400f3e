"""Grows the subtrees of one large tree on several workers.

A cut depends only on its box and its depth, so the tree is the same however the work is shared out.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

from ...budget import Budget
from ...kernel.boxes.engines import replay_threads
from ...kernel.boxes.tape import Tape
from ...kernel.clock import charge, cpu_seconds
from .growers import Grower, Limits, Progress, Waiting
from .growth import FINISHED, PAUSED

_SHALLOWEST = 4  # of the boxes that a task leaves, so many become tasks of their own; the others stay together
_TASK_SECONDS = 60  # a backstop, as the size of a task is counted in nodes


class _Pool(NamedTuple):
    jobs: int
    scheduler: str | None = None


class _Part(NamedTuple):
    place: tuple[int, ...]  # the parts of a tree follow each other in the order of their places
    boxes: list[Waiting]


_pool = ContextVar("pool", default=_Pool(1))  # noqa: B039 (it is immutable)


@contextmanager
def spreading(jobs: int, scheduler: str | None = None) -> Iterator[None]:
    """Within it, large trees grow on so many processes, or on a Dask cluster, and are replayed on so many threads."""
    pool, threads = _pool.set(_Pool(jobs, scheduler)), replay_threads.set(jobs)
    try:
        yield
    finally:
        _pool.reset(pool)
        replay_threads.reset(threads)


def grow_tree(grower: Grower, budget: Budget, limits: Limits) -> Progress:
    """Small trees never leave this process."""
    if _pool.get() == _Pool(1):
        return grower.finish(budget, limits)
    start = grower.finish(budget, limits._replace(nodes=min(limits.nodes, grower.task_size)))
    if start.status != PAUSED or budget.left <= 0 or not limits.allow(len(start.tree), start.deep_nodes):
        return start
    return _spread(grower.w.tape, start, _parts((), grower.waiting()), budget, limits)


def _spread(tape: Tape, start: Progress, parts: list[_Part], budget: Budget, limits: Limits) -> Progress:
    from ...workers import Stopped, Workers

    trees, nodes, deep_nodes = {tuple[int, ...](): start.tree}, len(start.tree), start.deep_nodes
    jobs, scheduler = _pool.get()
    spent = 0.0
    try:
        with Workers(jobs, scheduler) as workers:
            while parts:
                tasks, parts = sorted(parts, key=lambda part: part.boxes[-1].depth), []  # the largest first
                for part, outcome in workers.map(partial(_grow_part, tape), tasks, _TASK_SECONDS):
                    if isinstance(outcome, Stopped):  # Its worker was lost.
                        outcome = _grow_part(tape, part)
                    progress, waiting, seconds = outcome
                    nodes, deep_nodes = nodes + len(progress.tree), deep_nodes + progress.deep_nodes
                    spent += seconds
                    if progress.status not in (PAUSED, FINISHED):
                        return progress
                    if spent >= budget.left or not limits.allow(nodes, deep_nodes):
                        return start._replace(deep_nodes=deep_nodes)
                    trees[part.place] = progress.tree
                    parts += _parts(part.place, waiting)
    finally:
        charge(spent if scheduler else 0.0)  # The clock counts local workers once they have ended.
    return start._replace(status=FINISHED, tree="".join(trees[place] for place in sorted(trees)))


def _parts(place: tuple[int, ...], waiting: list[Waiting]) -> list[_Part]:
    groups = [waiting[:-_SHALLOWEST], *([box] for box in waiting[-_SHALLOWEST:])]
    return [_Part((*place, index), group) for index, group in enumerate(groups) if group]


def _grow_part(tape: Tape, part: _Part) -> tuple[Progress, list[Waiting], float]:
    start = cpu_seconds()
    grower = Grower(tape, part.boxes, in_doubles=True)
    progress = grower.finish(Budget(_TASK_SECONDS), Limits(grower.task_size))
    return progress, grower.waiting(), cpu_seconds() - start
