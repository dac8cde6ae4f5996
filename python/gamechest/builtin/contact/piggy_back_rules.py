"""The rules of Piggy Back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.contact.advancing import AdvancingGame
from gamechest.builtin.contact.piggy_back_pictures import track_layout, track_picture, track_text
from gamechest.builtin.contact.steps import Advance, placings_between, read_advance
from gamechest.builtin.parts.dice import DIE, Chances
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Maybe, Number
from gamechest.builtin.parts.luck import BoardGame, replaced
from gamechest.builtin.parts.track import LONGEST_TRACK
from gamechest.core.position import CHANCE, Move
from gamechest.core.structure import STATES_A_ROLL
from gamechest.render.drawing import Picture, Point, route_arrow

MARKERS = 6
TALLEST_STACK = 3


class State(NamedTuple):
    """`markers` has each seat's spaces in rising order."""

    seat: int | None
    markers: tuple[tuple[int, ...], ...]
    roll: int | None = None


class PiggyBackRules(BoardGame, AdvancingGame):
    """Bring six markers along one shared track. Roll a die, then start one marker or advance one
    of your spaces by that many. Landing on your own colour builds a stack of up to three, which
    from then on travels as one. Landing on another colour sends you back to the space before it.
    A 6 earns another turn, and FINISH needs the exact number. The first with all six there wins.
    """

    id = "piggy-back"
    title = "Piggy Back"
    assumptions = (
        "The track is a reconstruction, 30 spaces long; board= replaces it.",
        "START and FINISH hold any number of markers of any colours.",
        "A move that would make a stack of more than three can't be made.",
        "A marker backs away from other colours until it is clear of them. If that brings it to "
        "where it began, the move can't be made.",
        "A player who can move must.",
        "A 6 earns a whole new turn, also when it can't be used.",
    )
    default_board: ClassVar = {"length": 30}

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.finish: int = self.board["length"]

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, int]:
        return {"length": entry.table(["length"])["length"].number(1, LONGEST_TRACK)}

    def start(self) -> State:
        return State(self.first, ((0,) * MARKERS,) * self.players)

    def turn(self, state: State) -> int | None:
        return state.seat if state.roll or state.seat is None else CHANCE

    def chances(self, state: State) -> Chances:
        return DIE

    def moves(self, state: State) -> list[Move]:
        return list(self._advances(state) if state.roll else super().moves(state))

    def _advances(self, state: Any) -> Iterator[Advance]:
        seat, markers, roll = state
        own = markers[seat]
        taken = {space for other, spaces in enumerate(markers) if other != seat for space in spaces}
        for start in dict.fromkeys(own):
            end = start + roll
            while start < end < self.finish and end in taken:
                end -= 1
            moving = own.count(start) if start else 1
            if end == self.finish or (
                start < end < self.finish and moving + own.count(end) <= TALLEST_STACK
            ):
                yield Advance(start, end)

    def after(self, state: Any, move: Move) -> State:
        seat, markers, roll = state
        if roll is None:
            roll, rolled = move, State(seat, markers, move)
            if any(self._advances(rolled)):
                return rolled
        else:
            (start, end), own = move, markers[seat]
            spaces = [end if at == start else at for at in own] if start else [*own[1:], end]
            markers = replaced(markers, seat, tuple(sorted(spaces)))
            if markers[seat][0] == self.finish:
                return State(None, markers)
        return State(seat if roll == 6 else (seat + 1) % self.players, markers)

    def landings(self, state: Any, move: Move) -> list[tuple[int, int]]:
        return [(state.seat, move.end)] if state.roll else []

    def spots(self, seat: int) -> list[tuple[Point, object]]:
        return [(point, space) for space, point in enumerate(track_layout(self.finish).points)]

    def winners(self, state: State) -> list[int]:
        return [seat for seat, spaces in enumerate(state.markers) if spaces[0] == self.finish]

    def read_move(self, state: State, text: str) -> Move | None:
        return read_advance(text) if state.roll else None

    def all_moves(self) -> list[Move]:
        advances = [
            Advance(start, end)
            for start in range(self.finish)
            for end in range(start + 1, min(start + 6, self.finish) + 1)
        ]
        return [*self.outcomes(DIE), *advances]

    def state_count(self, state: State) -> float:
        count = float(STATES_A_ROLL * self.players)
        for spaces in state.markers:
            groups = [0] * spaces.count(0) + sorted(set(spaces) - {0, self.finish})
            count *= placings_between(groups, self.finish)
        return count

    def fields(self) -> Mapping[str, Field]:
        return {
            "seat": self.seat_field(),
            "markers": Each(Each(Number(0, self.finish), MARKERS), self.players),
            "roll": Maybe(Number(1, 6)),
        }

    def parse(self, text: str) -> State:
        state = self._text.read(text)
        state = state._replace(markers=tuple(tuple(sorted(own)) for own in state.markers))
        self.check(state)
        return State(*state)

    def check(self, state: State) -> None:
        for space in range(1, self.finish):
            stacks = [own.count(space) for own in state.markers if space in own]
            if len(stacks) > 1:
                raise ValueError(f"space {space} holds more than one colour")
            if sum(stacks) > TALLEST_STACK:
                raise ValueError(f"space {space} holds more than {TALLEST_STACK} markers")
        if len(self.winners(state)) != (state.seat is None):
            raise ValueError("seat must be none when one player has finished, and only then")
        if state.roll and (state.seat is None or not self.moves(state)):
            raise ValueError(f"the roll {state.roll} can't be used, so it can't be waiting")

    def _caption(self, state: State) -> str:
        return self.status(state, state.seat, f"move {state.roll}" if state.roll else "roll")

    def diagram(self, state: State) -> str:
        track = track_text(self.finish, self.seat_names(), state.markers)
        return f"{track}\n{self._caption(state)}"

    def picture(self, state: State) -> Picture:
        return track_picture(
            self.title, self._caption(state), self.finish, self.seat_names(), state.markers
        )

    def move_arrow(self, state: State, move: Move) -> str:
        return route_arrow(track_layout(self.finish).points[move.start : move.end + 1])
