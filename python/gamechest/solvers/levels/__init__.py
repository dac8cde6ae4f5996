"""Playing less well on purpose."""

from __future__ import annotations

from random import Random

from gamechest.core.checks import whole_number
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.resources import Resources
from gamechest.solvers.pool import EnginePool

TOP_LEVEL = 10


def checked_level(level: object) -> int | None:
    """A level or `None`, or else a `ValueError`."""
    return None if level is None else whole_number("level", level, 1, TOP_LEVEL)


class Levels:
    """Chooses moves at a level."""

    def move(
        self,
        position: Position,
        past: list[Position],
        level: int,
        seed: int | None,
        limits: Limits,
        resources: Resources,
    ) -> Move:
        """The best move by a search as deep as the level, with noise on each move's value."""
        moves = list(position.moves())
        random = Random(None if seed is None else f"{seed} {level} {position}")
        pool = EnginePool(resources._replace(threads=1, most_table_pieces=0, progress=False))
        search = limits._replace(depth=level, nodes=10**6)
        *_, lines = pool.engine(position.game).analysis(position, past, moves, len(moves), search)
        values = {
            move: {"win": 99, "loss": -99}.get(str(each.outcome), each.evaluation or 0)
            for move, each in lines
        }
        return max(moves, key=lambda move: values[move] + random.gauss(0, 0.5**level))
