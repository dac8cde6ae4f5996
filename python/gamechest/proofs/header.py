"""The lines at the top of a proof file, which say what is claimed."""

from __future__ import annotations

from typing import NamedTuple, TextIO

from gamechest._core.tables import game_ids
from gamechest.core.capabilities import Packable, capability
from gamechest.core.checks import quoted, whole_number
from gamechest.core.game import Game, changed_options
from gamechest.core.position import Position
from gamechest.core.registry import load
from gamechest.core.resources import MOST_TABLE_PIECES
from gamechest.core.solution import Outcome

LONGEST_LINE = 256
TOO_LONG = f"a line is longer than the limit of {LONGEST_LINE} characters"

_MAGIC, _VERSION = "gamechest-proof", "1"
_TRUTHS = {"true": True, "false": False}


class Header(NamedTuple):
    """A root, its outcome for the side to move, and the most pieces left to the tables."""

    position: Position
    outcome: Outcome
    tables: int

    def text(self) -> str:
        """The lines, with the empty one that ends them."""
        game = self.position.game
        options = (f" {name}={str(value).lower()}" for name, value in changed_options(game).items())
        return (
            f"{_MAGIC} {_VERSION}\ngame {game.id}{''.join(options)}\nposition {self.position}\n"
            f"outcome {self.outcome}\ntables {self.tables}\n\n"
        )


def check_game(game: Game) -> None:
    """Raise `ValueError` unless the game has proofs."""
    if game.has_chance or game.players != 2 or not capability(game, Packable):
        which = f"{game.id} for {game.players}" if capability(game, Packable) else game.id
        raise ValueError(f"proofs are for the built-in games of skill for two, not for {which}")


def checked_tables(game: Game, tables: int) -> int:
    """A number of pieces to leave to the tables, or `ValueError`."""
    tables = whole_number("tables", tables, 0, MOST_TABLE_PIECES)
    if tables and game.id not in game_ids():
        raise ValueError(f"{game.id} has no endgame tables, so tables must be 0, not {tables}")
    return tables


def read_header(file: TextIO) -> Header:
    """Read up to the first entry. Raises `ValueError`."""
    if (version := _field(file, _MAGIC)) != _VERSION:
        raise ValueError(f"its format is version {quoted(version)}, and this release reads 1")
    game = _game(_field(file, "game"))
    position = game.position(_field(file, "position"))
    if (outcome := _field(file, "outcome")) not in set(Outcome):
        raise ValueError(f"the outcome is win, loss or draw, not {quoted(outcome)}")
    tables = checked_tables(game, _value(_field(file, "tables")))  # type: ignore[arg-type]
    if (line := _line(file)).strip():
        raise ValueError(f"expected an empty line after the header, not {quoted(line)}")
    return Header(position, Outcome(outcome), tables)


def _line(file: TextIO) -> str:
    line = file.readline(LONGEST_LINE + 1).removesuffix("\n")
    if len(line) > LONGEST_LINE:
        raise ValueError(TOO_LONG)
    return line


def _field(file: TextIO, name: str) -> str:
    line = _line(file)
    words = line.split(maxsplit=1)
    if words[:1] != [name] or len(words) < 2:
        raise ValueError(f"expected the line '{name} ...', not {quoted(line)}")
    return words[1].strip()


def _game(text: str) -> Game:
    name, *settings = text.split()
    # Before any option is passed on, since those of other games can name files.
    check_game(load(name))
    options = {}
    for setting in settings:
        option, equals, value = setting.partition("=")
        if not equals or option == "id":
            raise ValueError(f"a game's option is name=value, not {quoted(setting)}")
        options[option] = _value(value)
    game = load(name, **options)
    check_game(game)
    return game


def _value(text: str) -> int | str:
    return int(text) if text.isdecimal() else _TRUTHS.get(text.lower(), text)
