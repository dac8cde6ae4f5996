"""The contract between `Solver` and the method that solves a family of games."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gamechest.core.game import Game
from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome, Solution

DEFAULT_SEARCH_SECONDS = 10.0

ENGINES = {
    "checkers": "solvers.checkers:CheckersEngine",
    "fox": "solvers.fox:FoxEngine",
    "hopping": "solvers.hopping:HoppingEngine",
    "rows": "solvers.rows:RowsEngine",
    "rules": "solvers.odds.engine:OddsEngine",
}
"""The engine for each `Game.family`."""

ProgressCallback = Callable[[str, float, float], None]
"""Called with what is being done, how much is done, and how much there is."""


class Resources(NamedTuple):
    """What one `Solver` may use."""

    cache: Path
    threads: int
    memory: int
    table_pieces: int
    progress: bool | ProgressCallback | None


class Limits(NamedTuple):
    """What one call may spend. `deadline` is on the clock of `time.monotonic`."""

    deadline: float | None = None
    nodes: int | None = None

    def seconds_left(self) -> float | None:
        """The time until the deadline, or `None` if there is no deadline."""
        return None if self.deadline is None else max(0.0, self.deadline - time.monotonic())

    def search_seconds(self) -> float | None:
        """How long a search may run. With a node limit alone it is not timed."""
        if self.deadline is None and self.nodes is None:
            return DEFAULT_SEARCH_SECONDS
        return self.seconds_left()


class Engine(ABC):
    """Solves one game for one `Solver`, and keeps what it learns.

    `Solver` calls `solve` and `analyse` from one thread at a time. `probe`, `recall` and a
    solution's `line` may be called from any thread at any time.
    """

    def __init__(self, game: Game, resources: Resources) -> None:
        self.game = game
        self.resources = resources

    @abstractmethod
    def solve(self, position: Position, limits: Limits) -> Solution:
        """The best answer that the limits allow. The position may be finished."""

    @abstractmethod
    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        """Every legal move, best first, each valued for the side that makes it."""

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        """The outcome and distance, if tables that are already built hold them."""
        return None

    def recall(self, position: Position) -> Solution | None:
        """The solution, if it takes no more than looking it up."""
        return None

    def release_memory(self) -> None:  # noqa: B027
        """Drop large caches, because the solver is turning to another game."""
