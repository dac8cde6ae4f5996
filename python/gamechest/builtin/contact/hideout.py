"""Hideout."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gamechest.builtin.contact.hideout_board import Rings, read_rings
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Marks, OneOf
from gamechest.builtin.parts.finishing import places_on_the_way
from gamechest.builtin.parts.heat_map import TrackGame
from gamechest.builtin.parts.luck import BoardGame, Drawn, SpinnerGame, next_to_play, replaced
from gamechest.core.position import Move
from gamechest.core.structure import Playouts, SampledPolicy
from gamechest.render.drawing import Point, seat_paints

if TYPE_CHECKING:
    from numpy.random import Generator


class State(NamedTuple):
    """`spaces` are numbered as in `Rings`. `resting` has a bit for each turn to miss."""

    seat: int | None
    spaces: tuple[int, ...]
    resting: int = 0


class Hideout(SpinnerGame, BoardGame, TrackGame):
    """Three rings surround the hideout. Spin once a turn and go round your ring by the number
    under point 1 on the second circle, unless another marker is where you would stop. An arrow
    leads one ring inward, purple earns another spin, and pink costs a turn. The first into the
    hideout wins.
    """

    id = "hideout"
    title = "Hideout"
    assumptions = (
        "The rings of 24, 16 and 8 spaces are a reconstruction; board= replaces them.",
        "A marker also stays where it is if its arrow leads to an occupied space.",
        "A space acts only on a marker that a spin has just moved onto it.",
    )
    default_board: ClassVar = {
        "starts": [0, 6, 12, 18],
        "outer": {
            "length": 24,
            "arrows": {3: 0, 9: 4, 15: 8, 21: 12},
            "purple": [5, 17],
            "pink": [11, 23],
        },
        "middle": {"length": 16, "arrows": {2: 0, 6: 2, 10: 4, 14: 6}, "purple": [7], "pink": [15]},
        "inner": {"length": 8, "arrows": [1, 5], "purple": [3], "pink": [7]},
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.rings = Rings(self.board)
        self._landings = [
            {spin: self._landing(space, spin) for spin, _ in self.rolls}
            for space in range(self.rings.hideout)
        ]
        self._places: set[int] = set()
        for space in self.start().spaces:
            self._places |= places_on_the_way(
                space,
                lambda space: [end for _, end, _ in self._landings[space].values()],
                lambda space: space == self.rings.hideout,
                lambda space: self.rings.names[space],
            )

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        return read_rings(entry)

    def _landing(self, space: int, spin: int) -> tuple[int, int, str | None]:
        """The space that a spin reaches, where the marker then ends, and the colour that acts."""
        if spin == 0:
            return space, space, None
        reached = self.rings.ahead(space, spin)
        return reached, self.rings.arrows.get(reached, reached), self.rings.colours.get(reached)

    def start(self) -> State:
        return State(self.first, tuple(self.board["starts"][: self.players]))

    def after(self, state: Any, move: Move) -> State:
        seat, spaces, resting = state
        reached, end, colour = self._landings[spaces[seat]][move]
        if reached not in spaces and end not in spaces:
            spaces = replaced(spaces, seat, end)
            if end == self.rings.hideout:
                return State(None, spaces)
            if colour == "purple":
                return State(seat, spaces, resting)
            if colour == "pink":
                resting |= 1 << seat
        seat, resting = next_to_play(seat, resting, self.players)
        return State(seat, spaces, resting)

    def landings(self, state: Any, move: Move) -> list[tuple[int, int]]:
        visited = set(self._landings[state.spaces[state.seat]][move][:2])
        return [(state.seat, at) for at in visited] if visited.isdisjoint(state.spaces) else []

    def ends_turn(self, state: Any, move: Move, following: State) -> bool:
        colour = self._landings[state.spaces[state.seat]][move][2]
        return colour != "purple" or bool(following.spaces == state.spaces)

    def spots(self, seat: int) -> list[tuple[Point, object]]:
        labels = [*(at for _, at in self.rings.places), ""]
        return list(zip(self.rings.points(), labels, strict=True))

    def winners(self, state: State) -> Iterable[int]:
        return [state.spaces.index(self.rings.hideout)]

    def fields(self) -> Mapping[str, Field]:
        return {
            "seat": self.seat_field(),
            "spaces": Each(OneOf(range(self.rings.hideout + 1), self.rings.names), self.players),
            "resting": Marks(range(self.players)),
        }

    def check(self, state: State) -> None:
        self.check_end(state, self.rings.hideout in state.spaces, "a marker is in the hideout")
        for seat, space in enumerate(state.spaces):
            if state.spaces.count(space) > 1:
                raise ValueError(f"two markers are on {self.rings.names[space]}")
            if space not in self._places:
                raise ValueError(f"no marker can stay on {self.rings.names[space]}")
            can_rest = self.rings.colours.get(space) == "pink" and state.seat not in (seat, None)
            if state.resting >> seat & 1 and not can_rest:
                raise ValueError(f"seat {seat} can't have a turn to miss")

    def board_text(self, state: State) -> str:
        names = self.seat_names()
        resting = [
            f"{name} misses a turn" for at, name in enumerate(names) if state.resting >> at & 1
        ]
        rings = self.rings.diagram(state.spaces, names)
        return "\n".join([rings, *resting])

    def board_picture(self, state: State) -> Drawn:
        return self.rings.picture(state.spaces, seat_paints(self.seat_names()))

    def state_count(self, state: State) -> float:
        firsts = (self.rings.firsts[self.rings.places[space][0]] for space in state.spaces)
        ahead = (sum(place >= first for place in self._places) for first in firsts)
        return self.players * math.prod(ahead)

    def play_out(self, state: Any, games: int, rng: Generator, policy: SampledPolicy) -> Playouts:
        import numpy as np

        from gamechest.builtin.parts.lockstep import Lockstep

        landings = [[list(each) for each in by_spin.values()] for by_spin in self._landings]
        reaches, ends, colours = np.moveaxis(np.array(landings, object), 2, 0)
        reaches, ends = reaches.astype(np.int16), ends.astype(np.int16)
        is_purple, is_pink = colours == "purple", colours == "pink"
        table = Lockstep(games, state.seat, self.rolls, rng)
        spaces = table.filled(state.spaces)
        resting = table.filled([state.resting >> seat & 1 for seat in range(self.players)]) > 0
        while len(running := table.running):
            seat = table.seat
            playing = running[~resting[seat, running]]
            resting[seat, running] = False
            while len(playing):
                move = spaces[seat, playing], table.spin(playing)
                others = spaces[:, playing]
                is_free = ~((others == reaches[move]) | (others == ends[move])).any(axis=0)
                spaces[seat, playing] = np.where(is_free, ends[move], move[0])
                resting[seat, playing] = is_free & is_pink[move]
                playing = table.unstalled(playing[is_free & is_purple[move]])
            table.pass_on(self.players, spaces[seat, running] == self.rings.hideout)
        return Playouts((spaces == self.rings.hideout).T, table.plies)
