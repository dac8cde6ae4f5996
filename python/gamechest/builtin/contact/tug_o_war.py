"""Tug o' War."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Field, Number
from gamechest.builtin.parts.finishing import places_on_the_way
from gamechest.builtin.parts.luck import BoardGame, Drawn, SpinnerGame
from gamechest.builtin.parts.rope import rope_diagram, rope_picture
from gamechest.builtin.parts.spinner import Reading, Spin
from gamechest.builtin.parts.track import read_track


class State(NamedTuple):
    """`marker` counts circles from the middle: negative toward red, positive toward blue."""

    seat: int | None
    marker: int


class TugOWar(SpinnerGame, BoardGame):
    """One marker begins in the middle of the rope. The players take turns to spin, and every spin
    gives each a pull on the second circle: red by point 1 and blue by point 3. The spinner pulls
    first. Whoever draws the marker to their own end wins.
    """

    id = "tug-o-war"
    title = "Tug o' War"
    player_counts = range(2, 3)
    assumptions = (
        "The rope is a reconstruction with 7 circles to each end; board= replaces it.",
        "Red, seat 0, has point 1. A spin is written with point 1 first, as in 2-4.",
        "The game ends the moment the marker reaches an end, before the other pull.",
    )
    default_board: ClassVar = {"length": 7}

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.length: int = self.board["length"]
        places_on_the_way(
            self.start(),
            lambda state: [self.after(state, spin) for spin, _ in self.rolls],
            lambda state: state.seat is None,
            lambda state: f"circle {state.marker}",
        )

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        return read_track(entry, cls.default_board)

    def reading(self, spin: Spin) -> Reading:
        return Reading((spin.one.second_number, spin.three.second_number))

    def start(self) -> State:
        return State(self.first, 0)

    def after(self, state: Any, move: tuple[int, int]) -> State:
        seat, marker = state
        for puller in (seat, 1 - seat):
            toward = 1 if puller else -1
            marker += toward * move[puller]
            if abs(marker) >= self.length:
                return State(None, toward * self.length)
        return State(1 - seat, marker)

    def winners(self, state: State) -> Iterable[int]:
        return [int(state.marker > 0)]

    def fields(self) -> Mapping[str, Field]:
        return {"seat": self.seat_field(), "marker": Number(-self.length, self.length)}

    def check(self, state: State) -> None:
        self.check_end(state, abs(state.marker) == self.length, "the marker is at an end")

    def board_text(self, state: State) -> str:
        return rope_diagram(self.length, {state.marker: "@"})

    def board_picture(self, state: State) -> Drawn:
        return rope_picture(self.length, {"black": state.marker})
