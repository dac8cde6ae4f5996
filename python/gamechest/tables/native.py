"""Opening a game's native engine, and hearing what it says about its tables."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from gamechest._core import tables
from gamechest._core.engine import Engine, Settings, SharedMemory
from gamechest.core.errors import TableWarning
from gamechest.core.game import Game
from gamechest.core.machine import usable_memory
from gamechest.core.progress import Progress
from gamechest.core.registry import as_game
from gamechest.core.resources import Resources

_REMEDIES = {"damaged": "It will be rebuilt when it is needed.", "unsaved": "They stay in memory."}


def game_with_tables(game: Game | str) -> Game:
    """The game, or an error if it has no endgame tables."""
    game, ids = as_game(game), tables.game_ids()
    if game.id not in ids:
        raise ValueError(f"{game.id} has no endgame tables; {', '.join(ids[:-1])} and {ids[-1]} do")
    return game


def settings_of(resources: Resources) -> Settings:
    """The resources as the core takes them."""
    settings = Settings(
        os.fsencode(resources.cache),
        resources.threads,
        resources.memory,
        resources.most_table_pieces,
        usable_memory(),
        bytes(resources.networks),
    )
    settings.pieces_built_unasked = resources.table_pieces
    settings.disk = resources.disk
    settings.build = resources.build
    return settings


def open_engine(game: Game, resources: Resources, memory: SharedMemory | None = None) -> Engine:
    """The engine of a native game, with memory of its own unless given some. Nothing is read."""
    return Engine(game.start(), settings_of(resources), memory)


def pass_on_warnings(engine: Engine) -> None:
    """Issue a `TableWarning` for each fault that the engine has met since the last call."""
    for kind, text in engine.take_warnings():
        message = f"{text.decode(errors='replace')}. {_REMEDIES[kind]}"
        warnings.warn(message, TableWarning, stacklevel=2)


@contextmanager
def watching(engine: Engine, resources: Resources) -> Iterator[Progress]:
    """Where a long call reports its progress. Its warnings are issued when it ends."""
    if engine.is_stale():
        raise RuntimeError("this work goes on only in the process that began it, not in a fork")
    try:
        with Progress("", resources.progress) as progress:
            yield progress
    finally:
        pass_on_warnings(engine)
