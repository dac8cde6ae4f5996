"""Spin a Heart."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, ClassVar

from gamechest.builtin.dice.figures import heart
from gamechest.builtin.dice.sheets import PaperRace
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Field, Marks
from gamechest.builtin.parts.luck import BoardGame, SpinnerGame
from gamechest.builtin.parts.race import RaceState
from gamechest.builtin.parts.spinner import COLOURS, LARGEST_NUMBER
from gamechest.core.structure import End, Step
from gamechest.render import drawing
from gamechest.render.drawing import moved


class SpinAHeart(SpinnerGame, BoardGame, PaperRace):
    """Each colour owns two numbered hearts. On your turn, spin once and read point 1 on the
    second circle. If that is the number of an empty heart of yours, put a marker on it. Fill both
    of your hearts first to win.
    """

    id = "spin-a-heart"
    title = "Spin a Heart"
    assumptions = (
        "Only yellow's hearts, 2 and 4, are known. Red has 1 and 3, blue 2 and 3, and green 1 "
        "and 4; board= replaces them.",
    )
    default_board: ClassVar = {"red": [1, 3], "blue": [2, 3], "yellow": [2, 4], "green": [1, 4]}
    player_counts = range(2, 5)
    lanes_name = "hearts"
    sheet_size = (150, 72)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._numbers = [number for number, _ in self.rolls]
        self._hearts = []
        for colour in self.seat_names():
            if colour not in self.board:
                raise ValueError(f"board needs the entry {colour} for {self.players} players")
            for number in set(self.board[colour]) - set(self._numbers):
                raise ValueError(
                    f"board.{colour} can't be finished: the spinner's second circle has no {number}"
                )
            self._hearts.append(sum(map(self._bit, self.board[colour])))

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, list[int]]:
        board = {}
        for colour, hearts in entry.table(COLOURS[:2], COLOURS[2:]).items():
            board[colour] = sorted({each.number(0, LARGEST_NUMBER) for each in hearts.items(2, 2)})
            if len(board[colour]) < 2:
                hearts.refuse("must be two different numbers")
        return board

    def _bit(self, number: int) -> int:
        return 1 << self._numbers.index(number)

    def lane_after(self, seat: int, lane: int, outcome: int) -> Step:
        return Step(lane | self._bit(outcome) & self._hearts[seat])

    def lane_end(self, seat: int, lane: int) -> End | None:
        return End.FINISHED if lane == self._hearts[seat] else None

    def lane_kind(self, seat: int) -> Hashable:
        return self._hearts[seat]

    def lane_field(self) -> Field:
        return Marks(self._numbers)

    def check(self, state: RaceState) -> None:
        for colour, lane, hearts in zip(self.seat_names(), state.lanes, self._hearts, strict=True):
            if lane & ~hearts:
                raise ValueError(f"{colour}'s hearts are {self.lane_field().write(hearts)}")
        super().check(state)

    def _filled(self, state: RaceState, seat: int) -> list[tuple[int, bool]]:
        numbers = self.board[COLOURS[seat]]
        return [(number, bool(state.lanes[seat] & self._bit(number))) for number in numbers]

    def sheet_text(self, state: RaceState, seat: int) -> str:
        hearts = self._filled(state, seat)
        return " ".join(f"({number})" if full else f" {number} " for number, full in hearts)

    def sheet_picture(self, state: RaceState, seat: int) -> Iterator[str]:
        for x, (number, full) in zip((41, 109), self._filled(state, seat), strict=True):
            yield moved(x, 34, heart(self.paint(seat)), scale=2.4)
            if full:
                yield drawing.marker(x, 34, "black", 13, number)
            else:
                ink = drawing.ink_on(COLOURS[seat])
                yield drawing.text(x, 34, number, 20, fill=ink)
