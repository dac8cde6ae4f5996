"""Sharing a simulation's blocks out as tasks.

A running task can't be cancelled. So each returns within a moment, with what it has not done, and
that is submitted again. After Ctrl-C or an error the workers are then soon idle.
"""

from __future__ import annotations

import time
from collections.abc import Generator
from concurrent.futures import Executor, Future
from queue import SimpleQueue
from typing import Any, NamedTuple

from numpy.typing import NDArray

from gamechest.solvers.odds.sample import Sample
from gamechest.solvers.simulation.blocks import Begun, Plan

_TASK_SECONDS = 0.25
_MOST_TASKS = 1024


class Played(NamedTuple):
    """One block's totals, the plies of each of its games, and what each seat played by."""

    first_game: int
    totals: Sample
    lengths: NDArray[Any]
    policies: tuple[str, ...]


class _Task(NamedTuple):
    plan: Plan
    block_size: int
    blocks: range
    begun: Begun | None = None


def played_blocks(plan: Plan, executor: Executor | None) -> Generator[Played, None, None]:
    """Every block, in any order. What each holds depends on the plan alone."""
    size = plan.block_size()
    blocks = range(-(-plan.games // size))
    if executor is None:
        task: _Task | None = _Task(plan, size, blocks)
        while task is not None:
            played, task = _run(task)
            yield from played
        return
    pending: set[Future[Any]] = set()
    finished: SimpleQueue[Future[Any]] = SimpleQueue()

    def submit(task: _Task) -> None:
        pending.add(future := executor.submit(_run, task))
        future.add_done_callback(finished.put)

    stride = -(-len(blocks) // _MOST_TASKS)
    try:
        for first in blocks[::stride]:
            submit(_Task(plan, size, blocks[first : first + stride]))
        while pending:
            pending.remove(future := finished.get())
            played, task = future.result()
            if task is not None:
                submit(task)
            yield from played
    finally:
        for future in pending:
            future.cancel()


def _run(task: _Task) -> tuple[list[Played], _Task | None]:
    """The blocks that were finished, and the task that is left."""
    plan, size, blocks, begun = task
    played: list[Played] = []
    until = time.monotonic() + _TASK_SECONDS
    while blocks and (not played or time.monotonic() < until):
        first = blocks[0] * size
        results = plan.play(blocks[0], min(size, plan.games - first), begun, until)
        if isinstance(results, Begun):
            return played, _Task(plan, size, blocks, results)
        totals, blocks, begun = Sample(plan.position.game.players), blocks[1:], None
        totals.add(results)
        played.append(Played(first, totals, results.plies, plan.policy_names()))
    return played, _Task(plan, size, blocks) if blocks else None
