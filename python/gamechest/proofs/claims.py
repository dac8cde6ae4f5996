"""What a proof claims for each side."""

from __future__ import annotations

from typing import NamedTuple

from gamechest.core.position import Position
from gamechest.core.solution import Outcome
from gamechest.render.text import seat_name


class Claim(NamedTuple):
    """That a seat, the holder, wins from a position or else does not lose.

    A position of at most `tables` pieces is left to the endgame tables.
    """

    position: Position
    holder: int
    must_win: bool
    tables: int

    def __str__(self) -> str:
        name = seat_name(self.position.game, self.holder)
        return f"{name} {'wins' if self.must_win else 'does not lose'}"


def claims_of(position: Position, outcome: Outcome, tables: int) -> list[Claim]:
    """A win or a loss makes one claim. A draw makes two, the mover's first."""
    mover = position.side_to_move or 0
    if outcome is Outcome.DRAW:
        return [Claim(position, holder, False, tables) for holder in (mover, 1 - mover)]
    return [Claim(position, mover if outcome is Outcome.WIN else 1 - mover, True, tables)]
