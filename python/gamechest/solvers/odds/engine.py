"""The engine for every game that is written as `Rules`: exact where it can be, else estimated."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, cast

from gamechest.core.game import Game
from gamechest.core.limits import Limits
from gamechest.core.locks import ForkSafeLock
from gamechest.core.meter import Exhausted, Meter
from gamechest.core.position import CHANCE, Move, Position
from gamechest.core.progress import Progress
from gamechest.core.resources import Resources
from gamechest.core.rules_game import RulesGame, RulesPosition
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.core.structure import Valuation
from gamechest.solvers.engine import Engine
from gamechest.solvers.odds.estimate import Estimator
from gamechest.solvers.odds.exact import ExactValues, Value, is_duel
from gamechest.solvers.odds.lookahead import Forced, ForcedWins, Opinion
from gamechest.solvers.odds.shares import shares_of

_EXACT_SHARE = 0.75
_CHOOSING_SHARE = 0.4
_SMALL_TABLES = 1 / 32
_LONGEST_OPEN_LINE = 200
_OUTCOMES = {1.0: Outcome.WIN, 0.5: Outcome.DRAW, 0.0: Outcome.LOSS}
_NO_ANSWER = "the limits ran out before one game was sampled"


class OddsEngine(Engine):
    """Spends most of a limit on an exact answer, and the rest on an estimate if that fails."""

    game: RulesGame

    def __init__(self, game: Game, resources: Resources) -> None:
        super().__init__(game, resources)
        self._rules = self.game.rules
        self._exact = ExactValues(self.game)
        self._estimator = Estimator(self.game)
        # A solution's line is worked out later, on any thread.
        self._lock = ForkSafeLock()

    def solve(self, position: Position, limits: Limits) -> Solution:
        state = cast(RulesPosition, position).state
        with self._exactly(limits) as meter:
            value, best = self._exact.value(state, meter), []
            if self._decides(state):
                best = [
                    move for move, _, is_best in self._exact.ranked(state, meter) if is_best
                ]
            return self._solution(position, value, best, meter.nodes, self._line(state))
        with self._roughly(limits, meter.nodes) as rest:
            return self._estimate(position, state, rest)

    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        state = cast(RulesPosition, position).state
        if position.is_over:
            return []
        with self._exactly(limits) as meter:
            self._exact.value(state, meter)
            if self._decides(state):
                values = [each[:2] for each in self._exact.ranked(state, meter)]
            else:
                values = [
                    (outcome, self._exact.value(self._rules.after(state, outcome), meter))
                    for outcome in position.moves()
                ]
            return [
                (move, self._through(position, move, value, meter.nodes, self._line))
                for move, value in values
            ]
        moves, results = position.moves(), []
        with self._roughly(limits, meter.nodes) as rest:
            for at, move in enumerate(moves):
                part = rest.part(1 / (len(moves) - at))
                results.append((move, self._estimate_move(position, move, part)))
        if self._decides(state):
            results.sort(key=lambda result: _merit(result[1]), reverse=True)
        return results

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        value = self._exact.remembered(cast(RulesPosition, position).state)
        outcome = self._outcome(position, value) if value else None
        return (outcome, value.distance) if value and outcome else None

    def release_memory(self) -> None:
        if self._exact.size > self.resources.memory * _SMALL_TABLES:
            self._exact = ExactValues(self.game)

    @contextmanager
    def _exactly(self, limits: Limits) -> Iterator[Meter]:
        """A block that is left quietly if its meter runs out."""
        progress = Progress(f"Solving {self.game.id}", self.resources.progress)
        with self._lock, progress, suppress(Exhausted):
            whole = Meter(limits, self.resources.memory, progress)
            yield whole.part(_EXACT_SHARE)

    @contextmanager
    def _roughly(self, limits: Limits, spent: int) -> Iterator[Meter]:
        seconds = limits.search_seconds()
        deadline = None if seconds is None else time.monotonic() + seconds
        memory = self.resources.memory - self._exact.size
        with Progress(f"Sampling {self.game.id}", self.resources.progress) as progress:
            meter = Meter(limits._replace(deadline=deadline), memory, progress)
            meter.nodes = spent
            yield meter

    def _decides(self, state: Any) -> bool:
        return self._rules.turn(state) not in (None, CHANCE)

    def _line(self, state: Any) -> Callable[[], list[Move]]:
        """Best moves up to the next roll, the end of the game, or a repetition."""

        def line() -> list[Move]:
            current, seen, moves = state, set(), []
            meter = Meter(memory=self.resources.memory)
            with self._lock, suppress(Exhausted):
                while self._decides(current) and current not in seen:
                    seen.add(current)
                    self._exact.value(current, meter)
                    move, value, _ = self._exact.ranked(current, meter)[0]
                    moves.append(move)
                    current = self._rules.after(current, move)
                    if value.distance is None and len(moves) == _LONGEST_OPEN_LINE:
                        break
            return moves

        return line

    def _forced_line(self, state: Any) -> Callable[[], list[Move]]:
        def line() -> list[Move]:
            current, moves = state, []
            search = ForcedWins(self._rules, Meter(memory=self.resources.memory))
            while self._decides(current) and (forced := search.find(current)):
                moves.append(forced.moves[0])
                current = self._rules.after(current, moves[-1])
            return moves

        return line

    def _outcome(self, position: Position, value: Value) -> Outcome | None:
        seat = position.side_to_move
        if not (value.proven and is_duel(self.game)):
            return None
        chances = value.valuation.win_chances
        return None if seat is None and chances[0] != 0.5 else _OUTCOMES[chances[seat or 0]]

    def _solution(
        self,
        position: Position,
        value: Value,
        best: Sequence[Move],
        nodes: int,
        line: Callable[[], Iterable[Move]] | None,
        status: Status = Status.CONVERGED,
        evaluation: float | None = None,
    ) -> Solution:
        chances, scores, error, method = value.valuation
        return Solution(
            position,
            Status.PROVEN if value.proven else status,
            method,
            self._outcome(position, value),
            value.distance,
            best,
            line,
            win_chances=[min(1.0, max(0.0, chance)) for chance in chances],
            expected_scores=scores if self.game.keeps_score else None,
            error=float(error),
            evaluation=evaluation,
            nodes=nodes,
        )

    def _through(
        self,
        position: Position,
        move: Move,
        value: Value,
        nodes: int,
        line_from: Callable[[Any], Callable[[], list[Move]]],
    ) -> Solution:
        """The solution of a position in which a move is made that leads to `value`."""
        rest = line_from(self._rules.after(cast(RulesPosition, position).state, move))
        if value.distance is not None:
            value = value._replace(distance=value.distance + 1)
        return self._solution(position, value, [move], nodes, lambda: [move, *rest()])

    def _estimate(self, position: Position, state: Any, meter: Meter) -> Solution:
        opinion = None
        if self._decides(state):
            moves = position.moves()
            if is_duel(self.game):
                search = ForcedWins(self._rules, meter.part(_CHOOSING_SHARE))
                if forced := search.find(state):
                    line = self._forced_line(state)
                    return self._solution(
                        position, _proven(forced), forced.moves, meter.nodes, line
                    )
                moves = search.safe_moves
            opinion = self._estimator.choose(state, moves, meter.part(_CHOOSING_SHARE))
            state = self._rules.after(state, opinion.move)
        # Fresh games: those that picked the move would flatter it.
        return self._sampled(position, opinion, state, meter)

    def _estimate_move(self, position: Position, move: Move, meter: Meter) -> Solution:
        state = self._rules.after(cast(RulesPosition, position).state, move)
        if known := self._exact.remembered(state):
            return self._through(position, move, known, meter.nodes, self._line)
        search = ForcedWins(self._rules, meter.part(_CHOOSING_SHARE))
        if is_duel(self.game) and (forced := search.find(state)):
            return self._through(
                position, move, _proven(forced), meter.nodes, self._forced_line
            )
        return self._sampled(position, Opinion(move), state, meter)

    def _sampled(
        self, position: Position, opinion: Opinion | None, state: Any, meter: Meter
    ) -> Solution:
        best = [opinion.move] if opinion else []
        valuation = self._estimator.valuation(state, meter)
        if valuation is None:
            return Solution(
                position, Status.UNKNOWN, _NO_ANSWER, best_moves=best, nodes=meter.nodes
            )
        evaluation = opinion.evaluation if opinion else None
        if evaluation is not None:
            source = "expectimax" if self._estimator.is_guided else "rollouts"
            valuation = valuation._replace(method=f"{valuation.method}, after a move from {source}")
        return self._solution(
            position, Value(valuation), best, meter.nodes, None, Status.ESTIMATED, evaluation
        )


def _proven(forced: Forced) -> Value:
    valuation = Valuation(shares_of([forced.winner], 2), None, 0.0, "a search of every line")
    return Value(valuation, True, forced.distance)


def _merit(solution: Solution) -> tuple[float, bool, float]:
    """What a move is worth to the seat that makes it. One with no answer counts as level."""
    seat, players = solution.position.turn or 0, solution.position.game.players
    if players == 1 and solution.expected_scores:
        return solution.expected_scores[0], False, 0
    share = solution.win_chances[seat] if solution.win_chances else 1 / players
    is_lost = solution.outcome is Outcome.LOSS
    surely = solution.outcome is Outcome.WIN or (share == 0 and not is_lost)
    return share, surely, (1 if is_lost else -1) * (solution.distance or 0)
