"""The tags that decide how a record is read: its game, its start and its result."""

from __future__ import annotations

import re
from collections.abc import Mapping

from gamechest.core.checks import quoted
from gamechest.core.position import Position
from gamechest.core.registry import load
from gamechest.records.notation import DASHES, square_number

GAME_TYPE = "21"
RESULT_OF: Mapping[tuple[int, ...], str] = {(0,): "1-0", (1,): "0-1", (): "1/2-1/2"}

_WINNERS = {result: winners for winners, result in RESULT_OF.items()} | {
    "2-0": (0,),
    "0-2": (1,),
    "1-1": (),
    "1/2": (),
    "0-0": (),
}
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
    "|".join([*_OTHER_DRAUGHTS.values(), "frysk", "anti", "breakthrough", "give.?away", "dameo"]),
    re.IGNORECASE,
)
_ALGEBRAIC_SQUARE = re.compile(r"(?:(?<=[WBK,])|(?<=, ))[a-h][1-8]\b")
_STANDARD_FEN = re.compile(r"[WB](:[WB](K?\d+(-\d+)?(,K?\d+(-\d+)?)*)?){2}", re.ASCII)


def plain_result(text: str) -> str:
    """A result without the spaces and typography that people add."""
    return re.sub(f"[{DASHES}]", "-", "".join(text.split())).replace("½", "1/2")


def winners_of(result: str) -> tuple[int, ...] | None:
    """The seats that a result says have won, or `None` if it says nothing."""
    return _WINNERS.get(plain_result(result))


def other_game(tags: Mapping[str, str]) -> tuple[str, str] | None:
    """The tag that says this is not American checkers, and what it says."""
    number, *details = (part.strip() for part in tags.get("GameType", "").split(","))
    if number in _OTHER_DRAUGHTS:
        name, kind = "GameType", f"{_OTHER_DRAUGHTS[number]} draughts"
    elif number not in ("", "?", GAME_TYPE) or details[1:3] not in ([], ["8", "8"]):
        name, kind = "GameType", "another game"
    elif _OTHER_VARIANT.search(tags.get("Variant", "")):
        name, kind = "Variant", "another kind of draughts"
    else:
        return None
    return name, f"{name} {quoted(tags[name])} is {kind}, not American checkers (game type 21)"


def start_of(tags: Mapping[str, str]) -> Position:
    """The position of the FEN tag, or the usual start."""
    fen = tags.get("FEN", "").strip()
    return load("checkers").start() if fen in ("", "?") else read_fen(fen)


def read_fen(fen: str) -> Position:
    """A FEN's position. Its squares may be algebraic, though `B1` is Black's man on 1."""
    if not re.search(r"[,:]\s*[WBK]*\d", fen):
        fen = _ALGEBRAIC_SQUARE.sub(lambda name: str(square_number(name[0])), fen)
    return load("checkers").position(fen)


def standard_fen(fen: str, position: Position) -> str:
    """A position's FEN as it was spelled, if the standard allows that spelling."""
    fen = fen.strip().removesuffix(".")
    return fen if _STANDARD_FEN.fullmatch(fen) else str(position)
