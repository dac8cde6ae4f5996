"""`Solver`, and the functions that use a shared one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from gamechest.core.arguments import as_position
from gamechest.core.checks import quoted, whole_number
from gamechest.core.errors import IllegalMoveError
from gamechest.core.game import Game
from gamechest.core.late_imports import no_fork
from gamechest.core.limits import Limits, limits_from_now
from gamechest.core.match import Match
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.progress import ProgressCallback
from gamechest.core.registry import as_game
from gamechest.core.resources import Resources, checked_resources
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.solvers.engine import Engine
from gamechest.solvers.pool import EnginePool

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from gamechest._core.engine import Engine as CoreEngine

_Step = list[tuple[Move, Solution]]

_BUSY = "the time ran out while another thread used this solver"


class Solver:
    """Solves positions of any game, and keeps what it learns. Safe to share between threads.

    Args:
        cache: The folder for endgame tables. By default `GAMECHEST_CACHE` or the user's cache.
        threads: By default, one for each core.
        memory: Bytes, or text such as `"4 GB"`. By default 1 GB, for all games together.
        table_pieces: The most pieces for which tables are built or read, up to 8. By default it
            builds up to six unasked, and reads all that the cache holds.
        progress: `None` shows a bar on a terminal or in a notebook, `True` anywhere and `False`
            nowhere. A function is called with `(label, done, total)` instead.
        disk: The most that `prove=True` may grow the cache to, given as for `memory`. By default
            10 GB.
    """

    def __init__(
        self,
        cache: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        memory: float | str | None = None,
        table_pieces: int | None = None,
        progress: bool | ProgressCallback | None = None,
        disk: float | str | None = None,
    ) -> None:
        resources = checked_resources(cache, threads, memory, table_pieces, progress, disk)
        self._pool = EnginePool(resources)
        self._engine, self._turn_to_work = self._pool.engine, self._pool.turn_to_work

    @property
    def resources(self) -> Resources:
        """What the solver may use. A change holds for the games that it has not met yet."""
        return self._pool.resources

    @resources.setter
    def resources(self, resources: Resources) -> None:
        self._pool.resources = resources

    def solve(
        self,
        position: Position | str,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        prove: bool = False,
    ) -> Solution:
        """The value of a position, with its best move and line.

        With `prove` it goes on until the answer is proven, or for a game of chance computed, and
        builds whatever tables help. Only the limits that are given, and Ctrl-C, stop it sooner.
        """
        limits = limits_from_now(time_limit, node_limit, prove=prove)
        position = as_position(position)
        engine = self._engine(position.game)
        if (known := engine.recall(position)) is not None:
            return known
        with self._turn_to_work(engine, limits) as granted:
            if not granted:
                return Solution(position, Status.UNKNOWN, _BUSY)
            return engine.solve(position, limits)

    def analyse(
        self,
        position: Position | str,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        prove: bool = False,
    ) -> list[tuple[Move, Solution]]:
        """Every legal move, best first, valued for the side that makes it.

        Each solution's `distance` and `line` include the move. The limits cover all the moves.
        With `prove` it goes on until every move's value is proven, as `solve` does.
        """
        limits = limits_from_now(time_limit, node_limit, prove=prove)
        position = as_position(position)
        engine = self._engine(position.game)
        if (known := engine.recall_moves(position)) is not None:
            return known
        with self._turn_to_work(engine, limits) as granted:
            if not granted:
                unknown = Solution(position, Status.UNKNOWN, _BUSY)
                return [(move, unknown) for move in position.moves()]
            return engine.analyse(position, limits)

    def play(
        self,
        at: Position | Match | str,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        depth: int | None = None,
    ) -> Move:
        """The move to play, within the limits or else within a second.

        It reads the tables that are built, but builds none and tries for no proof. Given a `Match`,
        it sees repetitions and quiet plies. Raises `IllegalMoveError` if no seat is to move.
        """
        return self._choice(at, limits_from_now(time_limit, node_limit, depth)).best_move

    def analysis(
        self,
        at: Position | Match | str,
        *,
        lines: int = 1,
        moves: Iterable[Move | str] | None = None,
        time_limit: float | None = None,
        node_limit: int | None = None,
        depth: int | None = None,
    ) -> Iterator[list[tuple[Move, Solution]]]:
        """Each time the search deepens, the best `lines` of the `moves`, as `analyse` gives them.

        It ends at the limits, or else after ten seconds, and sooner once every line is proven.
        The search runs only while the next item is awaited, so leaving the loop stops it.
        """
        limits = limits_from_now(time_limit, node_limit, depth)
        position, past = _situation(at)
        lines = whole_number("lines", lines, 1, 2**31 - 1)
        if isinstance(moves, str):
            raise TypeError(f"moves is a list of moves, such as [{quoted(moves)}]")
        chosen = list(position.moves() if moves is None else map(position.parse_move, moves))
        engine = self._engine(position.game)
        if chosen and self._pool.is_busy() and (known := engine.recall_moves(position)) is not None:
            return iter([[each for each in known if each[0] in chosen][:lines]])
        steps = engine.analysis(position, past, chosen, lines, limits)
        return self._taking_turns(engine, limits, steps) if chosen else iter(())

    def probe(self, position: Position | str) -> tuple[Outcome, int | None] | None:
        """`(outcome, distance)` from tables already built, else `None`. Never builds."""
        position = as_position(position)
        return self._engine(position.game).probe(position)

    def solve_many(
        self,
        positions: Iterable[Position | str] | NDArray[Any],
        game: Game | str = "checkers",
        build: bool = True,
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """Outcomes (1, 0, -1, or -128 if not proven) and plies (or -1), from tables alone.

        With `build=False` it uses only the tables that are already built.
        """
        with no_fork:
            from gamechest.solvers.many import look_up_many, read_queries

        queries, game = read_queries(positions, as_game(game))
        engine = self._engine(game)
        with self._turn_to_work(engine, limits_from_now(0, None)) as granted:
            answers, is_complete = look_up_many(engine, queries, granted and bool(build))
        if granted or is_complete or not build:
            return answers
        # Only building has to wait for another thread's work.
        with self._turn_to_work(engine, Limits()) as granted:
            return look_up_many(engine, queries, granted)[0]

    def _choice(self, at: Position | Match | str, limits: Limits) -> Solution:
        """`play`'s move, with whatever was found out in choosing it."""
        position, past = _situation(at)
        if position.is_over or (isinstance(at, Match) and at.is_over):
            raise IllegalMoveError("there is no move to play: the game is over")
        if position.turn == CHANCE:
            raise IllegalMoveError("there is no move to play: a roll comes next")
        moves = position.moves()
        if len(moves) == 1:
            return Solution(position, Status.UNKNOWN, "the only move", best_moves=moves)
        engine = self._engine(position.game)
        if self._pool.is_busy() and (known := engine.recall(position)) is not None:
            return known
        with self._turn_to_work(engine, limits) as granted:
            chosen = engine.play(position, past, limits) if granted else engine.recall(position)
        if chosen is None or not chosen.best_moves:
            return Solution(position, Status.UNKNOWN, "the limits ran out", best_moves=moves[:1])
        return chosen

    @contextmanager
    def _core_at_work(self, game: Game) -> Iterator[CoreEngine]:
        """A native game's engine, once it is its turn. `tables.find` borrows it."""
        from gamechest.solvers.native import NativeEngine

        engine = self._engine(game)
        assert isinstance(engine, NativeEngine)
        with self._turn_to_work(engine, Limits()) as granted:
            if not granted:
                raise RuntimeError("this thread is already at work in the solver")
            yield engine.core

    def _taking_turns(
        self, engine: Engine, limits: Limits, steps: Iterator[_Step]
    ) -> Iterator[_Step]:
        """Others may use the solver between one step and the next."""
        while True:
            with self._turn_to_work(engine, limits) as granted:
                step = next(steps, None) if granted else None
            if step is None:
                return
            yield step


