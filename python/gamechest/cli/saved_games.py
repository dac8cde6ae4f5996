"""A game being played at the terminal, and its JSON file."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gamechest.core.checks import listed, quoted, whole_number
from gamechest.core.files import replacing
from gamechest.core.game import Game, changed_options
from gamechest.core.match import Match
from gamechest.core.registry import UnknownGameError, load

HUMAN, COMPUTER, RANDOM = "human", "computer", "random"
FORMAT = 1
LONGEST_FILE = 4_000_000

_SEAT_WORDS = {
    **dict.fromkeys(("h", HUMAN, "person", "me", "you"), HUMAN),
    **dict.fromkeys(("c", COMPUTER, "cpu"), COMPUTER),
    **dict.fromkeys(("r", RANDOM), RANDOM),
}
_SAME_IN_ONE_GAME = ("gamechest", "game", "options", "start")
_FIELDS: Mapping[str, tuple[type, str]] = {
    "game": (str, "a game's id"),
    "options": (dict, "an object"),
    "start": (str, "a position's text"),
    "moves": (list, "a list"),
    "seats": (list, "a list"),
    "seed": (int, "a whole number"),
    "real_dice": (bool, "true or false"),
}


@dataclass
class Sitting:
    """A match, who plays each seat, and where the rolls come from."""

    match: Match
    seats: list[str]
    seed: int
    real_dice: bool = False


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
    fields = _fields_of(sitting)
    lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    with replacing(path, keep_old=False) as file:  # Callers first ask `holds_another_game`.
        file.write("{\n" + ",\n".join(lines) + "\n}\n")


def _fields_of(sitting: Sitting) -> dict[str, Any]:
    match = sitting.match
    return {
        "gamechest": FORMAT,
        "game": match.game.id,
        "options": _plain(changed_options(match.game)),
        "seats": sitting.seats,
        "seed": sitting.seed,
        "real_dice": sitting.real_dice,
        "max_plies": match.max_plies,
        "start": str(match.start),
        "moves": [str(move) for move in match.history],
    }


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_plain(each) for each in value]
    return value if value is None or isinstance(value, (str, int, float)) else str(value)


def holds_another_game(path: str, sitting: Sitting) -> bool:
    """Whether saving there would lose a game. Raises `ValueError` for any other kind of file.

    An earlier moment of this same game is not lost, since the new file has all of its moves.
    """
    if not (os.path.isfile(path) and os.path.getsize(path)):
        return False
    try:
        theirs, ours = _fields(path), _fields_of(sitting)
    except ValueError:
        raise ValueError(f"{path} exists and is not a saved game: name another file") from None
    moves = theirs.get("moves")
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
        if len(data := file.read(LONGEST_FILE + 1)) > LONGEST_FILE:
            raise ValueError(f"a saved game has at most {LONGEST_FILE:,} bytes")
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"this is not the JSON of a saved game: {error}") from None
    if not isinstance(fields, dict) or "gamechest" not in fields:
        raise ValueError('this is not a saved game: it has no "gamechest" entry')
    return fields


def _sitting(fields: dict[str, Any]) -> Sitting:
    fields = {name: _whole(value) for name, value in fields.items()}
    if fields["gamechest"] != FORMAT:
        raise ValueError(f"format {quoted(fields['gamechest'])} is unknown; {FORMAT} can be read")
    for name, (kind, description) in _FIELDS.items():
        if name not in fields:
            raise ValueError(f'"{name}" is missing')
        if not isinstance(fields[name], kind):
            raise ValueError(f'"{name}" must be {description}, not {quoted(fields[name])}')
    if "id" in fields["options"]:
        raise ValueError("a game has no option 'id'")
    game = load(fields["game"], **{name: _whole(each) for name, each in fields["options"].items()})
    match = Match(game.position(fields["start"]), max_plies=fields.get("max_plies"))
    for ply, move in enumerate(fields["moves"], 1):
        try:
            match.play(str(_whole(move)))
        except ValueError as error:
            raise ValueError(f"move {ply}: {error}") from None
    seed = whole_number('"seed"', fields["seed"], 0)
    return Sitting(match, read_seats(fields["seats"], game), seed, fields["real_dice"])


def _whole(value: Any) -> Any:
    """JSON doesn't tell 2 from 2.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
