"""Little pictures that make a track look like its game. Each is centred on a point."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

from gamechest.builtin.parts.track_pictures import Layout
from gamechest.render.drawing import INK, circle, line, polygon, rect, tag

GRASS, WATER, SAND = "#cfe3b4", "#c5e0ee", "#f0dfb8"


def ground(layout: Layout, fill: str) -> str:
    return rect(6, 0, layout.width - 12, layout.height - 6, fill, rx=8, stroke="none")


def between_spaces(layout: Layout, draw: Callable[[float, float], str]) -> Iterator[str]:
    """A picture halfway from each space to the next."""
    for (x, y), (next_x, next_y) in pairwise(layout.points):
        yield draw((x + next_x) / 2, (y + next_y) / 2)


def between_rows(layout: Layout, draw: Callable[[float, float], str]) -> Iterator[str]:
    """Pictures in the gaps of a winding track."""
    rows = sorted({y for _, y in layout.points})
    for row, (upper, lower) in enumerate(pairwise(rows)):
        for x in range(108 + 44 * (row % 2), int(layout.width) - 80, 88):
            yield draw(x, (upper + lower) / 2 + 7)


def fence(x: float, y: float) -> str:
    rails = (line((x - 11, y + up), (x + 11, y + up), stroke="brown") for up in (-16, -10))
    posts = (rect(x + side - 2, y - 22, 4, 36, "white", stroke="brown") for side in (-7, 0, 7))
    return "".join((*rails, *posts))


def frog(x: float, y: float) -> str:
    y -= 16
    eyes = (circle(x + side, y - 7, 3.5) + circle(x + side, y - 7, 1, INK) for side in (-5, 5))
    body = tag("ellipse", cx=x, cy=y, rx=12, ry=8, fill="#3a9a4a", stroke=INK)
    return body + "".join(eyes) + line((x - 5, y + 1), (x, y + 3), (x + 5, y + 1))


def tree(x: float, y: float) -> str:
    crown = polygon([(x, y - 15), (x + 9, y + 7), (x - 9, y + 7)], "green", stroke="none")
    return rect(x - 1.5, y + 6, 3, 6, "brown", stroke="none") + crown


def cactus(x: float, y: float) -> str:
    arms = ((x - 7, y - 6), (x - 7, y + 1), (x + 7, y + 1), (x + 7, y - 8))
    stem = ((x, y - 11), (x, y + 10))
    return "".join(line(*points, stroke="green", stroke_width=4) for points in (arms, stem))


def tuft(x: float, y: float) -> str:
    return "".join(line((x, y + 5), (x + lean, y - 6), stroke="green") for lean in (-6, -2, 2, 6))


def boat(x: float, y: float) -> str:
    hull = polygon(
        [(x - 24, y + 12), (x + 24, y + 12), (x + 15, y + 23), (x - 15, y + 23)], "brown"
    )
    sail = polygon([(x + 2, y - 30), (x + 22, y + 8), (x + 2, y + 8)])
    return hull + sail + polygon([(x - 2, y - 22), (x - 2, y + 8), (x - 18, y + 8)])


def chest(x: float, y: float) -> str:
    box = rect(x - 14, y - 9, 28, 20, "brown", rx=4) + line((x - 14, y - 1), (x + 14, y - 1))
    return box + circle(x, y, 3, "yellow")


def chequered_flag(x: float, y: float) -> str:
    squares = (
        rect(x - 18 + 8 * column, y - 22 + 8 * row, 8, 8, "white" if (row + column) % 2 else INK)
        for row in range(3)
        for column in range(5)
    )
    return "".join(squares) + line((x - 18, y - 22), (x - 18, y + 24), stroke_width=2)
