"""The tags that give a record's start and its result."""

from __future__ import annotations

import re
from collections.abc import Mapping

from gamechest.builtin.board.typed_positions import numeric_fen, plain
from gamechest.core.position import Position
from gamechest.core.registry import load
from gamechest.pdn.game_type import STANDARD, GameType, game_type

RESULTS = ("1-0", "0-1", "1/2-1/2", "0-0")
"""The starter won, the other side won, a draw, and a loss for both."""

_SAME_RESULT = {"2-0": "1-0", "0-2": "0-1"}
_SAME_RESULT |= dict.fromkeys(("1-1", "1/2", "=", "draw", "drawn", "tie"), "1/2-1/2")
_WINNER = re.compile(r"(?i)\s*(?:win for )?(b|w)(?:lack|hite)?(?: wins?| won)?\W*")
_STANDARD_FEN = re.compile(r"[WB](:[WB](K?\d+(-\d+)?(,K?\d+(-\d+)?)*)?){2}", re.ASCII)


def plain_result(text: str) -> str:
    """A result as game type 21 spells it. Text that is no result stays as it is."""
    if text in RESULTS:
        return text
    bare = re.sub(r"½|0[.,]5", "1/2", "".join(plain(text).lower().split()))
    bare = bare.replace(":", "-").rstrip(".")
    return bare if bare in RESULTS else _SAME_RESULT.get(bare, text)


def standard_result(tags: Mapping[str, str]) -> str:
    """The Result tag as game type 21 spells it, even if it names the winner."""
    result = plain_result(tags.get("Result") or "")
    if result not in RESULTS and (winner := _WINNER.fullmatch(result)):
        return result_of(("BW".index(winner[1].upper()),), tags)
    return result


def standardise_result(tags: dict[str, str]) -> None:
    """Respell the Result tag, unless the record declares a scoring of its own."""
    if "Result" in tags and "ResultFormat" not in tags:
        tags["Result"] = standard_result(tags)


def _winners_by_result(tags: Mapping[str, str]) -> dict[str, tuple[int, ...]]:
    starter = "BW".index(game_type(tags).starter)
    return {"1-0": (starter,), "0-1": (1 - starter,), "1/2-1/2": ()}


def winners_of(tags: Mapping[str, str]) -> tuple[int, ...] | None:
    """The seats that the Result tag says have won, or `None` if it gives no winner and no draw."""
    return _winners_by_result(tags).get(standard_result(tags))


def result_of(winners: tuple[int, ...], tags: Mapping[str, str]) -> str:
    """The Result tag of a finished game with these other tags."""
    return {seats: result for result, seats in _winners_by_result(tags).items()}[winners]


def has_fen(tags: Mapping[str, str]) -> bool:
    """Whether the FEN tag is there and says something."""
    return tags.get("FEN", "").strip() not in ("", "?")


def usual_start(kind: GameType) -> Position:
    """Twelve men a side."""
    game = load("checkers")
    return game.start() if kind.starter == "B" else game.position("W:W21-32:B1-12")


def start_of(tags: Mapping[str, str]) -> Position:
    """The position of the FEN tag, or the usual start."""
    kind = game_type(tags)
    if not has_fen(tags):
        return usual_start(kind)
    return load("checkers").position(our_fen(tags["FEN"], kind))


def our_fen(text: str, kind: GameType) -> str:
    """A record's text for a position, with our numbers for its squares."""
    if kind == STANDARD and _STANDARD_FEN.fullmatch(text):
        return text
    return numeric_fen(text, None if kind == STANDARD else kind.ours)


def fen_text(position: Position, kind: GameType, spelled: str = "") -> str:
    """A position's FEN in a record. It stays as it was `spelled`, if the standard allows that."""
    spelled = spelled.strip().removesuffix(".")
    if not kind.is_algebraic and _STANDARD_FEN.fullmatch(spelled):
        return spelled
    return renamed(str(position), kind)


def renamed(text: str, kind: GameType) -> str:
    """Our text for a move or a position, with the record's names for its squares."""
    if kind == STANDARD:
        return text
    return re.sub(r"\d+", lambda square: kind.name(int(square[0])), text)
