"""Ten Pins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from gamechest.builtin.dice.rounds import RoundsGame
from gamechest.builtin.parts.dice import Chances
from gamechest.builtin.parts.fields import Each, Field, Maybe, Number, OneOf
from gamechest.builtin.parts.luck import SpinnerGame, replaced
from gamechest.builtin.parts.spinner import SPINNER_ASSUMPTION
from gamechest.core.position import CHANCE, Move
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
    assumptions = (SPINNER_ASSUMPTION, "Equal top scores share the win.")
    rounds = 20
    action = "spin"
    table_size = (160, 140)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._spins = self.spinner.chances(lambda spin: spin.one.smallest_number)
        self._whole_turn = self._pins_after(self._spins)

    def start(self) -> State:
        return State(0, (0,) * self.players)

    def turn(self, state: State) -> int | None:
        return None if state.turns == self.last_turn else CHANCE

    def chances(self, state: State) -> Chances:
        return self._spins

    def after(self, state: State, move: Move) -> State:
        turns, scores, first_spin = state
        if first_spin is None:
            return State(turns, scores, move)
        seat = self.seat_at(turns)
        return State(turns + 1, replaced(scores, seat, scores[seat] + min(first_spin + move, PINS)))

    def scores(self, state: State) -> tuple[int, ...]:
        return state.scores

    def tallies(self, state: State) -> list[Tally]:
        tallies = []
        for seat, score in enumerate(state.scores):
            left = self.rounds - self.turns_taken(state.turns, seat)
            draws = []
            if state.first_spin is not None and seat == self.seat_at(state.turns):
                left -= 1
                draws.append(Draw(self._pins_after(((state.first_spin, Fraction(1)),))))
            tallies.append(
                Tally(score, [*draws, Draw(self._whole_turn, left, 2)] if left else draws)
            )
        return tallies

    def _pins_after(self, first_spins: Chances) -> Chances:
        pins: dict[int, Any] = Counter()
        for first, first_chance in first_spins:
            for second, chance in self._spins:
                pins[min(first + second, PINS)] += first_chance * chance
        return tuple(sorted(pins.items()))

    def all_moves(self) -> list[Move]:
        return self.outcomes(self._spins)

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
