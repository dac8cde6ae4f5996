"""The functions of `gamechest.tables`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gamechest._core import tables
from gamechest._core.engine import Engine
from gamechest.core.checks import quoted, whole_number
from gamechest.core.game import Game
from gamechest.core.progress import Progress, ProgressCallback
from gamechest.core.resources import MOST_TABLE_PIECES, Resources, checked_resources
from gamechest.tables.costs import Cost
from gamechest.tables.native import game_with_tables, open_engine, watching

if TYPE_CHECKING:
    from concurrent.futures import Executor

_Folder: TypeAlias = str | os.PathLike[str] | None
_Size: TypeAlias = float | str | None
_Shown: TypeAlias = bool | ProgressCallback | None


class SummaryRow(NamedTuple):
    """The results of one mix of material, over every placement, for the side to move.

    `longest` is the longest win in plies: 0 if there is no win, and `None` without distances.
    """

    game: str
    men: int
    kings: int
    opponent_men: int
    opponent_kings: int
    wins: int
    draws: int
    losses: int
    longest: int | None


def _checked(
    game: Game | str,
    pieces: int,
    threads: int | None,
    cache: _Folder,
    memory: _Size,
    progress: _Shown,
) -> tuple[Game, Resources]:
    """The resources' `table_pieces` is the number of pieces asked for."""
    game = game_with_tables(game)
    pieces = whole_number("pieces", pieces, 2, MOST_TABLE_PIECES)
    return game, checked_resources(cache, threads, memory, pieces, progress)


def _extent(resources: Resources, balanced: bool) -> tuple[int, bool]:
    return resources.table_pieces, bool(balanced)


def _metric(distances: bool) -> tables.Metric:
    return tables.Metric.DTW if distances else tables.Metric.WDL


@contextmanager
def _opened(game: Game, resources: Resources) -> Iterator[tuple[Engine, Progress]]:
    engine = open_engine(game, resources)
    with watching(engine, resources) as progress:
        yield engine, progress


def build(
    game: Game | str,
    pieces: int,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    cache: _Folder = None,
    memory: _Size = None,
    distances: bool = True,
    balanced: bool = False,
    progress: _Shown = None,
) -> None:
    """Build the tables of up to `pieces` pieces that are missing or damaged.

    An executor's workers must all see the cache folder at the same path. `threads` is then the
    number for each task, and 1 by default. Raises `TableError`, before it starts, if the build
    would not fit in memory or on disk.
    """
    game, resources = _checked(game, pieces, threads, cache, memory, progress)
    if executor is None:
        with _opened(game, resources) as (engine, shown):
            tables.build(engine, _metric(distances), _extent(resources, balanced), shown)
    elif callable(getattr(executor, "submit", None)):
        from gamechest.tables.distributed import build_on

        # A Dask client is not itself an executor, but has one.
        if hasattr(executor, "get_executor"):
            executor = executor.get_executor()
        each = resources._replace(threads=threads or 1)
        build_on(executor, game, _extent(resources, balanced), _metric(distances), each)
    else:
        raise ValueError(f"executor must be a concurrent.futures.Executor, not {quoted(executor)}")


def estimate(
    game: Game | str,
    pieces: int,
    *,
    threads: int | None = None,
    cache: _Folder = None,
    memory: _Size = None,
    distances: bool = True,
    balanced: bool = False,
    progress: _Shown = None,
) -> Cost:
    """The files, time, disk and memory that `build` would take, given what is built already."""
    game, resources = _checked(game, pieces, threads, cache, memory, progress)
    with _opened(game, resources) as (engine, shown):
        return Cost(
            *tables.plan(engine, _metric(distances), _extent(resources, balanced), False, shown)[1]
        )


def summary(
    game: Game | str,
    pieces: int,
    *,
    threads: int | None = None,
    cache: _Folder = None,
    memory: _Size = None,
    distances: bool = True,
    balanced: bool = False,
    progress: _Shown = None,
) -> list[SummaryRow]:
    """A row for each mix of material of up to `pieces` pieces. Builds what is missing."""
    game, resources = _checked(game, pieces, threads, cache, memory, progress)
    with _opened(game, resources) as (engine, shown):
        rows = tables.summary(engine, _metric(distances), _extent(resources, balanced), shown)
    no_win = 0 if any(row[-1] is not None for row in rows) else None
    return [SummaryRow(game.id, *row[:-1], row[-1] or no_win) for row in rows]


def verify(
    game: Game | str,
    pieces: int,
    *,
    threads: int | None = None,
    cache: _Folder = None,
    memory: _Size = None,
    distances: bool = True,
    balanced: bool = False,
    sample: int | None = None,
    seed: int = 0,
    progress: _Shown = None,
) -> None:
    """Check every checksum, and every value against its successors. Builds nothing.

    With `sample`, the values checked are those of so many stored positions, drawn by the `seed`.
    Raises `TableError`, naming the file, if a table is missing, damaged or wrong.
    """
    game, resources = _checked(game, pieces, threads, cache, memory, progress)
    size = 0 if sample is None else whole_number("sample", sample, 1, 2**53)
    seed = whole_number("seed", seed, 0) % 2**64
    with _opened(game, resources) as (engine, shown):
        try:
            tables.verify(
                engine, _metric(distances), _extent(resources, balanced), size, seed, shown
            )
        finally:
            engine.take_warnings()  # The error names the file.
