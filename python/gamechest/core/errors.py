"""The errors that gamechest raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gamechest.core.position import Position


class InvalidPositionError(ValueError):
    """The text is no position, or the position can't occur in its game."""


class InvalidMoveError(ValueError):
    """The text is not the notation of a move."""


class IllegalMoveError(ValueError):
    """The move is well written, but the rules don't allow it here."""


class AmbiguousMoveError(ValueError):
    """A short spelling fits more than one legal move."""


class TableError(ValueError):
    """An endgame table can't be read, written or built."""


class TableWarning(UserWarning):
    """A table was damaged and is rebuilt, or can't be saved and stays in memory."""


class InvalidProofError(ValueError):
    """A proof does not hold at `position`. That is `None` if its file can't be read at all."""

    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(message)
        self.position = position
