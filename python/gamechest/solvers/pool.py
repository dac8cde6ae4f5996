"""The engines of one `Solver`, which share its memory and take turns at long work."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from weakref import WeakSet

from gamechest.core.capabilities import Packable, capability
from gamechest.core.game import Game
from gamechest.core.late_imports import no_fork
from gamechest.core.limits import Limits
from gamechest.core.resources import Resources
from gamechest.solvers.engine import Engine

if TYPE_CHECKING:
    from gamechest._core.engine import TableCache

_MOST_ENGINES_KEPT = 64
# However much a search has kept, look-ups in tables need some room for their pages.
_MOST_MEMORY_KEPT_FROM_TABLES = 0.75

_pools: WeakSet[EnginePool] = WeakSet()


class EnginePool:
    """Safe to share between threads, and to use in a forked child."""

    def __init__(self, resources: Resources) -> None:
        self.resources = resources
        self._engines: dict[Game, Engine] = {}
        self._last_used: Engine | None = None
        self._last_worker: Engine | None = None
        self._has_changed_game = False
        self._table_cache: TableCache | None = None
        self._reserved = 0  # In the table cache, for what the last worker has kept.
        self._turn = threading.RLock()
        self._at_work: list[Engine] = []  # More than one if a callback has called the solver.
        with no_fork:
            _pools.add(self)

    def engine(self, game: Game) -> Engine:
        """The game's engine, to be used at once."""
        engine = self._engines.get(game)
        if engine is None or (engine.game is not game and not _same_rules(engine.game, game)):
            engine = self._open(game)
        if engine is not self._last_used:
            previous, self._last_used = self._last_used, engine
            if previous is not None:
                previous.step_aside()
                self._has_changed_game = True
        return engine

    def is_busy(self) -> bool:
        """Whether long work is going on just now."""
        return bool(self._at_work)

    @contextmanager
    def turn_to_work(self, engine: Engine, limits: Limits) -> Iterator[bool]:
        """Wait until no other long work is going on, since each may use all threads and memory.

        Gives `False` if the time runs out first, or if this thread is already inside the engine.
        """
        turn, at_work, patience = self._turn, self._at_work, limits.seconds_left()
        if not turn.acquire(timeout=-1 if patience is None else min(patience, 1e6)):
            yield False
            return
        try:
            if engine in at_work:
                yield False
                return
            at_work.append(engine)
            try:
                self._make_room_for(engine)
                yield True
            finally:
                at_work.pop()
                self._reserve(engine.uncounted_memory())
        finally:
            turn.release()

    def _open(self, game: Game) -> Engine:
        with no_fork:
            engine = self._engines.get(game)
            if engine is None or not _same_rules(engine.game, game):
                if len(self._engines) >= _MOST_ENGINES_KEPT:
                    self._engines = {}
                engine = self._engines[game] = self._new_engine(game)
            return engine

    def _new_engine(self, game: Game) -> Engine:
        # Each is imported only when needed: the one loads the core, and the other NumPy and SciPy.
        if capability(game, Packable):
            from gamechest._core.engine import TableCache
            from gamechest.solvers.native import NativeEngine

            if self._table_cache is None:
                self._table_cache, self._reserved = TableCache(self.resources.memory), 0
            return NativeEngine(game, self.resources, self._table_cache)
        from gamechest.solvers.odds.engine import OddsEngine

        return OddsEngine(game, self.resources)

    def _make_room_for(self, engine: Engine) -> None:
        if self._has_changed_game or self._last_worker not in (engine, None):
            self._has_changed_game = False
            for other in {self._last_worker, *self._engines.copy().values()}:
                if other is not None and other not in self._at_work:
                    other.release_memory()
        self._last_worker = engine
        self._reserve(0)

    def _reserve(self, size: int) -> None:
        size = min(size, int(self.resources.memory * _MOST_MEMORY_KEPT_FROM_TABLES))
        if self._table_cache is not None and size != self._reserved:
            self._table_cache.reserve(size - self._reserved)
            self._reserved = size

    def recover_from_fork(self) -> None:
        """Forget what the parent's other threads were in the middle of, and keep the rest."""
        engines = {self._last_used, self._last_worker, *self._engines.values()} - {None}
        stale = {each for each in engines if each is not None and each.is_stale()}
        if stale:
            self._table_cache = None
        lost = stale | set(self._at_work)
        self._engines = {game: each for game, each in self._engines.items() if each not in lost}
        if self._last_used in lost:
            self._last_used = None
        if self._last_worker in lost:
            self._last_worker = None
        self._turn, self._at_work = threading.RLock(), []


def _same_rules(known: Game, game: Game) -> bool:
    """A game that is registered again keeps its id, but not its rules."""
    return type(known.provider) is type(game.provider)


def _after_fork_in_child() -> None:
    for pool in list(_pools):
        pool.recover_from_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork_in_child)
