"""Many games played side by side in arrays, with the same seat to play in all of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.parts.dice import Chances, ways_of
from gamechest.core.structure import MOST_PLIES, SampledPolicy


def dice_for(
    going: NDArray[Any], games: int, faces: int, rng: np.random.Generator, policy: SampledPolicy
) -> NDArray[Any]:
    """A roll for each game that is still going.

    Greedy games compare moves, so there each gets the same dice however soon the others end.
    """
    if policy == "greedy":
        return np.asarray(rng.integers(faces, size=games)[going])
    return rng.integers(faces, size=len(going))


class Lockstep:
    """The spins, the plies and the games that are still `running`."""

    def __init__(self, games: int, seat: int, chances: Chances, rng: np.random.Generator) -> None:
        self.seat = seat
        self.running = np.arange(games)
        self.plies = np.zeros(games, np.int32)
        self._rng = rng
        self._outcomes = np.array(ways_of(chances))

    def filled(self, values: Sequence[int]) -> NDArray[np.int32]:
        """An array with a row for each seat's value and a column for each game."""
        return np.repeat(np.array(values, np.int32)[:, None], len(self.plies), axis=1)

    def spin(self, games: NDArray[Any]) -> NDArray[Any]:
        """For each of some games, the place of its next outcome among the chances."""
        self.plies[games] += 1
        return self._outcomes[self._rng.integers(len(self._outcomes), size=len(games))]

    def unstalled(self, games: NDArray[Any]) -> NDArray[Any]:
        """Those of some games that have plies left."""
        return games.compress(self.plies[games] < MOST_PLIES)

    def pass_on(self, players: int, ended: NDArray[Any]) -> None:
        """Drop the running games that have ended, and turn to the next seat."""
        self.running = self.unstalled(self.running[~ended])
        self.seat = (self.seat + 1) % players
