"""Cover-Up at a table of any size: a guide to good play, and many games at once.

The guide supposes that from now on everyone plays for the highest count. A seat's standing is
then its chance of beating each of the others, with a tie counted as half.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.dice.cover_up_odds import COUNTS, ROLLS, SHEETS, final_counts
from gamechest.builtin.dice.cover_up_rules import MASKS, ROUNDS, CoverUpRules, State, covers
from gamechest.core.structure import Playouts, SampledPolicy

_WORTH_OF_COUNT = 1e-4 * np.arange(10)
"""Keeps a player covering well when the result is no longer in doubt."""


@cache
def _beaten_logs() -> NDArray[Any]:
    """`[turns left, sheet, count]`: the log of the chance that this sheet loses to the count."""
    counts = final_counts()
    return np.asarray(np.log(counts.cumsum(axis=2) - counts / 2 + 1e-30))


def _worth(others_beaten: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((np.exp(others_beaten) + _WORTH_OF_COUNT) / (1 + _WORTH_OF_COUNT[-1]))


def _turns_left(rules: CoverUpRules, state: State) -> list[int]:
    return [ROUNDS - rules.turns_taken(state.turns, seat) for seat in range(rules.players)]


def standings(rules: CoverUpRules, state: State) -> list[float]:
    """How well each seat stands."""
    where = _turns_left(rules, state), list(state.covered)
    logs = _beaten_logs()[where]
    worth: list[float] = (
        (final_counts()[where] * _worth(logs.sum(axis=0) - logs)).sum(axis=1).tolist()
    )
    return worth


@cache
def _choices() -> tuple[NDArray[Any], NDArray[Any]]:
    """`[roll, sheet, choice]`: the sheet after it, and `[roll, sheet]`: how many there are."""
    after = np.tile(SHEETS[:, None], (len(ROLLS), 1, max(map(len, ROLLS))))
    counts = np.zeros(after.shape[:2], int)
    for roll, moves in enumerate(ROLLS):
        for move in moves:
            able = SHEETS[SHEETS & MASKS[move] == 0]
            after[roll, able, counts[roll, able]] |= MASKS[move]
            counts[roll, able] += 1
    return after, counts


def _greedy(
    after: NDArray[Any], counts: NDArray[Any], finals: NDArray[Any], worth: NDArray[Any]
) -> NDArray[Any]:
    choices, best = np.zeros(len(after), int), np.full(len(after), -1.0)
    for choice in range(counts.max(initial=0)):
        (games,) = np.nonzero(counts > choice)
        values = np.einsum("gc,gc->g", finals[after[games, choice]], worth[games])
        better = values > best[games]
        choices[games[better]], best[games[better]] = choice, values[better]
    return choices


def play_out(
    rules: CoverUpRules, state: State, games: int, rng: np.random.Generator, policy: SampledPolicy
) -> Playouts:
    """Play many games to the end, a turn of all of them at a time."""
    after, choice_counts = _choices()
    sheets = np.tile(np.array(state.covered)[:, None], games)
    left = _turns_left(rules, state)
    plies = np.zeros(games, int)
    beaten = np.tile(_beaten_logs()[left, list(state.covered)].sum(axis=0), (games, 1))
    for turn in range(state.turns, rules.last_turn):
        seat = rules.seat_at(turn)
        if turn == state.turns and state.roll is not None:
            rolls = np.full(games, list(ROLLS).index(covers(state.roll)))
        else:
            rolls = rng.choice(len(ROLLS), games, p=list(ROLLS.values()))
            plies += 1
        counts = choice_counts[rolls, sheets[seat]]
        plies += counts > 0
        if policy == "random":
            sheets[seat] = after[rolls, sheets[seat], rng.integers(np.maximum(counts, 1))]
            continue
        beaten -= _beaten_logs()[left[seat]][sheets[seat]]
        left[seat] -= 1
        choices, (free,) = np.zeros(games, int), np.nonzero(counts > 1)
        offered = after[rolls[free], sheets[seat, free]]
        choices[free] = _greedy(
            offered, counts[free], final_counts()[left[seat]], _worth(beaten[free])
        )
        sheets[seat] = after[rolls, sheets[seat], choices]
        beaten += _beaten_logs()[left[seat]][sheets[seat]]
    scores = COUNTS[sheets.T]
    return Playouts(scores == scores.max(axis=1, keepdims=True), plies, scores)
