"""What the pictures of square boards share: the frame, marks and arrows.

A picture has one part on each line and no ids, so that many can stand on one page and a page of
many positions can store each part once.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from gamechest.core.checks import quoted, whole_number

Point = tuple[float, float]

CELL = 48
_HALF = CELL // 2
_ARROW_COLOUR = "#0b6fd6"
_MARK_COLOUR = "#ffd84a"
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 17, 10
_TAIL_GAP = 17


def centre(column: int, row: int) -> Point:
    """The middle of a cell, counted from the top left."""
    return column * CELL + _HALF, row * CELL + _HALF


def picture(
    label: str, columns: int, rows: int, margin: int, size: int | None, parts: Iterable[str]
) -> str:
    """A whole SVG document, `size` pixels wide."""
    width, height = columns * CELL + 2 * margin, rows * CELL + 2 * margin
    shown = width if size is None else whole_number("size", size, 16, 16_384)
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-margin} {-margin} {width} {height}" '
        f'width="{shown}" height="{round(shown * height / width)}" role="img" '
        'font-family="system-ui,sans-serif" style="max-width:100%;height:auto">'
    )
    return "\n".join([opening, f"<title>{escape(label)}</title>", *parts, "</svg>"])


def highlight(point: Point) -> str:
    """The tint on a square of the last move."""
    x, y = point
    return (
        f'<rect class="last-move" x="{x - _HALF:g}" y="{y - _HALF:g}" width="{CELL}" '
        f'height="{CELL}" fill="{_MARK_COLOUR}" opacity=".55"/>'
    )


def arrow(route: Sequence[Point]) -> str:
    """An arrow through these points, or a dashed frame round a single one."""
    points = [point for at, point in enumerate(route) if at == 0 or point != route[at - 1]]
    (tip_x, tip_y) = points[-1]
    if len(points) == 1:
        return (
            f'<rect class="arrow" x="{tip_x - _HALF + 5:g}" y="{tip_y - _HALF + 5:g}" rx="5" '
            f'width="{CELL - 10}" height="{CELL - 10}" fill="none" stroke="{_ARROW_COLOUR}" '
            'stroke-width="3" stroke-dasharray="6 4"/>'
        )
    # It starts at the edge of the piece, which would otherwise hide its crown.
    (x, y), (next_x, next_y) = points[:2]
    share = _TAIL_GAP / math.dist(points[0], points[1])
    points[0] = x + (next_x - x) * share, y + (next_y - y) * share
    length = math.dist(points[-2], points[-1])
    along_x, along_y = (tip_x - points[-2][0]) / length, (tip_y - points[-2][1]) / length
    neck_x, neck_y = tip_x - along_x * _HEAD_LENGTH, tip_y - along_y * _HEAD_LENGTH
    across_x, across_y = -along_y * _HEAD_HALF_WIDTH, along_x * _HEAD_HALF_WIDTH
    head = [
        (tip_x, tip_y),
        (neck_x + across_x, neck_y + across_y),
        (neck_x - across_x, neck_y - across_y),
    ]
    return (
        f'<g class="arrow" fill="{_ARROW_COLOUR}" opacity=".85">'
        f'<polyline points="{_listed([*points[:-1], (neck_x, neck_y)])}" fill="none" '
        f'stroke="{_ARROW_COLOUR}" stroke-width="7" stroke-linecap="round" '
        f'stroke-linejoin="round"/><polygon points="{_listed(head)}"/></g>'
    )


def each_arrow(arrows: Any) -> Iterable[Any]:
    """The arrows asked for, where one move may stand in for a list of them."""
    if isinstance(arrows, str) or hasattr(arrows, "path"):
        return [arrows]
    if not isinstance(arrows, Iterable):
        raise ValueError(f"arrows must be a list of moves, not {quoted(arrows)}")
    return arrows


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)
