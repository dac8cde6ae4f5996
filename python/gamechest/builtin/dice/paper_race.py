"""Races that are run on paper, by any number of players."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gamechest.builtin.dice.sheets import SheetGame
from gamechest.builtin.parts.luck import ANY_NUMBER
from gamechest.builtin.parts.race import Race, RaceState

TABLE_ASSUMPTION = "Any number of players means 1 to 12."
FIRST_ASSUMPTION = "The roll for who begins is left out: seat 0 does, or the seat given as first=."


class PaperRace(SheetGame, Race):
    """A race in which no turn is ever missed."""

    player_counts: ClassVar[Sequence[int]] = ANY_NUMBER

    def check(self, state: RaceState) -> None:
        if state.resting:
            raise ValueError("nobody misses a turn in this game")
        super().check(state)
