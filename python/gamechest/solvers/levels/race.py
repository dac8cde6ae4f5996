"""The hopping games, where a level races.

The engine's own search can't stand in: once behind, it stays in the way and the game jams.
"""

from __future__ import annotations

from functools import cache, lru_cache
from operator import itemgetter
from typing import cast

from gamechest.builtin.board.draughts import DraughtsMove
from gamechest.builtin.board.mnk_text import bits
from gamechest.core.position import Move, Position
from gamechest.solvers.levels.turn import Turn

_WIN = 1000.0
_REPETITION = 3.0
# What a gain is worth one turn later. At 1, a plan would put off any gain that can wait.
_PATIENCE = 0.8
# How much it grudges the opponent a gain. Much more, and it would rather block than race.
_GRUDGE = 0.4
_FIRST_WIDTH, _LATER_WIDTH = 8, 3  # The likeliest moves that are looked into.
# The way to go grows faster than the distance, since a man left behind has nothing to hop over.
_STRAGGLING = 1 / 6


def racing_move(turn: Turn) -> Move:
    """The move that begins the greatest gain, in steps, against the greediest replies."""
    position, noise = turn.position, turn.noise

    def value(gain: float, move: Move) -> float:
        after = position.play(move)
        return gain + _sequel(after, turn.sight - 1) - _REPETITION * (after in turn.past)

    gains = sorted(_gains(position), key=lambda pair: -pair[0] - noise[pair[1]])
    if turn.sight == 0:  # It doesn't notice that one hop leads on to another.
        gains = [each for each in gains if _steps(each[1].start - 1, each[1].end - 1) <= 2] or gains
    return max(gains[:_FIRST_WIDTH], key=lambda pair: value(*pair) + noise[pair[1]])[1]


def _sequel(position: Position, plies: int) -> float:
    """What the next plies are worth to the side that has just moved."""
    if position.is_over:
        return _WIN
    if plies <= 0:
        return 0.0
    conceded, reply = max(_gains(position), key=itemgetter(0))
    if plies == 1 or (position := position.play(reply)).is_over:
        return -_GRUDGE * conceded
    gains = sorted(_gains(position), key=itemgetter(0), reverse=True)[:_LATER_WIDTH]
    best = max(gain + _sequel(position.play(move), plies - 2) for gain, move in gains)
    return _PATIENCE * best - _GRUDGE * conceded


def _gains(position: Position) -> list[tuple[float, DraughtsMove]]:
    row = position.bitboards
    men, goal = row[row[-1]], position.game.start().bitboards[1 - row[-1]]
    now = _way_to_go(men, goal)
    return [
        (now - _way_to_go(men ^ 1 << move.start - 1 ^ 1 << move.end - 1, goal), move)
        for move in cast(list[DraughtsMove], position.moves())
    ]


@lru_cache(maxsize=1 << 14)
def _way_to_go(men: int, goal: int) -> float:
    ways = _ways_to(goal & ~men)
    return sum(ways[bit] for bit in bits(men & ~goal))


@lru_cache(maxsize=1 << 11)
def _ways_to(gaps: int) -> list[float]:
    """For each square, by its mean distance from the squares that are still to be filled."""
    means = (
        sum(_steps(bit, gap) for gap in bits(gaps)) / (gaps.bit_count() or 1) for bit in range(32)
    )
    return [steps + _STRAGGLING * steps**2 for steps in means]


@cache
def _steps(one: int, other: int) -> int:
    """Between two squares, numbered from 0, on an empty board."""
    (row, column), (y, x) = ((at // 4, 2 * (at % 4) - at // 4 % 2) for at in (one, other))
    return max(abs(row - y), abs(column - x))
