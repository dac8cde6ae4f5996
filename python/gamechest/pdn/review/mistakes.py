"""Finding the moves of a line that threw away a win or a draw.

The line is worked from its end. The value of the move that was played is then already known from
the positions after it, which reach much further than a search could, and only the other moves
need searching.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.pdn.review.judge import Judge

LIKELY_WIN = 0.7
"""The expected score from which a position that isn't proven is taken to be won."""

LEAST_DROP, LARGE_DROP = 0.05, 0.15
"""The expected score that a move must lose to be marked by an estimate: if it changes the likely
outcome, and if it doesn't. A position that is only likely to be lost can still be thrown away."""

SCORES = {Outcome.LOSS: 0.0, Outcome.DRAW: 0.5, Outcome.WIN: 1.0}
_ODDS_A_PIECE_UP = 9.0
_LONGEST_ESTIMATED_LINE = 24
_LOST_BY = 3.0  # In pieces: the estimate where the best move found is proven to lose.


class Mistake(NamedTuple):
    """A move that threw away a win or a draw, or by estimate much of the chance of one.

    Attributes:
        ply: From 1, counted along the main line.
        better: The move that would have kept it.
        proven: Whether `before` and `after` are proofs, and not a search's estimates.
        before: The position's value with the better move, for the side that erred.
        after: Its value with the move that was played, for the same side.
    """

    ply: int
    move: Move
    better: Move
    proven: bool
    before: Solution
    after: Solution

    @property
    def refutation(self) -> Sequence[Move]:
        """The opponent's best reply to the move, and the play that follows."""
        return self.after.line[1:]


class Review(NamedTuple):
    """What is known of one line."""

    values: list[Solution | None]
    """Each position's value for its side to move."""
    mistakes: list[Mistake]
    settled: int
    """The moves that are proven to be mistakes, or proven not to be."""
    estimated: int
    """The moves that only an estimate has judged."""


def expected_score(solution: Solution | None) -> float | None:
    """From 0 for a loss to 1 for a win, if the solution has an outcome or an evaluation."""
    if solution is not None and solution.outcome is not None:
        return SCORES[solution.outcome]
    if solution is None or solution.evaluation is None:
        return None
    return float(1 / (1 + _ODDS_A_PIECE_UP ** -max(solution.evaluation, -100)))


def likely_outcome(solution: Solution) -> Outcome:
    """The proven outcome, or the one that the evaluation points to."""
    score = _score(solution)
    if score >= LIKELY_WIN:
        return Outcome.WIN
    return Outcome.LOSS if score <= 1 - LIKELY_WIN else Outcome.DRAW


def review(positions: Sequence[Position], moves: Sequence[Move], judge: Judge) -> Review:
    """Judge each move. `positions` has the start, and the position after each."""
    if not moves:
        return Review([None] * len(positions), [], 0, 0)
    reviewer = _Reviewer(positions, moves, judge)
    for ply in range(len(moves), 0, -1):
        reviewer.judge_move(ply)
    return Review(reviewer.values, reviewer.mistakes[::-1], reviewer.settled, reviewer.estimated)


