"""Tracks as text and as SVG."""

from __future__ import annotations

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from gamechest.render import drawing
from gamechest.render.drawing import Point

SPACING = 40
RADIUS = 16
_MARGIN = 42
_ROW_GAP = 78.0
_PLAIN = "#ead9ae"


class Look(NamedTuple):
    """A special space: its letter and meaning in a diagram, and its fill and label on a page."""

    sign: str
    meaning: str
    fill: str
    label: str = ""


class Layout(NamedTuple):
    """The centre of each space, from START to the goal."""

    points: list[Point]
    width: float
    height: float
    ends_beside: bool = False
    """Whether START and the goal are named to their right, since the track runs up from them."""


def track_diagram(
    length: int, looks: Mapping[int, Look], rows: Sequence[tuple[str, int, str]]
) -> str:
    """A ruler, the track, a line for each `(name, space, note)`, and a key to the signs."""
    ruler = "".join(f"{space:<5}" for space in range(0, length + 1, 5)).rstrip()
    signs = "".join(looks[space].sign if space in looks else "." for space in range(1, length))
    lines = [f"{'':8}{ruler}", f"{'':8}S{signs}F"]
    for name, space, note in rows:
        trail = "-" * space + name[0].upper()
        lines.append(f"{name:8}{trail:{length + 1}}  {space} {note}".rstrip())
    spaces_of = defaultdict(list)
    for space, look in sorted(looks.items()):
        spaces_of[look.sign, look.meaning].append(str(space))
    lines += [f"{sign} {', '.join(at)}: {meaning}" for (sign, meaning), at in spaces_of.items()]
    return "\n".join(lines)


def winding(length: int, across: int, step: float) -> Layout:
    """Rows that run to and fro."""
    across = min(across, length + 1)
    points = []
    for space in range(length + 1):
        row, column = divmod(space, across)
        column = across - 1 - column if row % 2 else column
        points.append((_MARGIN + column * step, _MARGIN + row * _ROW_GAP))
    return Layout(points, 2 * _MARGIN + (across - 1) * step, points[-1][1] + _MARGIN)


def oval(length: int) -> Layout:
    """A circuit whose goal lies just behind START."""
    return _along(length, lambda at: (-1.8 * math.sin(at), math.cos(at)))


def figure_eight(length: int) -> Layout:
    """Two loops that cross. No space lies on the crossing."""
    layout = _along(length, lambda at: (-math.cos(at), -0.48 * math.sin(2 * at)), 44, (0.25, 0.75))
    return layout._replace(ends_beside=True)


def _along(
    length: int,
    curve: Callable[[float], Point],
    step: float = SPACING,
    crossings: Sequence[float] = (),
) -> Layout:
    """Spaces at equal distances round a closed curve, with a wider gap at each of `crossings`."""
    samples = [curve(math.tau * at / 2000) for at in range(2001)]
    distances = list(accumulate(math.dist(*pair) for pair in pairwise(samples)))
    scale = step * max(length + 1 + len(crossings) / 2, 20) / distances[-1]
    left, top = (min(each) for each in zip(*samples, strict=True))
    shares = [space / (length + 1) for space in range(length + 1)]
    if crossings:
        # Each stretch between two crossings has its own spaces, and starts and ends clear of them.
        clear, count = 0.66 * step / scale / distances[-1], length + 1
        (one, other), middle = crossings, count // 2
        runs = ((one, other, middle), (other, one + 1, count - middle))
        shares = sorted(
            (begin + clear + (end - begin - 2 * clear) * (at / (n - 1) if n > 1 else 0.5)) % 1
            for begin, end, n in runs
            for at in range(n)
        )
    points = []
    for share in shares:
        x, y = samples[bisect(distances, distances[-1] * share)]
        points.append((_MARGIN + (x - left) * scale, _MARGIN + (y - top) * scale))
    return Layout(points, 2 * (_MARGIN - left * scale), 2 * (_MARGIN - top * scale))


def markers_on(
    points: Sequence[Point],
    spaces: Sequence[int],
    paints: Sequence[str],
    radius: float = 11,
    is_numbered: bool = False,
) -> str:
    """Each seat's marker on its space."""
    return "".join(
        drawing.markers(
            *points[space],
            [paint for paint, at in zip(paints, spaces, strict=True) if at == space],
            radius,
            space if is_numbered and 0 < space < len(points) - 1 else "",
        )
        for space in sorted(set(spaces))
    )


def track_drawing(layout: Layout, looks: Mapping[int, Look], goal: str, road: str) -> str:
    """The road and its spaces."""
    points = layout.points
    parts = [drawing.line(*points, stroke=road, stroke_width=12)]
    for space, (x, y) in enumerate(points):
        look = looks.get(space, Look("", "", _PLAIN))
        if space in (0, len(points) - 1):
            words = goal if space else "START"
            parts.append(drawing.rect(x - RADIUS, y - RADIUS, 2 * RADIUS, 2 * RADIUS, rx=5))
            if layout.ends_beside:
                parts.append(_tag(x + RADIUS + 26, y, words))
            else:
                parts.append(_tag(x, y + (RADIUS + 9) * (1 if space else -1), words))
            continue
        if look.sign == "*":
            parts.append(drawing.star(x, y, RADIUS + 9))
        parts.append(drawing.circle(x, y, RADIUS - 4 * (look.sign == "*"), look.fill))
        parts.append(drawing.text(x, y, space, 11))
        if look.label:
            parts.append(_tag(x, y + RADIUS + 8, look.label))
    return "".join(parts)


def _tag(x: float, y: float, words: str) -> str:
    width = 6.4 * len(words) + 6
    card = drawing.rect(x - width / 2, y - 7, width, 14, drawing.PAPER, rx=3, stroke="none")
    return card + drawing.text(x, y, words, 10)
