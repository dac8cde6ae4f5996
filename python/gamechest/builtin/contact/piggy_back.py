"""Piggy Back: its rules joined to its arrays, which need NumPy and so load on first use."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from gamechest.builtin.contact.piggy_back_rules import PiggyBackRules

if TYPE_CHECKING:
    from gamechest.core.array_rules import ArrayRules


class PiggyBack(PiggyBackRules):
    @cached_property
    def _arrays(self) -> ArrayRules:  # type: ignore[override]
        from gamechest.builtin.contact.piggy_back_arrays import PiggyBackArrays

        return PiggyBackArrays(self.length, self.players)
