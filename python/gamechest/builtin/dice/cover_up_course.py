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
        sheets = np.array([_best_sheets(later, own, other, moves) for moves in rolls], np.int16)
        meter.tick(turns - left, turns)
        own, other, by_covers = _after_turn(own, other, by_covers, sheets, list(rolls.values()))
    lengths = np.append(np.zeros(turns - (state.roll is not None)), by_covers.sum(axis=0))
    ties = float(by_covers[COUNTS[own] == COUNTS[other]].sum())
    return Course(ties, turns, lengths, "best play on every pair of sheets")


def _after_turn(
    own: Array, other: Array, by_covers: Array, sheets: Array, chances: list[float]
) -> tuple[Array, Array, Array]:
    """The pairs that are reached, now from the other side, given `[roll, pair]`, the new sheets."""
    covers_one = np.ascontiguousarray((sheets != own).T)
    counts = covers_one.sum(axis=1)
    covered = np.repeat(other * len(SHEETS), counts) + sheets.T[covers_one]
    unchanged = other * len(SHEETS) + own
    stays = (sheets == own).T @ np.array(chances)
    is_reached = np.zeros(len(SHEETS) ** 2, bool)
    is_reached[covered] = is_reached[unchanged[stays > 0]] = True
    rows, pairs = is_reached.cumsum() - 1, np.flatnonzero(is_reached)
    weights = np.broadcast_to(chances, covers_one.shape)[covers_one]
    step = csc_array(
        (weights, rows[covered], np.append(0, counts.cumsum())), (len(pairs), len(own))
    )
    after = np.zeros((len(pairs), by_covers.shape[1] + 1))
    after[rows[unchanged[stays > 0]], :-1] = (stays[:, None] * by_covers)[stays > 0]
    after[:, 1:] += step @ by_covers
    return pairs // len(SHEETS), pairs % len(SHEETS), after


def _best_sheets(later: Array, own: Array, other: Array, moves: tuple[str, ...]) -> Array:
    """The mover's sheets after the best of some moves. `later` is seen by the other player."""
    if len(moves) == 1:
        return np.where(own & MASKS[moves[0]], own, own | MASKS[moves[0]])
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
