"""Cover-Up: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamechest.builtin.dice.cover_up_rules import CoverUpRules, State
from gamechest.core.course import Course
from gamechest.core.meter import Meter
from gamechest.core.structure import Playouts, SampledPolicy, Valuer

if TYPE_CHECKING:
    from numpy.random import Generator


class CoverUp(CoverUpRules):
    def valuer(self) -> Valuer | None:
        from gamechest.builtin.dice.cover_up_odds import Duel, value_alone

        if self.players == 1:
            return value_alone
        return Duel(self.first) if self.players == 2 else None

    def course(self, state: State, meter: Meter) -> Course | None:
        from gamechest.builtin.dice.cover_up_course import duel_course

        return duel_course(self.first, state, meter) if self.players == 2 else None

    def heuristic(self, state: State) -> list[float]:
        from gamechest.builtin.dice.cover_up_table import standings

        return standings(self, state)

    def play_out(self, state: State, games: int, rng: Generator, policy: SampledPolicy) -> Playouts:
        from gamechest.builtin.dice.cover_up_table import play_out

        return play_out(self, state, games, rng, policy)
