"""The picture of a game on the 32 dark squares."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, Protocol, runtime_checkable

from gamechest.core.checks import quoted, whole_number
from gamechest.core.game import Game
from gamechest.core.position import Move, Piece, Position
from gamechest.render.board_drawing import (
    CELL,
    MARK_COLOUR,
    Routed,
    arrow,
    centre,
    each_arrow,
    highlight,
    picture,
)
from gamechest.render.drawing import Point, circle, rect, tag
from gamechest.render.layout import Figure, Layout

_SQUARES = range(1, 33)
_MARGIN = 6
_ROUTE = re.compile(r"\s*\d{1,2}(\s*[-xX:]\s*\d{1,2}){0,32}\s*", re.ASCII)
_BODY_AND_RIM = (("#26221f", "#6b625a"), ("#fbf6ea", "#b3a78d"))
_CROWN = "M-9 6l-2-12 6 5 5-8 5 8 6-5-2 12z"


class Emblem(NamedTuple):
    """What is drawn on a piece: its class in the SVG, a path about (0, 0), and a colour."""

    kind: str
    outline: str
    fill: str


@runtime_checkable
class HasEmblems(Protocol):
    """A game with pieces that are neither men nor kings."""

    def emblem(self, piece: Piece) -> Emblem | None:
        """The piece's own emblem, if it has one."""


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
    if isinstance(last_move, Routed):
        parts += [_cross(_centre(each, flipped)) for each in last_move.captured]
    game = position.game
    own_emblem = game.emblem if isinstance(game, HasEmblems) else lambda piece: None
    for square, piece in sorted(position.pieces.items()):
        parts.append(_piece(square, piece, own_emblem(piece), flipped))
    if numbers:
        parts.append(_numbers(flipped))
    for each in each_arrow(arrows):
        parts.append(arrow([_centre(square, flipped) for square in _route(each)]))
    return picture(f"{position.game.info.title}: {position}", 8, 8, _MARGIN, size, parts)


def dark_board_layout(game: Game, has_kings: bool) -> Layout:
    """The board and pieces of `dark_board_svg`, for a front end."""
    figures = {}
    for seat, side in enumerate(("black", "white")):
        for piece in (Piece(seat), Piece(seat, king=True))[: 1 + has_kings]:
            kind, disc = _disc(piece, game.emblem(piece) if isinstance(game, HasEmblems) else None)
            figures[piece] = Figure(f"{side} {kind}", disc)
    return Layout(8, 8, {square: _cell(square) for square in _SQUARES}, figures, top_seat=0)


def _route(move: Any) -> list[int]:
    squares = move.path if isinstance(move, Routed) else move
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


def _cell(square: int) -> tuple[int, int]:
    row, place = divmod(square - 1, 4)
    return 2 * place + 1 - row % 2, row


def _centre(square: int, flipped: bool) -> Point:
    return centre(*_cell(33 - square if flipped else square))


def _corners(flipped: bool) -> list[Point]:
    centres = (_centre(square, flipped) for square in _SQUARES)
    return [(x - CELL / 2, y - CELL / 2) for x, y in centres]


@cache
def _board() -> str:
    side = 8 * CELL
    dark = "".join(f"M{x:g} {y:g}h{CELL}v{CELL}h-{CELL}z" for x, y in _corners(False))
    outer = side + 2 * _MARGIN
    return (
        rect(-_MARGIN, -_MARGIN, outer, outer, "#3d4a38", rx=5, stroke="none")
        + rect(0, 0, side, side, "#ece4cb", stroke="none")
        + tag("path", d=dark, fill="#5c8154")
    )


@cache
def _numbers(flipped: bool) -> str:
    labels = "".join(
        tag("text", str(square), x=x + 1.5, y=y + 9.5)
        for square, (x, y) in zip(_SQUARES, _corners(flipped), strict=True)
    )
    # The halo is a copy underneath, since only browsers know `paint-order`.
    halo = tag("g", labels, stroke="#2f452b", stroke_width=1.6, stroke_linejoin="round")
    return tag("g", halo + labels, class_="numbers", font_size=10, font_weight=600, fill="#fff")


@cache
def _piece(square: int, piece: Piece, emblem: Emblem | None, flipped: bool) -> str:
    x, y = _centre(square, flipped)
    kind, disc = _disc(piece, emblem)
    return tag(
        "g",
        disc,
        class_=f"piece {('black', 'white')[piece.seat]} {kind}",
        data_square=square,
        transform=f"translate({x + 1:g} {y + 2:g})",
    )


def _disc(piece: Piece, emblem: Emblem | None) -> tuple[str, str]:
    """The kind of piece, and its picture about (0, 0)."""
    body, rim = _BODY_AND_RIM[piece.seat]
    if emblem is None and piece.king:
        emblem = Emblem("king", _CROWN, ("#f2c230", "#b07d0a")[piece.seat])
    if emblem is None:
        kind, face = "man", circle(0, 0, 11, "none", stroke=rim, stroke_width=1.5)
    else:
        kind, face = emblem.kind, tag("path", d=emblem.outline, fill=emblem.fill)
    return kind, circle(0, 0, 18, body, stroke="#14110f", stroke_width=1.2) + face


def _cross(point: Point) -> str:
    x, y = point
    strokes = f"M{x - 8:g} {y - 8:g}l16 16m0-16l-16 16"
    pen = {"stroke": MARK_COLOUR, "stroke_width": 4, "stroke_linecap": "round"}
    return tag("path", "", class_="captured", d=strokes, **pen)
