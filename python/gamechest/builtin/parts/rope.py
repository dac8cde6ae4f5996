"""The rope and circles that two games share."""

from __future__ import annotations

from gamechest.builtin.parts.luck import Drawn
from gamechest.builtin.parts.track_pictures import markers_on
from gamechest.render import drawing

_STEP, _MARGIN, _MIDDLE = 36, 32, 34
_TINTS = ("#f0c4bc", "#ffffff", "#bfd4f0")


def rope_diagram(length: int, signs: dict[int, str]) -> str:
    """Circles from -length, red's end, to length, with some replaced by signs."""
    circles = (signs.get(at, "o" if at else "|") for at in range(-length, length + 1))
    return f"red {'-'.join(circles)} blue"


def rope_points(length: int) -> list[drawing.Point]:
    """Where the circles are in the picture, from red's end."""
    return [(_MARGIN + _STEP * at + 0.0, _MIDDLE + 0.0) for at in range(2 * length + 1)]


def rope_picture(length: int, markers: dict[str, int]) -> Drawn:
    """The same for a page, with a marker of each paint."""
    points = rope_points(length)
    ends = (12.0, _MIDDLE), (points[-1][0] + _MARGIN - 12, _MIDDLE)
    parts = [
        drawing.line(*ends, stroke="#c9a064", stroke_width=8),
        drawing.line(*ends, stroke="brown", stroke_width=2, stroke_dasharray="2 6"),
    ]
    for at, point in enumerate(points):
        parts.append(drawing.circle(*point, 14, _TINTS[(at >= length) + (at > length)]))
    parts.append(markers_on(points, [at + length for at in markers.values()], list(markers)))
    return points[-1][0] + _MARGIN, 2 * _MIDDLE, parts
