"""Many games of picture bingo at once."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.dice.picture_bingo_rules import CENTRE_BIT, ROLLS, PictureBingoRules, State
from gamechest.builtin.parts.lockstep import dice_for
from gamechest.core.structure import Playouts, SampledPolicy


def play_out(
    rules: PictureBingoRules,
    state: State,
    games: int,
    rng: np.random.Generator,
    policy: SampledPolicy,
) -> Playouts:
    """The greedy player marks the centre when that wins, or when there is no match."""

    def has_line(cards: NDArray[Any]) -> NDArray[Any]:
        found = np.zeros(cards.shape, bool)
        for line in rules.lines:
            found |= cards & line == line
        return found

    squares = np.array(
        [[1 << card.index(roll) if roll in card else 0 for card in rules.cards] for roll in ROLLS],
        np.int32,
    )
    marked = np.tile(np.array(state.marked, np.int32), (games, 1))
    winners, plies = np.zeros(marked.shape, bool), np.zeros(games, int)
    going, roll = np.arange(games), state.roll
    while len(going):
        if roll is None:
            rolled = squares[dice_for(going, games, len(ROLLS), rng, policy)]
            to_act = np.array(True)
        else:
            order = (np.arange(rules.players) - (state.roller or 0)) % rules.players
            rolled, to_act = squares[ROLLS.index(roll)], order >= order[state.seat]
        match, centre = (rolled & ~marked) * to_act, (CENTRE_BIT & ~marked) * to_act
        plies[going] += np.count_nonzero(match | centre, axis=1) + (roll is None)
        if centre.any():
            if policy == "random":
                prefers_centre = rng.random(marked.shape) < 0.5
            else:
                prefers_centre = (match == 0) | has_line(marked | centre)
            match = np.where(prefers_centre & (centre > 0), centre, match)
        marked |= match
        winners[going] = won = has_line(marked)
        unfinished = ~won.any(axis=1)
        going, marked, roll = going[unfinished], marked[unfinished], None
    return Playouts(winners, plies)
