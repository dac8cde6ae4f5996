"""Solving the three kinds of checkers: by endgame tables where they reach, and by search beyond."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Any

from gamechest._core import search
from gamechest.core.errors import TableError
from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.resources import Resources
from gamechest.core.solution import Outcome, Solution
from gamechest.solvers.searching import Request, SearchEngine
from gamechest.tables.store import TableStore

_SEARCHES = {
    "checkers": search.CheckersSearch,
    "help-yourself": search.HelpYourselfSearch,
    "corner-checkers": search.CornerSearch,
}

# All tables of so many pieces are worth building for a search with at most so many.
_SMALL_TABLES = {4: 12, 5: 8}
_SMALL_TABLES_SHARE = 0.5

# A node limit bounds building too, by the time that so many nodes would take.
_NODES_A_SECOND = 10e6
_LEAST_SECONDS_FOR_NODES = 1.0


class CheckersEngine(SearchEngine):
    """The search and the tables have half of the memory each, while both are at work."""

    def __init__(self, game: Game, resources: Resources) -> None:
        super().__init__(game, resources)
        self.tables = TableStore(game, resources)
        self._search_memory = resources.memory // 2
        self._native = _SEARCHES[game.id](self._search_memory)

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        return self.tables.probe(position)

    def recall(self, position: Position) -> Solution | None:
        return self.tables.recall(position)

    def solve(self, position: Position, limits: Limits) -> Solution:
        if self._build_for(position, limits) and (known := self.recall(position)):
            return known
        limits = _timed(limits)
        for pieces, seconds in self._small_tables(position, limits):
            # Many positions are settled in less time than the tables would take.
            if limits.nodes is None:
                first_try = super().solve(position, _share_of(limits, seconds / 2))
                if first_try.distance is not None or first_try.outcome is Outcome.DRAW:
                    return first_try
                if first_try.outcome is not None:
                    break
            self._build_up_to(pieces, limits)
        return super().solve(position, limits)

    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        valued = self.tables.analyse(position)
        if valued is None and self._build_for(position, limits):
            valued = self.tables.analyse(position)
        if valued is not None:
            return valued
        limits = _timed(limits)
        for pieces, _ in self._small_tables(position, limits):
            self._build_up_to(pieces, limits)
        return super().analyse(position, limits)

    def search(self, position: Position, request: Request) -> dict[str, Any]:
        self.tables.reserve_memory(self._search_memory)
        try:
            known = self.probe(position)
            if known is not None and known[0] is Outcome.WIN and known[1] is None:
                return self._search_for_progress(position, request)
            return self._native.solve(position, request, self.tables.native, self.tables.max_pieces)
        finally:
            self.tables.reserve_memory(self._native.memory_used())

    def release_memory(self) -> None:
        self._forget_search()
        self.tables.release_memory()

    def _search_for_progress(self, position: Position, request: Request) -> dict[str, Any]:
        """Tables without distances tell which moves keep a win, but not which get on with it."""
        tables, pieces = self.tables.native, len(position.pieces)
        found = self._native.solve(position, request, tables, pieces - 1)
        if found["outcome"] is not None:
            return found
        kept = self._native.solve(position, request._replace(nodes=0), tables, pieces)
        if kept["outcome"] is None:
            return found
        moves = sorted(kept["best_moves"], key=lambda move: move not in found["best_moves"])
        return kept | {"best_moves": moves, "line": moves[:1], "nodes": found["nodes"]}

    def _build_for(self, position: Position, limits: Limits) -> bool:
        """Build the position's own tables, or a part of them, as far as the limits allow."""
        if len(position.pieces) > self.tables.max_pieces:
            return False
        if limits == Limits():
            self._make_room()
            return self.tables.build_for(position, limits)
        needed = self.tables.seconds_needed(position, _share_of(limits, share=0.5))
        if limits.nodes is not None and needed > _seconds_for(limits.nodes):
            return False
        # What is finished helps the search, and a later call carries on from it.
        left = limits.seconds_left()
        share = 0.9 if left is None or needed < 1.5 * left else 0.5
        self._make_room()
        with suppress(TableError):
            return self.tables.build_for(position, _share_of(limits, share=share))
        return False

    def _small_tables(self, position: Position, limits: Limits) -> list[tuple[int, float]]:
        """The sizes of the tables to build for a search, each with the seconds that it needs."""
        allowed = limits.seconds_left()
        if limits.nodes is not None:
            for_nodes = limits.nodes / _NODES_A_SECOND
            allowed = for_nodes if allowed is None else min(allowed, for_nodes)
        assert allowed is not None
        costs = [
            (pieces, self.tables.seconds_needed_up_to(pieces))
            for pieces, reach in _SMALL_TABLES.items()
            if self.tables.max_pieces < len(position.pieces) <= reach
        ]
        return [
            (pieces, cost) for pieces, cost in costs if 0 < cost < allowed * _SMALL_TABLES_SHARE
        ]

    def _build_up_to(self, pieces: int, limits: Limits) -> None:
        # The search can do without tables that don't fit.
        with suppress(TableError):
            self.tables.build_up_to(pieces, _share_of(limits, share=0.7))

    def _make_room(self) -> None:
        if self._native.memory_used() > self.resources.memory // 8:
            self._forget_search()

    def _forget_search(self) -> None:
        self._native.forget()
        self.tables.reserve_memory(0)


def _seconds_for(nodes: int) -> float:
    return max(nodes / _NODES_A_SECOND, _LEAST_SECONDS_FOR_NODES)


def _timed(limits: Limits) -> Limits:
    """The limits with the default time, if any, counted from now."""
    if limits.deadline is None and (seconds := limits.search_seconds()) is not None:
        return Limits(time.monotonic() + seconds)
    return limits


def _share_of(limits: Limits, seconds: float = float("inf"), share: float = 1.0) -> Limits:
    """A share of the time that is left, but no more than `seconds`."""
    if (left := limits.seconds_left()) is None:
        return limits
    return limits._replace(deadline=time.monotonic() + min(seconds, left * share))
