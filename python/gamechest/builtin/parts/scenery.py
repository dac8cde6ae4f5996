"""Little pictures that make a track look like its game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from gamechest.builtin.parts.track_pictures import SPACING, Layout, winding
from gamechest.render.drawing import INK, circle, line, polygon, rect, tag

GRASS, WATER, SAND = "#cfe3b4", "#c5e0ee", "#f0dfb8"

Props = Callable[[Layout], Iterable[str]]
_Figure = Callable[[float, float], str]
"""Draws one picture, centred on a point."""


class Scene(NamedTuple):
    """How a track is drawn: round a `curve`, or else in rows of `across` spaces."""

    goal: str = "FINISH"
    ground: str | None = None
    props: Props = lambda layout: ()
    across: int = 10
    step: float = SPACING + 4
    curve: Callable[[int], Layout] | None = None
    road: str = "#cbb98c"
    room_below: float = 0

    def layout(self, length: int) -> Layout:
        layout = self.curve(length) if self.curve else winding(length, self.across, self.step)
        return layout._replace(height=layout.height + self.room_below)

    def backdrop(self, layout: Layout) -> Iterator[str]:
        if self.ground:
            yield rect(6, 0, layout.width - 12, layout.height - 6, self.ground, rx=8, stroke="none")
        yield from self.props(layout)


def _between_spaces(draw: _Figure) -> Props:
    return lambda layout: (
        draw((x + next_x) / 2, (y + next_y) / 2)
        for (x, y), (next_x, next_y) in pairwise(layout.points)
    )


def _between_rows(draw: _Figure) -> Props:
    return lambda layout: (
        draw(x, (upper + lower) / 2 + 7)
        for row, (upper, lower) in enumerate(pairwise(sorted({y for _, y in layout.points})))
        for x in range(108 + 44 * (row % 2), int(layout.width) - 80, 88)
    )


@_between_spaces
def fences(x: float, y: float) -> str:
    rails = (line((x - 11, y + up), (x + 11, y + up), stroke="brown") for up in (-16, -10))
    posts = (rect(x + side - 2, y - 22, 4, 36, "white", stroke="brown") for side in (-7, 0, 7))
    return "".join((*rails, *posts))


@_between_spaces
def frogs(x: float, y: float) -> str:
    y -= 16
    eyes = (circle(x + side, y - 7, 3.5) + circle(x + side, y - 7, 1, INK) for side in (-5, 5))
    body = tag("ellipse", cx=x, cy=y, rx=12, ry=8, fill="#3a9a4a", stroke=INK)
    return body + "".join(eyes) + line((x - 5, y + 1), (x, y + 3), (x + 5, y + 1))


@_between_rows
def trees(x: float, y: float) -> str:
    crown = polygon([(x, y - 15), (x + 9, y + 7), (x - 9, y + 7)], "green", stroke="none")
    return rect(x - 1.5, y + 6, 3, 6, "brown", stroke="none") + crown


@_between_rows
def cacti(x: float, y: float) -> str:
    arms = ((x - 7, y - 6), (x - 7, y + 1), (x + 7, y + 1), (x + 7, y - 8))
    stem = ((x, y - 11), (x, y + 10))
    return "".join(line(*points, stroke="green", stroke_width=4) for points in (arms, stem))


@_between_rows
def tufts(x: float, y: float) -> str:
    return "".join(line((x, y + 5), (x + lean, y - 6), stroke="green") for lean in (-6, -2, 2, 6))


def boats(layout: Layout) -> Iterator[str]:
    y = layout.height / 2
    for x in (layout.width * 0.26, layout.width * 0.74):
        hull = [(x - 24, y + 12), (x + 24, y + 12), (x + 15, y + 23), (x - 15, y + 23)]
        sail = [(x + 2, y - 30), (x + 22, y + 8), (x + 2, y + 8)]
        jib = [(x - 2, y - 22), (x - 2, y + 8), (x - 18, y + 8)]
        yield polygon(hull, "brown") + polygon(sail) + polygon(jib)


def chest(layout: Layout) -> Iterator[str]:
    x, y = layout.points[-1][0], layout.points[-1][1] + 50
    box = rect(x - 14, y - 9, 28, 20, "brown", rx=4) + line((x - 14, y - 1), (x + 14, y - 1))
    yield box + circle(x, y, 3, "yellow")


def chequered_flag(layout: Layout) -> Iterator[str]:
    x, y = layout.width / 2, layout.height / 2
    squares = (
        rect(x - 18 + 8 * column, y - 22 + 8 * row, 8, 8, "white" if (row + column) % 2 else INK)
        for row in range(3)
        for column in range(5)
    )
    yield "".join(squares) + line((x - 18, y - 22), (x - 18, y + 24), stroke_width=2)
