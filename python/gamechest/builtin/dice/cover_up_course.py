"""The course of Cover-Up for two: best play followed forward over the pairs of sheets."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from gamechest.builtin.dice.best_play import TIE
from gamechest.builtin.dice.cover_up_odds import COUNTS, ROLLS, SHEETS, Duel
from gamechest.builtin.dice.cover_up_rules import MASKS, ROUNDS, State, covers
from gamechest.core.course import Course
from gamechest.core.meter import Meter

Array = NDArray[Any]


def duel_course(first: int, state: State, meter: Meter) -> Course:
    """A turn is one ply if nothing can be covered, and else two, so only the covers are counted."""
    duel, turns, mover = Duel(first), 2 * ROUNDS - state.turns, (first + state.turns) % 2
    own, other = (np.array([state.covered[seat]]) for seat in (mover, 1 - mover))
    by_covers = np.ones((1, 1))
    for left in reversed(range(turns)):
        is_rolled = state.roll is not None and left == turns - 1
        rolls = {covers(state.roll): 1.0} if state.roll and is_rolled else ROLLS
        later = duel.layer(left, meter)
        sheets = np.array([_best_sheets(later, own, other, moves) for moves in rolls]).T
        meter.tick(turns - left, turns)
        # The next mover's sheet comes first.
        pairs = other[:, None] * len(SHEETS) + sheets
        is_reached = np.bincount(pairs.ravel(), minlength=len(SHEETS) ** 2) > 0
        rows, chances = (is_reached.cumsum() - 1)[pairs], np.array(list(rolls.values()))
        shape, starts = (is_reached.sum(), len(own)), np.arange(len(own) + 1) * len(rolls)
        stays = sheets == own[:, None]
        after = np.zeros((shape[0], by_covers.shape[1] + 1))
        for columns, which in ((slice(-1), stays), (slice(1, None), ~stays)):
            step = csc_array(((which * chances).ravel(), rows.ravel(), starts), shape)
            after[:, columns] += step @ by_covers
        (own, other), by_covers = np.divmod(np.flatnonzero(is_reached), len(SHEETS)), after
    lengths = np.append(np.zeros(turns - (state.roll is not None)), by_covers.sum(axis=0))
    ties = float(by_covers[COUNTS[own] == COUNTS[other]].sum())
    return Course(ties, turns, lengths, "best play on every pair of sheets")


def _best_sheets(later: Array, own: Array, other: Array, moves: tuple[str, ...]) -> Array:
    """The mover's sheets after the best of some moves. `later` is seen by the other player."""
    best, best_loss, best_count = own.copy(), np.full(len(own), 2.0), np.zeros(len(own))
    for move in moves:
        able = np.flatnonzero(own & MASKS[move] == 0)
        sheets = own[able] | MASKS[move]
        pairs = other[able] * len(SHEETS) + sheets
        loss, count = later[0].take(pairs), later[2].take(pairs)
        gain = best_loss[able] - loss
        better = np.flatnonzero((gain > TIE) | ((gain >= -TIE) & (count - best_count[able] > TIE)))
        able = able[better]
        best[able], best_loss[able], best_count[able] = sheets[better], loss[better], count[better]
    return best
