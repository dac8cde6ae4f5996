"""Stock Car Race."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.track import TrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    oval,
)


class StockCarRace(TrackRace):
    """Roll one die a turn and drive that far. A car that stops on orange breaks down and begins
    again. A roll that would overshoot FINISH is lost, and the first car to stop on it wins.
    """

    id = "stock-car-race"
    title = "Stock Car Race"
    assumptions = (
        "The track is a reconstruction: 30 spaces, with 7, 15 and 23 orange; board= replaces it.",
    )
    default_board: ClassVar[Mapping[str, Any]] = {"length": 30, "orange": [7, 15, 23]}
    finish = "exact"
    trouble = "orange"

    def layout(self) -> Layout:
        return oval(self.length)._replace(road="#5c6066")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        flag = scenery.chequered_flag(layout.width / 2, layout.height / 2)
        return [scenery.ground(layout, scenery.GRASS), flag]
