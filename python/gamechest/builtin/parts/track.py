"""Games along a numbered track, from START at 0 to the goal at its length."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar

from gamechest.builtin.parts.dice import Chances
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.finishing import places_on_the_way
from gamechest.builtin.parts.heat_map import TrackGame
from gamechest.builtin.parts.luck import BoardGame, Drawn, SpinnerGame
from gamechest.builtin.parts.race import Race, RaceState
from gamechest.builtin.parts.scenery import Scene
from gamechest.builtin.parts.spinner import Spin
from gamechest.builtin.parts.track_pictures import (
    Layout,
    Look,
    markers_on,
    track_diagram,
    track_drawing,
)
from gamechest.core.checks import quoted
from gamechest.core.position import Move
from gamechest.core.structure import End, Step, Then
from gamechest.render import drawing

LONGEST_TRACK = 500
MISS_A_TURN, EXTRA_TURN = "miss a turn", "extra turn"
FINISHES = ("exact", "pass", "bounce")
"""A move past the goal is lost, or wins, or comes back by the spaces that are left over."""
_TROUBLE_FILLS = {"green": "#b5dc3c", "orange": "#f8b060"}
"""Paler than any marker."""
_THEN = {MISS_A_TURN: Then.MISS, EXTRA_TURN: Then.AGAIN}


def read_spaces(entry: Entry | None, least: int, most: int) -> list[int]:
    """A list of different spaces, in ascending order."""
    spaces: set[int] = set()
    for each in entry.items() if entry else ():
        if (space := each.number(least, most)) in spaces:
            each.refuse(f"names space {space} a second time")
        spaces.add(space)
    return sorted(spaces)


def read_by_space(entry: Entry | None, least: int, most: int) -> dict[int, Entry]:
    """A table whose keys are spaces, in ascending order."""
    found: dict[int, Entry] = {}
    for key, value in entry.pairs() if entry else ():
        if (space := key.number(least, most)) in found:
            value.refuse(f"names space {space} a second time")
        found[space] = value
    return dict(sorted(found.items()))


def _read_instruction(entry: Entry, length: int) -> int | str:
    if not isinstance(entry.value, str) or entry.value.strip().isdigit():
        return entry.number(0, length)
    try:
        word = entry.word(["start", *_THEN])
    except ValueError:
        entry.refuse(
            f"must be a space to go to, 'start', {MISS_A_TURN!r} or {EXTRA_TURN!r}, "
            f"not {quoted(entry.value)}"
        )
    return 0 if word == "start" else word


def read_track(entry: Entry, names: Iterable[str]) -> dict[str, Any]:
    """A `length`, and other entries: `white` for spaces with instructions, or lists of spaces."""
    others = [name for name in names if name != "length"]
    entries = entry.table(["length"], others)
    length = entries["length"].number(1, LONGEST_TRACK)
    board: dict[str, Any] = {"length": length}
    for name in others:
        if name == "white":
            spaces = read_by_space(entries.get(name), 1, length - 1).items()
            board[name] = {space: _read_instruction(each, length) for space, each in spaces}
        else:
            board[name] = read_spaces(entries.get(name), 1, length - 1)
    return board


class TrackBoard(BoardGame, TrackGame):
    """A game on one track, whose board has the entries that `default_board` has."""

    scene: ClassVar[Scene] = Scene()

    @cached_property
    def length(self) -> int:
        return int(self.board["length"])

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        return read_track(entry, cls.default_board)

    def spaces(self, state: Any) -> Sequence[int]:
        """Where each seat's marker is drawn, if it has just one."""
        return ()

    def note(self, state: Any, seat: int) -> str:
        """What the diagram says after a seat's space."""
        return ""

    def looks(self) -> dict[int, Look]:
        """How the special spaces are shown."""
        return {}

    def layout(self) -> Layout:
        return self.scene.layout(self.length)

    def spots(self, seat: int) -> list[tuple[drawing.Point, object]]:
        return [(point, space) for space, point in enumerate(self.layout().points)]

    def board_text(self, state: Any) -> str:
        names, spaces = self.seat_names(), enumerate(self.spaces(state))
        rows = [(names[seat], space, self.note(state, seat)) for seat, space in spaces]
        return track_diagram(self.length, self.looks(), rows)

    def board_picture(self, state: Any) -> Drawn:
        layout, paints = self.layout(), drawing.seat_paints(self.seat_names())
        track = track_drawing(layout, self.looks(), self.scene.goal, self.scene.road)
        markers = markers_on(layout.points, self.spaces(state), paints, is_numbered=True)
        parts, height = [*self.scene.backdrop(layout), track + markers], layout.height
        if key := {look.fill: look.meaning for look in self.looks().values() if not look.label}:
            parts.append(drawing.legend(layout.width / 2, height + 8, list(key.items())))
            height += 24
        return layout.width, height, parts


