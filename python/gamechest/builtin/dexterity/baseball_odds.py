"""Exact odds of Baseball, built up from its half innings."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from gamechest.builtin.dexterity.baseball_rules import BOTTOM, INNINGS, TOP, BaseballRules, State
from gamechest.builtin.dexterity.half_inning import (
    MOST_RUNS_A_PLAY,
    SITUATIONS,
    Floats,
    batter_results,
    transitions,
)
from gamechest.core.meter import Meter
from gamechest.core.structure import Valuation

_TAIL = 1e-16


class _Side:
    """The rest of a half inning for one seat, as a row for each number r of further runs.

    Column 0 is the chance that it ends with just r. Column 1 is the expected runs of the plays
    that begin at just r, whose sums give the runs of a half that stops once the side leads.
    """

    def __init__(self, chances: Mapping[str, float], meter: Meter) -> None:
        self._batters = batter_results(chances)
        steps, at_once = self._first_batter(0, 0)
        scoreless = np.linalg.inv(np.eye(SITUATIONS) - steps[0])
        scoring = scoreless @ np.concatenate(steps[:0:-1], axis=1)
        rows = [*np.zeros((MOST_RUNS_A_PLAY, SITUATIONS, 2)), scoreless @ at_once]
        while (recent := np.concatenate(rows[-MOST_RUNS_A_PLAY:])).max() > _TAIL:
            meter.tick(nodes=SITUATIONS)
            rows.append(scoring @ recent)
        self._rows = np.array(rows)
        self.whole = self._rows[MOST_RUNS_A_PLAY:, 0]

    def _first_batter(self, balls: int, strikes: int) -> tuple[Floats, Floats]:
        plays = np.tensordot(self._batters[balls, strikes], transitions(), 1)
        runs = np.arange(MOST_RUNS_A_PLAY + 1) @ plays.sum(axis=2)
        return plays[..., :-1], np.stack([plays[0, :, -1], runs], axis=1)

    def rest(self, state: State) -> Floats:
        steps, at_once = self._first_batter(state.balls, state.strikes)
        now, length = 8 * state.outs + state.runners, len(self.whole)
        rest = np.zeros((length, 2))
        rest[0] = at_once[now]
        for runs, step in enumerate(steps[:, now]):
            rest += step @ self._rows[MOST_RUNS_A_PLAY - runs :][:length]
        return rest


def _total(halves: list[Floats]) -> Floats:
    """The distribution of the sum of independent runs."""
    length = 1 + sum(len(half) - 1 for half in halves)
    size = 1 << length.bit_length()
    spectrum = np.ones(size // 2 + 1, complex)
    for half in halves:
        spectrum *= np.fft.rfft(half, size)
    return np.fft.irfft(spectrum, size)[:length]


def _to_the_last_half(lead: int, tops: list[Floats], bottoms: list[Floats], last: Floats) -> Floats:
    """The chances that the visitors win and that it is a tie, and each side's expected runs."""
    chances = _total([top[:, 0] for top in tops] + [bottom[::-1, 0] for bottom in bottoms])
    leads = lead - sum(len(bottom) - 1 for bottom in bottoms) + np.arange(len(chances))
    chances, leads = chances[leads >= 0], np.minimum(leads[leads >= 0], len(last))
    last = np.vstack([last, np.zeros(2)])
    level, (at_most, scored) = last[leads, 0], last.cumsum(axis=0)[leads].T
    visitors, home = (sum(half[:, 1].sum() for half in halves) for halves in (tops, bottoms))
    return np.array(
        [chances @ (at_most - level), chances @ level, visitors, home + chances @ scored]
    )


class BaseballOdds:
    """Every half but the last is played out, so their runs simply add."""

    def __init__(self, rules: BaseballRules) -> None:
        self._rules = rules
        self._sides: list[_Side] = []

    def __call__(self, state: State, meter: Meter) -> Valuation:
        seats = (self._rules.first, 1 - self._rules.first)
        if not self._sides:
            self._sides = [_Side(dict(self._rules.drops[seat]), meter) for seat in seats]
        visitors, home = self._sides
        later = max(INNINGS - state.inning, 0)
        tops, bottoms = [visitors.whole] * later, [home.whole] * later
        if state.half == TOP:
            tops.append(visitors.rest(state))
        bottoms.insert(0, home.rest(state) if state.half == BOTTOM else home.whole)
        runs = np.array([state.runs[seat] for seat in seats])
        values = _to_the_last_half(runs[0] - runs[1], tops, bottoms[:-1], bottoms[-1])
        extra = _to_the_last_half(0, [visitors.whole], [], home.whole)
        win, _, *to_come = values + values[1] * extra / (1 - extra[1])
        win, order = min(max(win, 0.0), 1.0), -1 if self._rules.first else 1
        scores = (runs + to_come).tolist()
        return Valuation(
            (win, 1 - win)[::order], scores[::order], 1e-10, "the runs of each half inning"
        )
