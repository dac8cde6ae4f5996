"""How moves and their marks are spelled, in both directions."""

from __future__ import annotations

import re
from functools import lru_cache

from gamechest.builtin.board.draughts import DraughtsMove
from gamechest.builtin.board.typed_positions import algebraic_number
from gamechest.core.errors import InvalidMoveError
from gamechest.core.position import Move, Position

SQUARE = "(?:[0-9][0-9]?|[a-hA-H][1-8])"
MOVE = rf"(?:{SQUARE}(?: ?[-xX:]\s?{SQUARE}){{1,24}}|[a-h][1-8][a-h][1-8])(?![0-9]|[-xX:][0-9])"
RESULT = (
    r"(?:1/2 ?-\s?1/2|½ ?-\s?½|[012] ?-\s?0|0 ?-\s?[12]|1 ?-\s?1"
    r"|(?:[012]:0|0:[12]|1:1|½:½|1/2:1/2)(?![-x:][0-9])|1/2)(?![0-9])"
)
PLAY = rf"(?!{RESULT}){MOVE}"
"""A move that is not a result."""
# A number with no dot is a move's if one follows. In `15:22` the colon joins two squares.
NUMBER = (
    r"[0-9]{1,6}(?:\.(?: ?(?:\.\.\.?|…))?|…"
    r"|(?::|\)|(?=[ \t]))(?=[ \t]{0,9}\*?(?:[0-9a-h][0-9]?[-x][0-9a-h]|[a-h]{2}[1-8])))"
)
STRENGTH = r"[!?]{1,16}|\([!?]{1,16}\)"
GLYPH = r"\$[0-9]{1,9}"
GLYPH_OF = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
FORCED = "$7"


def square_number(name: str) -> int:
    """The number of `18` or `d4`. Algebraic squares have Black, who moves first, on rank 1."""
    if name.isdigit():
        if not 1 <= int(name) <= 32:
            raise InvalidMoveError(f"there is no square {name} on this board")
        return int(name)
    if (number := algebraic_number(name)) is None:
        raise InvalidMoveError(f"{name} is a light square")
    return number


@lru_cache(maxsize=4096)
def squares_in(text: str) -> tuple[int, ...]:
    """The squares that a match of `MOVE` names."""
    return tuple(map(square_number, re.findall(SQUARE, text)))


def spelled(squares: tuple[int, ...]) -> str:
    """The squares as `Position.parse_move` reads them, with `-` for a step and `x` otherwise."""
    is_step = len(squares) == 2 and abs((squares[0] - 1) // 4 - (squares[1] - 1) // 4) == 1
    return ("-" if is_step else "x").join(map(str, squares))


@lru_cache(maxsize=4096)
def respelled(text: str) -> str:
    """A match of `MOVE` as `Position.parse_move` reads it. If it has a bad square, nothing."""
    try:
        return spelled(squares_in(text))
    except InvalidMoveError:
        return ""


def move_text(position: Position, move: Move) -> str:
    """A legal move as the standard writes it: in full only if its ends fit another move too."""
    if isinstance(move, DraughtsMove) and len(move.path) > 2:
        moves = (each for each in position.moves() if isinstance(each, DraughtsMove))
        alike = [each for each in moves if (each.start, each.end) == (move.start, move.end)]
        if len(alike) == 1:
            return f"{move.start}x{move.end}"
    return str(move)
