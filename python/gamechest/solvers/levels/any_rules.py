"""Levels in the games of luck and in users' own games, which have no evaluation to blur."""

from __future__ import annotations

from random import Random

from gamechest.core.limits import Limits
from gamechest.core.meter import Meter
from gamechest.core.position import Move
from gamechest.core.rules_game import RulesPosition
from gamechest.solvers.levels.ladders import TOP_LEVEL
from gamechest.solvers.odds.estimate import Estimator
from gamechest.solvers.odds.lookahead import ForcedWins

_NODES_AT_LEVEL_1 = 20
_GROWTH = 2.5
_MOST_OVERLOOKED = 0.6
_MEMORY = 10**8


def rules_move(position: RulesPosition, level: int, limits: Limits, luck: Random) -> Move:
    """A lower level looks less far, and overlooks more of its moves."""
    game, state, moves = position.game, position.state, list(position.moves())
    nodes = int(_NODES_AT_LEVEL_1 * _GROWTH ** (level - 1))
    nodes = nodes if limits.nodes is None else min(nodes, limits.nodes)
    meter = Meter(Limits(limits.deadline, nodes), _MEMORY)
    if game.is_duel:
        search = ForcedWins(game, meter.part(0.5))
        if forced := search.find(state):
            return max(forced.moves, key=lambda _: luck.random())
        moves = search.safe_moves
    overlooked = _MOST_OVERLOOKED * (TOP_LEVEL - level) / (TOP_LEVEL - 1)
    shuffled = sorted(moves, key=lambda _: luck.random())
    noticed = [move for move in shuffled if luck.random() >= overlooked] or shuffled[:1]
    if len(noticed) == 1:
        return noticed[0]
    estimator = Estimator(game, state, meter.part(0.5))
    return estimator.choose(state, noticed, meter, int(luck.random() * 2**32)).move
