"""The rules of Pachisi."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

from gamechest.builtin.contact.pachisi_board import (
    BONUS,
    WAITING,
    Cross,
    Men,
    blockades_in,
    read_cross,
)
from gamechest.builtin.contact.pachisi_pictures import (
    cross_picture,
    cross_text,
    move_arrow,
    route_points,
)
from gamechest.builtin.contact.steps import Advance, AdvancingGame, advances, placings_between
from gamechest.builtin.parts.dice import TWO_DICE
from gamechest.builtin.parts.entries import Entry
from gamechest.builtin.parts.fields import Each, Field, Maybe, Number, OneOf, Sorted
from gamechest.builtin.parts.luck import FIRST_ASSUMPTION, BoardGame, Drawn
from gamechest.core.position import CHANCE, Move
from gamechest.core.structure import STATES_A_ROLL
from gamechest.render.drawing import Point

MEN = 4
ENTER = "enter"
ENTERING_NUMBER = 5
FIRST, PAIR, EXTRA = STAGES = ("first", "pair", "extra")
"""A turn's first roll, the same once it has shown a pair, and the roll that this earns."""


class State(NamedTuple):
    """`dice` are still to be used. `moved` is the place of the man who used the other die."""

    seat: int | None
    men: Men
    dice: tuple[int, ...] = ()
    moved: int | None = None
    entered: bool = False
    stage: str = FIRST


