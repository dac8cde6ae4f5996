"""The rules of Pachisi on arrays. The tests hold them to the readable ones, move for move.

Move 4c + m takes the mover's man m by the first die (c = 0), the second, or their total. A choice
between two values is written as arithmetic, which NumPy does many times faster than `where`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.contact.network import Inputs, JudgedArrays
from gamechest.builtin.contact.pachisi_board import BONUS, ELSEWHERE, WAITING, Cross
from gamechest.builtin.contact.pachisi_features import PLACES, Features
from gamechest.builtin.contact.pachisi_routes import blockades_among, room_ahead, seen_from
from gamechest.builtin.contact.pachisi_rules import ENTERING_NUMBER, MEN, STAGES, State
from gamechest.builtin.parts.dice import TWO_DICE, ways_of
from gamechest.core.array_rules import States

Mask = NDArray[np.bool_]

SEAT, DIE, OTHER_DIE, MOVED, ENTERED, STAGE, FIRST_MAN = range(7)
"""The rows. A used die is 0. The men follow seat by seat from the mover, each seat's in order."""

_FIRST, _PAIR, _EXTRA, _OVER = range(4)


class PachisiArrays(JudgedArrays):
    weights_name = "pachisi"
    piece_rows = 2 * PLACES
    first_piece, pieces = FIRST_MAN, MEN
    moves_a_roll = 2

    def __init__(self, cross: Cross) -> None:
        self.cross, self.players = cross, len(cross.arms)
        self._type: Any = np.int8 if cross.last_on_ring + 3 * cross.side < 128 else np.int16
        self.ways = np.array(ways_of(TWO_DICE))
        self._dice = np.array([roll for roll, _ in TWO_DICE], self._type).T.copy()
        self._can_be_taken = np.array(
            [place == 0 or place not in cross.diamonds for place in range(cross.home + 1)]
        )
        self._features = Features(cross)

    def packed(self, states: Sequence[State]) -> States:
        return np.array(list(map(self._column, states)), self._type).T.copy()

    def _column(self, state: State) -> list[int]:
        seat, men, dice, moved, entered, stage = state
        number = STAGES.index(stage)
        if seat is None:
            seat, number = [own[0] for own in men].index(self.cross.home), _OVER
        places = [place for own in men[seat:] + men[:seat] for place in own]
        return [seat, *(*dice, 0, 0)[:2], moved or 0, entered, number, *places]

    def is_over(self, states: States) -> Mask:
        return np.asarray(states[STAGE] == _OVER)

    def rolled(self, states: States, outcomes: NDArray[np.intp]) -> States:
        states = states.copy()
        states[DIE : OTHER_DIE + 1] = self._dice.take(outcomes, axis=1)
        states[STAGE] += (states[STAGE] == _FIRST) & (states[DIE] == states[OTHER_DIE])
        return states

    def _lead(self, states: States, one: int, other: int) -> Any:
        """How far round the ring the other's starting point is from the one's."""
        arms, count = self.cross.arms, self.players
        leads = [
            (arms[(seat + other) % count] - arms[(seat + one) % count]) % 4 * self.cross.side
            for seat in range(count)
        ]
        by_seat = np.array(leads, self._type)
        return by_seat[0] if len(set(leads)) == 1 else by_seat.take(states[SEAT])

    def _occupied(self, states: States) -> States:
        """`[man, state]`: everyone's place on the mover's route, or a negative number."""
        own, *others = self.places(states)
        seen = [
            seen_from(self.cross, theirs, self._lead(states, 0, later))
            for later, theirs in enumerate(others, 1)
        ]
        return np.concatenate([(own - ELSEWHERE) * (own < self.cross.home) + ELSEWHERE, *seen])

    def _counts(self, states: States) -> States:
        die, other = states[DIE], states[OTHER_DIE]
        return np.array([die, other * (other != die), (die + other) * (other > 0)])

    def _steps(self, states: States, blockades: States) -> Mask:
        """`[count, man, state]`: each way to move one man. Of two on a space, the first moves."""
        own, counts = self.places(states)[0], self._counts(states)[:, None]
        room, is_doubled = room_ahead(self.cross, own, blockades), own[:-1] == own[1:]
        may_move = (own != states[MOVED]) | (states[MOVED] == 0)
        may_move[:-1] |= is_doubled
        may_move[1:] &= ~is_doubled
        steps: Mask = (counts <= room * (may_move & (own > WAITING))) & (counts > 0)
        may_enter = (own[0] == WAITING) & (room[0] > 0) & (states[ENTERED] == 0)
        steps[:, 0] |= may_enter & (counts[:, 0] == ENTERING_NUMBER)
        return steps

    def legal(self, states: States) -> Mask:
        occupied = self._occupied(states)
        blockades = blockades_among(occupied)
        steps = self._steps(states, blockades)
        if states[OTHER_DIE].any():
            whole = steps.copy()
            whole[:2] = self._leave_a_step(states, steps[:2], occupied, blockades)
            steps &= whole | ~whole.any(axis=(0, 1))
        return steps.reshape(3 * MEN, states.shape[1])

    def _leave_a_step(
        self, states: States, steps: Mask, occupied: States, blockades: States
    ) -> Mask:
        """Which of the steps by one die let the other die be used too."""
        own, dice = self.places(states)[0], states[DIE : OTHER_DIE + 1]
        steps = steps & (dice[1] > 0)
        by_other_die = steps[::-1] | (steps & (dice[0] == dice[1]))
        another_can = by_other_die.sum(axis=1, dtype=np.int8, keepdims=True) > by_other_die
        ends = (own + dice[:, None]) * (own > WAITING)
        meets = (ends == occupied[:, None, None]).any(axis=0)
        leaves: Mask = steps & another_can & ~meets
        # Only entering, meeting a man or breaking a blockade can change what else may move.
        opens = (own == WAITING) | (own == blockades[:, None]).any(axis=0)
        doubtful = np.flatnonzero(steps & ~leaves & (meets | opens))
        if len(doubtful):
            moves, which = np.divmod(doubtful, states.shape[1])
            after = self.moved(states.take(which, axis=1), moves)
            then = self._steps(after, blockades_among(self._occupied(after)))
            leaves.put(doubtful, then[0].any(axis=0))
        return leaves

    def moved(self, states: States, moves: NDArray[Any]) -> States:
        moves = moves.astype(np.int8)
        uses = moves // MEN == np.arange(3, dtype=np.int8)[:, None]
        is_moved = moves < 3 * MEN
        goes = ((moves & MEN - 1) == np.arange(MEN, dtype=np.int8)[:, None]) & is_moved
        occupied, count = self._occupied(states), _chosen(self._counts(states), uses)
        states = states.copy()
        own = self.places(states)[0]
        start = _chosen(own, goes)
        end = (start + count) * (start > WAITING)
        meeting = np.flatnonzero((occupied[MEN:] == end).any(axis=0) & is_moved)
        if len(meeting):
            self._capture(states, meeting, occupied.take(meeting, axis=1), end)
        own += goes * (end - start)
        _sort(own)
        enters = start == WAITING
        states[DIE] = (states[DIE] + states[OTHER_DIE] - count) * is_moved
        states[OTHER_DIE] = 0
        states[MOVED] = end * ~enters
        states[ENTERED] |= enters
        return states

    def _capture(self, states: States, which: NDArray[Any], occupied: States, ends: States) -> None:
        """Send back the men that some of the moves land on, and add the bonuses to `ends`."""
        blockades, end = blockades_among(occupied), ends[which]
        others = states[FIRST_MAN + MEN :].take(which, axis=1)
        goes_on = np.ones(len(which), bool)
        while True:
            goes_on &= self._can_be_taken.take(end) & (occupied[:MEN] != end).all(axis=0)
            taken = (occupied[MEN:] == end) & goes_on
            others += taken * (WAITING - others)
            goes_on = taken.any(axis=0) & (room_ahead(self.cross, end[None], blockades)[0] >= BONUS)
            if not goes_on.any():
                break
            end += goes_on * self._type(BONUS)
        others = np.sort(others.reshape(-1, MEN, len(which)), axis=1)
        states[FIRST_MAN + MEN :, which] = others.reshape(-1, len(which))
        ends[which] = end

    def settled(self, states: States) -> States:
        states = states.copy()
        has_won = states[FIRST_MAN] == self.cross.home
        again = (states[STAGE] == _PAIR) & ~has_won
        self.pass_on(states, ~(again | has_won))
        states[DIE : MOVED + 1] = 0
        states[ENTERED] *= again
        states[STAGE] = again * np.int8(_EXTRA) + has_won * np.int8(_OVER)
        return states

    def inputs(self, states: States, one: int, other: int) -> Inputs:
        men = self.places(states)
        turn = np.array([states[STAGE] == _EXTRA, states[ENTERED] > 0]) & (one == 0)
        leads = self._lead(states, one, other), self._lead(states, other, one)
        return self._features.inputs(men[one], men[other], leads, turn)


def _chosen(values: States, chosen: Mask) -> States:
    """From each column, the one value that is chosen, or else 0."""
    return np.asarray((values * chosen).sum(axis=0, dtype=values.dtype))


def _sort(men: States) -> None:
    """One pass of a bubble sort, which is enough after one man has gone forward."""
    for at in range(MEN - 1):
        lower = np.minimum(men[at], men[at + 1])
        np.maximum(men[at], men[at + 1], out=men[at + 1])
        men[at] = lower
