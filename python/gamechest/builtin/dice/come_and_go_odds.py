"""Exact odds of Come and Go.

Two symmetries shrink the game. A state is seen from the player who rolls, and of two totals that
are equally likely, such as 3 and 11, it matters only how many are covered.
"""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from gamechest.builtin.dice.come_and_go_rules import BITS, HAND, State
from gamechest.core.meter import Meter
from gamechest.core.structure import Valuation

if TYPE_CHECKING:
    from collections.abc import Iterator

_PAIRS = ((3, 11), (4, 10), (5, 9), (6, 8))
_UNFINISHED = 1e-12
_BYTES_A_STATE = 800
_CHECK_EVERY = 8

Rows = NDArray[np.int16]
"""A row for each state: the hands from the roller on, then how many of each pair are covered."""


class ComeAndGoOdds:
    """Values every state at once, by playing all of them on until next to no game is left."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._markers = HAND * players
        self._shape = (self._markers + 1,) * players + (3,) * len(_PAIRS)
        self._keys: NDArray[Any] | None = None
        self._values = np.empty(0)

    def __call__(self, state: State, meter: Meter) -> Valuation:
        if self._keys is None:
            self._keys, self._values = self._solved(meter)
        seat = state.seat or 0
        counts = [sum(bool(state.covered & BITS[total]) for total in pair) for pair in _PAIRS]
        key = self._key(np.array([[*state.hands[seat:], *state.hands[:seat], *counts]]))[0]
        values = self._values[np.searchsorted(self._keys, key)]
        wins, hands = np.roll(values, seat, axis=1).tolist()
        return Valuation(wins, hands, 2 * _UNFINISHED, "all states, up to symmetry")

    def _key(self, rows: Rows) -> NDArray[Any]:
        return np.asarray(np.ravel_multi_index(tuple(rows.T), self._shape))

    def _states(self) -> Rows:
        hands = (
            np.indices((self._markers,) * self._players, np.int16).reshape(self._players, -1).T + 1
        )
        hands = hands[hands.sum(axis=1) <= self._markers]
        counts = np.array(list(product(range(3), repeat=len(_PAIRS))), np.int16)
        hand, count = np.nonzero(hands.sum(axis=1)[:, None] + counts.sum(axis=1) <= self._markers)
        return np.hstack([hands[hand], counts[count]])

    def _rolls(self, states: Rows) -> Iterator[tuple[Rows, NDArray[Any]]]:
        """Each kind of roll: the states after it, still seen from the roller, and its chances."""

        def taking(taken: Any, column: int | None = None) -> Rows:
            after = states.copy()
            after[:, 0] += taken
            if column is not None:
                after[:, column] -= taken
            return after

        centre = self._markers - states.sum(axis=1, dtype=np.int16)
        yield taking(-1), np.where(centre, 2, 8) / 36
        yield taking(centre), np.where(centre, 6, 0) / 36
        for column, (low, _) in enumerate(_PAIRS, self._players):
            yield taking(1, column), states[:, column] * (low - 1) / 36
            yield taking(-1, column), (2 - states[:, column]) * (low - 1) / 36

    def _solved(self, meter: Meter) -> tuple[NDArray[Any], NDArray[Any]]:
        players, states = self._players, self._states()
        meter.reserve(len(states) * _BYTES_A_STATE)
        keys = self._key(states)
        endings = np.zeros((len(states), 2, players))
        steps = csr_matrix((len(states), len(states)))
        for after, chances in self._rolls(states):
            meter.tick()
            hands = after[:, :players]
            ends = (hands[:, 0] == 0) | (hands.sum(axis=1) == self._markers)
            top = hands[ends] == hands[ends].max(axis=1, keepdims=True)
            results = np.stack([top / top.sum(axis=1, keepdims=True), hands[ends]], axis=1)
            endings[ends] += chances[ends, None, None] * results
            (going,) = np.nonzero(~ends & (chances > 0))
            after[:, :players] = np.roll(hands, -1, axis=1)
            targets = np.searchsorted(keys, self._key(after[going]))
            steps = steps + csr_matrix((chances[going], (going, targets)), steps.shape)
        return keys, _settled(steps, endings, meter)


def _settled(steps: Any, endings: NDArray[Any], meter: Meter) -> NDArray[Any]:
    """Each pass adds the games that are one roll longer. The shares that are missing bound it."""
    values = endings
    while (missing := 1 - values[:, 0].sum(axis=1).min()) > _UNFINISHED:
        for _ in range(_CHECK_EVERY):
            meter.tick(-np.log(missing), -np.log(_UNFINISHED))
            later = (steps @ values.reshape(len(values), -1)).reshape(values.shape)
            values = np.roll(later, 1, axis=2)
            values += endings
    meter.tick(nodes=len(values))
    return values
