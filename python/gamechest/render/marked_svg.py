"""Any position's picture, with as many marks as its game can draw."""

from __future__ import annotations

from gamechest.core.position import Move, Position

_MARKED_FAMILIES = ("checkers", "fox", "hopping", "rows")


def marked_svg(
    position: Position, last_move: Move | None = None, next_move: Move | None = None
) -> str:
    """On the eight board games, the last move is tinted and the next is an arrow."""
    if position.game.family not in _MARKED_FAMILIES:
        return position.svg()
    return position.svg(last_move=last_move, arrows=[] if next_move is None else [next_move])
