"""The errors that gamechest raises."""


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
