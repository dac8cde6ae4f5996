"""The small drawings of the games of dice and paper."""

from __future__ import annotations

from collections.abc import Callable

from gamechest.render.drawing import FAINT, INK, PAINTS, circle, line, moved, polygon, star, tag


def path(outline: str, fill: str = "none", **style: object) -> str:
    """A shape in SVG's path notation."""
    style = {"stroke": INK, "stroke_linecap": "round", "stroke_linejoin": "round", **style}
    return tag("path", "", d=outline, fill=PAINTS.get(fill, fill), **style)


def heart(fill: str) -> str:
    """About 24 across, like each of `FIGURES`."""
    return path("M0 11C-20-2-8-17 0-6C8-17 20-2 0 11Z", fill)


FIGURES: dict[str, Callable[[str], str]] = {
    "star": lambda fill: star(0, 1, 13, fill),
    "heart": heart,
    "moon": lambda fill: path("M5-11A11.5 11.5 0 1 0 10 7A10 10 0 0 1 5-11Z", fill),
    "tree": lambda fill: path("M0-13L7-3H3L11 7H2V12H-2V7H-11L-3-3H-7Z", fill),
    "fish": lambda fill: (
        path("M-13 0Q-4-14 7-2L13-8V8L7 2Q-4 14-13 0Z", fill) + circle(-7, -1, 0.8, INK)
    ),
    "house": lambda fill: path("M0-12L12 0H9V11H3V3H-3V11H-9V0H-12Z", fill),
}


def snake(x: float, y: float, drawn: bool) -> str:
    """An upright wavy line, or its empty place."""
    colour = PAINTS["green"] if drawn else "#e6e0d0"
    body = path("M0-12q8 4 0 8t0 8t0 8", stroke=colour, stroke_width=2.5)
    return moved(x, y, body, circle(0, -12, 2.5, colour, stroke="none"))


def crossed(x: float, y: float, size: float = 8, colour: str = "red") -> str:
    """An X."""
    return "".join(
        line((x - size, y - slope), (x + size, y + slope), stroke=colour, stroke_width=2)
        for slope in (size, -size)
    )


_GOAT = (
    "M38 58a36 19 0 1 0 72 0a36 19 0 1 0-72 0",
    "M46 46L38 26Q28 18 22 28L12 44Q18 52 28 44L39 54M27 32h1",
    "M28 23Q30 8 44 6",
    "M35 24Q40 14 52 14",
    "M50 72V100h-4",
    "M60 76V100h-4",
    "M88 76V100h-4",
    "M98 72V100h-4",
    "M16 48l-2 11M19 49l0 12M22 48l2 10",
    "M108 52Q120 46 118 34",
)


def goat(parts: int) -> list[str]:
    """A goat, 130 by 108, with its first parts in ink and the rest dotted."""
    return [
        path(outline, stroke_width=2.5)
        if at < parts
        else path(outline, stroke=FAINT, stroke_dasharray="1 4")
        for at, outline in enumerate(_GOAT)
    ]


def devil(x: float, y: float) -> str:
    """A horned face, about 50 across."""
    horns = (
        polygon([(9 * side, -16), (22 * side, -30), (18 * side, -7)], "red") for side in (1, -1)
    )
    face = path("M-12-8l8 4M12-8l-8 4M-10 6Q0 16 10 6", stroke_width=2)
    return moved(x, y, *horns, circle(0, 0, 19, "red"), face)
