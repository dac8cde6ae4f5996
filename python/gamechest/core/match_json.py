"""The JSON of a saved match, which docs/positions.md describes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple

from gamechest.core.checks import quoted, whole_number
from gamechest.core.game import Game, changed_options
from gamechest.core.position import Move, Position
from gamechest.core.registry import load

FORMAT = 1
LONGEST_TEXT = 4_000_000

options_are_saved = ContextVar("options_are_saved", default=False)
"""True while a saved match's game is loaded. Such text may be anyone's, so it names no files."""

_KINDS = {
    str: "text",
    dict: "an object",
    list: "a list",
    int: "a whole number",
    bool: "true or false",
}


class Ending(NamedTuple):
    """The players' own end to a match. Stored pickles name this class, so it can't move."""

    resigned: int | None
    """The seat that gave up, or `None` for an agreed draw."""


def text_of(fields: Mapping[str, Any]) -> str:
    """The JSON, with a line for each field."""
    lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    _check_length(text)
    return text


def fields_in(text: str | bytes) -> dict[str, Any]:
    """The fields of a saved match of any format, not yet checked."""
    if not isinstance(text, (str, bytes, bytearray)):
        raise TypeError(f"a saved game is read from the text of its JSON, not {quoted(text)}")
    _check_length(text)
    try:
        fields = json.loads(
            text.removeprefix("\ufeff") if isinstance(text, str) else text, parse_float=_number
        )
    except (ValueError, RecursionError) as error:
        raise ValueError(f"this is not the JSON of a saved game: {error}") from None
    if not isinstance(fields, dict) or "gamechest" not in fields:
        raise ValueError('this is not a saved game: it has no "gamechest" entry')
    return fields


def field(fields: Mapping[str, Any], name: str, kind: type, default: Any = ...) -> Any:
    """A field of the right kind. One that has a `default` may be null or left out."""
    if default is not ... and fields.get(name) is None:
        return default
    if name not in fields:
        raise ValueError(f'"{name}" is missing')
    if type(fields[name]) is not kind:
        raise ValueError(f'"{name}" must be {_KINDS[kind]}, not {quoted(fields[name])}')
    return fields[name]


def start_fields(start: Position) -> dict[str, Any]:
    """The format, the game and the first position. Raises `ValueError` if they can't be kept."""
    game = start.game
    options = _plain(changed_options(game))
    fields = {"gamechest": FORMAT, "game": game.id, "options": options, "start": str(start)}
    # A user's own game may have options or states that text doesn't bring back.
    try:
        again = start_in(fields)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ValueError(
            f"JSON can't hold this match of {game.id}, so pickle it: {error}"
        ) from None
    if again != start:
        lost = "options" if again.game != game else "first position"
        raise ValueError(f"JSON can't hold the {lost} of this match of {game.id}, so pickle it")
    return fields


def start_in(fields: Mapping[str, Any]) -> Position:
    """The first position, in its game."""
    if fields["gamechest"] != FORMAT:
        raise ValueError(f"format {quoted(fields['gamechest'])} is unknown; {FORMAT} can be read")
    game = _game(field(fields, "game", str), field(fields, "options", dict))
    text, usual = field(fields, "start", str), game.start()
    return usual if text == str(usual) else game.position(text)


def step_field(step: Move | Ending | None) -> Any:
    """A move as its text, and an ending as an object."""
    if not isinstance(step, Ending):
        return None if step is None else str(step)
    if step.resigned is None:
        return {"by": "agreement"}
    return {"by": "resignation", "seat": step.resigned}


def ending_in(value: Any, game: Game) -> Ending:
    """What `step_field` wrote for an ending."""
    how = value.get("by") if isinstance(value, dict) else None
    if how == "agreement":
        return Ending(None)
    if how != "resignation":
        raise ValueError(f'an ending is "by" "resignation" or "agreement", not {quoted(value)}')
    return Ending(whole_number("the seat that resigned", value.get("seat"), 0, game.players - 1))


def _game(game_id: str, options: dict[str, Any]) -> Game:
    if "id" in options:
        raise ValueError("a game has no option 'id'")
    before = options_are_saved.set(True)
    try:
        return load(game_id, **options)
    finally:
        options_are_saved.reset(before)


def _check_length(text: str | bytes | bytearray) -> None:
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"a saved game has at most {LONGEST_TEXT:,} bytes")


def _number(text: str) -> float:
    """JSON doesn't tell 2 from 2.0."""
    return int(number) if (number := float(text)).is_integer() else number


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_plain(each) for each in value]
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return _plain(value.tolist())
    return value if value is None or isinstance(value, (str, int, float)) else str(value)
