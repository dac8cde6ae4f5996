"""Call Your Shots: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

from gamechest.builtin.dexterity.call_your_shots_rules import CallYourShotsRules
from gamechest.core.structure import Valuer


class CallYourShots(CallYourShotsRules):
    def valuer(self) -> Valuer:
        from gamechest.builtin.dexterity.call_your_shots_odds import ShotOdds

        return ShotOdds(self)
