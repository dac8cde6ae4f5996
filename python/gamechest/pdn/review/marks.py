"""Writing a mistake into a line: its mark, a comment, and the better line."""

from __future__ import annotations

from gamechest.core.solution import Outcome, Solution
from gamechest.pdn.movetext import detached, is_strength
from gamechest.pdn.record import Annotation, Line
from gamechest.pdn.review.mistakes import SCORES, Mistake, likely_outcome
from gamechest.render.text import seat_name, verdict

_PLIES_SHOWN = 12
_PROVEN, _ESTIMATED = "Throws away a ", "Probably throws away a "


def mark(line: Line, mistake: Mistake, reply: Solution) -> None:
    """`reply` is the value of the position after the move. A mark is never made twice."""
    notes = line.notes.setdefault(mistake.ply, [])
    before, thrown = mistake.before, likely_outcome(mistake.before)
    said = (f"{_PROVEN}{thrown}.",) if mistake.proven else (_PROVEN, _ESTIMATED)
    if any(isinstance(note, str) and note.startswith(said) for note in notes):
        return
    if mistake.proven:
        symbol = Annotation(
            "?" * round(2 * (SCORES[thrown] - SCORES[likely_outcome(mistake.after)]))
        )
        comment = f"{_PROVEN}{thrown}. {verdict(reply)}."
    else:
        symbol = Annotation("?!")
        comment = f"{_ESTIMATED}{thrown}, by estimate. {value_text(reply, mistake.after)}."
    if not any(map(is_strength, notes)):
        notes.insert(0, symbol)
    elif symbol not in notes:
        notes.append(detached(symbol))
    notes.append(comment)
    better = list(before.line[: None if before.outcome is Outcome.WIN else _PLIES_SHOWN])
    if better:
        notes.append(
            Line(start=before.position, moves=better, notes={1: [f"{value_text(before)}."]})
        )


def value_text(solution: Solution, estimate: Solution | None = None) -> str:
    """A proof's verdict, or else an evaluation, for the side to move in `estimate` if given."""
    estimate = estimate or solution
    if solution.outcome is not None or estimate.evaluation is None:
        return verdict(solution)
    side = seat_name(estimate.position.game, estimate.position.turn or 0)
    return f"Evaluated at {round(estimate.evaluation, 2) + 0.0:+.2f} for {side}"
