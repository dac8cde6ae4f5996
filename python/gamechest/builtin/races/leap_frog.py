"""Leap Frog."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.spinner import SPINNER_ASSUMPTION, Spin
from gamechest.builtin.parts.track import SpinnerTrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    winding,
)
from gamechest.core.position import Move


class LeapFrog(SpinnerTrackRace):
    """Spin once a turn and add the numbers under points 1 and 3 on the second circle. An even
    total leaps half as many frogs, and an odd one sends you back to the beginning. The first
    over the last frog wins.
    """

    id = "leap-frog"
    title = "Leap Frog"
    assumptions = (
        "The board is a reconstruction with 8 frogs; board= replaces it.",
        "A spin's outcome is its total. Totals that another card adds follow the same rule.",
        "Passing the goal wins, as well as reaching it.",
        SPINNER_ASSUMPTION,
    )
    default_board: ClassVar[Mapping[str, Any]] = {"length": 8}

    def read_spin(self, seat: int, spin: Spin) -> int:
        return spin.one.second_number + spin.three.second_number

    def spaces_moved(self, seat: int, space: int, outcome: Move) -> int:
        return -space if outcome % 2 else int(outcome) // 2

    def layout(self) -> Layout:
        return winding(self.length, 9, 60)._replace(goal="STOP", road="#7fb4d8")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        return [
            scenery.ground(layout, scenery.WATER),
            *scenery.between_spaces(layout, scenery.frog),
        ]
