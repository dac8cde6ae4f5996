"""Piggy Back: its rules joined to its arrays, which need NumPy and so load on first use."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from gamechest.builtin.contact.array_game import ArrayGame
from gamechest.builtin.contact.piggy_back_rules import PiggyBackRules
from gamechest.builtin.contact.piggy_back_rules import State as State

if TYPE_CHECKING:
    from gamechest.core.array_rules import ArrayRules


class PiggyBack(PiggyBackRules, ArrayGame):
    description = PiggyBackRules.__doc__

    @cached_property
    def _arrays(self) -> ArrayRules:
        from gamechest.builtin.contact.piggy_back_arrays import PiggyBackArrays

        return PiggyBackArrays(self.finish, self.players)

    def array_rules(self) -> ArrayRules:
        return self._arrays
