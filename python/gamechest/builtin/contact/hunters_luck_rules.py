"""The rules of Hunter's Luck."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Number
from gamechest.builtin.parts.finishing import places_on_the_way
from gamechest.builtin.parts.luck import (
    Drawn,
    SpinnerGame,
    next_to_play,
    replaced,
)
from gamechest.builtin.parts.scenery import GRASS, Scene, trees
from gamechest.builtin.parts.track import TrackBoard
from gamechest.builtin.parts.track_pictures import Look
from gamechest.core.position import Move
from gamechest.render import drawing

ANIMALS = {"squirrel": 2, "rabbit": 3, "deer": 4, "fox": 5, "bear": 6}


class State(NamedTuple):
    seat: int | None
    spaces: tuple[int, ...]
    points: tuple[int, ...]


class HuntersLuckRules(SpinnerGame, TrackBoard):
    """Spin once a turn and advance by the number under point 1 on the second circle. Landing on
    an animal scores for everyone on its space: squirrel 2, rabbit 3, deer 4, fox 5, bear 6.
    Landing on another hunter earns another spin. Leaving the trail takes an exact spin, and when
    all have left, the highest score wins.
    """

    id = "hunters-luck"
    title = "Hunter's Luck"
    assumptions = (
        "The trail is a reconstruction: 30 spaces with eight animals; board= replaces it.",
        "A spin of 0, or one that overshoots, is no landing.",
        "Hunters don't meet at the end of the trail, and those who have left it are skipped.",
        "Equal top scores share the win.",
    )
    default_board: ClassVar = {
        "length": 30,
        "squirrel": [3, 16],
        "rabbit": [6, 21],
        "deer": [10, 24],
        "fox": [13],
        "bear": [27],
    }
    scene = Scene("OUT", GRASS, trees, across=8, step=52)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.animals = {space: name for name in ANIMALS for space in self.board[name]}
        self.worth = [ANIMALS.get(self.animals.get(at, ""), 0) for at in range(self.length + 1)]
        self.places = places_on_the_way(
            0,
            lambda space: [space + spin for spin, _ in self.rolls if space + spin <= self.length],
            lambda space: space == self.length,
            lambda space: f"space {space}",
        )

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        board, taken = super().read_board(entry), set[int]()
        for name in ANIMALS:
            if twice := taken.intersection(board[name]):
                raise ValueError(
                    f"{entry.name}.{name} has space {min(twice)}, where there is another animal"
                )
            taken.update(board[name])
        return board

    def start(self) -> State:
        return State(self.first, (0,) * self.players, (0,) * self.players)

    def after(self, state: Any, move: Move) -> State:
        seat, spaces, points = state
        space = spaces[seat] + move
        if move and space <= self.length:
            meets = space in spaces and space < self.length
            spaces = replaced(spaces, seat, space)
            if worth := self.worth[space]:
                pairs = zip(points, spaces, strict=True)
                points = tuple(score + worth * (at == space) for score, at in pairs)
            if meets:
                return State(seat, spaces, points)
        if min(spaces) == self.length:
            return State(None, spaces, points)
        gone = sum(1 << each for each, at in enumerate(spaces) if at == self.length)
        return State(next_to_play(seat, 0, self.players, gone)[0], spaces, points)

    def reduced(self, state: State) -> State:
        """Only the leads matter."""
        least = min(state.points)
        return State(state.seat, state.spaces, tuple([each - least for each in state.points]))

    def landings(self, state: Any, move: Move) -> list[tuple[int, int]]:
        space = state.spaces[state.seat] + move
        return [(state.seat, space)] if move and space <= self.length else []

    def ends_turn(self, state: State, move: Move, following: State) -> bool:
        landed = self.landings(state, move)
        return not any(space in state.spaces and space < self.length for _, space in landed)

    def scores(self, state: State) -> tuple[int, ...]:
        return state.points

    def fields(self) -> Mapping[str, Field]:
        return {
            "seat": self.seat_field(),
            "spaces": Each(Number(0, self.length), self.players),
            "points": Each(Number(0, self.players * sum(self.worth)), self.players),
        }

    def check(self, state: State) -> None:
        self.check_end(state, min(state.spaces) == self.length, "every hunter is out")
        if state.seat is not None and state.spaces[state.seat] == self.length:
            raise ValueError(f"seat {state.seat} is out, and spins no more")
        for seat, space in enumerate(state.spaces):
            if space not in self.places:
                raise ValueError(f"no spins lead to space {space}")
            if state.points[seat] > self.players * sum(self.worth[: space + 1]):
                raise ValueError(
                    f"seat {seat} can't have {state.points[seat]} points by space {space}"
                )

    def looks(self) -> dict[int, Look]:
        return {
            space: Look(str(ANIMALS[name]), name, "#d9a066", f"{name} {ANIMALS[name]}")
            for space, name in self.animals.items()
        }

    def spaces(self, state: State) -> tuple[int, ...]:
        return state.spaces

    def note(self, state: State, seat: int) -> str:
        return f"({state.points[seat]} points)"

    def board_picture(self, state: State) -> Drawn:
        width, height, parts = super().board_picture(state)
        for seat, name in enumerate(self.seat_names()):
            x, y = 26 + 104 * seat, height + 10
            points = drawing.text(x + 15, y, f"{state.points[seat]} points", text_anchor="start")
            parts += [drawing.marker(x, y, name), points]
        return max(width, 420), height + 30, parts

    def state_count(self, state: State) -> float:
        return self.players * math.prod(
            (self.length - space + 1) * (1 + sum(self.worth[space + 1 :]) / 3)
            for space in state.spaces
        )
