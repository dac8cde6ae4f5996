"""Finding and marking the moves that are proven to throw away a win or a draw."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome, Solution
from gamechest.records.movetext import detached, is_strength
from gamechest.records.record import Annotation, Line, Record
from gamechest.render.text import verdict

Judge = Callable[[Position, int], Solution]
"""Solves a position with a multiple of the usual effort."""

SECOND_LOOK = 20
_PLIES_OF_A_DRAW = 12
_POINTS = {Outcome.LOSS: 0, Outcome.DRAW: 1, Outcome.WIN: 2}


class Mistake(NamedTuple):
    """A move, with the proven values of the positions before and after it."""

    ply: int
    move: Move
    before: Solution
    after: Solution

    @property
    def loss(self) -> str:
        """What the move threw away: `win` or `draw`."""
        return str(self.before.outcome)


class Review(NamedTuple):
    """What `mark_mistakes` found in a record."""

    moves: int
    settled: int
    """The moves that are proven to be mistakes, or proven not to be."""
    mistakes: list[Mistake]


def mark_mistakes(record: Record, judge: Judge) -> Review:
    """Give each mistake in the main line its mark, a comment, and the right line."""
    moves = settled = 0
    found: list[Mistake] = []
    for part in (record, *record.sequels):
        positions = part.positions()
        solutions: dict[int, Solution] = {}
        mistakes = []
        # From the end, so that what the solver learns of later positions helps with earlier ones.
        for ply in range(len(part.moves), 0, -1):
            cost = _cost(positions, ply, solutions, judge)
            settled += cost is not None
            if cost:
                move = part.moves[ply - 1]
                _mark(part, Mistake(ply, move, solutions[ply - 1], solutions[ply]), cost)
                mistakes.append(Mistake(moves + ply, move, solutions[ply - 1], solutions[ply]))
        found += reversed(mistakes)
        moves += len(part.moves)
    return Review(moves, settled, found)


def _cost(
    positions: list[Position], ply: int, solutions: dict[int, Solution], judge: Judge
) -> int | None:
    """The half points that a move gave away, or `None` if that isn't proven."""

    def outcome(at: int, effort: int = 1) -> Outcome | None:
        if at not in solutions or (effort > 1 and solutions[at].outcome is None):
            solutions[at] = judge(positions[at], effort)
        return solutions[at].outcome

    if len(positions[ply - 1].moves()) == 1 or outcome(ply) is Outcome.LOSS:
        return 0
    if outcome(ply - 1) is Outcome.LOSS:
        return 0
    if outcome(ply - 1) is None and outcome(ply) is None:
        return None
    # A proof on one side of the move is where a mistake may be.
    before, after = outcome(ply - 1, SECOND_LOOK), outcome(ply, SECOND_LOOK)
    if before is Outcome.LOSS or after is Outcome.LOSS:
        return 0
    if before is None or after is None:
        return None
    return _POINTS[before] - _POINTS[after.opposite]


def _mark(line: Line, mistake: Mistake, cost: int) -> None:
    notes = line.notes.setdefault(mistake.ply, [])
    opening = f"Throws away a {mistake.loss}."
    if any(isinstance(note, str) and note.startswith(opening) for note in notes):
        return
    mark = Annotation("?" * cost)
    if not any(map(is_strength, notes)):
        notes.insert(0, mark)
    elif mark not in notes:
        notes.append(detached(mark))
    before = mistake.before
    right = list(before.line[: _PLIES_OF_A_DRAW if before.outcome is Outcome.DRAW else None])
    notes.append(f"{opening} {verdict(mistake.after)}.")
    if right:
        notes.append(Line(start=before.position, moves=right, notes={1: [f"{verdict(before)}."]}))
