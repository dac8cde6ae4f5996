"""The rules of Cover-Up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from gamechest.builtin.dice.figures import crossed
from gamechest.builtin.dice.rounds import RoundsGame
from gamechest.builtin.parts.dice import TWO_DICE, Roll
from gamechest.builtin.parts.fields import Each, Field, Marks, Maybe, OneOf
from gamechest.builtin.parts.luck import ANY_NUMBER, FIRST_ASSUMPTION, replaced
from gamechest.core.position import CHANCE, Move
from gamechest.render import drawing

NUMBERS = range(1, 10)
ROUNDS = 8
_HIGHEST_SPLIT = 11
_SETS = {
    "+".join(map(str, numbers)): numbers
    for size in range(1, 5)
    for numbers in combinations(NUMBERS, size)
    if sum(numbers) <= _HIGHEST_SPLIT
}
MASKS = {move: sum(1 << number - 1 for number in numbers) for move, numbers in _SETS.items()}
"""Each move, such as `1+3+4`, with a bit for each number that it covers."""


@cache
def covers(roll: Roll) -> tuple[str, ...]:
    """What a roll could cover on an empty sheet."""
    if roll.is_pair:
        return (str(roll.low),)
    return tuple(move for move, numbers in _SETS.items() if sum(numbers) == roll.total)


class State(NamedTuple):
    turns: int
    covered: tuple[int, ...]
    roll: Roll | None = None


class CoverUpRules(RoundsGame):
    """Your sheet has the numbers 1 to 9. Roll two dice and cover any open numbers, one or
    several, that add up to exactly their total. A pair is different: it covers only the number
    on its faces. If nothing fits, the turn is spent all the same. Whoever has covered the most
    numbers after eight rounds wins.
    """

    id = "cover-up"
    title = "Cover-Up"
    player_counts = ANY_NUMBER
    assumptions = (
        "A player who can cover something must.",
        "All eight rounds are played, even after a sheet is full.",
        "Equal top counts share the win. Alone, the aim is the highest count.",
        FIRST_ASSUMPTION,
    )
    rolls = TWO_DICE
    rounds = ROUNDS
    sheet_size = (236, 62)

    def start(self) -> State:
        return State(0, (0,) * self.players)

    def turn(self, state: State) -> int | None:
        if state.roll is not None:
            return self.seat_at(state.turns)
        return None if state.turns == self.last_turn else CHANCE

    def moves(self, state: Any) -> list[Move]:
        covered = state.covered[self.seat_at(state.turns)]
        return [move for move in covers(state.roll) if not covered & MASKS[move]]

    def after(self, state: State, move: Any) -> State:
        turns, covered, roll = state
        if roll is None:
            rolled = State(turns, covered, move)
            return rolled if self.moves(rolled) else State(turns + 1, covered)
        seat = self.seat_at(turns)
        return State(turns + 1, replaced(covered, seat, covered[seat] | MASKS[move]))

    def scores(self, state: State) -> list[int]:
        return [covered.bit_count() for covered in state.covered]

    def read_move(self, state: State, text: str) -> Move | None:
        """Numbers are read in any order, such as `3 1 4` or `cover 3,1,4`."""
        if state.roll is None:
            return super().read_move(state, text)
        numbers = text.casefold().strip().removeprefix("cover")
        if re.fullmatch(r"[-+,&()\[\]\s0-9]{1,40}", numbers):
            return "+".join(sorted(re.findall("[0-9]+", numbers))) or None
        return None

    def all_moves(self) -> list[Move]:
        return [*super().all_moves(), *MASKS]

    def state_count(self, state: State) -> float:
        count = 4.0
        for seat, covered in enumerate(state.covered):
            left = self.rounds - self.turns_taken(state.turns, seat)
            count *= min(2 ** (len(NUMBERS) - covered.bit_count()), 60**left)
        return count * (self.last_turn - state.turns)

    def fields(self) -> Mapping[str, Field]:
        return {
            "turns": self.turns_field(),
            "covered": Each(Marks(NUMBERS), self.players),
            "roll": Maybe(OneOf(roll for roll, _ in TWO_DICE)),
        }

    def check(self, state: State) -> None:
        if state.roll is not None and (state.turns == self.last_turn or not self.moves(state)):
            raise ValueError(f"the roll {state.roll} can cover nothing, so it can't be waiting")
        for seat, covered in enumerate(state.covered):
            taken = self.turns_taken(state.turns, seat)
            if sum(n for n in NUMBERS if covered >> n - 1 & 1) > _HIGHEST_SPLIT * taken:
                raise ValueError(f"seat {seat} can't have covered so much in {taken} turns")

    def task(self, state: State) -> str:
        return "roll" if state.roll is None else f"cover for {state.roll}"

    def sheet_text(self, state: State, seat: int) -> str:
        numbers = " ".join("#" if state.covered[seat] >> n - 1 & 1 else str(n) for n in NUMBERS)
        return f"{numbers} {super().sheet_text(state, seat)}"

    def sheet_picture(self, state: State, seat: int) -> Iterator[str]:
        for number in NUMBERS:
            x = 24 * number - 2
            yield drawing.rect(x - 12, 4, 24, 24) + drawing.rect(x - 12, 28, 24, 24)
            if state.covered[seat] >> number - 1 & 1:
                yield drawing.marker(x, 16, self.paint(seat), 10, number)
            else:
                yield drawing.text(x, 16, number, 15)
            if number <= self.turns_taken(state.turns, seat):
                yield crossed(x, 40, 6, "black")
