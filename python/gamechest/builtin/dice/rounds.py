"""Games of a fixed number of rounds, which the highest score wins."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from gamechest.builtin.dice.sheets import SheetGame
from gamechest.builtin.parts.fields import Field, Number
from gamechest.core.position import CHANCE, Move
from gamechest.render import drawing


def score_picture(width: float, score: float, note: str) -> list[str]:
    """A large number over a small remark."""
    return [
        drawing.text(width / 2, 14, score, 26, font_weight="bold"),
        drawing.text(width / 2, 40, note, 11),
    ]


class RoundsGame(SheetGame):
    """The state's `turns` counts the turns that all the players together have finished."""

    rounds: ClassVar[int]
    sheet_size: ClassVar[tuple[float, float]] = (124, 54)

    @property
    def last_turn(self) -> int:
        """The value of `turns` when the game is over."""
        return self.rounds * self.players

    def turns_field(self) -> Field:
        return Number(0, self.last_turn)

    def active_seat(self, state: Any) -> int | None:
        return None if state.turns == self.last_turn else self.seat_at(state.turns)

    def turn(self, state: Any) -> int | None:
        return None if state.turns == self.last_turn else CHANCE

    def scores(self, state: Any) -> Sequence[int]:
        return tuple(state.scores)

    def seat_at(self, turns: int) -> int:
        """Who plays after this many turns."""
        return (self.first + turns) % self.players

    def turns_taken(self, turns: int, seat: int) -> int:
        """How many of the first `turns` turns are this seat's."""
        return len(range((seat - self.first) % self.players, turns, self.players))

    def ends_turn(self, state: Any, move: Move, following: Any) -> bool:
        return bool(following.turns != state.turns)

    def caption(self, state: Any) -> str:
        number = f"round {state.turns // self.players + 1} of {self.rounds}: "
        return ("" if state.turns == self.last_turn else number) + super().caption(state)

    def _progress(self, state: Any, seat: int) -> str:
        return f"after {self.turns_taken(state.turns, seat)} of {self.rounds} turns"

    def sheet_text(self, state: Any, seat: int) -> str:
        return f"{self.scores(state)[seat]:3} {self._progress(state, seat)}"

    def sheet_picture(self, state: Any, seat: int) -> Iterable[str]:
        score = self.scores(state)[seat]
        return score_picture(self.sheet_size[0], score, self._progress(state, seat))
