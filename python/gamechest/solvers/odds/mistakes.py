"""The solvers read `Rules` directly, for speed. This is how they still catch mistaken ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gamechest.core.rules_checks import SUM_TOLERANCE, chances_fault
from gamechest.core.rules_game import RulesGame, RulesPosition
from gamechest.solvers.odds.shares import Floats, Ints


def examine(game: RulesGame, state: Any) -> None:
    """Raise the error that names what the rules get wrong in a state, if they get anything."""
    RulesPosition(game, state).moves()


def unsound_rows(starts: Ints, chances: Floats, rows: Ints) -> Ints:
    """Those rows of a sparse matrix, among some with entries, that are no probabilities."""
    filled = np.flatnonzero(np.diff(starts))
    is_sound = np.ones(len(starts) - 1, bool)
    is_sound[filled] = abs(np.add.reduceat(chances, starts[filled]) - 1) <= SUM_TOLERANCE
    is_sound[filled] &= np.minimum.reduceat(chances, starts[filled]) >= 0
    return np.asarray(rows[~is_sound[rows]])


def check_chances(source: str, chances: Sequence[Any]) -> None:
    """For the pairs of an outcome and a probability that a game's structure gives."""
    if fault := chances_fault(chances):
        raise ValueError(f"{source} is mistaken: {fault}")
