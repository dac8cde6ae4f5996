"""Treasure Hunt."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.spinner import SPINNER_ASSUMPTION
from gamechest.builtin.parts.track import EXTRA_TURN, MISS_A_TURN, SpinnerTrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    winding,
)
from gamechest.core.position import Move


class TreasureHunt(SpinnerTrackRace):
    """Spin once a turn and read point 1 on the second circle. Only a 2 leaves START; after
    that, advance by every spin and do what a white space tells you. A spin that would overshoot
    the treasure is lost, and the first to stop on it wins.
    """

    id = "treasure-hunt"
    title = "Treasure Hunt"
    assumptions = (
        "The trail is a reconstruction: 24 spaces, five of them white; board= replaces it.",
        "The opening 2 is moved, and a marker that is sent back to START needs another.",
        "A space acts only on a marker that a roll or spin has just moved onto it.",
        SPINNER_ASSUMPTION,
    )
    default_board: ClassVar[Mapping[str, Any]] = {
        "length": 24,
        "white": {5: 8, 9: MISS_A_TURN, 13: 10, 17: EXTRA_TURN, 21: 15},
    }
    finish = "exact"

    def spaces_moved(self, seat: int, space: int, outcome: Move) -> int:
        return int(outcome) if space or outcome == 2 else 0

    def layout(self) -> Layout:
        layout = winding(self.length, 9)
        return layout._replace(goal="TREASURE", height=layout.height + 36)

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        x, y = layout.points[-1]
        return [scenery.ground(layout, scenery.SAND), scenery.chest(x, y + 50)]
