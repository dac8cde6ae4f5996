"""Games in which each player rolls along a lane of their own."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.parts.fields import Each, Field, Marks, Number
from gamechest.builtin.parts.luck import LuckGame, next_to_play, replaced
from gamechest.core.position import Move
from gamechest.core.structure import End, Racer, Step, Then


class RaceState(NamedTuple):
    """`seat` rolls next, and is `None` at the end. `resting` has a bit for each turn to miss."""

    seat: int | None
    lanes: tuple[Any, ...]
    resting: int = 0


class Race(LuckGame):
    """All the rules of a race, and its `Racing` structure, from the rules of one lane.

    By default a lane counts from 0 to `length`. A game that keeps score defines both `lane_score`
    and `scores`.
    """

    last_loses = False
    lanes_name: ClassVar[str] = "spaces"
    """What the lanes are called in a position's text."""
    lanes_differ: ClassVar[bool] = False
    """Whether `lane_after` or `lane_end` depends on the seat."""

    @property
    def length(self) -> int:
        """Where a lane that is a count ends."""
        raise NotImplementedError

    def lane_start(self, seat: int) -> Any:
        """The lane's first state."""
        return 0

    def lane_chances(self, seat: int) -> Sequence[tuple[Move, Fraction | float]]:
        """What the seat can roll."""
        return self.rolls

    @abstractmethod
    def lane_after(self, seat: int, lane: Any, outcome: Any) -> Step:
        """Where a roll leads."""

    def lane_end(self, seat: int, lane: Any) -> End | None:
        """How the lane has ended, or `None` while it is still running."""
        return End.FINISHED if lane == self.length else None

    def lane_field(self) -> Field:
        """How a lane is written."""
        return Number(0, self.length)

    def lane_kind(self, seat: int) -> Hashable:
        return seat if self.lanes_differ else tuple(self.lane_chances(seat))

    def lane_steps(self, seat: int, lane: Any) -> list[tuple[Step, Fraction | float]]:
        chances = self.lane_chances(seat)
        return [(self.lane_after(seat, lane, outcome), chance) for outcome, chance in chances]

    def racers(self, state: RaceState) -> list[Racer]:
        seats = [((state.seat or 0) + later) % self.players for later in range(self.players)]
        return [Racer(seat, state.lanes[seat], bool(state.resting >> seat & 1)) for seat in seats]

    def start(self) -> RaceState:
        return RaceState(self.first, tuple(map(self.lane_start, range(self.players))))

    def chances(self, state: RaceState) -> Sequence[tuple[Move, Fraction | float]]:
        return () if state.seat is None else self.lane_chances(state.seat)

    def after(self, state: Any, move: Move) -> RaceState:
        seat, lanes, resting = state
        lane, then = self.lane_after(seat, lanes[seat], move)
        lanes = replaced(lanes, seat, lane)
        ends = self._ends(lanes)
        if ends[seat] is not None and self._is_decided(ends):
            return RaceState(None, lanes)
        if ends[seat] is None and then is Then.AGAIN:
            return RaceState(seat, lanes, resting)
        if ends[seat] is None and then is Then.MISS:
            resting |= 1 << seat
        gone = sum(1 << each for each, end in enumerate(ends) if end) if any(ends) else 0
        seat, resting = next_to_play(seat, resting, self.players, gone)
        return RaceState(seat, lanes, resting)

    def ends_turn(self, state: Any, move: Move, following: RaceState) -> bool:
        lane, then = self.lane_after(state.seat, state.lanes[state.seat], move)
        return then is not Then.AGAIN or self.lane_end(state.seat, lane) is not None

    def winners(self, state: RaceState) -> Iterable[int]:
        return [seat for seat, end in enumerate(self._ends(state.lanes)) if end is End.FINISHED]

    def all_moves(self) -> list[Move]:
        each = map(self.lane_chances, range(self.players))
        return list(dict.fromkeys(outcome for chances in each for outcome, _ in chances))

    def fields(self) -> Mapping[str, Field]:
        return {
            "seat": self.seat_field(),
            self.lanes_name: Each(self.lane_field(), self.players),
            "resting": Marks(range(self.players)),
        }

    def check(self, state: RaceState) -> None:
        ends = self._ends(state.lanes)
        most = self.players - 1 if self.last_loses else 1
        if ends.count(End.FINISHED) > most:
            raise ValueError(f"the game ends before more than {most} can finish")
        self.check_end(state, self._is_decided(ends), "the game is over")
        if state.seat is not None and (ends[state.seat] or state.resting >> state.seat & 1):
            raise ValueError(f"seat {state.seat} can't be the one to play")
        for seat, end in enumerate(ends):
            if state.resting >> seat & 1 and (end or state.seat is None):
                raise ValueError(f"seat {seat} has no turn left to miss")

    def _ends(self, lanes: tuple[Any, ...]) -> list[End | None]:
        return [self.lane_end(seat, lane) for seat, lane in enumerate(lanes)]

    def _is_decided(self, ends: list[End | None]) -> bool:
        if self.last_loses:
            return ends.count(None) <= 1
        return End.FINISHED in ends or None not in ends
