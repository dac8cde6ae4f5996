"""Picture tic-tac-toe: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from gamechest.builtin.dice.picture_tic_tac_toe_rules import PictureTicTacToeRules, State
from gamechest.core.structure import Playouts, SampledPolicy, Valuer

if TYPE_CHECKING:
    from numpy.random import Generator

    from gamechest.builtin.dice.picture_tic_tac_toe_odds import Card


class PictureTicTacToe(PictureTicTacToeRules):
    @cached_property
    def card_tables(self) -> list[Card]:
        """Each card's moves as arrays."""
        from gamechest.builtin.dice.picture_tic_tac_toe_odds import Card

        return [Card(self, seat) for seat in range(self.players)]

    def valuer(self) -> Valuer | None:
        from gamechest.builtin.dice.picture_tic_tac_toe_odds import Duel

        return Duel(*self.card_tables) if self.players == 2 else None

    def state_count(self, state: State) -> float:
        count = 4.0 * self.players
        for card, marked in zip(self.card_tables, state.marked, strict=True):
            count *= card.count_after(marked)
        return count

    def heuristic(self, state: State) -> list[float]:
        """A seat stands better the fewer rolls it needs, on average, for a line."""
        cards = zip(self.card_tables, state.marked, strict=True)
        speeds = [card.speeds[marked] for card, marked in cards]
        return [speed / sum(speeds) for speed in speeds]

    def play_out(self, state: State, games: int, rng: Generator, policy: SampledPolicy) -> Playouts:
        from gamechest.builtin.dice.picture_tic_tac_toe_odds import play_out

        return play_out(self.card_tables, state, games, rng, policy)
