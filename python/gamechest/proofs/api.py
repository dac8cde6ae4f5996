"""`prove`."""

from __future__ import annotations

from typing import Any

from gamechest._core.tables import game_ids
from gamechest.core.arguments import as_position
from gamechest.core.files import FilePath
from gamechest.core.late_imports import no_fork
from gamechest.core.limits import limits_from_now
from gamechest.core.match import Match
from gamechest.core.position import Position
from gamechest.proofs.header import check_game, checked_tables
from gamechest.proofs.proof import Proof
from gamechest.proofs.prover import prove_at_once
from gamechest.solvers.solver import Solver, solver_or_shared


def prove(
    at: Position | Match | str,
    *,
    solver: Solver | None = None,
    time_limit: float | None = None,
    tables: int | None = None,
    store: FilePath | None = None,
    client: Any = None,
) -> Proof:
    """Prove the outcome of a position of any built-in game of skill for two.

    Like `solve`, it builds the endgame tables that help. A `Match` stands for its position alone.

    Args:
        time_limit: Seconds for everything. By default there is no limit.
        tables: The most pieces that a position left to the tables may have. With 0 the proof runs
            to the end of the game. By default it is at most six, whose tables anyone can build in
            seconds, and less than the root has. Where a short search finds no such proof, it is
            what the proof needs, up to eight.
        store: An SQLite file that keeps the work, so that a later call goes on from it.
        client: A Dask client, whose workers do the searches. Each must have the solver's tables at
            the same path, and takes up to its `memory`.

    Raises:
        TimeoutError: The time ran out. It says what is proven so far.
        ValueError: The game has no proofs, or this one does not fit in the solver's `memory`, or
            `store` is some other file than this position's store.
        OSError: The store can't be read or written.
        BrokenExecutor: The client has lost its scheduler, or one task keeps ending its workers.
    """
    limits = limits_from_now(time_limit, None, prove=True)
    position = at.position if isinstance(at, Match) else as_position(at)
    solver = solver_or_shared(solver)
    check_game(game := position.game)
    if tables is not None or game.id not in game_ids():
        tables = checked_tables(game, 0 if tables is None else tables)

    if store is None and client is None:
        return prove_at_once(position, solver, limits, tables)
    with no_fork:
        from gamechest.proofs.long.prover import LongProver

    with LongProver(position, solver, store, client) as prover:
        return prover.prove(limits, tables)
