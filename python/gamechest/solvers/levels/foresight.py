"""Playing by the look of a move, unless the game is seen to end within the level's sight."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from gamechest.core.position import Move
from gamechest.solvers.levels.turn import Turn


def likeliest_safe_move(
    turn: Turn, looks: Mapping[Move, float], plies_to_lose: Callable[[Move], int | None]
) -> Move:
    """The best by look and noise that is not seen to lose, or else the slowest to."""
    losing = {}
    for move in sorted(looks, key=lambda move: -looks[move] - turn.noise[move]):
        if (plies := plies_to_lose(move)) is None or plies > turn.sight:
            return move
        losing[move] = plies
    return max(losing, key=losing.__getitem__)
