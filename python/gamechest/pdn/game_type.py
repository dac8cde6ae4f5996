"""The GameType tag: which game a record is of, who starts, and how its squares are named."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from gamechest.core.checks import quoted
from gamechest.core.position import Position
from gamechest.pdn.notation import SQUARE, respelled, square_number, squares_in

GAME_TYPE = "21"

_OTHER_DRAUGHTS = {
    "20": "international",
    "22": "Italian",
    "23": "pool",
    "24": "Spanish",
    "25": "Russian",
    "26": "Brazilian",
    "27": "Canadian",
    "28": "Portuguese",
    "29": "Czech",
    "30": "Turkish",
    "31": "Thai",
    "40": "Frisian",
    "41": "Spantsiretti",
}
_OTHER_VARIANT = re.compile(
    f"(?i){'|'.join(_OTHER_DRAUGHTS.values())}|frysk|anti|breakthrough|give.?away|suicide|losing"
    "|dameo|german|armenian|filipino|10 ?x ?10"
)
_DETAILS = re.compile(r"21(?:,([WB])(?:,8,8(?:,([ANS])([0-3])(?:,([01]))?)?)?)?,?")


class GameType(NamedTuple):
    """How a record shows the board. The defaults are those of a plain `21`."""

    starter: str = "B"
    """The colour that moves first. `1-0` means that it won."""
    is_algebraic: bool = False
    corner: int = 1
    """Where 1 or a1 is, for the starter: bottom left, bottom right, top left or top right."""
    is_inverted: bool = False
    """Whether the bottom left square is out of play."""

    def __str__(self) -> str:
        notation = f"{'A' if self.is_algebraic else 'N'}{self.corner}"
        return f"{GAME_TYPE},{self.starter},8,8,{notation},{self.is_inverted:d}"

    def ours(self, name: str) -> str:
        """What a square of the record is called on our board. A bad name stays a bad one."""
        if not name.isdigit():
            file, rank = "abcdefgh".index(name[0].lower()), int(name[1]) - 1
            x, y = self._placed(file, rank, self.corner if self.is_algebraic else 0)
            return f"{'abcdefgh'[x]}{y + 1}"
        if self.is_algebraic or not 1 <= int(name) <= 32:
            return name
        row, place = divmod(int(name) - 1, 4)
        x, y = self._placed(2 * place, row, self.corner)
        return str(4 * y + 4 - x // 2)

    def ours_in(self, move: str) -> str:
        """The same for every square in a move."""
        return _renamed_move(self, move)

    def name(self, square: int) -> str:
        """What the record calls one of our squares."""
        return _names(self)[square]

    def _placed(self, across: int, up: int, corner: int) -> tuple[int, int]:
        """Steps from a corner, as a file and rank from Black's single corner."""
        turned = self.starter == "W"
        # An inverted board is the mirror image of ours, and the rules don't tell left from right.
        mirrored = bool(corner & 1) ^ self.is_inverted ^ turned
        return 7 - across if mirrored else across, 7 - up if bool(corner & 2) ^ turned else up


STANDARD = GameType()
BLACK_ON_RANK_8 = GameType(is_algebraic=True, corner=3)


@lru_cache(maxsize=4096)
def _renamed_move(game_type: GameType, move: str) -> str:
    return "-".join(map(game_type.ours, re.findall(SQUARE, move)))


@lru_cache(maxsize=64)
def _names(game_type: GameType) -> dict[int, str]:
    if not game_type.is_algebraic:
        return {int(game_type.ours(str(number))): str(number) for number in range(1, 33)}
    ours = {game_type.ours(f + r): f + r for f in "abcdefgh" for r in "12345678"}
    dark = (name for name in ours if (ord(name[0]) + int(name[1])) % 2 == 0)
    return {square_number(name): ours[name] for name in dark}


def _details(tags: Mapping[str, str]) -> re.Match[str] | None:
    return _DETAILS.fullmatch("".join(tags.get("GameType", "").split()).upper())


def game_type(tags: Mapping[str, str]) -> GameType:
    """What the tags declare."""
    if "," not in tags.get("GameType", "") or not (details := _details(tags)):
        return STANDARD
    starter, letter, corner, inverted = details.groups()
    # Where only the colour is given, the squares keep their usual numbers.
    usual = 2 if starter == "W" else 1
    return GameType(starter or "B", letter in ("A", "S"), int(corner or usual), inverted == "1")


def other_game(tags: Mapping[str, str]) -> tuple[str, str] | None:
    """The tag that says this is not American checkers, and what it says."""
    number, *details = (part.strip() for part in tags.get("GameType", "").split(","))
    if number in _OTHER_DRAUGHTS:
        name, kind = "GameType", f"{_OTHER_DRAUGHTS[number]} draughts"
    elif number not in ("", "?", GAME_TYPE) or details[1:3] not in ([], ["8", "8"]):
        name, kind = "GameType", "another game"
    elif _OTHER_VARIANT.search(tags.get("Variant", "")):
        name, kind = "Variant", "another kind of draughts"
    elif details and not _details(tags):
        return "GameType", f"GameType {quoted(tags['GameType'])} is not of the form {STANDARD}"
    else:
        return None
    return name, f"{name} {quoted(tags[name])} is {kind}, not American checkers (game type 21)"


def larger_board(squares: str) -> str:
    """The end of an error's cause, if several numbers in this text are squares of a 10x10 board."""
    beyond = {number for number in re.findall(r"\b[0-9]{2}\b", squares) if 32 < int(number) <= 50}
    is_larger = len(beyond) > 1 or "50" in beyond
    return "; this looks like international draughts, on 10x10" * is_larger


def other_rules(position: Position, texts: Sequence[str]) -> str:
    """The end of an error's cause, if the first of these moves fits another kind of draughts."""
    if hint := larger_board(" ".join(texts).replace("x", " ")):
        return hint
    squares = squares_in(texts[0]) if respelled(texts[0]) else (0,)
    if not (piece := position.pieces.get(squares[0])):
        return ""
    if piece.seat != position.turn:
        hint = "; White starts in international, Italian and Spanish draughts"
        return hint * (position == position.game.start())
    for start, end in pairwise(squares):
        (x, y), (to_x, to_y) = _file_and_rank(start), _file_and_rank(end)
        distance, forward = abs(to_x - x), (to_y - y) * (-1 if piece.seat else 1)
        if distance == abs(forward) and (distance > 2 if piece.king else forward == -2):
            rule = "kings fly" if piece.king else "men jump backward"
            return f"; {rule} in Russian, Brazilian and pool checkers"
    return ""


def _file_and_rank(square: int) -> tuple[int, int]:
    rank, place = divmod(square - 1, 4)
    return 6 - 2 * place + rank % 2, rank
