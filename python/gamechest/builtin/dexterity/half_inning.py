"""A half inning of Baseball as a Markov chain, and the runs that it can expect.

Between batters it is in one of 24 situations, numbered `8 * outs + runners`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.dexterity.diamond import HITS
from gamechest.builtin.dexterity.innings import (
    BALLS,
    OUT,
    OUTS,
    STRIKES,
    WALK,
    advance,
    batter_result,
)

Floats = NDArray[Any]

_RESULTS = (*HITS, WALK, OUT)
SITUATIONS = 8 * OUTS
MOST_RUNS_A_PLAY = 4


@cache
def transitions() -> Floats:
    """`[result, runs, situation, next situation]` is 1 where that happens. 24 is the third out."""
    plays = np.zeros((len(_RESULTS), MOST_RUNS_A_PLAY + 1, SITUATIONS, SITUATIONS + 1))
    for at, result in enumerate(_RESULTS):
        for outs, runners in product(range(OUTS), range(8)):
            now = 8 * outs + runners
            if result == OUT:
                plays[at, 0, now, min(now + 8, SITUATIONS)] = 1
            else:
                after, runs = advance(runners, result)
                plays[at, runs, now, 8 * outs + after] = 1
    return plays


def batter_results(chances: Mapping[str, Any]) -> dict[Any, Floats]:
    """From each count, the chance of each of `_RESULTS`, along the last axis."""
    ends: dict[Any, Floats] = dict(zip(_RESULTS, np.eye(len(_RESULTS)), strict=True))
    for count in product(reversed(range(BALLS)), reversed(range(STRIKES))):
        parts = (
            np.multiply.outer(chance, np.ones(1)) * ends[batter_result(*count, play)]
            for play, chance in chances.items()
        )
        ends[count] = sum(parts, np.zeros(1))
    return ends


def expected_runs(chances: Mapping[str, Any]) -> Floats:
    """The mean runs of a half inning, for chances that are numbers or arrays."""
    batter = batter_results(chances)[0, 0]
    steps = np.tensordot(batter, transitions().sum(axis=1)[..., :-1], 1)
    runs = batter @ (np.arange(MOST_RUNS_A_PLAY + 1) @ transitions().sum(axis=3))
    # The margin keeps a batter who is never out from making this singular.
    system = (1 + 1e-12) * np.eye(SITUATIONS) - steps
    return np.asarray(np.linalg.solve(system, runs[..., None])[..., 0, 0])
