"""The policy `"best"` for a `Rules` game. Its moves depend on no clock and on no earlier game."""

from __future__ import annotations

import random
from contextlib import suppress
from typing import Any

from gamechest.core.limits import Limits
from gamechest.core.locks import ForkSafeLock
from gamechest.core.meter import Exhausted, Meter
from gamechest.core.position import Move
from gamechest.core.resources import DEFAULT_MEMORY
from gamechest.core.rules_game import RulesGame
from gamechest.core.structure import Valued
from gamechest.solvers.odds.estimate import Estimator
from gamechest.solvers.odds.exact import ExactValues, is_duel
from gamechest.solvers.odds.lookahead import ForcedWins

_LISTED_STATES = 2_500_000
_SEARCH_NODES = 150
_ROLLOUT_PLIES = 2000
_MOST_MOVES_KEPT = 200_000


class BestPolicy:
    """Perfect if the game can be solved from `root`, and otherwise a small search at each move."""

    def __init__(self, game: RulesGame, root: Any) -> None:
        self._game, self._root = game, root
        self._estimator = Estimator(game)
        self._exact: ExactValues | None = None
        self._has_tried = False
        self._moves: dict[Any, Move] = {}
        self._lock = ForkSafeLock()

    def __call__(self, state: Any, rng: random.Random) -> Move:
        rules = self._game.rules
        moves = list(rules.moves(state))
        if len(moves) == 1:
            return moves[0]
        with self._lock, suppress(Exhausted):
            if exact := self._solved():
                return self._exact_move(exact, state)
        if is_duel(self._game):
            search = ForcedWins(rules, Meter(Limits(nodes=_ROLLOUT_PLIES)))
            if forced := search.find(state):
                return forced.moves[0]
            moves = search.safe_moves
        nodes = _SEARCH_NODES if self._estimator.is_guided else _ROLLOUT_PLIES
        return self._estimator.choose(
            state, moves, Meter(Limits(nodes=nodes)), rng.getrandbits(32)
        ).move

    def _solved(self) -> ExactValues | None:
        if not self._has_tried:
            exact = ExactValues(self._game)
            nodes = None if isinstance(self._game.rules, Valued) else _LISTED_STATES
            with suppress(Exhausted):
                exact.value(self._root, Meter(Limits(nodes=nodes), DEFAULT_MEMORY))
                self._exact = exact
            self._has_tried = True
        return self._exact

    def _exact_move(self, exact: ExactValues, state: Any) -> Move:
        if state not in self._moves:
            if len(self._moves) == _MOST_MOVES_KEPT:
                self._moves.clear()
            self._moves[state] = exact.ranked(state, Meter(memory=DEFAULT_MEMORY))[0][0]
        return self._moves[state]
