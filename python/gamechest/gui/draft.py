"""A position that is being set up, and need not be a possible one yet."""

from __future__ import annotations

from contextlib import suppress

from gamechest.core.checks import quoted
from gamechest.core.position import Piece, Position
from gamechest.gui.scene import Scene


class Draft:
    """`piece` is what a click puts down."""

    def __init__(self, position: Position) -> None:
        self.scene = Scene(position.game)
        self.pieces = dict(position.pieces)
        self.seat = position.side_to_move or 0
        self.piece: Piece = next(iter(self.scene.layout.figures))

    @property
    def text(self) -> str:
        return self.scene.position_text(self.pieces, self.seat)

    def position(self) -> Position:
        """Raises `InvalidPositionError`, which says what is wrong."""
        return self.scene.game.position(self.text)

    def toggle(self, name: str) -> None:
        """Put the piece on a square, or take it off if it is there."""
        if name not in self.scene.squares:
            raise ValueError(f"there is no square {quoted(name)}")
        square = self.scene.squares[name]
        if self.pieces.pop(square, None) != self.piece:
            self.pieces[square] = self.piece
        self.set_turn(self.seat)

    def set_turn(self, seat: int) -> None:
        """Give a seat the move, unless the pieces show whose turn it is."""
        self.seat = seat
        with suppress(ValueError):
            self.seat = self.position().side_to_move or 0
