"""A game in progress."""

from __future__ import annotations

import random
from collections import Counter
from copy import copy

from gamechest.core.checks import whole_number
from gamechest.core.errors import IllegalMoveError
from gamechest.core.game import Game
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.registry import as_game


class Match:
    """Positions with a history: rolls, undo, and the rules that stop a stalled game.

    It is for one thread at a time, and `copy.copy` makes another. A bad argument is a `ValueError`.
    """

    def __init__(
        self,
        game_or_position: Game | Position | str,
        seed: int | None = None,
        max_plies: int | None = None,
    ) -> None:
        start = game_or_position
        if not isinstance(start, Position):
            start = as_game(start).start()
        self.game = start.game
        self.max_plies = None if max_plies is None else whole_number("max_plies", max_plies, 0)
        self._random = random.Random(None if seed is None else whole_number("seed", seed, 0))
        self._positions = [start]
        self._moves: list[Move] = []
        self._quiet_plies = [0]
        self._visits = Counter([start])

    @property
    def start(self) -> Position:
        """The position that the match began from."""
        return self._positions[0]

    @property
    def position(self) -> Position:
        """The position now."""
        return self._positions[-1]

    @property
    def history(self) -> list[Move]:
        """The moves and chance outcomes so far, oldest first."""
        return list(self._moves)

    def _recent_positions(self) -> list[Position]:
        """The positions before this one that could come again, oldest first."""
        if self.game.quiet_ply_limit is None:
            return self._positions[:-1]
        return self._positions[-1 - self._quiet_plies[-1] : -1]

    @property
    def stall(self) -> str | None:
        """Why the match has stopped although its position is unfinished, or `None`."""
        from gamechest._core import stall_reason  # Late, since `import gamechest` loads no C++.

        position, limit = self._positions[-1], self.game.quiet_ply_limit
        reason = stall_reason(self._visits[position], self._quiet_plies[-1], limit)
        if not reason and self.max_plies is not None and len(self._moves) >= self.max_plies:
            reason = f"the limit of {self.max_plies} plies is reached"
        return reason if reason and not position.is_over else None

    @property
    def is_over(self) -> bool:
        """Whether the game has ended or stalled."""
        return self.position.is_over or self.stall is not None

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that have won: none in a drawn or unfinished match."""
        return self.game.stall_winners(self.position) if self.stall else self.position.winners

    def play(self, move: Move | str) -> Position:
        """Make a move, or record a chance outcome, and return the new position.

        Raises as `Position.play` does, also once the match has stalled, and then changes nothing.
        """
        if stall := self.stall:
            raise IllegalMoveError(f"the match is over: {stall}")
        before = self.position
        move = before.parse_move(move)
        after = before.play(move)
        progress = self.game.makes_progress(before, move)
        self._quiet_plies.append(0 if progress else self._quiet_plies[-1] + 1)
        self._moves.append(move)
        self._positions.append(after)
        if not self.game.has_chance:
            self._visits[after] += 1
        return after

    def roll(self) -> Move:
        """Draw, play and return the chance outcome that is due, or raise `IllegalMoveError`."""
        if self.is_over:
            raise IllegalMoveError("there is nothing to roll: the match is over")
        if self.position.turn != CHANCE:
            raise IllegalMoveError(f"there is nothing to roll: seat {self.position.turn} decides")
        chances = self.position.chances()
        [(outcome, _)] = self._random.choices(chances, [float(chance) for _, chance in chances])
        self.play(outcome)
        return outcome

    def undo(self) -> Move:
        """Take back the last move or chance outcome and return it, or raise `IllegalMoveError`."""
        if not self._moves:
            raise IllegalMoveError("there is no move to undo")
        position = self._positions.pop()
        if not self.game.has_chance:
            self._visits[position] -= 1
        self._quiet_plies.pop()
        return self._moves.pop()

    def __copy__(self) -> Match:
        """A match that goes on separately, and would roll what this one would."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._random, twin._visits = copy(self._random), self._visits.copy()
        twin._positions, twin._moves = self._positions.copy(), self._moves.copy()
        twin._quiet_plies = self._quiet_plies.copy()
        return twin

    def __repr__(self) -> str:
        return f"<Match of {self.game.id} after {len(self._moves)} plies: {self.position}>"

    def _repr_svg_(self) -> str:
        return self.position.svg()
