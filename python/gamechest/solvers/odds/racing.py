"""Exact odds and fast sampling for `Racing` games: a chain a seat, combined by finishing times."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, cast

import numpy as np

from gamechest.core.meter import Meter
from gamechest.core.rules import Rules
from gamechest.core.structure import Racer, Racing, Valuation
from gamechest.solvers.odds.markov import Chain, Sampler
from gamechest.solvers.odds.racer_chain import (
    FINAL_SCORE,
    FINISHED,
    OTHER_SCORE,
    RUNNING,
    RacerChain,
)
from gamechest.solvers.odds.shares import Floats

RACE_METHOD = "each player's finishing times, combined"
_ROUNDING_A_TURN = 1e-15


class RaceOdds:
    """A `Valuer` that keeps the chain of each kind of lane."""

    def __init__(self, rules: Racing) -> None:
        self._rules = rules
        self._kinds = [rules.lane_kind(seat) for seat in range(cast(Rules, rules).players)]
        self._kinds = [self._kinds.index(kind) for kind in self._kinds]
        self._known: dict[Hashable, RacerChain] = {}

    def __call__(self, state: Any, meter: Meter) -> Valuation | None:
        racers = self._rules.racers(state)
        chains = self.chains(racers, meter)
        if not all(chain.is_sure_to_end for chain in chains):
            return None
        rows = [
            chain.by_turn(meter, self._size())[:, chain.index[racer.lane, racer.resting]]
            for racer, chain in zip(racers, chains, strict=True)
        ]
        turns = max(2, *map(len, rows))
        table = np.stack([row[np.minimum(np.arange(turns), len(row) - 1)] for row in rows])
        finishing = np.diff(table[..., FINISHED], prepend=0)
        scores = None
        if self._rules.last_loses:
            last = (finishing * _of_the_others(table[..., FINISHED]))[:, 1:].sum(axis=1)
            chances = (1 - last) / (len(racers) - 1)
        else:
            undecided = _of_the_others(1 - table[..., FINISHED])
            first = (finishing * undecided).sum(axis=1)
            chances = first + (1 - first.sum()) / len(racers)
            if chains[0].scores is not None:
                beaten = -np.diff(undecided, append=0)
                winning = np.diff(table[..., FINAL_SCORE], prepend=0) * undecided
                scores = (winning + table[..., OTHER_SCORE] * beaten).sum(axis=1)
        by_seat = np.argsort([racer.seat for racer in racers])
        error = table[:, -1, RUNNING].sum() + len(racers) * turns * _ROUNDING_A_TURN
        expected = None if scores is None else scores[by_seat].tolist()
        return Valuation(chances[by_seat].tolist(), expected, float(error), RACE_METHOD)

    def sampler(self, state: Any, meter: Meter) -> Sampler:
        """Plays many games from a state, roll by roll."""
        racers = self._rules.racers(state)
        chains = self.chains(racers, meter)
        distinct = list(dict.fromkeys(chains))
        sizes = np.cumsum([0] + [len(chain.nodes) for chain in distinct])
        offsets = dict(zip(distinct, sizes, strict=False))
        scores = [chain.scores for chain in distinct if chain.scores is not None]
        by_seat = np.argsort([racer.seat for racer in racers])
        joint = Chain(
            np.concatenate([np.diff(chain.starts) for chain in distinct]),
            np.concatenate([chain.targets + offsets[chain] for chain in distinct]),
            np.concatenate([chain.kinds for chain in distinct]),
            np.concatenate([chain.chances for chain in distinct]),
        )
        nodes = [
            offsets[chain] + chain.index[racer.lane, racer.resting]
            for racer, chain in zip(racers, chains, strict=True)
        ]
        finished = np.concatenate([chain.finished for chain in distinct])
        points = np.concatenate(scores) if scores else None
        return joint.sampler(nodes, by_seat, finished, points, self._rules.last_loses)

    def chains(self, racers: Sequence[Racer], meter: Meter) -> list[RacerChain]:
        """A chain for each racer, which holds its lane."""
        for seat, lane, resting in racers:
            kind = self._kinds[seat]
            known = self._known.get(kind)
            if known is None or (lane, resting) not in known.index:
                # From the start too, so that earlier positions are then known as well.
                everyone = [*self._rules.racers(cast(Rules, self._rules).start()), *racers]
                roots = [each[1:] for each in everyone if self._kinds[each.seat] == kind]
                roots = [*(known.nodes if known else ()), *roots]
                self._known[kind] = RacerChain(self._rules, seat, roots, meter)
        return [self._known[self._kinds[racer.seat]] for racer in racers]

    def _size(self) -> int:
        return sum(chain.size for chain in self._known.values())


def _of_the_others(after_turns: Floats) -> Floats:
    """For [racer, t], the product over the others as they stand when this one takes turn t."""
    a_turn_behind = np.concatenate([after_turns[:, :1], after_turns[:, :-1]], axis=1)
    products = np.ones_like(after_turns)
    products[1:] *= np.cumprod(after_turns[:-1], axis=0)
    products[:-1] *= np.cumprod(a_turn_behind[:0:-1], axis=0)[::-1]
    return products
