"""Keep Off the Grass."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.track import TrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    winding,
)


class KeepOffTheGrass(TrackRace):
    """Roll one die a turn and walk that far along the path. Anyone who stops on green begins
    again. A roll that would overshoot STOP is lost, and the first to end a move on it wins.
    """

    id = "keep-off-the-grass"
    title = "Keep Off the Grass"
    assumptions = (
        "The path is a reconstruction: 25 spaces, five of them green; board= replaces it.",
    )
    default_board: ClassVar[Mapping[str, Any]] = {"length": 25, "green": [4, 9, 14, 18, 22]}
    finish = "exact"
    trouble = "green"

    def layout(self) -> Layout:
        return winding(self.length, 9)._replace(goal="STOP")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        return [scenery.ground(layout, scenery.GRASS), *scenery.between_rows(layout, scenery.tuft)]
