"""What a game says about its board, so that a front end needs none of its rules."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, runtime_checkable

from gamechest.core.position import Piece


class Figure(NamedTuple):
    """A kind of piece: its name as it is read aloud, and SVG about (0, 0) that fits one cell."""

    name: str
    drawing: str


class Layout(NamedTuple):
    """A board of square cells.

    Attributes:
        squares: The column and row, from the top left, of each square that can hold a piece. The
            keys are those of `Position.pieces`, and their `str` is what moves call them.
        top_seat: The seat whose end of the board is the top, in a game that has ends.
    """

    columns: int
    rows: int
    squares: Mapping[Any, tuple[int, int]]
    figures: Mapping[Piece, Figure]
    top_seat: int | None = None


@runtime_checkable
class HasLayout(Protocol):
    """A game that can be played by clicking its squares."""

    def layout(self) -> Layout:
        """Its board and its kinds of piece."""

    def position_text(self, pieces: Mapping[Any, Piece], seat: int) -> str:
        """The text of these pieces, with `seat` to move unless they show whose turn it is.

        It need not be a position that can occur.
        """
