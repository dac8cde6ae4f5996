"""Reading a position of tic-tac-toe or goban, and refusing one that can't occur."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, TypeAlias

from gamechest.core.checks import listed, quoted

State: TypeAlias = tuple[int, ...]

LETTERS = "XOYZ"
FILES = "abcdefgh"
_SURROUNDINGS = " \t\r\n\"'\ufeff"


class MnkSetup(Protocol):
    """What reading a position needs to know of the rules."""

    rows: int
    columns: int
    in_a_row: int
    markers: int
    players: int
    first: int
    native: Any

    def markers_move(self, state: Sequence[int]) -> bool: ...


def bits(cells: int) -> Iterator[int]:
    """The numbers of the bits that are set, lowest first."""
    while cells:
        yield (cells & -cells).bit_length() - 1
        cells &= cells - 1


def square_name(bit: int) -> str:
    """Bit 0 is `a1`, and there are eight bits to a row."""
    return f"{FILES[bit % 8]}{bit // 8 + 1}"


def read_state(rules: MnkSetup, text: str) -> State:
    """The state that a text means. Raises `ValueError` with the reason if there is none."""
    rows, stated = _split(rules, text)
    marks = _read_marks(rules, rows)
    _check_counts(rules, marks)
    turn = _turn_shown(rules, marks)
    if stated is not None and turn is not None and stated != turn:
        raise ValueError(
            f"the rows show that it is {LETTERS[turn]}'s turn, not {LETTERS[stated]}'s"
        )
    if (turn := stated if turn is None else turn) is None:
        raise ValueError(
            "every marker is down, so add the seat to move after a space: "
            f"{listed(range(rules.players))}"
        )
    return (*marks, turn)


def _split(rules: MnkSetup, text: str) -> tuple[list[str], int | None]:
    """The rows, and the seat that follows them."""
    lines = re.split(r"\s*/\s*|\s*[\r\n]\s*", text.strip(_SURROUNDINGS).upper())
    rows = ["".join(line.split()) for line in lines]
    *cells, last_word = lines[-1].split() or [""]
    if len("".join(cells)) != rules.columns:
        return rows, None
    rows[-1] = "".join(cells)
    for seat in range(rules.players):
        if last_word in (str(seat), LETTERS[seat]):
            return rows, seat
    seats = listed(f"{seat} ({LETTERS[seat]})" for seat in range(rules.players))
    raise ValueError(f"the seat to move is one of {seats}, not {quoted(last_word)}")


def _read_marks(rules: MnkSetup, rows: Sequence[str]) -> list[int]:
    if len(rows) != rules.rows:
        raise ValueError(f"expected {rules.rows} rows with / between them, not {len(rows)}")
    letters = LETTERS[: rules.players]
    marks = [0] * rules.players
    for rank, row in enumerate(reversed(rows)):
        if len(row) != rules.columns:
            raise ValueError(f"row {rank + 1} has {len(row)} squares, not {rules.columns}")
        for bit, letter in enumerate(row, start=8 * rank):
            if letter in letters:
                marks[letters.index(letter)] |= 1 << bit
            elif letter != ".":
                raise ValueError(
                    f"{square_name(bit)} holds {letter!r}, not {listed(letters)} or a dot"
                )
    return marks


def _check_counts(rules: MnkSetup, marks: Sequence[int]) -> None:
    counts = [cells.bit_count() for cells in marks]
    for letter, count in zip(LETTERS, counts, strict=False):
        if count > rules.markers:
            raise ValueError(f"{letter} has {count} markers, but a player has only {rules.markers}")
    if len(owners := _row_owners(rules, marks)) > 1:
        raise ValueError(
            f"{LETTERS[owners[0]]} and {LETTERS[owners[1]]} both have {rules.in_a_row} in a row, "
            "but the first row ends the game"
        )
    in_order = counts[rules.first :] + counts[: rules.first]
    if in_order != sorted(in_order, reverse=True) or in_order[0] - in_order[-1] > 1:
        tally = listed(f"{LETTERS[seat]} has {count}" for seat, count in enumerate(counts))
        raise ValueError(
            f"the players take turns and {LETTERS[rules.first]} goes first, but {tally}"
        )


def _row_owners(rules: MnkSetup, marks: Sequence[int]) -> list[int]:
    return [seat for seat, cells in enumerate(marks) if rules.native.has_row(cells)]


def _turn_shown(rules: MnkSetup, marks: Sequence[int]) -> int | None:
    """The seat to move, if the rows tell it. Refuses a row that the last move can't have made."""
    after_last_placing = (rules.first + sum(marks).bit_count()) % rules.players
    moving = rules.markers_move(marks)
    if not (owners := _row_owners(rules, marks)):
        return None if moving else after_last_placing
    (winner,) = owners
    turn, own, has_row = (winner + 1) % rules.players, marks[winner], rules.native.has_row
    if not moving and turn != after_last_placing:
        raise ValueError(f"{LETTERS[winner]} has a row, but play went on after it was made")
    empty = rules.native.cells & ~sum(marks)
    for last in bits(own):
        rest = own ^ 1 << last
        origins = bits(rules.native.destinations(last, empty) if moving else 0)
        was_placed = turn == after_last_placing and not has_row(rest)
        if was_placed or any(not has_row(rest | 1 << origin) for origin in origins):
            return turn
    raise ValueError(f"no single move can have given {LETTERS[winner]} the winning position shown")
