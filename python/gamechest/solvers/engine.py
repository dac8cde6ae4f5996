"""The contract between `Solver` and the method that solves a family of games."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.resources import Resources
from gamechest.core.solution import Outcome, Solution

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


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

    def has_tables(self) -> bool:
        """Whether `look_up` answers for this game."""
        return False

    def look_up(
        self, rows: NDArray[np.uint32], build: bool
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """The outcomes and distances of packed positions, as `solve_many` gives them."""
        raise ValueError(f"{self.game.id} has no tables")

    def release_memory(self) -> None:  # noqa: B027
        """Drop large caches, because the solver is turning to another game."""
