"""The mountain of circles, as text and as SVG."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gamechest.builtin.parts.luck import Drawn
from gamechest.builtin.parts.track_pictures import markers_on
from gamechest.render import drawing

_STEP = 46
_TINTS = ("#cfe3b4", "#ead9ae", "#f0c4a0", "#d8cce8")


class Circle(NamedTuple):
    """`x` counts to the right of the middle, and `y` up from the foot."""

    x: int
    y: int


START = Circle(0, 0)


def rows_of(height: int) -> list[list[Circle]]:
    return [
        [Circle(x, y) for x in range(y - height, height - y + 1)] for y in range(height, -1, -1)
    ]


def mountain_diagram(height: int, circles: Sequence[Circle], names: Sequence[str]) -> str:
    def sign(circle: Circle) -> str:
        here = (name[0].upper() for name, at in zip(names, circles, strict=True) if at == circle)
        return f"{''.join(here) or ('S' if circle == START else 'o'):^4}"

    lines = [
        f"{row[0].y:>2} {'    ' * row[0].y}{''.join(map(sign, row))}" for row in rows_of(height)
    ]
    ruler = "  " + "".join(f"{x:>3} " for x in range(-height, height + 1))
    return "\n".join(line.rstrip() for line in [*lines, ruler])


def mountain_picture(height: int, circles: Sequence[Circle], paints: Sequence[str]) -> Drawn:
    half = max(_STEP * (height + 1.6), 230)
    foot = _STEP * (height + 1) + 30.0
    spots = [circle for row in rows_of(height) for circle in row]
    points = [(half + _STEP * x, foot - 28 - _STEP * y) for x, y in spots]
    slopes = [(half, 4.0), (half + foot - 16, foot), (half - foot + 16, foot)]
    parts = [drawing.polygon(slopes, "#a9a39a", stroke="none")]
    for spot, point in zip(spots, points, strict=True):
        tint = "white" if spot in (START, spots[0]) else _TINTS[spot.y % len(_TINTS)]
        parts.append(drawing.circle(*point, 17, tint))
    labels = [(half, foot + 12, "START (FRONT)"), (half + 84, 30, "TOP (BACK)")]
    labels += [(36, foot + 12, "LEFT"), (2 * half - 36, foot + 12, "RIGHT")]
    parts += [drawing.text(*label, 11) for label in labels]
    parts.append(markers_on(points, list(map(spots.index, circles)), paints))
    return 2 * half, foot + 28, parts