class PachisiRules(BoardGame, AdvancingGame):
    """Race four men round a cross-shaped board and up your own path to HOME, with two dice. A man
    enters on a 5, shown on one die or as the total, and only one may enter in a turn. Move one
    man by the total, or two men by a die each. Landing on a lone opponent sends him back to start
    again and carries you eight spaces further, but on a diamond he is safe from all but a man who
    is entering there. Two men on one space block the way and can't be taken. The first pair of a
    turn earns one more roll. The first with all four HOME wins.
    """

    id = "pachisi"
    title = "Pachisi"
    assumptions = (
        "The board is a reconstruction: a ring of 68 with diamonds 0, 7 and 12 after each starting "
        "point, and home paths of 7; board= replaces it. Two players sit opposite.",
        "HOME needs the exact count.",
        "The extra roll is part of the turn, so it can't enter a second man.",
        "A man who enters on one die may also use the other. Otherwise two dice that are played "
        "apart go to different men, in either order.",
        "Both dice must be used if they can be, and otherwise either one.",
        "Only landing captures. On a diamond a man may join one opponent.",
        "Any two men on a space, also on a home path, stop everyone from passing, landing and "
        "entering, their owners too.",
        "The captor goes his eight spaces at once if he can, and may capture again there.",
        FIRST_ASSUMPTION,
    )
    default_board: ClassVar = {"arm": 8, "start": 5, "diamonds": [0, 7, 12]}
    rolls = TWO_DICE
    spot_size = (30, 30)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.cross = Cross(self.board, self.players)

    @classmethod
    def read_board(cls, entry: Entry) -> dict[str, Any]:
        return read_cross(entry)

    def start(self) -> State:
        return State(self.first, ((WAITING,) * MEN,) * self.players)

    def turn(self, state: State) -> int | None:
        return state.seat if state.dice or state.seat is None else CHANCE

    def moves(self, state: Any) -> list[Move]:
        """A move uses one die, or both as their total."""
        occupied = self.cross.occupied(state.men, state.seat)
        steps = list(self._steps(state, occupied))
        if len(state.dice) == 2 and len(steps) > 1:
            steps = [
                step for step in steps if self._uses_both(state, step, steps, occupied)
            ] or steps
        return [ENTER if start == WAITING else Advance(start, end) for start, end, _ in steps]

    def _steps(self, state: Any, occupied: list[int]) -> Iterator[tuple[int, int, int]]:
        """Each way to move one man, as its start, its end and the pips that it uses."""
        seat, men, dice, moved, entered, _ = state
        own, blockades, can_go = men[seat], blockades_in(occupied), self.cross.can_go
        counts = dice if len(dice) == 1 else (*dict.fromkeys(dice), dice[0] + dice[1])
        for start in dict.fromkeys(own):
            if start == WAITING:
                if ENTERING_NUMBER in counts and not entered and 0 not in blockades:
                    yield WAITING, 0, ENTERING_NUMBER
            elif start != moved or own.count(start) > 1:
                for count in counts:
                    if can_go(start, start + count, blockades):
                        yield start, start + count, count

    def _uses_both(
        self,
        state: Any,
        step: tuple[int, int, int],
        steps: list[tuple[int, int, int]],
        occupied: list[int],
    ) -> bool:
        start, end, count = step
        rest = sum(state.dice) - count
        if not rest:
            return True
        # Going to an empty space gets in nobody's way, so another man's step stays possible.
        if end not in occupied:
            for other, _, other_count in steps:
                if other_count == rest and other != start:
                    return True
        return self._can_move(self._stepped(state, start, end))

    def _can_move(self, state: Any) -> bool:
        return any(self._steps(state, self.cross.occupied(state.men, state.seat)))

    def _stepped(self, state: Any, start: int, end: int) -> State:
        seat, men, dice, _, entered, stage = state
        enters = start == WAITING
        rest = sum(dice) - (ENTERING_NUMBER if enters else end - start)
        men, reached = self.cross.moved(men, seat, start, end)
        moved = None if enters else reached
        return State(seat, men, (rest,) if rest else (), moved, entered or enters, stage)

    def after(self, state: Any, move: Any) -> State:
        if state.dice:
            state = self._stepped(state, *((WAITING, 0) if move == ENTER else move))
            if state.men[state.seat][0] == self.cross.home:
                return State(None, state.men)
        else:
            stage = PAIR if state.stage == FIRST and move.is_pair else state.stage
            state = State(state.seat, state.men, tuple(move), None, state.entered, stage)
        if state.dice and self._can_move(state):
            return State(*state)
        if state.stage == PAIR:
            return State(state.seat, state.men, entered=state.entered, stage=EXTRA)
        return State((state.seat + 1) % self.players, state.men)

    def landings(self, state: Any, move: Any) -> list[tuple[int, int]]:
        if not state.dice:
            return []
        start, end = (WAITING, 0) if move == ENTER else move
        reached = self.cross.moved(state.men, state.seat, start, end)[1]
        return [(state.seat, place) for place in range(end, reached + 1, BONUS)]

    def spots(self, seat: int) -> list[tuple[Point, object]]:
        return [(point, place) for place, point in enumerate(route_points(self.cross, seat))]

    def winners(self, state: State) -> list[int]:
        return [seat for seat, own in enumerate(state.men) if own[0] == self.cross.home]

    def all_moves(self) -> list[Move]:
        return [*super().all_moves(), ENTER, *advances(self.cross.home, 12)]

    def state_count(self, state: State) -> float:
        lowest = self.cross.lowest_places(state.men)
        placings = math.prod(placings_between(own, self.cross.home) for own in lowest)
        return 2.0 * STATES_A_ROLL * self.players * placings

    def fields(self) -> Mapping[str, Field]:
        place = Number(WAITING, self.cross.home)
        return {
            "seat": self.seat_field(),
            "men": Each(Sorted(place, MEN), self.players),
            "dice": Sorted(Number(1, 6), 2, least=0),
            "moved": Maybe(Number(1, self.cross.home)),
            "entered": OneOf((False, True), ("no", "yes")),
            "stage": OneOf(STAGES),
        }

    def check(self, state: State) -> None:
        for seat in range(self.players):
            occupied = self.cross.occupied(state.men, seat)
            for place in set(state.men[seat]).intersection(occupied):
                if occupied.count(place) > 2:
                    raise ValueError(f"more than two men stand on seat {seat}'s space {place}")
                shared = occupied.count(place) > state.men[seat].count(place)
                if shared and place not in self.cross.diamonds:
                    raise ValueError(f"two colours share seat {seat}'s space {place}, no diamond")
        if len(self.winners(state)) > 1:
            raise ValueError("the game ends before a second player can be HOME")
        self.check_end(state, bool(self.winners(state)), "one player is HOME")
        if state.seat is None:
            if state != State(None, state.men):
                raise ValueError("a finished game has only seat and men")
        else:
            self._check_turn(state, state.men[state.seat])

    def _check_turn(self, state: State, own: tuple[int, ...]) -> None:
        _, _, dice, moved, entered, stage = state
        if moved is not None and (len(dice) != 1 or moved not in own):
            raise ValueError("moved must be the place of the man who used one of the two dice")
        if len(dice) == 1 and moved is None and not entered:
            raise ValueError("with one die left, moved or entered must tell who used the other")
        if entered and (own[-1] == WAITING or (stage != EXTRA and len(dice) != 1)):
            raise ValueError("no man can have entered yet in this turn")
        is_pair = len(dice) == 2 and dice[0] == dice[1]
        if stage != EXTRA and len(dice) != 1 and is_pair != (stage == PAIR):
            raise ValueError("stage must be pair when a turn's first roll is one, and only then")
        if dice and not self._can_move(state):
            raise ValueError("the dice can't be used, so they can't be waiting")

    def task(self, state: State) -> str:
        roll = "roll again" if state.stage == EXTRA else "roll"
        return f"play {' and '.join(map(str, state.dice))}" if state.dice else roll

    def board_text(self, state: State) -> str:
        return cross_text(self.cross, self.seat_names(), state.men, state.seat or 0)

    def board_picture(self, state: State) -> Drawn:
        return cross_picture(self.cross, self.seat_names(), state.men, state.seat or 0, state.dice)

    def move_arrow(self, state: Any, move: Any) -> str:
        return move_arrow(self.cross, state.seat, *((WAITING, 0) if move == ENTER else move))
