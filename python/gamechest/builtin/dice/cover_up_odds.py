"""Exact best play in Cover-Up for one player and for two. A sheet is an index from 0 to 511."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.dice.best_play import take_better
from gamechest.builtin.dice.cover_up_rules import MASKS, ROUNDS, State, covers
from gamechest.builtin.parts.dice import TWO_DICE, merged
from gamechest.core.meter import Meter
from gamechest.core.structure import Valuation

SHEETS = np.arange(512)
COUNTS = np.array([sheet.bit_count() for sheet in range(512)])
ROLLS = merged((covers(roll), float(chance)) for roll, chance in TWO_DICE)
"""The chance of each list of covers: rolls of one total are alike, unless they are pairs."""


def _played(later: NDArray[Any]) -> NDArray[Any]:
    """The values before a turn from those after it, indexed by `[quantity, mover's sheet, ...]`.

    The mover plays for the most of the first quantity, and then of the second.
    """
    before, best = np.zeros_like(later), np.empty_like(later)
    for moves, chance in ROLLS.items():
        first, *others = moves
        np.copyto(best, later)
        best[0, np.any([SHEETS & MASKS[move] == 0 for move in moves], axis=0)] = -1
        np.copyto(_where(best, first, covered=False), _where(later, first, covered=True))
        for move in others:
            take_better(_where(best, move, covered=False), _where(later, move, covered=True))
        best *= chance
        before += best
    return before


def _where(values: NDArray[Any], move: str, covered: bool) -> NDArray[Any]:
    """A view of the sheets on which the numbers of a move are all covered, or all open."""
    bits = (int(covered) if MASKS[move] >> bit & 1 else slice(None) for bit in reversed(range(9)))
    return values.reshape(len(values), *(2,) * 9, -1)[(slice(None), *bits)]


@cache
def final_counts() -> NDArray[Any]:
    """`[turns left, sheet, count]`: the chance of ending on a count, playing for the highest."""
    layers = [np.vstack([COUNTS, COUNTS, np.arange(10)[:, None] == COUNTS]).astype(float)]
    for _ in range(ROUNDS):
        layers.append(_played(layers[-1]))
    return np.ascontiguousarray(np.array(layers)[:, 2:].transpose(0, 2, 1))


def value_alone(state: State, meter: Meter) -> Valuation | None:
    """The best expected count of a lone player."""
    if state.roll is not None:
        return None
    counts = final_counts()[ROUNDS - state.turns, state.covered[0]]
    return Valuation([1.0], [counts @ np.arange(10)], method="best play on every sheet")


class Duel:
    """A layer for each turn, from the last backward, as far as has been asked for.

    A layer holds the mover's win chance, its count and the other's count, for each pair of sheets.
    """

    def __init__(self, first: int) -> None:
        self._first = first
        self._layers: list[NDArray[Any]] = []

    def __call__(self, state: State, meter: Meter) -> Valuation | None:
        if state.roll is not None:
            return None
        layer = self.layer(2 * ROUNDS - state.turns, meter)
        mover = (self._first + state.turns) % 2
        win, own, other = layer[:, state.covered[mover], state.covered[1 - mover]]
        order = -1 if mover else 1
        return Valuation(
            (win, 1 - win)[::order],
            (own, other)[::order],
            1e-10,
            "best play on every pair of sheets",
        )

    def layer(self, left: int, meter: Meter) -> NDArray[Any]:
        """`[quantity, mover's sheet, other sheet]` with this many turns left."""
        while len(self._layers) <= left:
            meter.reserve((left + 7) * 3 * 8 * len(SHEETS) ** 2)
            meter.tick(len(self._layers), left + 1)
            self._layers.append(self._next_layer())
            meter.tick(len(self._layers), left + 1, len(SHEETS) ** 2)
        return self._layers[left]

    def _next_layer(self) -> NDArray[Any]:
        if not self._layers:
            own, other = np.broadcast_arrays(COUNTS[:, None], COUNTS)
            return np.array([(np.sign(own - other) + 1) / 2, own, other])
        win, own, other = self._layers[-1]
        return _played(np.array([1 - win.T, other.T, own.T], order="C"))
