"""What the pictures of square boards share: the frame, marks and arrows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, runtime_checkable

from gamechest.core.checks import quoted
from gamechest.render.drawing import MOVE_COLOUR, Point, document, rect, route_arrow

CELL = 48
_HALF = CELL // 2
MARK_COLOUR = "#ffd84a"


@runtime_checkable
class Routed(Protocol):
    """A move that knows the squares that it visits, and those of the pieces that it takes."""

    @property
    def path(self) -> Sequence[Any]: ...

    @property
    def captured(self) -> Iterable[Any]: ...


def centre(column: int, row: int) -> Point:
    """The middle of a cell, counted from the top left."""
    return column * CELL + _HALF, row * CELL + _HALF


def picture(
    label: str, columns: int, rows: int, margin: int, size: int | None, parts: Iterable[str]
) -> str:
    """A whole SVG document, `size` pixels wide."""
    width, height = columns * CELL + 2 * margin, rows * CELL + 2 * margin
    return document(label, (-margin, -margin), width, height, size, parts)


def highlight(point: Point) -> str:
    """The tint on a square of the last move."""
    x, y = point
    style = {"class_": "last-move", "stroke": "none", "opacity": 0.55}
    return rect(x - _HALF, y - _HALF, CELL, CELL, MARK_COLOUR, **style)


def arrow(route: Sequence[Point]) -> str:
    """An arrow through these points, or a dashed frame round a single one."""
    points = [point for at, point in enumerate(route) if at == 0 or point != route[at - 1]]
    (tip_x, tip_y) = points[-1]
    if len(points) == 1:
        dashes = {"stroke": MOVE_COLOUR, "stroke_width": 3, "stroke_dasharray": "6 4"}
        x, y, side = tip_x - _HALF + 5, tip_y - _HALF + 5, CELL - 10
        return rect(x, y, side, side, "none", class_="arrow", rx=5, **dashes)
    return route_arrow(points, scale=1.4, opacity=0.85)


def each_arrow(arrows: Any) -> Iterable[Any]:
    """The arrows asked for, where one move may stand in for a list of them."""
    if isinstance(arrows, (str, Routed)):
        return [arrows]
    if not isinstance(arrows, Iterable):
        raise ValueError(f"arrows must be a list of moves, not {quoted(arrows)}")
    return arrows
