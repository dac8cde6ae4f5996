"""Hunter's Luck in arrays: exact odds for two, and many games at once for any number."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.contact.hunters_luck_rules import HuntersLuckRules, State
from gamechest.builtin.parts.lockstep import Lockstep
from gamechest.core.meter import Meter
from gamechest.core.structure import Playouts, Valuation


class Leads:
    """Only the lead decides the winner, and what it will change by depends on the spaces alone.

    For each seat to spin and pair of spaces, a row holds the chance of each change in red's lead
    from here to the end, and after that the points that each seat can still expect.
    """

    def __init__(self, rules: HuntersLuckRules) -> None:
        self._rules = rules
        self._reach = sum(rules.worth)
        self._rows: NDArray[np.float64] | None = None

    def __call__(self, state: Any, meter: Meter) -> Valuation:
        if self._rows is None:
            self._rows = self._tabulated(meter)
        row = self._rows[state.spaces][state.seat]
        leads = np.arange(-self._reach, self._reach + 1) + state.points[0] - state.points[1]
        red = float(row[:-2] @ (np.sign(leads) + 1)) / 2
        scores = (row[-2:] + state.points).tolist()
        return Valuation((red, 1 - red), scores, method="the distribution of the final lead")

    def _tabulated(self, meter: Meter) -> NDArray[np.float64]:
        end, width = self._rules.length, 2 * self._reach + 3
        meter.reserve(16 * (end + 1) ** 2 * width)
        rows = np.zeros((end + 1, end + 1, 2, width))
        rows[end, end, :, self._reach] = 1
        places = sorted(self._rules.places, reverse=True)
        for red in places:
            meter.tick(end - red, end, len(places))
            for blue in places[red == end :]:
                (red_moves, red_stays), (blue_moves, blue_stays) = (
                    self._one_spin(rows, seat, (red, blue)) for seat in (0, 1)
                )
                # A marker that stays hands the same spaces to the other seat.
                first = (red_moves + red_stays * blue_moves) / (1 - red_stays * blue_stays)
                rows[red, blue] = first, blue_moves + blue_stays * first
        return rows

    def _one_spin(
        self, rows: NDArray[np.float64], seat: int, spaces: tuple[int, int]
    ) -> tuple[NDArray[np.float64], float]:
        """What the spins that move the seat are worth together, and the chance of the others."""
        total, stays = np.zeros(rows.shape[-1]), 0.0
        for spin, fraction in self._rules.rolls:
            chance = float(fraction)
            if not 0 < spin <= self._rules.length - spaces[seat]:
                stays += chance
                continue
            after = self._rules.after(State(seat, spaces, (0, 0)), spin)
            row = rows[after.spaces][after.seat or 0]
            if any(after.points):
                changes = np.roll(row[:-2], after.points[0] - after.points[1])
                row = np.concatenate([changes, row[-2:] + after.points])
            total += chance * row
        return total, stays


def play_out(rules: HuntersLuckRules, state: Any, games: int, rng: np.random.Generator) -> Playouts:
    """Many games from one state."""
    table = Lockstep(games, state.seat, rules.rolls, rng)
    spaces, points = table.filled(state.spaces), table.filled(state.points)
    numbers, worth = np.array([spin for spin, _ in rules.rolls]), np.array(rules.worth)
    while len(running := table.running):
        seat = table.seat
        playing = running[spaces[seat, running] < rules.length]
        while len(playing):
            spin = numbers[table.spin(playing)]
            space = spaces[seat, playing] + spin
            lands = (spin > 0) & (space <= rules.length)
            playing, space = playing[lands], space[lands]
            spaces[seat, playing] = space
            there = spaces[:, playing] == space
            scoring = np.flatnonzero(worth[space])
            points[:, playing[scoring]] += there[:, scoring] * worth[space[scoring]]
            playing = playing[(there.sum(axis=0) > 1) & (space < rules.length)]
        table.pass_on(rules.players, spaces[:, running].min(axis=0) == rules.length)
    return Playouts((points == points.max(axis=0)).T, table.plies, points.T)
