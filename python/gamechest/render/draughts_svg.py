"""The picture of a game on the 32 dark squares."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from gamechest.core.checks import quoted, whole_number
from gamechest.core.position import Move, Piece, Position
from gamechest.render.board_drawing import (
    CELL,
    Point,
    arrow,
    centre,
    each_arrow,
    highlight,
    picture,
)

_SQUARES = range(1, 33)
_MARGIN = 6
_ROUTE = re.compile(r"\s*\d{1,2}(\s*[-xX:]\s*\d{1,2}){0,32}\s*", re.ASCII)
_BODY_AND_RIM = (("#26221f", "#6b625a"), ("#fbf6ea", "#b3a78d"))
_CROWN = "M-9 6l-2-12 6 5 5-8 5 8 6-5-2 12z"
_FOX = "M-10-10l6 5h8l6-5 1 11-11 11-11-11z"


def dark_board_svg(
    position: Position,
    *,
    last_move: Move | None = None,
    arrows: Iterable[Move] = (),
    numbers: bool = True,
    flipped: bool = False,
    size: int | None = None,
) -> str:
    """Draw a position, with Black's side at the top unless `flipped`.

    `last_move` and each of `arrows` is a move, its text, a sequence of squares or one square.
    """
    flipped = bool(flipped)
    parts = [_board()]
    if last_move is not None:
        parts += [highlight(_centre(each, flipped)) for each in dict.fromkeys(_route(last_move))]
        parts += [_cross(_centre(each, flipped)) for each in getattr(last_move, "captured", ())]
    has_fox = position.game.id == "fox-and-geese"
    for square, piece in sorted(position.pieces.items()):
        parts.append(_piece(square, piece, has_fox and piece.seat == 1, flipped))
    if numbers:
        parts.append(_numbers(flipped))
    for each in each_arrow(arrows):
        parts.append(arrow([_centre(square, flipped) for square in _route(each)]))
    return picture(f"{position.game.info.title}: {position}", 8, 8, _MARGIN, size, parts)


def _route(move: Any) -> list[int]:
    squares = getattr(move, "path", move)
    if isinstance(squares, str):
        if not _ROUTE.fullmatch(squares):
            raise ValueError(f"{quoted(move)} can't be drawn: write a move such as 11-15")
        squares = [int(number) for number in re.findall(r"\d+", squares)]
    elif not isinstance(squares, Iterable):
        squares = [squares]
    route = [whole_number("a square", square, 1, 32) for square in squares]
    if not route:
        raise ValueError("a move to draw needs at least one square")
    return route


def _centre(square: int, flipped: bool) -> Point:
    row, place = divmod(32 - square if flipped else square - 1, 4)
    return centre(2 * place + 1 - row % 2, row)


def _corners(flipped: bool) -> list[Point]:
    centres = (_centre(square, flipped) for square in _SQUARES)
    return [(x - CELL / 2, y - CELL / 2) for x, y in centres]


@cache
def _board() -> str:
    side = 8 * CELL
    dark = "".join(f"M{x:g} {y:g}h{CELL}v{CELL}h-{CELL}z" for x, y in _corners(False))
    return (
        f'<rect x="{-_MARGIN}" y="{-_MARGIN}" width="{side + 2 * _MARGIN}" '
        f'height="{side + 2 * _MARGIN}" rx="5" fill="#3d4a38"/>'
        f'<rect width="{side}" height="{side}" fill="#ece4cb"/><path d="{dark}" fill="#5c8154"/>'
    )


@cache
def _numbers(flipped: bool) -> str:
    labels = "".join(
        f'<text x="{x + 1.5:g}" y="{y + 9.5:g}">{square}</text>'
        for square, (x, y) in zip(_SQUARES, _corners(flipped), strict=True)
    )
    return (
        '<g class="numbers" font-size="10" font-weight="600" fill="#fff" stroke="#2f452b" '
        f'stroke-width="1.6" stroke-linejoin="round" paint-order="stroke">{labels}</g>'
    )


@cache
def _piece(square: int, piece: Piece, is_fox: bool, flipped: bool) -> str:
    x, y = _centre(square, flipped)
    body, rim = _BODY_AND_RIM[piece.seat]
    if is_fox:
        kind, emblem = "fox", f'<path d="{_FOX}" fill="#d9631e"/>'
    elif piece.king:
        kind, emblem = "king", f'<path d="{_CROWN}" fill="{("#f2c230", "#b07d0a")[piece.seat]}"/>'
    else:
        kind, emblem = "man", f'<circle r="11" fill="none" stroke="{rim}" stroke-width="1.5"/>'
    return (
        f'<g class="piece {("black", "white")[piece.seat]} {kind}" data-square="{square}" '
        f'transform="translate({x + 1:g} {y + 2:g})">'
        f'<circle r="18" fill="{body}" stroke="#14110f" stroke-width="1.2"/>{emblem}</g>'
    )


def _cross(point: Point) -> str:
    x, y = point
    return (
        f'<path class="captured" d="M{x - 8:g} {y - 8:g}l16 16m0-16l-16 16" stroke="#ffd84a" '
        'stroke-width="4" stroke-linecap="round"/>'
    )
