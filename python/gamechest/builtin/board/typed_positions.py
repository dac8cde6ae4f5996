"""Positions as books and people write them: in words, or with algebraic squares."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NoReturn

from gamechest.core.checks import quoted
from gamechest.core.errors import InvalidPositionError

LONGEST_TEXT = 1000

_COLOUR = r"\b(?:black|white|red|[bw](?= ?:| to ))\b"
TURN = re.compile(
    rf"({_COLOUR})(?:[ ,(]{{1,3}}(?:is )?to (?:play|move|start)\b\)?"
    r"| (?:plays|moves|starts)\b(?: first)?|['\u2019]s (?:move|turn|play)\b)"
    rf"|\b(?:(?:side )?to (?:play|move)|turn) ?[:=] ?({_COLOUR}|[bw]\b)",
    re.IGNORECASE,
)
_STIPULATION = re.compile(
    rf"(?:{_COLOUR} )?(?:to )?\b(?:win|draw|lose)s?\b(?: in \d+(?: moves)?)?|what result"
)
_CAPTION = re.compile(r"\A\W*(?:(?:problem|diagram|position|set-?up|no)\b[ .#]*)+(?:\d+ ?[.:)])?")
_KING_AFTER = re.compile(r"\b([a-h]?\d+)(?:k\b| ?\((?:k|king)\)| (?:k|king)(?= ?(?:[,;.]|\Z)))")
_COUNT = re.compile(
    rf"{_COLOUR}[ :(]*\d+ (?:m[ae]n|pieces?|kings?)\b|\d (?:m[ae]n|pieces?|kings?) (?:on|at)\b"
)
_WORD = re.compile(
    rf"(?P<colour>{_COLOUR})"
    r"|(?P<square>(?P<crown>k\.? ?)?(?P<name>[a-h][1-8]|\d+(?:(?:-| to )\d+)?))(?![\w-])"
    r"|(?P<kings>kings)\b|(?P<king>king|k)\b|(?P<men>(?:m[ae]n|pieces?|singles?)\b|\))"
    r"|(?P<stop>[.;])|(?P<filler>(?:on|at|and|an?|has|with|squares?|none|['\u2019]s)\b|\W)"
    r"|(?P<other>[\w-]+)"
)
_SIDE = re.compile(r"(:\s*[WBR])([^:]*)", re.IGNORECASE)
_PIECE = re.compile(r"(K?)\s*(?:([a-h][1-8])\b|(\d{1,9})(?:\s*-\s*K?(\d{1,2})\b)?)", re.IGNORECASE)


def algebraic_number(name: str) -> int | None:
    """The number of a square such as `d4`, with Black on rank 1. `None` for a light square."""
    file, rank = "abcdefgh".index(name[0].lower()), int(name[1]) - 1
    return None if (file + rank) % 2 else 4 * rank + 4 - file // 2


def numeric_fen(text: str, renamed: Callable[[str], str] | None = None) -> str:
    """A FEN with numbered squares. Text that is in neither of these forms is left as it is.

    `renamed` first gives each square the name that it has on our board.
    """
    if len(text) > LONGEST_TEXT:
        return text
    if re.search(r"\b(?:black|white|red|to play|to move)\b", text, re.IGNORECASE):
        text = _from_words(text)
    pieces = [piece for side in _SIDE.findall(text) for piece in _PIECE.findall(side[1])]
    # In `W:W21,B2`, the B is a slip and not a file.
    if not renamed and not all(piece[1] for piece in pieces):
        return text

    def numbered(piece: re.Match[str]) -> str:
        crown, name, first, last = piece.groups()
        names = [name] if name else map(str, range(int(first), int(last or first) + 1))
        squares = (_number(renamed(each) if renamed else each, each) for each in names)
        return ",".join(crown + square for square in squares) or piece[0]

    return _SIDE.sub(lambda side: side[1] + _PIECE.sub(numbered, side[2]), text)


def _number(name: str, typed: str) -> str:
    if name.isdigit():
        return name
    if (number := algebraic_number(name)) is None:
        raise InvalidPositionError(f"{typed} is a light square")
    return str(number)


def _from_words(typed: str) -> str:
    """The FEN of `Black: 3, K22. White: 24. White to play`. It has `?` if no side is to play."""

    def refuse(cause: str) -> NoReturn:
        raise InvalidPositionError(f"{quoted(typed)} can't be read as a position: {cause}")

    text = " ".join(re.sub("[\u2010-\u2015]", "-", typed).lower().split())
    movers = {(before or after)[0] for before, after in TURN.findall(text)}
    text = TURN.sub(lambda turn: f"{turn[1] or turn[2]}:", text)
    text = _KING_AFTER.sub(r"k\1", _STIPULATION.sub("", _CAPTION.sub("", text)))
    if _COUNT.search(text):
        refuse("a number before men or kings could be a count or a square; give squares only")
    sides = _sides(text, refuse)
    if len(sides) != 2:
        refuse("it needs the squares of two sides, such as 'Black: 3, K22. White: 24'")
    if len(movers) > 1:
        refuse("it has both sides to play")
    # Red plays Black in our rulebook, and White in tournaments.
    letters = {"b": "B", "w": "W", "r": "W" if "b" in sides else "B"}
    lists = "".join(f":{letters[colour]}{','.join(squares)}" for colour, squares in sides.items())
    return f"{letters[movers.pop()] if movers else '?'}{lists}"


def _sides(text: str, refuse: Callable[[str], NoReturn]) -> dict[str, list[str]]:
    """Each colour's pieces, as a FEN spells them."""
    sides: dict[str, list[str]] = {}
    squares = None
    rank, owed = "men", False
    for word in _WORD.finditer(f"{text} "):
        kind = word.lastgroup
        if kind == "other":
            refuse(f"{quoted(word[0])} is not a colour, a square, men or kings")
        elif kind == "square":
            if squares is None:
                refuse(f"no colour stands before {word[0]}")
            if rank == "unclear" and not word["crown"]:
                refuse(f"{word[0]} could be a man or a king; put K before each king")
            crown = "K" if word["crown"] or rank != "men" else ""
            squares.append(crown + word["name"].replace(" to ", "-"))
            rank, owed = "unclear" if rank == "king" else rank, False
        elif kind == "stop" and rank == "kings" and not owed:
            rank = "unclear"
        elif kind in ("colour", "men", "king", "kings"):
            if owed:
                break
            owed = kind in ("king", "kings")
            rank = kind if owed else "men"
            squares = sides.setdefault(word[0][0], []) if kind == "colour" else squares
        elif word[0] == "none":
            owed = False
    if owed:
        refuse("the word king has no square after it; put K before each king")
    if "none" not in text:
        return {colour: squares for colour, squares in sides.items() if squares}
    return sides
