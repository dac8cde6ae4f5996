"""The question that a position poses, and its answer, in words."""

from __future__ import annotations

from typing import NamedTuple

from gamechest.core.checks import listed
from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.render.text import bound_text, numbered_rounds, seat_name, verdict
from gamechest.solvers.solver import Solver

_NODES_FOR_OTHER_MOVES = 200_000
_PLIES_OF_AN_OPEN_LINE = 8
_MOST_MOVES_LISTED = 8


class Puzzle(NamedTuple):
    """All is plain text."""

    position: Position
    question: str
    answer: str
    line: list[str]
    """The best play, a round to each item. It is empty unless the answer is proven."""
    remark: str = ""


def puzzle_of(position: Position, solver: Solver, time_limit: float | None) -> Puzzle:
    """A seat must be to move. Nothing is asked or answered that is not proven."""
    solution = solver.solve(position, time_limit=time_limit)
    to_play = f"{seat_name(position.game, position.turn or 0)} to play"
    if solution.status not in (Status.PROVEN, Status.CONVERGED) or solution.best_move is None:
        bound = bound_text(solution)
        part = f", only that the side to play {bound}" if bound else ""
        return Puzzle(position, to_play, f"No answer was proven within the limits{part}.", [])
    line = solution.line or solution.best_moves[:1]
    if solution.outcome not in (Outcome.WIN, Outcome.LOSS) or solution.distance is None:
        line, is_whole = line[:_PLIES_OF_AN_OPEN_LINE], False
    else:
        is_whole = len(line) == solution.distance
    rounds = numbered_rounds(position, line) + ["…"] * (not is_whole and _goes_on(position, line))
    question = to_play + _task(solution)
    return Puzzle(position, question, f"{verdict(solution)}.", rounds, _others(solution, solver))


def _goes_on(position: Position, line: tuple[Move, ...]) -> bool:
    for move in line:
        position = position.play(move)
    return not position.is_over


def _task(solution: Solution) -> str:
    if solution.outcome is Outcome.LOSS:
        position = solution.position
        return f", and {seat_name(position.game, 1 - (position.turn or 0))} to win"
    return ": find the best move" if solution.outcome is None else f" and {solution.outcome}"


def _others(solution: Solution, solver: Solver) -> str:
    """What whoever marks the sheet needs: the other first moves that are right too."""
    position, outcome = solution.position, solution.outcome
    first = (solution.line or solution.best_moves)[0]
    if outcome is Outcome.LOSS or len(position.moves()) == 1:
        return ""
    if outcome is None:
        equal = [move for move in solution.best_moves if move != first]
        return f"As good: {listed(equal, _MOST_MOVES_LISTED)}." if equal else ""
    ranking = solver.analyse(position, node_limit=_NODES_FOR_OTHER_MOVES)
    rest = [(move, each) for move, each in ranking if move != first]
    right = [move for move, each in rest if each.outcome is outcome]
    is_open = any(
        each.outcome is None and each.at_most in (outcome, Outcome.WIN) for _, each in rest
    )
    if right:
        also = "Also winning" if outcome is Outcome.WIN else "Also drawing"
        return f"{also}: {listed(right, _MOST_MOVES_LISTED)}{', and maybe others' * is_open}."
    if not is_open:
        return f"No other first move {outcome}s."
    return f"Other first moves may {outcome} too."
