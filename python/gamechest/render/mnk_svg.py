"""The picture of an m,n,k-game."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from gamechest.core.checks import quoted
from gamechest.core.position import Move, Piece
from gamechest.render.board_drawing import (
    CELL,
    arrow,
    centre,
    each_arrow,
    highlight,
    picture,
)
from gamechest.render.drawing import Point, rect, tag
from gamechest.render.layout import Figure, Layout

_MARGIN = 18
_FILES = "abcdefgh"
_ROUTE = re.compile(r"[a-z][0-9](?:[-\s]*[a-z][0-9])*")
_MARKS = {
    "X": ("#c92f2f", "M-12-12l24 24m0-24l-24 24"),
    "O": ("#1c5fb8", "M-13 0a13 13 0 0 0 26 0a13 13 0 0 0-26 0"),
    "Y": ("#a87400", "M-12-13l12 13 12-13M0 0v14"),
    "Z": ("#23803b", "M-11-12h22l-22 24h22"),
}


def rows_board_svg(
    rows: Sequence[str],
    *,
    last_move: Move | None = None,
    arrows: Iterable[Move] = (),
    numbers: bool = True,
    flipped: bool = False,
    size: int | None = None,
    title: str = "Board",
) -> str:
    """Draw rows of `.XOYZ`, given from the top.

    `last_move` and each of `arrows` is a move, its text (`b2`, `a1-b2`) or a sequence of squares.
    An arrow of one square is a frame. `numbers` writes the files and ranks round the edge.
    """
    height, width = len(rows), len(rows[0])

    def place(column: int, row: int) -> Point:
        return centre(width - 1 - column, height - 1 - row) if flipped else centre(column, row)

    def route(move: Any) -> list[Point]:
        return [place(*cell) for cell in _cells(move, width, height)]

    parts = [_grid(width, height)]
    if numbers:
        files = [(place(at, 0)[0], height * CELL + 13, _FILES[at]) for at in range(width)]
        ranks = [(-9.0, place(0, at)[1] + 4, str(height - at)) for at in range(height)]
        labels = "".join(tag("text", name, x=x, y=y) for x, y, name in files + ranks)
        parts.append(
            tag("g", labels, class_="numbers", font_size=11, text_anchor="middle", fill="#5b5140")
        )
    if last_move is not None:
        parts += map(highlight, route(last_move))
    for row, letters in enumerate(rows):
        for column, letter in enumerate(letters):
            if letter != ".":
                parts.append(_mark(letter, f"{_FILES[column]}{height - row}", place(column, row)))
    parts += [arrow(points) for points in map(route, each_arrow(arrows)) if points]
    return picture(f"{title}: {'/'.join(rows)}", width, height, _MARGIN, size, parts)


def rows_board_layout(columns: int, rows: int, letters: Sequence[str]) -> Layout:
    """The board and marks of `rows_board_svg`, for a front end. Each seat has a letter."""
    cells = ((column, row) for row in range(rows) for column in range(columns))
    squares = {f"{_FILES[column]}{rows - row}": (column, row) for column, row in cells}
    figures = {
        Piece(seat): Figure(letter, _mark(letter, "", (0, 0)))
        for seat, letter in enumerate(letters)
    }
    return Layout(columns, rows, squares, figures)


def _cells(move: Any, width: int, height: int) -> list[tuple[int, int]]:
    """The column and row, from the top left, of each square that a move names."""
    is_list = type(move) in (list, tuple)
    text = ("-".join(map(str, move)) if is_list else str(move)).strip().lower()
    if text == "pass":
        return []
    if len(text) > 200 or not _ROUTE.fullmatch(text):
        raise ValueError(f"{quoted(move)} can't be drawn: write a square such as b2, or a1-b2")
    cells = []
    for file, rank in re.findall(r"([a-z])([0-9])", text):
        if file not in _FILES[:width] or not 1 <= int(rank) <= height:
            raise ValueError(
                f"{file}{rank} can't be drawn: the squares are a1 to {_FILES[width - 1]}{height}"
            )
        cells.append((_FILES.index(file), height - int(rank)))
    return cells


def _grid(width: int, height: int) -> str:
    across, down = width * CELL, height * CELL
    lines = [f"M{at * CELL} 0v{down}" for at in range(width + 1)]
    lines += [f"M0 {at * CELL}h{across}" for at in range(height + 1)]
    outer = across + 2 * _MARGIN, down + 2 * _MARGIN
    return (
        rect(-_MARGIN, -_MARGIN, *outer, "#e4d9bb", rx=5, stroke="none")
        + rect(0, 0, across, down, "#fbf6ea", stroke="none")
        + tag("path", d="".join(lines), stroke="#8d8064", stroke_linecap="square")
    )


def _mark(letter: str, square: str, point: Point) -> str:
    colour, strokes = _MARKS[letter]
    return tag(
        "path",
        class_=f"piece {letter}",
        data_square=square,
        d=strokes,
        transform=f"translate({point[0]:g} {point[1]:g})",
        fill="none",
        stroke=colour,
        stroke_width=5,
        stroke_linecap="round",
        stroke_linejoin="round",
    )
