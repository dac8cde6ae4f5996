"""`best_actions`: masks of the moves that the tables hold best."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamechest.arrays.packing import packable_game, packed_rows
from gamechest.arrays.transforms import children
from gamechest.core.game import Game
from gamechest.solvers.many import NOT_PROVEN
from gamechest.solvers.native import NativeEngine
from gamechest.solvers.solver import Solver, solver_or_shared

# So many rows' children stay in the processor's cache.
_ROWS_AT_ONCE = 1 << 16


def best_actions(
    packed: ArrayLike, game: Game | str = "checkers", *, solver: Solver | None = None
) -> NDArray[np.bool_]:
    """Which actions are best by the tables, in the shape of `Batch.legal_mask()`.

    The best win soonest or lose latest, as far as the tables keep distances. It builds the tables
    that `solve_many` would, and a row that they don't hold is all false. It raises what
    `solve_many` does, and threads may share its solver.
    """
    solver, game = solver_or_shared(solver), packable_game(game, "best_actions")[0]
    rows = packed_rows(packed, game)
    outcomes, plies = solver.solve_many(rows, game)
    mask = np.zeros((len(rows), game.num_actions), np.bool_)
    held = np.flatnonzero(outcomes != NOT_PROVEN)
    for first in range(0, len(held), _ROWS_AT_ONCE):
        part = held[first : first + _ROWS_AT_ONCE]
        parents, actions = _best(solver, game, rows[part], outcomes[part], plies[part])
        mask[part[parents], actions] = True
    # In Corner Checkers a win has no distance, yet the tables know which moves get on with it.
    unmeasured = held[(outcomes[held] != 0) & (plies[held] < 0)]
    engine = solver._engine(game)
    if len(unmeasured) and engine.has_tables() and isinstance(engine, NativeEngine):
        parents, actions = engine.ranked_best(rows[unmeasured])
        mask[unmeasured[np.unique(parents)]] = False
        mask[unmeasured[parents], actions] = True
    return mask


def _best(
    solver: Solver,
    game: Game,
    rows: NDArray[Any],
    outcomes: NDArray[np.int8],
    plies: NDArray[np.int16],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The row and action of each move that keeps the outcome, and any distance."""
    after, parents, actions = children(rows, game)
    next_outcomes, next_plies = solver.solve_many(after, game)
    distance = np.where(outcomes == 0, -1, plies)[parents]
    keeps_distance = (distance < 0) | (next_plies == distance - 1)
    best = np.flatnonzero((next_outcomes == -outcomes[parents]) & keeps_distance)
    return parents[best], actions[best]