class _Reviewer:
    def __init__(self, positions: Sequence[Position], moves: Sequence[Move], judge: Judge) -> None:
        self._positions, self._moves, self._judge = positions, moves, judge
        self._looked_again: set[int] = set()
        self.values: list[Solution | None] = [None] * len(positions)
        self.mistakes: list[Mistake] = []
        self.settled = self.estimated = 0
        last = positions[-1]
        self.values[-1] = value = judge.prove(last)
        if value.outcome is None and judge.estimates:
            self.values[-1] = judge.estimate(last, last.moves(), again=True)

    def judge_move(self, ply: int) -> None:
        """Value the position before this move, from the one after it."""
        position = self._positions[ply - 1]
        self.values[ply - 1] = self._judge.prove(position)
        if not self._cannot_be_wrong(ply) and (self._outcome(ply - 1) or self._outcome(ply)):
            # A proof on one side of the move is where a mistake may be.
            self._prove_harder(ply - 1)
            self._prove_harder(ply)
        before, played = self.values[ply - 1], self._played(ply)
        if self._cannot_be_wrong(ply):
            self.settled += 1
            if self._outcome(ply - 1) is None:
                self.values[ply - 1] = played and _of_position(played)
        elif before and before.outcome and played and played.outcome:
            self.settled += 1
            self._compare(ply, before, played)
        elif self._judge.estimates:
            self._estimate(ply, played)

    def _outcome(self, at: int) -> Outcome | None:
        value = self.values[at]
        return value.outcome if value else None

    def _cannot_be_wrong(self, ply: int) -> bool:
        is_forced = len(self._positions[ply - 1].moves()) == 1
        return is_forced or Outcome.LOSS in (self._outcome(ply - 1), self._outcome(ply))

    def _prove_harder(self, at: int) -> None:
        if self._outcome(at) is None and at not in self._looked_again:
            self._looked_again.add(at)
            solution = self._judge.prove(self._positions[at], again=True)
            if solution.outcome is not None:
                self.values[at] = solution

    def _played(self, ply: int) -> Solution | None:
        reply = self.values[ply]
        if reply is None or expected_score(reply) is None:
            return None
        return _through(self._positions[ply - 1], self._moves[ply - 1], reply)

    def _estimate(self, ply: int, played: Solution | None) -> None:
        position, proof = self._positions[ply - 1], self.values[ply - 1]
        if proof and proof.outcome:
            best: Solution | None = proof
        else:
            others = [move for move in position.moves() if move != self._moves[ply - 1]]
            best = self._judge.estimate(position, others)
            if best and played and not best.outcome and _is_mistake(best, played):
                # Often the other moves lose too, only further off than the first look reached.
                best = self._judge.estimate(position, others, again=True) or best
            if best and played and _score(played) >= _score(best):
                best = played
            best = self.values[ply - 1] = best and _of_position(best)
        if best and played:
            is_proven = best.outcome is not None and played.outcome is not None
            self.settled += is_proven
            self.estimated += not is_proven
            self._compare(ply, best, played)

    def _compare(self, ply: int, best: Solution, played: Solution) -> None:
        move = self._moves[ply - 1]
        if _is_mistake(best, played) and move not in best.best_moves and best.best_move:
            proven = best.outcome is not None and played.outcome is not None
            self.mistakes.append(Mistake(ply, move, best.best_move, proven, best, played))


def _score(solution: Solution) -> float:
    score = expected_score(solution)
    assert score is not None
    return score


def _is_mistake(best: Solution, played: Solution) -> bool:
    is_turning_point = likely_outcome(best) is not likely_outcome(played)
    return _score(best) - _score(played) >= (LEAST_DROP if is_turning_point else LARGE_DROP)


def _through(position: Position, move: Move, reply: Solution) -> Solution:
    """A move's value for its player, from the value of the position that it leads to."""
    if reply.outcome is not None:
        distance = None if reply.distance is None else reply.distance + 1
        return Solution(
            position,
            reply.status,
            reply.method,
            reply.outcome.opposite,
            distance,
            [move],
            lambda: (move, *reply.line),
        )
    assert reply.evaluation is not None
    line = (move, *reply.line[: _LONGEST_ESTIMATED_LINE - 1])
    evaluation = 0.0 - reply.evaluation
    return Solution(
        position,
        reply.status,
        reply.method,
        best_moves=[move],
        line=line,
        evaluation=evaluation,
        at_least=reply.at_most and reply.at_most.opposite,
        at_most=reply.at_least and reply.at_least.opposite,
    )


def _of_position(best: Solution) -> Solution:
    """A position's value from that of its best move, whose proof may not cover the others."""
    position = best.position
    if len(position.moves()) == 1:
        return best
    if best.outcome is Outcome.WIN:
        return Solution(
            position, best.status, best.method, best.outcome, None, best.best_moves, best.line
        )
    evaluation = best.evaluation
    if best.outcome is not None:
        evaluation = 0.0 if best.outcome is Outcome.DRAW else -_LOST_BY
    return Solution(
        position,
        Status.ESTIMATED,
        best.method,
        best_moves=best.best_moves,
        line=best.line,
        evaluation=evaluation,
        nodes=best.nodes,
        depth=best.depth,
        at_least=best.at_least,
    )
