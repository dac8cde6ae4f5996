"""The contract between `Solver` and the method that solves a family of games."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gamechest.core.game import Game
from gamechest.core.limits import Limits, limits_from_now
from gamechest.core.position import Move, Position
from gamechest.core.resources import Resources
from gamechest.core.solution import Outcome, Solution, Status

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# A move must be searched, even if the limits allow nothing.
_LEAST_NODES_FOR_A_MOVE = 1000


class Engine(ABC):
    """Solves one game for one `Solver`, and keeps what it learns.

    `solve`, `analyse`, `play` and `analysis` are for one thread at a time unless `is_reentrant`.
    The rest, and a solution's `line`, may be called from any thread at any time.
    """

    is_reentrant = False

    def __init__(self, game: Game, resources: Resources) -> None:
        self.game = game
        self.resources = resources

    @abstractmethod
    def solve(self, position: Position, limits: Limits) -> Solution:
        """The best answer that the limits allow. The position may be finished."""

    @abstractmethod
    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        """Every legal move, best first, each valued for the side that makes it."""

    def play(self, position: Position, past: list[Position], limits: Limits) -> Solution:
        """A solution whose `best_move` is the one to play. `past` is what could be repeated."""
        timed = limits if limits.deadline or limits.nodes is not None else limits_from_now(1, None)
        found, nodes = self.solve(position, timed), _LEAST_NODES_FOR_A_MOVE
        while found.status is Status.UNKNOWN or not found.best_moves:
            found, nodes = self.solve(position, Limits(nodes=nodes)), 4 * nodes
        return found

    def analysis(
        self,
        position: Position,
        past: list[Position],
        moves: list[Move],
        lines: int,
        limits: Limits,
    ) -> Iterator[list[tuple[Move, Solution]]]:
        """The best `lines` of the `moves`, each time the search deepens. Work is done in `next`."""
        yield [pair for pair in self.analyse(position, limits) if pair[0] in moves][:lines]

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        """The outcome and distance, if tables that are already built hold them."""
        return None

    def recall(self, position: Position) -> Solution | None:
        """The solution, if it takes no more than looking it up."""
        return None

    def recall_moves(self, position: Position) -> list[tuple[Move, Solution]] | None:
        """What `analyse` gives, if it takes no more than looking it up."""
        return None

    def has_tables(self) -> bool:
        """Whether `look_up` answers for this game."""
        return False

    def look_up(
        self, rows: NDArray[np.uint32], build: bool
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """The outcomes and distances of packed positions."""
        raise ValueError(f"{self.game.id} has no tables")

    def release_memory(self) -> None:  # noqa: B027
        """Drop large caches, because the solver is turning to another game."""

    def step_aside(self) -> None:  # noqa: B027
        """Let another game's look-ups push this one's tables out of memory. It must be quick."""

    def is_stale(self) -> bool:
        """Whether a fork has left it unfit for use in this process."""
        return False
