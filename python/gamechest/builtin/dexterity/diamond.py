"""The baseball field, which Baseball and Lucky Drop share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from gamechest.builtin.dexterity import layout
from gamechest.builtin.dexterity.dropping import DroppingGame, Zones
from gamechest.builtin.parts.entries import Entry
from gamechest.render import drawing

HITS = ("single", "double", "triple", "home run")
PLAYS = (*HITS, "ball", "strike", "out")
_LETTERS = dict(zip("123HBSO", PLAYS, strict=True))
_LABELS = dict(zip(PLAYS, ("1B", "2B", "3B", "HR", "ball", "strike", "out"), strict=True))
_COLOURS = {"B": "red", "S": "red", "O": "black"}
_SKETCH = (
    "      H",
    "     O O",
    "    2 S 3",
    "   O S O S",
    "  1 O B O 1",
    " S S O S S O",
    "B O 1 S 1 O B",
    " O S O O S S",
    "  S B S B O",
    "   O S O S",
    "    1 O 2",
    "     S O",
    "      B",
)


class DiamondGame(DroppingGame):
    """A circle counts when the marker covers more than half of it."""

    result_entry: ClassVar[str]
    """Which of a circle's entries names the result."""
    default_board: ClassVar = {
        "marker": 1.0,
        "field": {"diamond": 7.2},
        "circles": [
            {
                "play": _LETTERS[letter],
                "colour": _COLOURS.get(letter, "yellow"),
                "x": x,
                "y": y,
                "radius": 0.4,
            }
            for letter, x, y in layout.staggered(_SKETCH, 1.414, 0.707)
        ],
    }
    ground = "#7dbb72"
    table_size: ClassVar[tuple[float, float]] = (420, 420)

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        circles = layout.shapes(
            play=layout.word(PLAYS),
            colour=layout.word(("red", "black", "yellow")),
            x=layout.place,
            y=layout.place,
            radius=layout.size,
        )
        return layout.read_layout(entry, circles=circles)

    def zones(self) -> Zones:
        from gamechest.builtin.dexterity.overlap import circle_reach
        from gamechest.builtin.dexterity.zones import Band

        for name, centre, circle in layout.named(self.board, "circles"):
            reach = circle_reach(circle["radius"], self.marker_radius)
            yield name, circle[self.result_entry], Band(centre, 0, reach)

    def label(self, result: str) -> str:
        """What is written on a circle."""
        return _LABELS[result]

    def shapes_picture(self, scale: float) -> Iterator[str]:
        for circle in self.board["circles"]:
            x, y, radius = circle["x"] * scale, -circle["y"] * scale, circle["radius"] * scale
            ink = drawing.ink_on(circle["colour"])
            label = self.label(circle[self.result_entry])
            yield drawing.circle(x, y, radius, circle["colour"])
            yield drawing.text(x, y, label, radius * (1.1 if len(label) == 1 else 0.6), fill=ink)
