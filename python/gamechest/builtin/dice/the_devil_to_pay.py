"""The Devil to Pay: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

import math

from gamechest.builtin.dice.the_devil_to_pay_rules import State, TheDevilToPayRules
from gamechest.core.course import Course
from gamechest.core.meter import Meter
from gamechest.core.structure import Valuer


class TheDevilToPay(TheDevilToPayRules):
    def valuer(self) -> Valuer | None:
        from gamechest.builtin.dice.the_devil_to_pay_odds import MOST_STANDINGS, DevilOdds

        standings = math.comb(self.games + self.players - 1, self.games)
        return DevilOdds(self) if standings <= MOST_STANDINGS else None

    def course(self, state: State, meter: Meter) -> Course | None:
        from gamechest.builtin.dice.the_devil_to_pay_odds import last_game_course

        return last_game_course(self, state) if sum(state.wins) + 1 == self.games else None
