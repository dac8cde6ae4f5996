"""Many native games, played in step."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamechest._core import arrays
from gamechest.arrays.packing import pack, packable_game, unpack
from gamechest.core.checks import whole_number
from gamechest.core.errors import IllegalMoveError
from gamechest.core.game import Game

_LARGEST_SIZE = 10_000_000


class Batch:
    """`size` games of one of the eight board games, each at its start.

    Like a `Position`, a batch keeps no history, so it stops no stalled game. Each method returns
    new arrays, and works without the GIL, so threads can each run a batch of their own.
    """

    def __init__(self, game: Game | str, size: int) -> None:
        self.game = packable_game(game, "Batch")[0]
        self._start = self.game.start()
        self._start_row = pack([self._start])
        self._rows = np.repeat(self._start_row, whole_number("size", size, 1, _LARGEST_SIZE), 0)

    def legal_mask(self) -> NDArray[np.bool_]:
        """Which actions are legal, in the shape `(size, game.num_actions)`."""
        return arrays.legal_mask(self._start, self._rows)

    def observations(self) -> NDArray[np.float32]:
        """Each game's `Position.observation()`, stacked."""
        return arrays.observations(self._start, self._rows)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Play one action in each game, and return `(rewards, done)`.

        `rewards` has a column for each seat: 1 for the winner and -1 for the others in the step
        that decides a game, and otherwise 0. A finished game ignores its action until it is reset.
        If any other action is illegal, this raises `IllegalMoveError` and no game moves.
        """
        given = self._one_for_each_game("actions", actions, "iu", "whole numbers")
        rows = self._rows
        result = arrays.step(self._start, rows, np.require(given, np.int64, ["C", "A"]))
        if isinstance(result, int):
            self._refuse(rows, result, int(given[result]))
        self._rows, rewards, done = result
        return rewards, done

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Start again the games where `mask` is true, or all of them."""
        if mask is None:
            self._rows[:] = self._start_row
        else:
            chosen = self._one_for_each_game("mask", mask, "b", "booleans")
            self._rows[np.flatnonzero(chosen)] = self._start_row

    def packed(self) -> NDArray[Any]:
        """The positions, as `pack` gives them. The last column is the seat to move."""
        return self._rows.copy()

    def _one_for_each_game(
        self, name: str, values: ArrayLike, kinds: str, described: str
    ) -> NDArray[Any]:
        array = np.asarray(values)
        if array.shape != (len(self),):
            raise ValueError(f"{name} must have the shape ({len(self)},), not {array.shape}")
        if array.dtype.kind not in kinds:
            raise ValueError(f"{name} must be {described}, not {array.dtype}")
        return array

    def _refuse(self, rows: NDArray[Any], index: int, action: int) -> NoReturn:
        (position,) = unpack(rows[index : index + 1], self.game)
        reason = f"action {action} is not legal"
        try:
            position.move(action)
        except ValueError as error:
            reason = str(error)
        raise IllegalMoveError(f"game {index} of the batch, at {position}: {reason}")

    def __copy__(self) -> Batch:
        """A batch whose games go on separately."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _rows=self._rows.copy())
        return twin

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"gamechest.Batch({self.game!r}, {len(self)})"
