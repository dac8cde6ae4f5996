"""The rules of Come and Go."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gamechest.builtin.dice.sheets import SheetGame
from gamechest.builtin.parts.dice import DICE_TOTAL
from gamechest.builtin.parts.fields import Each, Field, Marks, Number
from gamechest.builtin.parts.luck import replaced
from gamechest.core.position import Move
from gamechest.render import drawing

HAND = 5
NUMBERS = (3, 4, 5, 6, 8, 9, 10, 11)
BITS = {number: 1 << at for at, number in enumerate(NUMBERS)}


class State(NamedTuple):
    seat: int | None
    hands: tuple[int, ...]
    covered: int = 0
    centre: int = 0


class ComeAndGoRules(SheetGame):
    """Everyone holds five markers. The paper has a ring of the numbers 3 to 11, with 7 in its
    centre. Roll two dice: if the total's place on the ring is bare, put one of your markers on
    it, and if it has a marker, take that. A 2 or a 12 sends one of yours to the centre, and a 7
    collects everything there. The game is over as soon as a hand is empty or the paper is bare
    again, and the fullest hand wins.
    """

    id = "come-and-go"
    title = "Come and Go"
    assumptions = (
        "A 2 or 12 adds to the centre however many markers are there.",
        "A 7 with the centre bare puts a marker there.",
        "The paper is bare only when the centre is too.",
        "Equal top hands share the win.",
    )
    rolls = DICE_TOTAL
    sheet_size = (130, 60)
    table_size = (230, 230)

    def start(self) -> State:
        return State(self.first, (HAND,) * self.players)

    def after(self, state: Any, move: Move) -> State:
        seat, hands, covered, centre = state
        if move in BITS:
            taken = 1 if covered & BITS[move] else -1
            covered ^= BITS[move]
        else:
            taken = centre if move == 7 and centre else -1
            centre -= taken
        hands = replaced(hands, seat, hands[seat] + taken)
        goes_on = hands[seat] and (covered or centre)
        return State((seat + 1) % self.players if goes_on else None, hands, covered, centre)

    def scores(self, state: State) -> tuple[int, ...]:
        return state.hands

    def fields(self) -> Mapping[str, Field]:
        markers = Number(0, HAND * self.players)
        return {
            "seat": self.seat_field(),
            "hands": Each(markers, self.players),
            "covered": Marks(NUMBERS),
            "centre": markers,
        }

    def check(self, state: State) -> None:
        on_paper = state.covered.bit_count() + state.centre
        if (markers := sum(state.hands) + on_paper) != HAND * self.players:
            raise ValueError(f"there must be {HAND * self.players} markers in all, not {markers}")
        empty_hands = state.hands.count(0)
        if empty_hands > (1 if on_paper else 0):
            raise ValueError("the game ends when the first hand puts down its last marker")
        if state != self.start():
            self.check_end(state, bool(empty_hands or not on_paper), "a hand or the paper is empty")

    def table_text(self, state: State) -> list[str]:
        ring = (
            f"({number})" if state.covered & bit else f" {number} " for number, bit in BITS.items()
        )
        return ["".join(ring) + f"   on 7: {state.centre}"]

    def table_picture(self, state: State) -> Iterator[str]:
        yield drawing.circle(115, 115, 112)
        yield drawing.circle(115, 115, 42, stroke=drawing.FAINT)
        yield drawing.text(115, 115, 7, 24)
        for at in range(state.centre):
            yield drawing.marker(*drawing.polar(115, 115, 29, at / max(state.centre, 8)), "orange")
        for at, (number, bit) in enumerate(BITS.items()):
            x, y = drawing.polar(115, 115, 84, (at + 0.5) / len(NUMBERS))
            if state.covered & bit:
                yield drawing.marker(x, y, "orange", 16)
            yield drawing.text(x, y, number, 19)

    def sheet_text(self, state: State, seat: int) -> str:
        return f"{state.hands[seat]:2} {'o' * state.hands[seat]}"

    def sheet_picture(self, state: State, seat: int) -> Iterator[str]:
        for at in range(state.hands[seat]):
            yield drawing.marker(17 + 16 * (at % 7), 12 + 17 * (at // 7), "orange", 7)
