"""Come and Go: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamechest.builtin.dice.come_and_go_rules import ComeAndGoRules
from gamechest.core.structure import Valuer

if TYPE_CHECKING:
    pass


class ComeAndGo(ComeAndGoRules):
    description = ComeAndGoRules.__doc__

    def valuer(self) -> Valuer:
        from gamechest.builtin.dice.come_and_go_odds import ComeAndGoOdds

        return ComeAndGoOdds(self.players)
