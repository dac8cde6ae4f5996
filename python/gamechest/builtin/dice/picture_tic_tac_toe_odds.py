"""Picture tic-tac-toe on arrays. The chips on a card are an index from 0 to 511."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.dice.picture_cards import PICTURES
from gamechest.builtin.dice.picture_tic_tac_toe_rules import PictureTicTacToeRules, State
from gamechest.builtin.parts.lockstep import dice_for
from gamechest.core.meter import Meter
from gamechest.core.structure import Playouts, SampledPolicy, Valuation

_CHIPS = np.arange(512)
_FACES = len(PICTURES)


class Card:
    """Where each roll can take one card."""

    def __init__(self, rules: PictureTicTacToeRules, seat: int) -> None:
        self.won = np.array([rules.has_line(chips) for chips in range(512)])
        most = max(map(rules.cards[seat].count, PICTURES))
        self.after = np.tile(_CHIPS[:, None, None], (1, _FACES, most))
        """`[chips, picture, choice]`. The first choice is repeated to fill the row."""
        self.choices = np.zeros((512, _FACES), int)
        for at, picture in enumerate(rules.cards[seat]):
            face, able = PICTURES.index(picture), _CHIPS[_CHIPS >> at & 1 == 0]
            first = able[self.choices[able, face] == 0]
            self.after[first, face] = (first | 1 << at)[:, None]
            self.after[able, face, self.choices[able, face]] = able | 1 << at
            self.choices[able, face] += 1
        self.hits = self.choices > 0
        self.misses = 1 - self.hits.mean(axis=1)
        counts = np.array([chips.bit_count() for chips in range(512)])
        layers = (_CHIPS[(counts == count) & ~self.won] for count in range(8, -1, -1))
        self.layers = [layer for layer in layers if len(layer)]
        """The unfinished cards by their number of chips, fullest first."""

        rolls = np.zeros(512)
        for layer in self.layers:
            later = rolls[self.after[layer]].min(axis=2) * self.hits[layer]
            rolls[layer] = (1 + later.mean(axis=1)) / (1 - self.misses[layer])
        self.speeds: list[float] = (1 / np.maximum(rolls, 1e-3) ** 2).tolist()
        quickest = rolls[self.after].argmin(axis=2)[..., None]
        self.quickest = np.take_along_axis(self.after, quickest, axis=2)[..., 0]

    def count_after(self, chips: int) -> int:
        """How many unfinished cards can follow this one."""
        return int(np.count_nonzero((_CHIPS & chips == chips) & ~self.won))

    def gains(
        self, layer: NDArray[Any], theirs: NDArray[Any], losses: NDArray[Any]
    ) -> NDArray[Any]:
        """The chance to hit now and go on to win, where `losses[theirs, ours]` is their chance."""
        best = 1 - losses[theirs][:, self.after[layer]].min(axis=3)
        return np.asarray((best * self.hits[layer]).mean(axis=2).T)


class Duel:
    """The win chance of the player who rolls, for each pair of cards."""

    def __init__(self, *cards: Card) -> None:
        self._cards = cards
        self._wins: NDArray[Any] | None = None

    def __call__(self, state: State, meter: Meter) -> Valuation | None:
        if state.roll is not None or state.seat is None:
            return None
        if self._wins is None:
            self._wins = self._solved(meter)
        seat = state.seat
        win = self._wins[seat, state.marked[seat], state.marked[1 - seat]]
        chances = (1 - win, win) if seat else (win, 1 - win)
        return Valuation(chances, method="best play on every pair of cards")

    def _solved(self, meter: Meter) -> NDArray[Any]:
        meter.reserve(3 * 8 * 512**2)
        one, two = self._cards
        # Against a card with a line the chance stays 0.
        wins = np.zeros((2, 512, 512))
        for ones in one.layers:
            for twos in two.layers:
                meter.tick(nodes=2 * len(ones) * len(twos))
                gain_one, gain_two = (
                    one.gains(ones, twos, wins[1]),
                    two.gains(twos, ones, wins[0]).T,
                )
                miss_one, miss_two = one.misses[ones, None], two.misses[twos]
                # Two misses in a row bring the same state back.
                win = (gain_one + miss_one * (1 - gain_two - miss_two)) / (1 - miss_one * miss_two)
                wins[0][np.ix_(ones, twos)] = win
                wins[1][np.ix_(twos, ones)] = (gain_two + miss_two * (1 - win)).T
        return wins


def play_out(
    cards: Sequence[Card], state: State, games: int, rng: np.random.Generator, policy: SampledPolicy
) -> Playouts:
    """Play many games to the end, a turn of all of them at a time."""
    seat, roll = state.seat or 0, state.roll
    chips = np.tile(np.array(state.marked)[:, None], games)
    winners, plies = np.zeros((games, len(cards)), bool), np.zeros(games, int)
    going = np.arange(games)
    while len(going):
        card, own = cards[seat], chips[seat, going]
        faces = (
            dice_for(going, games, _FACES, rng, policy) if roll is None else PICTURES.index(roll)
        )
        choices = card.choices[own, faces]
        plies[going] += np.minimum(choices, 1) + (roll is None)
        if policy == "random":
            own = card.after[own, faces, rng.integers(np.maximum(choices, 1))]
        else:
            own = card.quickest[own, faces]
        chips[seat, going] = own
        winners[going, seat] = card.won[own]
        going, seat, roll = going[~card.won[own]], (seat + 1) % len(cards), None
    return Playouts(winners, plies)
