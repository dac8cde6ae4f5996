"""Double or Nothing."""

from __future__ import annotations

from collections.abc import Iterator

from gamechest.builtin.dice.sheets import PaperRace
from gamechest.builtin.parts.dice import TWO_DICE, Roll
from gamechest.builtin.parts.fields import Field, Marks
from gamechest.builtin.parts.race import RaceState
from gamechest.core.structure import End, Step
from gamechest.render import drawing

_FACES = range(1, 7)
_ALL_CIRCLED = 0b111111


class DoubleOrNothing(PaperRace):
    """A turn is one roll of two dice. When both show the same number, ring that number on your
    sheet. Whoever first has rings round all six, collected in any order, wins.
    """

    id = "double-or-nothing"
    title = "Double or Nothing"
    rolls = TWO_DICE
    lanes_name = "circled"
    sheet_size = (200, 40)

    def lane_after(self, seat: int, lane: int, outcome: Roll) -> Step:
        return Step(lane | 1 << outcome.low - 1 if outcome.is_pair else lane)

    def lane_end(self, seat: int, lane: int) -> End | None:
        return End.FINISHED if lane == _ALL_CIRCLED else None

    def lane_field(self) -> Field:
        return Marks(_FACES)

    def sheet_text(self, state: RaceState, seat: int) -> str:
        lane = state.lanes[seat]
        return "".join(f"({face})" if lane >> face - 1 & 1 else f" {face} " for face in _FACES)

    def sheet_picture(self, state: RaceState, seat: int) -> Iterator[str]:
        for face in _FACES:
            x = 31 * face - 8
            yield drawing.text(x, 17, face, 17)
            if state.lanes[seat] >> face - 1 & 1:
                yield drawing.circle(x, 17, 13, "none", stroke=self.paint(seat), stroke_width=2.5)
