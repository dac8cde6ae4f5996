"""Building tables on an executor whose workers share the cache folder."""

from __future__ import annotations

import os
from concurrent.futures import Executor, as_completed
from pathlib import Path
from uuid import uuid4

from gamechest._core import tables
from gamechest.core.errors import TableError
from gamechest.tables import worker
from gamechest.tables.native import open_engine, watching
from gamechest.tables.request import Request
from gamechest.tables.shared_folder import marked, wait_until


def build_on(executor: Executor, request: Request) -> None:
    """Hand out one slice at a time. The slices of one wave need only earlier waves."""
    game, metric, extent, resources = request
    engine = open_engine(game, resources)
    folder = Path(os.fsdecode(tables.folder(engine, metric)))
    not_shared = TableError(f"the workers' tables are not in {folder}: they must share it")
    token = uuid4().hex
    with watching(engine, resources) as progress:
        waves, _ = tables.plan(engine, metric, extent, True, progress)
        if not waves:
            return
        done, total = 0, sum(map(len, waves))
        with marked(folder, token) as marker:
            job = worker.Job(game, metric, resources._replace(progress=False), token, marker)
            futures = []
            try:
                for wave in waves:
                    futures = [executor.submit(worker.build_slice, job, number) for number in wave]
                    for future in as_completed(futures):
                        if not future.result():
                            raise not_shared
                        progress.report(f"building {game.id} tables", done := done + 1, total)
            finally:
                for future in futures:
                    future.cancel()
                worker.kept.release()  # The workers may be threads of this process.

        def all_are_seen() -> bool:
            return not tables.plan(engine, metric, extent, False, progress)[0]

        if not wait_until(all_are_seen, folder):
            raise not_shared
