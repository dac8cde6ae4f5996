"""Opening the native tables of a game, and the terms on which they work."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from typing import NamedTuple

from gamechest._core import tables
from gamechest.core.errors import TableWarning
from gamechest.core.resources import Resources


class Run(NamedTuple):
    """The threads and time for one native call, and where it reports `(done, total)`."""

    threads: int = 1
    seconds: float | None = None
    progress: Callable[[float, float], None] | None = None


def open_tables(game_id: str, resources: Resources) -> tables.GameTables:
    """The game's tables in the cache folder. Nothing is read yet."""
    folder = os.fsencode(resources.cache)
    return tables.GameTables(game_id, folder, resources.memory, resources.table_pieces)


def pass_on_warnings(native: tables.GameTables) -> None:
    """Issue a `TableWarning` for each fault that native code has met since the last call."""
    for raw in native.take_warnings():
        text = raw.decode(errors="replace")
        is_damage = text.startswith("the table")
        remedy = "It will be rebuilt when it is needed." if is_damage else "They stay in memory."
        warnings.warn(f"{text}. {remedy}", TableWarning, stacklevel=2)
