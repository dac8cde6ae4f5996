"""The functions of `gamechest.tables`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gamechest.core.checks import quoted, whole_number
from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.progress import Progress, ProgressCallback
from gamechest.core.registry import as_game
from gamechest.core.resources import MOST_TABLE_PIECES, checked_resources
from gamechest.tables.building import Builder
from gamechest.tables.costs import Cost
from gamechest.tables.native import Run, open_tables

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


class _Request:
    """The checked arguments that the functions share."""

    def __init__(
        self,
        game: Game | str,
        pieces: int,
        threads: int | None,
        cache: _Folder,
        memory: _Size,
        distances: bool,
        progress: _Shown,
    ) -> None:
        game = as_game(game)
        if game.family != "checkers":
            raise ValueError(
                f"{game.id} has no endgame tables; checkers, help-yourself and corner-checkers do"
            )
        self.game_id = game.id
        self.pieces = whole_number("pieces", pieces, 2, MOST_TABLE_PIECES)
        self.distances = bool(distances)
        self.resources = checked_resources(cache, threads, memory, self.pieces, progress)
        self.native = open_tables(game.id, self.resources)
        self.builder = Builder(game.id, self.native, self.resources, self.distances)

    def progress(self, doing: str) -> Progress:
        return Progress(f"{doing} {self.game_id} tables", self.resources.progress)


def build(
    game: Game | str,
    pieces: int,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    cache: _Folder = None,
    memory: _Size = None,
    distances: bool = True,
    progress: _Shown = None,
) -> None:
    """Build the tables of up to `pieces` pieces that are missing or damaged.

    An executor's workers must all see the cache folder at the same path. `threads` is then the
    number for each task, and 1 by default. Raises `TableError`, before it starts, if the build
    would not fit in memory or on disk.
    """
    request = _Request(game, pieces, threads, cache, memory, distances, progress)
    if executor is None:
        request.builder.build(request.pieces, request.pieces, Limits(), must_save=True)
    elif callable(getattr(executor, "submit", None)):
        # A Dask client is not itself an executor, but has one.
        if hasattr(executor, "get_executor"):
            executor = executor.get_executor()
        request.builder.build_on(executor, request.pieces, threads or 1)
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
    progress: _Shown = None,
) -> Cost:
    """The files, time, disk and memory that `build` would take, given what is built already."""
    request = _Request(game, pieces, threads, cache, memory, distances, progress)
    plan = request.builder.plan(request.pieces)
    assert plan is not None
    return plan.cost


def summary(
    game: Game | str,
    pieces: int,
    *,
    threads: int | None = None,
    cache: _Folder = None,
    memory: _Size = None,
    distances: bool = True,
    progress: _Shown = None,
) -> list[SummaryRow]:
    """A row for each mix of material of up to `pieces` pieces. Builds what is missing."""
    request = _Request(game, pieces, threads, cache, memory, distances, progress)
    request.builder.build(request.pieces, request.pieces, Limits(), must_save=False)
    with request.progress("counting") as shown:
        run = Run(request.resources.threads, None, shown)
        rows = request.native.summary(request.distances, request.pieces, run)
    no_win = 0 if any(row[-1] is not None for row in rows) else None
    return [SummaryRow(request.game_id, *row[:-1], row[-1] or no_win) for row in rows]


def verify(
    game: Game | str,
    pieces: int,
    *,
    threads: int | None = None,
    cache: _Folder = None,
    memory: _Size = None,
    distances: bool = True,
    progress: _Shown = None,
) -> None:
    """Check every checksum, and every value against its successors. Builds nothing.

    Raises `TableError`, naming the file, if a table is missing, damaged or wrong.
    """
    request = _Request(game, pieces, threads, cache, memory, distances, progress)
    with request.progress("verifying") as shown:
        run = Run(request.resources.threads, None, shown)
        request.native.verify(request.distances, request.pieces, run)
