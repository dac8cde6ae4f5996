"""Playing a `Rules` game to its end, state by state or many games at once."""

from __future__ import annotations

import random
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from gamechest.core.position import CHANCE, Move
from gamechest.core.rules import Rules
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import Counted, Racing, Sampled, SampledPolicy, ScoredLanes, Tallied
from gamechest.core.meter import Meter, Exhausted
from gamechest.solvers.odds.racer_chain import AGAIN, FINISH
from gamechest.solvers.odds.listing import LEAF, list_states
from gamechest.solvers.odds.lookahead import greedy_move
from gamechest.solvers.odds.racing import RaceOdds
from gamechest.solvers.odds.totals import TotalOdds
from gamechest.solvers.odds.markov import Sampler, Chain

Chooser = Callable[[Any, random.Random], Move]
"""Picks a move for the seat that decides in a state."""

_TICK_PLIES = 256
_MOST_CHANCES_KEPT = 256
_MOST_SLOTS = 10_000_000


def chooser(rules: Rules, policy: SampledPolicy) -> Chooser:
    """The random or the greedy policy."""

    def choose(state: Any, rng: random.Random) -> Move:
        seat, moves = rules.turn(state), tuple(rules.moves(state))
        if seat is None or not moves:
            raise ValueError(f"{rules.id} at {state!r}: there is no move, yet it is not over")
        if len(moves) == 1:
            return moves[0]
        return rng.choice(moves) if policy == "random" else greedy_move(rules, state, seat, moves)

    return choose


class Player:
    """Plays games with a chooser for each seat."""

    def __init__(self, rules: Rules, choosers: Sequence[Chooser]) -> None:
        self._rules, self._choosers = rules, choosers
        self._tables: dict[int, tuple[Any, list[Move], list[float]]] = {}

    def play(
        self, state: Any, rng: random.Random, most_plies: int, meter: Meter | None = None
    ) -> tuple[Any, int]:
        """The last state and the plies played. The meter is charged a node a ply."""
        rules, plies, charged = self._rules, 0, 0
        while (turn := rules.turn(state)) is not None and plies < most_plies:
            move = self._roll(state, rng) if turn == CHANCE else self._choosers[turn](state, rng)
            state, plies = rules.after(state, move), plies + 1
            if meter is not None and plies % _TICK_PLIES == 0:
                meter.tick(nodes=_TICK_PLIES)
                charged = plies
        if meter is not None:
            meter.tick(nodes=max(plies - charged, 1))
        return state, plies

    def _roll(self, state: Any, rng: random.Random) -> Move:
        chances = self._rules.chances(state)
        table = self._tables.get(id(chances))
        if table is None:
            outcomes, weights = zip(*chances, strict=True)
            table = chances, list(outcomes), list(accumulate(map(float, weights)))
            # Most games hand out the same few tuples. Holding one keeps its id its own.
            if isinstance(chances, tuple) and len(self._tables) < _MOST_CHANCES_KEPT:
                self._tables[id(chances)] = table
        _, moves, sums = table
        return moves[bisect(sums, rng.random() * sums[-1], 0, len(sums) - 1)]


def structured_sampler(
    game: RulesGame, state: Any, policy: SampledPolicy, meter: Meter
) -> Sampler | None:
    """A fast way to play many games from an unfinished state, if the game's structure has one."""
    rules: object = game.rules
    if isinstance(rules, Sampled) and rules.play_out(state, 1, np.random.default_rng(0), policy):
        play_out: Callable[..., Any] = rules.play_out
        return lambda games, rng: play_out(state, games, rng, policy)
    if isinstance(rules, Tallied):
        return TotalOdds(rules).sampler(state, meter)
    if isinstance(rules, Racing) and (isinstance(rules, ScoredLanes) or not game.keeps_score):
        try:
            return RaceOdds(rules).sampler(state, meter)
        except Exhausted:
            pass
    return None


def listed_sampler(game: RulesGame, state: Any, meter: Meter) -> Sampler | None:
    """Random play along the game's graph, if the meter is enough to list it."""
    if isinstance(game.rules, Counted) and game.rules.state_count(state) > meter.nodes_left:
        return None
    if (listed := list_states(game, state, meter)) is None:
        return None
    listing, graph = listed
    counts, is_leaf = np.diff(graph.starts), graph.turns == LEAF
    if counts.max() * len(counts) > _MOST_SLOTS:
        return None
    winners, scores = np.zeros((len(counts), game.players), bool), None
    for node in np.flatnonzero(is_leaf):
        winners[node, list(game.rules.winners(listing.states[node]))] = True
    if game.keeps_score:
        scores = np.array([tuple(game.rules.scores(each)) for each in listing.states], float)
    kinds = np.where(is_leaf[graph.targets], FINISH, AGAIN)
    return Chain(counts, graph.targets, kinds, graph.chances).sampler([0], 0, winners, scores)
