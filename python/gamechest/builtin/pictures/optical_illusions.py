"""Optical Illusions."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NoReturn

from gamechest.builtin.parts.luck import ANY_NUMBER
from gamechest.core.errors import IllegalMoveError
from gamechest.core.position import Move
from gamechest.core.rules import Rules
from gamechest.render import drawing

_TEXT = "picture"
_HAT = 170
"""Both the width of the brim and the height of the crown."""
_EDGE = 34
_ACROSS = _EDGE * math.sqrt(3) / 2
_PILE = [(2 * column - row, row) for row in range(3) for column in range(row + 1)]
"""Where the three faces of each block meet, in half widths across and in rows down."""
_LID, _RIGHT, _LEFT = range(3)
_DIAGRAM = r"""
    .-------.               <####>
    |       |               | \/ |
    |       |            <####><####>
    |       |            | \/ || \/ |
    |       |         <####><####><####>
    |       |         | \/ || \/ || \/ |
    |=======|          \ <####><####> /
=================
""".strip("\n")


class OpticalIllusions(Rules):
    """Two drawings to look at, with no turns and no winner. Judge by eye whether the hat's brim
    or its crown is the longer, then measure. Count the blocks in the pile, then turn the page
    round and count them again.
    """

    id = "optical-illusions"
    title = "Optical Illusions"
    kind = "picture"
    player_counts = ANY_NUMBER
    assumptions = (
        "Both drawings are reconstructions. The hat's brim and crown are equal.",
        "The answers are shown by answers=True, given to load or to svg.",
    )

    def __init__(self, answers: bool = False) -> None:
        if not isinstance(answers, bool):
            raise ValueError("answers must be True or False")
        self._shows_answers = answers

    def start(self) -> tuple[()]:
        return ()

    def turn(self, state: tuple[()]) -> None:
        return None

    def after(self, state: tuple[()], move: Move) -> NoReturn:
        raise IllegalMoveError("a picture has no moves")

    def winners(self, state: tuple[()]) -> Iterable[int]:
        return ()

    def all_moves(self) -> Iterable[Move]:
        return ()

    def format(self, state: tuple[()]) -> str:
        return _TEXT

    def parse(self, text: str) -> tuple[()]:
        if text.strip().strip("\"'").casefold() != _TEXT:
            raise ValueError(f"its only position is {_TEXT!r}")
        return ()

    def observation(self, state: tuple[()]) -> list[float]:
        return [0]

    def answers(self) -> tuple[str, str]:
        """What measuring the hat and counting the blocks shows."""
        return (
            "The brim and the crown are equal.",
            f"{_block_count(True)} blocks this way up, {_block_count(False)} upside down.",
        )

    def diagram(self, state: tuple[()]) -> str:
        questions = ("Which is longer, the brim or the crown?", "How many blocks are there?")
        return "\n".join([_DIAGRAM, *(self.answers() if self._shows_answers else questions)])

    def svg(self, state: tuple[()], answers: bool | None = None, size: int | None = None) -> str:
        shown = self._shows_answers if answers is None else answers
        notes = self.answers() if shown else ("Brim or crown: which is longer?", "How many blocks?")
        parts = [*_hat(135, 210, shown), *_blocks(395, 60)]
        parts += [drawing.text(x, 250, note, 13) for x, note in zip((135, 395), notes, strict=True)]
        return drawing.Picture(
            self.title, "answers" if shown else "look twice", 540, 270, parts
        ).svg(size)


def _hat(x: float, y: float, measured: bool) -> Iterator[str]:
    half, top = _HAT / 2, y - _HAT
    crown = [(x - 36, y), (x - 44, top), (x + 44, top), (x + 36, y)]
    yield drawing.polygon(crown, "black", stroke="none")
    yield drawing.rect(x - 37.5, y - 28, 75, 16, "red", stroke="none")
    yield drawing.rect(x - half, y - 9, _HAT, 9, "black", rx=4, stroke="none")
    if measured:
        style = {"stroke": "blue", "stroke_width": 2}
        left, right, rule, below = x - half, x + half, x + half + 16, y + 12
        yield drawing.line(
            (left, below - 5), (left, below), (right, below), (right, below - 5), **style
        )
        yield drawing.line((rule - 5, top), (rule, top), (rule, y), (rule - 5, y), **style)


def _faces(across: int, row: int, upright: bool) -> set[tuple[int, int, int]]:
    """A block's lid, and the two sides below it or, seen upside down, above it."""
    if upright:
        return {(across, row, _LID), (across, row, _RIGHT), (across, row, _LEFT)}
    return {(across, row, _LID), (across - 1, row - 1, _RIGHT), (across + 1, row - 1, _LEFT)}


def _drawn_faces() -> set[tuple[int, int, int]]:
    """The pile, and what completes the blocks that hang between its lids and sides."""
    upright = (_faces(*place, upright=True) for place in _PILE)
    hanging = (_faces(*place, upright=False) for place in [*_PILE[1:], (-1, 3), (1, 3)])
    return set().union(*upright, *hanging)


def _block_count(upright: bool) -> int:
    drawn = _drawn_faces()
    return sum(_faces(across, row, upright) <= drawn for across, row, face in drawn if face == _LID)


def _blocks(x: float, y: float) -> Iterator[str]:
    for across, row, face in sorted(_drawn_faces()):
        middle = (x + across * _ACROSS, y + 1.5 * row * _EDGE)
        corners = (drawing.polar(*middle, _EDGE, (2 * face + at) / 6) for at in (-1, 0, 1))
        yield drawing.polygon([middle, *corners], ("black", "grey", "white")[face])
