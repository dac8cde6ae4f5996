"""The rules of Call Your Shots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.dexterity import layout
from gamechest.builtin.dexterity.dropping import Aim, Drops, Zones
from gamechest.builtin.dexterity.scoring_drops import MarkerRounds
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Field, Maybe, OneOf
from gamechest.core.position import CHANCE, Move
from gamechest.render import drawing

POINTS = {"red": 2, "green": 4, "blue": 6, "yellow": 8}
PASS = "pass"
_LETTERS = {colour[0]: colour for colour in POINTS}
_SKETCH = (
    "r r r g g r b r",
    " r r r g b y g",
    "r r g r r g b r",
    " r r   y   r b",
)


class State(NamedTuple):
    """`call` is the move that was made for the marker about to be shot."""

    turns: int
    scores: tuple[int, ...]
    used: int = 0
    call: str | None = None


def points_for(call: str, result: str) -> int:
    """A star counts double if its colour was called, and half if another was."""
    points = POINTS.get(result, 0)
    return points if call == PASS else 2 * points if call == f"call {result}" else points // 2


class CallYourShotsRules(MarkerRounds):
    """A turn is three markers flicked at a field of stars. One that hides more than half of a
    star earns 2 for red, 4 for green, 6 for blue or 8 for yellow. Before each shot you may name a
    colour: stars of that colour then count double, and all others half. The higher total after
    six rounds wins.
    """

    id = "call-your-shots"
    title = "Call Your Shots"
    player_counts = range(2, 3)
    assumptions = (
        "A player who calls aims where that colour is likeliest; aim= is for shots with no call.",
        "A wrong call scores half the value of the star that was hit.",
        "The two shooting squares are equally good.",
        "Equal scores share the win.",
    )
    default_board: ClassVar = {
        "marker": 1.0,
        "field": {"width": 9.6, "height": 5.0},
        "stars": [
            {"colour": _LETTERS[letter], "x": x, "y": y, "radius": 0.5}
            for letter, x, y in layout.staggered(_SKETCH, 1.1, 0.95)
        ],
    }
    default_scatter = 0.9
    rounds = 6
    markers = 3
    action = "shoot"
    table_size = (460, 290)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        colours = [result for result in self.target.results if result in POINTS]
        self.call_aims = [
            {PASS: aim}
            | {f"call {c}": self.target.best_aim(each, c, itemgetter(c)) for c in colours}
            for aim, each in zip(self.aims, self.scatters, strict=True)
        ]
        """For each seat, where it aims after each move."""
        self.shots = [
            {call: self.drops_at(aim, scatter) for call, aim in aims.items()}
            for aims, scatter in zip(self.call_aims, self.scatters, strict=True)
        ]
        """For each seat, the chance of each result after each move."""

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        stars = layout.shapes(
            colour=layout.word(tuple(POINTS)), x=layout.place, y=layout.place, radius=layout.size
        )
        return layout.read_layout(entry, stars=stars)

    def zones(self) -> Zones:
        from gamechest.builtin.dexterity.overlap import star_reaches
        from gamechest.builtin.dexterity.zones import Rosette

        stars = sorted(
            layout.named(self.board, "stars"), key=lambda star: POINTS[star[2]["colour"]]
        )
        for name, centre, star in stars:
            reaches = star_reaches(star["radius"], self.marker_radius)
            yield name, star["colour"], Rosette(centre, reaches)

    def points(self, result: str) -> int:
        return POINTS.get(result, 0)

    def score_range(self) -> tuple[int, int]:
        return 0, 2 * super().score_range()[1]

    def start(self) -> State:
        return State(0, (0, 0))

    def turn(self, state: State) -> int | None:
        return CHANCE if state.call else self.active_seat(state)

    def moves(self, state: State) -> list[Move]:
        return list(self.call_aims[0])

    def chances(self, state: State) -> Drops:
        return self.shots[self.seat_at(state.turns)][state.call] if state.call else ()

    def after(self, state: State, move: str) -> State:
        if state.call is None:
            return state._replace(call=move)
        return State(*self.scored(state, points_for(state.call, move)))

    def reduced(self, state: State) -> State:
        """Only the lead matters."""
        turns, (one, other), used, call = state
        return State(turns, (max(one - other, 0), max(other - one, 0)), used, call)

    def read_move(self, state: State, text: str) -> Move | None:
        """A call may be just its colour."""
        colour = text.strip().casefold()
        return f"call {colour}" if state.call is None and colour in POINTS else None

    def all_moves(self) -> list[Move]:
        return [*self.target.results, *self.call_aims[0]]

    def fields(self) -> Mapping[str, Field]:
        return {**super().fields(), "call": Maybe(OneOf(self.call_aims[0]))}

    def check(self, state: State) -> None:
        super().check(state)
        if state.turns == self.last_turn and state.call:
            raise ValueError("no call is made after the last turn")

    def task(self, state: State) -> str:
        if state.call is None:
            return f"call or pass for marker {state.used + 1} of {self.markers}"
        return f"{super().task(state)} ({state.call})"

    def current_aim(self, state: State, seat: int) -> Aim:
        return self.call_aims[seat][state.call or PASS]

    def shapes_picture(self, scale: float) -> Iterator[str]:
        for star in self.board["stars"]:
            x, y = star["x"] * scale, -star["y"] * scale
            yield drawing.star(x, y, star["radius"] * scale, star["colour"])
            ink = drawing.ink_on(star["colour"])
            size = 0.55 * star["radius"] * scale
            yield drawing.text(x, y, POINTS[star["colour"]], size, fill=ink, font_weight="bold")

    def table_picture(self, state: State) -> Iterator[str]:
        yield from super().table_picture(state)
        for seat, side in enumerate((-1, 1)):
            x = self.table_size[0] / 2 + side * 170
            yield drawing.circle(x + side * 34, 278, 10, "red")
            yield drawing.rect(x - 10, 268, 20, 20, "black")
            yield drawing.text(x, 278, seat + 1, fill="#ffffff")
