"""A position on the dark squares as text, with the square numbers beside it."""

from __future__ import annotations

from collections.abc import Callable

from gamechest.core.position import Position

_EDGE = "+" + "-" * 24 + "+"


def _row(row: int, label: Callable[[int], str]) -> str:
    cells = (label(row * 4 + column // 2 + 1) if (row + column) % 2 else "" for column in range(8))
    return "|" + "".join(f"{cell:>2} " for cell in cells) + "|"


def draughts_diagram(position: Position) -> str:
    """A man is the first letter of its seat's name, and a king is that letter as a capital."""
    names = position.game.seat_names
    letters = [name[0] for name in names]
    shown = {
        square: letters[seat].upper() if king else letters[seat]
        for square, (seat, king) in position.pieces.items()
    }
    rows = [f"{_row(row, lambda n: shown.get(n, '.'))}  {_row(row, str)}" for row in range(8)]
    seat = position.winners[0] if position.is_over else position.side_to_move
    assert seat is not None
    status = f"{names[seat].title()} ({letters[seat]}) {'won' if position.is_over else 'to move'}"
    return "\n".join([f"{_EDGE}  {_EDGE}", *rows, f"{_EDGE}  {_EDGE}", status])