class TrackRace(TrackBoard, Race):
    """A race moved by one die, unless `lane_chances` and `spaces_moved` say otherwise."""

    finish = "pass"
    """One of `FINISHES`."""
    trouble: ClassVar[str | None] = None
    """The board's entry for the spaces that send a marker back."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        sent_back = dict.fromkeys(self.board.get(self.trouble, ()), 0)
        self.instructions: dict[int, int | str] = sent_back | self.board.get("white", {})
        self._places: dict[Any, set[Any]] = {}
        for seat in range(self.players):
            if (kind := self.lane_kind(seat)) not in self._places:
                self._places[kind] = self._places_of(seat)

    def spaces_moved(self, seat: int, space: int, outcome: Any) -> int:
        """How far a roll takes a marker: backward if negative."""
        return int(outcome)

    def _reached(self, seat: int, space: int, outcome: Move) -> int:
        """Where a roll takes a marker, before any instruction there."""
        reached = space + self.spaces_moved(seat, space, outcome)
        if reached > self.length:
            ends = {"exact": space, "pass": self.length, "bounce": 2 * self.length - reached}
            reached = ends[self.finish]
        return max(reached, 0)

    def lane_after(self, seat: int, lane: Any, outcome: Any) -> Step:
        if (space := self._reached(seat, lane, outcome)) == lane:
            return Step(lane)
        instruction = self.instructions.get(space, space)
        return (
            Step(instruction) if isinstance(instruction, int) else Step(space, _THEN[instruction])
        )

    def spaces_visited(self, seat: int, lane: Any, outcome: Any) -> Iterable[int]:
        """The space that a roll lands on, and the one that this sends the marker to."""
        if (space := self._reached(seat, lane, outcome)) == lane:
            return ()
        return {space, self.lane_after(seat, lane, outcome).lane}

    def landings(self, state: Any, move: Move) -> list[tuple[int, int]]:
        seat = state.seat
        return [(seat, space) for space in self.spaces_visited(seat, state.lanes[seat], move)]

    def lane_landings(self, seat: int, lane: Any) -> list[tuple[int, float]]:
        return [
            (space, float(chance))
            for outcome, chance in self.lane_chances(seat)
            for space in self.spaces_visited(seat, lane, outcome)
        ]

    def check(self, state: RaceState) -> None:
        super().check(state)
        for seat, lane in enumerate(state.lanes):
            if lane not in self._places[self.lane_kind(seat)]:
                raise ValueError(f"seat {seat} can never stay on {self.lane_field().write(lane)}")
            if state.resting >> seat & 1 and self.instructions.get(lane) != MISS_A_TURN:
                raise ValueError(f"seat {seat} is not on a space that costs a turn")

    def spaces(self, state: RaceState) -> Sequence[int]:
        return state.lanes

    def note(self, state: RaceState, seat: int) -> str:
        return "misses a turn" if state.resting >> seat & 1 else ""

    def looks(self) -> dict[int, Look]:
        looks = {}
        for space, instruction in self.instructions.items():
            if self.trouble is not None:
                looks[space] = Look("x", "back to START", _TROUBLE_FILLS[self.trouble])
            elif isinstance(instruction, int):
                sign = ">" if instruction > space else "<"
                looks[space] = Look(sign, f"go to {instruction}", "white", f"to {instruction}")
            else:
                sign, label = ("z", "miss") if instruction == MISS_A_TURN else ("+", "again")
                looks[space] = Look(sign, instruction, "white", label)
        return looks

    def _places_of(self, seat: int) -> set[Any]:
        return places_on_the_way(
            self.lane_start(seat),
            lambda lane: [step.lane for step, _ in self.lane_steps(seat, lane)],
            lambda lane: self.lane_end(seat, lane) is End.FINISHED,
            lambda lane: f"{self.seat_names()[seat]}'s space {self.lane_field().write(lane)}",
        )


class SpinnerTrackRace(SpinnerGame, TrackRace):
    """A race moved by point 1 on the second circle, unless `read_spin` says otherwise."""

    def read_spin(self, seat: int, spin: Spin) -> Move:
        """The outcome that a spin is for a seat."""
        return self.reading(spin)

    @cached_property
    def _chances(self) -> list[Chances]:
        return [self.spinner.chances(partial(self.read_spin, seat)) for seat in range(self.players)]

    def lane_chances(self, seat: int) -> Chances:
        return self._chances[seat]
