"""Bang! Bang!"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from gamechest.builtin.dexterity import layout
from gamechest.builtin.dexterity.dropping import DroppingGame, Drops, Zones
from gamechest.builtin.dice.figures import path
from gamechest.builtin.dice.rounds import score_picture
from gamechest.builtin.dice.sheets import PaperRace
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Field, Number
from gamechest.builtin.parts.race import RaceState
from gamechest.core.checks import whole_number
from gamechest.core.structure import End, Step
from gamechest.render import drawing
from gamechest.render.drawing import moved

_RAREST_HIT = 0.001
_SKETCH = ("c a b a c", " a b b a", "b a a a b", " a c b a")
_DUCK = "M-7 1A7 7 0 1 1 5 5Q16 10 32 4Q32 26 12 26Q-8 26-3 7Q-6 5-7 1Z"


class BangBang(DroppingGame, PaperRace):
    """A turn is one marker dropped on a pond of ducks worth 5, 10 and 15. You get a duck's points
    only if the marker hides its eye. The first to 50 wins, or to 75 in the longer game.
    """

    id = "bang-bang"
    title = "Bang! Bang!"
    assumptions = (
        "The whole eye must be covered, and the ducks' values are a reconstruction.",
        "Reaching or passing target= wins at once, without finishing the round.",
    )
    default_board: ClassVar = {
        "marker": 1.0,
        "field": {"width": 8.4, "height": 6.0},
        "eye": 0.04,
        "ducks": [
            {"points": 5 + 5 * "abc".index(letter), "x": x, "y": y}
            for letter, x, y in layout.staggered(_SKETCH, 1.4, 1.15)
        ],
    }
    lanes_name = "scores"
    ground = "#9fd0ea"
    sheet_size = (110, 54)

    def __init__(self, target: int = 50, **options: Any) -> None:
        self.goal = whole_number("target", target, 1, 1000)
        super().__init__(**options)
        hits = (
            sum(chance for result, chance in drops if self.points(result)) for drops in self.drops
        )
        if max(hits) < _RAREST_HIT:
            raise ValueError(
                "the game can't be finished: with this scatter, aim and board, nobody hits a duck "
                f"even once in {1 / _RAREST_HIT:.0f} drops"
            )

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        ducks = layout.shapes(points=layout.points, x=layout.place, y=layout.place)
        board = layout.read_layout(entry, eye=layout.size, ducks=ducks)
        if board["eye"] >= board["marker"] / 2 - 0.01:
            raise ValueError(f"{entry.name}.eye is too large for the marker to cover")
        return board

    def zones(self) -> Zones:
        from gamechest.builtin.dexterity.zones import Band

        reach = self.marker_radius - self.board["eye"]
        ducks = sorted(layout.named(self.board, "ducks"), key=lambda duck: duck[2]["points"])
        for name, eye, duck in ducks:
            yield name, f"duck {duck['points']}", Band(eye, 0, reach)

    def lane_chances(self, seat: int) -> Drops:
        return self.drops[seat]

    def lane_after(self, seat: int, lane: int, outcome: str) -> Step:
        return Step(lane + self.points(outcome))

    def lane_end(self, seat: int, lane: int) -> End | None:
        return End.FINISHED if lane >= self.goal else None

    def lane_score(self, seat: int, lane: int) -> int:
        return lane

    def scores(self, state: RaceState) -> tuple[int, ...]:
        return state.lanes

    def lane_field(self) -> Field:
        return Number(0, self.goal - 1 + max(map(self.points, self.target.results)))

    def sheet_text(self, state: RaceState, seat: int) -> str:
        return f"{state.lanes[seat]:3} of {self.goal}"

    def sheet_picture(self, state: RaceState, seat: int) -> list[str]:
        return score_picture(self.sheet_size[0], state.lanes[seat], f"of {self.goal}")

    def shapes_picture(self, scale: float) -> Iterator[str]:
        for duck in self.board["ducks"]:
            x, y = duck["x"] * scale, -duck["y"] * scale
            beak = drawing.polygon([(-6, -2), (-14, 2), (-6, 4)], "orange")
            body = path(_DUCK, "yellow" if duck["points"] > 10 else "white")
            label = drawing.text(13, 17, duck["points"], 10)
            yield moved(x, y, beak, body, label, scale=scale * self.marker_radius / 20)
            yield drawing.circle(x, y, self.board["eye"] * scale, "black")
