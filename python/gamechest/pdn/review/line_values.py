"""Proving what every move is worth, all along a problem's printed line.

A proof at one ply often settles its neighbours: after a winning move every reply loses, and a move
is worth what the position after it is. So bounds are passed both ways along the line.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gamechest.core.limits import DEFAULT_SEARCH_SECONDS, Limits, limits_from_now
from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome, Solution, Status

if TYPE_CHECKING:
    from gamechest.solvers.solver import Solver

RANK: dict[Outcome | None, int] = {Outcome.LOSS: -1, Outcome.DRAW: 0, Outcome.WIN: 1}
"""Outcomes as numbers, so that bounds can be compared and negated."""

MoveValues = dict[Move, Solution]
"""Each legal move's value for the side that makes it."""

_OUTCOME_OF = {rank: outcome for outcome, rank in RANK.items()}
_START_SHARE = 0.5
_BY_INFERENCE = "the proofs of the positions next to it"


def solving_side(solution: Solution, claimed: Outcome | None) -> int:
    """The seat that wins, by proof or else by the file, or else the one that starts."""
    is_lost = (solution.outcome or claimed) is Outcome.LOSS
    return (solution.position.side_to_move or 0) ^ is_lost


def value_line(
    solver: Solver,
    positions: Sequence[Position],
    printed: Sequence[Move],
    claimed: Outcome | None,
    limits: Limits,
) -> tuple[Solution, list[MoveValues]]:
    """The start's value, and that of the moves there and wherever else a move is printed.

    `positions` has the start, and the position after each printed move.
    """
    start, effort = positions[0], _Effort(solver, limits)
    solution = effort.solve(start, _START_SHARE)
    if limits == Limits():
        effort = _Effort(solver, limits_from_now(DEFAULT_SEARCH_SECONDS, None))
    side = solving_side(solution, claimed)

    line: list[MoveValues] = []
    plies, most = max(len(printed), 1), RANK[solution.at_most]
    for ply, position in enumerate(positions[:plies]):
        # The key move matters most, and later positions gain from what was searched before them.
        share = max(1 / (plies - ply), _START_SHARE * (ply == 0))
        defence = printed[ply] if ply and position.turn != side else None
        line.append(_move_values(effort, position, most, defence, share))
        if ply == 0:
            _take_in(solution, line[0])
        if printed:
            most = -RANK[line[ply][printed[ply]].at_least]
    _pass_bounds_along(line, printed)
    return _with_moves(solution, line[0]), line


class _Effort:
    """Gives each search a share of what is left of the limits."""

    def __init__(self, solver: Solver, limits: Limits) -> None:
        self._solver, self._limits, self._nodes = solver, limits, limits.nodes

    def solve(self, position: Position, share: float) -> Solution:
        solution = self._solver.solve(position, **self._part(share))
        self._spend(solution.nodes or 0)
        return solution

    def analyse(self, position: Position, share: float) -> MoveValues:
        values = dict(self._solver.analyse(position, **self._part(share)))
        self._spend(sum(each.nodes or 0 for each in values.values()))
        return values

    def _part(self, share: float) -> dict[str, Any]:
        seconds = self._limits.seconds_left()
        return {
            "time_limit": None if seconds is None else seconds * share,
            "node_limit": None if self._nodes is None else int(self._nodes * share),
            "prove": self._limits.prove,
        }

    def _spend(self, nodes: int) -> None:
        if self._nodes is not None:
            self._nodes = max(self._nodes - nodes, 0)


def _move_values(
    effort: _Effort, position: Position, most: int, defence: Move | None, share: float
) -> MoveValues:
    """No move gets more than `most`. A `defence` that gets so much makes the others immaterial."""
    values = {
        move: Solution(position, Status.UNKNOWN, "not searched", best_moves=[move])
        for move in position.moves()
    }
    if defence is not None and most > RANK[Outcome.LOSS]:
        reply = effort.solve(position.play(defence), share / 2)
        values[defence] = _within(values[defence], -RANK[reply.at_most], -RANK[reply.at_least])
        if RANK[values[defence].at_least] < most:
            values = _joined(effort.analyse(position, share / 2), values)
    elif most > RANK[Outcome.LOSS]:
        values = effort.analyse(position, share)
    return {move: _within(value, most=most) for move, value in values.items()}


def _joined(values: MoveValues, others: MoveValues) -> MoveValues:
    return {
        move: _within(value, RANK[others[move].at_least], RANK[others[move].at_most])
        for move, value in values.items()
    }


def _take_in(solution: Solution, values: MoveValues) -> None:
    """What the proof of a position says about its moves."""
    least = RANK[solution.at_least]
    for move in solution.best_moves if solution.outcome else solution.best_moves[:1]:
        values[move] = _within(values[move], least)
    # With a distance, a worse move may be only a slower win.
    if solution.best_moves_complete and solution.outcome is Outcome.DRAW:
        for move in values.keys() - set(solution.best_moves):
            values[move] = _within(values[move], most=RANK[Outcome.LOSS])


def _pass_bounds_along(line: list[MoveValues], printed: Sequence[Move]) -> None:
    for ply in range(len(line) - 1, 0, -1):
        least, most = _bounds(line[ply])
        before, move = line[ply - 1], printed[ply - 1]
        before[move] = _within(before[move], -most, -least)
    for ply in range(1, len(line)):
        led_here = line[ply - 1][printed[ply - 1]]
        # The best move gets the least that the position does, but which is known only if forced.
        least = -RANK[led_here.at_most] if len(line[ply]) == 1 else RANK[Outcome.LOSS]
        most = -RANK[led_here.at_least]
        line[ply] = {move: _within(value, least, most) for move, value in line[ply].items()}


def _bounds(values: MoveValues) -> tuple[int, int]:
    return (
        max(RANK[value.at_least] for value in values.values()),
        max(RANK[value.at_most] for value in values.values()),
    )


def _with_moves(solution: Solution, values: MoveValues) -> Solution:
    """A position's value, with whatever more has been proven of its moves."""
    if solution.outcome is not None:
        return solution
    least, most = _bounds(values)
    if least == RANK[solution.at_least] < most:
        return _within(solution, least, most)
    keeping = [move for move, value in values.items() if RANK[value.at_least] == least]
    return _within(solution, least, most, keeping if least == most else keeping[:1])


def _within(
    value: Solution, least: int = -1, most: int = 1, moves: Sequence[Move] = ()
) -> Solution:
    """The same answer, kept within bounds that are proven elsewhere, and which `moves` keep."""
    known = RANK[value.at_least], RANK[value.at_most]
    least, most = max(least, known[0]), min(most, known[1])
    if (least, most) == known:
        return value
    position, best = value.position, moves or value.best_moves
    if least == most:
        return Solution(position, Status.PROVEN, _BY_INFERENCE, _OUTCOME_OF[least], None, best)
    evaluation = value.evaluation
    if evaluation is not None:
        evaluation = max(evaluation, 0.0) if least == 0 else min(evaluation, 0.0)
    return Solution(
        position,
        value.status,
        value.method,
        best_moves=best,
        evaluation=evaluation,
        at_least=_OUTCOME_OF[least],
        at_most=_OUTCOME_OF[most],
    )
