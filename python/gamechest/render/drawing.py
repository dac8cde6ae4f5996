"""The SVG kit. All text is escaped, and a keyword such as `stroke_width=2` is an attribute."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from gamechest.core.checks import whole_number

Point = tuple[float, float]

INK = "#2b2620"
PAPER = "#f6f1e4"
FAINT = "#b9ae98"
PAINTS = {
    "red": "#d23c32",
    "blue": "#2f6fc4",
    "yellow": "#f0c020",
    "green": "#3a9a4a",
    "orange": "#f08c28",
    "purple": "#9460c0",
    "pink": "#f2a0c0",
    "teal": "#1fa0a0",
    "brown": "#8c5a32",
    "grey": "#8a8f96",
    "lime": "#a6cc3a",
    "navy": "#25356e",
    "black": INK,
    "white": "#ffffff",
}
MOVE_COLOUR = "#0b6fd6"
CAPTION_HEIGHT = 34
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def seat_paints(names: Sequence[str]) -> list[str]:
    """A colour for each seat: the one it is named after, or else one of twelve."""
    spare = list(PAINTS.values())
    return [PAINTS.get(name, spare[seat % 12]) for seat, name in enumerate(names)]


def ink_on(paint: str) -> str:
    """The colour of writing that shows on a paint."""
    return INK if PAINTS.get(paint, paint) in (PAINTS["yellow"], PAINTS["white"]) else "#ffffff"


def _written(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 2) + 0.0:g}"
    return escape("".join(filter(str.isprintable, str(value))))


def tag(name: str, inside: str = "", **attributes: object) -> str:
    """Any element. `inside` is markup. Write `class_` for the attribute `class`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_written(value)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>"


def text(x: float, y: float, words: object, size: float = 12, **style: object) -> str:
    """Text centred on a point, unless `text_anchor` says otherwise."""
    style = {"text_anchor": "middle", "fill": INK, **style}
    return tag("text", _written(words), x=x, y=y + size * 0.35, font_size=size, **style)


def circle(x: float, y: float, radius: float, fill: str = "white", **style: object) -> str:
    return tag("circle", "", cx=x, cy=y, r=radius, **_painted(fill, style))


def rect(
    x: float, y: float, width: float, height: float, fill: str = "white", **style: object
) -> str:
    return tag("rect", "", x=x, y=y, width=width, height=height, **_painted(fill, style))


def polygon(points: Iterable[Point], fill: str = "white", **style: object) -> str:
    return tag("polygon", "", points=joined(points), **_painted(fill, style))


def line(*points: Point, **style: object) -> str:
    """A line through two or more points."""
    style = {"stroke_linecap": "round", "stroke_linejoin": "round", **style}
    return tag("polyline", "", points=joined(points), **_painted("none", style))


def polar(x: float, y: float, radius: float, turns: float) -> Point:
    """The point a fraction of a turn clockwise from the top of a circle."""
    return x + radius * math.sin(turns * math.tau), y - radius * math.cos(turns * math.tau)


def star(x: float, y: float, radius: float, fill: str = "yellow", **style: object) -> str:
    corners = (polar(x, y, radius * (0.4 if at % 2 else 1), at / 10) for at in range(10))
    return polygon(corners, fill, **style)


def arrow(start: Point, end: Point, colour: str = INK, head: float = 7) -> str:
    return _arrow([start, end], colour, 1.6, head, 0.07)


def route_arrow(route: Sequence[Point], scale: float = 1, opacity: float = 0.6) -> str:
    """A move through two or more points. It stops short of both ends, so that they still show."""
    tail, tip = towards(route[0], route[1], 12 * scale), towards(route[-1], route[-2], 7 / scale)
    drawn = _arrow([tail, *route[1:-1], tip], MOVE_COLOUR, 5.5 * scale, 13 * scale, 0.09)
    return tag("g", drawn, class_="arrow", opacity=opacity)


def _arrow(points: Sequence[Point], colour: str, width: float, head: float, spread: float) -> str:
    """`spread` is the angle between the shaft and a side of the head, in turns."""
    *_, (x, y), tip = points
    back = math.atan2(x - tip[0], tip[1] - y) / math.tau
    corners = [tip, polar(*tip, head, back - spread), polar(*tip, head, back + spread)]
    shaft = line(*points[:-1], polar(*tip, 0.75 * head, back), stroke=colour, stroke_width=width)
    return shaft + polygon(corners, colour, stroke="none")


