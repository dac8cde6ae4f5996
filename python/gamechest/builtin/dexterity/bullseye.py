"""Bullseye."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, ClassVar

from gamechest.builtin.dexterity import layout
from gamechest.builtin.dexterity.dropping import Zones
from gamechest.builtin.dexterity.scoring_drops import ScoringDrops
from gamechest.builtin.parts.entries import Entry
from gamechest.render import drawing

BULLSEYE_POINTS = 25
_RING_PAINTS = ("red", "blue", "black", "white")


class Bullseye(ScoringDrops):
    """A turn is four markers dropped on a round target. One that lies wholly in the bullseye
    earns 25. Otherwise it earns the value of the ring that holds at least half of it: 20, 15, 10
    or 5, going outward. The highest total after five rounds wins.
    """

    id = "bullseye"
    title = "Bullseye"
    assumptions = (
        "A marker that lies mostly but not wholly in the bullseye is not half in any ring, and "
        "scores nothing.",
        "Equal top scores share the win.",
    )
    default_board: ClassVar = {
        "marker": 1.0,
        "field": {"width": 9.6, "height": 9.6},
        "bullseye": 1.1,
        "rings": [
            {"radius": 1.9, "points": 20},
            {"radius": 2.7, "points": 15},
            {"radius": 3.5, "points": 10},
            {"radius": 4.3, "points": 5},
        ],
    }
    default_scatter = 1.8
    rounds = 5
    markers = 4
    ground = "#e4d9bc"

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        rings = layout.shapes(radius=layout.size, points=layout.points)
        board = layout.read_layout(entry, bullseye=layout.size, rings=rings)
        if board["bullseye"] <= board["marker"] / 2 + 0.01:
            raise ValueError(f"{entry.name}.bullseye is too small to hold the marker")
        for at, (inner, outer) in enumerate(_ring_edges(board)):
            if outer <= inner:
                raise ValueError(f"{entry.name}.rings[{at}].radius must be more than {inner:g}")
        return board

    def zones(self) -> Zones:
        from gamechest.builtin.dexterity.overlap import ring_spans
        from gamechest.builtin.dexterity.zones import Band

        wholly_inside = self.board["bullseye"] - self.marker_radius
        yield "board.bullseye", "bullseye", Band(0j, 0, wholly_inside)
        for at, edges in enumerate(_ring_edges(self.board)):
            name, result = f"board.rings[{at}]", f"ring {self.board['rings'][at]['points']}"
            if not (spans := ring_spans(*edges, self.marker_radius)):
                raise ValueError(f"{name} is too narrow to hold half of the marker")
            yield from ((name, result, Band(0j, *span)) for span in spans)

    def points(self, result: str) -> int:
        return BULLSEYE_POINTS if result == "bullseye" else super().points(result)

    def shapes_picture(self, scale: float) -> Iterator[str]:
        for at, (inner, outer) in reversed(list(enumerate(_ring_edges(self.board)))):
            paint = _RING_PAINTS[at % len(_RING_PAINTS)]
            ink = drawing.ink_on(paint)
            yield drawing.circle(0, 0, outer * scale, paint)
            points = self.board["rings"][at]["points"]
            yield drawing.text(0, -(inner + outer) / 2 * scale, points, 14, fill=ink)
        yield drawing.circle(0, 0, self.board["bullseye"] * scale, "yellow")
        yield drawing.text(0, 0, BULLSEYE_POINTS, 16, font_weight="bold")


def _ring_edges(board: dict[str, Any]) -> list[tuple[float, float]]:
    return list(pairwise([board["bullseye"], *(ring["radius"] for ring in board["rings"])]))
