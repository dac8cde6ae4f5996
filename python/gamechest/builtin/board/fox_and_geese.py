"""Fox and Geese."""

from gamechest.builtin.board.draughts import DraughtsGame, board_game_info
from gamechest.core.checks import whole_number
from gamechest.core.position import Piece
from gamechest.render.draughts_svg import Emblem

_FOX = Emblem("fox", "M-10-10l6 5h8l6-5 1 11-11 11-11-11z", "#d9631e")


class FoxAndGeese(DraughtsGame):
    info = board_game_info(
        "fox-and-geese",
        "Fox and Geese",
        "Four geese (Black) start on squares 1 to 4, and one fox (White) on the bottom row. Each "
        "move is a single diagonal step to an empty square: down the board for a goose, any way "
        "for the fox. Nothing is jumped or captured. The fox wins by getting to the top row, and "
        "the geese win by leaving it no move.",
        "The fox starts on 29 and moves first, unless fox= (29 to 32) or first=0 says otherwise.",
        "The geese lose if none of them can move.",
    )
    family = "fox"

    def __init__(self, first: int = 1, fox: int = 29) -> None:
        fox = whole_number("fox, a square of the bottom row,", fox, 29, 32)
        super().__init__(first, fox=fox)
        self._start = self.position(f"{'BW'[first]}:W{fox}:B1-4")

    @property
    def seat_names(self) -> tuple[str, ...]:
        return ("geese", "fox")

    def emblem(self, piece: Piece) -> Emblem | None:
        return _FOX if piece.seat == 1 else None
