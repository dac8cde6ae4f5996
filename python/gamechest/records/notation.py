"""How moves, comments and tags are spelled, in both directions."""

from __future__ import annotations

import re
from functools import lru_cache

from gamechest.core.errors import InvalidMoveError
from gamechest.core.position import Move, Position

DASHES = "\\-\u2010-\u2015\u2212"
SEPARATORS = f"{DASHES}xX:\u00d7"
SEPARATOR = f"[{SEPARATORS}]"
_SQUARE = "(?:[0-9][0-9]?|[a-hA-H][1-8])"
MOVE = (
    rf"(?:{_SQUARE}(?: ?{SEPARATOR}\s?{_SQUARE}){{1,24}}|[a-h][1-8][a-h][1-8])"
    rf"(?![0-9]|{SEPARATOR}[0-9])"
)
STRENGTH = r"[!?]{1,16}|\([!?]{1,16}\)"
GLYPH = r"\$[0-9]{1,9}"
GLYPH_OF = {"!": "$1", "?": "$2", "!!": "$3", "??": "$4", "!?": "$5", "?!": "$6"}
FORCED = "$7"

# Some readers end a game at a result, or begin one at a tag, even inside a comment. An invisible
# word joiner hides those from them, and is dropped again on reading.
_JOINER = "\u2060"
_MISLEADING = re.compile(
    r"(?<=[\s|\]])(?=(?:1-0|0-1|1/2-1/2|2-0|0-2|1-1|0-0|\*)[\s|\[])|(?<=\n)(?=[ \t]*\[)"
)


def square_number(name: str) -> int:
    """The number of `18` or `d4`. Algebraic squares have Black, who moves first, on rank 1."""
    if name.isdigit():
        if not 1 <= int(name) <= 32:
            larger = "; the record may be of a larger kind of draughts" if int(name) else ""
            raise InvalidMoveError(f"there is no square {name} on this board{larger}")
        return int(name)
    file, rank = "abcdefgh".index(name[0].lower()), int(name[1]) - 1
    if (file + rank) % 2:
        raise InvalidMoveError(f"{name} is a light square")
    return 4 * rank + 4 - file // 2


@lru_cache(maxsize=4096)
def squares_in(text: str) -> tuple[int, ...]:
    """The squares that a match of `MOVE` names."""
    return tuple(map(square_number, re.findall(_SQUARE, text)))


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
    if len(move.path) > 2:
        alike = [
            each for each in position.moves() if (each.start, each.end) == (move.start, move.end)
        ]
        if len(alike) == 1:
            return f"{move.start}x{move.end}"
    return str(move)


def clean_comment(text: str) -> str:
    """A comment as it is kept. PDN has no way to write a closing brace inside one."""
    text = text.replace(_JOINER, "")
    if "}" in text:
        text = text.replace("{", "(").replace("}", ")")
    return "\n".join(line.rstrip() for line in text.splitlines()).strip()


def comment_text(comment: str) -> str:
    """A comment in its braces."""
    return f"{{{_MISLEADING.sub(_JOINER, clean_comment(comment))}}}"


def tag_value(text: str) -> str:
    """The value inside a tag's quotes. A backslash is special only in a run before a quote."""
    if "\\" in text:
        text = re.sub(r'(\\+)("|\Z)?', _unescaped, text)
    return text.replace("\n", " ")


def _unescaped(run: re.Match[str]) -> str:
    slashes, after = run.groups()
    if after is None or (not after and len(slashes) % 2):
        return run[0]
    return str(slashes[: len(slashes) // 2] + after)


def tag_text(name: str, value: str) -> str:
    """A whole tag, on one line."""
    value = re.sub(r'(\\+)("|\Z)?|"', _escaped, re.sub(r"\r\n?|\n", " ", value))
    return f'[{name} "{value}"]'


def _escaped(run: re.Match[str]) -> str:
    slashes, after = run.groups()
    if slashes is None:
        return '\\"'
    return run[0] if after is None else str(slashes * 2 + ('\\"' if after else ""))
