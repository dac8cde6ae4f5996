"""Dropping games in which each marker simply adds to its owner's score."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.dexterity.dropping import DroppingGame
from gamechest.builtin.dice.rounds import RoundsGame
from gamechest.builtin.parts.dice import merged
from gamechest.builtin.parts.fields import Each, Field, Number
from gamechest.builtin.parts.luck import replaced
from gamechest.core.structure import Draw, Tally


class State(NamedTuple):
    """`used` counts the markers of the turn in progress."""

    turns: int
    scores: tuple[int, ...]
    used: int = 0


class MarkerRounds(DroppingGame, RoundsGame):
    """Rounds in which a turn is several markers."""

    markers: ClassVar[int]

    def score_range(self) -> tuple[int, int]:
        """The least and the most that one marker scores."""
        points = list(map(self.points, self.target.results))
        return min(points), max(points)

    def markers_used(self, state: Any, seat: int) -> int:
        """How many markers the seat has played in all."""
        used: int = state.used if seat == self.seat_at(state.turns) else 0
        return self.markers * self.turns_taken(state.turns, seat) + used

    def scored(self, state: Any, points: int) -> State:
        """The state after a marker that is worth so much."""
        seat = self.seat_at(state.turns)
        finished, used = divmod(state.used + 1, self.markers)
        scores = replaced(state.scores, seat, state.scores[seat] + points)
        return State(state.turns + finished, scores, used)

    def task(self, state: Any) -> str:
        return f"{self.action} marker {state.used + 1} of {self.markers}"

    def fields(self) -> Mapping[str, Field]:
        least, most = (each * self.markers * self.rounds for each in self.score_range())
        return {
            "turns": self.turns_field(),
            "scores": Each(Number(least, most), self.players),
            "used": Number(0, self.markers - 1),
        }

    def check(self, state: Any) -> None:
        if state.turns == self.last_turn and state.used:
            raise ValueError("no marker is used after the last turn")
        for seat, score in enumerate(state.scores):
            least, most = (each * self.markers_used(state, seat) for each in self.score_range())
            if not least <= score <= most:
                raise ValueError(f"seat {seat} can have scored only from {least} to {most} by now")


class ScoringDrops(MarkerRounds):
    """Nobody decides anything, so the players' totals are independent."""

    def start(self) -> State:
        return State(0, (0,) * self.players)

    def after(self, state: State, move: str) -> State:
        return self.scored(state, self.points(move))

    def tallies(self, state: State) -> list[Tally]:
        tallies = []
        for seat, score in enumerate(state.scores):
            points = merged((self.points(result), chance) for result, chance in self.drops[seat])
            left = self.markers * self.rounds - self.markers_used(state, seat)
            draw = Draw(tuple(sorted(points.items())), left)
            tallies.append(Tally(score, [draw] if left else []))
        return tallies
