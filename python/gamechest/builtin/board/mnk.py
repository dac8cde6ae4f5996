"""The m,n,k games, tic-tac-toe and goban: text, names and pictures over the native rules."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gamechest.builtin.board.mnk_text import FILES, LETTERS, MnkBoard, State, bits, square_name
from gamechest.core.capabilities import RowFormat
from gamechest.core.checks import quoted
from gamechest.core.errors import IllegalMoveError, InvalidPositionError
from gamechest.core.position import Piece, Position
from gamechest.core.rules_game import RulesPosition

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from gamechest.render.layout import Layout

_MOVE = re.compile(r"(?:([a-z]\d{1,2})\s*(?:-|to)?\s*)?([a-z]\d{1,2})")
PASS = "pass"


class MnkRules(MnkBoard):
    """Play on the board. A move is its notation."""

    family = "rows"
    kind = "board"

    @cached_property
    def _bit_of(self) -> dict[str, int]:
        return {square_name(bit): bit for bit in bits(self.native.cells)}

    @cached_property
    def move_names(self) -> Sequence[str]:
        """The notation of each action."""
        squares = list(self._bit_of)
        if self.after_placing == "draw":
            return squares
        return [*squares, *(f"{start}-{end}" for start in squares for end in squares), PASS]

    @cached_property
    def _action_of(self) -> dict[str, int]:
        return {name: action for action, name in enumerate(self.move_names)}

    def start(self) -> State:
        return (*[0] * self.players, self.first)

    def turn(self, state: State) -> int | None:
        return None if self.native.is_over(state) else state[-1]

    def side_to_move(self, state: State) -> int:
        return state[-1]

    def moves(self, state: State) -> list[str]:
        names = self.move_names
        return [names[action] for action in self.native.legal_actions(state)]

    def all_moves(self) -> Sequence[str]:
        return self.move_names

    def after(self, state: State, move: str) -> State:
        return self.native.after(state, self._action_of[move])

    def count_sequences(self, position: Position, depth: int, threads: int) -> int:
        assert isinstance(position, RulesPosition)
        return self.native.perft(position.state, depth, threads)

    def row_format(self) -> RowFormat:
        return RowFormat("uint64", self.players + 1)

    def pack_rows(self, start: Position, items: tuple[object, ...]) -> NDArray[Any] | int:
        import numpy as np

        states = []
        for index, item in enumerate(items):
            if not isinstance(item, RulesPosition) or item.game != start.game:
                return index
            states.append(item.state)
        return np.array(states, dtype=np.uint64)

    def unpack_rows(self, start: Position, rows: NDArray[Any]) -> list[Position]:
        assert isinstance(start, RulesPosition)
        positions: list[Position] = []
        for index, state in enumerate(map(tuple, rows.tolist())):
            try:
                self.native.is_over(state)  # Refuses cells that overlap or are off the board.
                positions.append(position := start.game.position(self.format(state)))
                if position.state != state:
                    raise ValueError(f"it is not seat {state[-1]}'s turn")
            except (ValueError, RuntimeError) as error:
                raise InvalidPositionError(f"row {index}: {error}") from None
        return positions

    def seat_names(self) -> Sequence[str]:
        return LETTERS[: self.players]

    def pieces(self, state: State) -> dict[str, Piece]:
        seats = {bit: seat for seat, marks in enumerate(state[:-1]) for bit in bits(marks)}
        return {square_name(bit): Piece(seats[bit]) for bit in sorted(seats)}

    def observation(self, state: State) -> ArrayLike:
        import numpy as np

        planes = np.frombuffer(self.native.observe(state), dtype=np.uint8)
        return planes.reshape(self.native.observation_shape)

    def observation_bounds(self) -> tuple[ArrayLike, ArrayLike]:
        # A plane of marks for each seat, then one that is filled with the seat to move.
        return 0, [[[most]] for most in (*[1] * self.players, self.players - 1)]

    def read_move(self, state: State, text: str) -> str | None:
        spelling = text.strip().lower()
        if spelling == PASS and self.after_placing == "step":
            raise IllegalMoveError("a player passes only when no marker can be placed or moved")
        if not (match := _MOVE.fullmatch(spelling)):
            return None
        start, end = match.groups()
        if reason := self._objection(state, start, end):
            raise IllegalMoveError(f"{quoted(text)} can't be played: {reason}")
        return f"{start}-{end}" if start else end

    def _objection(self, state: State, start: str | None, end: str) -> str | None:
        pieces, mover = self.pieces(state), LETTERS[state[-1]]
        for square in filter(None, (start, end)):
            if square not in self._bit_of:
                return f"the squares are a1 to {FILES[self.columns - 1]}{self.rows}"
        if start and not self.markers_move(state):
            return f"{mover} has to place a marker, which is written as one square"
        if not start and self.markers_move(state):
            return f"all of {mover}'s markers are down, so one must move, written as in a1-b2"
        if start and pieces.get(start) != Piece(state[-1]):
            return f"{mover} has no marker on {start}"
        if end in pieces:
            return f"{end} is taken by {LETTERS[pieces[end].seat]}"
        if start and not self.native.destinations(self._bit_of[start], 1 << self._bit_of[end]):
            return f"a marker steps to one of the eight squares around it, and {end} is further"
        return None

    def diagram(self, state: State) -> str:
        rows = self._letter_rows(state)
        lines = [f"{self.rows - at}  {' '.join(row)}" for at, row in enumerate(rows)]
        if winners := self.winners(state):
            status = f"{LETTERS[winners[0]]} has won"
        else:
            status = "Drawn" if self.turn(state) is None else f"{LETTERS[state[-1]]} to move"
        return "\n".join([*lines, f"   {' '.join(FILES[: self.columns])}", status])

    def svg_marks(self) -> tuple[str, ...]:
        return ("last_move", "arrows", "flipped")

    def layout(self) -> Layout:
        from gamechest.render.mnk_svg import rows_board_layout

        return rows_board_layout(self.columns, self.rows, self.seat_names())

    def position_text(self, pieces: Mapping[str, Piece], seat: int) -> str:
        marks = [0] * self.players
        for square, piece in pieces.items():
            marks[piece.seat] |= 1 << self._bit_of[square]
        return self.format((*marks, seat))

    def svg(self, state: State, **options: Any) -> str:
        from gamechest.render.mnk_svg import rows_board_svg

        return rows_board_svg(self._letter_rows(state), **{"title": self.title, **options})
