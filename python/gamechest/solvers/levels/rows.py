"""The games of rows at the lower levels, and at every level for three or four players."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product
from typing import cast

from gamechest._core.engine import Answer, Engine
from gamechest.builtin.board.mnk import MnkRules
from gamechest.core.position import Move
from gamechest.core.rules_game import RulesPosition
from gamechest.solvers.levels.foresight import likeliest_safe_move
from gamechest.solvers.levels.searching import deepening
from gamechest.solvers.levels.turn import Turn

# A search scores a game that ends within n plies as this less n: cpp/search/value.hpp.
_WON_GAME = 30_000
_MOST_NODES = 3000
_WORTH_OF_A_MARK = 3
# A beginner minds its own lines more than the others'.
_REGARD_FOR_OTHERS = 0.5


def rows_move(core: Engine, turn: Turn) -> Move:
    """A move looks good if it adds to lines that are still open, or spoils another seat's."""
    position = cast(RulesPosition, turn.position)
    rules, state = cast(MnkRules, position.game.rules), position.state
    lines, seat = _lines(rules.rows, rules.columns, rules.in_a_row), state[-1]
    after = {move: rules.after(state, str(move)) for move in position.moves()}
    for move, following in after.items():
        if rules.native.has_row(following[seat]):
            return move
    worths = _worths(lines, state)
    looks = {}
    for move, following in after.items():
        landing, lifted = following[seat] & ~state[seat], state[seat] & ~following[seat]
        looks[move] = math.log1p(worths.get(landing, 0)) - math.log1p(worths.get(lifted, 0))
    is_searched = rules.players == 2 and turn.sight > 2
    if is_searched:
        *_, best = deepening(core, turn, list(after), turn.sight, _MOST_NODES)
        if best.outcome == 1 and _plies(best) <= turn.sight:
            return best.best_moves[0]

    def plies_to_lose(move: Move) -> int | None:
        if (threat := _threat(rules, lines, after[move])) or not is_searched:
            return threat
        *_, answer = deepening(core, turn, [move], turn.sight, _MOST_NODES)
        return _plies(answer) if answer.outcome == -1 else None

    return likeliest_safe_move(turn, looks, plies_to_lose)


@lru_cache(maxsize=16)
def _lines(rows: int, columns: int, length: int) -> list[list[int]]:
    """The cells of each winning line, as bits with eight to a row."""
    lines = []
    steps = ((0, 1), (1, 0), (1, 1), (1, -1))
    for row, column, (up, across) in product(range(rows), range(columns), steps):
        squares = [(row + at * up, column + at * across) for at in range(length)]
        if squares[-1][0] < rows and 0 <= squares[-1][1] < columns:
            lines.append([1 << 8 * y + x for y, x in squares])
    return lines


def _worths(lines: list[list[int]], state: tuple[int, ...]) -> dict[int, float]:
    """What it is worth to the seat to move to hold each cell, by the lines through it."""
    worths: dict[int, float] = {}
    for cells in lines:
        line = sum(cells)
        for cell in cells:
            holders = [seat for seat, marks in enumerate(state[:-1]) if marks & line & ~cell]
            if len(holders) <= 1:
                holder = holders[0] if holders else state[-1]
                worth = _WORTH_OF_A_MARK ** (state[holder] & line & ~cell).bit_count()
                regard = 1 if holder == state[-1] else _REGARD_FOR_OTHERS
                worths[cell] = worths.get(cell, 0) + regard * worth
    return worths


def _threat(rules: MnkRules, lines: list[list[int]], state: tuple[int, ...]) -> int | None:
    """The plies, with the one just made, to the first other seat that lacks one cell of a line."""
    taken = sum(state[:-1])
    for later in range(rules.players - 1):
        marks = state[(state[-1] + later) % rules.players]
        gaps = (sum(cells) & ~marks for cells in lines)
        if any(gap.bit_count() == 1 and not gap & taken for gap in gaps):
            return 2 + later
    return None


def _plies(answer: Answer) -> int:
    return _WON_GAME - abs(answer.score or 0)
