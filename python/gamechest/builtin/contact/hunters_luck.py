"""Hunter's Luck: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamechest.builtin.contact.hunters_luck_rules import HuntersLuckRules, State
from gamechest.core.structure import Playouts, SampledPolicy, Valuer

if TYPE_CHECKING:
    from numpy.random import Generator


class HuntersLuck(HuntersLuckRules):
    def valuer(self) -> Valuer | None:
        from gamechest.builtin.contact.hunters_luck_arrays import Leads

        return Leads(self) if self.players == 2 else None

    def play_out(self, state: State, games: int, rng: Generator, policy: SampledPolicy) -> Playouts:
        from gamechest.builtin.contact.hunters_luck_arrays import play_out

        return play_out(self, state, games, rng)
