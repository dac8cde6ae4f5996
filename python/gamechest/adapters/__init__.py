"""Any playable game in the terms of OpenSpiel or PettingZoo, which are optional."""

from __future__ import annotations

from typing import Any

from gamechest.core.checks import optional_module as _optional_module
from gamechest.core.game import Game

__all__ = ["open_spiel", "pettingzoo"]


def open_spiel(game: Game | str, *, max_plies: int | None = None) -> Any:
    """The game as a `pyspiel.Game`, with the same action numbers and explicit chance nodes.

    Play stops after `max_plies`: by default 1,000, or 100,000 in a game of chance. Raises
    `ImportError` without the extra, and `ValueError` for a game without turns. Threads may share
    the game, but not a state.
    """
    _optional_module("pyspiel", "openspiel")
    from gamechest.adapters.spiel_game import adapted

    return adapted(game, max_plies)


def pettingzoo(
    game: Game | str, *, max_plies: int | None = None, render_mode: str | None = None
) -> Any:
    """The game as a `pettingzoo.AECEnv`, with the same action numbers.

    An episode is truncated after `max_plies`: by default 1,000, or 100,000 in a game of chance.
    `render_mode` is `"ansi"` to return the diagram or `"human"` to print it. Raises as
    `open_spiel` does. An environment is for one thread at a time.
    """
    _optional_module("pettingzoo", "pettingzoo")
    from gamechest.adapters.zoo_environment import Environment

    return Environment(game, max_plies, render_mode)
