"""Fox and Geese, from a table of all its positions that is built in memory on first use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gamechest._core.exhaustive import FoxTable
from gamechest.core.limits import Limits
from gamechest.core.position import Move, Position
from gamechest.core.solution import Outcome, Solution, Status
from gamechest.solvers.engine import Engine

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_METHOD = "a table of every position"


def _value(table: FoxTable, position: Position) -> tuple[Outcome, int]:
    sign, plies = table.value(position)
    return Outcome.WIN if sign > 0 else Outcome.LOSS, plies


def _best_moves(table: FoxTable, position: Position) -> list[Move]:
    sign, plies = table.value(position)
    wanted = (-sign, plies - 1)
    return [move for move in position.moves() if table.value(position.play(move)) == wanted]


def _line(table: FoxTable, position: Position, moves: list[Move]) -> Iterator[Move]:
    while moves:
        yield moves[0]
        position = position.play(moves[0])
        moves = _best_moves(table, position)


def _solution(
    table: FoxTable, position: Position, outcome: Outcome, plies: int, moves: list[Move]
) -> Solution:
    return Solution(
        position,
        Status.PROVEN,
        _METHOD,
        outcome,
        plies,
        moves,
        lambda: _line(table, position, moves),
    )


def _solved(table: FoxTable, position: Position) -> Solution:
    return _solution(table, position, *_value(table, position), _best_moves(table, position))


class FoxEngine(Engine):
    """The table takes a few milliseconds to build, so no limit can cut it short."""

    _table: FoxTable | None = None

    def _built_table(self) -> FoxTable:
        if self._table is None:
            self._table = FoxTable()
        return self._table

    def solve(self, position: Position, limits: Limits) -> Solution:
        return _solved(self._built_table(), position)

    def analyse(self, position: Position, limits: Limits) -> list[tuple[Move, Solution]]:
        table = self._built_table()

        def badness(move: Move) -> tuple[int, int]:
            sign, plies = table.value(position.play(move))
            return sign, -sign * plies

        def valued(move: Move) -> Solution:
            reply, plies = _value(table, position.play(move))
            return _solution(table, position, reply.opposite, plies + 1, [move])

        return [(move, valued(move)) for move in sorted(position.moves(), key=badness)]

    def probe(self, position: Position) -> tuple[Outcome, int | None] | None:
        return None if self._table is None else _value(self._table, position)

    def recall(self, position: Position) -> Solution | None:
        return None if self._table is None else _solved(self._table, position)

    def look_up_packed(
        self, array: NDArray[np.uint32], build: bool
    ) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """The outcome and distance of each packed position, for `solve_many`."""
        from gamechest.solvers.many import NOT_PROVEN

        is_known = build or self._table is not None
        # Without `build` the rows are still checked, by a table that is not kept.
        outcomes, distances = (self._built_table() if is_known else FoxTable()).values(array)
        if not is_known:
            outcomes[:], distances[:] = NOT_PROVEN, -1
        return outcomes, distances
