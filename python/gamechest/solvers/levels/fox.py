"""Fox and Geese, where a level knows only as much of the table as lies within its sight."""

from __future__ import annotations

from gamechest._core.engine import Engine
from gamechest.core.limits import Limits
from gamechest.core.position import Move
from gamechest.core.progress import Progress
from gamechest.solvers.levels.foresight import likeliest_safe_move
from gamechest.solvers.levels.turn import Turn


def fox_move(core: Engine, turn: Turn) -> Move:
    """Beyond its sight, the fox heads for the top row and the geese bring up the hindmost."""
    position = turn.position
    ranking = core.analyse(position, Limits(), Progress("", False))
    if ranking[0].outcome == 1 and (ranking[0].distance or 0) <= turn.sight:
        return ranking[0].best_moves[0]
    losses = {each.best_moves[0]: each.distance for each in ranking if each.outcome == -1}
    looks: dict[Move, float] = {}
    for move in position.moves():
        [landing] = position.play(move).pieces.keys() - position.pieces.keys()
        looks[move] = -((landing - 1) // 4)
    return likeliest_safe_move(turn, looks, losses.get)
