"""Regatta."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.spinner import SPINNER_ASSUMPTION
from gamechest.builtin.parts.track import SpinnerTrackRace
from gamechest.builtin.parts.track_pictures import (
    Layout,
    figure_eight,
)
from gamechest.builtin.races.nip_and_tuck import LANE_COLOURS
from gamechest.core.position import Move


class Regatta(SpinnerTrackRace):
    """Blue, yellow, green and red sail a figure eight, in that order. Spin once a turn and
    advance by the number under point 1 on the second circle, except that a 3 drives your boat
    three spaces astern. The first boat home wins.
    """

    id = "regatta"
    title = "Regatta"
    assumptions = (
        "The track is a reconstruction with 32 spaces; board= replaces it.",
        "A move backward stops at START.",
        "Passing the goal wins, as well as reaching it.",
        SPINNER_ASSUMPTION,
    )
    default_board: ClassVar[Mapping[str, Any]] = {"length": 32}

    def seat_names(self) -> Sequence[str]:
        return LANE_COLOURS[: self.players]

    def spaces_moved(self, seat: int, space: int, outcome: Move) -> int:
        return -3 if outcome == 3 else int(outcome)

    def layout(self) -> Layout:
        return figure_eight(self.length)._replace(road="#7fb4d8")

    def scenery(self, layout: Layout, state: RaceState) -> Iterable[str]:
        boats = (scenery.boat(layout.width * at, layout.height / 2) for at in (0.26, 0.74))
        return [scenery.ground(layout, scenery.WATER), *boats]
