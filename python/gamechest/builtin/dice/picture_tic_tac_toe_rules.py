"""The rules of Picture tic-tac-toe."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.dice.picture_cards import (
    PICTURES,
    PictureCards,
    read_cards,
    read_picture,
)
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.luck import replaced
from gamechest.core.position import Move

_FIRST_CARD = ((1, 2, 3), (4, 5, 6), (2, 3, 1))


class State(NamedTuple):
    seat: int | None
    marked: tuple[int, ...]
    roll: str | None = None


class PictureTicTacToeRules(PictureCards):
    """Everyone has a card of nine pictures, three by three. Roll the picture die and put a chip
    on an open square of your own card that shows that picture; with two to pick from, the choice
    is yours. Three chips in a row, column or diagonal win.
    """

    id = "picture-tic-tac-toe"
    title = "Picture Tic-Tac-Toe"
    assumptions = (
        "The pictures, numbered 1 to 6, are star, heart, moon, tree, fish and house.",
        "The cards are a reconstruction: seat 0 has the rows 1 2 3, 4 5 6 and 2 3 1, and each "
        "later seat has the next picture on every square; board= replaces them.",
        "A player who has an open match must mark it.",
    )
    default_board: ClassVar = {
        "cards": [
            [[(picture + seat - 1) % 6 + 1 for picture in row] for row in _FIRST_CARD]
            for seat in range(4)
        ]
    }
    rolls = tuple((picture, Fraction(1, 6)) for picture in PICTURES)
    size = 3
    square_width = 46
    sheet_size = (170, 160)

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        return read_cards(entry, cls.size, read_picture)

    def start(self) -> State:
        return State(self.first, (0,) * self.players)

    def moves(self, state: Any) -> list[str]:
        return self.matches(state.seat, state.marked[state.seat], state.roll)

    def after(self, state: Any, move: str) -> State:
        seat, marked, roll = state
        if roll is not None:
            marked = replaced(marked, seat, marked[seat] | self.bits[move])
            if self.has_line(marked[seat]):
                return State(None, marked)
        elif self.matches(seat, marked[seat], move):
            return State(seat, marked, move)
        return State((seat + 1) % self.players, marked)

    def read_move(self, state: State, text: str) -> Move | None:
        """A picture may be given by its number."""
        return dict(zip("123456", PICTURES, strict=True)).get(text.strip())

    def all_moves(self) -> list[Move]:
        return [*PICTURES, *self.squares]

    def check(self, state: State) -> None:
        lines = len(self.winners(state))
        if lines > 1:
            raise ValueError("the game ends before a second card can have a line")
        self.check_end(state, bool(lines), "a card has a line")
        if state.roll is not None and (lines or not self.moves(state)):
            raise ValueError(f"the roll {state.roll} matches nothing, so it can't be waiting")
