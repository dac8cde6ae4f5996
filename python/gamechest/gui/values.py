"""What is known of a move or a position, in words that keep the proven apart from the guessed."""

from __future__ import annotations

from typing import NamedTuple

from gamechest.core.position import Move
from gamechest.core.solution import Outcome, Solution
from gamechest.gui.scene import Json
from gamechest.render.text import bound_text, counted, verdict

_VERBS = {Outcome.WIN: "wins", Outcome.DRAW: "draws", Outcome.LOSS: "loses"}
_WORST_FIRST = (Outcome.LOSS, Outcome.DRAW, Outcome.WIN)


def proven_outcome(solution: Solution) -> Outcome | None:
    """Unlike `outcome`, it is also set for more than two players."""
    return solution.at_least if solution.at_least is solution.at_most else None


def move_value(solution: Solution) -> Json:
    """A row of `analyse`: in full, as a badge for a square, and how far to trust it."""
    if (outcome := proven_outcome(solution)) is not None:
        plies = solution.distance
        return {
            "value": _VERBS[outcome] + (f" in {counted(plies, 'ply', 'plies')}" if plies else ""),
            "badge": f"{outcome.value[0].upper()}{plies or ''}",
            "tone": outcome.value,
            "trust": "proven",
        }
    bound = bound_text(solution)
    if solution.evaluation is None:
        return {"value": bound, "trust": "proven" if bound else "not searched"}
    figure = f"{solution.evaluation:+.2f}"
    value = f"proven that it {bound}; {figure}" if bound else figure
    return {"value": value, "badge": figure, "tone": "guess", "trust": "estimate"}


class Worth(NamedTuple):
    """A solution, read out once, since reading its fields can take seconds."""

    outcome: Outcome | None
    distance: int | None
    best_moves: tuple[Move, ...]
    sentence: str

    @classmethod
    def of(cls, solution: Solution) -> Worth:
        outcome = solution.outcome
        sentence = verdict(solution) + (" (proven)." if outcome else ".")
        return cls(outcome, solution.distance, solution.best_moves, sentence)


def judgement(move: Move, before: Worth, after: Worth) -> tuple[str, str]:
    """What a move did to its player's result, and the tone to say that in."""
    if before.outcome is None or after.outcome is None:
        return f"{move} can't be judged, since its effect is not proven.", "guess"
    had, has = before.outcome, after.outcome.opposite
    if _WORST_FIRST.index(has) < _WORST_FIRST.index(had):
        better = f" {before.best_moves[0]} would have kept it." if before.best_moves else ""
        return f"{move} turns the {had} into a {has}.{better}", "loss"
    if had is Outcome.LOSS:
        return f"{move}: the position was lost already.", "draw"
    if had is Outcome.WIN and before.distance and after.distance is not None:
        if delay := after.distance + 1 - before.distance:
            slower = f"takes {counted(delay, 'ply', 'plies')} longer than {before.best_moves[0]}"
            return f"{move} keeps the win, but {slower}.", "draw"
        return f"{move} is the quickest way to win.", "win"
    return f"{move} keeps the {had}.", "win"
