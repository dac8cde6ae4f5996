"""Estimates from sampled games, and moves for games that are too large to solve."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamechest.core.position import Move
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import Guided, Playouts, SampledPolicy, Valuation
from gamechest.core.meter import Meter, Exhausted
from gamechest.solvers.odds.lookahead import Expectimax, Opinion
from gamechest.solvers.odds.playing import Player, chooser, structured_sampler
from gamechest.solvers.odds.shares import half_width, shares_of, summed_shares
from gamechest.solvers.odds.markov import Sampler

_ENOUGH_GAMES = 1_000_000
_ENOUGH_TO_COMPARE = 50_000
_FIRST_BATCH, _LARGEST_BATCH = 16, 16_384
_BATCH_SECONDS = 0.2
_STALL = 10_000
_STALL_WITHOUT_CHANCE = 1000


class Sample:
    """The totals of the games played from one state."""

    def __init__(self, players: int) -> None:
        self.games = self.stalled = 0
        self.shares, self.scores = np.zeros(players), np.zeros(players)

    def add(self, playouts: Playouts) -> None:
        self.games += len(playouts.plies)
        self.shares += summed_shares(playouts.winners)
        if playouts.scores is not None:
            self.scores += playouts.scores.sum(axis=0)


class Estimator:
    """Samples one game with its greedy policy if it has one, and otherwise at random."""

    def __init__(self, game: RulesGame) -> None:
        self._game, self._rules = game, game.rules
        self.is_guided = isinstance(game.rules, Guided)
        self._policy: SampledPolicy = "greedy" if self.is_guided else "random"
        self._player = Player(game.rules, [chooser(game.rules, self._policy)] * game.players)
        self._stall = _STALL if game.has_chance else _STALL_WITHOUT_CHANCE

    def valuation(self, state: Any, meter: Meter) -> Valuation | None:
        """The mean of as many games as the meter pays for, or `None` if that is none."""
        sample = self._sample(state, meter, 0, _ENOUGH_GAMES)
        if not sample.games:
            return None
        chances = (sample.shares / sample.games).tolist()
        scores = (sample.scores / sample.games).tolist() if self._game.keeps_score else None
        method = f"{sample.games:,} sampled games with the {self._policy} policy"
        if sample.stalled:
            method += f", {sample.stalled:,} of them stopped as draws after {self._stall:,} plies"
        return Valuation(chances, scores, half_width(chances, sample.games), method)

    def choose(
        self, state: Any, moves: Sequence[Move], meter: Meter, seed: int = 1
    ) -> Opinion:
        """The best of some moves: by search in a `Guided` game, and otherwise by rollouts."""
        rules, seat = self._rules, self._rules.turn(state)
        assert seat is not None
        if len(moves) == 1:
            return Opinion(moves[0])
        if self.is_guided:
            return Expectimax(rules, meter).best(state, seat, moves)
        samples = {move: Sample(rules.players) for move in moves}

        def mean(move: Move) -> float:
            sample = samples[move]
            total = (sample.scores if rules.players == 1 else sample.shares)[seat]
            return float(total / sample.games) if sample.games else -math.inf

        # Sequential halving: each round's equal share goes to the better half of the moves.
        contenders = list(moves)
        for rounds in range(math.ceil(math.log2(len(moves))), 0, -1):
            share = meter.part(1 / rounds)
            for at, move in enumerate(contenders):
                part, following = share.part(1 / (len(contenders) - at)), rules.after(state, move)
                is_final = rules.players > 1 and rules.turn(following) is None
                if is_final and tuple(rules.winners(following)) == (seat,):
                    return Opinion(move, 1.0)
                self._sample(following, part, seed + rounds, _ENOUGH_TO_COMPARE, samples[move])
            contenders = sorted(contenders, key=mean, reverse=True)[: (len(contenders) + 1) // 2]
        best = contenders[0]
        return Opinion(best, mean(best) if samples[best].games else None)

    def _sample(
        self, state: Any, meter: Meter, seed: int, games: int, sample: Sample | None = None
    ) -> Sample:
        sample = sample or Sample(self._game.players)
        games += sample.games
        try:
            meter.tick()
            sampler = None
            if self._rules.turn(state) is None:
                games = sample.games + 1
            elif meter.nodes_left > 20_000 and meter.seconds_left > 0.02:
                sampler = structured_sampler(self._game, state, self._policy, meter.part(0.3))
            if sampler is not None:
                _in_batches(sampler, sample, games, meter, np.random.default_rng(seed))
            else:
                self._one_by_one(state, sample, games, meter, random.Random(seed))
        except Exhausted:
            pass
        return sample

    def _one_by_one(
        self, state: Any, sample: Sample, games: int, meter: Meter, rng: random.Random
    ) -> None:
        rules = self._rules
        while sample.games < games:
            end, _ = self._player.play(state, rng, self._stall, meter)
            is_over = rules.turn(end) is None
            sample.shares += shares_of(rules.winners(end) if is_over else (), rules.players)
            sample.scores += tuple(rules.scores(end))
            sample.stalled += not is_over
            sample.games += 1


def _in_batches(
    sampler: Sampler, sample: Sample, games: int, meter: Meter, rng: np.random.Generator
) -> None:
    """Batches grow while they fit what is left. Without a deadline the clock plays no part."""
    size = float(_FIRST_BATCH)
    while (count := int(min(size, games - sample.games, _LARGEST_BATCH))) > 0:
        began = time.monotonic()
        playouts = sampler(count, rng)
        plies = max(int(playouts.plies.sum()), 1)
        sample.add(playouts)
        meter.spend(int(min(plies, meter.nodes_left)))
        growth = min(4, 0.8 * meter.nodes_left / plies)
        if meter.limits.deadline is not None:
            spent, left = max(time.monotonic() - began, 1e-6), meter.seconds_left
            growth = min(growth, 0.8 * left / spent, max(1, _BATCH_SECONDS / spent))
        size = count * growth
