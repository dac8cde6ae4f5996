"""A beginner at checkers: a few plies of minimax that stop dead, even in the midst of a trade.

The engine's own search can't stand in, since at its least depth it plays out captures and shots.
"""

from __future__ import annotations

import math

from gamechest._core import training
from gamechest._core.engine import Engine
from gamechest.core.position import Move, Position
from gamechest.solvers.levels.searching import SCORE_OF_A_PIECE
from gamechest.solvers.levels.turn import Turn

_WIN = 100.0
_WIN_BY_A_STALL = 10.0


def glanced_move(core: Engine, turn: Turn) -> Move:
    """The move that looks best, with its noise, after `turn.sight` plies."""
    chosen, best = None, -math.inf
    for move, noise in turn.noise.items():
        after, floor = turn.position.play(move), best - noise
        if after in turn.past:
            value = -_WIN_BY_A_STALL * _sign(after, after.game.stall_winners(after))
        else:
            value = -_value(core, after, turn.sight - 1, -math.inf, -floor)
        if value > floor:
            chosen, best = move, value + noise
    return chosen


def _value(core: Engine, position: Position, plies: int, alpha: float, beta: float) -> float:
    """In pieces, for the side to move. A result that comes sooner counts for more."""
    if position.is_over:
        return _WIN * (1 + plies) * _sign(position, position.winners)
    if plies == 0:
        return training.evaluate(core, [position])[0][1] / SCORE_OF_A_PIECE
    for move in position.moves():
        alpha = max(alpha, -_value(core, position.play(move), plies - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


def _sign(position: Position, winners: tuple[int, ...]) -> int:
    return 0 if not winners else 1 if position.side_to_move in winners else -1
