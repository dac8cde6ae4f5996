"""Planning a build and carrying it out, here or on an executor."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gamechest._core import tables
from gamechest.core.errors import TableError
from gamechest.core.limits import Limits
from gamechest.core.progress import Progress
from gamechest.core.resources import Resources
from gamechest.tables.costs import Cost, cost_of, refuse_unless_it_fits
from gamechest.tables.native import Run, open_tables, pass_on_warnings

if TYPE_CHECKING:
    from concurrent.futures import Executor

_LEAST_PIECES_ANNOUNCED = 7


class Plan(NamedTuple):
    """The rings to build. Those of one wave need only earlier waves."""

    waves: list[list[int]]
    cost: Cost


class Builder:
    """Builds one game's tables. `wanted` is a number of pieces, or some rings."""

    def __init__(
        self, game_id: str, native: tables.GameTables, resources: Resources, distances: bool = True
    ) -> None:
        self._game_id = game_id
        self._native = native
        self._resources = resources
        self._distances = distances
        self.folder = Path(os.fsdecode(native.folder(distances)))

    def plan(self, wanted: int | Sequence[int], seconds: float | None = None) -> Plan | None:
        """What is missing or damaged, or `None` if the time ran out before that was known."""
        found = self._native.plan(self._distances, wanted, Run(seconds=seconds))
        pass_on_warnings(self._native)
        if found is None:
            return None
        waves, entries, memory = found
        files = sum(map(len, waves))
        return Plan(
            waves, cost_of(files, entries, memory, self._distances, self._resources.threads)
        )

    def build(
        self, wanted: int | Sequence[int], pieces: int, limits: Limits, must_save: bool
    ) -> bool:
        """Build on this process's threads. Returns whether the time sufficed."""
        plan = self.plan(wanted, limits.seconds_left())
        if plan is None or not plan.waves:
            return plan is not None
        refuse_unless_it_fits(plan.cost, self._resources.memory, self.folder, must_save)
        with self._progress(plan, pieces) as progress:
            run = Run(self._resources.threads, limits.seconds_left(), progress)
            try:
                return self._native.build(self._distances, plan.waves, must_save, run)
            finally:
                pass_on_warnings(self._native)

    def build_on(self, executor: Executor, pieces: int, threads: int) -> None:
        """Hand out one ring at a time to workers that share the folder, with `threads` each."""
        from concurrent.futures import as_completed
        from uuid import uuid4

        plan = self.plan(pieces)
        assert plan is not None
        refuse_unless_it_fits(plan.cost, self._resources.memory, self.folder, must_save=True)
        resources = self._resources._replace(threads=threads, progress=False)
        job = _Job(self._game_id, self._distances, resources, uuid4().hex)
        done = 0
        with self._progress(plan, pieces) as progress:
            for wave in plan.waves:
                futures = [executor.submit(_build_ring, job, ring) for ring in wave]
                try:
                    for future in as_completed(futures):
                        future.result()
                        progress(done := done + 1, plan.cost.files)
                except BaseException:
                    for future in futures:
                        future.cancel()
                    _tables_of.cache_clear()
                    raise
                if wave is plan.waves[0]:
                    self._check_that_folder_is_shared(wave)
        _tables_of.cache_clear()
        self._check_that_folder_is_shared(pieces)

    def _check_that_folder_is_shared(self, wanted: int | Sequence[int]) -> None:
        if (left := self.plan(wanted)) and left.waves:
            raise TableError(f"the workers' tables are not in {self.folder}: they must share it")

    def _progress(self, plan: Plan, pieces: int) -> Progress:
        progress = Progress(f"building {self._game_id} tables", self._resources.progress)
        if pieces >= _LEAST_PIECES_ANNOUNCED and plan.waves:
            progress.announce(f"building {plan.cost}")
        return progress


class _Job(NamedTuple):
    game_id: str
    distances: bool
    resources: Resources
    token: str  # Tells builds apart, since the folder may change between them.


@lru_cache(maxsize=1)
def _tables_of(job: _Job) -> tables.GameTables:
    """A worker keeps its tables from one task to the next."""
    return open_tables(job.game_id, job.resources)


def _build_ring(job: _Job, ring: int) -> None:
    _tables_of(job).build(job.distances, [[ring]], True, Run(job.resources.threads))
