"""Shifting Pyramids: a hopping race between the top and the bottom of the board."""

from gamechest.builtin.board.draughts import HoppingGame, hopping_game_info


class ShiftingPyramids(HoppingGame):
    info = hopping_game_info(
        "shifting-pyramids",
        "Shifting Pyramids",
        "Each side has ten men in a triangle: Black's stands on squares 1 to 4 with its tip on "
        "15, and White's on 29 to 32 with its tip on 18.",
    )
