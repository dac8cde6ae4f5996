"""A game being played at the terminal, and its JSON file."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from gamechest.core.checks import listed, quoted
from gamechest.core.files import replacing
from gamechest.core.game import Game
from gamechest.core.match import Match, acting_seat
from gamechest.core.match_json import LONGEST_TEXT, field, fields_in, text_of
from gamechest.core.position import Position
from gamechest.core.registry import UnknownGameError
from gamechest.solvers.levels import checked_level

HUMAN, COMPUTER, RANDOM = "human", "computer", "random"

_SEAT_WORDS = {
    **dict.fromkeys(("h", HUMAN, "person", "me", "you"), HUMAN),
    **dict.fromkeys(("c", COMPUTER, "cpu"), COMPUTER),
    **dict.fromkeys(("r", RANDOM), RANDOM),
}
_SAME_IN_ONE_GAME = ("gamechest", "game", "options", "start")


@dataclass
class Sitting:
    """A match, who plays each seat and how well, and where the rolls come from."""

    match: Match
    seats: list[str]
    seed: int
    real_dice: bool = False
    level: int | None = None


def new_seed() -> int:
    """One that is short enough to type."""
    return int.from_bytes(os.urandom(3), "big")


def usual_seats(position: Position) -> list[str]:
    """A person plays next, and the computer plays the rest."""
    game, seat = position.game, acting_seat(position)
    person = (game.options.get("first") or 0) if seat is None else seat
    return [HUMAN if seat == person else COMPUTER for seat in range(game.players)]


def read_seats(words: list[Any], game: Game) -> list[str]:
    """Who plays each seat, from words such as `human` or `c`."""
    seats = []
    for word in words:
        if not isinstance(word, str) or word.strip().lower() not in _SEAT_WORDS:
            raise ValueError(f"a seat is human, computer or random, not {quoted(word)}")
        seats.append(_SEAT_WORDS[word.strip().lower()])
    if len(seats) != game.players:
        raise ValueError(
            f"this game has {game.players} seats ({listed(game.seat_names)}), not {len(seats)}"
        )
    return seats


def save(sitting: Sitting, path: str) -> None:
    """Write the game. The file holds its board and spinner too, so it needs no other."""
    text = text_of(_fields_of(sitting))
    with replacing(path, keep_old=False) as file:  # Callers first ask `holds_another_game`.
        file.write(text)


def _fields_of(sitting: Sitting) -> dict[str, Any]:
    names = ("seats", "seed", "real_dice", "level")
    return sitting.match._fields() | {name: getattr(sitting, name) for name in names}


def holds_another_game(path: str, sitting: Sitting) -> bool:
    """Whether saving there would lose a game. Raises `ValueError` for any other kind of file.

    An earlier moment of this same game is not lost, since the new file has all of its moves.
    """
    if not (os.path.isfile(path) and os.path.getsize(path)):
        return False
    ours = _fields_of(sitting)
    try:
        theirs = _fields(path)
    except ValueError:
        raise ValueError(f"{path} exists and is not a saved game: name another file") from None
    moves = theirs.get("moves")
    if theirs.get("ending"):
        is_earlier = (moves, theirs["ending"]) == (ours["moves"], ours["ending"])
    else:
        is_earlier = isinstance(moves, list) and moves == ours["moves"][: len(moves)]
    return not is_earlier or any(theirs.get(name) != ours[name] for name in _SAME_IN_ONE_GAME)


def unused_name(path: str) -> str:
    """The path, or if that is taken, the first free one of `game-2.json`, `game-3.json`, ..."""
    (stem, extension), number = os.path.splitext(path), 1
    while os.path.lexists(path):
        path = f"{stem}-{(number := number + 1)}{extension}"
    return path


def resume(path: str) -> Sitting:
    """Read a saved game, checking every move."""
    try:
        return _sitting(_fields(path))
    except UnknownGameError as error:
        raise ValueError(f"{path}: {error}. For your own game, add --game MODULE:CLASS") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _fields(path: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        return fields_in(file.read(LONGEST_TEXT + 1))


def _sitting(fields: dict[str, Any]) -> Sitting:
    """What `Match.to_json` wrote has no seats, and maybe no seed."""
    match = Match._from_fields(fields)
    return Sitting(
        match,
        read_seats(field(fields, "seats", list, usual_seats(match.position)), match.game),
        field(fields, "seed", int, new_seed()),
        field(fields, "real_dice", bool, False),
        checked_level(fields.get("level")),
    )
