"""Choosing between moves in whole arrays of states, as the solver does in one."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

TIE = 1e-12


def take_better(best: NDArray[Any], offer: NDArray[Any]) -> None:
    """Put the offer in `best` for each state where it is the better move. Along the first axis lie
    the mover's win chance, its expected score, which settles ties, and whatever goes with them.
    """
    gain = offer[0] - best[0]
    np.copyto(best, offer, where=(gain > TIE) | ((gain >= -TIE) & (offer[1] - best[1] > TIE)))
