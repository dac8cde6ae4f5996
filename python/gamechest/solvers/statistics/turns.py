"""Where the turns of a game end."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gamechest.core.capabilities import NamesRoller
from gamechest.core.course import TakesTurns
from gamechest.core.position import Move
from gamechest.core.rules_game import RulesGame

TurnEnds = Callable[[Any, Move, Any], bool]
"""Whether the ply from one state to the next is the last of a turn."""


def turn_ends(game: RulesGame, example: Any) -> TurnEnds | None:
    """`None` if nothing tells whose roll a chance turn is, in states like the example."""
    rules, provider = game.rules, game.provider
    if isinstance(provider, TakesTurns):
        passes_on: TurnEnds = provider.ends_turn
    elif isinstance(provider, NamesRoller):
        passes_on = _when_changes(provider.active_seat)
    elif hasattr(example, "seat"):
        passes_on = _when_changes(lambda state: state.seat)
    elif not game.has_chance:
        passes_on = _when_changes(rules.turn)
    else:
        return None
    return lambda state, move, after: rules.turn(after) is None or passes_on(state, move, after)


def _when_changes(seat_of: Callable[[Any], Any]) -> TurnEnds:
    return lambda state, move, after: bool(seat_of(state) != seat_of(after))
