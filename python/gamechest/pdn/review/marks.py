"""Writing a mistake into a line: its mark, a comment, the better line and the refutation."""

from __future__ import annotations

from collections.abc import Sequence

from gamechest.core.position import Move
from gamechest.core.solution import Outcome, Solution
from gamechest.pdn.movetext import detached, is_strength
from gamechest.pdn.record import Annotation, Line
from gamechest.pdn.review.mistakes import SCORES, Mistake, likely_outcome
from gamechest.render.text import seat_name, verdict

_PLIES_SHOWN = 12
_PROVEN = "Throws away a "
_ESTIMATED = ("Probably throws away a ", "Probably a mistake, by estimate.")


def mark(line: Line, mistake: Mistake, reply: Solution) -> None:
    """`reply` is the value of the position after the move. A mark is never made twice."""
    notes = line.notes.setdefault(mistake.ply, [])
    before, thrown = mistake.before, likely_outcome(mistake.before)
    left, said = likely_outcome(mistake.after), f"{_PROVEN}{thrown}."
    if mistake.proven:
        symbol = Annotation("?" * round(2 * (SCORES[thrown] - SCORES[left])))
        comment = f"{said} {verdict(reply)}."
    else:
        symbol = Annotation("?!")
        fault = "a mistake" if left is thrown else f"throws away a {thrown}"
        comment = f"Probably {fault}, by estimate. {value_text(reply, mistake.after)}."
    earlier = (said,) if mistake.proven else (_PROVEN, *_ESTIMATED)
    if any(isinstance(note, str) and note.startswith(earlier) for note in notes):
        return
    if not any(map(is_strength, notes)):
        notes.insert(0, symbol)
    elif symbol not in notes:
        notes.append(detached(symbol))
    notes.append(comment)
    if better := before.line[: None if before.outcome is Outcome.WIN else _PLIES_SHOWN]:
        notes.append(_variation(mistake, better, f"{value_text(before)}."))
    if mistake.refutation:
        notes.append(_variation(mistake, mistake.after.line[:_PLIES_SHOWN], "Refuted by:"))


def _variation(mistake: Mistake, moves: Sequence[Move], comment: str) -> Line:
    return Line(start=mistake.before.position, moves=list(moves), notes={1: [comment]})


def value_text(solution: Solution, estimate: Solution | None = None) -> str:
    """A proof's verdict, or else an evaluation, for the side to move in `estimate` if given."""
    estimate = estimate or solution
    if solution.outcome is not None or estimate.evaluation is None:
        return verdict(solution)
    side = seat_name(estimate.position.game, estimate.position.turn or 0)
    return f"Evaluated at {round(estimate.evaluation, 2) + 0.0:+.2f} for {side}"
