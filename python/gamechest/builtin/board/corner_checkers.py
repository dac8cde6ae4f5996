"""Corner Checkers: checkers played from one single corner to the other."""

from gamechest.builtin.board.draughts import CheckersGame, board_game_info


class CornerCheckers(CheckersGame):
    info = board_game_info(
        "corner-checkers",
        "Corner Checkers",
        "Each side has nine men in its own single corner, Black round square 4 and White round "
        "29. A man goes and jumps toward the far corner or to either side, but never back, and "
        "is crowned only on the far corner square itself. Captures are compulsory, as in "
        "checkers. When play stops, the side that has taken more pieces wins.",
        "The starting squares are reconstructed, because the rulebook's diagram is missing.",
        "Play stops when the side to move can't. With equal captures, that side loses.",
        "Endless play is a win for the side with more pieces, and otherwise a draw. A match "
        "stalls when a position occurs three times, or after 80 plies without a capture.",
    )
