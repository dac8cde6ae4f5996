"""Lines, parameters, positions and moves as the Hub protocol writes them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from gamechest._core.draughts import GAME_IDS
from gamechest.builtin.board.draughts import DraughtsMove
from gamechest.core.checks import listed, quoted
from gamechest.core.errors import IllegalMoveError, InvalidMoveError, InvalidPositionError
from gamechest.core.game import Game, changed_options
from gamechest.core.position import Move, Position

VARIANTS = {name: name for name in GAME_IDS} | {"english": "checkers"}
"""The games on the 32 dark squares, by each name that the parameter `variant` may give them."""

Declarations = Mapping[str, Mapping[str, str]]
"""The arguments of each `param` line, by the parameter's name."""

# These options choose only the first position, which `pos` gives anyway.
_OPTIONS_OF_THE_START = ("first", "fox")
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
            # The protocol has no way to escape a quotation mark or a line break.
            text = re.sub(r"[\r\n]", " ", str(value)).replace('"', "'")
            is_bare = re.fullmatch(r"[^\s=]+", text)
            words.append(name.replace("_", "-") + (f"={text}" if is_bare else f'="{text}"'))
    return " ".join(words)


def check_parameters(settings: Mapping[str, str], declared: Declarations, engine: str) -> None:
    """Raises `ValueError` unless each setting is declared, and has a value that is allowed."""
    for name, value in settings.items():
        if name not in declared:
            known = listed(declared) or "none"
            raise ValueError(f"{engine} has no parameter {quoted(name)} (it has {known})")
        if wanted := _wanted_instead(value, declared[name]):
            raise ValueError(f"for {engine}, {name} must be {wanted}, not {quoted(value)}")


def _wanted_instead(value: str, declared: Mapping[str, str]) -> str | None:
    kind = declared.get("type")
    if choices := ("true false" if kind == "bool" else declared.get("values", "")).split():
        return None if value in choices else f"one of {listed(choices)}"
    if kind not in ("int", "real"):
        return None
    least, most = declared.get("min") or "-inf", declared.get("max") or "inf"
    number = r"-?[0-9]+" if kind == "int" else r"-?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?"
    if re.fullmatch(number, value) and float(least) <= float(value) <= float(most):
        return None
    return f"a {'whole ' * (kind == 'int')}number from {least} to {most}"


def parameters_for(
    game: Game, settings: Mapping[str, str], declared: Declarations, engine: str
) -> dict[str, str]:
    """The settings, and those that make an engine play `game`. Raises `ValueError` if it can't."""
    rules = {
        name: str(value).lower()
        for name, value in changed_options(game).items()
        if name in declared or name not in _OPTIONS_OF_THE_START
    }
    # An engine that declares no variants is taken to play checkers.
    if "variant" in declared or game.id != "checkers":
        offered = declared.get("variant", {}).get("values", "").split()
        names = (name for name in offered if VARIANTS.get(name) == game.id)
        rules["variant"] = next(names, game.id)
    if "standard" in declared.get("view", {}).get("values", "").split():
        rules["view"] = "standard"
    if VARIANTS.get(settings.get("variant", ""), game.id) != game.id:
        raise ValueError(f"{engine} is set to another variant than the match's, {game.id}")
    check_parameters(rules := rules | dict(settings), declared, engine)
    return rules


def is_turned(game: Game, settings: Mapping[str, str]) -> bool:
    """pydraughts turns a checkers board round and swaps its colours, but not its moves."""
    return game.id == "checkers" and settings.get("view") == "turned"


def _turned(text: str) -> str:
    return (text[:1] + text[:0:-1]).translate(str.maketrans("wbWB", "bwBW"))


def write_position(position: Position, turned: bool = False) -> str:
    """The side to move, and then a letter for each square."""
    squares = ["e"] * 32
    for square, (seat, king) in position.pieces.items():
        squares[square - 1] = ("BW" if king else "bw")[seat]
    text = "BW"[position.side_to_move or 0] + "".join(squares)
    return _turned(text) if turned else text


def read_position(game: Game, text: str, turned: bool = False) -> Position:
    """The reverse of `write_position`."""
    if not _POSITION.fullmatch(text):
        raise InvalidPositionError(
            f"a position is W or B and then 32 of w, b, W, B and e, not {quoted(text)}"
        )
    text = _turned(text) if turned else text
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
    assert isinstance(move, DraughtsMove)
    return ("x" if move.captured else "-").join(map(str, (move.start, move.end, *move.captured)))


def read_move(position: Position, text: str) -> Move:
    """The legal move meant. The pieces taken may be in any order, or left out if that is clear."""
    if not _MOVE.fullmatch(text):
        raise InvalidMoveError(f"a move is like 11-15 or 9x18x14, not {quoted(text)}")
    start, end, *taken = map(int, re.split("[-x]", text))
    fitting = [
        move
        for move in position.moves()
        if isinstance(move, DraughtsMove)
        and (move.start, move.end) == (start, end)
        and (not taken or sorted(move.captured) == sorted(taken))
    ]
    if len(fitting) != 1:
        fault = "doesn't say which pieces it takes" if fitting else "is not legal"
        raise IllegalMoveError(f"{text} {fault} in {position}")
    return fitting[0]
