"""A move at a level, by the method that suits the game."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from gamechest._core.engine import Engine
from gamechest.core.capabilities import Packable, capability
from gamechest.core.game import Game
from gamechest.core.late_imports import no_fork
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.resources import Resources
from gamechest.core.rules_game import RulesPosition
from gamechest.solvers.levels.fox import fox_move
from gamechest.solvers.levels.glance import glanced_move
from gamechest.solvers.levels.ladders import skill_at
from gamechest.solvers.levels.race import racing_move
from gamechest.solvers.levels.rows import rows_move
from gamechest.solvers.levels.searching import searched_move
from gamechest.solvers.levels.turn import Turn
from gamechest.tables.native import open_engine

# The same for every solver, since the size of a search's table can change its move.
_MEMORY = 16 * 2**20
_MOST_ENGINES_KEPT = 8


class LevelPlayer:
    """Its engines read no tables and keep nothing but their weights. Threads may share it."""

    def __init__(self) -> None:
        self._idle: dict[tuple[Game, Path], Engine] = {}

    def move(
        self,
        position: Position,
        past: list[Position],
        level: int,
        seed: int | None,
        limits: Limits,
        resources: Resources,
    ) -> Move:
        """A seat is to move. `past` is what could be repeated."""
        game, moves = position.game, position.moves()
        if len(moves) == 1:
            return moves[0]
        # With the position in it, one seed serves a whole game.
        luck = Random(None if seed is None else f"{seed:x} {level} {position}")
        if not capability(game, Packable):
            with no_fork:
                from gamechest.solvers.levels.any_rules import rules_move

            assert isinstance(position, RulesPosition)
            return rules_move(position, level, limits, luck)
        turn = Turn(position, past, skill_at(game, level), limits, luck)
        if game.family == "hopping" and not turn.nodes:
            return racing_move(turn)
        with self._borrowed(game, resources) as core:
            return _method(turn)(core, turn)

    @contextmanager
    def _borrowed(self, game: Game, resources: Resources) -> Iterator[Engine]:
        key = game, resources.networks
        core = self._idle.pop(key, None)
        if core is None or core.is_stale():
            bare = Resources(resources.cache, 1, _MEMORY, 0, False, key[1], 0, build=False)
            core = open_engine(game, bare)
        yield core
        core.release_memory()
        if len(self._idle) >= _MOST_ENGINES_KEPT:
            self._idle = {}
        self._idle[key] = core


def _method(turn: Turn) -> Callable[[Engine, Turn], Move]:
    game = turn.position.game
    if turn.nodes and game.players == 2:
        return searched_move
    if game.family == "rows":
        return rows_move
    return fox_move if game.id == "fox-and-geese" else glanced_move
