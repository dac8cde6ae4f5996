"""Poor Slowcome."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.spinner import COLOURS, SPINNER_ASSUMPTION, Reading, Spin
from gamechest.builtin.parts.track import SpinnerTrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    winding,
)
from gamechest.core.position import Move


class PoorSlowcome(SpinnerTrackRace):
    """Spin once a turn and read point 1 on the largest circle. If it shows your colour, advance
    through the woods by the number there. The player who is left in the woods is Slowcome, and
    all the others win.
    """

    id = "poor-slowcome"
    title = "Poor Slowcome"
    assumptions = (
        "The path is a reconstruction with 12 spaces; board= replaces it.",
        "The game ends as soon as only Slowcome is left, since nothing can change after that.",
        "Passing the goal wins, as well as reaching it.",
        SPINNER_ASSUMPTION,
    )
    default_board: ClassVar[Mapping[str, Any]] = {"length": 12}
    last_loses = True

    def read_spin(self, seat: int, spin: Spin) -> Reading:
        return Reading((spin.one.largest_colour, spin.one.largest_number))

    def lane_kind(self, seat: int) -> Hashable:
        return seat

    def spaces_moved(self, seat: int, space: int, outcome: Move) -> int:
        colour, number = outcome
        return int(number) if colour == COLOURS[seat] else 0

    def layout(self) -> Layout:
        return winding(self.length, 7, 52)._replace(goal="OUT")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        return [scenery.ground(layout, scenery.GRASS), *scenery.between_rows(layout, scenery.tree)]
