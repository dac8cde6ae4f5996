"""Any position's picture, with as many marks as its game can draw."""

from __future__ import annotations

from typing import Protocol, runtime_checkable

from gamechest.core.capabilities import capability
from gamechest.core.position import Move, Position


@runtime_checkable
class MarksMoves(Protocol):
    """A game whose positions' `svg` can show moves."""

    def svg_marks(self) -> tuple[str, ...]:
        """Which of the options `last_move`, `arrows` and `flipped` it takes."""


def marked_svg(
    position: Position,
    last_move: Move | None = None,
    next_move: Move | None = None,
    flipped: bool = False,
) -> str:
    """Where the game can show them, the last move is tinted and the next is an arrow."""
    marks = {"last_move": last_move, "arrows": [] if next_move is None else [next_move]}
    marks |= {"flipped": flipped}
    marker = capability(position.game, MarksMoves)
    if marker is None:
        return position.svg()
    return position.svg(**{name: marks[name] for name in marker.svg_marks()})
