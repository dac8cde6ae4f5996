"""A second form of a game's rules, which plays many states at once with NumPy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

States: TypeAlias = NDArray[np.signedinteger[Any]]
"""A column for each state. Row 0 is the seat that plays, or at the end the seat that has won."""


class ArrayRules(ABC):
    """For a game in which one seat rolls and then moves, and one seat wins.

    A state is *settled* when a roll comes next or the game is over. Equal settled states have
    equal columns. No method changes its arguments.
    """

    players: int
    ways: NDArray[np.intp]
    """For each of some equally likely rolls, the number of its outcome."""
    moves_a_roll: int
    """The most moves that one roll can take."""

    @abstractmethod
    def packed(self, states: Sequence[Any]) -> States:
        """Some states of the readable rules."""

    @abstractmethod
    def is_over(self, states: States) -> NDArray[np.bool_]:
        """Which settled states have ended the game."""

    @abstractmethod
    def rolled(self, states: States, outcomes: NDArray[np.intp]) -> States:
        """Settled states after a roll each."""

    @abstractmethod
    def legal(self, states: States) -> NDArray[np.bool_]:
        """`[move, state]`. A state whose roll is used up, or can't be used, has no move."""

    @abstractmethod
    def moved(self, states: States, moves: NDArray[Any]) -> States:
        """The states after a legal move each. The number after the last move's stands for none."""

    @abstractmethod
    def settled(self, states: States) -> States:
        """What follows states that have no move left."""

    @abstractmethod
    def prospects(self, states: States) -> NDArray[np.float32]:
        """`[seats after the one to roll, state]`: a guess at each share of an unfinished game."""

    def standings(self, states: States) -> NDArray[np.float32]:
        """`[seat, state]` for settled states: the result if there is one, and else `prospects`."""
        later = (np.arange(self.players)[:, None] - states[0]) % self.players
        shares = self.prospects(states)
        ended = np.flatnonzero(self.is_over(states))
        shares[:, ended] = 0
        shares[0, ended] = 1
        return np.take_along_axis(shares, later, axis=0)

    def completions(self, states: States) -> tuple[States, NDArray[np.intp], NDArray[np.intp]]:
        """Every way to play out these rolls: its settled state, where it began, and its moves."""
        origins = np.arange(states.shape[1])
        ends, begun = [], []
        for _ in range(self.moves_a_roll):
            legal = self.legal(states)
            done = np.flatnonzero(~legal.any(axis=0))
            ends.append(states.take(done, axis=1))
            begun.append(origins[done])
            moves, which = np.divmod(np.flatnonzero(legal), max(legal.shape[1], 1))
            states, origins = self.moved(states.take(which, axis=1), moves), origins[which]
        ends.append(states)
        begun.append(origins)
        plies = np.repeat(np.arange(len(begun)), [len(each) for each in begun])
        return self.settled(np.concatenate(ends, axis=1)), np.concatenate(begun), plies
