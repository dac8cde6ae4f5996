"""What each level sees in each game."""

from __future__ import annotations

from typing import NamedTuple

from gamechest.core.checks import whole_number
from gamechest.core.game import Game
from gamechest.core.limits import MOST_DEPTH

TOP_LEVEL = 10


class Skill(NamedTuple):
    """How far a level looks, and how loosely it judges what it sees."""

    noise: float
    """Up to this much is added to each move's value, so no move that looks this far behind is
    played. It is in the units of the game's evaluation."""
    sight: float = MOST_DEPTH
    """The plies that it looks ahead, its own move among them. 2.25 is 3 on one turn in four."""
    nodes: int = 0
    """In place of `sight`: the engine's own search deepens until it has spent this many."""


# Each level of a game, from 1 up. benchmarks/levels.py measures the steps between them.
# fmt: off
_LADDERS = {
    "checkers": [
        Skill(1, 1.91), Skill(0.8, 2.15), Skill(0.7, 2.72), Skill(0.7, nodes=1),
        Skill(0.4, nodes=30), Skill(0.2, nodes=100), Skill(0.12, nodes=400),
        Skill(0.07, nodes=1500), Skill(0.04, nodes=6000), Skill(0.015, nodes=30_000),
    ],
    "help-yourself": [
        Skill(1, 1.7), Skill(0.6, nodes=1), Skill(0.45, nodes=25), Skill(0.25, nodes=60),
        Skill(0.15, nodes=180), Skill(0.1, nodes=500), Skill(0.07, nodes=1500),
        Skill(0.05, nodes=4000), Skill(0.03, nodes=11_000), Skill(0.015, nodes=30_000),
    ],
    "hopping": [
        Skill(10, 0), Skill(7, 0.15), Skill(4.5, 0.5), Skill(3, 1), Skill(2, 1.7), Skill(1, 2.5),
        Skill(0.4, 3.3), Skill(0.3, 5.3), Skill(0.15, 7), Skill(0.02, nodes=10_000),
    ],
    "rows": [
        Skill(3, 1), Skill(2.2, 1.55), Skill(1.7, 1.85), Skill(1, 2), Skill(0.5, 2), Skill(0.3, 4),
        Skill(0.2, nodes=1000), Skill(0.1, nodes=3000), Skill(0.06, nodes=10_000),
        Skill(0.03, nodes=30_000),
    ],
    "fox-and-geese": [
        Skill(8, 2), Skill(5.7, 8.7), Skill(4.8, 10.3), Skill(4.3, 11.1), Skill(4, 11.8),
        Skill(4, 12.8), Skill(4, 14.1), Skill(4, 15.5), Skill(3, 18), Skill(2),
    ],
}
# fmt: on


def checked_level(level: object) -> int | None:
    """A level or `None`, or else a `ValueError`."""
    return None if level is None else whole_number("level", level, 1, TOP_LEVEL)


def skill_at(game: Game, level: int) -> Skill:
    """From the game's own ladder, or else its family's."""
    return (_LADDERS.get(game.id) or _LADDERS[game.family])[level - 1]
