"""The stronger levels: the engine's own search, kept short, with noise on the moves at its root."""

from __future__ import annotations

import math
from collections.abc import Iterator

from gamechest._core.engine import Answer, Engine
from gamechest.core.limits import Limits
from gamechest.core.position import Move
from gamechest.core.progress import Progress
from gamechest.solvers.levels.turn import Turn

SCORE_OF_A_PIECE = 100
_ENDLESS = 2**60
# A depth that is begun is finished, unless it proves this much dearer than the level allows.
_OVERRUN, _SPARE_NODES = 5, 20_000
_NO_PROGRESS = Progress("", False)


def searched_move(core: Engine, turn: Turn) -> Move:
    """The move whose score and noise together are greatest.

    Only a move with more noise can overtake the best one, so a few searches of ever fewer moves
    find it, where a score for every move would cost one search each.
    """
    noise, rivals = turn.noise, list(turn.noise)
    chosen, best, depth = None, -math.inf, None
    while rivals:
        answer = _search(core, turn, rivals, depth)
        move, score = answer.best_moves[0], (answer.score or 0) / SCORE_OF_A_PIECE
        if answer.outcome:  # Noise never trades a win that it sees, nor hastens a loss.
            return move if chosen is None or answer.outcome > 0 else chosen
        if score + noise[move] > best:
            chosen, best = move, score + noise[move]
        depth = depth or answer.depth
        rivals = [each for each in rivals if noise[each] > noise[move]]
        rivals = [each for each in rivals if score + noise[each] > best]
    return chosen


def _search(core: Engine, turn: Turn, moves: list[Move], depth: int | None) -> Answer:
    """To a depth, or without one until the level's nodes are spent."""
    for answer in deepening(core, turn, moves, depth, _SPARE_NODES + _OVERRUN * turn.nodes):
        if depth is None and (answer.nodes or 0) >= turn.nodes:
            break
    return answer


def deepening(
    core: Engine, turn: Turn, moves: list[Move], depth: int | None, most_nodes: int
) -> Iterator[Answer]:
    """The best of the moves at each depth. There is a first, whatever the caller's limits."""
    given, is_first = turn.limits, True
    nodes = most_nodes if given.nodes is None else min(most_nodes, given.nodes)
    for limits in Limits(given.deadline, nodes, depth or given.depth), Limits(None, _ENDLESS, 1):
        search = core.analysis(turn.position, turn.past, moves, 1, limits)
        while answers := core.deepen(search, _NO_PROGRESS):
            yield answers[0]
            is_first = False
        if not is_first:
            return
