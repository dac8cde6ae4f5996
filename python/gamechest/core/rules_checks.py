"""What is wrong with an answer that a user's `Rules` gave, in words. `None` means nothing is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from gamechest.core.checks import quoted
from gamechest.core.position import CHANCE

# Loose enough for chances that were typed as decimals, or worked out in single precision.
SUM_TOLERANCE = 1e-6


def turn_fault(turn: Any, players: int) -> str | None:
    """A turn is a seat, `CHANCE` or `None`."""
    if turn is None or turn == CHANCE or turn in range(players):
        return None
    return f"turn {quoted(turn)} is no seat from 0 to {players - 1}, nor CHANCE or None"


def moves_fault(moves: Sequence[Any], seat: int) -> str | None:
    """A seat whose turn it is has a move."""
    return None if moves else f"seat {seat} has no move, yet the game is not over"


def winners_fault(winners: Sequence[Any], players: int) -> str | None:
    """The winners are seats, each named once."""
    # `[not seat]` is a way to name the other seat, so one truth value among two seats passes.
    if winners and len(winners) == players and not any(map(is_seat_number, winners)):
        return f"the winners {winners} must list the seats that won, not a value for each seat"
    if not all(seat in range(players) for seat in winners):
        return f"the winners {winners} are not all seats, which go from 0 to {players - 1}"
    if len(set(winners)) != len(winners):
        return f"the winners {winners} name a seat twice"
    return None


def is_seat_number(value: Any) -> bool:
    """Whether it is an integer of Python's or NumPy's, but not a truth value."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def scores_fault(scores: Sequence[Any], players: int) -> str | None:
    """Each seat has a finite score."""
    if len(scores) != players:
        return f"the scores {scores} are not one for each seat"
    if not all(isinstance(score, Real) and math.isfinite(score) for score in scores):
        return f"the scores {scores} are not all finite numbers"
    return None


def chances_fault(chances: Sequence[Any]) -> str | None:
    """The chances are pairs of an outcome and a probability, and those sum to 1."""
    try:
        shares = [float(chance) for _, chance in chances]
    except (TypeError, ValueError, OverflowError):
        return f"the chances must be pairs of an outcome and a number, not {quoted(chances)}"
    for share in shares:
        if not share >= 0:
            return f"a chance must be from 0 to 1, not {share:g}"
    total = sum(shares)
    return None if abs(total - 1) <= SUM_TOLERANCE else f"the chances sum to {total:.9g}, not 1"


def check_chances(source: str, chances: Sequence[Any]) -> None:
    """Raise `ValueError` if the chances that a game's structure gives are at fault."""
    if fault := chances_fault(chances):
        raise ValueError(f"{source} is mistaken: {fault}")
