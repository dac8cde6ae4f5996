"""Ten Pins."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from gamechest.builtin.dice.rounds import RoundsGame
from gamechest.builtin.parts.dice import Chances, merged
from gamechest.builtin.parts.fields import Each, Field, Maybe, Number, OneOf
from gamechest.builtin.parts.luck import SpinnerGame, replaced
from gamechest.builtin.parts.spinner import Spin
from gamechest.core.structure import Draw, Tally
from gamechest.render import drawing

PINS = 10
_TRIANGLE = [(column - row / 2, row) for row in range(4) for column in range(row + 1)]


class State(NamedTuple):
    turns: int
    scores: tuple[int, ...]
    first_spin: int | None = None


class TenPins(SpinnerGame, RoundsGame):
    """Bowling with the spinner. A turn is two spins, read under point 1 on the smallest circle.
    Their sum is the number of pins knocked down, up to the ten that stand, and each pin is a
    point. The pins are set up again for every turn. The highest total after twenty rounds wins.
    """

    id = "ten-pins"
    title = "Ten Pins"
    assumptions = ("Equal top scores share the win.",)
    rounds = 20
    table_size = (160, 140)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._whole_turn = self._pins_after(self.rolls)

    def reading(self, spin: Spin) -> int:
        return spin.one.smallest_number

    def start(self) -> State:
        return State(0, (0,) * self.players)

    def after(self, state: State, move: int) -> State:
        turns, scores, first_spin = state
        if first_spin is None:
            return State(turns, scores, move)
        seat = self.seat_at(turns)
        return State(turns + 1, replaced(scores, seat, scores[seat] + min(first_spin + move, PINS)))

    def tallies(self, state: State) -> list[Tally]:
        tallies = []
        for seat, score in enumerate(state.scores):
            left = self.rounds - self.turns_taken(state.turns, seat)
            draws = [Draw(self._whole_turn, left, 2)]
            if state.first_spin is not None and seat == self.seat_at(state.turns):
                begun = Draw(self._pins_after(((state.first_spin, Fraction(1)),)))
                draws = [begun, Draw(self._whole_turn, left - 1, 2)]
            tallies.append(Tally(score, [draw for draw in draws if draw.times]))
        return tallies

    def _pins_after(self, first_spins: Chances) -> Chances:
        spins = product(first_spins, self.rolls)
        pins = merged((min(first + second, PINS), p * q) for (first, p), (second, q) in spins)
        return tuple(sorted(pins.items()))

    def fields(self) -> Mapping[str, Field]:
        return {
            "turns": self.turns_field(),
            "scores": Each(Number(0, PINS * self.rounds), self.players),
            "first_spin": Maybe(OneOf(self.all_moves())),
        }

    def check(self, state: State) -> None:
        if state.turns == self.last_turn and state.first_spin is not None:
            raise ValueError("nobody spins after the last turn")
        for seat, score in enumerate(state.scores):
            if score > (most := PINS * self.turns_taken(state.turns, seat)):
                raise ValueError(f"seat {seat} can have scored at most {most} by now")

    def task(self, state: State) -> str:
        return "spin" if state.first_spin is None else "spin again"

    def table_text(self, state: State) -> list[str]:
        pins = ["." if at < (state.first_spin or 0) else "o" for at in range(PINS)]
        rows = (pins[6:], pins[3:6], pins[1:3], pins[:1])
        return [" " * indent + " ".join(row) for indent, row in enumerate(rows)]

    def table_picture(self, state: State) -> Iterator[str]:
        for at, (column, row) in enumerate(_TRIANGLE):
            x, y = 80 + 40 * column, 122 - 34 * row
            yield drawing.circle(x, y, 17, "blue")
            if at >= (state.first_spin or 0):
                yield drawing.marker(x, y, ("red", "yellow", "green")[at % 3], 11)
