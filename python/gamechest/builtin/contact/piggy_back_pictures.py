"""Piggy Back's track, with its stacks."""

from __future__ import annotations

from collections.abc import Sequence

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.track_pictures import Layout, track_diagram, track_drawing, winding
from gamechest.render import drawing
from gamechest.render.drawing import Picture

Markers = Sequence[Sequence[int]]


def track_text(finish: int, names: Sequence[str], markers: Markers) -> str:
    """The track, and under it how many markers each seat has on each space."""
    rows = (
        f"{name:8}" + "".join(str(own.count(space) or " ") for space in range(finish + 1))
        for name, own in zip(names, markers, strict=True)
    )
    return "\n".join([track_diagram(finish, {}, []), *map(str.rstrip, rows)])


def track_layout(finish: int) -> Layout:
    return winding(finish, 8, 56)


def track_picture(
    title: str, caption: str, finish: int, names: Sequence[str], markers: Markers
) -> Picture:
    """The track, and below it the markers that wait and those that are done."""
    layout = track_layout(finish)
    parts = [scenery.ground(layout, scenery.GRASS), track_drawing(layout, {}, [], [])]
    for seat, (name, own) in enumerate(zip(names, markers, strict=True)):
        for space in sorted(set(own) - {0, finish}):
            x, y = layout.points[space]
            stack = range(own.count(space))
            parts += [drawing.marker(x, y - 6 * at, name, 12, space) for at in stack]
            if len(stack) > 1:
                parts.append(drawing.text(x, y + 25, f"{len(stack)} high", 10))
        for left, space in ((76, 0), (300, finish)):
            y = layout.height + 12 + 20 * seat
            parts += [drawing.marker(left + 20 * at, y, name, 8) for at in range(own.count(space))]
    parts += [
        drawing.text(x, layout.height + 12, word) for x, word in ((36, "START"), (258, "FINISH"))
    ]
    height = layout.height + 12 + 20 * len(names)
    return Picture(title, caption, max(layout.width, 430), height, parts)
