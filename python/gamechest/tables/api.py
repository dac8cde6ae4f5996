"""The functions of `gamechest.tables`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gamechest._core import tables
from gamechest.core.checks import quoted, whole_number
from gamechest.core.game import Game
from gamechest.tables.costs import Cost
from gamechest.tables.request import Options, request_for

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack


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


def build(
    game: Game | str, pieces: int, *, executor: Executor | None = None, **options: Unpack[Options]
) -> None:
    """Build the tables of up to `pieces` pieces that are missing or damaged.

    An executor's workers must all see the cache folder at the same path. `memory` is then for each
    worker, and `threads`, 1 by default, for each task. Raises `TableError` if a file can't be
    written, or beforehand if the build would not fit in memory or on disk.
    """
    request = request_for(game, pieces, options)
    if executor is None:
        return request.run(tables.build)
    if not callable(getattr(executor, "submit", None)):
        raise ValueError(f"executor must be a concurrent.futures.Executor, not {quoted(executor)}")
    from gamechest.tables.distributed import build_on

    # A Dask client is not itself an executor, but has one.
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor()
    options["threads"] = options.get("threads") or 1
    return build_on(executor, request_for(game, pieces, options))


def estimate(game: Game | str, pieces: int, **options: Unpack[Options]) -> Cost:
    """The files, time, disk and memory that `build` would take, given what is built already."""
    return Cost(*request_for(game, pieces, options).run(tables.plan, False)[1])


def summary(game: Game | str, pieces: int, **options: Unpack[Options]) -> list[SummaryRow]:
    """A row for each mix of material. Builds what is missing, or raises `TableError`."""
    request = request_for(game, pieces, options)
    rows = request.run(tables.summary)
    no_win = 0 if any(row[-1] is not None for row in rows) else None
    return [SummaryRow(request.game.id, *row[:-1], row[-1] or no_win) for row in rows]


def verify(
    game: Game | str,
    pieces: int,
    *,
    sample: int | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> None:
    """Check every checksum, and that every value follows from its successors, with no cycle.

    With `sample`, so many stored positions, drawn by the `seed`, are compared with their
    successors. Raises `TableError`, naming the file, if a table is missing, damaged or wrong.
    """
    size = 0 if sample is None else whole_number("sample", sample, 1, 2**53)
    seed = whole_number("seed", seed, 0) % 2**64
    request_for(game, pieces, options).run(tables.verify, size, seed)
