"""Tic-tac-toe, on any board up to 8 by 8."""

from __future__ import annotations

from typing import Any

from gamechest.builtin.board.mnk import MnkRules
from gamechest.core.checks import whole_number


class TicTacToe(MnkRules):
    """X and O take turns to mark an empty square of a board three squares wide and three high.
    Three marks of one player in a straight line, along a row, a column or a diagonal, win at
    once. A full board without such a line is a draw.

    The options rows, columns and in_a_row give other boards, up to 8 by 8.
    """

    id = "tic-tac-toe"
    title = "Tic-Tac-Toe"
    assumptions = (
        "X is seat 0, and starts unless first= says otherwise.",
        "On a larger board, a line longer than in_a_row wins too.",
    )

    def __init__(self, rows: int = 3, columns: int = 3, in_a_row: int = 3, first: int = 0) -> None:
        super().__init__(rows, columns, in_a_row, rows * columns, "draw", first)

    @classmethod
    def resolve_options(cls, options: dict[str, Any]) -> dict[str, Any]:
        size = {name: whole_number(name, options[name], 1, 8) for name in ("rows", "columns")}
        on_board = "in_a_row on a board of {rows} by {columns}".format(**size)
        in_a_row = whole_number(on_board, options["in_a_row"], 1, max(size.values()))
        return {**options, **size, "in_a_row": in_a_row}
