"""Come and Go: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

from gamechest.builtin.dice.come_and_go_rules import ComeAndGoRules
from gamechest.core.structure import Valuer


class ComeAndGo(ComeAndGoRules):
    def valuer(self) -> Valuer:
        from gamechest.builtin.dice.come_and_go_odds import ComeAndGoOdds

        return ComeAndGoOdds(self.players)
