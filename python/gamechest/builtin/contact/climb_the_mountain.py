"""Climb the Mountain."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.contact.mountain import (
    START,
    Circle,
    mountain_diagram,
    mountain_picture,
    rows_of,
)
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Maybe, Number, OneOf, Record
from gamechest.builtin.parts.finishing import places_on_the_way
from gamechest.builtin.parts.luck import BoardGame, Drawn, SpinnerGame, replaced
from gamechest.builtin.parts.spinner import DIRECTIONS, Spin
from gamechest.core.position import CHANCE, Move

CHOICES = ("left-front", "left-back", "right-front", "right-back")
_HIGHEST = 12


class Steps(NamedTuple):
    """What a spin offers in each direction."""

    front: int
    left: int
    back: int
    right: int

    def __str__(self) -> str:
        return "-".join(f"{name}{steps}" for name, steps in zip(self._fields, self, strict=True))


class State(NamedTuple):
    """With a `spin`, the seat has a choice to make."""

    seat: int | None
    circles: tuple[Circle, ...]
    spin: Steps | None = None


class ClimbTheMountain(SpinnerGame, BoardGame):
    """A spin shows a number of steps for each of four directions. Choose left or right, and front
    (downhill) or back (uphill), and go both distances in full. You must end on the mountain and
    on no other marker. The first to stop on the summit wins.
    """

    id = "climb-the-mountain"
    title = "Climb the Mountain"
    assumptions = (
        "The mountain is a reconstruction, four steps high and nine wide; board= sets its height.",
        "Only the end of a move must be on the mountain. START holds any number of markers.",
        "A player must take a choice if there is one, and otherwise stays.",
    )
    default_board: ClassVar = {"height": 4}

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.height: int = self.board["height"]
        self.top = Circle(0, self.height)
        self._ends = {
            circle: {spin: self._choices(circle, spin) for spin, _ in self.rolls}
            for row in rows_of(self.height)
            for circle in row
        }
        self._places = places_on_the_way(
            START,
            lambda circle: [end for ends in self._ends[circle].values() for end in ends.values()],
            lambda circle: circle == self.top,
            lambda circle: f"circle {circle.x}:{circle.y}",
        )

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        return {"height": entry.table(["height"])["height"].number(1, _HIGHEST)}

    def reading(self, spin: Spin) -> Steps:
        numbers = {sector.direction: sector.largest_number for sector in spin}
        if len(numbers) < len(DIRECTIONS):
            shown = ", ".join(sector.direction for sector in spin)
            raise ValueError(
                f"spinner must put one point on each direction, but one spin shows {shown}"
            )
        return Steps(*(numbers[direction] for direction in DIRECTIONS))

    def _choices(self, circle: Circle, spin: Steps) -> dict[str, Circle]:
        """Where each choice that stays on the mountain ends."""
        ends = [
            Circle(circle.x + across, circle.y + up)
            for across in (-spin.left, spin.right)
            for up in (-spin.front, spin.back)
        ]
        pairs = zip(CHOICES, ends, strict=True)
        return {choice: end for choice, end in pairs if 0 <= end.y <= self.height - abs(end.x)}

    def start(self) -> State:
        return State(self.first, (START,) * self.players)

    def turn(self, state: State) -> int | None:
        return CHANCE if state.spin is None and state.seat is not None else state.seat

    def moves(self, state: Any) -> list[str]:
        seat, circles, spin = state
        own = circles[seat]
        ends = self._ends[own][spin].items()
        return [choice for choice, end in ends if end not in circles or end in (own, START)]

    def after(self, state: Any, move: Any) -> State:
        seat, circles, spin = state
        if spin is None:
            if self.moves(choosing := State(seat, circles, move)):
                return choosing
        else:
            circles = replaced(circles, seat, self._ends[circles[seat]][spin][move])
        return State(None if circles[seat] == self.top else (seat + 1) % self.players, circles)

    def winners(self, state: State) -> Iterable[int]:
        return [state.circles.index(self.top)]

    def all_moves(self) -> list[Move]:
        return [*CHOICES, *super().all_moves()]

    def read_move(self, state: State, text: str) -> Move | None:
        """Directions are read in any order: `BACK and LEFT`, or `L1 F0 R2 B2` for a spin."""
        numbered = re.findall(r"\b([flbr])[a-z]*\s*([0-9]{1,2})\b", text.casefold())
        if len(numbered) == len(steps := dict(numbered)) == len(DIRECTIONS):
            return Steps(*(int(steps[letter]) for letter in "flbr"))
        words = set(re.findall(r"\w+", text.casefold())) - {"and"}
        return next((choice for choice in CHOICES if set(choice.split("-")) == words), None)

    def fields(self) -> Mapping[str, Field]:
        circle = Record(Circle, x=Number(-self.height, self.height), y=Number(0, self.height))
        return {
            "seat": self.seat_field(),
            "circles": Each(circle, self.players),
            "spin": Maybe(OneOf(spin for spin, _ in self.rolls)),
        }

    def check(self, state: State) -> None:
        for circle in state.circles:
            if circle not in self._places:
                raise ValueError(f"no marker can get to {circle.x}:{circle.y}")
            if circle != START and state.circles.count(circle) > 1:
                raise ValueError(f"two markers are on {circle.x}:{circle.y}")
        self.check_end(state, self.top in state.circles, "a marker is on the top")
        if state.spin is not None and (state.seat is None or not self.moves(state)):
            raise ValueError(f"the spin {state.spin} leaves nothing to choose")

    def task(self, state: State) -> str:
        if state.spin is None:
            return "spin"
        front, left, back, right = state.spin
        return f"go left {left} or right {right}, and front {front} or back {back}"

    def board_text(self, state: State) -> str:
        return mountain_diagram(self.height, state.circles, self.seat_names())

    def board_picture(self, state: State) -> Drawn:
        return mountain_picture(self.height, state.circles, self.seat_names())

    def state_count(self, state: State) -> float:
        return self.players * (len(self.rolls) + 1) * math.pow(len(self._places), self.players)

    @cached_property
    def _prospects(self) -> dict[Circle, float]:
        """For a climber alone, the expected 0.8 ** turns to the top, with the best choices."""
        prospects = {circle: float(circle == self.top) for circle in self._ends}
        for _ in range(80):
            for circle in sorted(self._places - {self.top}):
                ends = self._ends[circle]
                prospects[circle] = 0.8 * sum(
                    float(chance) * max(prospects[end] for end in ends[spin].values() or [circle])
                    for spin, chance in self.rolls
                )
        return prospects

    def heuristic(self, state: State) -> list[float]:
        prospects = [self._prospects[circle] for circle in state.circles]
        total = sum(prospects)
        return [prospect / total for prospect in prospects]
