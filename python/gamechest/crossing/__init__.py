"""The solitaire of the hopping games: one side crossing an otherwise empty board."""

from __future__ import annotations

from gamechest._core import crossing
from gamechest.core.game import Game
from gamechest.core.position import Move
from gamechest.core.registry import as_game

__all__ = ["shortest_crossing"]


def shortest_crossing(game: Game | str) -> tuple[Move, ...]:
    """The fewest moves in which Black's men, alone on the board, can fill White's starting squares.

    The search is exhaustive, so none is shorter. Raises `ValueError` unless `game` is Hoppity-Scoot
    or Shifting Pyramids. Threads run it side by side.
    """
    game = as_game(game)
    if game.family != "hopping":
        raise ValueError(f"only hoppity-scoot and shifting-pyramids are crossed, not {game.id}")
    return tuple(crossing.shortest_crossing(game.start()))
