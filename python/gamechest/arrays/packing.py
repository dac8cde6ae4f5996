"""Positions of the board games as rows of whole numbers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamechest._core import arrays
from gamechest.builtin.board.draughts import DraughtsGame
from gamechest.core.checks import quoted
from gamechest.core.errors import InvalidPositionError
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.core.registry import as_game, load


def native_game(game: Game | str, purpose: str) -> Game:
    """The game, if it is one of the eight whose rules are in the core."""
    game = as_game(game)
    if not isinstance(game, DraughtsGame) and game.family != "rows":
        raise ValueError(f"{purpose} is for the eight built-in board games, not for {game.id}")
    return game


def pack(positions: Iterable[Position | str]) -> NDArray[Any]:
    """One row for each position, all of one game. A bare FEN means checkers.

    On the dark squares the rows are `uint32`: Black, White, kings and the seat to move, with square
    s as bit s - 1. In the games of rows they are `uint64`: each seat's cells, then the turn.
    """
    if isinstance(positions, (str, Position)) or not isinstance(positions, Iterable):
        raise ValueError(f"pack takes a list of positions, not {quoted(positions)}")
    given = tuple(positions)
    leader = given[0] if given else None
    game = native_game(leader.game if isinstance(leader, Position) else "checkers", "pack")
    if not isinstance(game, DraughtsGame):
        checked: list[Any] = [_member(game, each, index) for index, each in enumerate(given)]
        return np.array([position.state for position in checked], dtype=np.uint64)
    rows = arrays.pack(game.start(), given)
    if isinstance(rows, int):
        given = tuple(_member(game, each, index) for index, each in enumerate(given))
        rows = arrays.pack(game.start(), given)
    return rows


def _member(game: Game, item: object, index: int) -> Position:
    if isinstance(item, str):
        try:
            item = load("checkers").position(item)
        except InvalidPositionError as error:
            raise InvalidPositionError(f"item {index}: {error}") from None
    if not isinstance(item, Position):
        raise ValueError(f"item {index} is {quoted(item)}, which is neither a position nor a FEN")
    if item.game != game and not (isinstance(game, DraughtsGame) and item.game.id == game.id):
        raise ValueError(f"item {index} is a position of {item.game!r}, not of {game!r}")
    return item


def unpack(array: ArrayLike, game: Game | str = "checkers") -> list[Position]:
    """The positions that `pack` or `Batch.packed` gave rows for. Every row is checked."""
    game = native_game(game, "unpack")
    rows = packed_rows(array, game)
    if isinstance(game, DraughtsGame):
        return arrays.unpack(game.start(), rows)
    return [_rows_position(game, tuple(row), index) for index, row in enumerate(rows.tolist())]


def packed_rows(array: ArrayLike, game: Game) -> NDArray[Any]:
    """The array in the type and layout that the core reads. No value is changed to fit."""
    word: Any
    word, width = (
        (np.uint32, 4) if isinstance(game, DraughtsGame) else (np.uint64, game.players + 1)
    )
    # Through objects, because NumPy makes floats of a list that mixes small and 64-bit numbers.
    rows = array if isinstance(array, np.ndarray) else np.array(array, dtype=object)
    if rows.shape == (0,):
        return np.empty((0, width), dtype=word)
    if rows.ndim != 2 or rows.shape[1] != width:
        raise ValueError(f"packed {game.id} has the shape (n, {width}), not {rows.shape}")
    if rows.dtype != word:
        whole = rows.dtype == object and all(isinstance(n, (int, np.integer)) for n in rows.flat)
        if rows.dtype.kind not in "iu" and not whole:
            raise ValueError(f"packed positions are whole numbers, as {word.__name__}")
        limit = np.iinfo(word).max
        if rows.size and not 0 <= int(rows.min()) <= int(rows.max()) <= limit:
            index = next(i for i, row in enumerate(rows) if min(row) < 0 or int(max(row)) > limit)
            raise InvalidPositionError(f"row {index}: a number is outside 0 to {limit}")
    return np.require(rows, word, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])


def _rows_position(game: Any, state: tuple[int, ...], index: int) -> Position:
    try:
        game.rules.native.is_over(state)  # Refuses cells that overlap or are off the board.
        position = game.position(game.rules.format(state))
        if position.state != state:
            raise ValueError(f"it is not seat {state[-1]}'s turn")
    except (ValueError, RuntimeError) as error:
        raise InvalidPositionError(f"row {index}: {error}") from None
    checked: Position = position
    return checked
