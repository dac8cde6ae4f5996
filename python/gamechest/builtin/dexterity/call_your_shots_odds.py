"""Exact best play in Call Your Shots, where only the shots left and the lead matter."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamechest.builtin.dexterity.call_your_shots_rules import CallYourShotsRules, State, points_for
from gamechest.builtin.dice.best_play import take_better
from gamechest.core.meter import Meter
from gamechest.core.structure import Valuation


class ShotOdds:
    """For each shot and each lead of seat 0: its win chance, and the points still to come."""

    def __init__(self, rules: CallYourShotsRules) -> None:
        self._rules = rules
        self._widest = rules.score_range()[1] * rules.markers * rules.rounds
        self._layers: list[NDArray[Any]] = []

    def __call__(self, state: State, meter: Meter) -> Valuation:
        if not self._layers:
            self._layers = self._solved(meter)
        win, *scores = self._value(state).tolist()
        return Valuation((win, 1 - win), scores, 1e-10, "best play at every lead")

    def _value(self, state: State) -> Any:
        """Seat 0's win chance, and both final scores."""
        rules = self._rules
        if state.call is not None:
            return sum(p * self._value(rules.after(state, hit)) for hit, p in rules.chances(state))
        layer = self._layers[state.turns * rules.markers + state.used]
        return np.add(
            layer[:, self._widest + state.scores[0] - state.scores[1]], (0, *state.scores)
        )

    def _solved(self, meter: Meter) -> list[NDArray[Any]]:
        rules = self._rules
        leads = np.arange(-self._widest, self._widest + 1)
        layers = [np.array([(np.sign(leads) + 1) / 2, 0 * leads, 0 * leads])]
        for shot in reversed(range(rules.last_turn * rules.markers)):
            meter.tick(nodes=len(leads))
            seat = rules.seat_at(shot // rules.markers)
            later = _seen_from(seat, layers[-1])
            best = np.full_like(later, -1)
            for call, results in rules.shots[seat].items():
                offer = np.zeros_like(later)
                for result, chance in results:
                    points = points_for(call, result)
                    offer += chance * later.take(
                        np.arange(len(leads)) + points, axis=1, mode="clip"
                    )
                    offer[1] += chance * points
                take_better(best, offer)
            layers.append(_seen_from(seat, best))
        return layers[::-1]


def _seen_from(seat: int, layer: NDArray[Any]) -> NDArray[Any]:
    """Changes between seat 0's view and this seat's, in either direction."""
    return np.array([1 - layer[0], layer[2], layer[1]])[:, ::-1] if seat else layer
