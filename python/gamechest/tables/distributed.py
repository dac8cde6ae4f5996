"""Building tables on an executor whose workers share the cache folder."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import Executor, as_completed
from functools import lru_cache
from typing import NamedTuple
from uuid import uuid4

from gamechest._core import tables
from gamechest._core.engine import Engine
from gamechest.core.errors import TableError
from gamechest.core.game import Game
from gamechest.core.resources import Resources
from gamechest.tables.native import open_engine, watching


class _Job(NamedTuple):
    game: Game
    metric: tables.Metric
    resources: Resources
    token: str  # Tells builds apart, since the folder may change between them.


def build_on(
    executor: Executor, game: Game, pieces: int, metric: tables.Metric, resources: Resources
) -> None:
    """Hand out one slice at a time. The slices of one wave need only earlier waves."""
    engine = open_engine(game, resources)
    job = _Job(game, metric, resources._replace(progress=False), uuid4().hex)
    with watching(engine, resources) as progress:

        def check_that_folder_is_shared(wanted: int | Sequence[int]) -> None:
            if tables.plan(engine, metric, wanted, False, progress)[0]:
                folder = os.fsdecode(tables.folder(engine, metric))
                raise TableError(f"the workers' tables are not in {folder}: they must share it")

        waves, _ = tables.plan(engine, metric, pieces, True, progress)
        done, total = 0, sum(map(len, waves))
        try:
            for wave in waves:
                futures = [executor.submit(_build_slice, job, number) for number in wave]
                try:
                    for future in as_completed(futures):
                        future.result()
                        progress.report(f"building {game.id} tables", done := done + 1, total)
                finally:
                    for future in futures:
                        future.cancel()
                if wave is waves[0]:
                    check_that_folder_is_shared(wave)
        finally:
            _engine_of.cache_clear()
        check_that_folder_is_shared(pieces)


@lru_cache(maxsize=1)
def _engine_of(job: _Job) -> Engine:
    """A worker keeps its tables from one task to the next."""
    return open_engine(job.game, job.resources)


def _build_slice(job: _Job, number: int) -> None:
    tables.build_slice(_engine_of(job), job.metric, number)