def _situation(at: Position | Match | str) -> tuple[Position, list[Position]]:
    if isinstance(at, Match):
        return at.position, at._recent_positions()
    return as_position(at), []


_shared: dict[str | None, Solver] = {}


def shared_solver() -> Solver:
    """The solver behind `solve`. It follows `GAMECHEST_CACHE` when that changes."""
    cache = os.environ.get("GAMECHEST_CACHE")
    solver = _shared.get(cache)
    if solver is None:
        _shared.clear()
        solver = _shared.setdefault(cache, Solver())
    return solver


def solver_or_shared(solver: Solver | None) -> Solver:
    """What a function's `solver=` means."""
    if not isinstance(solver, Solver | None):
        raise TypeError(f"solver must be a gamechest.Solver, not {quoted(solver)}")
    return solver or shared_solver()


def solve(
    position: Position | str,
    *,
    time_limit: float | None = None,
    node_limit: int | None = None,
    prove: bool = False,
) -> Solution:
    """Solve a position of any game, or a checkers FEN. See `Solver.solve`."""
    return shared_solver().solve(
        position, time_limit=time_limit, node_limit=node_limit, prove=prove
    )


def analyse(
    position: Position | str,
    *,
    time_limit: float | None = None,
    node_limit: int | None = None,
    prove: bool = False,
) -> list[tuple[Move, Solution]]:
    """Value every legal move, best first. See `Solver.analyse`."""
    return shared_solver().analyse(
        position, time_limit=time_limit, node_limit=node_limit, prove=prove
    )


def solve_many(
    positions: Iterable[Position | str] | NDArray[Any],
    game: Game | str = "checkers",
    build: bool = True,
    *,
    solver: Solver | None = None,
) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
    """Look up many positions in the endgame tables. See `Solver.solve_many`."""
    return solver_or_shared(solver).solve_many(positions, game, build)
