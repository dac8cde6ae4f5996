"""What a level is asked."""

from __future__ import annotations

from random import Random

from gamechest.core.limits import Limits
from gamechest.core.position import Position
from gamechest.solvers.levels.ladders import Skill


class Turn:
    """A position to play in, and this turn's luck: how far the player sees, and what it fancies."""

    def __init__(
        self, position: Position, past: list[Position], skill: Skill, limits: Limits, luck: Random
    ) -> None:
        self.position, self.past, self.limits = position, past, limits
        self.nodes = skill.nodes
        # Only random() is promised to give the same numbers in every version of Python.
        self.sight = int(skill.sight + luck.random())
        if limits.depth is not None:
            self.sight = min(self.sight, limits.depth)
        self.noise = {move: skill.noise * luck.random() for move in position.moves()}
