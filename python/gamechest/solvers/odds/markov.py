"""Sampling games whose steps are held in arrays, with the native Markov sampler."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from gamechest._core import markov
from gamechest.core.structure import MOST_PLIES, Playouts
from gamechest.solvers.odds.shares import Floats, Ints

Sampler = Callable[[int, np.random.Generator], Playouts]
"""Plays that many games from one position."""

_KIND_BITS = 3


class Chain:
    """A chain whose node n has `counts[n]` steps, each with a target, a kind and a chance."""

    def __init__(self, counts: Ints, targets: Ints, kinds: Ints, chances: Floats) -> None:
        starts = np.concatenate([[0], np.cumsum(counts)])
        self._native = markov.MarkovSampler(starts, targets << _KIND_BITS | kinds, chances)

    def sampler(
        self,
        nodes: Sequence[int],
        columns: Ints | int,
        winners: NDArray[np.bool_],
        scores: Floats | None,
        last_loses: bool = False,
    ) -> Sampler:
        """Races from `nodes`. The last nodes of the racers `columns` index the results."""

        def sample(games: int, rng: np.random.Generator) -> Playouts:
            seed = int(rng.integers(2**63))
            ends, plies = self._native.play(nodes, last_loses, MOST_PLIES, games, seed)
            ends = ends[:, columns]
            won = winners[ends]
            won[plies == MOST_PLIES] = False
            return Playouts(won, plies, None if scores is None else scores[ends])

        return sample
