"""Rodeo."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.track import EXTRA_TURN, MISS_A_TURN, TrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    winding,
)


class Rodeo(TrackRace):
    """Roll one die a turn and ride that far, doing what a white space tells you if you stop on
    one. A roll that would overshoot the rodeo is lost, and the first rider to stop there wins.
    """

    id = "rodeo"
    title = "Rodeo"
    assumptions = (
        "The trail is a reconstruction: 40 spaces, six of them white; board= replaces it.",
        "A space acts only on a marker that a roll or spin has just moved onto it.",
    )
    default_board: ClassVar[Mapping[str, Any]] = {
        "length": 40,
        "white": {6: 10, 12: MISS_A_TURN, 19: 14, 25: EXTRA_TURN, 31: 22, 37: MISS_A_TURN},
    }
    exact = True

    def layout(self) -> Layout:
        return winding(self.length, 11)._replace(goal="RODEO")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        return [scenery.ground(layout, scenery.SAND), *scenery.between_rows(layout, scenery.cactus)]
