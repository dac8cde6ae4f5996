"""Goban: five in a row on the checkerboard."""

from __future__ import annotations

from typing import Any

from gamechest.builtin.board.mnk import MnkRules
from gamechest.core.checks import listed, quoted, whole_number

_SIDE = 8
_IN_A_ROW = 5
_AFTER_PLACING = ("lift", "step", "draw")


class Goban(MnkRules):
    """Two to four players have five markers each, and use all 64 squares of the checkerboard.
    A turn puts one marker on an empty square. Whoever first lines up five, along a row, a column
    or a diagonal, wins.

    Once the markers are all down, a turn moves one of the player's own to any empty square. With
    after_placing="step" it goes only to one of the eight squares around it, and a player who is
    hemmed in passes. With after_placing="draw" the game ends there. The option markers gives each
    player more than five.
    """

    id = "goban"
    title = "Goban"
    player_counts = range(2, 5)
    assumptions = (
        "Light and dark squares are both used.",
        "The rulebook does not say what follows the last marker: after_placing= chooses.",
        "With extra markers, a line of more than five wins too, and a full board is a draw.",
        "The seats are written X, O, Y and Z.",
    )

    def __init__(self, markers: int = 5, after_placing: str = "lift", first: int = 0) -> None:
        super().__init__(_SIDE, _SIDE, _IN_A_ROW, markers, after_placing, first)

    @classmethod
    def resolve_options(cls, options: dict[str, Any]) -> dict[str, Any]:
        players, rule = options["players"], options["after_placing"]
        most = _SIDE * _SIDE // players
        markers = whole_number(
            f"markers for {players} players", options["markers"], _IN_A_ROW, most
        )
        if rule not in _AFTER_PLACING:
            choices = listed(map(repr, _AFTER_PLACING))
            raise ValueError(f"after_placing must be one of {choices}, not {quoted(rule)}")
        return {**options, "markers": markers}
