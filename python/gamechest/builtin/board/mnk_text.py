"""The text of a position of tic-tac-toe or goban. One that can't occur is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from gamechest._core import mnk as core
from gamechest.core.checks import listed, quoted
from gamechest.core.rules import Rules

State: TypeAlias = tuple[int, ...]

LETTERS = "XOYZ"
FILES = "abcdefgh"
_SURROUNDINGS = " \t\r\n\"'\ufeff"


def bits(cells: int) -> Iterator[int]:
    """The numbers of the bits that are set, lowest first."""
    while cells:
        yield (cells & -cells).bit_length() - 1
        cells &= cells - 1


def square_name(bit: int) -> str:
    """Bit 0 is `a1`, and there are eight bits to a row."""
    return f"{FILES[bit % 8]}{bit // 8 + 1}"


class MnkBoard(Rules):
    """The board, and its text. A state is each seat's cells as bits, then the seat to move."""

    def __init__(
        self, rows: int, columns: int, in_a_row: int, markers: int, after_placing: str, first: int
    ) -> None:
        self.rows, self.columns, self.in_a_row = rows, columns, in_a_row
        self.markers, self.after_placing = markers, after_placing
        self.first = first
        self.native = core.Mnk(rows, columns, in_a_row, self.players, markers, after_placing)

    def winners(self, state: Sequence[int]) -> list[int]:
        return [seat for seat in range(self.players) if self.native.has_row(state[seat])]

    def markers_move(self, state: Sequence[int]) -> bool:
        """Whether every marker is down, in a game that goes on after that."""
        all_down = all(marks.bit_count() == self.markers for marks in state[: self.players])
        has_room = self.markers * self.players < self.rows * self.columns
        return all_down and has_room and self.after_placing != "draw"

    def _letter_rows(self, state: State) -> list[str]:
        letters = ["."] * 64
        for letter, marks in zip(LETTERS, state[:-1], strict=False):
            for bit in bits(marks):
                letters[bit] = letter
        return ["".join(letters[8 * row :][: self.columns]) for row in reversed(range(self.rows))]

    def format(self, state: State) -> str:
        text = "/".join(self._letter_rows(state))
        needs_seat = self.markers_move(state) and not self.winners(state)
        return f"{text} {state[-1]}" if needs_seat else text

    def parse(self, text: str) -> State:
        rows, stated = self._split(text)
        marks = self._read_marks(rows)
        self._check_counts(marks)
        turn = self._turn_shown(marks)
        if stated is not None and turn is not None and stated != turn:
            raise ValueError(
                f"the rows show that it is {LETTERS[turn]}'s turn, not {LETTERS[stated]}'s"
            )
        if (turn := stated if turn is None else turn) is None:
            raise ValueError(
                "every marker is down, so add the seat to move after a space: "
                f"{listed(range(self.players))}"
            )
        return (*marks, turn)

    def _split(self, text: str) -> tuple[list[str], int | None]:
        """The rows, and the seat that follows them."""
        lines = re.split(r"\s*/\s*|\s*[\r\n]\s*", text.strip(_SURROUNDINGS).upper())
        rows = ["".join(line.split()) for line in lines]
        *cells, last_word = lines[-1].split() or [""]
        if len("".join(cells)) != self.columns:
            return rows, None
        rows[-1] = "".join(cells)
        for seat in range(self.players):
            if last_word in (str(seat), LETTERS[seat]):
                return rows, seat
        seats = listed(f"{seat} ({LETTERS[seat]})" for seat in range(self.players))
        raise ValueError(f"the seat to move is one of {seats}, not {quoted(last_word)}")

    def _read_marks(self, rows: Sequence[str]) -> list[int]:
        if len(rows) != self.rows:
            raise ValueError(f"expected {self.rows} rows with / between them, not {len(rows)}")
        letters = LETTERS[: self.players]
        marks = [0] * self.players
        for rank, row in enumerate(reversed(rows)):
            if len(row) != self.columns:
                raise ValueError(f"row {rank + 1} has {len(row)} squares, not {self.columns}")
            for bit, letter in enumerate(row, start=8 * rank):
                if letter in letters:
                    marks[letters.index(letter)] |= 1 << bit
                elif letter != ".":
                    raise ValueError(
                        f"{square_name(bit)} holds {letter!r}, not {listed(letters)} or a dot"
                    )
        return marks

    def _check_counts(self, marks: Sequence[int]) -> None:
        counts = [cells.bit_count() for cells in marks]
        for letter, count in zip(LETTERS, counts, strict=False):
            if count > self.markers:
                raise ValueError(
                    f"{letter} has {count} markers, but a player has only {self.markers}"
                )
        if len(owners := self.winners(marks)) > 1:
            raise ValueError(
                f"{LETTERS[owners[0]]} and {LETTERS[owners[1]]} both have {self.in_a_row} "
                "in a row, but the first row ends the game"
            )
        in_order = counts[self.first :] + counts[: self.first]
        if in_order != sorted(in_order, reverse=True) or in_order[0] - in_order[-1] > 1:
            tally = listed(f"{LETTERS[seat]} has {count}" for seat, count in enumerate(counts))
            raise ValueError(
                f"the players take turns and {LETTERS[self.first]} goes first, but {tally}"
            )

    def _turn_shown(self, marks: Sequence[int]) -> int | None:
        """The seat to move, if the rows tell it. Refuses a row that no last move can have made."""
        after_last_placing = (self.first + sum(marks).bit_count()) % self.players
        moving = self.markers_move(marks)
        if not (owners := self.winners(marks)):
            return None if moving else after_last_placing
        (winner,) = owners
        turn, own, has_row = (winner + 1) % self.players, marks[winner], self.native.has_row
        if not moving and turn != after_last_placing:
            raise ValueError(f"{LETTERS[winner]} has a row, but play went on after it was made")
        empty = self.native.cells & ~sum(marks)
        for last in bits(own):
            rest = own ^ 1 << last
            origins = bits(self.native.destinations(last, empty) if moving else 0)
            was_placed = turn == after_last_placing and not has_row(rest)
            if was_placed or any(not has_row(rest | 1 << origin) for origin in origins):
                return turn
        raise ValueError(
            f"no single move can have given {LETTERS[winner]} the winning position shown"
        )
