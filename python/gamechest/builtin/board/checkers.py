"""American checkers."""

from gamechest.builtin.board.draughts import CheckersGame, board_game_info


class Checkers(CheckersGame):
    info = board_game_info(
        "checkers",
        "Checkers",
        "Black has twelve men on squares 1 to 12 and moves first; White has twelve on 21 to 32. "
        "A man goes one square diagonally forward, or captures by jumping forward over an enemy "
        "piece to the empty square behind it. A player who can capture must, choosing freely "
        "among captures, and the piece keeps jumping for as long as it can. A man that reaches "
        "the far row stops there and becomes a king, which goes and jumps backward too. Whoever "
        "is left without a move loses.",
        "The rulebook's Red is called White, as in PDN.",
        "Jumps with the same start, end and captures are one move, whichever way they go round.",
        "Endless play is a draw. A match is drawn when a position occurs three times, or after "
        "80 plies in which nothing is captured and no man moves.",
    )
