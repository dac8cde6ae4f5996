"""`solve_many`: arrays of answers from tables alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.arrays.packing import pack, packed_rows, unpack
from gamechest.core.checks import quoted
from gamechest.core.errors import InvalidPositionError
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.core.registry import default_game
from gamechest.core.solution import Outcome
from gamechest.solvers.engine import Engine

NOT_PROVEN = -128
_SIGNS = {Outcome.WIN: 1, Outcome.DRAW: 0, Outcome.LOSS: -1}

Answers = tuple[NDArray[np.int8], NDArray[np.int16]]
Queries = NDArray[Any] | list[Position]


def read_queries(
    given: Iterable[Position | str] | NDArray[Any], game: Game
) -> tuple[Queries, Game]:
    """Packed rows or positions, and their game. Positions of any game override the default one."""
    if isinstance(given, np.ndarray) and given.dtype.kind not in "OU":
        return packed_rows(given, game), game
    if isinstance(given, (str, bytes, Position)) or not isinstance(given, Iterable):
        raise TypeError(f"expected many positions, or a packed array, not {quoted(given)}")
    items = list(given)
    if game == default_game():
        game = next((item.game for item in items if isinstance(item, Position)), game)
    return [_position_of(game, item, at) for at, item in enumerate(items)], game


def _position_of(game: Game, item: object, index: int) -> Position:
    if isinstance(item, str):
        try:
            return game.position(item)
        except InvalidPositionError as error:
            raise InvalidPositionError(f"position {index}: {error}") from None
    if not isinstance(item, Position):
        raise TypeError(f"position {index} is neither a Position nor text: {quoted(item)}")
    if item.game.id != game.id:
        raise ValueError(f"position {index} is one of {item.game.id}, not of {game.id}")
    return item


def look_up_many(engine: Engine, queries: Queries, build: bool) -> Answers:
    """Through the engine's tables if it has any, else one probe at a time."""
    if engine.has_tables():
        return engine.look_up(pack(queries) if isinstance(queries, list) else queries, build)
    positions = queries if isinstance(queries, list) else unpack(queries, engine.game)
    outcomes = np.full(len(positions), NOT_PROVEN, np.int8)
    plies = np.full(len(positions), -1, np.int16)
    for at, position in enumerate(positions):
        if position.game == engine.game and (found := engine.probe(position)):
            outcomes[at], plies[at] = _SIGNS[found[0]], -1 if found[1] is None else found[1]
    return outcomes, plies
