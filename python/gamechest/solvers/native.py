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
from gamechest.solvers.provisional import ProvisionalSolution
from gamechest.tables.native import open_engine, pass_on_warnings, watching

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from gamechest._core.engine import Answer, SharedMemory
    from gamechest._core.engine import Engine as CoreEngine

_STATUSES = (Status.UNKNOWN, Status.ESTIMATED, Status.PROVEN)
OUTCOMES = (Outcome.DRAW, Outcome.WIN, Outcome.LOSS)  # By 0, 1 and -1.
_SCORE_OF_A_PIECE = 100
_DISTANCE_PENDING = 2


class NativeEngine(Engine):
    """Turns the core's answers into solutions."""

    is_reentrant = True

    def __init__(
        self, game: Game, resources: Resources, memory: SharedMemory | None = None
    ) -> None:
        super().__init__(game, resources)
        self.core = open_engine(game, resources, memory)

    def solve(self, position: Position, limits: Limits) -> Solution:
        with watching(self.core, self.resources) as progress:
            answer = self.core.solve(position, limits, progress)
        solution = self._solution(position, answer)
        if not answer.pending:
            return solution
        refine = partial(self._refined, position, answer)
        return ProvisionalSolution(solution, refine, answer.pending == _DISTANCE_PENDING)

    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        with watching(self.core, self.resources) as progress:
            return self._ranking(position, self.core.analyse(position, limits, progress))

    def play(self, position: Position, past: list[Position], limits: Limits) -> Solution:
        with watching(self.core, self.resources) as progress:
            return self._solution(position, self.core.play(position, past, limits, progress))

    def analysis(
        self,
        position: Position,
        past: list[Position],
        moves: list[Move],
        lines: int,
        limits: Limits,
    ) -> Iterator[list[tuple[Move, Solution]]]:
        search = self.core.analysis(position, past, moves, lines, limits)
        while True:
            with watching(self.core, self.resources) as progress:
                answers = self.core.deepen(search, progress)
            if not answers:
                return
            yield self._ranking(position, answers)

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        if (found := self.core.probe(position)) is None:
            pass_on_warnings(self.core)
            return None
        return OUTCOMES[found[0]], found[1]

    def recall(self, position: Position) -> Solution | None:
        answer = self.core.recall(position)
        return None if answer is None else self._solution(position, answer)

    def recall_moves(self, position: Position) -> list[tuple[Move, Solution]] | None:
        answers = self.core.recall_moves(position)
        return None if answers is None else self._ranking(position, answers)

    def look_up(
        self, rows: NDArray[np.uint32], build: bool
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        with watching(self.core, self.resources) as progress:
            return self.core.look_up(rows, build, progress)

    def ranked_best(self, rows: NDArray[np.uint32]) -> list[NDArray[np.int64]]:
        """The row and the action of each best move, for the rows that `recall` answers."""
        return mining.ranked_best(self.core, self.game.start(), rows)

    def has_tables(self) -> bool:
        return self.core.has_tables()

    def release_memory(self) -> None:
        self.core.release_memory()

    def step_aside(self) -> None:
        self.core.release_last_probed()

    def is_stale(self) -> bool:
        return self.core.is_stale()

    def _ranking(self, position: Position, answers: list[Answer]) -> list[tuple[Move, Solution]]:
        solutions = (self._solution(position, answer) for answer in answers)
        return [(solution.best_move, solution) for solution in solutions]

    def _solution(self, position: Position, answer: Answer) -> Solution:
        status, has_outcome = _STATUSES[answer.status], answer.outcome is not None
        is_shared_out = status is Status.PROVEN and not has_outcome
        score = None if has_outcome else answer.score
        return Solution(
            position,
            status,
            answer.method,
            None if answer.outcome is None else OUTCOMES[answer.outcome],
            answer.distance,
            answer.best_moves,
            partial(self._whole_line, position, answer) if has_outcome else answer.line,
            win_chances=_shares(position, answer.line) if is_shared_out else None,
            evaluation=None if score is None else score / _SCORE_OF_A_PIECE,
            nodes=answer.nodes,
            depth=answer.depth,
            at_least=None if has_outcome else OUTCOMES[answer.at_least],
            at_most=None if has_outcome else OUTCOMES[answer.at_most],
            best_moves_complete=answer.best_moves_complete,
        )

    def _live_core(self) -> CoreEngine:
        # A solution from before a fork still leads here, though the solver has moved on.
        if self.is_stale():
            self.core = open_engine(self.game, self.resources)
        return self.core

    def _refined(self, position: Position, draft: Answer) -> Solution | None:
        with watching(core := self._live_core(), self.resources) as progress:
            if draft.pending == _DISTANCE_PENDING and draft.outcome is not None:
                progress.announce(f"a {OUTCOMES[draft.outcome]}; finding its distance")
            answer = core.refine(position, draft.pending, draft.nodes or 0, progress)
        return None if answer is None else self._solution(position, answer)

    def _whole_line(self, position: Position, answer: Answer) -> tuple[Move, ...]:
        with watching(core := self._live_core(), self.resources) as progress:
            return core.whole_line(position, answer.line, answer.goes_on_in_tables, progress)


def _shares(end: Position, line: tuple[Move, ...]) -> list[float]:
    """Each seat's share of the game that the line finishes."""
    for move in line:
        end = end.play(move)
    seats = range(end.game.players)
    sharing = end.winners or seats
    return [(seat in sharing) / len(sharing) for seat in seats]
