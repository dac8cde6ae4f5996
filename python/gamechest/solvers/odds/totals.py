"""Exact odds and fast sampling for `Tallied` games: the highest of independent sums."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from gamechest.core.meter import Meter
from gamechest.core.rules_checks import check_chances
from gamechest.core.structure import Draw, Playouts, Tallied, Tally, Valuation
from gamechest.solvers.odds.markov import Sampler
from gamechest.solvers.odds.shares import Floats, Ints

TOTALS_METHOD = "each player's distribution of points, combined"
_ROUNDING = 1e-12


@lru_cache(maxsize=512)
def _sum_of(draw: Draw) -> tuple[int, Floats]:
    """The least total of a repeated draw, and the chance of that and of each one above it."""
    check_chances("a draw of tallies", draw.points)
    least = min(points for points, _ in draw.points)
    once = np.zeros(max(points for points, _ in draw.points) - least + 1)
    for points, chance in draw.points:
        once[points - least] += float(chance)
    chances = np.ones(1)
    for _ in range(draw.times):
        chances = np.convolve(chances, once)
    return least * draw.times, chances / chances.sum()


def _final(tally: Tally) -> tuple[int, Floats]:
    least, chances = tally.score, np.ones(1)
    for draw in tally.draws:
        more, spread = _sum_of(draw)
        least, chances = least + more, np.convolve(chances, spread)
    return least, chances


def final_totals(tallies: Sequence[Tally]) -> tuple[Ints, Floats, Floats]:
    """The totals that can occur, and `[seat, total]`, the chances of ending on and below each."""
    finals = list(map(_final, tallies))
    totals = np.unique(np.concatenate([least + np.arange(len(p)) for least, p in finals]))
    level = np.zeros((len(finals), len(totals)))
    for row, (least, chances) in zip(level, finals, strict=True):
        at = np.searchsorted(totals, least)
        row[at : at + len(chances)] = chances
    return totals, level, np.cumsum(level, axis=1) - level


def plies_left(tallies: Sequence[Tally]) -> int:
    return sum(draw.times * draw.plies for tally in tallies for draw in tally.draws)


def totals_valuation(rules: Tallied, state: Any, meter: Meter) -> Valuation:
    totals, level, below = final_totals(rules.tallies(state))
    # A win shared with k others is worth 1/(k+1), which is the integral of x^k from 0 to 1.
    points, weights = np.polynomial.legendre.leggauss(len(level) // 2 + 1)
    beaten = below[..., None] + level[..., None] * (points + 1) / 2
    shares = [
        float(row @ np.delete(beaten, seat, axis=0).prod(axis=0) @ weights / 2)
        for seat, row in enumerate(level)
    ]
    return Valuation(shares, (level @ totals).tolist(), _ROUNDING, TOTALS_METHOD)


def totals_sampler(tallies: Sequence[Tally]) -> Sampler:
    """Plays many games, by counting how often each result is drawn."""
    for draw in (draw for tally in tallies for draw in tally.draws):
        check_chances("a draw of tallies", draw.points)
    plies = plies_left(tallies)

    def sample(games: int, rng: np.random.Generator) -> Playouts:
        scores = np.tile([tally.score for tally in tallies], (games, 1))
        for seat, tally in enumerate(tallies):
            for draw in tally.draws:
                points, chances = np.array(draw.points, float).T
                counts = rng.multinomial(draw.times, chances / chances.sum(), games)
                scores[:, seat] += counts @ points.astype(int)
        winners = scores == scores.max(axis=1, keepdims=True)
        return Playouts(winners, np.full(games, plies), scores)

    return sample
