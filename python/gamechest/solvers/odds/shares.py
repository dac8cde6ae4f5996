"""What the end of a game is worth to each seat."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[Any]
Mask = NDArray[np.bool_]


def shares_of(winners: Iterable[int], players: int) -> list[float]:
    """Joint winners share the win, and everyone does if there is no winner."""
    seats = tuple(winners) or range(players)
    return [1 / len(seats) if seat in seats else 0.0 for seat in range(players)]
