"""What the end of a game is worth to each seat."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[Any]
Mask = NDArray[np.bool_]

_Z = 1.959964


def shares_of(winners: Iterable[int], players: int) -> list[float]:
    """Joint winners share the win, and everyone does if there is no winner."""
    seats = tuple(winners) or range(players)
    return [1 / len(seats) if seat in seats else 0.0 for seat in range(players)]


def summed_shares(winners: NDArray[np.bool_]) -> Floats:
    """Each seat's total share of many games, given a row of winners for each."""
    seats = np.ascontiguousarray(winners.T)
    seats = seats | ~seats.any(axis=0)
    summed: Floats = (seats / seats.sum(axis=0)).sum(axis=1)
    return summed


def half_width(win_chances: Iterable[float], games: int) -> float:
    """The longer arm of Wilson's 95% interval, for the seat where it is longest.

    A share lies between 0 and 1, so it varies no more than a win or a loss does. Unlike the
    sample's own variance, this doesn't claim certainty when every game ended alike.
    """
    pull = _Z**2 / games
    return max(
        float(pull * abs(0.5 - p) + (pull * max(p * (1 - p), 0) + pull**2 / 4) ** 0.5) / (1 + pull)
        for p in win_chances
    )
