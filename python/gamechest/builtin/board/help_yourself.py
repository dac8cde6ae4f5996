"""Help Yourself: checkers played to lose."""

from gamechest.builtin.board.draughts import CheckersGame, board_game_info


class HelpYourself(CheckersGame):
    info = board_game_info(
        "help-yourself",
        "Help Yourself",
        "The pieces start, move and crown as in checkers, but the aim is reversed: the first "
        "side with nothing left wins. Capturing is compulsory, and of several captures a player "
        "has to pick one that takes the largest number of pieces.",
        "A side that has pieces but can't move also wins.",
        "In comparing captures, a king is worth the same as a man.",
        "Endless play is a draw, and a match stalls as in checkers.",
    )
