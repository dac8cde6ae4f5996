"""The forms in which the public functions accept a position."""

from __future__ import annotations

from gamechest.core.checks import quoted
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.core.registry import default_game


def as_position(position: Position | str) -> Position:
    """A `Position` as it is, or the position of the default game that a FEN describes."""
    if isinstance(position, str):
        return default_game().position(position)
    if not isinstance(position, Position):
        hint = "; call its start()" if isinstance(position, Game) else ""
        raise TypeError(
            f"expected a Position or a {default_game().id} FEN, not {quoted(position)}{hint}"
        )
    return position
