"""Baa, Baa, Billy Goat."""

from __future__ import annotations

from gamechest.builtin.dice.figures import goat
from gamechest.builtin.dice.sheets import PaperRace
from gamechest.builtin.parts.race import RaceState
from gamechest.core.position import Move
from gamechest.core.structure import Step

NEEDED = (1, 2, 3, 3, 4, 4, 4, 4, 5, 6)
_PARTS = ("the body", "the head", "a horn", "a leg", "the whiskers", "the tail")


class BaaBaaBillyGoat(PaperRace):
    """Draw a goat, one roll of a die a turn. Its parts come in a fixed order, and each waits for
    its own number: 1 for the body, 2 for the head, 3 for each of two horns, 4 for each of four
    legs, 5 for the whiskers and 6 for the tail. The first whole goat wins.
    """

    id = "baa-baa-billy-goat"
    title = "Baa, Baa, Billy Goat"
    assumptions = ("Each horn and each leg needs a roll of its own.",)
    lanes_name = "parts"
    length = len(NEEDED)
    sheet_size = (130, 108)

    def lane_after(self, seat: int, lane: int, outcome: Move) -> Step:
        return Step(lane + 1 if outcome == NEEDED[lane] else lane)

    def sheet_text(self, state: RaceState, seat: int) -> str:
        drawn = state.lanes[seat]
        bar = ("#" * drawn).ljust(len(NEEDED), ".")
        if drawn == len(NEEDED):
            return f"{bar}  Baa, baa, Billy Goat!"
        return f"{bar}  needs a {NEEDED[drawn]} for {_PARTS[NEEDED[drawn] - 1]}"

    def sheet_picture(self, state: RaceState, seat: int) -> list[str]:
        return goat(state.lanes[seat])