def towards(point: Point, goal: Point, distance: float) -> Point:
    """The point this far along the way to another."""
    part = distance / math.dist(point, goal)
    return point[0] + (goal[0] - point[0]) * part, point[1] + (goal[1] - point[1]) * part


def marker(x: float, y: float, paint: str, radius: float = 9, label: object = "") -> str:
    """A player's disc."""
    disc = circle(x, y, radius + 1, "white", stroke="none") + circle(x, y, radius, paint)
    size = radius * (1.2 if len(str(label)) < 2 else 1)
    return disc if label == "" else disc + text(x, y, label, size, fill=ink_on(paint))


def markers(
    x: float, y: float, paints: Sequence[str], radius: float = 9, label: object = ""
) -> str:
    """The discs that share one space, fanned out so that all show. Each bears the label."""
    spread = radius * 0.75 if len(paints) > 1 else 0
    return "".join(
        marker(*polar(x, y, spread, at / len(paints) - 0.125), paint, radius - spread * 0.2, label)
        for at, paint in enumerate(paints)
    )


def legend(x: float, y: float, entries: Sequence[tuple[str, str]], note: str = "") -> str:
    """A row centred on a point: for each fill a swatch and its meaning, and then a note."""
    widths = [34 + 5.8 * len(meaning) for _, meaning in entries]
    left, parts = x - (sum(widths) + 5.8 * len(note)) / 2, []
    for (fill, meaning), width in zip(entries, widths, strict=True):
        parts += [
            circle(left + 7, y, 7, fill),
            text(left + 19, y, meaning, 11, text_anchor="start"),
        ]
        left += width
    return "".join(parts) + (text(left, y, note, 11, text_anchor="start") if note else "")


def die(x: float, y: float, face: int, size: float = 28) -> str:
    """A die centred on a point."""
    step = size * 0.27
    pips = (divmod(int(at), 3) for at in _PIPS[face])
    return rect(x - size / 2, y - size / 2, size, size, rx=size / 6) + "".join(
        circle(x + (column - 1) * step, y + (row - 1) * step, size / 13, INK)
        for row, column in pips
    )


def moved(x: float, y: float, *parts: str, scale: float = 1) -> str:
    """Parts that were drawn about (0, 0), put at a point."""
    return tag("g", "".join(parts), transform=f"translate({x:g} {y:g}) scale({scale:g})")


def document(
    label: str, corner: Point, width: float, height: float, size: int | None, parts: Iterable[str]
) -> str:
    """A whole SVG that shows the area from `corner`, `size` pixels wide.

    It has one part on each line and no ids, so that many can stand on one page and a page of many
    positions can store each part once.
    """
    shown = width if size is None else whole_number("size", size, 16, 16_384)
    return tag(
        "svg",
        "\n".join(["", tag("title", _written(label)), *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(_written, (*corner, width, height))),
        width=shown,
        height=round(shown * height / width),
        role="img",
        font_family="system-ui,sans-serif",
        # Not `height:auto`, which CairoSVG reads as a height of 0. To a browser they are the same.
        style="max-width:100%;block-size:auto",
    )


class Picture(NamedTuple):
    """Parts on `width` by `height` of paper, under a line of heading."""

    title: str
    caption: str
    width: float
    height: float
    parts: Sequence[str]

    def svg(self, size: int | None = None) -> str:
        width = max(self.width, heading_width(self.title, self.caption))
        height = self.height + CAPTION_HEIGHT
        parts = [
            rect(0, 0, width, height, PAPER, rx=8, stroke="none"),
            text(14, 20, self.title, 15, text_anchor="start", font_weight="bold"),
            text(width - 14, 20, self.caption, 13, text_anchor="end"),
            moved((width - self.width) / 2, CAPTION_HEIGHT, *self.parts),
        ]
        return document(f"{self.title}: {self.caption}", (0, 0), width, height, size, parts)


def heading_width(title: str, caption: str) -> float:
    """The least width of a `Picture` with this heading."""
    return 40 + 9.5 * len(title) + 7.2 * len(caption)


def joined(points: Iterable[Point]) -> str:
    """The value of a `points` attribute."""
    return " ".join(f"{_written(x)},{_written(y)}" for x, y in points)


def _painted(fill: str, style: dict[str, object]) -> dict[str, object]:
    """A fill or stroke may be the name of one of `PAINTS`."""
    stroke = str(style.get("stroke", INK))
    return {**style, "fill": PAINTS.get(fill, fill), "stroke": PAINTS.get(stroke, stroke)}
