"""Lines, positions and moves as the Hub protocol writes them, on the 32 dark squares."""

from __future__ import annotations

import re

from gamechest.core.checks import quoted
from gamechest.core.errors import IllegalMoveError, InvalidMoveError, InvalidPositionError
from gamechest.core.game import Game
from gamechest.core.position import Move, Position

FAMILIES = ("checkers", "hopping", "fox")
"""The games on the 32 dark squares."""

_ARGUMENT = re.compile(r'\s*([^\s="]+)(?:\s*=\s*(?:"([^"]*)"|([^\s="]+)))?(?=\s|$)')
_POSITION = re.compile(r"[WB][wbWBe]{32}")
_MOVE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2}){1,32}")


def read_line(line: str) -> tuple[str, dict[str, str]]:
    """A command and its arguments, in which a flag's value is empty."""
    command, rest = [*line.strip().split(None, 1), "", ""][:2]
    arguments, at = {}, 0
    while at < len(rest):
        if not (found := _ARGUMENT.match(rest, at)):
            raise ValueError(f"expected NAME=VALUE at {quoted(rest[at:].strip())}")
        arguments[found[1]] = found[2] or found[3] or ""
        at = found.end()
    return command, arguments


def write_line(command: str, **arguments: object) -> str:
    """Underscores in names become hyphens, and an argument that is `None` is left out."""
    words = [command]
    for name, value in arguments.items():
        if value is not None:
            text = str(value).lower() if isinstance(value, bool) else str(value)
            # The protocol has no way to escape a quotation mark or a line break.
            text = re.sub(r"[\r\n]", " ", text).replace('"', "'")
            is_bare = re.fullmatch(r"[^\s=]+", text)
            words.append(name.replace("_", "-") + (f"={text}" if is_bare else f'="{text}"'))
    return " ".join(words)


def write_position(position: Position) -> str:
    """The side to move, and then a letter for each square."""
    squares = ["e"] * 32
    for square, (seat, king) in position.pieces.items():
        squares[square - 1] = ("BW" if king else "bw")[seat]
    return "BW"[position.side_to_move or 0] + "".join(squares)


def read_position(game: Game, text: str) -> Position:
    """The reverse of `write_position`."""
    if not _POSITION.fullmatch(text):
        raise InvalidPositionError(
            f"a position is W or B and then 32 of w, b, W, B and e, not {quoted(text)}"
        )
    white, black = (
        ",".join(
            f"{'K' * letter.isupper()}{square}"
            for square, letter in enumerate(text[1:], 1)
            if letter.lower() == side
        )
        for side in "wb"
    )
    return game.position(f"{text[0]}:W{white}:B{black}")


def write_move(move: Move) -> str:
    """`11-15`, or for a capture its start, its end and every piece taken: `9x27x14x23`."""
    return ("x" if move.captured else "-").join(map(str, (move.start, move.end, *move.captured)))


def read_move(position: Position, text: str) -> Move:
    """The legal move meant. The pieces taken may be in any order, or left out if that is clear."""
    if not _MOVE.fullmatch(text):
        raise InvalidMoveError(f"a move is like 11-15 or 9x18x14, not {quoted(text)}")
    start, end, *taken = map(int, re.split("[-x]", text))
    fitting = [
        move
        for move in position.moves()
        if (move.start, move.end) == (start, end)
        and (not taken or sorted(move.captured) == sorted(taken))
    ]
    if len(fitting) != 1:
        fault = "doesn't say which pieces it takes" if fitting else "is not legal"
        raise IllegalMoveError(f"{text} {fault} in {position}")
    return fitting[0]


def turned(text: str) -> str:
    """A position's text with the board turned round and the colours swapped."""
    return (text[:1] + text[:0:-1]).translate(str.maketrans("wbWB", "bwBW"))
