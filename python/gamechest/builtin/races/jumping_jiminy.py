"""Jumping Jiminy."""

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
from gamechest.core.position import Move


class JumpingJiminy(TrackRace):
    """Roll one die a turn. An even number clears half as many fences, and an odd one clears
    none. Whoever first clears the last fence wins.
    """

    id = "jumping-jiminy"
    title = "Jumping Jiminy"
    assumptions = (
        "The board is a reconstruction with 12 fences; board= replaces it.",
        "Passing the goal wins, as well as reaching it.",
    )
    default_board: ClassVar[Mapping[str, Any]] = {"length": 12}

    def spaces_moved(self, seat: int, space: int, outcome: Move) -> int:
        return 0 if outcome % 2 else int(outcome) // 2

    def layout(self) -> Layout:
        return winding(self.length, 7, 66)._replace(goal="STOP")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        return [
            scenery.ground(layout, scenery.GRASS),
            *scenery.between_spaces(layout, scenery.fence),
        ]
