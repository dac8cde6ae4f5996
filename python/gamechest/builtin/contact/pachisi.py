"""Pachisi: its rules joined to its arrays, which need NumPy and so load on first use."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from gamechest.builtin.contact.array_game import ArrayGame
from gamechest.builtin.contact.pachisi_rules import PachisiRules
from gamechest.builtin.contact.pachisi_rules import State as State

if TYPE_CHECKING:
    from gamechest.core.array_rules import ArrayRules


class Pachisi(PachisiRules, ArrayGame):
    description = PachisiRules.__doc__

    @cached_property
    def _arrays(self) -> ArrayRules:
        from gamechest.builtin.contact.pachisi_arrays import PachisiArrays

        return PachisiArrays(self.cross)

    def array_rules(self) -> ArrayRules:
        return self._arrays
