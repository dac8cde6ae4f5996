"""What the contact races with array rules share."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any

from gamechest.core.position import CHANCE
from gamechest.core.rules import Rules

if TYPE_CHECKING:
    from gamechest.core.array_rules import ArrayRules


class ArrayGame(Rules):
    """An `Arrayed` game, which takes its `heuristic` from the arrays."""

    @abstractmethod
    def array_rules(self) -> ArrayRules:
        """The same rules, for many states at once."""

    def heuristic(self, state: Any) -> list[float]:
        """In the middle of a roll, the standings after the best way to finish it."""
        arrays, seat = self.array_rules(), self.turn(state)
        states = arrays.packed([state])
        if seat != CHANCE:
            states = arrays.completions(states)[0]
        standings = arrays.standings(states)
        best: list[float] = standings[:, standings[seat or 0].argmax()].tolist()
        return best
