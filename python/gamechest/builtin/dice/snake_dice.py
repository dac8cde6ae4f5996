"""Snake Dice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from gamechest.builtin.dice.figures import snake
from gamechest.builtin.dice.sheets import PaperRace
from gamechest.builtin.parts.dice import DICE_TOTAL
from gamechest.builtin.parts.fields import Field, Marks, Number, Record
from gamechest.builtin.parts.luck import FIRST_ASSUMPTION
from gamechest.builtin.parts.race import RaceState
from gamechest.core.structure import End, Step, Then
from gamechest.render import drawing

NUMBERS = (2, 3, 4, 5, 6, 8, 9, 10, 11, 12)
FATAL_SNAKES = 7
_BITS = {number: 1 << at for at, number in enumerate(NUMBERS)}
_ALL_CROSSED = sum(_BITS.values())


class Sheet(NamedTuple):
    crossed: int
    snakes: int


class SnakeDice(PaperRace):
    """Your sheet lists every total of two dice but 7. Roll, cross the total off, and keep rolling
    for as long as the totals are new. A total that you already have ends your turn. So does a 7,
    which also earns you a snake, and your seventh snake puts you out. The first clear sheet wins.
    """

    id = "snake-dice"
    title = "Snake Dice"
    assumptions = (
        "A player who outlasts the others must still clear the sheet.",
        "Nobody wins if everyone goes out.",
        FIRST_ASSUMPTION,
    )
    rolls = DICE_TOTAL
    lanes_name = "sheets"
    sheet_size = (276, 70)

    def lane_start(self, seat: int) -> Sheet:
        return Sheet(0, 0)

    def lane_after(self, seat: int, lane: Sheet, outcome: int) -> Step:
        if outcome == 7:
            return Step(Sheet(lane.crossed, lane.snakes + 1))
        if lane.crossed & _BITS[outcome]:
            return Step(lane)
        return Step(Sheet(lane.crossed | _BITS[outcome], lane.snakes), Then.AGAIN)

    def lane_end(self, seat: int, lane: Sheet) -> End | None:
        if lane.snakes == FATAL_SNAKES:
            return End.OUT
        return End.FINISHED if lane.crossed == _ALL_CROSSED else None

    def lane_field(self) -> Field:
        return Record(Sheet, crossed=Marks(NUMBERS), snakes=Number(0, FATAL_SNAKES))

    def check(self, state: RaceState) -> None:
        if (_ALL_CROSSED, FATAL_SNAKES) in state.lanes:
            raise ValueError("no sheet can be both cleared and out")
        super().check(state)

    def sheet_text(self, state: RaceState, seat: int) -> str:
        marks, snakes = state.lanes[seat]
        numbers = " ".join(f"{'x' if marks & bit else number:>2}" for number, bit in _BITS.items())
        return f"{numbers}  {'~' * snakes}{' out' if snakes == FATAL_SNAKES else ''}"

    def sheet_picture(self, state: RaceState, seat: int) -> Iterator[str]:
        marks, snakes = state.lanes[seat]
        for number, bit in _BITS.items():
            x = 21 + 26 * NUMBERS.index(number)
            yield drawing.text(x, 14, number, 14, opacity=0.45 if marks & bit else 1)
            if marks & bit:
                yield drawing.line((x - 6, 22), (x + 6, 6), stroke="red", stroke_width=2)
        for at in range(FATAL_SNAKES):
            yield snake(72 + 22 * at, 48, at < snakes)
        if snakes == FATAL_SNAKES:
            yield drawing.text(240, 48, "out", 13, font_weight="bold")
