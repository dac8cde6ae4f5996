"""The games whose rules are in the core, all solved by its one `Engine`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from gamechest._core import mining
from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.resources import Resources
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.solvers.engine import Engine
from gamechest.tables.native import open_engine, pass_on_warnings, watching

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from gamechest._core.engine import Answer, TableCache
    from gamechest._core.engine import Engine as CoreEngine

_STATUSES = (Status.UNKNOWN, Status.ESTIMATED, Status.PROVEN)
_OUTCOMES = (Outcome.DRAW, Outcome.WIN, Outcome.LOSS)  # By 0, 1 and -1.
_SCORE_OF_A_PIECE = 100


class NativeEngine(Engine):
    """Turns the core's answers into solutions."""

    def __init__(self, game: Game, resources: Resources, table_cache: TableCache) -> None:
        super().__init__(game, resources)
        self._native = open_engine(game, resources, table_cache)

    def solve(self, position: Position, limits: Limits) -> Solution:
        with watching(self._native, self.resources) as progress:
            return self._solution(position, self._native.solve(position, limits, progress))

    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        with watching(self._native, self.resources) as progress:
            return self._ranking(position, self._native.analyse(position, limits, progress))

    def play(self, position: Position, past: list[Position], limits: Limits) -> Solution:
        with watching(self._native, self.resources) as progress:
            return self._solution(position, self._native.play(position, past, limits, progress))

    def analysis(
        self,
        position: Position,
        past: list[Position],
        moves: list[Move],
        lines: int,
        limits: Limits,
    ) -> Iterator[list[tuple[Move, Solution]]]:
        search = self._native.analysis(position, past, moves, lines, limits)
        while True:
            with watching(self._native, self.resources) as progress:
                answers = self._native.deepen(search, progress)
            if not answers:
                return
            yield self._ranking(position, answers)

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        if (found := self._native.probe(position)) is None:
            pass_on_warnings(self._native)
            return None
        return _OUTCOMES[found[0]], found[1]

    def recall(self, position: Position) -> Solution | None:
        answer = self._native.recall(position)
        return None if answer is None else self._solution(position, answer)

    def recall_moves(self, position: Position) -> list[tuple[Move, Solution]] | None:
        answers = self._native.recall_moves(position)
        return None if answers is None else self._ranking(position, answers)

    def look_up(
        self, rows: NDArray[np.uint32], build: bool
    ) -> tuple[tuple[NDArray[np.int8], NDArray[np.int16]], bool]:
        with watching(self._native, self.resources) as progress:
            outcomes, plies, is_complete = self._native.look_up(rows, build, progress)
        return (outcomes, plies), is_complete

    def ranked_best(self, rows: NDArray[np.uint32]) -> list[NDArray[np.int64]]:
        """The row and the action of each best move, for the rows that `recall` answers."""
        return mining.ranked_best(self._native, self.game.start(), rows)

    @property
    def core(self) -> CoreEngine:
        """For what `tables` does with the engine itself."""
        return self._native

    def has_tables(self) -> bool:
        return self._native.has_tables()

    def release_memory(self) -> None:
        self._native.release_memory()

    def step_aside(self) -> None:
        self._native.release_last_probed()

    def uncounted_memory(self) -> int:
        return self._native.uncounted_memory()

    def is_stale(self) -> bool:
        return self._native.is_stale()

    def _ranking(self, position: Position, answers: list[Answer]) -> list[tuple[Move, Solution]]:
        solutions = (self._solution(position, answer) for answer in answers)
        return [(solution.best_move, solution) for solution in solutions]

    def _solution(self, position: Position, answer: Answer) -> Solution:
        number, method, sign, distance, score, depth, nodes, best_moves, line = answer[:9]
        needs_tables, least, most, is_complete = answer[9:]
        status = _STATUSES[number]
        if sign is not None:
            whole = partial(self._whole_line, position, line, needs_tables)
            return Solution(
                position,
                status,
                method,
                _OUTCOMES[sign],
                distance,
                best_moves,
                whole,
                nodes=nodes,
                best_moves_complete=is_complete,
            )
        is_proven = status is Status.PROVEN
        return Solution(
            position,
            status,
            method,
            None,
            distance,
            best_moves,
            line,
            win_chances=_shares(position, line) if is_proven else None,
            evaluation=None if score is None else score / _SCORE_OF_A_PIECE,
            nodes=nodes,
            depth=depth,
            at_least=_OUTCOMES[least],
            at_most=_OUTCOMES[most],
            best_moves_complete=is_complete,
        )

    def _whole_line(
        self, position: Position, start: tuple[Move, ...], from_tables: bool
    ) -> tuple[Move, ...]:
        # A solution from before a fork still leads here, though the solver has moved on.
        if self.is_stale():
            self._native = open_engine(self.game, self.resources)
        with watching(self._native, self.resources) as progress:
            return self._native.whole_line(position, start, from_tables, progress)


def _shares(end: Position, line: tuple[Move, ...]) -> list[float]:
    """Each seat's share of the game that the line finishes."""
    for move in line:
        end = end.play(move)
    seats = range(end.game.players)
    sharing = end.winners or seats
    return [(seat in sharing) / len(sharing) for seat in seats]
