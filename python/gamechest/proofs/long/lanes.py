"""Running tasks side by side, on this machine's threads or on a Dask cluster's.

A lane is one thread with a solver of its own. It has one task at a time, so that each task is
chosen as late as can be, and finds what the lane's last tasks left in the solver.
"""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import uuid4

from gamechest.core.checks import optional_module, quoted
from gamechest.core.game import Game
from gamechest.core.resources import Resources
from gamechest.proofs.long import worker

_LEAST_LANE_MEMORY = 250 * 10**6
_WATCH_SECONDS = 0.25
_GRACE_SECONDS = 1.0  # For tasks that were stopped by the deadline to report.
_MOST_LOSSES = 3  # Of one task, each after Dask's own retries.


class Task(NamedTuple):
    """A call for `worker.perform`, and what to do with its result and its seconds."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    take: Callable[[Any, float], None]
    losses: int = 0


class Lanes(ABC):
    """A context manager. Leaving it stops the tasks in hand and drops the solvers."""

    _lost_work: tuple[type[BaseException], ...] = ()

    def __init__(self, game: Game, resources: Resources) -> None:
        folder = resources.cache / game.id
        self._token = uuid4().hex
        self._resources = resources._replace(progress=False)
        self._tables = folder if folder.is_dir() else None
        self._running: dict[Future[Any], tuple[str, Task]] = {}
        self._lost: list[Task] = []

    @abstractmethod
    def names(self) -> dict[str, int]:
        """The lanes that there are now, each with the number that share its process."""

    @abstractmethod
    def _submit(self, job: worker.Job, task: Task) -> Future[Any]: ...

    @abstractmethod
    def _dismiss(self) -> None: ...

    def run(
        self,
        next_task: Callable[[str], Task | None],
        is_finished: Callable[[], bool],
        deadline: float | None,
    ) -> bool:
        """Keep the lanes busy until the work is finished, or return `False` at the deadline.

        Tasks that are left running stay so, and the next call takes their results.
        """
        lost = self._lost
        while not is_finished():
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                if not self._running or left < -_GRACE_SECONDS:
                    return False
            else:
                busy = {lane for lane, _ in self._running.values()}
                for lane, sharing in self.names().items():
                    if lane not in busy and (task := lost.pop() if lost else next_task(lane)):
                        job = worker.Job(
                            self._token, lane, sharing, self._resources, self._tables, left
                        )
                        self._running[self._submit(job, task)] = lane, task
            if not self._running:
                time.sleep(_WATCH_SECONDS)  # A cluster may have no workers for a while.
            for future in wait(self._running, _WATCH_SECONDS, FIRST_COMPLETED).done:
                lost += self._collect(future)
        return True

    def _collect(self, future: Future[Any]) -> list[Task]:
        """Take a task's result, or return the task to be run again."""
        _, task = self._running.pop(future)
        try:
            result = future.result()
        except self._lost_work as error:
            if task.losses + 1 < _MOST_LOSSES:
                return [task._replace(losses=task.losses + 1)]
            raise BrokenExecutor(
                "one task was lost again and again, as it would be if it ended its workers for "
                "lack of memory: give the solver less memory"
            ) from error
        task.take(*result)
        return []

    def start_afresh(self) -> None:
        """Stop the tasks in hand, and drop the solvers."""
        for future in self._running:
            future.cancel()
        self._dismiss()
        self._token = uuid4().hex
        self._running, self._lost = {}, []

    def __enter__(self) -> Lanes:
        return self

    def __exit__(self, *exception: object) -> None:
        self.start_afresh()


class _ThreadLanes(Lanes):
    def __init__(self, game: Game, resources: Resources) -> None:
        super().__init__(game, resources)
        self._count = max(min(resources.threads, resources.memory // _LEAST_LANE_MEMORY), 1)
        self._executor = ThreadPoolExecutor(self._count)

    def names(self) -> dict[str, int]:
        return {str(number): self._count for number in range(self._count)}

    def _submit(self, job: worker.Job, task: Task) -> Future[Any]:
        return self._executor.submit(worker.perform, job, task.function, *task.arguments)

    def _dismiss(self) -> None:
        worker.dismiss(self._token)
        wait(self._running)

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        self._executor.shutdown()


class _DaskLanes(Lanes):
    _SECONDS_BETWEEN_ROLL_CALLS = 2.0

    def __init__(self, game: Game, resources: Resources, client: Any) -> None:
        super().__init__(game, resources)
        self._client = client
        self._lost_work = (optional_module("distributed", "dask").KilledWorker, CancelledError)
        self._names: dict[str, int] = {}
        self._next_roll_call = 0.0

    def names(self) -> dict[str, int]:
        if not self._names or time.monotonic() >= self._next_roll_call:
            if self._client.status != "running":
                raise BrokenExecutor("the Dask client has lost its scheduler")
            self._names = {
                f"{address} {number}": threads
                for address, threads in sorted(self._client.nthreads().items())
                for number in range(threads)
            }
            self._next_roll_call = time.monotonic() + self._SECONDS_BETWEEN_ROLL_CALLS
        return self._names

    def _submit(self, job: worker.Job, task: Task) -> Future[Any]:
        address = job.lane.rpartition(" ")[0]
        executor = self._client.get_executor(
            workers=[address], allow_other_workers=True, pure=False
        )
        future: Future[Any] = executor.submit(_perform_packed, _Packed(job, task))
        return future

    def _dismiss(self) -> None:
        # The workers' own timer does this for a client that can't reach them.
        with suppress(OSError, RuntimeError):
            if self._client.status == "running":
                self._client.run(worker.dismiss, self._token, on_error="ignore")


class _Packed:
    """Keeps Dask from looking inside the arguments, where it takes tuples for tasks and keys."""

    def __init__(self, job: worker.Job, task: Task) -> None:
        self.arguments: tuple[Any, ...] = (job, task.function, *task.arguments)


def _perform_packed(packed: _Packed) -> tuple[Any, float]:
    return worker.perform(*packed.arguments)


def check_client(client: Any) -> None:
    """Raise `TypeError` for what is neither `None` nor a Dask client."""
    if client is not None and not (hasattr(client, "get_executor") and hasattr(client, "nthreads")):
        raise TypeError(f"client must be a dask.distributed.Client, not {quoted(client)}")


def open_lanes(game: Game, resources: Resources, client: Any) -> Lanes:
    """The client's threads, or without one the solver's."""
    return _ThreadLanes(game, resources) if client is None else _DaskLanes(game, resources, client)
