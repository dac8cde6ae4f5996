"""Hideout's rings: reading them, numbering their spaces and drawing them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.luck import Drawn
from gamechest.builtin.parts.track import read_by_space, read_spaces
from gamechest.builtin.parts.track_pictures import markers_on
from gamechest.render import drawing

RINGS = ("outer", "middle", "inner")
_LONGEST_RING = 100
_RING_GAP, _MARGIN = 60, 28
_FILLS = {"purple": "#c3a2e4", "pink": "#f8c4d8", None: "white"}


def read_rings(entry: Entry) -> dict[str, Any]:
    """A board as plain data. The inner ring's arrows are a list, since all lead to the hideout."""
    entries = entry.table([*RINGS, "starts"])
    rings = [entries[name].table(["length", "arrows"], ["purple", "pink"]) for name in RINGS]
    lengths = [ring["length"].number(4, _LONGEST_RING) for ring in rings]
    board: dict[str, Any] = {}
    for at, (name, ring) in enumerate(zip(RINGS, rings, strict=True)):
        last = lengths[at] - 1
        arrows: Any
        if name == "inner":
            arrows = read_spaces(ring["arrows"], 0, last)
        else:
            targets = read_by_space(ring["arrows"], 0, last).items()
            arrows = {space: each.number(0, lengths[at + 1] - 1) for space, each in targets}
        board[name] = {"length": lengths[at], "arrows": arrows}
        taken = set(arrows)
        for colour in ("purple", "pink"):
            board[name][colour] = spaces = read_spaces(ring.get(colour), 0, last)
            if twice := taken.intersection(spaces):
                ring[colour].refuse(f"has space {min(twice)}, which has an arrow or another colour")
            taken.update(spaces)
    starts = [each.number(0, lengths[0] - 1) for each in entries["starts"].items(4, 4)]
    if len(set(starts)) < len(starts):
        entries["starts"].refuse("must be four different spaces")
    return board | {"starts": starts}


class Rings:
    """The spaces numbered from the outer ring inward, with the hideout last."""

    def __init__(self, board: Mapping[str, Any]) -> None:
        self.lengths = [board[name]["length"] for name in RINGS]
        self.firsts = [sum(self.lengths[:ring]) for ring in range(len(RINGS) + 1)]
        self.hideout = self.firsts[-1]
        self.places = [(ring, at) for ring, count in enumerate(self.lengths) for at in range(count)]
        self.names = [f"{RINGS[ring]}{at}" for ring, at in self.places] + ["hideout"]
        self.arrows: dict[int, int] = {}
        self.colours: dict[int, str] = {}
        for ring, name in enumerate(RINGS):
            first, arrows = self.firsts[ring], board[name]["arrows"]
            for at in arrows:
                target = 0 if name == "inner" else arrows[at]
                self.arrows[first + at] = self.firsts[ring + 1] + target
            for colour in ("purple", "pink"):
                self.colours |= {first + at: colour for at in board[name][colour]}

    def ahead(self, space: int, steps: int) -> int:
        """The space so many steps round the same ring."""
        ring, at = self.places[space]
        return self.firsts[ring] + (at + steps) % int(self.lengths[ring])

    def diagram(self, spaces: Sequence[int], names: Sequence[str]) -> str:
        signs = {space: "+" if fill == "purple" else "z" for space, fill in self.colours.items()}
        signs |= dict.fromkeys(self.arrows, "v")
        signs |= {space: name[0].upper() for space, name in zip(spaces, names, strict=True)}
        lines = [" " * 8 + "".join(f"{at:<10}" for at in range(0, max(self.lengths), 5)).rstrip()]
        for name, first, count in zip(
            (*RINGS, "hideout"), self.firsts, (*self.lengths, 1), strict=True
        ):
            lines.append(f"{name:8}" + " ".join(signs.get(first + at, ".") for at in range(count)))
        return "\n".join([*lines, "v arrow inward, + extra turn, z miss a turn"])

    def _radii(self) -> list[float]:
        radii = [0.0]
        for count in reversed(self.lengths):
            radii.insert(0, max(radii[0] + (_RING_GAP if radii[0] else 76), 36 * count / math.tau))
        return radii

    def points(self) -> list[drawing.Point]:
        """Where each space is in the picture."""
        radii = self._radii()
        middle = radii[0] + _MARGIN
        places = ((radii[ring], at / self.lengths[ring]) for ring, at in self.places)
        return [*(drawing.polar(middle, middle, *place) for place in places), (middle, middle)]

    def _arrow(self, space: int, target: int) -> str:
        """It keeps to the gap between two rings until it is level with its target."""
        points, radii, (ring, at) = self.points(), self._radii(), self.places[space]
        if target == self.hideout:
            return drawing.arrow(points[space], drawing.towards(points[target], points[space], 33))
        begin, middle = at / self.lengths[ring], points[-1]
        sweep = (self.places[target][1] / self.lengths[ring + 1] - begin + 0.5) % 1 - 0.5
        outer, inner = radii[ring] - 23, radii[ring + 1] + 27
        way = [
            drawing.polar(*middle, outer + (inner - outer) * step / 16, begin + sweep * step / 16)
            for step in range(17)
        ]
        tip = drawing.towards(points[target], way[-1], 16)
        return drawing.line(points[space], *way, stroke_width=1.6) + drawing.arrow(way[-1], tip)

    def picture(self, spaces: Sequence[int], paints: Sequence[str]) -> Drawn:
        points = self.points()
        middle = points[-1][0]
        parts = [
            drawing.circle(middle, middle, radius, "none", stroke=drawing.FAINT, stroke_width=8)
            for radius in self._radii()[:-1]
        ]
        parts += [
            drawing.circle(middle, middle, 32, "#e2c48c"),
            drawing.text(middle, middle - 21, "HIDEOUT", 8),
            *(self._arrow(space, target) for space, target in self.arrows.items()),
        ]
        for space, (_, at) in enumerate(self.places):
            parts.append(drawing.circle(*points[space], 15, _FILLS[self.colours.get(space)]))
            parts.append(drawing.text(*points[space], at, 11))
        parts.append(markers_on(points, spaces, paints))
        key = [(_FILLS["purple"], "spin again"), (_FILLS["pink"], "miss a turn")]
        parts.append(drawing.legend(middle, 2 * middle + 8, key, "play goes clockwise"))
        return 2 * middle, 2 * middle + 26, parts
