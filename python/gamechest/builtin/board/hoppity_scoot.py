"""Hoppity-Scoot: a hopping race between the double corners."""

from gamechest.builtin.board.draughts import HoppingGame, hopping_game_info


class HoppityScoot(HoppingGame):
    info = hopping_game_info(
        "hoppity-scoot",
        "Hoppity-Scoot",
        "Each side has six men in a double corner: Black on 1, 2, 5, 6, 9 and 13, and White on "
        "20, 24, 27, 28, 31 and 32.",
    )
