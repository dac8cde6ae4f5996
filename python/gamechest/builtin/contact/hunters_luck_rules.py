"""The rules of Hunter's Luck."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.parts import scenery
from gamechest.builtin.parts.dice import Chances
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Number
from gamechest.builtin.parts.finishing import places_on_the_way
from gamechest.builtin.parts.heat_map import TrackGame
from gamechest.builtin.parts.luck import BoardGame, SpinnerGame, highest, next_to_play, replaced
from gamechest.builtin.parts.spinner import SPINNER_ASSUMPTION
from gamechest.builtin.parts.track import LONGEST_TRACK, read_spaces
from gamechest.builtin.parts.track_pictures import (
    Layout,
    Look,
    track_diagram,
    track_drawing,
    winding,
)
from gamechest.core.position import CHANCE, Move
from gamechest.render import drawing
from gamechest.render.drawing import Picture

ANIMALS = {"squirrel": 2, "rabbit": 3, "deer": 4, "fox": 5, "bear": 6}


class State(NamedTuple):
    seat: int | None
    spaces: tuple[int, ...]
    points: tuple[int, ...]


class HuntersLuckRules(SpinnerGame, BoardGame, TrackGame):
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
        SPINNER_ASSUMPTION,
    )
    default_board: ClassVar[Mapping[str, Any]] = {
        "length": 30,
        "squirrel": [3, 16],
        "rabbit": [6, 21],
        "deer": [10, 24],
        "fox": [13],
        "bear": [27],
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.length: int = self.board["length"]
        self.animals = {space: name for name in ANIMALS for space in self.board[name]}
        self.worth = [ANIMALS.get(self.animals.get(at, ""), 0) for at in range(self.length + 1)]
        self.spins = self.spinner.second_circle()
        self.places = places_on_the_way(
            0,
            lambda space: [space + spin for spin, _ in self.spins if space + spin <= self.length],
            lambda space: space == self.length,
            lambda space: f"space {space}",
        )

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        entries = entry.table(["length"], ANIMALS)
        length = entries["length"].number(1, LONGEST_TRACK)
        board: dict[str, Any] = {"length": length}
        taken: set[int] = set()
        for name in ANIMALS:
            board[name] = read_spaces(entries.get(name), 1, length - 1)
            if twice := taken.intersection(board[name]):
                entries[name].refuse(f"has space {min(twice)}, where there is another animal")
            taken.update(board[name])
        return board

    def start(self) -> State:
        return State(self.first, (0,) * self.players, (0,) * self.players)

    def turn(self, state: State) -> int | None:
        return None if state.seat is None else CHANCE

    def chances(self, state: State) -> Chances:
        return self.spins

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

    def winners(self, state: State) -> Iterable[int]:
        return highest(state.points)

    def scores(self, state: State) -> tuple[int, ...]:
        return state.points

    def all_moves(self) -> list[Move]:
        return self.outcomes(self.spins)

    def fields(self) -> Mapping[str, Field]:
        return {
            "seat": self.seat_field(),
            "spaces": Each(Number(0, self.length), self.players),
            "points": Each(Number(0, self.players * sum(self.worth)), self.players),
        }

    def check(self, state: State) -> None:
        if (state.seat is None) != (min(state.spaces) == self.length):
            raise ValueError("seat must be none when every hunter is out, and only then")
        if state.seat is not None and state.spaces[state.seat] == self.length:
            raise ValueError(f"seat {state.seat} is out, and spins no more")
        for seat, space in enumerate(state.spaces):
            if space not in self.places:
                raise ValueError(f"no spins lead to space {space}")
            if state.points[seat] > self.players * sum(self.worth[: space + 1]):
                raise ValueError(
                    f"seat {seat} can't have {state.points[seat]} points by space {space}"
                )

    def _looks(self) -> dict[int, Look]:
        return {
            space: Look(str(ANIMALS[name]), name, "#d9a066", f"{name} {ANIMALS[name]}")
            for space, name in self.animals.items()
        }

    def diagram(self, state: State) -> str:
        notes = [f"({points} points)" for points in state.points]
        rows = list(zip(self.seat_names(), state.spaces, notes, strict=True))
        track = track_diagram(self.length, self._looks(), rows)
        return f"{track}\n{self.status(state, state.seat, 'spin')}"

    def _layout(self) -> Layout:
        return winding(self.length, 8, 52)._replace(goal="OUT")

    def spots(self, seat: int) -> list[tuple[drawing.Point, object]]:
        return [(point, space) for space, point in enumerate(self._layout().points)]

    def picture(self, state: State) -> Picture:
        layout, names = self._layout(), self.seat_names()
        parts = [
            scenery.ground(layout, scenery.GRASS),
            *scenery.between_rows(layout, scenery.tree),
            track_drawing(layout, self._looks(), state.spaces, names),
        ]
        for seat, name in enumerate(names):
            x, y = 26 + 104 * seat, layout.height + 10
            points = drawing.text(x + 15, y, f"{state.points[seat]} points", text_anchor="start")
            parts += [drawing.marker(x, y, name), points]
        caption = self.status(state, state.seat, "spin")
        return Picture(self.title, caption, max(layout.width, 420), layout.height + 30, parts)

    def state_count(self, state: State) -> float:
        return self.players * math.prod(
            (self.length - space + 1) * (1 + sum(self.worth[space + 1 :]) / 3)
            for space in state.spaces
        )
