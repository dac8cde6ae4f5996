"""Baseball: its rules joined to its odds, which need NumPy and so load on first use."""

from __future__ import annotations

from gamechest.builtin.dexterity.baseball_rules import BaseballRules
from gamechest.core.structure import Valuer


class Baseball(BaseballRules):
    def valuer(self) -> Valuer:
        from gamechest.builtin.dexterity.baseball_odds import BaseballOdds

        return BaseballOdds(self)
