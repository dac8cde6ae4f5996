"""Searches that run beside the board, so that it answers while the engine thinks."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from gamechest.core.resources import Resources
from gamechest.solvers.solver import Solver

Result = TypeVar("Result")


class _Cancelled(Exception):
    pass


class Job(threading.Thread, Generic[Result]):
    """Runs `work`, which gives better and better results, until it ends or is cancelled.

    It touches nothing of its owner's, who calls `deliver` to have the latest result passed on.
    """

    def __init__(
        self,
        activity: str,
        work: Callable[[], Iterable[Result]],
        take: Callable[[Result], object],
        pause: float = 0,
    ) -> None:
        super().__init__(name="gamechest board", daemon=True)
        self.activity = self._own_activity = activity
        self._work, self._take, self._pause = work, take, pause
        self._results: list[Result] = []
        self._error: Exception | None = None
        self._cancelled = threading.Event()

    def run(self) -> None:
        try:
            if self._cancelled.wait(self._pause):
                return
            for result in self._work():
                self._results.append(result)
                if self._cancelled.is_set():
                    return
        except _Cancelled:
            pass
        except Exception as error:
            self._error = error

    def cancel(self) -> None:
        """Stop the search at its next report of progress."""
        self._cancelled.set()

    def deliver(self) -> bool:
        """Whether the job has ended. Raises whatever ended it."""
        has_ended = not self.is_alive()
        while self._results:
            self._take(self._results.pop(0))
        if has_ended and self._error is not None:
            raise self._error
        return has_ended

    def hear(self, label: str, done: float, total: float) -> None:
        """The solver's report of progress, on this job's own thread."""
        if self._cancelled.is_set():
            raise _Cancelled
        is_building = label.startswith("building") and total
        self.activity = self._own_activity + (
            f": {label}, {done / total:.0%}" if is_building else ""
        )


def interruptible(solver: Solver) -> Solver:
    """A solver with the same settings, whose calls stop when their `Job` is cancelled."""
    return _solver_with(solver.resources._replace(progress=_report))


@lru_cache(maxsize=1)  # A notebook keeps every widget, and they must not each hold a search.
def _solver_with(resources: Resources) -> Solver:
    solver = Solver()
    solver.resources = resources
    return solver


def _report(label: str, done: float, total: float) -> None:
    if isinstance(job := threading.current_thread(), Job):
        job.hear(label, done, total)
