"""Solving Hoppity-Scoot and Shifting Pyramids."""

from __future__ import annotations

from typing import Any

from gamechest._core import search
from gamechest.core.game import Game
from gamechest.core.position import Position
from gamechest.core.resources import Resources
from gamechest.solvers.searching import Request, SearchEngine

_SEARCHES = {"hoppity-scoot": search.HoppitySearch, "shifting-pyramids": search.PyramidsSearch}


class HoppingEngine(SearchEngine):
    """The hopping games have no tables, since nothing is ever captured."""

    def __init__(self, game: Game, resources: Resources) -> None:
        super().__init__(game, resources)
        self._native = _SEARCHES[game.id](resources.memory)

    def search(self, position: Position, request: Request) -> dict[str, Any]:
        return self._native.solve(position, request)

    def release_memory(self) -> None:
        self._native.forget()
